//! What ties the two sides together: X-rays to the bolometric luminosity, and gas to dust.

use std::sync::LazyLock;

use bolometric::DUST_CELLS;
use obscuration::grid::{self, Lanes};

/// The scatter of log L_bol at a given X-ray luminosity (Duras et al. 2020).
pub(crate) const SCATTER_DEX: f32 = 0.37;
/// Their L_bol starts near 1 um. Ours also holds the hot dust out to 4 um.
const HOT_DUST_DEX: f32 = 0.1;
const LOG_SUN: f32 = 33.583;

/// The usual log L_bol for a log L(2-10 keV), both in erg/s, by Duras et al. (2020); and its slope.
#[inline(always)]
pub(crate) fn log_lbol(log_lx: Lanes) -> (Lanes, Lanes) {
    const POWER: f32 = 16.2;
    // Beyond 1e46 erg/s the relation has no data, and its correction is held level.
    let suns = (log_lx - LOG_SUN).max(1.0).min(46.0 - LOG_SUN);
    let term = ((suns * (1.0 / 11.48)).ln() * POWER).exp();
    let correction = ((term + 1.0) * 15.33).ln() * std::f32::consts::LOG10_E;
    let slope = term / ((term + 1.0) * suns) * (POWER * std::f32::consts::LOG10_E) + 1.0;
    (log_lx + correction + HOT_DUST_DEX, slope)
}

/// log nu L_nu at 2 keV over L(2-10 keV), for a photon index of 1.85.
pub(crate) const LOG_L2KEV_OVER_LX: f64 = -0.260;

/// The shares of the ranges of dust at three columns. At either end, one AGN in seven has the dust
/// of the other type.
const DUST_AT: [(f64, [f64; DUST_CELLS]); 3] = [
    (21.3, [0.60, 0.17, 0.09, 0.04, 0.06, 0.04]),
    (22.3, [0.12, 0.08, 0.14, 0.14, 0.30, 0.22]),
    (23.2, [0.05, 0.04, 0.05, 0.08, 0.40, 0.38]),
];

/// The share of each range of dust at one column.
pub(crate) fn dust_at(log_nh: f64) -> [f64; DUST_CELLS] {
    let upper = 1 + usize::from(log_nh > DUST_AT[1].0);
    let ((from, below), (to, above)) = (DUST_AT[upper - 1], DUST_AT[upper]);
    let along = ((log_nh - from) / (to - from)).clamp(0.0, 1.0);
    std::array::from_fn(|dust| below[dust] + along * (above[dust] - below[dust]))
}

/// For each range of dust, its share in each cell of the columns' grid.
pub(crate) static DUST: LazyLock<[Lanes; DUST_CELLS]> = LazyLock::new(|| {
    std::array::from_fn(|dust| grid::lanes(|cell| dust_at(grid::centre(cell))[dust]))
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_correction_is_the_published_one() {
        // 15.33 (1 + (10.417 / 11.48)^16.2) = 18.51, and 29.35 a dex higher.
        for (log_lx, expected) in [(44.0, 18.51), (45.0, 29.35)] {
            let found = log_lbol(Lanes::all(log_lx)).0.0[0] - log_lx - HOT_DUST_DEX;
            assert!((10f32.powf(found) / expected - 1.0).abs() < 2e-3, "{found}");
        }
        let [low, middle, high] = [44.9, 45.0, 45.1].map(|log_lx| log_lbol(Lanes::all(log_lx)));
        assert!(((high.0.0[0] - low.0.0[0]) / 0.2 - middle.1.0[0]).abs() < 2e-3);
    }

    #[test]
    fn the_dust_has_shares_that_sum_to_one() {
        for log_nh in [20.0, 21.9, 22.7, 25.0] {
            assert!((dust_at(log_nh).iter().sum::<f64>() - 1.0).abs() < 1e-12);
        }
    }
}
