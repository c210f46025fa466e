//! Why a fit is missing or doubtful.

status::statuses! {
    /// A reason why a fit's column is missing or doubtful, ordered by gravity.
    ///
    /// A fit raises those that its spectra show. Those about the files, the redshift and the
    /// Galactic column are for the caller to raise, who knows where these came from.
    pub enum Status {
        Ok: value "the fit is sound",
        DoubtfulGalacticColumn: value "the map of the Galactic column is too coarse here for so small a column",
        NoGalacticColumn: value "the Galactic column is unknown, and is part of the fitted one",
        /// The simple or the complex model was asked for by name.
        NeedsTorusModel: value "above 1e24 cm^-2 only a torus model is accurate",
        ZeroRedshift: value "the redshift is zero, which catalogues also write for unknown",
        /// The buried source that is reported fits better, but by less than 99 % confidence.
        TwoSolutions: value "a nucleus in plain view fits nearly as well as this buried one",
        /// It is above 3.5 at 90 % confidence, or has run into a bound.
        ExtremePhotonIndex: value "the photon index is unlike an AGN's",
        /// It may be a soft excess, hot gas, or an absorber that covers only part of the source. No
        /// model here tells these apart.
        SoftExcess: value "more soft light than scattering explains",
        /// The spectrum is flatter than any AGN's, its iron line is stronger than 1 keV, or it is over
        /// three times too bright above 20 keV. The true column may then be far higher.
        ReflectionDominated: value "a flat spectrum, strong line or hard excess suggests a Compton-thick source",
        Unconstrained: no_value "the spectrum allows any column",
        TooFewCounts: value "too few counts to tell whether the model fits",
        /// The right model would leave such residuals less than once in a hundred times.
        PoorFit: value "the model does not describe the spectrum",
        NotConverged: value "the fit did not reach a minimum",
        NoRedshift: no_value "fitted at z = 0, so nh is the column in the observed frame",
        /// The shape of its spectrum is then not judged.
        NotDetected: no_value "the source is not detected at three sigma",
        MismatchedFiles: no_value "two files do not belong together",
        BadFile: no_value "a file is missing or cannot be used",
        BadValue: no_value "the redshift or the Galactic column is impossible",
        NoSpectrum: no_value "the row names no spectrum",
    }
}
