//! The vocabulary. Each constant bears the name of the variant that it spells.
//!
//! Users filter their tables on these words. Add one only for a meaning that has none yet.

// The names are those of enum variants, and each estimator explains the words that it uses.
#![allow(non_upper_case_globals, missing_docs)]

pub const Ok: &str = "ok";

// The input is missing or impossible.
pub const BadFile: &str = "bad_file";
pub const BadRedshift: &str = "bad_redshift";
pub const BadValue: &str = "bad_value";
pub const MismatchedFiles: &str = "mismatched_files";
pub const NoRedshift: &str = "no_redshift";
pub const NoSpectrum: &str = "no_spectrum";
pub const ZeroRedshift: &str = "zero_redshift";

// The Milky Way's absorption is not well known.
pub const DoubtfulExtinction: &str = "doubtful_extinction";
pub const DoubtfulGalacticColumn: &str = "doubtful_galactic_column";
pub const NoExtinction: &str = "no_extinction";
pub const NoGalacticColumn: &str = "no_galactic_column";

// The measurements are few or faint.
pub const FilledIn: &str = "filled_in";
pub const LimitedCoverage: &str = "limited_coverage";
pub const MostlyFilledIn: &str = "mostly_filled_in";
pub const MaybeStarFormation: &str = "maybe_star_formation";
pub const NoPhotometry: &str = "no_photometry";
pub const NoSoftXrays: &str = "no_soft_xrays";
pub const NoXrays: &str = "no_xrays";
pub const NotDetected: &str = "not_detected";
pub const OneBand: &str = "one_band";
pub const OtherInstrument: &str = "other_instrument";
pub const TooFewBands: &str = "too_few_bands";
pub const TooFewCounts: &str = "too_few_counts";
pub const TooFewMeasurements: &str = "too_few_measurements";
pub const TooFewSources: &str = "too_few_sources";

// The measurements leave the answer open.
pub const PriorDominated: &str = "prior_dominated";
pub const TwoSolutions: &str = "two_solutions";
pub const Unconstrained: &str = "unconstrained";

// The model does not describe the source.
pub const BandRejected: &str = "band_rejected";
pub const ExtremePhotonIndex: &str = "extreme_photon_index";
pub const HostDominated: &str = "host_dominated";
pub const Inconsistent: &str = "inconsistent";
pub const NeedsTorusModel: &str = "needs_torus_model";
pub const NoAgnLight: &str = "no_agn_light";
pub const NotConverged: &str = "not_converged";
pub const OutsideTraining: &str = "outside_training";
pub const OutsideValidRange: &str = "outside_valid_range";
pub const PoorFit: &str = "poor_fit";
pub const ReflectionDominated: &str = "reflection_dominated";
pub const SidesDisagree: &str = "sides_disagree";
pub const SoftExcess: &str = "soft_excess";
pub const TooHard: &str = "too_hard";
pub const Extended: &str = "extended";
pub const MayBeObscured: &str = "may_be_obscured";
pub const UnlikeQuasar: &str = "unlike_quasar";

// What lbol makes of a source.
pub const DoubtfulMass: &str = "doubtful_mass";
pub const Jet: &str = "jet";
pub const NoAgn: &str = "no_agn";
