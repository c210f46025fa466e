//! Medians and intervals of mixtures of normal distributions, many at once.

use simd::Lanes;

/// One normal distribution for each lane's quantity, and its weight in that quantity's mixture.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Normal {
    pub(super) weight: Lanes,
    pub(super) mean: Lanes,
    pub(super) width: Lanes,
}

/// The lower end of the 68 % interval, the median and the upper end of each lane's mixture.
#[inline(always)]
pub(super) fn intervals(normals: &[Normal]) -> [Lanes; 3] {
    const SIGMAS: [f32; 3] = [-1.0, 0.0, 1.0];
    const SHARES: [f32; 3] = [0.158_655, 0.5, 0.841_345];
    const STEPS: usize = 9;
    let total = normals
        .iter()
        .fold(Lanes::ZERO, |sum, normal| sum + normal.weight);
    // A mixture's quantile lies among those of its parts.
    let (mut low, mut high, mut at) = (
        [Lanes::all(f32::MAX); 3],
        [Lanes::all(f32::MIN); 3],
        [Lanes::ZERO; 3],
    );
    for Normal {
        weight,
        mean,
        width,
    } in normals
    {
        for i in 0..3 {
            simd::one_step_at_a_time();
            let own = *mean + *width * SIGMAS[i];
            low[i] = Lanes::ZERO.if_below(*weight, own.min(low[i]), low[i]);
            high[i] = Lanes::ZERO.if_below(*weight, own.max(high[i]), high[i]);
            at[i] += own * (*weight / total);
        }
    }
    for _ in 0..STEPS {
        let (mut below, mut density) = ([Lanes::ZERO; 3], [Lanes::ZERO; 3]);
        for normal in normals {
            let per_width = Lanes::all(1.0) / normal.width;
            for i in 0..3 {
                simd::one_step_at_a_time();
                // This logistic curve is within 1.5e-4 of the normal distribution (Page 1977).
                let x = ((at[i] - normal.mean) * per_width).min(6.0).max(-6.0);
                let share = Lanes::all(1.0) / ((-x * (x * x * 0.070_566 + 1.5976)).exp() + 1.0);
                let slope = share * (Lanes::all(1.0) - share) * (x * x * 0.211_698 + 1.5976);
                below[i] += normal.weight * share;
                density[i] += normal.weight * slope * per_width;
            }
        }
        let mut worst = Lanes::ZERO;
        for i in 0..3 {
            simd::one_step_at_a_time();
            let excess = below[i] - total * SHARES[i];
            (low[i], high[i]) = (
                excess.if_below(0.0, at[i], low[i]),
                excess.if_below(0.0, high[i], at[i]),
            );
            let (newton, middle) = (
                at[i] - excess / density[i].max(1e-9),
                (low[i] + high[i]) * 0.5,
            );
            at[i] = newton.if_below(low[i], middle, high[i].if_below(newton, middle, newton));
            worst = worst.max(excess.abs() / total);
        }
        if worst.0.iter().all(|&excess| excess < 0.01) {
            break;
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_hold_their_shares_by_the_error_function() {
        let parts = [(0.3, -2.0, 0.1), (0.6, 0.5, 0.4), (0.1, 3.0, 1.0)];
        let normals = parts.map(|(weight, mean, width)| Normal {
            weight: Lanes::all(weight),
            mean: Lanes::from_fn(|lane| mean * lane as f32 / 4.0),
            width: Lanes::all(width),
        });
        for (ends, wanted) in intervals(&normals).into_iter().zip([0.1587, 0.5, 0.8413]) {
            for (lane, end) in ends.0.into_iter().enumerate() {
                let below = |normal: &Normal| {
                    let x = (normal.mean.0[lane] - end) / normal.width.0[lane];
                    normal.weight.0[lane] * 0.5 * libm::erfcf(x / std::f32::consts::SQRT_2)
                };
                let share: f32 = normals.iter().map(below).sum();
                assert!((share - wanted).abs() < 2e-3, "{share} in lane {lane}");
            }
        }
    }
}
