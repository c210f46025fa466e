//! Why a source's value is missing or doubtful.

macro_rules! statuses {
    ($($variant:ident, $name:literal, $explanation:literal;)*) => {
        /// Whether there is a value, and whether to doubt it. A source has the first that applies.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Status {
            $(#[doc = $explanation] $variant,)*
        }

        impl Status {
            /// Every status.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name used in output tables.
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// What it means.
            pub fn explanation(self) -> &'static str {
                [$($explanation,)*][self as usize]
            }
        }
    };
}

statuses! {
    NoRedshift, "no_redshift", "the redshift is missing";
    BadRedshift, "bad_redshift", "the redshift is negative or above 10";
    BadValue, "bad_value", "a value is impossible, such as a hardness ratio of 3";
    TooFewMeasurements, "too_few_measurements", "the method lacks the measurements it needs";
    NoSoftXrays, "no_soft_xrays", "the regression needs XRT, Chandra or XMM-Newton data";
    Unconstrained, "unconstrained", "every column fits the measurements, so the answer would be the prior";
    Inconsistent, "inconsistent", "the measurements are unlike any AGN, as with a wrong unit or counterpart";
    PoorFit, "poor_fit", "no column fits the measurements well";
    PriorDominated, "prior_dominated", "the measurements rule out few columns, so the value rests mostly on the prior";
    TwoSolutions, "two_solutions", "a low and a high column both fit; see the class probabilities";
    ZeroRedshift, "zero_redshift", "the redshift is zero, which catalogues also write for unknown";
    NoGalacticColumn, "no_galactic_column", "the Galactic column is unknown, and a typical one was assumed";
    DoubtfulGalacticColumn, "doubtful_galactic_column", "the Galactic column comes from a map that is too coarse here";
    OutsideTrainingRange, "outside_training_range", "the source lies outside the sample that the regression was fitted to";
    OutsideValidRange, "outside_valid_range", "the value lies outside the range that the formula is meant for";
    FilledIn, "filled_in", "missing features were filled in";
    OtherInstrument, "other_instrument", "hardness ratios from Chandra or XMM-Newton stood in for XRT's";
    Ok, "ok", "a value without reservation";
}

impl Status {
    /// Whether a source with this status has a number.
    pub fn has_value(self) -> bool {
        self > Self::Inconsistent
    }
}
