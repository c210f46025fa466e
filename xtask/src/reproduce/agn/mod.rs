//! `agn` and `population`, on real and on simulated sources.

mod bat;
mod detected;
mod masses;
mod simulated;
mod sky;
mod stripe82x;
mod surveys;

use super::Part;

pub(super) const PARTS: &[Part] = &[
    ("stripe82x", stripe82x::run),
    ("bat", bat::run),
    ("masses", masses::run),
    ("simulated", simulated::run),
    ("surveys", surveys::run),
    ("detected", detected::run),
];

/// The share of the values that are true, and their number.
fn share(values: impl IntoIterator<Item = bool>) -> (f64, usize) {
    let values: Vec<f64> = values.into_iter().map(f64::from).collect();
    (regress::mean(&values), values.len())
}
