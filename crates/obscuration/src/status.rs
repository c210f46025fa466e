//! Why a source's value is missing or doubtful.

status::statuses! {
    /// A reason why a column is missing or doubtful, ordered by gravity.
    pub enum Status {
        Ok: value "a value without reservation",
        OtherInstrument: value "hardness ratios from Chandra or XMM-Newton stood in for XRT's",
        FilledIn: value "missing features were filled in",
        OutsideValidRange: value "the value lies outside the range that the formula is meant for",
        OutsideTraining: value "the source lies outside the sample that the regression was fitted to",
        DoubtfulGalacticColumn: value "the Galactic column comes from a map that is too coarse here",
        NoGalacticColumn: value "the Galactic column is unknown, and a typical one was assumed",
        ZeroRedshift: value "the redshift is zero, which catalogues also write for unknown",
        Extended: value "the X-ray source is extended, so its light may be a cluster's or a galaxy's",
        MaybeStarFormation: value "the source is so faint in X-rays that star formation could supply them",
        TwoSolutions: value "a low and a high column both fit; see the class probabilities",
        PriorDominated: value "the measurements rule out few columns or need no absorber, so the value rests mostly on the prior",
        PoorFit: value "no column fits the measurements well",
        Unconstrained: no_value "every column fits the measurements, so the answer would be the prior",
        Inconsistent: no_value "the measurements are unlike any AGN, as with a wrong unit or counterpart",
        MostlyFilledIn: no_value "the regression would rest mainly on filled-in features",
        TooFewMeasurements: no_value "the method lacks the measurements it needs",
        NoSoftXrays: no_value "the regression needs XRT, Chandra or XMM-Newton data",
        BadValue: no_value "a value is impossible, such as a hardness ratio of 3",
        BadRedshift: no_value "the redshift is negative or above 10",
        NoRedshift: no_value "the redshift is missing",
    }
}
