//! Bolometric luminosities of type 1 quasars from broad-band photometry.
//!
//! An [`Estimator`] joins a [`Model`], the bands of a catalogue and the [`Settings`]. It turns each
//! [`Source`] into an [`Estimate`] by any [`Method`]. Luminosities are log10 of erg/s, wavelengths
//! are in angstroms, and a missing number is NaN.

mod chen;
mod completion;
mod error;
mod estimate;
mod estimator;
mod integral;
mod listed;
mod model;
mod observation;
mod plot;
mod posterior;
mod prior;
mod screen;
mod settings;
mod simulate;
mod source;
mod status;
mod train;

pub use chen::{
    BolometricCorrection, CorrectionChoice, FEATURE_AA, FEATURES, Features, MapReader,
    MedianSedPoint, Pattern, RELATION_AA, Reading, Regression, Relations, Rescaling, SedMap,
    SomCell, TABLE_4_PATTERNS, median_sed,
};
pub use error::Error;
pub use estimate::{Estimate, MONOCHROMATIC_AA};
pub use estimator::Estimator;
pub use listed::ListedSource;
pub use model::Model;
pub use observation::{Observation, Observer};
pub use plot::{BandPoint, BandUse, CurvePoint, SourceSed};
pub use prior::Prior;
pub use settings::{Method, Settings};
pub use simulate::{SimulatedQuasar, Simulator, SimulatorParams};
pub use som::Lattice;
pub use source::Source;
pub use status::Status;
pub use train::{HeldOut, Holdout, Labels, MapPlan, TrainParams, Trained, TrainingSource};
