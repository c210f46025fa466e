//! A catalogue's errors, in whichever form, as one sigma.

use arrow_array::RecordBatch;

use crate::{Kind, fields::Cell, scale::Scaled};

/// The forms in which catalogues give an error.
#[derive(Debug, Clone)]
pub(crate) enum Uncertainty {
    Sigma(Scaled),
    Ivar(Cell),
    MagnitudeSnr(Cell),
    Bounds([Cell; 2]),
    BothSides([Cell; 2]),
}

impl Uncertainty {
    pub(super) fn cells(&self) -> &[Cell] {
        match self {
            Self::Sigma(Scaled { cell, .. }) | Self::Ivar(cell) | Self::MagnitudeSnr(cell) => {
                std::slice::from_ref(cell)
            }
            Self::Bounds(cells) | Self::BothSides(cells) => cells,
        }
    }

    /// The error in its written unit; not positive where there is none. Rows where it is no number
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
        let known = |value: f64| {
            if Kind::Plain.is_sentinel(value) {
                f64::NAN
            } else {
                value
            }
        };
        let combine = |[below, above]: [Vec<f64>; 2], error: fn(f64, f64) -> f64| {
            below
                .into_iter()
                .zip(above)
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
            Self::Bounds(cells) => combine(cells.each_ref().map(read), |lo, hi| (hi - lo) / 2.0),
            Self::BothSides(cells) => combine(cells.each_ref().map(read), |below, above| {
                (below.abs() + above.abs()) / 2.0
            }),
        }
    }
}

/// The number in a cell such as `+/- 0.03`.
fn after_plus_minus(text: &str) -> Option<f64> {
    let signs = ["\u{b1}", "+/-", "+-"];
    let number = signs
        .iter()
        .find_map(|sign| text.trim().strip_prefix(sign))?;
    catalog_io::parse_number(number.trim())
}
