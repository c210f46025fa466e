//! Draws from one source's posterior.

use bolometric::Interval;
use obscuration::grid::{self, CELLS};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{Answer, Estimator, Memory, mixture::ORIGIN};

/// One draw. Whatever the answer lacks is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Draw {
    /// log10 of the bolometric luminosity in erg/s.
    pub log_lbol: f64,
    /// log10 of the intrinsic 2-10 keV luminosity in erg/s.
    pub log_lx: f64,
    /// log10 of the column in cm^-2.
    pub log_nh: f64,
}

impl Estimator {
    /// Draws from the posterior of the latest source, whose `answer` this is. They depend only on
    /// the seed and on that answer.
    ///
    /// Each number's draws are moved and stretched to have the answer's median and interval, which
    /// also hold the error of the redshift. Sides that were not joined are drawn apart.
    pub fn draws(&self, answer: &Answer, memory: &Memory, count: usize, seed: u64) -> Vec<Draw> {
        let (lbol, lx) = (answer.log_lbol(), answer.log_lx());
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(
            lbol.value.to_bits()
                ^ answer.xrays.log_nh_hi.to_bits().rotate_left(21)
                ^ lx.value.to_bits().rotate_left(42),
        );
        let unit = Interval::around(0.0, 1.0);
        let Some(fit) = memory.fit() else {
            let draw = |_| Draw {
                log_lbol: stretched(normal(rng), unit, lbol),
                log_lx: f64::NAN,
                log_nh: f64::NAN,
            };
            return (0..count).map(draw).collect();
        };
        let (cellwise, columns) = (
            self.xrays.cellwise(fit),
            self.xrays.posterior_of(fit).probability,
        );
        let joined = memory
            .mixture
            .as_ref()
            .map(|mixture| (mixture.cells(), mixture.xrays));
        let weights = joined.map_or(cellwise.probability, |(cells, _)| cells.weight);
        let spread = |means, variances| crate::estimator::interval(weights, means, variances);
        let own_lbol = joined.map_or(unit, |(cells, _)| spread(cells.level, cells.level_variance));
        let own_lx = cellwise
            .luminosities
            .map_or(Interval::MISSING, |it| spread(it.means, it.variances));
        let draw = |_| {
            // The same rank gives the column that was seen and the true one.
            let (rank, mut below) = (rng.random::<f32>(), 0.0);
            let cell = weights.0.iter().position(|weight| {
                below += weight;
                below > rank
            });
            let cell = cell.unwrap_or(CELLS - 1);
            let [first, second] = [(); 2].map(|()| normal(rng) as f32);
            let (level, log_lx) = match (&joined, cellwise.luminosities) {
                (Some((cells, xrays)), _) => {
                    let level = cells.level.0[cell] + first * cells.level_variance.0[cell].sqrt();
                    let mean = ORIGIN + xrays.intercept.0[cell] + xrays.slope.0[cell] * level;
                    (level, mean + second * xrays.variance.0[cell].sqrt())
                }
                (None, Some(it)) => (
                    first,
                    it.means.0[cell] + second * it.variances.0[cell].sqrt(),
                ),
                (None, None) => (first, f32::NAN),
            };
            Draw {
                log_lbol: stretched(level.into(), own_lbol, lbol),
                log_lx: stretched(log_lx.into(), own_lx, lx),
                log_nh: grid::quantile(&columns, rank.into()),
            }
        };
        (0..count).map(draw).collect()
    }
}

pub(crate) fn normal(rng: &mut impl Rng) -> f64 {
    rng.sample(StandardNormal)
}

/// The value that lies in one interval as `value` does in another.
fn stretched(value: f64, from: Interval, to: Interval) -> f64 {
    let end = |it: Interval| if value < from.value { it.lo } else { it.hi } - it.value;
    to.value + (value - from.value) * end(to) / end(from)
}
