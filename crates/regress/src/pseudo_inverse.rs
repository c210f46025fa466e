//! The minimum-norm solution of a least-squares problem, by singular value decomposition.

use faer::{Col, Mat};

use crate::Error;

/// Components of a null vector below this are rounding noise: their columns take no part in the dependence.
const NULL_NOISE: f64 = 1e-9;

pub(crate) struct Solution {
    pub(crate) coefficients: Vec<f64>,
    /// F, with one column for each independent direction, such that the covariance for unit noise is F F'.
    pub(crate) covariance_root: Mat<f64>,
}

/// Minimises |design x - target|, and among equal fits |x|. `design` has at least as many rows as columns.
///
/// The rank is judged on columns scaled to unit length, so that it does not depend on their units. The part of the
/// solution that the data do not determine is then removed in the original units.
pub(crate) fn solve(
    mut design: Mat<f64>,
    target: &Col<f64>,
    tolerance: f64,
) -> Result<Solution, Error> {
    let columns = design.ncols();
    let lengths: Vec<f64> = design
        .col_iter()
        .map(|column| column.norm_l2())
        .map(|length| if length == 0.0 { 1.0 } else { length })
        .collect();
    if lengths.iter().any(|length| !length.is_finite()) {
        return Err(Error::Overflow);
    }
    for (column, length) in design.col_iter_mut().zip(&lengths) {
        column.iter_mut().for_each(|value| *value /= length);
    }
    let svd = design.thin_svd().map_err(|_| Error::Overflow)?;
    let (singular, v) = (svd.S().column_vector(), svd.V());
    let rank = singular
        .iter()
        .filter(|&&s| s > tolerance * singular[0])
        .count();

    let mut root = Mat::from_fn(columns, rank, |i, k| v[(i, k)] / (singular[k] * lengths[i]));
    if rank < columns {
        let null = Mat::from_fn(columns, columns - rank, |i, k| match v[(i, rank + k)] {
            component if component.abs() < NULL_NOISE => 0.0,
            component => component / lengths[i],
        });
        let basis = orthonormal(null);
        root -= &basis * (basis.transpose() * &root);
    }
    let coefficients = &root * (svd.U().subcols(0, rank).transpose() * target);
    Ok(Solution {
        coefficients: coefficients.iter().copied().collect(),
        covariance_root: root,
    })
}

/// Gram-Schmidt, twice over. Unlike a Householder QR it keeps rows of exact zeros exactly zero.
fn orthonormal(mut vectors: Mat<f64>) -> Mat<f64> {
    for k in 0..vectors.ncols() {
        let (done, rest) = vectors.split_at_col_mut(k);
        let (done, mut vector) = (done.as_ref(), rest.col_mut(0));
        for _ in 0..2 {
            let along = done * (done.transpose() * vector.as_ref());
            vector -= along;
        }
        let length = vector.norm_l2();
        vector.iter_mut().for_each(|value| *value /= length);
    }
    vectors
}
