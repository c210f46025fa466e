//! The cells of log N_H on which priors and posteriors are held.
//!
//! The first and last cells have no width. They stand for "10^20 cm^-2 or less"
//! and "10^25 cm^-2 or more", beyond which X-ray spectra hardly change.

/// Number of cells.
pub const CELLS: usize = 32;

/// Cell `i` runs from `EDGES[i]` to `EDGES[i + 1]`, in log10 cm^-2.
pub const EDGES: [f64; CELLS + 1] = [
    20.0, 20.0, 20.4, 20.7, 21.0, 21.2, 21.4, 21.6, 21.8, 22.0, 22.125, 22.25, 22.375, 22.5,
    22.625, 22.75, 22.875, 23.0, 23.125, 23.25, 23.375, 23.5, 23.625, 23.75, 23.875, 24.0, 24.125,
    24.25, 24.375, 24.5, 24.75, 25.0, 25.0,
];

/// One number for each cell, with element-wise arithmetic.
pub type Lanes = simd::WideLanes;

/// What `value` gives for each cell.
#[inline(always)]
pub fn lanes(value: impl Fn(usize) -> f64) -> Lanes {
    Lanes::from_fn(|cell| value(cell) as f32)
}

/// The lowest log N_H that is told apart.
pub const FLOOR: f64 = EDGES[0];
/// The highest log N_H that is told apart.
pub const CEILING: f64 = EDGES[CELLS];

/// A number outside this range is no log N_H of any AGN.
pub const PLAUSIBLE: std::ops::RangeInclusive<f64> = 17.0..=27.0;

/// The cell in which a log N_H lies.
pub fn cell_of(log_nh: f64) -> usize {
    match log_nh <= FLOOR {
        true => 0,
        false => EDGES[1..CELLS].partition_point(|&edge| edge <= log_nh),
    }
}

/// The middle of a cell.
pub fn centre(cell: usize) -> f64 {
    0.5 * (EDGES[cell] + EDGES[cell + 1])
}

/// The width of a cell, in dex.
pub fn width(cell: usize) -> f64 {
    EDGES[cell + 1] - EDGES[cell]
}

/// The log N_H below which a share `q` of the probability lies.
#[inline(always)]
pub fn quantile(probability: &[f64; CELLS], q: f64) -> f64 {
    let mut below = 0.0;
    for (cell, &p) in probability.iter().enumerate() {
        if p > 0.0 && below + p >= q {
            return EDGES[cell] + width(cell) * (q - below) / p;
        }
        below += p;
    }
    CEILING
}

/// The share of each cell's normal distribution that lies below an edge, given one over its width.
#[inline(always)]
pub(crate) fn share_below(edge: f32, means: Lanes, steepness: Lanes) -> Lanes {
    // This curve is within 1.5e-4 of the normal distribution (Page 1977).
    let x = ((means - edge) * steepness).max(-6.5).min(6.5);
    ((x * (x * x * 0.070_566 + 1.5976)).exp() + 1.0).recip()
}

/// The lower end of the central 68 %, the median and the upper end, of a quantity that is normal
/// in each cell. The weights sum to 1.
#[inline(always)]
pub fn interval(weights: Lanes, means: Lanes, variances: Lanes) -> [f32; 3] {
    const SHARES: [f32; 3] = [0.1587, 0.5, 0.8413];
    let steepness = variances.sqrt().recip();
    let mean = (weights * means).sum();
    let offsets = means - mean;
    let sigma = (weights * (variances + offsets * offsets)).sum().sqrt();
    let (mut found, mut brackets) = ([-sigma, 0.0, sigma], [[-3.0 * sigma, 3.0 * sigma]; 3]);
    // Newton's method, within a bracket.
    for _ in 0..20 {
        let mut is_settled = true;
        for ((found, bracket), share) in found.iter_mut().zip(&mut brackets).zip(SHARES) {
            let below = share_below(*found, offsets, steepness);
            let weighted = weights * below;
            let excess = weighted.sum() - share;
            // That of a logistic curve is near enough for a step.
            let density = ((weighted - weighted * below) * steepness).sum() * 1.72;
            bracket[usize::from(excess > 0.0)] = *found;
            let next = *found - excess / density;
            let is_inside = (next >= bracket[0]) & (next <= bracket[1]);
            let middle = 0.5 * (bracket[0] + bracket[1]);
            *found = std::hint::select_unpredictable(is_inside, next, middle);
            is_settled &= is_inside & (excess.abs() < 0.02);
        }
        if is_settled {
            break;
        }
    }
    [mean + found[0], mean + found[1], mean + found[2]]
}

/// Numbers in double precision.
#[inline(always)]
pub(crate) fn doubled(lanes: Lanes) -> [f64; CELLS] {
    let mut values = [0.0; CELLS];
    for (value, lane) in values.iter_mut().zip(lanes.0) {
        *value = lane.into();
    }
    values
}

/// The column at which a cell's spectrum is computed: the end cells lie beyond their edge.
pub(crate) fn typical_log_nh(cell: usize) -> f64 {
    match cell {
        0 => FLOOR - 0.5,
        _ if cell == CELLS - 1 => CEILING + 0.1,
        _ => centre(cell),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_stay_on_an_end_cell_and_interpolate_elsewhere() {
        let mut probability = [0.0; CELLS];
        (probability[0], probability[4]) = (0.5, 0.5);
        assert_eq!(quantile(&probability, 0.3), 20.0);
        assert!((quantile(&probability, 0.75) - 21.1).abs() < 1e-12);
    }
}
