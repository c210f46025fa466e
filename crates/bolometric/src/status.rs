//! Why a luminosity is missing or doubtful.

macro_rules! statuses {
    ($($variant:ident $label:literal $explanation:literal,)*) => {
        /// Whether an estimate can be used. They are ordered by gravity, and a source gets the
        /// gravest that applies; from [`Status::NoAgnLight`] on there is no number.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Status {
            $(#[doc = $explanation] $variant,)*
        }

        impl Status {
            /// Every status, in order, so that `status as usize` indexes this list.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The text of the `lbol_status` column.
            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)*
                }
            }

            /// One line that says what the status means.
            pub fn explanation(self) -> &'static str {
                match self {
                    $(Self::$variant => $explanation,)*
                }
            }
        }
    };
}

statuses! {
    Ok "ok" "nothing is in doubt",
    BandRejected "band_rejected" "a band disagrees wildly with the others",
    DoubtfulExtinction "doubtful_extinction" "E(B-V) is large, or comes from a map too coarse at this position",
    LimitedCoverage "limited_coverage" "the bands cover too little of the SED for this method",
    OutsideTraining "outside_training" "the redshift or luminosity is far beyond the training sample's",
    NoExtinction "no_extinction" "no E(B-V) or position was given, so Galactic extinction is not corrected",
    HostDominated "host_dominated" "so faint that the host galaxy may outshine the nucleus",
    UnlikeQuasar "unlike_quasar" "the SED is unlike any type 1 quasar's",
    NoAgnLight "no_agn_light" "nothing is left once the host galaxy is subtracted",
    BadValue "bad_value" "an E(B-V), host fraction or luminosity is impossible",
    TooFewBands "too_few_bands" "fewer than two usable bands are detected",
    BadRedshift "bad_redshift" "the redshift is not between 0.001 and 9",
    NoRedshift "no_redshift" "the redshift is missing",
}

impl Status {
    /// Whether an estimate with this status has a luminosity.
    pub fn has_value(self) -> bool {
        self < Self::NoAgnLight
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.label())
    }
}
