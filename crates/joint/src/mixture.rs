//! The joint distribution of dust, column, X-ray luminosity and bolometric luminosity.
//!
//! For each range of dust and each cell of the column, the two luminosities are one normal
//! distribution. The SED's fit takes a single normal prior for each range of dust, so it is given
//! the mixture's mean and variance there. Dividing its posterior by that prior leaves the
//! photometry's likelihood, which then goes into each cell exactly.

use bolometric::{DUST_CELLS, Nuclei};
use obscuration::{grid::Lanes, posterior::Luminosities};

use crate::link::{self, DUST, SCATTER_DEX};

/// Luminosities are in dex above this, so that single precision is enough.
pub(crate) const ORIGIN: f32 = 45.0;

/// In each cell, the X-ray luminosity and the level of the SED.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Part {
    /// The probability.
    pub(crate) weight: Lanes,
    pub(crate) level: Lanes,
    pub(crate) level_variance: Lanes,
}

/// How the X-ray luminosity follows the level in each cell, whatever the dust.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Regression {
    pub(crate) intercept: Lanes,
    pub(crate) slope: Lanes,
    pub(crate) variance: Lanes,
}

/// The whole distribution.
#[derive(Debug, Clone)]
pub(crate) struct Mixture {
    pub(crate) parts: [Part; DUST_CELLS],
    pub(crate) xrays: Regression,
}

impl Mixture {
    /// What the X-rays alone say.
    #[inline(always)]
    pub(crate) fn new(probability: Lanes, Luminosities { means, variances }: Luminosities) -> Self {
        let (level, steepness) = link::log_lbol(means);
        let (level, covariance) = (level - ORIGIN, variances * steepness);
        let level_variance = covariance * steepness + SCATTER_DEX * SCATTER_DEX;
        let slope = covariance / level_variance;
        let mut parts = [Part {
            weight: probability,
            level,
            level_variance,
        }; DUST_CELLS];
        for (part, &dust) in parts.iter_mut().zip(&*DUST) {
            part.weight = part.weight * dust;
        }
        let intercept = means - ORIGIN - slope * level;
        Self {
            parts,
            xrays: Regression {
                intercept,
                slope,
                variance: variances - slope * covariance,
            },
        }
    }

    /// The share, mean and variance of each range of dust.
    #[inline(always)]
    pub(crate) fn nuclei(&self) -> Nuclei {
        let mut nuclei = Nuclei {
            shares: 0.0.into(),
            means: ORIGIN.into(),
            variances: 1.0.into(),
        };
        for (dust, part) in self.parts.iter().enumerate() {
            let share = part.weight.sum();
            let mean = (part.weight * part.level).sum() / share;
            let offset = part.level - mean;
            nuclei.shares.0[dust] = share;
            nuclei.means.0[dust] += mean;
            nuclei.variances.0[dust] =
                (part.weight * (part.level_variance + offset * offset)).sum() / share;
        }
        nuclei
    }

    /// Takes in the photometry, whose fit turned `prior` into `posterior`.
    #[inline(always)]
    pub(crate) fn update(&mut self, prior: &Nuclei, posterior: &Nuclei) {
        let mut total = 0.0;
        for (dust, part) in self.parts.iter_mut().enumerate() {
            let of = |nuclei: &Nuclei| {
                [
                    nuclei.shares.0[dust],
                    nuclei.means.0[dust] - ORIGIN,
                    nuclei.variances.0[dust],
                ]
            };
            let ([before, centre, wide], [after, found, narrow]) = (of(prior), of(posterior));
            // The likelihood is exp(pull x - precision x^2 / 2), where x is the level less `centre`.
            let narrow = narrow.min(wide);
            let (precision, pull) = (narrow.recip() - wide.recip(), (found - centre) / narrow);
            let offset = part.level - centre;
            let variance = (part.level_variance.recip() + precision).recip();
            let mean = (offset / part.level_variance + pull) * variance;
            let exponent = mean * mean / variance
                - offset * offset / part.level_variance
                - pull * pull * narrow;
            let gain = (exponent * 0.5).min(MOST_LN_GAIN).floored_exp()
                * (variance / part.level_variance * (wide / narrow)).sqrt();
            let weight = (part.weight * gain * (after / before)).max(1e-25);
            *part = Part {
                weight,
                level: mean + centre,
                level_variance: variance,
            };
            total += weight.sum();
        }
        for part in &mut self.parts {
            part.weight = part.weight * total.recip();
        }
    }

    /// Each cell, whatever its dust.
    #[inline(always)]
    pub(crate) fn cells(&self) -> Part {
        let [mut weight, mut first, mut second] = [Lanes::ZERO; 3];
        for part in &self.parts {
            simd::one_step_at_a_time();
            weight += part.weight;
            first += part.weight * part.level;
            second += part.weight * (part.level_variance + part.level * part.level);
        }
        let level = first / weight;
        Part {
            weight,
            level,
            level_variance: (second / weight - level * level).max(1e-5),
        }
    }

    /// The X-ray luminosities of those [`cells`](Self::cells).
    #[inline(always)]
    pub(crate) fn luminosities(&self, cells: &Part) -> Luminosities {
        let Regression {
            intercept,
            slope,
            variance,
        } = self.xrays;
        Luminosities {
            means: intercept + slope * cells.level + ORIGIN,
            variances: variance + slope * slope * cells.level_variance,
        }
    }

    /// The means and variances of the level less the X-ray luminosity, in those cells.
    #[inline(always)]
    pub(crate) fn corrections(&self, cells: &Part) -> (Lanes, Lanes) {
        let Regression {
            intercept,
            slope,
            variance,
        } = self.xrays;
        let left = Lanes::all(1.0) - slope;
        (
            left * cells.level - intercept,
            variance + left * left * cells.level_variance,
        )
    }
}

/// The fit's likelihood is normal only near its peak, so no cell gains more than this on it.
const MOST_LN_GAIN: f32 = 8.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_update_equals_the_sum_over_a_fine_grid() {
        // Two columns whose luminosities differ by a dex, and photometry that finds 45.9 +- 0.2.
        let probability = Lanes::from_fn(|cell| {
            [0.9, 0.1, 1e-12][[5, 28].iter().position(|&it| it == cell).unwrap_or(2)]
        });
        let means = Lanes::from_fn(|cell| if cell == 28 { 44.5 } else { 43.5 });
        let mut mixture = Mixture::new(
            probability,
            Luminosities {
                means,
                variances: 0.01.into(),
            },
        );
        let (start, prior) = (mixture.clone(), mixture.nuclei());
        let normal = |x: f32, mean: f32, variance: f32| {
            (-0.5 * (x - mean).powi(2) / variance).exp() / variance.sqrt()
        };
        let total = prior.variances + 0.04;
        let shares = simd::Lanes::from_fn(|dust| {
            prior.shares.0[dust] * normal(45.9, prior.means.0[dust], total.0[dust])
        });
        let means = (prior.means * 0.04 + prior.variances * 45.9) / total;
        mixture.update(
            &prior,
            &Nuclei {
                shares: shares / shares.sum(),
                means,
                variances: prior.variances * 0.04 / total,
            },
        );

        let summed = |cell: usize, power: i32| -> f32 {
            let Part {
                level,
                level_variance,
                ..
            } = start.parts[0];
            let density =
                |x: f32| normal(x, level.0[cell], level_variance.0[cell]) * normal(x, 0.9, 0.04);
            (-300..300)
                .map(|step| step as f32 / 100.0)
                .map(|x| probability.0[cell] * density(x) * x.powi(power))
                .sum()
        };
        let cells = mixture.cells();
        assert!((cells.weight.0[28] - summed(28, 0) / (summed(5, 0) + summed(28, 0))).abs() < 1e-3);
        assert!((cells.level.0[5] - summed(5, 1) / summed(5, 0)).abs() < 1e-3);
    }
}
