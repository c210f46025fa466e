//! A catalogue's errors, in whichever form, as one sigma.

use std::f64::consts::LOG10_E;

use arrow_array::RecordBatch;
use quantities::Unit;

use crate::{Error, Kind, Result, fields::Cell, scale::Scale};

/// The unit in which errors are written.
#[derive(Debug, Clone, Copy)]
pub(crate) enum ErrorUnit {
    /// One of the quantity's own.
    Absolute(Scale),
    /// This share of the value.
    Relative(f64),
}

impl ErrorUnit {
    /// That of an error in `cell`, where the unit that the file states makes it a relative one.
    pub(crate) fn relative(cell: &Cell, kind: Kind) -> Result<Option<Self>> {
        let Some(unit) = cell.unit().and_then(|unit| unit.parse::<Unit>().ok()) else {
            return Ok(None);
        };
        if !kind.is_brightness() && !matches!(kind, Kind::LogMass | Kind::Distance)
            || (kind.is_magnitude() && unit.magnitude().is_some())
        {
            return Ok(None);
        }
        match unit.relative_size() {
            None if kind.is_magnitude() && !unit.is_dimensionless() => Err(Error::column(
                cell,
                format!("it is the error of a magnitude, but its unit is `{unit}`"),
            )),
            size => Ok(size.map(Self::Relative)),
        }
    }

    /// What an error must be multiplied by, beside a value that is `written` and in our unit `value`.
    pub(super) fn slope(self, written: f64, value: f64, kind: Kind) -> f64 {
        match self {
            Self::Absolute(scale) => scale.apply(written, kind).1,
            Self::Relative(share) if kind.is_magnitude() => share * 2.5 * LOG10_E,
            Self::Relative(share) if kind.is_logarithm() => share * LOG10_E,
            Self::Relative(share) => share * value.abs(),
        }
    }
}

/// The forms in which catalogues give an error.
#[derive(Debug, Clone)]
pub(crate) enum Uncertainty {
    Sigma(Cell),
    Ivar(Cell),
    MagnitudeSnr(Cell),
    Bounds([Cell; 2]),
    BothSides([Cell; 2]),
    /// The counts and their error.
    Counts([Cell; 2]),
}

impl Uncertainty {
    pub(crate) fn cells(&self) -> &[Cell] {
        match self {
            Self::Sigma(cell) | Self::Ivar(cell) | Self::MagnitudeSnr(cell) => {
                std::slice::from_ref(cell)
            }
            Self::Bounds(cells) | Self::BothSides(cells) | Self::Counts(cells) => cells,
        }
    }

    /// The error in its written unit: negative where it marks a limit, and NaN or 0 where there is none.
    /// Rows where it is no number
    /// are added to `unreadable`.
    pub(super) fn written(&self, batch: &RecordBatch, unreadable: &mut Vec<usize>) -> Vec<f64> {
        let mut read = |cell: &Cell| {
            let mut numbers = cell.numbers(batch);
            for row in numbers.unreadable {
                match catalog_io::text(cell.array(batch), row)
                    .and_then(|text| after_plus_minus(&text))
                {
                    Some(error) => numbers.values[row] = error,
                    None => unreadable.push(row),
                }
            }
            numbers.values
        };
        let combine = |[below, above]: [Vec<f64>; 2], error: fn(f64, f64) -> f64| {
            below
                .into_iter()
                .zip(above)
                .map(|(below, above)| error(below, above))
                .collect()
        };
        match self {
            Self::Sigma(cell) => read(cell),
            Self::Ivar(cell) => read(cell)
                .into_iter()
                .map(|ivar| ivar.sqrt().recip())
                .collect(),
            Self::MagnitudeSnr(cell) => read(cell)
                .into_iter()
                .map(|snr| 2.5 * LOG10_E / snr)
                .collect(),
            Self::Bounds(cells) => combine(cells.each_ref().map(read), |lo, hi| {
                if is_mark(lo) || is_mark(hi) {
                    f64::NAN
                } else {
                    (hi - lo).abs() / 2.0
                }
            }),
            Self::Counts(cells) => combine(cells.each_ref().map(read), |counts, error| {
                if counts > 0.0 && error > 0.0 {
                    error / counts
                } else {
                    f64::NAN
                }
            }),
            Self::BothSides(cells) => combine(cells.each_ref().map(read), |below, above| {
                if is_mark(below) || is_mark(above) {
                    below.min(above)
                } else {
                    (below.abs() + above.abs()) / 2.0
                }
            }),
        }
    }
}

fn is_mark(written: f64) -> bool {
    Kind::Plain.is_sentinel(written)
}

/// The number in a cell such as `+/- 0.03`.
fn after_plus_minus(text: &str) -> Option<f64> {
    let signs = ["\u{b1}", "+/-", "+-"];
    let number = signs
        .iter()
        .find_map(|sign| text.trim().strip_prefix(sign))?;
    catalog_io::parse_number(number.trim())
}
