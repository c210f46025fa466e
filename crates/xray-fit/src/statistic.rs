//! Fit statistics, bin by bin. Each is −2 ln L, less its value for a perfect fit.

/// The statistic that a fit minimises.
///
/// A spectrum whose file gives Gaussian errors, as Swift-BAT's do, always uses χ² with those.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Statistic {
    /// W for counts with a background, C for counts without, and χ² for everything else.
    #[default]
    Auto,
    /// Cash's statistic for Poisson counts. As in XSPEC, it becomes W if there is a background.
    Cstat,
    /// The Poisson likelihood with each bin's background profiled out; C if there is none.
    Wstat,
    /// χ² after subtracting the background, with a variance of N for N counts.
    Chi2,
    /// The same with Gehrels' (1986) error of 1 + √(N + 0.75).
    Chi2Gehrels,
}

impl Statistic {
    /// Every choice.
    pub const ALL: [Self; 5] = [
        Self::Auto,
        Self::Cstat,
        Self::Wstat,
        Self::Chi2,
        Self::Chi2Gehrels,
    ];

    /// The name that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cstat => "cstat",
            Self::Wstat => "wstat",
            Self::Chi2 => "chi2",
            Self::Chi2Gehrels => "chi2-gehrels",
        }
    }

    pub(crate) fn is_gaussian(self) -> bool {
        matches!(self, Self::Chi2 | Self::Chi2Gehrels)
    }
}

/// A group of channels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bin {
    pub(crate) energy_kev: [f64; 2],
    pub(crate) counts: f64,
    /// Counts in the background's own region.
    pub(crate) background: f64,
    /// Turns those into counts in the source's region; zero without a background.
    pub(crate) scale: f64,
    /// Counts of a correction file, which are known without error.
    pub(crate) correction: f64,
    /// Variance of the net counts.
    pub(crate) variance: f64,
}

/// Counts that every model is granted, so that no logarithm is infinite.
const FLOOR: f64 = 1e-12;

impl Bin {
    /// The counts that are expected not to be the source's.
    pub(crate) fn foreign(&self) -> f64 {
        self.scale * self.background + self.correction
    }

    pub(crate) fn net(&self) -> f64 {
        self.counts - self.foreign()
    }

    /// The likeliest background counts in the source's region, given the model's counts.
    fn profiled_background(&self, model: f64) -> f64 {
        if self.scale == 0.0 {
            return 0.0;
        }
        let both = 1.0 + 1.0 / self.scale;
        let excess = both * model - self.counts - self.background;
        let root = (excess * excess + 4.0 * both * self.background * model).sqrt();
        // Two forms of one root of a quadratic; each cancels where the other does not.
        if excess > 0.0 {
            2.0 * self.background * model / (root + excess)
        } else {
            (root - excess) / (2.0 * both)
        }
    }

    /// This bin's part of the statistic.
    pub(crate) fn deviance(&self, statistic: Statistic, model: f64) -> f64 {
        if statistic.is_gaussian() {
            return (self.net() - model).powi(2) / self.variance;
        }
        let poisson = |seen: f64, mean: f64| {
            2.0 * (mean - seen
                + if seen > 0.0 {
                    seen * (seen / mean).ln()
                } else {
                    0.0
                })
        };
        let model = (model + self.correction).max(FLOOR);
        let background = self.profiled_background(model);
        let off_source = if self.scale > 0.0 {
            poisson(self.background, background / self.scale)
        } else {
            0.0
        };
        poisson(self.counts, model + background) + off_source
    }

    /// The deviance's slope against the model's counts, and its expected curvature.
    pub(crate) fn slope_and_curvature(&self, statistic: Statistic, model: f64) -> (f64, f64) {
        if statistic.is_gaussian() {
            return (
                2.0 * (model - self.net()) / self.variance,
                2.0 / self.variance,
            );
        }
        let model = (model + self.correction).max(FLOOR);
        let background = self.profiled_background(model);
        let total = model + background;
        // An empty bin has no curvature, so one that is all but empty must not stall a step.
        let least = if self.counts > 0.0 { 0.0 } else { 0.05 };
        (
            2.0 * (1.0 - self.counts / total),
            2.0 / (total + background * self.scale).max(least),
        )
    }
}

/// The chance that χ² with `freedom` degrees of freedom exceeds `value`.
pub(crate) fn chi_squared_tail(value: f64, freedom: usize) -> f64 {
    let half = (0.5 * value).max(f64::MIN_POSITIVE);
    let (start, offset) = if freedom % 2 == 1 {
        (libm::erfc(half.sqrt()), 0.5)
    } else {
        (0.0, 0.0)
    };
    let term = |order: f64| (order * half.ln() - half - libm::lgamma(order + 1.0)).exp();
    (start
        + (0..freedom / 2)
            .map(|k| term(k as f64 + offset))
            .sum::<f64>())
    .min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bin(counts: f64, background: f64, scale: f64) -> Bin {
        Bin {
            energy_kev: [1.0, 2.0],
            correction: 0.0,
            counts,
            background,
            scale,
            variance: 1.0,
        }
    }

    #[test]
    fn w_is_the_least_poisson_deviance_over_all_backgrounds() {
        for (counts, background) in [
            (0.0, 0.0),
            (0.0, 4.0),
            (3.0, 0.0),
            (7.0, 30.0),
            (900.0, 2.0),
        ] {
            for (scale, model) in [(0.05, 0.01), (0.05, 6.0), (2.7, 0.5), (2.7, 800.0)] {
                let cash = |seen, mean| bin(seen, 0.0, 0.0).deviance(Statistic::Cstat, mean);
                let least = (0..40_000)
                    .map(|step| 1e-8 * 1.0007f64.powi(step))
                    .map(|level| cash(counts, model + level) + cash(background, level / scale))
                    .fold(f64::INFINITY, f64::min);
                let w = bin(counts, background, scale).deviance(Statistic::Wstat, model);
                assert!((w - least).abs() < 1e-3, "{w} is not {least}");
            }
        }
    }

    #[test]
    fn c_has_its_closed_form() {
        let c = bin(3.0, 0.0, 0.0).deviance(Statistic::Cstat, 1.5);
        assert!((c - (6.0 * 2f64.ln() - 3.0)).abs() < 1e-12);
    }

    #[test]
    fn the_tail_matches_published_quantiles() {
        for (value, freedom, tail) in [
            (2.706, 1, 0.1),
            (9.21, 2, 0.01),
            (11.07, 5, 0.05),
            (124.342, 100, 0.05),
        ] {
            assert!((chi_squared_tail(value, freedom) / tail - 1.0).abs() < 1e-3);
        }
    }
}
