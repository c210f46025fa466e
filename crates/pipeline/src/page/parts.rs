//! What the chapters of several steps draw and say alike.

use report::{Axis, Bins, Layer, Panel};

/// Fewer sources than this have no distribution worth drawing.
pub const FEWEST_TO_DRAW: usize = 5;

/// A few numbers for every row of a table, kept small for tables of millions.
#[derive(Default)]
pub struct Numbers<const N: usize>(Vec<[f32; N]>);

impl<const N: usize> Numbers<N> {
    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.0.len()
    }

    /// Adds a row.
    pub fn push(&mut self, row: [f64; N]) {
        self.0.push(row.map(|value| value as f32));
    }

    /// One of the numbers, in every row.
    pub fn column(&self, index: usize) -> Vec<f64> {
        self.0.iter().map(|row| f64::from(row[index])).collect()
    }
}

/// Whether any of `values` is a number.
pub fn has_any(values: &[f64]) -> bool {
    values.iter().any(|value| value.is_finite())
}

/// The points with these coordinates.
pub fn pairs<'a>(x: &'a [f64], y: &'a [f64]) -> impl Iterator<Item = [f64; 2]> + 'a {
    x.iter().zip(y).map(|(&x, &y)| [x, y])
}

/// The histogram of `values`.
pub fn distribution(label: impl Into<Axis>, values: &[f64]) -> Panel {
    Panel::new(label, "Sources").with(Layer::histogram(values, Bins::covering(values)))
}

/// `part` as a percentage of `whole`.
pub fn percent(part: f64, whole: f64) -> String {
    match 100.0 * part / whole {
        share if share > 0.0 && share < 0.05 => "< 0.1 %".to_owned(),
        share => format!("{} %", report::fixed(share, 1)),
    }
}

/// A value with its interval: 45.20 (45.10 to 45.31).
pub fn with_interval(value: f64, [lo, hi]: [f64; 2]) -> String {
    let [value, from, to] = [value, lo, hi].map(|number| report::fixed(number, 2));
    if lo.is_nan() {
        value
    } else {
        format!("{value} ({from} to {to})")
    }
}
