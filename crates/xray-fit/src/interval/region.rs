//! The interval of a quantity that follows from the parameters, such as a flux.

use super::Interval;
use crate::{Flux, model::Model, problem::Quadratic};

/// The fits whose statistic is within `rise` of the best.
pub(crate) struct Region {
    /// The best fit's coordinates, and the statistic around it.
    pub(crate) best: Vec<f64>,
    pub(super) local: Quadratic,
    pub(super) rise: f64,
    /// Each free parameter's interval.
    pub(crate) intervals: Vec<Interval>,
    /// The fits at the ends of those intervals.
    pub(super) ends: Vec<Vec<f64>>,
}

impl Region {
    /// A positive quantity's best value and its range over the region.
    ///
    /// To second order the region is an ellipsoid, cut off at each parameter's own interval. Where
    /// it bends away from that, or has a second valley, the fits at those ends widen the range.
    pub(crate) fn span(&self, model: &Model, mut quantity: impl FnMut(&[f64]) -> f64) -> Flux {
        let mut at = |coordinates: &[f64]| quantity(&model.values(coordinates));
        let value = at(&self.best);
        let (mut slopes, mut room) = (Vec::new(), Vec::new());
        for (index, ends) in model.free().into_iter().zip(&self.intervals) {
            let parameter = &model.parameters[index];
            let (mut near, bounds) = (self.best.clone(), parameter.coordinate_bounds());
            let step = parameter.small_step(near[index]);
            near[index] += step;
            slopes.push(if value > 0.0 {
                (at(&near) / value - 1.0) / step
            } else {
                0.0
            });
            room.push([0, 1].map(|side| ends[side].unwrap_or(bounds[side]) - self.best[index]));
        }
        let [lo, hi] = [-1.0, 1.0].map(|sign| value * self.reach(&slopes, &room, sign).exp());
        let widened = |[lo, hi]: [f64; 2], end: f64| [lo.min(end), hi.max(end)];
        let interval = self.ends.iter().map(|end| at(end)).fold([lo, hi], widened);
        Flux { value, interval }
    }

    /// The farthest that a linear function goes one way within the ellipsoid and the `room`. The
    /// statistic is tilted by it, ever more nearly so that its minimum moves to the edge.
    fn reach(&self, slopes: &[f64], room: &[[f64; 2]], sign: f64) -> f64 {
        let mut tilted = self.local.clone();
        let (mut tilt, mut bracket, mut change) = (10.0, [1e-6, 1e9], 0.0);
        for _ in 0..20 {
            for (index, slope) in slopes.iter().enumerate() {
                tilted.gradient[index] = self.local.gradient[index] - sign * tilt * slope;
            }
            let step = tilted.step(room, 0.0);
            let excess = (-self.local.gain(&step) / self.rise).max(1e-12).sqrt();
            let moved: f64 = step.iter().zip(slopes).map(|(by, slope)| by * slope).sum();
            if excess < 1.005 {
                change = moved;
            }
            bracket[usize::from(excess > 1.0)] = tilt;
            if (excess - 1.0).abs() < 0.005 || bracket[1] < 1.005 * bracket[0] {
                break;
            }
            tilt /= excess;
            if !(bracket[0] < tilt && tilt < bracket[1]) {
                tilt = (bracket[0] * bracket[1]).sqrt();
            }
        }
        change
    }
}
