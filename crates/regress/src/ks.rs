//! The two-sample Kolmogorov-Smirnov test.

use std::f64::consts::PI;

use crate::summary::finite;

/// Largest sample for which the p-value is exact, as in SciPy.
const EXACT_LIMIT: usize = 10_000;

/// The result of a two-sided test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KsTest {
    /// Largest distance between the two cumulative distributions.
    pub statistic: f64,
    /// Chance of a distance at least this large if both samples come from one continuous distribution.
    pub p_value: f64,
}

/// Tests whether two samples come from the same distribution.
///
/// The p-value is exact when neither sample exceeds 10,000 values, and otherwise comes from Kolmogorov's limiting
/// distribution with its first correction for sample size.
pub fn ks_two_sample(a: &[f64], b: &[f64]) -> KsTest {
    let [a, b] = [a, b].map(|values| {
        let mut sorted: Vec<f64> = finite(values).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted
    });
    let (m, n) = (a.len(), b.len());
    if m == 0 || n == 0 {
        return KsTest {
            statistic: f64::NAN,
            p_value: f64::NAN,
        };
    }
    // The distance is kept as an integer, in units of 1 / (m n).
    let (mut i, mut j, mut distance) = (0, 0, 0);
    while i < m && j < n {
        let next = a[i].min(b[j]);
        i += a[i..].iter().take_while(|&&value| value <= next).count();
        j += b[j..].iter().take_while(|&&value| value <= next).count();
        distance = distance.max((i * n).abs_diff(j * m));
    }
    let statistic = distance as f64 / (m * n) as f64;
    let p_value = if m.max(n) <= EXACT_LIMIT {
        exact_p_value(m, n, distance)
    } else {
        let root = ((m * n) as f64 / (m + n) as f64).sqrt();
        kolmogorov_survival(root * statistic + 1.0 / (6.0 * root))
    };
    KsTest { statistic, p_value }
}

/// The share of lattice paths from (0, 0) to (m, n) that reach `distance` (Hodges 1958).
///
/// `reached[j]` is that share for paths ending at (i, j). It is 1 outside a band about the diagonal, so only the band
/// is visited, and small p-values keep their precision.
fn exact_p_value(m: usize, n: usize, distance: usize) -> f64 {
    if distance == 0 {
        return 1.0;
    }
    let mut reached = vec![1.0; n + 1];
    reached[0] = 0.0;
    let mut previous_first = 0;
    for i in 0..=m {
        let first = (i * n + 1).saturating_sub(distance).div_ceil(m);
        let last = ((i * n + distance - 1) / m).min(n);
        reached[previous_first..first].fill(1.0);
        previous_first = first;
        for j in first.max(1)..=last {
            reached[j] = (i as f64 * reached[j] + j as f64 * reached[j - 1]) / (i + j) as f64;
        }
    }
    reached[n]
}

fn kolmogorov_survival(x: f64) -> f64 {
    let terms = (1..=8).map(f64::from);
    if x < 1.0 {
        let sum: f64 = terms
            .map(|k| (-((2.0 * k - 1.0) * PI / x).powi(2) / 8.0).exp())
            .sum();
        return 1.0 - (2.0 * PI).sqrt() / x * sum;
    }
    terms
        .map(|k| -2.0 * (-1f64).powf(k) * (-2.0 * (k * x).powi(2)).exp())
        .sum()
}
