//! The estimators of Chen et al. 2025: the self-organising map, bolometric corrections and regressions.

mod cells;
mod correction;
mod features;
mod map;
mod median_sed;
mod methods;
mod published;
mod reader;
mod relations;

pub use correction::CorrectionChoice;
pub use features::{FEATURE_AA, FEATURES, Features, Pattern, TABLE_4_PATTERNS};
pub(crate) use features::{FULL_COVERAGE_BLUE_AA, Row, features, with_usual_host};
pub(crate) use map::PatternError;
pub use map::SedMap;
pub use median_sed::{MedianSedPoint, median_sed};
pub use methods::SomCell;
pub(crate) use methods::{MapQuery, Methods, observed_features};
pub(crate) use published::RESCALING;
pub(crate) use reader::error_holding_68;
pub use reader::{MapReader, Reading, Rescaling};
pub use relations::{BolometricCorrection, RELATION_AA, Regression, Relations};
