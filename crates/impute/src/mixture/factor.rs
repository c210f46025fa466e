//! The factorisation S = U' D U of a small covariance matrix, with U unit upper triangular.
//!
//! One is made for every row that is conditioned, at sizes near 15, where a general library's
//! dispatch costs more than the arithmetic.

use multiversion::multiversion;

const LANES: usize = 4;

/// A pivot is kept above this share of its diagonal, so that a repeated exact measurement is
/// harmless.
const MIN_PIVOT: f64 = 1e-12;

#[derive(Debug, Clone)]
pub(super) struct Factor {
    size: usize,
    stride: usize,
    /// The rows of U right of its diagonal, padded with zeros; then a row with 1 / D; then scratch.
    values: Vec<f64>,
    positive_definite: bool,
}

impl Factor {
    /// Factorises the matrix of which `fill(i, row)` writes row `i`, from its diagonal on.
    #[inline(always)]
    pub(super) fn new(size: usize, mut fill: impl FnMut(usize, &mut [f64])) -> Self {
        let stride = size.next_multiple_of(LANES);
        let mut values = vec![0.0; (size + 3) * stride];
        for i in 0..size {
            fill(i, &mut values[i * stride..][i..size]);
        }
        let positive_definite = factorise(&mut values, size, stride);
        Self {
            size,
            stride,
            values,
            positive_definite,
        }
    }

    pub(super) fn is_positive_definite(&self) -> bool {
        self.positive_definite
    }

    /// Row `i` of U, right of its diagonal.
    #[inline(always)]
    fn row(&self, i: usize) -> &[f64] {
        &self.values[i * self.stride..][i + 1..self.size]
    }

    #[inline(always)]
    fn inverse_pivots(&self) -> &[f64] {
        &self.values[self.size * self.stride..][..self.size]
    }

    pub(super) fn log_determinant(&self) -> f64 {
        -self.inverse_pivots().iter().map(|d| d.ln()).sum::<f64>()
    }

    /// Returns b' S^-1 b, and leaves in `b` what [`Self::finish_solving`] needs.
    #[inline(always)]
    pub(super) fn quadratic_form(&self, b: &mut [f64]) -> f64 {
        let mut total = 0.0;
        for (i, inverse_pivot) in self.inverse_pivots().iter().enumerate() {
            let (done, rest) = b.split_at_mut(i + 1);
            let value = done[i];
            add_scaled(rest, -value, self.row(i));
            done[i] = value * inverse_pivot;
            total += value * done[i];
        }
        total
    }

    /// After [`Self::quadratic_form`], makes `b` into S^-1 b.
    #[inline(always)]
    pub(super) fn finish_solving(&self, b: &mut [f64]) {
        for i in (0..self.size).rev() {
            // From the far end, so that only the last product waits for the previous row.
            let products = self.row(i).iter().zip(&b[i + 1..]).rev();
            b[i] -= products.map(|(u, x)| u * x).sum::<f64>();
        }
    }

    /// Adds a draw with covariance S to `row`, given a source of standard normal numbers.
    pub(super) fn add_coloured(&self, row: &mut [f64], mut normal: impl FnMut() -> f64) {
        for (i, inverse_pivot) in self.inverse_pivots().iter().enumerate() {
            let draw = normal() / inverse_pivot.sqrt();
            row[i] += draw;
            add_scaled(&mut row[i + 1..], draw, self.row(i));
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn factorise(values: &mut [f64], size: usize, stride: usize) -> bool {
    let (matrix, rest) = values.split_at_mut(size * stride);
    let (inverse_pivots, rest) = rest.split_at_mut(stride);
    let (pivots, multipliers) = rest.split_at_mut(stride);
    let blocks = stride / LANES;
    let mut positive_definite = true;
    for i in 0..size {
        let (above, row) = matrix.split_at_mut(i * stride);
        let row = &mut row[..stride];
        let least = MIN_PIVOT * row[i];
        for k in 0..i {
            multipliers[k] = above[k * stride + i] * pivots[k];
        }
        let above = above.as_chunks::<LANES>().0;
        let row_blocks = row.as_chunks_mut::<LANES>().0;
        for (block, lanes) in row_blocks.iter_mut().enumerate().skip(i / LANES) {
            let mut sum = *lanes;
            for (k, multiplier) in multipliers[..i].iter().enumerate() {
                let earlier = above[k * blocks + block];
                sum = std::array::from_fn(|lane| sum[lane] - multiplier * earlier[lane]);
            }
            *lanes = sum;
        }
        positive_definite &= row[i] > least && least > 0.0;
        pivots[i] = row[i].max(least);
        let inverse = 1.0 / pivots[i];
        inverse_pivots[i] = inverse;
        for lanes in &mut row.as_chunks_mut::<LANES>().0[i / LANES..] {
            *lanes = lanes.map(|value| value * inverse);
        }
    }
    positive_definite
}

/// `sum += scale * values`.
#[inline(always)]
pub(super) fn add_scaled(sum: &mut [f64], scale: f64, values: &[f64]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += scale * value;
    }
}

/// Sums in several lanes, so that the additions need not wait for each other.
#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    for (lane, (a, b)) in lanes.iter_mut().zip(a_rest.iter().zip(b_rest)) {
        *lane += a * b;
    }
    (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])
}
