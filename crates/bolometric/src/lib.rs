#![doc = include_str!("../README.md")]

mod chen;
mod completion;
mod decompose;
mod decomposition;
mod error;
mod estimate;
mod estimator;
mod integral;
mod listed;
mod mass;
mod model;
mod observation;
mod plot;
mod posterior;
mod prior;
mod record;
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
pub use decompose::{
    AgnType, DUST_CELLS, Decomposed, Draw, Family, Interval, Nuclei, Parts, Population, Solved,
    grid_aa,
};
pub use decomposition::{Decomposition, Workspace};
pub use error::Error;
pub use estimate::{ANISOTROPY, Estimate, MONOCHROMATIC_AA};
pub use estimator::Estimator;
pub use listed::ListedSource;
pub use mass::{Lines, Mass, MassRoute, Measured};
pub use model::Model;
pub use observation::{Observation, Observer};
pub use plot::{BandPoint, BandUse, CurvePoint, SourceSed};
pub use prior::Prior;
pub use record::Record;
pub use settings::{Method, Settings};
pub use simulate::{SimulatedNucleus, SimulatedQuasar, Simulator, SimulatorParams};
pub use som::Lattice;
pub use source::Source;
pub use status::Status;
pub use train::{
    HeldOut, Holdout, Labels, MapPlan, Refitted, TrainParams, Trained, TrainingSource, is_mixed,
};
pub use uncertain::Answer;
