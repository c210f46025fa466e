//! What is planted in the simulated quasars of Chen et al., and which sample each then belongs to.

/// One quasar's peculiarity. In all other ways it passes every rule.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Case {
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

    BeyondRedshift5,
    Underluminous,
}

use Case::*;

const FIDUCIAL: [Case; 12] = [
    BarelyBright,
    TwoNearInfraredSurveys,
    OnlyInGcs,
    OnlyInVhs,
    OneNearInfraredBandFlagged,
    NearerSecondaryDetection,
    UpperLimitsInW3AndW4,
    HarmlessGalexArtifact,
    NoisyShortGalexExposure,
    WeakFuv,
    FaintNeighbour,
    DistantBrightNeighbour,
];
const WIDER: [Case; 18] = [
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
    NoisyLongGalexExposure,
    Blend,
];
const NEITHER: [Case; 2] = [BeyondRedshift5, Underluminous];
/// Each case comes once in this many quasars, and the rest are plain.
const CYCLE: u64 = 50;

impl Case {
    pub(super) fn of(source: u64) -> Self {
        FIDUCIAL
            .into_iter()
            .chain(WIDER)
            .chain(NEITHER)
            .nth((source % CYCLE) as usize)
            .unwrap_or(Plain)
    }

    /// The sample that a quasar of this case belongs to.
    pub(super) fn sample(self) -> &'static str {
        match (WIDER.contains(&self), NEITHER.contains(&self)) {
            (true, _) => "wider",
            (_, true) => "neither",
            _ => "fiducial",
        }
    }

    /// `then` for a quasar of one of the `cases`, and else `usual`.
    pub(super) fn pick<T>(self, cases: &[Self], then: T, usual: T) -> T {
        if cases.contains(&self) { then } else { usual }
    }
}
