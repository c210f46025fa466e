//! What the chapters of several steps draw and say alike.

/// Fewer sources than this have no distribution worth drawing.
pub const FEWEST_TO_DRAW: usize = 5;

/// Whether any of `values` is a number.
pub fn has_any(values: &[f64]) -> bool {
    values.iter().any(|value| value.is_finite())
}

/// The points with these coordinates.
pub fn pairs<'a>(x: &'a [f64], y: &'a [f64]) -> impl Iterator<Item = [f64; 2]> + 'a {
    x.iter().zip(y).map(|(&x, &y)| [x, y])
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
