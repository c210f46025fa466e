//! Bolometric corrections and regressions on monochromatic luminosities (Chen et al. 2025, section 3.7).

use std::f64::consts::LN_10;

use regress::{LinearParams, Scores, Spread};
use sed::{Sed, exp10};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The rest wavelengths that the relations use.
pub const RELATION_AA: [f64; 4] = [1450.0, 3000.0, 5100.0, 10000.0];

/// A relation is left out when fewer sources than this cover its wavelengths.
const MIN_SOURCES: usize = 20;

/// L_bol = `factor` x nu L_nu at one wavelength.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BolometricCorrection {
    /// The rest wavelength.
    pub wavelength_aa: f64,
    /// The median ratio.
    pub factor: f64,
    /// Half its 16-84 % spread.
    pub spread: f64,
    /// Half the 16-84 % spread of the fractional residual.
    pub sigma_f: f64,
}

/// log L_bol = `intercept` + the sum of each slope times log nu L_nu at its wavelength.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    /// The rest wavelengths.
    pub wavelengths_aa: Vec<f64>,
    /// The constant term.
    pub intercept: f64,
    /// One for each wavelength.
    pub slopes: Vec<f64>,
    /// Standard errors of the intercept and of each slope; empty where they are not known.
    pub errors: Vec<f64>,
    /// The median fractional residual on the model's training sample.
    pub median_f: f64,
    /// Half the 16-84 % spread of the fractional residual.
    pub sigma_f: f64,
}

/// The relations of one sample, for L_bol from 4 um to 10 keV and luminosities that include the host.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Relations {
    /// One for each of [`RELATION_AA`] that the sample covers.
    pub corrections: Vec<BolometricCorrection>,
    /// One for each set of up to three of those wavelengths.
    pub regressions: Vec<Regression>,
}

impl BolometricCorrection {
    /// The same relation as a regression of slope 1.
    pub fn as_regression(&self) -> Regression {
        Regression {
            wavelengths_aa: vec![self.wavelength_aa],
            intercept: self.factor.log10(),
            slopes: vec![1.0],
            errors: Vec::new(),
            median_f: 0.0,
            sigma_f: self.sigma_f,
        }
    }
}

impl Regression {
    /// log L_bol from log nu L_nu as a function of the wavelength in angstroms.
    ///
    /// ```
    /// let relations = bolometric::Relations::published();
    /// let log_lbol = relations.regressions[0].predict(|_| 45.0);
    /// assert!((log_lbol - (6.020 + 0.879 * 45.0)).abs() < 1e-9);
    /// ```
    pub fn predict(&self, log_luminosity_at: impl Fn(f64) -> f64) -> f64 {
        let terms = self.wavelengths_aa.iter().zip(&self.slopes);
        self.intercept
            + terms
                .map(|(&wavelength, slope)| slope * log_luminosity_at(wavelength))
                .sum::<f64>()
    }

    /// The error in log L_bol, from the scatter and the offset.
    pub(super) fn error_dex(&self) -> f64 {
        (self.sigma_f.asinh() / LN_10).hypot((1.0 + self.median_f).log10())
    }
}

impl Relations {
    /// Fits each relation by ordinary least squares to the SEDs that were observed at its wavelengths.
    pub(crate) fn fit(sources: &[(&Sed, f64)]) -> Result<Self, Error> {
        let mut relations = Self {
            corrections: Vec::new(),
            regressions: Vec::new(),
        };
        for wavelengths_aa in wavelength_sets() {
            let (mut x, mut y) = (Vec::new(), Vec::new());
            for (sed, log_lbol) in sources {
                let row = wavelengths_aa
                    .iter()
                    .map(|wavelength| sed.at(wavelength.log10()));
                if row.clone().all(f64::is_finite) {
                    x.extend(row);
                    y.push(*log_lbol);
                }
            }
            if y.len() < MIN_SOURCES {
                continue;
            }
            if let [wavelength_aa] = wavelengths_aa[..] {
                let ratios = Spread::of(
                    &x.iter()
                        .zip(&y)
                        .map(|(x, y)| exp10(y - x))
                        .collect::<Vec<_>>(),
                );
                let predicted: Vec<f64> = x.iter().map(|x| x + ratios.median.log10()).collect();
                let sigma_f = Scores::of(&y, &predicted).sigma_f;
                relations.corrections.push(BolometricCorrection {
                    wavelength_aa,
                    factor: ratios.median,
                    spread: ratios.sigma(),
                    sigma_f,
                });
            }
            let fit = LinearParams::default().fit(&x, wavelengths_aa.len(), &y)?;
            let predicted: Vec<f64> = x
                .chunks(wavelengths_aa.len())
                .map(|row| fit.predict(row))
                .collect();
            let Scores {
                median_f, sigma_f, ..
            } = Scores::of(&y, &predicted);
            relations.regressions.push(Regression {
                wavelengths_aa,
                intercept: fit.intercept,
                slopes: fit.coefficients,
                errors: [vec![fit.intercept_error], fit.coefficient_errors].concat(),
                median_f,
                sigma_f,
            });
        }
        Ok(relations)
    }

    /// The paper's relations, each regression with the offset that it has on these sources.
    ///
    /// As printed, they lie 3-25 % above the authors' own luminosities. Rounding the slopes to three decimals explains
    /// up to 5 % for each slope.
    pub(crate) fn published_against(sources: &[(&Sed, f64)]) -> Self {
        let mut relations = Self::published();
        for regression in &mut relations.regressions {
            let predict = |&(sed, log_lbol): &(&Sed, f64)| {
                (
                    log_lbol,
                    regression.predict(|wavelength| sed.at(wavelength.log10())),
                )
            };
            let (truth, predicted): (Vec<f64>, Vec<f64>) = sources.iter().map(predict).unzip();
            let scores = Scores::of(&truth, &predicted);
            if scores.count >= MIN_SOURCES {
                regression.median_f = scores.median_f;
            }
        }
        relations
    }

    /// Says what is wrong with relations read from a file.
    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let sound = |relation: &Regression| {
            relation.slopes.len() == relation.wavelengths_aa.len()
                && relation
                    .wavelengths_aa
                    .iter()
                    .all(|wavelength| RELATION_AA.contains(wavelength))
                && relation.predict(|_| 45.0).is_finite()
                && relation.error_dex().is_finite()
        };
        let corrections = self
            .corrections
            .iter()
            .all(|correction| sound(&correction.as_regression()));
        if corrections && self.regressions.iter().all(sound) {
            Ok(())
        } else {
            Err("a correction or regression is incomplete")
        }
    }
}

/// The sets of one, two and three wavelengths, in the order of the paper's tables.
pub(super) fn wavelength_sets() -> Vec<Vec<f64>> {
    let set = |bits: u32| {
        (0..)
            .zip(RELATION_AA)
            .filter(|(i, _)| bits & 8 >> i != 0)
            .map(|(_, wavelength)| wavelength)
            .collect()
    };
    let mut sets: Vec<Vec<f64>> = (1..15).rev().map(set).collect();
    sets.sort_by_key(Vec::len);
    sets
}
