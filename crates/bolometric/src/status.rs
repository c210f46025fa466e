//! Why a luminosity is missing or doubtful.

status::statuses! {
    /// A reason why a luminosity is missing or doubtful, ordered by gravity.
    pub enum Status {
        Ok: value "nothing is in doubt",
        BandRejected: value "a band disagrees wildly with the others",
        DoubtfulMass: value "the black-hole mass or a line's width is impossible, or the mass is far too small for the luminosity",
        DoubtfulExtinction: value "E(B-V) is large, or comes from a map too coarse at this position",
        LimitedCoverage: value "the bands cover too little of the SED for this method",
        OutsideTraining: value "the redshift or luminosity is far beyond the training sample's",
        NoExtinction: value "no E(B-V) or position was given, so Galactic extinction is not corrected",
        HostDominated: value "the host galaxy may outshine the nucleus, or explain the bands alone",
        UnlikeQuasar: value "the SED is unlike any type 1 quasar's",
        PoorFit: value "no nucleus and galaxy together explain the bands",
        Jet: value "the SED looks like a jet's, whose light is beamed",
        NoPhotometry: value "there is no usable photometry, so the luminosity is the X-rays' times the usual correction",
        NoAgn: no_value "a galaxy alone explains the bands, so log_lbol_hi is an upper limit",
        NoAgnLight: no_value "nothing is left once the host galaxy is subtracted",
        TooFewBands: no_value "fewer than two usable bands are detected",
        BadValue: no_value "an E(B-V), host fraction or luminosity is impossible",
        BadRedshift: no_value "the redshift is not between 0.001 and 15",
        NoRedshift: no_value "the redshift is missing",
    }
}
