//! Summaries that stand in for many values: bins, grids and quantiles.

use crate::axis::{Extent, round_step};
use crate::{Axis, Text};

/// Equal bins for a histogram.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bins {
    from: f64,
    to: f64,
    count: usize,
}

impl Bins {
    /// `count` bins between two values; the last includes its upper edge.
    pub fn new(from: f64, to: f64, count: usize) -> Self {
        Self {
            from,
            to,
            count: count.max(1),
        }
    }

    /// Bins with round edges that hold all of `values`, finer for larger samples.
    pub fn covering(values: &[f64]) -> Self {
        let finite = || values.iter().copied().filter(|value| value.abs() < 1e300);
        let lo = finite().reduce(f64::min).unwrap_or(0.0);
        let hi = finite().fold(lo, f64::max);
        let wanted = (4.0 * (finite().count() as f64).cbrt()).clamp(10.0, 100.0);
        let span = if hi - lo > 1e-9 * hi.abs() {
            hi - lo
        } else {
            1f64.max(1e-3 * hi.abs())
        };
        let step = round_step(span / wanted);
        let (first, last) = ((lo / step).floor(), (hi / step).floor() + 1.0);
        Self::new((first * step).min(lo), last * step, (last - first) as usize)
    }

    pub(crate) fn edges(&self) -> Vec<f64> {
        (0..=self.count)
            .map(|i| self.from + (self.to - self.from) * i as f64 / self.count as f64)
            .collect()
    }

    fn index(&self, value: f64) -> Option<usize> {
        let place = (value - self.from) / (self.to - self.from);
        // The nudge puts a value that is typed as an edge into the bin above, whatever the rounding.
        let index = (place * self.count as f64 + 1e-9) as usize;
        (0.0..=1.0)
            .contains(&place)
            .then(|| index.min(self.count - 1))
    }

    pub(crate) fn tally(&self, values: impl Iterator<Item = (f64, f64)>) -> Vec<f64> {
        let mut counts = vec![0.0; self.count];
        values
            .filter_map(|(value, weight)| Some((self.index(value)?, weight)))
            .for_each(|(i, weight)| counts[i] += weight);
        counts
    }
}

/// Values on rectangular cells, row by row.
#[derive(Debug, Clone)]
pub(crate) struct Grid {
    pub(crate) x_edges: Vec<f64>,
    pub(crate) y_edges: Vec<f64>,
    pub(crate) values: Vec<f64>,
}

impl Grid {
    /// Cells of size 1 centred on whole numbers.
    pub(crate) fn indexed(columns: usize, values: &[f64]) -> Self {
        let edges = |cells: usize| (0..=cells).map(|i| i as f64 - 0.5).collect();
        let columns = columns.max(1);
        Self {
            x_edges: edges(columns),
            y_edges: edges(values.len().div_ceil(columns)),
            values: values.to_vec(),
        }
    }

    /// The number of points in each cell of a grid over the axes; NaN where there is none.
    pub(crate) fn counting(points: &[[f64; 2]], axes: [&Axis; 2]) -> Self {
        let cells = (1.2 * (points.len() as f64).sqrt()).clamp(20.0, 80.0) as usize;
        let [x, y] = [0, 1].map(|i| {
            let mut extent = Extent::EMPTY;
            points
                .iter()
                .for_each(|point| extent.include(axes[i].forward(point[i]), false));
            let [from, to] = axes[i].ends(extent);
            Bins::new(from, to, cells)
        });
        let mut values = vec![f64::NAN; cells * cells];
        for point in points {
            let cell = x
                .index(axes[0].forward(point[0]))
                .zip(y.index(axes[1].forward(point[1])));
            if let Some((column, row)) = cell {
                let value = &mut values[row * cells + column];
                *value = value.max(0.0) + 1.0;
            }
        }
        let edges =
            |bins: Bins, axis: &Axis| bins.edges().into_iter().map(|e| axis.backward(e)).collect();
        Self {
            x_edges: edges(x, axes[0]),
            y_edges: edges(y, axes[1]),
            values,
        }
    }

    /// The x range, y range and value of each cell that has one.
    pub(crate) fn cells(&self) -> impl Iterator<Item = ([f64; 2], [f64; 2], f64)> {
        let columns = self.x_edges.len() - 1;
        self.values
            .iter()
            .enumerate()
            .filter(|cell| cell.1.is_finite())
            .map(move |(i, &value)| {
                let (x, y) = (&self.x_edges[i % columns..], &self.y_edges[i / columns..]);
                ([x[0], x[1]], [y[0], y[1]], value)
            })
    }
}

/// The colour bar of a layer.
#[derive(Debug, Clone)]
pub(crate) struct ColourKey {
    pub(crate) axis: Axis,
    pub(crate) ramp: crate::style::Ramp,
}

impl ColourKey {
    pub(crate) fn viridis(label: Text) -> Self {
        Self {
            axis: Axis::linear(label),
            ramp: crate::style::Ramp::Viridis,
        }
    }
}

/// The 5th, 25th, 50th, 75th and 95th percentiles of the finite values, interpolated.
pub(crate) fn five_percentiles(values: &[f64]) -> [f64; 5] {
    let mut sorted: Vec<f64> = values
        .iter()
        .copied()
        .filter(|value| value.is_finite())
        .collect();
    sorted.sort_unstable_by(f64::total_cmp);
    [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| {
        let Some(last) = sorted.len().checked_sub(1) else {
            return f64::NAN;
        };
        let place = share * last as f64;
        let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
        below + (above - below) * place.fract()
    })
}

/// Where values on whole-numbered cells cross `level`, as segments with a NaN point after each.
pub(crate) fn contour(columns: usize, values: &[f64], level: f64) -> Vec<[f64; 2]> {
    let mut path = Vec::new();
    for row in 1..values.len() / columns.max(1) {
        for column in 1..columns {
            let corners = [
                (column - 1, row - 1),
                (column, row - 1),
                (column, row),
                (column - 1, row),
            ]
            .map(|(x, y)| (x as f64, y as f64, values[y * columns + x] - level));
            if corners.iter().any(|corner| corner.2.is_nan()) {
                continue;
            }
            let crossings: Vec<[f64; 2]> = (0..4)
                .map(|side| (corners[side], corners[(side + 1) % 4]))
                .filter(|(a, b)| (a.2 < 0.0) != (b.2 < 0.0))
                .map(|(a, b)| {
                    [
                        a.0 + (b.0 - a.0) * a.2 / (a.2 - b.2),
                        a.1 + (b.1 - a.1) * a.2 / (a.2 - b.2),
                    ]
                })
                .collect();
            path.extend(
                crossings
                    .chunks(2)
                    .flat_map(|ends| [ends[0], ends[1], [f64::NAN; 2]]),
            );
        }
    }
    path
}
