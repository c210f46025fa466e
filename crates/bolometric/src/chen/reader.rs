//! From features to a luminosity: fill the gaps, find the cell, read its median.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use impute::{Knn, KnnParams};
use rayon::prelude::*;
use sed::Range;
use serde::{Deserialize, Serialize};
use som::{Members, Som};

use super::cells::{Cell, RangeChange, cells};
use super::features::brightened;
use super::{FEATURES, Features, Pattern, Row, SedMap};

/// Times that a source is rescaled at most.
const MAX_RESCALINGS: usize = 3;
/// A source whose mean luminosity puts it this far outside the limits is rescaled before its first look-up.
const CLEARLY_OUTSIDE_DEX: f64 = 0.5;
/// Error added for each dex outside the limits, where the host's and the X-rays' shares drift from the map's.
const ERROR_PER_DEX_OUTSIDE: f64 = 0.05;
/// Training rows on which the errors over another range are compared with those over the widest.
const PROBES: usize = 1000;

/// Which sources are scaled to the middle of the map, where its cells are narrow (Chen et al. 2025, section 4.6).
/// All are log L_bol from 4 um to 10 keV.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rescaling {
    /// Fainter sources are scaled up.
    pub faint: f64,
    /// They are scaled to this.
    pub centre: f64,
    /// Brighter sources are scaled down.
    pub bright: f64,
}

impl Rescaling {
    fn dex_outside(&self, log_lbol: f64) -> f64 {
        (self.faint - log_lbol).max(log_lbol - self.bright).max(0.0)
    }
}

/// What the map says of one source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reading {
    /// The best cell.
    pub cell: usize,
    /// log of the factor by which the SED was multiplied to reach that cell.
    pub log_scale: f64,
    /// The features after scaling, with their gaps filled.
    pub filled: Features,
    /// Whether the cell lies outside the limits of [`Rescaling`], as it does when rescaling is off or fails.
    pub at_edge: bool,
    /// The cell's median, scaled back.
    pub log_lbol: f64,
    /// The cell's spread with all features, and otherwise the error measured for the source's pattern.
    pub error_dex: f64,
}

/// A [`SedMap`] made ready for one range of integration.
#[derive(Debug)]
pub struct MapReader {
    som: Som,
    knn: Knn,
    rescaling: Rescaling,
    /// Over the widest range.
    cells: Vec<Cell>,
    errors: BTreeMap<Pattern, (f64, OnceLock<f64>)>,
    /// The mean of log L_bol minus each feature.
    offsets: Features,
    other_range: Option<OtherRange>,
}

#[derive(Debug)]
struct OtherRange {
    change: RangeChange,
    cells: Vec<Cell>,
    probes: Vec<Row>,
}

/// Where a source landed: its cell, log scale factor and filled features.
type Landing = Option<(usize, f64, Features)>;

impl MapReader {
    /// Prepares a map, which takes some 20 ms.
    pub fn new(map: &SedMap, range: Range) -> Self {
        let (features, log_lbol) = map.training_rows();
        let som = map.som().clone();
        let members = Members::new(som.lattice(), best_cells(&som, &features));
        let other_range = RangeChange::to(range).map(|change| {
            let rows: Vec<Row> = map.rows().collect();
            let values: Vec<f64> = rows
                .par_iter()
                .map(|row| row.log_lbol + change.log_share(row))
                .collect();
            let probes = rows
                .iter()
                .step_by(rows.len().div_ceil(PROBES))
                .copied()
                .collect();
            OtherRange {
                change,
                cells: cells(&members, &values),
                probes,
            }
        });
        let offset = |i: usize| {
            features
                .iter()
                .zip(&log_lbol)
                .map(|(row, label)| label - row[i])
                .sum::<f64>()
                / features.len() as f64
        };
        let knn = KnnParams {
            neighbours: map.neighbours,
        }
        .fit(features.as_flattened(), FEATURES);
        Self {
            som,
            knn: knn.expect("a valid map has complete rows and at least one neighbour"),
            rescaling: map.rescaling,
            cells: cells(&members, &log_lbol),
            errors: map
                .errors
                .iter()
                .map(|error| (error.pattern, (error.error_dex, OnceLock::new())))
                .collect(),
            offsets: std::array::from_fn(offset),
            other_range,
        }
    }

    /// Reads the map for each source. One with an infinite feature, or with none but the X-rays, gets nothing.
    pub fn read(&self, sources: &[Features], rescale: bool) -> Vec<Option<Reading>> {
        let landings = self.land(sources, rescale);
        let patterns: Vec<_> = sources.iter().map(Pattern::of).collect();
        // Measuring an error is itself parallel work, so it is done before the loop over sources.
        for &pattern in patterns.iter().flatten() {
            self.pattern_error(pattern);
        }
        let reading = |(landing, pattern): (Landing, Option<Pattern>)| {
            let ((cell, log_scale, filled), pattern) = (landing?, pattern?);
            let Cell {
                log_lbol,
                error_dex,
            } = self
                .other_range
                .as_ref()
                .map_or(&self.cells, |other| &other.cells)[cell];
            let error_dex = if pattern == Pattern::FULL {
                error_dex
            } else {
                self.pattern_error(pattern)
            };
            let outside = self
                .rescaling
                .dex_outside(self.cells[cell].log_lbol - log_scale);
            Some(Reading {
                cell,
                log_scale,
                filled,
                at_edge: self.rescaling.dex_outside(self.cells[cell].log_lbol) > 0.0,
                log_lbol: log_lbol - log_scale + self.share_lost_by_scaling(&filled, log_scale),
                error_dex: error_dex.hypot(ERROR_PER_DEX_OUTSIDE * outside),
            })
        };
        landings
            .into_par_iter()
            .zip(patterns)
            .map(reading)
            .collect()
    }

    /// log L_bol over the widest range from the cells nearest in the observed features alone, as in the paper's test
    /// without imputation.
    pub(crate) fn read_without_imputation(&self, sources: &[Features]) -> Vec<f64> {
        let log_lbol =
            |cell: Option<usize>| cell.map_or(f64::NAN, |cell| self.cells[cell].log_lbol);
        best_cells(&self.som, sources)
            .into_iter()
            .map(log_lbol)
            .collect()
    }

    fn land(&self, sources: &[Features], rescale: bool) -> Vec<Landing> {
        let first_scale = |features: &Features| {
            let guess = regress::mean(&std::array::from_fn::<_, FEATURES, _>(|i| {
                features[i] + self.offsets[i]
            }));
            let far = rescale && self.rescaling.dex_outside(guess) > CLEARLY_OUTSIDE_DEX;
            if far {
                self.rescaling.centre - guess
            } else {
                0.0
            }
        };
        let mut pending: Vec<(usize, f64)> = sources.iter().map(first_scale).enumerate().collect();
        let mut landings = vec![None; sources.len()];
        for _ in 0..=if rescale { MAX_RESCALINGS } else { 0 } {
            let scaled =
                |&(source, log_scale): &(usize, f64)| brightened(&sources[source], log_scale);
            pending.retain(|entry| !scaled(entry).iter().any(|value| value.is_infinite()));
            let rows: Vec<Features> = pending.iter().map(scaled).collect();
            let filled = self
                .knn
                .predict(rows.as_flattened())
                .expect("rows are whole and finite");
            let filled = filled.as_chunks().0;
            let mut outside = Vec::new();
            for (((source, log_scale), filled), cell) in pending
                .into_iter()
                .zip(filled)
                .zip(best_cells(&self.som, filled))
            {
                let Some(cell) = cell else { continue };
                landings[source] = Some((cell, log_scale, *filled));
                let log_lbol = self.cells[cell].log_lbol;
                if self.rescaling.dex_outside(log_lbol) > 0.0 {
                    outside.push((source, log_scale + self.rescaling.centre - log_lbol));
                }
            }
            pending = outside;
        }
        landings
    }

    /// The X-rays' and the host's shares of L_bol change with luminosity. The paper ignores that, and over the widest
    /// range so do we; over a range that they dominate it would be a gross error.
    fn share_lost_by_scaling(&self, filled: &Features, log_scale: f64) -> f64 {
        let Some(other) = self.other_range.as_ref().filter(|_| log_scale != 0.0) else {
            return 0.0;
        };
        let share = |features: Features| {
            other.change.log_share(&Row {
                features,
                log_l4um: features[0],
                log_lbol: f64::NAN,
            })
        };
        share(brightened(filled, -log_scale)) - share(*filled)
    }

    /// The error measured on held-out sources. For another range it is multiplied by the ratio of the two ranges'
    /// errors on training rows.
    fn pattern_error(&self, pattern: Pattern) -> f64 {
        let Some((measured, for_range)) = self.errors.get(&pattern) else {
            return f64::NAN;
        };
        let Some(other) = &self.other_range else {
            return *measured;
        };
        if let Some(&error) = for_range.get() {
            return error;
        }
        let limited: Vec<Features> = other
            .probes
            .iter()
            .map(|row| pattern.keep(&row.features))
            .collect();
        let landings = self.land(&limited, false);
        let error = |cells: &[Cell], share: &dyn Fn(&Row) -> f64| {
            let residual = |(row, landing): (&Row, &Landing)| {
                landing.map_or(f64::NAN, |(cell, ..)| {
                    cells[cell].log_lbol - row.log_lbol - share(row)
                })
            };
            error_holding_68(other.probes.iter().zip(&landings).map(residual))
        };
        let ratio =
            error(&other.cells, &|row| other.change.log_share(row)) / error(&self.cells, &|_| 0.0);
        *for_range.get_or_init(|| measured * if ratio.is_finite() { ratio } else { 1.0 })
    }
}

/// The size below which 68 % of the residuals lie. Unlike their spread, it grows with a bias.
pub(crate) fn error_holding_68(residuals: impl Iterator<Item = f64>) -> f64 {
    regress::quantile(&residuals.map(f64::abs).collect::<Vec<_>>(), 0.68)
}

fn best_cells(som: &Som, rows: &[Features]) -> Vec<Option<usize>> {
    som.predict(rows.as_flattened())
        .expect("a valid map has eleven features")
}
