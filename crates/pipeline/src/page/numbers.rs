//! The distributions of a table's results, in memory that does not grow with the table.

use report::{Axis, Bins, Layer, Panel};

/// Up to this many rows are held. Of more, a random sample is, and all are counted in fine cells.
const HELD_ROWS: usize = 1 << 17;

/// Cells are 1e-4 wide up to `LINEAR` on either side of zero, and 1e-4 of the value beyond.
const CELLS_PER_UNIT: f64 = 1e4;
const LINEAR: f64 = 100.0;
/// The cell of zero, which leaves room for any `f32`.
const MIDDLE: f64 = 2.0 * LINEAR * CELLS_PER_UNIT;

/// A few numbers for every row of a table.
#[derive(Default)]
pub struct Numbers<const N: usize> {
    rows: usize,
    held: Vec<[f32; N]>,
    /// One for each number, once there are more rows than are held.
    cells: Vec<Cells>,
}

/// How many values fall in each cell. Only the cells in use take up memory.
struct Cells {
    counts: Vec<u64>,
    ends: [f64; 2],
}

/// One of the numbers, over all rows.
pub struct Distribution {
    sample: Vec<f64>,
    /// The finite values in rising order, each with the number of rows that it stands for.
    counted: Vec<(f64, f64)>,
    ends: [f64; 2],
}

impl<const N: usize> Numbers<N> {
    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Adds a row.
    pub fn push(&mut self, row: [f64; N]) {
        let row = row.map(|value| value as f32);
        self.rows += 1;
        if self.rows <= HELD_ROWS {
            return self.held.push(row);
        }
        let count = |cells: &mut [Cells], row: &[f32; N]| {
            (cells.iter_mut().zip(row)).for_each(|(cells, &value)| cells.add(value.into()));
        };
        if self.cells.is_empty() {
            self.cells.resize_with(N, Cells::new);
            self.held.iter().for_each(|row| count(&mut self.cells, row));
        }
        count(&mut self.cells, &row);
        // Reservoir sampling. The draw depends on the row's number alone, so the samples of two
        // `Numbers` with the same rows line up.
        let draw = (0..2).fold(self.rows as u64, |bits, _| {
            (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        let place = (u128::from(draw) * self.rows as u128) >> 64;
        if let Some(slot) = self.held.get_mut(place as usize) {
            *slot = row;
        }
    }

    /// One of the numbers.
    pub fn column(&self, index: usize) -> Distribution {
        let sample: Vec<f64> = self.held.iter().map(|row| row[index].into()).collect();
        let (counted, ends) = match self.cells.get(index) {
            Some(cells) => (cells.counted(), cells.ends),
            None => {
                let finite = sample.iter().filter(|value| value.is_finite());
                let mut counted: Vec<_> = finite.map(|&value| (value, 1.0)).collect();
                counted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
                let ends = [counted.first(), counted.last()];
                let ends = ends.map(|end| end.map_or(f64::NAN, |end| end.0));
                (counted, ends)
            }
        };
        Distribution {
            sample,
            counted,
            ends,
        }
    }

    /// The end of the caption of a figure that draws one number against another.
    pub fn sample_note(&self) -> String {
        match self.rows > HELD_ROWS {
            true => format!(
                " Plots of one quantity against another show a random {} of the sources.",
                report::count(HELD_ROWS)
            ),
            false => String::new(),
        }
    }
}

impl Cells {
    fn new() -> Self {
        Self {
            counts: vec![0; 2 * MIDDLE as usize],
            ends: [f64::NAN; 2],
        }
    }

    fn index(value: f64) -> usize {
        let place = match value.abs() {
            ..LINEAR => value,
            size => (LINEAR + (size / LINEAR).ln()).copysign(value),
        };
        (place * CELLS_PER_UNIT + MIDDLE) as usize
    }

    fn add(&mut self, value: f64) {
        if value.is_finite() {
            self.counts[Self::index(value)] += 1;
            self.ends = [self.ends[0].min(value), self.ends[1].max(value)];
        }
    }

    /// The middle and the count of each cell in use.
    fn counted(&self) -> Vec<(f64, f64)> {
        let [least, greatest] = self.ends;
        let middle = |index: usize| {
            let place = (index as f64 + 0.5 - MIDDLE) / CELLS_PER_UNIT;
            match place.abs() {
                ..LINEAR => place,
                size => (LINEAR * (size - LINEAR).exp()).copysign(place),
            }
        };
        (Self::index(least)..=Self::index(greatest))
            .filter(|&index| self.counts[index] > 0)
            .map(|index| {
                (
                    middle(index).clamp(least, greatest),
                    self.counts[index] as f64,
                )
            })
            .collect()
    }
}

impl Distribution {
    /// Whether any row has a value.
    pub fn has_any(&self) -> bool {
        !self.counted.is_empty()
    }

    /// The values of the rows to draw as points, in the same order for every number. It is not for
    /// counts or quantiles: see [`Numbers::sample_note`].
    pub fn sample(&self) -> &[f64] {
        &self.sample
    }

    /// Bins that hold every value of all of `these`.
    pub fn bins(these: &[&Self]) -> Bins {
        let values = these.iter().flat_map(|one| {
            let unsampled = one.ends.iter().filter(|end| !one.sample.contains(end));
            one.sample.iter().chain(unsampled).copied()
        });
        Bins::covering(&values.collect::<Vec<_>>())
    }

    /// The number of rows in each bin.
    pub fn histogram(&self, bins: Bins) -> Layer {
        Layer::weighted_histogram(self.counted.iter().copied(), bins)
    }

    /// A panel with the histogram.
    pub fn panel(&self, label: impl Into<Axis>) -> Panel {
        Panel::new(label, "Sources").with(self.histogram(Self::bins(&[self])))
    }

    /// The values below which these shares of all rows lie, to the width of a cell.
    pub fn quantiles<const M: usize>(&self, shares: [f64; M]) -> [f64; M] {
        let last = self.counted.iter().map(|(_, rows)| rows).sum::<f64>() - 1.0;
        let ranked = |mut rank: f64| match rank {
            0.0 => self.ends[0],
            _ if rank == last => self.ends[1],
            _ => {
                let found = self.counted.iter().find(|(_, rows)| {
                    rank -= rows;
                    rank < 0.0
                });
                found.map_or(f64::NAN, |found| found.0)
            }
        };
        shares.map(|share| {
            let rank = share * last;
            let below = ranked(rank.floor());
            below + rank.fract() * (ranked(rank.ceil()) - below)
        })
    }

    /// Every fifth percentile, from which [`Layer::boxes`] draws the box of all the rows.
    pub fn percentiles(&self) -> [f64; 21] {
        self.quantiles(std::array::from_fn(|i| i as f64 / 20.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_quantiles_are_those_of_all_rows() {
        for rows in [101, 4 * HELD_ROWS + 1] {
            let mut numbers = Numbers::<3>::default();
            for row in 0..rows {
                let share = row as f64 / (rows - 1) as f64;
                let rare = if row == rows - 2 { -3e7 } else { f64::NAN };
                numbers.push([44.0 + 3.0 * share * share, rare, f64::NAN]);
            }
            assert_eq!(
                (numbers.rows(), numbers.held.len()),
                (rows, rows.min(HELD_ROWS))
            );
            let [smooth, rare, empty] = std::array::from_fn(|i| numbers.column(i));
            let shares = [0.0, 0.16, 0.5, 0.84, 1.0];
            for (share, found) in shares.into_iter().zip(smooth.quantiles(shares)) {
                assert!(
                    (found - (44.0 + 3.0 * share * share)).abs() < 6e-5,
                    "{share}: {found}"
                );
            }
            let below = smooth.counted.iter().filter(|(value, _)| *value < 44.75);
            let below: f64 = below.map(|(_, rows)| rows).sum();
            assert!((below - (rows / 2) as f64).abs() <= 1.0);
            let mean = smooth.sample().iter().sum::<f64>() / smooth.sample().len() as f64;
            assert!((mean - 45.0).abs() < 0.01, "{mean}");
            assert_eq!(rare.quantiles([0.5]), [-3e7]);
            assert!(!empty.has_any() && empty.quantiles([0.5])[0].is_nan());
        }
    }
}
