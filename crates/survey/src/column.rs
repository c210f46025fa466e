//! One measured quantity of a table: its value, error and limit, read in our units.

use std::fmt;

use arrow_array::RecordBatch;

use crate::{
    AssumedSpectrum, Error, Kind, Result,
    fields::Cell,
    rule::Rule,
    scale::{Scale, Scaled},
    vocabulary::is_nines,
};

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
    pub(crate) error: Option<Uncertainty>,
    pub(crate) error_scale: f64,
    pub(crate) limit: Option<Scaled>,
    pub(crate) nulls: Vec<f64>,
    pub(crate) keep: Vec<(Cell, Rule)>,
    pub(crate) limit_if: Vec<(Cell, Rule)>,
}

/// The forms in which catalogues give an error.
#[derive(Debug, Clone)]
pub(crate) enum Uncertainty {
    Sigma(Scaled),
    Ivar(Cell),
    MagnitudeSnr(Cell),
    Bounds([Cell; 2]),
    BothSides([Cell; 2]),
}

/// A quantity in the rows of one batch. NaN is missing.
#[derive(Debug, Clone, Default)]
pub struct Values {
    /// The measurement; NaN for an upper limit or a bad value too.
    pub value: Vec<f64>,
    /// Its one-sigma error, positive or NaN.
    pub error: Vec<f64>,
    /// The upper limit of a row without a measurement.
    pub limit: Vec<f64>,
    /// The rows, in order, whose cell is no number or one that no source can have.
    pub bad: Vec<usize>,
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

    /// Whether any row can be an upper limit.
    pub(crate) fn has_limit(&self) -> bool {
        self.limit.is_some() || !self.limit_if.is_empty() || self.bare_is_limit()
    }

    /// WISE and 2MASS print a source's upper limit as a magnitude without an error.
    fn bare_is_limit(&self) -> bool {
        let prints_so = ["wise_", "2mass_"]
            .iter()
            .any(|survey| self.stem.starts_with(survey));
        prints_so && self.error.is_some() && !self.kind.is_flux()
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

    /// Reads the quantity in every row of `batch`.
    pub fn read(&self, batch: &RecordBatch) -> Values {
        let rows = batch.num_rows();
        let missing = || vec![f64::NAN; rows];
        let (value, bad) = self.value.as_ref().map_or_else(
            || (missing(), Vec::new()),
            |value| self.written(&value.cell, batch),
        );
        let error = self
            .error
            .as_ref()
            .map_or_else(missing, |error| error.written(batch));
        let mut values = Values {
            value,
            error,
            limit: missing(),
            bad,
        };
        if let Some((cell, weight)) = &self.plus {
            for (value, other) in values.value.iter_mut().zip(cell.numbers(batch).values) {
                *value = if self.is_null(*value) || self.is_null(other) {
                    f64::NAN
                } else {
                    *value + weight * other
                };
            }
        }
        if let Some(scaled) = &self.value {
            for (cell, rule) in &self.keep {
                rule.each(cell, batch, false, |row| values.value[row] = f64::NAN);
            }
            self.convert(&scaled.scale, &mut values);
        }
        for (cell, rule) in &self.limit_if {
            rule.each(cell, batch, true, |row| values.make_limit(row));
        }
        if let Some(Scaled { cell, scale }) = &self.limit {
            let plausible = self.kind.plausible().1;
            for (row, written) in self.written(cell, batch).0.into_iter().enumerate() {
                let limit = scale.apply(written, self.kind).0;
                let known = !self.is_null(written)
                    && plausible.contains(&limit)
                    && (limit > 0.0 || !self.kind.is_flux());
                if values.value[row].is_nan() && known {
                    values.limit[row] = limit;
                }
            }
        }
        values
    }

    /// Fails if most of the values in `batch` cannot be this quantity.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        let Some(Scaled { cell, .. }) = &self.value else {
            return Ok(());
        };
        let values = self.read(batch);
        let good = values
            .value
            .iter()
            .zip(&values.limit)
            .filter(|(value, limit)| !(value.is_nan() && limit.is_nan()))
            .count();
        if values.bad.len() <= good.max(1) {
            return Ok(());
        }
        let row = values.bad[0];
        let example = catalog_io::text(cell.array(batch), row).unwrap_or_default();
        let (what, range) = self.kind.plausible();
        let name = self.name();
        Err(Error::column(
            cell,
            format!(
                "{} of its first {} values cannot be {what} ({:?} to {:?}), such as `{example}` in row {}; \
                 name the right column with --column {name}=THEIRS, its scale with --column '{name}={cell}*FACTOR', \
                 or leave it out with --column {name}=none",
                values.bad.len(),
                values.bad.len() + good,
                range.start(),
                range.end(),
                row + 1,
            ),
        ))
    }

    /// The numbers as written, and the rows whose text is no number. Sexagesimal text is read too.
    fn written(&self, cell: &Cell, batch: &RecordBatch) -> (Vec<f64>, Vec<usize>) {
        let catalog_io::Numbers {
            mut values,
            mut unreadable,
        } = cell.numbers(batch);
        let parse = match self.kind {
            Kind::Ra => quantities::parse_ra,
            Kind::Dec => quantities::parse_dec,
            _ => return (values, unreadable),
        };
        // Sexagesimal text is in degrees once parsed, whatever unit a decimal would have.
        let factor = self
            .value
            .as_ref()
            .map_or(1.0, |value| value.scale.apply(1.0, self.kind).0);
        let array = cell.array(batch);
        unreadable.retain(|&row| {
            let degrees = catalog_io::text(array, row).and_then(|text| parse(&text).ok());
            values[row] = degrees.map_or(f64::NAN, |degrees| degrees / factor);
            degrees.is_none()
        });
        (values, unreadable)
    }

    #[inline]
    fn is_null(&self, written: f64) -> bool {
        !written.is_finite()
            || self.kind.is_sentinel(written)
            || self.nulls.iter().any(|&null| null as f32 == written as f32)
    }

    /// Turns written values and errors into ours, dropping marks and noting impossible values.
    fn convert(&self, scale: &Scale, values: &mut Values) {
        let plausible = self.kind.plausible().1;
        let is_flux = self.kind.is_flux();
        let needs_error = matches!(self.error, Some(Uncertainty::Ivar(_)));
        let error_unit = match &self.error {
            Some(Uncertainty::Sigma(error)) => Some(error.scale),
            _ => None,
        };
        let bare_is_limit = self.bare_is_limit();
        for row in 0..values.value.len() {
            let (written, written_error) = (values.value[row], values.error[row]);
            let marked = (bare_is_limit && written_error >= 9.0)
                || (is_nines(written_error) && is_nines(written));
            let has_error = written_error > 0.0 && written_error.is_finite() && !marked;
            let unmeasured =
                !has_error && (needs_error || (is_flux && (written <= 0.0 || is_nines(written))));
            (values.value[row], values.error[row]) = (f64::NAN, f64::NAN);
            if unmeasured || self.is_null(written) {
                continue;
            }
            let (value, slope) = scale.apply(written, self.kind);
            let value = value + self.offset;
            if !(plausible.contains(&value) || (value == 0.0 && self.kind == Kind::ColumnDensity)) {
                values.bad.push(row);
            } else if has_error {
                let slope = error_unit.map_or(slope, |unit| unit.apply(written, self.kind).1);
                (values.value[row], values.error[row]) =
                    (value, written_error * slope * self.error_scale);
            } else if bare_is_limit {
                values.limit[row] = value;
            } else {
                values.value[row] = value;
            }
        }
        values.bad.sort_unstable();
    }
}

impl Values {
    fn make_limit(&mut self, row: usize) {
        if !self.value[row].is_nan() {
            (self.limit[row], self.value[row], self.error[row]) =
                (self.value[row], f64::NAN, f64::NAN);
        }
    }
}

impl Uncertainty {
    fn cells(&self) -> &[Cell] {
        match self {
            Self::Sigma(Scaled { cell, .. }) | Self::Ivar(cell) | Self::MagnitudeSnr(cell) => {
                std::slice::from_ref(cell)
            }
            Self::Bounds(cells) | Self::BothSides(cells) => cells,
        }
    }

    /// The error in its written unit; not positive where there is none.
    fn written(&self, batch: &RecordBatch) -> Vec<f64> {
        let read = |cell: &Cell| cell.numbers(batch).values;
        let known = |value: f64| {
            if Kind::Plain.is_sentinel(value) {
                f64::NAN
            } else {
                value
            }
        };
        let combine = |[below, above]: &[Cell; 2], error: fn(f64, f64) -> f64| {
            read(below)
                .into_iter()
                .zip(read(above))
                .map(|(below, above)| error(known(below), known(above)))
                .collect()
        };
        match self {
            Self::Sigma(error) => read(&error.cell),
            Self::Ivar(cell) => read(cell)
                .into_iter()
                .map(|ivar| ivar.sqrt().recip())
                .collect(),
            Self::MagnitudeSnr(cell) => read(cell)
                .into_iter()
                .map(|snr| 2.5 * std::f64::consts::LOG10_E / snr)
                .collect(),
            Self::Bounds(cells) => combine(cells, |lo, hi| (hi - lo) / 2.0),
            Self::BothSides(cells) => {
                combine(cells, |below, above| (below.abs() + above.abs()) / 2.0)
            }
        }
    }
}

/// Says where the quantity comes from: `PSFMAG[0] +/- PSFMAGERR[0]`.
impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if let Some(Scaled { cell, scale }) = &self.value {
            let factor = scale.unit.factor() * scale.factor;
            let power = if (scale.log || scale.unit.is_log()) && !self.kind.is_logarithm() {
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
        parts.extend(self.error.iter().map(|error| {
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
