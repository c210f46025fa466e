//! The search for a row's best cell.
//!
//! Cells are sorted along the data's widest axis and compared a block at a time, outwards from the row's own place,
//! until the distance along that axis alone rules out the rest. The answer is that of a full search. No fused
//! multiply-add is used, so it is the same with every set of vector instructions.

use multiversion::multiversion;

const LANES: usize = 32;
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
        let cell = sweep(self, row, except.map_or(NO_CELL, |cell| cell as u32));
        (cell != NO_CELL).then_some(cell as usize)
    }
}

/// The best cell so far in each lane. Squared distances are kept as their bits, which sort in the same order.
struct Best {
    distance: [u32; LANES],
    cell: [u32; LANES],
}

impl Best {
    #[inline(always)]
    fn visit(&mut self, search: &Search, block: usize, row: &[f32], except: u32) {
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
            let tie_won = (distance == self.distance[lane]) & (cell < self.cell[lane]);
            let better = ((distance < self.distance[lane]) | tie_won) & (cell != except);
            self.distance[lane] = if better {
                distance
            } else {
                self.distance[lane]
            };
            self.cell[lane] = if better { cell } else { self.cell[lane] };
        }
    }

    #[inline(always)]
    fn least(&self) -> u32 {
        self.distance.iter().fold(u32::MAX, |a, &b| a.min(b))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn sweep(search: &Search, row: &[f32], except: u32) -> u32 {
    if row.iter().all(|value| value.is_nan()) {
        return NO_CELL;
    }
    // A row with gaps has no place on the axis: every comparison with NaN fails, so no block is ruled out.
    let place = dot(row, &search.axis);
    let rounding = SLACK * row.iter().map(|value| value.abs()).sum::<f32>();
    let blocks = search.spans.len();
    let home = search
        .spans
        .partition_point(|span| span[1] < place)
        .min(blocks - 1);
    let mut best = Best {
        distance: [f32::MAX.to_bits(); LANES],
        cell: [NO_CELL; LANES],
    };
    let reach = |best: &Best| f32::from_bits(best.least()).sqrt() * (1.0 + SLACK) + rounding;

    let near = home.saturating_sub(1)..blocks.min(home + 2);
    for block in near.clone() {
        best.visit(search, block, row, except);
    }
    let top = place + reach(&best);
    for block in near.end..blocks {
        if search.spans[block][0] > top {
            break;
        }
        best.visit(search, block, row, except);
    }
    let bottom = place - reach(&best);
    for block in (0..near.start).rev() {
        if search.spans[block][1] < bottom {
            break;
        }
        best.visit(search, block, row, except);
    }

    let least = best.least();
    let mut cell = NO_CELL;
    for lane in 0..LANES {
        cell = cell.min(if best.distance[lane] == least {
            best.cell[lane]
        } else {
            NO_CELL
        });
    }
    cell
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
