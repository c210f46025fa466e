#![doc = include_str!("../README.md")]

mod chen;
mod completion;
mod decompose;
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
mod uncertain;

pub use chen::{
    BolometricCorrection, CorrectionChoice, FEATURE_AA, FEATURES, Features, MapReader,
    MedianSedPoint, Pattern, RELATION_AA, Reading, Regression, Relations, Rescaling, SedMap,
    SomCell, TABLE_4_PATTERNS, median_sed,
};
pub use decompose::{AgnType, Decomposed, Draw, Family, Interval, Parts, Population, grid_aa};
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
pub use train::{
    HeldOut, Holdout, Labels, MapPlan, Refitted, TrainParams, Trained, TrainingSource, is_mixed,
};
