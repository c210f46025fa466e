//! The search for a row's best cell.
//!
//! Cells are sorted along the data's widest axis and compared a block at a time, outwards from the row's own place,
//! until the distance along that axis alone rules out the rest. The answer is that of a full search. No fused
//! multiply-add is used, so it is the same with every set of vector instructions.

use std::ops::Range;

const LANES: usize = 64;
/// Blocks either side of the row's place that give the first bound.
const NEAR: usize = 2;
const NO_CELL: u32 = u32::MAX;
/// Widens the search to allow for single-precision rounding.
const SLACK: f32 = 1e-4;

#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Lanes<T>([T; LANES]);

/// The cells' weights, arranged for searching.
#[derive(Debug, Clone)]
pub(crate) struct Search {
    axis: Vec<f32>,
    /// For each block, one entry a feature.
    weights: Vec<Lanes<f32>>,
    cells: Vec<Lanes<u32>>,
    /// Each block's least and greatest position along the axis.
    spans: Vec<[f32; 2]>,
}

impl Search {
    /// `axis` is any unit vector; it decides only the speed.
    pub(crate) fn new(weights: &[f32], axis: &[f64]) -> Self {
        let features = axis.len();
        let axis: Vec<f32> = axis.iter().map(|&value| value as f32).collect();
        let mut order: Vec<(f32, u32)> = weights
            .chunks(features)
            .map(|cell| dot(cell, &axis))
            .zip(0..)
            .collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut search = Self {
            axis,
            weights: Vec::new(),
            cells: Vec::new(),
            spans: Vec::new(),
        };
        for block in order.chunks(LANES) {
            // A short last block repeats its last cell.
            let entries: [(f32, u32); LANES] =
                std::array::from_fn(|lane| block[lane.min(block.len() - 1)]);
            let cells = entries.map(|(_, cell)| cell);
            search.weights.extend((0..features).map(|feature| {
                Lanes(cells.map(|cell| weights[cell as usize * features + feature]))
            }));
            search.cells.push(Lanes(cells));
            search.spans.push([entries[0].0, entries[LANES - 1].0]);
        }
        search
    }

    /// The nearest cell other than `except`, the lowest number winning a tie. Features that are NaN are left out.
    pub(crate) fn nearest(&self, row: &[f32], except: Option<usize>) -> Option<usize> {
        if row.iter().all(|value| value.is_nan()) {
            return None;
        }
        let except = except.map_or(NO_CELL, |cell| cell as u32);
        let best_of = |blocks| best_of(self, blocks, row, except);
        let (place, blocks) = (dot(row, &self.axis), self.spans.len());
        let best = if place.is_finite() {
            let rounding = SLACK * row.iter().map(|value| value.abs()).sum::<f32>();
            let reach =
                |(distance, _): Match| f32::from_bits(distance).sqrt() * (1.0 + SLACK) + rounding;
            let first_to_reach = |place: f32| self.spans.partition_point(|span| span[1] < place);
            let home = first_to_reach(place);
            let near = home.saturating_sub(NEAR)..blocks.min(home + NEAR + 1);
            let mut best = best_of(near.clone());
            let (bottom, top) = (place - reach(best), place + reach(best));
            let last = self.spans.partition_point(|span| span[0] <= top);
            for further in [first_to_reach(bottom)..near.start, near.end..last] {
                if !further.is_empty() {
                    best = best.min(best_of(further));
                }
            }
            best
        } else {
            // A row with gaps has no place on the axis.
            best_of(0..blocks)
        };
        (best.1 != NO_CELL).then_some(best.1 as usize)
    }
}

/// The bits of a squared distance, which sort as the distances do, and the cell.
type Match = (u32, u32);

#[simd::vectorised]
fn best_of(search: &Search, blocks: Range<usize>, row: &[f32], except: u32) -> Match {
    let mut best_distance = [f32::MAX.to_bits(); LANES];
    let mut best_cell = [NO_CELL; LANES];
    for block in blocks {
        let mut squares = [0f32; LANES];
        for (weights, &value) in search.weights[block * row.len()..].iter().zip(row) {
            if !value.is_nan() {
                for (square, weight) in squares.iter_mut().zip(&weights.0) {
                    *square += (weight - value) * (weight - value);
                }
            }
        }
        let cells = &search.cells[block].0;
        for lane in 0..LANES {
            let (distance, cell) = (squares[lane].to_bits(), cells[lane]);
            let tie_won = (distance == best_distance[lane]) & (cell < best_cell[lane]);
            let better = ((distance < best_distance[lane]) | tie_won) & (cell != except);
            best_distance[lane] = if better {
                distance
            } else {
                best_distance[lane]
            };
            best_cell[lane] = if better { cell } else { best_cell[lane] };
        }
    }
    let least = best_distance.iter().fold(u32::MAX, |a, &b| a.min(b));
    let mut cell = NO_CELL;
    for lane in 0..LANES {
        cell = cell.min(if best_distance[lane] == least {
            best_cell[lane]
        } else {
            NO_CELL
        });
    }
    (least, cell)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
