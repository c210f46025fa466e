//! Why a luminosity is missing or doubtful.

status::statuses! {
    /// A reason why a luminosity is missing or doubtful, ordered by gravity.
    pub enum Status {
        Ok: value "nothing is in doubt",
        BandRejected: value "a band disagrees wildly with the others",
        DoubtfulExtinction: value "E(B-V) is large, or comes from a map too coarse at this position",
        LimitedCoverage: value "the bands cover too little of the SED for this method",
        OutsideTraining: value "the redshift or luminosity is far beyond the training sample's",
        NoExtinction: value "no E(B-V) or position was given, so Galactic extinction is not corrected",
        HostDominated: value "so faint that the host galaxy may outshine the nucleus",
        UnlikeQuasar: value "the SED is unlike any type 1 quasar's",
        NoAgnLight: no_value "nothing is left once the host galaxy is subtracted",
        TooFewBands: no_value "fewer than two usable bands are detected",
        BadValue: no_value "an E(B-V), host fraction or luminosity is impossible",
        BadRedshift: no_value "the redshift is not between 0.001 and 15",
        NoRedshift: no_value "the redshift is missing",
    }
}
