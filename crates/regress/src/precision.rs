//! A normal distribution that is given by the inverse of its covariance.

use faer::{Mat, Side, linalg::solvers::Solve};

use crate::Error;

/// A positive definite matrix, as the inverse of a covariance.
///
/// ```
/// let precision = regress::Precision::new(&[4.0, 2.0, 2.0, 2.0], 2)?;
/// let solved = precision.solve(&[8.0, 6.0]);
/// assert!((solved[0] - 1.0).abs() + (solved[1] - 2.0).abs() < 1e-12);
/// // The second variance is 1, and so is the sum of squares of the second row of the root.
/// let [a, b] = [[1.0, 0.0], [0.0, 1.0]].map(|unit| precision.colour(&unit)[1]);
/// assert!((a * a + b * b - 1.0).abs() < 1e-12);
/// # Ok::<(), regress::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Precision {
    /// The covariance, and R such that it is R R'. Both are held row by row.
    covariance: Vec<f64>,
    root: Vec<f64>,
}

impl Precision {
    /// From the lower triangle of a matrix that is given row by row.
    pub fn new(matrix: &[f64], size: usize) -> Result<Self, Error> {
        let matrix = Mat::from_fn(size, size, |i, j| matrix[i.max(j) * size + i.min(j)]);
        let factor = matrix.llt(Side::Lower).map_err(|_| Error::Overflow)?;
        let rows = |of: Mat<f64>| {
            (0..size * size)
                .map(|at| of[(at / size, at % size)])
                .collect()
        };
        Ok(Self {
            covariance: rows(factor.solve(Mat::<f64>::identity(size, size))),
            root: rows(factor.solve(factor.L())),
        })
    }

    /// The covariance times a vector.
    pub fn solve(&self, vector: &[f64]) -> Vec<f64> {
        times(&self.covariance, vector)
    }

    /// Turns independent standard normal numbers into a draw from the distribution.
    pub fn colour(&self, normals: &[f64]) -> Vec<f64> {
        times(&self.root, normals)
    }
}

fn times(matrix: &[f64], vector: &[f64]) -> Vec<f64> {
    let dot = |row: &[f64]| row.iter().zip(vector).map(|(a, b)| a * b).sum();
    matrix.chunks(vector.len()).map(dot).collect()
}
