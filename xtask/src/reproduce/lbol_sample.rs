//! What the parts on luminosities share: the sample with known values, and `lbol`'s answers.

use anyhow::{Context, Result};
use regress::Scores;
use toml::toml;

use super::{Origin, Study};
use crate::product::{self, Table};

/// Quasars with photometry from the ultraviolet to the mid-infrared and a known luminosity.
pub(super) struct Sample {
    pub(super) table: Table,
    pub(super) known: Vec<f64>,
    pub(super) origin: Origin,
}

impl Sample {
    /// The 750 of the paper's sample, or simulated ones at the same redshifts.
    pub(super) fn fiducial(study: &Study) -> Result<Self> {
        match real(study, "chen2025_750.csv")? {
            Some(table) => Self::new(table, "log_lbol_published", Origin::Real),
            None => Self::simulated(1500, [0.5, 2.0]),
        }
    }

    pub(super) fn simulated(rows: u32, [low, high]: [f64; 2]) -> Result<Self> {
        let options = toml! { n = rows  seed = 1  min_redshift = low  max_redshift = high };
        let table = product::run("simulate quasars", options, &[])?.0;
        Self::new(
            table.context("no table")?,
            "true_log_lbol",
            Origin::Simulated,
        )
    }

    pub(super) fn new(table: Table, known: &str, origin: Origin) -> Result<Self> {
        Ok(Self {
            known: table.numbers(known)?,
            table,
            origin,
        })
    }

    /// `options` and what the paper's photometry needs: it has had every correction but the host's.
    pub(super) fn options(&self, mut options: toml::Table) -> toml::Table {
        if self.origin == Origin::Real {
            options.extend(toml! { already_corrected = ["extinction", "igm", "lines"] });
        }
        options
    }

    pub(super) fn answers(&self, options: toml::Table) -> Result<Answers> {
        Answers::of(&self.table, self.options(options))
    }
}

/// A real catalogue of quasars, if the study has the folder of them.
pub(super) fn real(study: &Study, file: &str) -> Result<Option<Table>> {
    let read = |data: &std::path::Path| Table::read(&data.join("quasars").join(file));
    study.data().map(read).transpose()
}

/// `table` with no bands but those whose columns start with one of `prefixes`.
pub(super) fn with_bands(table: &Table, prefixes: &[&str]) -> Result<Table> {
    let keep = |name: &str| {
        let is_band = sed::Band::names().any(|band| name.starts_with(band));
        !is_band || prefixes.iter().any(|prefix| name.starts_with(prefix))
    };
    table.with_columns(keep)
}

/// What `lbol` says of each row, by `posterior` unless the options name another method.
#[derive(Default)]
pub(super) struct Answers {
    pub(super) log_lbol: Vec<f64>,
    /// Half the width of the 68 % interval.
    pub(super) error: Vec<f64>,
    pub(super) flagged: Vec<bool>,
}

impl Answers {
    pub(super) fn of(table: &Table, mut options: toml::Table) -> Result<Self> {
        options.entry("method").or_insert("posterior".into());
        let output = table.through("lbol", options)?;
        let (low, high) = (
            output.numbers("log_lbol_lo")?,
            output.numbers("log_lbol_hi")?,
        );
        Ok(Self {
            log_lbol: output.numbers("log_lbol")?,
            error: low
                .iter()
                .zip(&high)
                .map(|(low, high)| 0.5 * (high - low))
                .collect(),
            flagged: (output.texts("lbol_status")?.iter())
                .map(|status| status != "ok")
                .collect(),
        })
    }

    pub(super) fn append(&mut self, other: Self) {
        self.log_lbol.extend(other.log_lbol);
        self.error.extend(other.error);
        self.flagged.extend(other.flagged);
    }

    pub(super) fn scores(&self, known: &[f64]) -> Scores {
        Scores::of(known, &self.log_lbol)
    }

    /// Ours minus `known`.
    pub(super) fn residuals(&self, known: &[f64]) -> Vec<f64> {
        self.log_lbol
            .iter()
            .zip(known)
            .map(|(ours, known)| ours - known)
            .collect()
    }

    /// The share of `known` inside the intervals. A row without an answer is a miss.
    pub(super) fn coverage(&self, known: &[f64]) -> f64 {
        let residuals = self.residuals(known).into_iter().zip(&self.error);
        share(residuals.map(|(residual, error)| residual.abs() <= *error))
    }
}

/// The share that is true.
pub(super) fn share(flags: impl IntoIterator<Item = bool>) -> f64 {
    regress::mean(&flags.into_iter().map(f64::from).collect::<Vec<_>>())
}
