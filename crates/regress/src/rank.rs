//! Correlation coefficients.

use crate::summary::{finite_pairs, mean};

/// Pearson's linear correlation coefficient. It is NaN when either sample is constant.
///
/// # Panics
/// If the slices differ in length.
pub fn pearson(a: &[f64], b: &[f64]) -> f64 {
    let [a, b] = <[_; 2]>::from(finite_pairs(a, b)).map(|mut values| {
        // Shifting by the first value makes a constant sample exactly zero.
        let first = values.first().copied().unwrap_or_default();
        values.iter_mut().for_each(|value| *value -= first);
        let centre = mean(&values);
        values.iter_mut().for_each(|value| *value -= centre);
        values
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    (dot(&a, &b) / (dot(&a, &a).sqrt() * dot(&b, &b).sqrt())).clamp(-1.0, 1.0)
}

/// Spearman's rank correlation coefficient. Tied values share the mean of their ranks.
///
/// # Panics
/// If the slices differ in length.
pub fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = finite_pairs(a, b);
    pearson(&ranks(&a), &ranks(&b))
}

fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&i, &j| values[i].total_cmp(&values[j]));
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for tied in order.chunk_by(|&i, &j| values[i] == values[j]) {
        for &index in tied {
            ranks[index] = below as f64 + (tied.len() + 1) as f64 / 2.0;
        }
        below += tied.len();
    }
    ranks
}
