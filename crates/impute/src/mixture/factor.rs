//! The factorisation L D L' of a small symmetric matrix, with L unit lower triangular.
//!
//! One is made for every row that is conditioned, at sizes near 16, where a general library's
//! dispatch costs more than the arithmetic. Its numbers may be vectors with one matrix in each
//! lane. Nothing is fused or reordered, so each instruction set gives the same bits.

use std::ops::{Add, Div, Mul, Sub};

/// A number, or a vector of them.
pub trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>> Number for T {}

/// A symmetric matrix as L D L': L below the diagonal, and 1 / D on it. Nothing above it is read.
#[derive(Debug, Clone, PartialEq)]
pub struct Factor<T, const N: usize>(pub [[T; N]; N]);

impl<T: Number, const N: usize> Factor<T, N> {
    /// Replaces the lower triangle of a matrix by its factors.
    #[inline(always)]
    pub fn factorise(&mut self, one: T) {
        let cells = &mut self.0;
        let (mut scaled, mut pivots) = ([one; N], [one; N]);
        for j in 0..N {
            for k in 0..j {
                simd::one_step_at_a_time();
                scaled[k] = cells[j][k] * pivots[k];
            }
            pivots[j] = less_products(cells[j][j], &cells[j][..j], &scaled[..j]);
            let inverse = one / pivots[j];
            cells[j][j] = inverse;
            // Four rows at a time, so that their sums need not wait for each other.
            let (fours, rest) = cells[j + 1..].as_chunks_mut::<4>();
            for rows in fours {
                eliminate(rows, &scaled[..j], inverse);
            }
            for row in rest {
                eliminate(std::array::from_mut(row), &scaled[..j], inverse);
            }
        }
    }

    /// Returns b' M^-1 b, and leaves in `b` what [`Self::finish_solving`] needs.
    #[inline(always)]
    pub fn quadratic_form(&self, b: &mut [T; N]) -> T {
        for i in 1..N {
            b[i] = less_products(b[i], &self.0[i][..i], &b[..i]);
        }
        let mut total = b[0] * b[0] * self.0[0][0];
        for (i, &value) in b.iter().enumerate().skip(1) {
            total = total + value * value * self.0[i][i];
        }
        total
    }

    /// After [`Self::quadratic_form`], makes `b` into M^-1 b.
    #[inline(always)]
    pub fn finish_solving(&self, b: &mut [T; N]) {
        for i in (0..N).rev() {
            let mut value = b[i] * self.0[i][i];
            for k in (i + 1..N).rev() {
                value = value - self.0[k][i] * b[k];
            }
            b[i] = value;
        }
    }
}

/// Works out the next cell of L in some rows, given the diagonal row's cells times their pivots.
#[inline(always)]
fn eliminate<T: Number, const N: usize, const ROWS: usize>(
    rows: &mut [[T; N]; ROWS],
    scaled: &[T],
    inverse: T,
) {
    let (column, mut sums) = (scaled.len(), [inverse; ROWS]);
    for r in 0..ROWS {
        sums[r] = rows[r][column];
    }
    for (k, &scaled) in scaled.iter().enumerate() {
        for r in 0..ROWS {
            sums[r] = sums[r] - rows[r][k] * scaled;
        }
    }
    for r in 0..ROWS {
        rows[r][column] = sums[r] * inverse;
    }
}

#[inline(always)]
fn less_products<T: Number>(mut value: T, left: &[T], right: &[T]) -> T {
    for k in 0..left.len() {
        value = value - left[k] * right[k];
    }
    value
}

impl<const N: usize> Factor<f64, N> {
    pub(super) fn of(matrix: [[f64; N]; N]) -> Self {
        let mut factor = Self(matrix);
        factor.factorise(1.0);
        factor
    }

    /// D, which is positive if the matrix is positive definite.
    pub(super) fn pivots(&self) -> [f64; N] {
        std::array::from_fn(|i| 1.0 / self.0[i][i])
    }

    pub(super) fn inverse(&self) -> [[f64; N]; N] {
        let subtract = |row: &mut [f64; N], scale: f64, other: &[f64; N]| {
            (row.iter_mut().zip(other)).for_each(|(cell, other)| *cell -= scale * other);
        };
        // Solves for all columns of the unit matrix at once.
        let mut rows = [[0.0; N]; N];
        for i in 0..N {
            let mut row = [0.0; N];
            row[i] = 1.0;
            (0..i).for_each(|k| subtract(&mut row, self.0[i][k], &rows[k]));
            rows[i] = row;
        }
        for i in (0..N).rev() {
            let mut row = rows[i];
            row.iter_mut().for_each(|cell| *cell *= self.0[i][i]);
            (i + 1..N).for_each(|k| subtract(&mut row, self.0[k][i], &rows[k]));
            rows[i] = row;
        }
        rows
    }

    /// Turns standard normal numbers into a draw whose covariance is the matrix.
    pub(super) fn coloured(&self, mut draws: [f64; N]) -> [f64; N] {
        for (i, draw) in draws.iter_mut().enumerate() {
            *draw /= self.0[i][i].sqrt();
        }
        std::array::from_fn(|i| -less_products(-draws[i], &self.0[i][..i], &draws[..i]))
    }
}
