//! Principal component analysis.

use faer::{Mat, Side};

use crate::{Error, error::require_length};

/// A direction along which rows vary.
#[derive(Debug, Clone, PartialEq)]
pub struct PrincipalAxis {
    /// A unit vector whose largest component is positive.
    pub direction: Vec<f64>,
    /// Standard deviation of the rows along it.
    pub std_dev: f64,
}

/// The principal axes of complete rows, widest first.
pub fn principal_axes(x: &[f64], features: usize) -> Result<Vec<PrincipalAxis>, Error> {
    let rows = x.len().checked_div(features).unwrap_or(0);
    if rows == 0 {
        return Err(Error::Empty { rows, features });
    }
    require_length("the rows", rows * features, x.len())?;
    if let Some(at) = x.iter().position(|value| !value.is_finite()) {
        return Err(Error::BadRow {
            row: at / features,
            what: "a feature that is not finite",
        });
    }
    let centre: Vec<f64> = (0..features)
        .map(|j| x[j..].iter().step_by(features).sum::<f64>() / rows as f64)
        .collect();
    let centred = Mat::from_fn(rows, features, |i, j| x[i * features + j] - centre[j]);
    let products = centred.transpose() * &centred;
    if !products.is_all_finite() {
        return Err(Error::Overflow);
    }
    let eigen = products
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| Error::Overflow)?;
    let axis = |k: usize| {
        let vector = eigen.U().col(k);
        let largest = vector
            .iter()
            .fold(0f64, |most, &v| if v.abs() > most.abs() { v } else { most });
        PrincipalAxis {
            direction: vector.iter().map(|v| v * largest.signum()).collect(),
            std_dev: (eigen.S()[k].max(0.0) / rows as f64).sqrt(),
        }
    };
    Ok((0..features).rev().map(axis).collect())
}
