//! One measured quantity of a table: its value, error and limit, read in our units.

mod convert;
mod limits;
mod read;
mod uncertainty;

use std::fmt;

pub use self::read::Values;
pub(crate) use self::uncertainty::{ErrorUnit, Uncertainty};
use crate::{AssumedSpectrum, Kind, fields::Cell, rule::Rule, scale::Scaled};

/// How to read one quantity from a table's batches.
#[derive(Debug, Clone)]
pub struct Column {
    /// Our name for it, without a band's system: `redshift`, `sdss_u`, `flux_2_10`.
    pub stem: String,
    /// What it holds, and so the unit of its [`Values`].
    pub kind: Kind,
    /// For a survey's flux, the spectrum that it assumes.
    pub assumes: Option<AssumedSpectrum>,
    /// The preset that it comes from, if any.
    pub survey: Option<&'static crate::Preset>,
    pub(crate) value: Option<Scaled>,
    pub(crate) plus: Option<(Cell, f64)>,
    pub(crate) offset: f64,
    pub(crate) small_scale: Option<f64>,
    /// The columns that name each row. One that sums up the table has no value.
    pub(crate) labels: Vec<Cell>,
    /// The other bands in the same unit, by which a flux of 99 is told from a mark.
    pub(crate) peers: Vec<Cell>,
    pub(crate) error: Option<Uncertainty>,
    pub(crate) error_unit: ErrorUnit,
    pub(crate) error_scale: f64,
    pub(crate) limit: Option<Scaled>,
    pub(crate) nulls: Vec<f64>,
    pub(crate) keep: Vec<(Cell, Rule)>,
    pub(crate) limit_if: Vec<(Cell, Rule)>,
}

impl Column {
    /// Our full name for it, with a band's system: `sdss_u_mag`.
    pub fn name(&self) -> String {
        match self.kind {
            Kind::Band(Some(system)) => format!("{}_{}", self.stem, system.suffix()),
            _ => self.stem.clone(),
        }
    }

    /// Whether the table has errors for it.
    pub fn has_error(&self) -> bool {
        self.error.is_some()
    }

    /// Whether its errors are those of the counts behind it.
    pub fn has_error_from_counts(&self) -> bool {
        matches!(self.error, Some(Uncertainty::Counts(_)))
    }

    /// Whether its error bears on any estimate. Other errors are there only for formulas.
    fn error_counts(&self) -> bool {
        self.kind.is_brightness()
            || matches!(self.kind, Kind::Redshift | Kind::Hardness | Kind::LogMass)
            || self.stem == "bat_photon_index"
    }

    /// Whether any row can be an upper limit.
    pub(crate) fn has_limit(&self) -> bool {
        self.limit.is_some() || !self.limit_if.is_empty() || self.bare_is_limit()
    }

    /// Whether it is a flux whose error, where negative, makes it a limit.
    pub(crate) fn error_may_mark_limit(&self) -> bool {
        self.kind.is_flux() && matches!(self.error, Some(Uncertainty::Sigma(_)))
    }

    /// WISE and 2MASS print a source's upper limit as a magnitude without an error.
    fn bare_is_limit(&self) -> bool {
        let prints_so = ["wise_", "2mass_"]
            .iter()
            .any(|survey| self.stem.starts_with(survey));
        prints_so && self.error.is_some() && !self.kind.is_flux()
    }

    /// What the value, the error and the limit each make of one written number.
    pub(crate) fn conversions(&self) -> Vec<f32> {
        let parts = self.value.iter().chain(&self.limit);
        parts
            .map(|part| part.scale.apply(2.0, self.kind).0)
            .chain([self.error_unit.slope(2.0, 3.0, self.kind)])
            .map(|number| number as f32)
            .collect()
    }

    /// The table's names of the columns that [`Self::read`] needs, the value's first.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let errors = self.error.iter().flat_map(Uncertainty::cells);
        let rules = self.keep.iter().chain(&self.limit_if).map(|(cell, _)| cell);
        let cells = self
            .value
            .iter()
            .chain(&self.limit)
            .map(|scaled| &scaled.cell);
        cells
            .chain(self.plus.iter().map(|(cell, _)| cell))
            .chain(errors)
            .chain(rules)
            .map(|cell| cell.field.name().as_str())
    }
}

/// Says where the quantity comes from: `PSFMAG[0] +/- PSFMAGERR[0]`.
impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if let Some(Scaled { cell, scale }) = &self.value {
            let factor = scale.unit.factor() * scale.factor;
            let power = if scale.is_log() && !self.kind.is_logarithm() {
                "10^"
            } else {
                ""
            };
            let scaled = (factor - 1.0).abs() > 1e-9;
            let cell = self
                .plus
                .as_ref()
                .map_or(cell.to_string(), |(other, weight)| {
                    format!("({cell} {weight:+} {other})")
                });
            parts.push(format!(
                "{power}{cell}{}",
                if scaled {
                    format!(" x {:?}", factor as f32)
                } else {
                    String::new()
                }
            ));
        }
        let error = self.error.iter().filter(|_| self.error_counts());
        parts.extend(error.map(|error| {
            format!(
                "error from {}",
                error
                    .cells()
                    .iter()
                    .map(Cell::to_string)
                    .collect::<Vec<_>>()
                    .join(" and ")
            )
        }));
        parts.extend(
            self.limit
                .iter()
                .map(|limit| format!("limit {}", limit.cell)),
        );
        parts.extend(
            self.keep
                .iter()
                .chain(&self.limit_if)
                .map(|(cell, _)| format!("checked against {cell}")),
        );
        parts.dedup();
        f.write_str(&parts.join(", "))
    }
}
