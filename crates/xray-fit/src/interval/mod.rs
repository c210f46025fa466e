//! Profile-likelihood intervals: where the statistic has risen by 2.706, all else refitted.

mod region;

pub(crate) use self::region::Region;
use crate::{
    minimise::Tolerance,
    model::{COS_INCLINATION, COVERING_FACTOR, NH},
    problem::{Problem, Quadratic, Trial},
    search::Search,
};

/// The rise in the statistic that bounds a 90 % interval for one parameter.
const RISE: f64 = 2.706;
/// Behind a thick torus the direct light is faint and the profile far from a parabola, so that rise
/// holds too few of simulated sources. This one was set on others than those that are reported.
const THICK_RISE: f64 = 4.6;
const THICK_NH: f64 = 1e24;
/// An end is placed once the rise is this near, as a share of the error bar.
const PRECISION: f64 = 0.02;
/// A profile that falls this far below the best fit has found a better one.
const BETTER: f64 = 0.01;
/// The built-in torus is noisy and has kinks, so its profile is followed this much more loosely.
/// That moves the ends by about a fiftieth of the error bar, and halves the time.
const TORUS_SLACK: f64 = 10.0;
/// Fits this far apart in the coordinate of N_H, a factor of two, may lie in different valleys.
const DISTINCT: f64 = 0.7;
const MAX_STEPS: usize = 30;

/// The ends of an interval, as coordinates; `None` where it reaches the parameter's bound.
pub(crate) type Interval = [Option<f64>; 2];

impl Problem<'_> {
    /// The interval of each free parameter. Moves the best fit if it comes upon a better one.
    pub(crate) fn intervals(&mut self, search: &mut Search) -> Region {
        let free = self.model.free();
        loop {
            let is_thick = self.model.has_built_in_torus()
                && self.model.values(&search.best.at)[NH] >= THICK_NH;
            self.rise = if is_thick { THICK_RISE } else { RISE };
            let local = self.quadratic(&search.best, &free);
            let mut ends = Vec::new();
            let interval = |position| {
                Ok([
                    self.end(search, &local, position, -1.0, &mut ends)?,
                    self.end(search, &local, position, 1.0, &mut ends)?,
                ])
            };
            // Each round lowers a statistic that cannot be negative, so the rounds come to an end.
            match (0..free.len()).map(interval).collect() {
                Ok(intervals) => {
                    return Region {
                        best: search.best.at.clone(),
                        local,
                        intervals,
                        ends,
                        rise: self.rise,
                    };
                }
                Err(better) => {
                    let (best, converged) = self.minimise(better, &free, Tolerance::FINE);
                    search.converged = converged;
                    search
                        .others
                        .push(std::mem::replace(&mut search.best, best));
                }
            }
        }
    }

    /// One end for the free parameter at `position`, or else a point that fits better.
    ///
    /// The interval spans every minimum that the data allow, so it is also sought from the
    /// farthest acceptable fit at a quite different column. The fits at which the search stops
    /// are added to `ends`.
    fn end(
        &mut self,
        search: &Search,
        local: &Quadratic,
        position: usize,
        sign: f64,
        ends: &mut Vec<Vec<f64>>,
    ) -> Result<Option<f64>, Vec<f64>> {
        let (best, index) = (&search.best, self.model.free()[position]);
        let rivals = search.others.iter().filter(|trial| {
            trial.statistic < best.statistic + self.rise
                && (trial.at[NH] - best.at[NH]).abs() > DISTINCT
        });
        let rival = rivals.max_by(|a, b| (sign * a.at[index]).total_cmp(&(sign * b.at[index])));
        let heading = self.heading(best, local, position, sign);
        let Some(mut end) = self.walk(best, heading, best.statistic, position, sign, ends)? else {
            return Ok(None);
        };
        let reshaped = ends
            .last()
            .filter(|_| index == NH)
            .and_then(|at| self.reshaped(at, best.statistic));
        let rival = rival.filter(|rival| sign * (rival.at[index] - best.at[index]) > 0.0);
        for start in rival.into_iter().chain(&reshaped) {
            if start.statistic < best.statistic - BETTER * TORUS_SLACK {
                return Err(start.at.clone());
            }
            let local = self.quadratic(start, &self.model.free());
            let heading = self.heading(start, &local, position, sign);
            match self.walk(start, heading, best.statistic, position, sign, ends)? {
                Some(other) => end = sign * (sign * other).max(sign * end),
                None => return Ok(None),
            }
        }
        Ok(Some(end))
    }

    /// An acceptable fit at the column where the profile ended, with a torus of quite another shape.
    fn reshaped(&mut self, end: &[f64], floor: f64) -> Option<Trial> {
        const SHAPES: [[f64; 2]; 3] = [[0.35, 0.05], [0.9, 0.3], [0.45, 0.8]];
        let mut others = self.model.free();
        others.retain(|&index| index != NH);
        let shape = [COVERING_FACTOR, COS_INCLINATION];
        if !shape.iter().any(|index| others.contains(index)) {
            return None;
        }
        let tolerance = Tolerance {
            gain: 0.05,
            of_no_interest_above: floor + self.rise,
        };
        let trials = SHAPES.map(|values| {
            let mut start = end.to_vec();
            for (index, value) in shape.into_iter().zip(values) {
                start[index] = self.model.parameters[index].scale.coordinate(value);
            }
            self.minimise(start, &others, tolerance).0
        });
        let best = trials
            .into_iter()
            .min_by(|a, b| a.statistic.total_cmp(&b.statistic));
        best.filter(|trial| trial.statistic < floor + 0.9 * self.rise)
    }

    /// Follows the profile from an acceptable fit until the statistic is its rise above `floor`.
    /// It solves for the square root of the rise, which is nearly linear in the parameter.
    fn walk(
        &mut self,
        from: &Trial,
        mut heading: Vec<f64>,
        floor: f64,
        position: usize,
        sign: f64,
        ends: &mut Vec<Vec<f64>>,
    ) -> Result<Option<f64>, Vec<f64>> {
        let mut others = self.model.free();
        let index = others.remove(position);
        let bounds: Vec<[f64; 2]> = self
            .model
            .parameters
            .iter()
            .map(|p| p.coordinate_bounds())
            .collect();
        let wall = bounds[index][usize::from(sign > 0.0)];
        let full = self.rise;
        let height = |trial: &Trial| ((trial.statistic - floor).max(0.0) / full).sqrt();
        let beyond = |a: &Trial, b: &Trial| sign * (a.at[index] - b.at[index]);
        let mut inside = from.clone();
        let mut outside: Option<Trial> = None;
        let slack = if self.model.has_built_in_torus() {
            TORUS_SLACK
        } else {
            1.0
        };
        let tolerance = Tolerance {
            gain: 0.003 * slack,
            of_no_interest_above: floor + 2.0 * self.rise,
        };
        for step in 0..MAX_STEPS {
            let room = sign * (wall - inside.at[index]);
            if room <= 1e-9 {
                ends.push(inside.at);
                return Ok(None);
            }
            let start: Vec<f64> = match &outside {
                Some(outside) => {
                    // Alternating with bisection keeps a sharply bent profile from stalling it.
                    let secant = (1.0 - height(&inside)) / (height(outside) - height(&inside));
                    let share = if step % 3 == 2 {
                        secant.clamp(0.3, 0.7)
                    } else {
                        secant.clamp(0.02, 0.98)
                    };
                    along(&inside.at, &difference(&outside.at, &inside.at), share)
                }
                None => along(&inside.at, &heading, (room / heading[index].abs()).min(1.0)),
            };
            let start = start
                .iter()
                .zip(&bounds)
                .map(|(at, [lo, hi])| at.max(*lo).min(*hi))
                .collect();
            let (trial, _) = self.minimise(start, &others, tolerance);
            if trial.statistic < floor - BETTER * slack {
                return Err(trial.at);
            }
            let (rise, advance) = (
                height(&trial) - height(&inside),
                difference(&trial.at, &inside.at),
            );
            let to_go = (1.0 - height(&trial)) / rise;
            if (height(&trial) - 1.0).abs() < PRECISION && to_go.abs() < 0.5 {
                let end = trial.at[index] + to_go * advance[index];
                ends.push(along(&trial.at, &advance, to_go));
                return Ok((sign * (wall - end) > 0.0).then_some(end));
            }
            if height(&trial) >= 1.0 {
                outside = Some(trial);
            } else {
                let stride = if rise > 0.0 {
                    to_go.clamp(0.02, 3.0)
                } else {
                    3.0
                };
                heading = advance.iter().map(|change| stride * change).collect();
                inside = trial;
            }
            if outside
                .as_ref()
                .is_some_and(|outside| beyond(outside, &inside) < 1e-3 * beyond(outside, from))
            {
                break;
            }
        }
        ends.push(inside.at);
        Ok(outside.map(|outside| outside.at[index]))
    }

    /// The step from the best fit to the end, were the statistic quadratic.
    fn heading(&self, best: &Trial, local: &Quadratic, position: usize, sign: f64) -> Vec<f64> {
        const PROBE: f64 = 1e-3;
        let free = self.model.free();
        let room = |&index: &usize| {
            self.model.parameters[index]
                .coordinate_bounds()
                .map(|bound| bound - best.at[index])
        };
        let mut room: Vec<[f64; 2]> = free.iter().map(room).collect();
        room[position] = [0.0; 2];
        // How the others respond to a small push, from the forces that it puts on them.
        let gradient = local.curvature[position]
            .iter()
            .map(|second| second * sign * PROBE)
            .collect();
        let mut response = Quadratic {
            gradient,
            curvature: local.curvature.clone(),
        }
        .step(&room, 0.0);
        response[position] = sign * PROBE;
        let rise: f64 = local.curvature[position]
            .iter()
            .zip(&response)
            .map(|(second, by)| 0.5 * second * by * sign * PROBE)
            .sum();
        let slope = (local.gradient[position] * sign * PROBE).max(0.0);
        let probes =
            2.0 * self.rise / (slope + (slope * slope + 4.0 * rise.max(0.0) * self.rise).sqrt());
        let longest = response
            .iter()
            .fold(0f64, |longest, by| longest.max(by.abs()));
        let probes = probes.min(2.0 / longest);
        let mut heading = vec![0.0; best.at.len()];
        free.iter()
            .zip(response)
            .for_each(|(&index, by)| heading[index] = probes * by);
        heading
    }
}

/// A fixed coordinate may be infinite, and then has not moved.
fn difference(to: &[f64], from: &[f64]) -> Vec<f64> {
    to.iter()
        .zip(from)
        .map(|(to, from)| if to == from { 0.0 } else { to - from })
        .collect()
}

fn along(from: &[f64], direction: &[f64], share: f64) -> Vec<f64> {
    from.iter()
        .zip(direction)
        .map(|(at, by)| at + share * by)
        .collect()
}
