//! Ordinary and weighted linear least squares.

use faer::{Col, Mat};
use serde::{Deserialize, Serialize};

use crate::error::{Error, require_length};
use crate::pseudo_inverse::solve;

/// Settings of a fit that minimises the sum of ((y - intercept - x . coefficients) / sigma)^2.
///
/// | option | default | purpose | range |
/// |---|---|---|---|
/// | `intercept` | true | fit a constant term | |
/// | `rank_tolerance` | 1e-7 | singular values below this share of the largest count as zero | 0 to 1 |
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LinearParams {
    /// Whether to fit a constant term.
    pub intercept: bool,
    /// Columns count as dependent below this relative singular value, after scaling each to unit length.
    pub rank_tolerance: f64,
}

impl Default for LinearParams {
    fn default() -> Self {
        Self {
            intercept: true,
            rank_tolerance: 1e-7,
        }
    }
}

/// A fitted linear relation. With dependent columns, the coefficients are the smallest that fit best.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LinearModel {
    /// The constant term; 0 if none was fitted.
    pub intercept: f64,
    /// One slope for each feature.
    pub coefficients: Vec<f64>,
    /// Standard error of the intercept.
    pub intercept_error: f64,
    /// Standard errors of the slopes.
    pub coefficient_errors: Vec<f64>,
    /// Number of independent features, the intercept not counted.
    pub rank: usize,
    /// Root of the summed squared residuals per degree of freedom, or NaN without any. In a weighted fit this is the
    /// root of the reduced chi-square.
    pub scatter: f64,
}

impl LinearParams {
    /// Ordinary least squares on rows of `features` values. The errors come from the scatter about the fit.
    pub fn fit(&self, x: &[f64], features: usize, y: &[f64]) -> Result<LinearModel, Error> {
        let mut model = self.fit_weighted(x, features, y, &vec![1.0; y.len()])?;
        model.intercept_error *= model.scatter;
        for error in &mut model.coefficient_errors {
            *error *= model.scatter;
        }
        Ok(model)
    }

    /// Least squares with a known standard deviation for each `y`. The errors come from `sigma` alone (Hogg, Bovy &
    /// Lang 2010, section 2); multiply them by [`LinearModel::scatter`] if `sigma` is only relative.
    pub fn fit_weighted(
        &self,
        x: &[f64],
        features: usize,
        y: &[f64],
        sigma: &[f64],
    ) -> Result<LinearModel, Error> {
        self.check(x, features, y, sigma)?;
        let rows = y.len();
        let total_weight: f64 = sigma.iter().map(|s| s.powi(-2)).sum();
        // Summing offsets from the first value makes a constant column exactly zero once centred.
        let centre = |values: &[f64], stride: usize| {
            if !self.intercept {
                return 0.0;
            }
            let offsets = values.iter().step_by(stride).zip(sigma);
            values[0] + offsets.map(|(v, s)| (v - values[0]) / (s * s)).sum::<f64>() / total_weight
        };
        let x_centre = Col::from_fn(features, |j| centre(&x[j..], features));
        let y_centre = centre(y, 1);

        // Rows of zeros change nothing, and make a wide problem square.
        let padded = rows.max(features);
        let design = Mat::from_fn(padded, features, |i, j| {
            sigma
                .get(i)
                .map_or(0.0, |s| (x[i * features + j] - x_centre[j]) / s)
        });
        let target = Col::from_fn(padded, |i| {
            sigma.get(i).map_or(0.0, |s| (y[i] - y_centre) / s)
        });
        let solution = solve(design, &target, self.rank_tolerance)?;
        let root = solution.covariance_root;

        let at_centre: f64 = x_centre
            .iter()
            .zip(&solution.coefficients)
            .map(|(x, c)| x * c)
            .sum();
        let centre_variance = f64::from(self.intercept) / total_weight;
        let mut model = LinearModel {
            intercept: y_centre - at_centre,
            coefficients: solution.coefficients,
            intercept_error: (centre_variance + (root.transpose() * &x_centre).squared_norm_l2())
                .sqrt(),
            coefficient_errors: root.row_iter().map(|row| row.norm_l2()).collect(),
            rank: root.ncols(),
            scatter: f64::NAN,
        };
        if !model.intercept.is_finite() {
            return Err(Error::Overflow);
        }
        let freedom = rows.saturating_sub(model.rank + usize::from(self.intercept));
        if freedom > 0 {
            let residual = |(i, row)| -> f64 { (y[i] - model.predict(row)) / sigma[i] };
            let chi_square: f64 = x
                .chunks(features)
                .enumerate()
                .map(|r: (usize, &[f64])| residual(r).powi(2))
                .sum();
            model.scatter = (chi_square / freedom as f64).sqrt();
        }
        Ok(model)
    }

    fn check(&self, x: &[f64], features: usize, y: &[f64], sigma: &[f64]) -> Result<(), Error> {
        if !(0.0..1.0).contains(&self.rank_tolerance) {
            return Err(Error::Setting {
                name: "the rank tolerance",
                range: "at least 0 and below 1",
                value: self.rank_tolerance,
            });
        }
        let rows = y.len();
        if rows == 0 || features == 0 {
            return Err(Error::Empty { rows, features });
        }
        require_length("the features", rows.saturating_mul(features), x.len())?;
        require_length("the uncertainties", rows, sigma.len())?;
        for (row, values) in x.chunks(features).enumerate() {
            let what = if !values.iter().all(|value| value.is_finite()) {
                "a feature that is not finite"
            } else if !y[row].is_finite() {
                "a target that is not finite"
            } else if !(sigma[row] > 0.0 && sigma[row].is_finite()) {
                "an uncertainty that is not a positive number"
            } else {
                continue;
            };
            return Err(Error::BadRow { row, what });
        }
        Ok(())
    }
}

impl LinearModel {
    /// The prediction for one row. It is NaN if the row has a gap or the wrong number of features.
    pub fn predict(&self, row: &[f64]) -> f64 {
        if row.len() != self.coefficients.len() {
            return f64::NAN;
        }
        self.intercept
            + row
                .iter()
                .zip(&self.coefficients)
                .map(|(x, c)| x * c)
                .sum::<f64>()
    }
}
