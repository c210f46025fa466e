//! A run of `train lbol` on the paper's sample, for the parts that judge it.

use std::ops::RangeBounds;

use anyhow::Result;
use bolometric::Model;
use regress::Scores;
use toml::toml;

use super::lbol_sample::Sample;
use super::{Finding, Origin, Study};
use crate::product::{self, Table};

pub(super) const LOG_LBOL: &str = "log *L*_{bol} (erg s^{-1})";

pub(super) struct Training {
    pub(super) model: Model,
    /// The model's file, for `lbol --model`.
    pub(super) path: String,
    /// The held-out rows, as indices into the sample.
    pub(super) rows: Vec<usize>,
    /// The known luminosity of each held-out row.
    pub(super) known: Vec<f64>,
    predictions: Table,
}

impl Training {
    pub(super) fn run(study: &Study, sample: &Sample, options: toml::Table) -> Result<Self> {
        let (path, predictions) = (
            study.scratch("lbol.model"),
            study.scratch("predictions.fits"),
        );
        let [output, table] = [&path, &predictions].map(|path| path.to_string_lossy().into_owned());
        let mut options = sample.options(options);
        options.extend(toml! { input = "sample"  output = (output.clone())  predictions = table  overwrite = true });
        product::run("train lbol", options, &[("sample", &sample.table)])?;
        let predictions = Table::read(&predictions)?;
        let rows: Vec<usize> = predictions
            .numbers("row")?
            .iter()
            .map(|&row| row as usize - 1)
            .collect();
        Ok(Self {
            model: Model::from_bytes(&std::fs::read(path)?)?,
            path: output,
            known: rows.iter().map(|&row| sample.known[row]).collect(),
            rows,
            predictions,
        })
    }

    /// The held-out predictions of one method, named as in the table of predictions.
    pub(super) fn predicted(&self, method: &str) -> Result<Vec<f64>> {
        self.predictions.numbers(&format!("log_lbol_{method}"))
    }

    pub(super) fn scores(&self, method: &str) -> Result<Scores> {
        Ok(Scores::of(&self.known, &self.predicted(method)?))
    }
}

/// The paper's tolerances hold for its own quasars, not for simulated ones.
pub(super) fn if_real(finding: Finding, origin: Origin, range: impl RangeBounds<f64>) -> Finding {
    if origin == Origin::Real {
        finding.expect(range)
    } else {
        finding
    }
}

/// f = (predicted - known) / known, from logarithms.
pub(super) fn fractional(known: &[f64], predicted: &[f64]) -> Vec<f64> {
    known
        .iter()
        .zip(predicted)
        .map(|(known, predicted)| 10f64.powf(predicted - known) - 1.0)
        .collect()
}
