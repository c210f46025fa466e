//! The analytic optical depths of Inoue et al. 2014, for the forest and the damped systems.

use std::sync::LazyLock;

use super::{LINE_COUNT, LYMAN_LIMIT_AA};
use crate::embedded_rows;

/// For each line: its upper level, its wavelength, three forest and two damped coefficients.
static COEFFICIENTS: LazyLock<Vec<Vec<f64>>> = LazyLock::new(|| {
    embedded_rows(include_str!("../../data/inoue2014_coefficients.csv")).collect()
});

/// Wavelengths of the Lyman lines, from Ly-alpha down.
pub(super) fn line_wavelengths_aa() -> [f64; LINE_COUNT] {
    std::array::from_fn(|line| COEFFICIENTS[line][1])
}

/// The depth of one line in absorbers at 1 + z = `r`.
pub(super) fn line(line: usize, r: f64) -> f64 {
    let a = &COEFFICIENTS[line][2..];
    let forest = match r {
        ..2.2 => a[0] * r.powf(1.2),
        ..5.7 => a[1] * r.powf(3.7),
        _ => a[2] * r.powf(5.5),
    };
    forest + r * r * if r < 3.0 { a[3] } else { a[4] * r }
}

/// The continuum depth towards a source at 1 + z = `s` that lies beyond the wavelength's limit.
pub(super) fn continuum(observed_aa: f64, s: f64) -> f64 {
    let x = (observed_aa / LYMAN_LIMIT_AA).max(1.0);
    let (ln_x, ln_s) = (x.ln(), s.ln());
    let power = |of_s: f64, of_x: f64| (of_s * ln_s + of_x * ln_x).exp();
    let forest = match (s, x) {
        (..2.2, _) => 0.3248 * (power(0.0, 1.2) - power(-0.9, 2.1)),
        (..5.7, ..2.2) => {
            0.02545 * power(1.6, 2.1) + 0.3248 * power(0.0, 1.2) - 0.2496 * power(0.0, 2.1)
        }
        (..5.7, _) => 0.02545 * (power(1.6, 2.1) - power(0.0, 3.7)),
        (_, ..2.2) => {
            5.221e-4 * power(3.4, 2.1) + 0.3248 * power(0.0, 1.2) - 0.03140 * power(0.0, 2.1)
        }
        (_, ..5.7) => {
            5.221e-4 * power(3.4, 2.1) + 0.2182 * power(0.0, 2.1) - 0.02545 * power(0.0, 3.7)
        }
        _ => 5.221e-4 * (power(3.4, 2.1) - power(0.0, 5.5)),
    };
    let damped = if s < 3.0 {
        0.2113 * s * s - 0.07661 * power(2.3, -0.3) - 0.1347 * x * x
    } else {
        let distant = 0.04696 * s * s * s - 0.01779 * power(3.3, -0.3);
        if x < 3.0 {
            0.6340 + distant - 0.1347 * x * x - 0.2905 * power(0.0, -0.3)
        } else {
            distant - 0.02916 * x * x * x
        }
    };
    // The rounded coefficients leave a slightly negative sum just below the limit.
    (forest + damped).max(0.0)
}
