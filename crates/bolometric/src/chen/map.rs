//! The trained map, as a model file stores it.

use serde::{Deserialize, Serialize};
use som::{Lattice, Som, SomParams};

use super::{FEATURES, Features, Pattern, Rescaling, Row};
use crate::Error;

/// Stored luminosities count steps of this many dex from [`ZERO_LOG_L`].
const STEP_DEX: f64 = 0.0005;
const ZERO_LOG_L: f64 = 45.0;

/// A self-organising map of SEDs, with the rows that it was trained on. They are the donors that fill gaps, and give
/// each cell its luminosity over any range. [`MapReader`](super::MapReader) puts it to work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SedMap {
    som: Som,
    #[serde(with = "model_file::packed")]
    rows: Vec<i16>,
    simulated: bool,
    pub(crate) neighbours: usize,
    pub(crate) rescaling: Rescaling,
    pub(crate) errors: Vec<PatternError>,
}

/// The error of the map on held-out sources that had only some features.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct PatternError {
    pub(crate) pattern: Pattern,
    /// 68 % of the residuals in log L_bol are smaller than this.
    pub(crate) error_dex: f64,
}

impl SedMap {
    /// The most donors that may fill a gap.
    pub(crate) const MAX_NEIGHBOURS: usize = 1000;

    /// Trains a map, which has no measured errors yet.
    pub(crate) fn fit(
        rows: &[Row],
        simulated: bool,
        lattice: Lattice,
        neighbours: usize,
        rescaling: Rescaling,
    ) -> Result<Self, Error> {
        let features: Vec<Features> = rows.iter().map(|row| row.features).collect();
        let som = SomParams {
            lattice,
            ..SomParams::default()
        }
        .fit(features.as_flattened(), FEATURES)?;
        let pack = |value: f64| ((value - ZERO_LOG_L) / STEP_DEX).round() as i16;
        let rows = rows
            .iter()
            .flat_map(|row| row.to_array().map(pack))
            .collect();
        Ok(Self {
            som,
            rows,
            simulated,
            neighbours,
            rescaling,
            errors: Vec::new(),
        })
    }

    /// The map itself.
    pub fn som(&self) -> &Som {
        &self.som
    }

    /// Whether the training rows are simulated: drawn from a mixture fitted to a sample too small to fill the cells.
    pub fn is_simulated(&self) -> bool {
        self.simulated
    }

    /// The features and log L_bol (4 um to 10 keV) of the training rows.
    pub fn training_rows(&self) -> (Vec<Features>, Vec<f64>) {
        self.rows().map(|row| (row.features, row.log_lbol)).unzip()
    }

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = Row> {
        let unpack = |steps: i16| ZERO_LOG_L + STEP_DEX * f64::from(steps);
        self.rows
            .as_chunks()
            .0
            .iter()
            .map(move |row| Row::from_array(row.map(unpack)))
    }

    /// Says what is wrong with a map read from a file.
    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let Rescaling {
            faint,
            centre,
            bright,
        } = self.rescaling;
        let measured = |pattern| {
            self.errors.iter().any(|error| {
                error.pattern == pattern && error.error_dex >= 0.0 && error.error_dex.is_finite()
            })
        };
        if self.som.features() != FEATURES {
            Err("the map does not have 11 features")
        } else if self.rows.is_empty() || !self.rows.len().is_multiple_of(Row::WIDTH) {
            Err("the map's rows are missing or incomplete")
        } else if !(1..=Self::MAX_NEIGHBOURS).contains(&self.neighbours) {
            Err("the number of neighbours is out of range")
        } else if ![0.0, faint, centre, bright, 100.0].is_sorted() {
            Err("the limits of rescaling are out of order")
        } else if self.errors.len() != Pattern::all().count() || !Pattern::all().all(measured) {
            Err("a pattern of features has no measured error")
        } else {
            Ok(())
        }
    }
}
