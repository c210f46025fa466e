//! Shifted positions, whose matches can only be chance.
//!
//! Every one of the first 65,536 left rows is shifted. From there on every second, fourth, ... row
//! is, and stands for that many, so the cost grows with the logarithm of the table's length and no
//! length need be known in advance.

use std::ops::Range;

use crate::params::Tolerance;
use crate::sky::{ARCSEC_PER_DEG, Source};

const COMPLETE_ROWS: u64 = 1 << 16;
const LEAST_SHIFT_ARCSEC: f64 = 60.0;
const SHIFT_RADII: f64 = 5.0;

/// How many rows this one stands for, if it is sampled.
pub(crate) fn weight(row: u64) -> u64 {
    (row / COMPLETE_ROWS + 1).next_power_of_two()
}

/// The sampled rows of a range.
pub(crate) fn sampled(rows: Range<u64>) -> impl Iterator<Item = u64> {
    let from = |row: u64| row.next_multiple_of(weight(row));
    std::iter::successors(Some(from(rows.start)), move |row| Some(from(row + 1)))
        .take_while(move |row| *row < rows.end)
}

/// The source moved north or south, clear of its true counterpart but within its own field.
pub(crate) fn shifted(source: Source, row: u64, tolerance: &Tolerance) -> Source {
    let radius = tolerance.match_arcsec(source.error_arcsec, source.error_arcsec);
    let shift_deg = ((SHIFT_RADII * radius).max(LEAST_SHIFT_ARCSEC) / ARCSEC_PER_DEG).min(90.0);
    let step = if row.count_ones().is_multiple_of(2) {
        shift_deg
    } else {
        -shift_deg
    };
    let dec_deg = match source.dec_deg + step {
        dec if dec.abs() <= 90.0 => dec,
        _ => source.dec_deg - step,
    };
    Source { dec_deg, ..source }
}
