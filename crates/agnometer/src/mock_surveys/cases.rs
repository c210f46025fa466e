//! What is planted in the simulated quasars of Chen et al., and which sample each then belongs to.

/// Defines [`Case`], and `CASES` with the sample of each.
macro_rules! cases {
    ($($sample:literal: [$($(#[$doc:meta])* $case:ident,)*])*) => {
        /// One quasar's peculiarity. In all other ways it passes every rule.
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub(super) enum Case {
            $($($(#[$doc])* $case,)*)*
        }

        const CASES: &[(Case, &str)] = &[$($((Case::$case, $sample),)*)*];
    };
}

cases! {
    "fiducial": [
        Plain,
        /// Brighter than r = 20.4 only once extinction is taken off.
        BarelyBright,
        /// In LAS and UHS, whose fluxes err in opposite directions.
        TwoNearInfraredSurveys,
        OnlyInGcs,
        OnlyInVhs,
        OneNearInfraredBandFlagged,
        /// The nearest LAS row is a secondary detection, with every band flagged.
        NearerSecondaryDetection,
        UpperLimitsInW3AndW4,
        HarmlessGalexArtifact,
        /// A nearer detection has a shorter exposure and is too noisy.
        NoisyShortGalexExposure,
        WeakFuv,
        FaintNeighbour,
        DistantBrightNeighbour,
    ]
    "wider": [
        LowRedshift,
        HighRedshift,
        Faint,
        NoBroadMgII,
        NoisySdssBand,
        OneNearInfraredBand,
        NearInfraredFlagged,
        NearInfraredTooFar,
        WiseTooFar,
        WiseContaminated,
        NoisyW2,
        GalexTooFar,
        GalexFieldEdge,
        NuvWindowReflection,
        FuvDichroicReflection,
        NoFuv,
        /// The longest exposure is too noisy in NUV, though a shorter one is not.
        NoisyLongGalexExposure,
        Blend,
    ]
    "neither": [
        BeyondRedshift5,
        Underluminous,
    ]
}

/// Each case comes once in this many quasars, and the rest are plain.
const CYCLE: u64 = 50;

impl Case {
    pub(super) fn of(source: u64) -> Self {
        CASES
            .get((source % CYCLE) as usize)
            .map_or(Self::Plain, |(case, _)| *case)
    }

    /// The sample that a quasar of this case belongs to.
    pub(super) fn sample(self) -> &'static str {
        CASES[self as usize].1
    }

    /// `then` for a quasar of one of the `cases`, and else `usual`.
    pub(super) fn pick<T>(self, cases: &[Self], then: T, usual: T) -> T {
        if cases.contains(&self) { then } else { usual }
    }
}
