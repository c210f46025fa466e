//! `decompose`: nuclei in their hosts and behind dust.

mod mixed;
mod quasars;
mod real;

use anyhow::{Context, Result};
use toml::toml;

pub(crate) use mixed::unseen_nuclei;

use super::{Finding, Origin, Study, lbol_sample::share};
use crate::product::{self, Table};

/// One column of `lbol` beside the values that it should have.
struct Compared {
    residuals: Vec<f64>,
    /// Whether each interval holds the value.
    inside: Vec<bool>,
}

impl Compared {
    /// For the `rows` of `output`, its column `name` against `known`.
    fn new(output: &Table, name: &str, known: &[f64], rows: &[usize]) -> Result<Self> {
        let of = |suffix| output.numbers(&format!("{name}{suffix}"));
        let (value, lo, hi) = (of("")?, of("_lo")?, of("_hi")?);
        Ok(Self {
            residuals: rows.iter().map(|&row| value[row] - known[row]).collect(),
            inside: rows
                .iter()
                .map(|&row| (lo[row]..=hi[row]).contains(&known[row]))
                .collect(),
        })
    }

    fn median(&self) -> f64 {
        regress::median(&self.residuals)
    }

    fn nmad(&self) -> f64 {
        let median = self.median();
        let distances: Vec<_> = self
            .residuals
            .iter()
            .map(|it| (it - median).abs())
            .collect();
        1.4826 * regress::median(&distances)
    }

    /// A row without an answer counts as a miss.
    fn coverage(&self) -> f64 {
        share(self.inside.iter().copied())
    }

    fn answered(&self) -> f64 {
        share(self.residuals.iter().map(|it| it.is_finite()))
    }
}

/// The share of `rows` whose status is `ok`.
fn ok_share(output: &Table, rows: &[usize]) -> Result<f64> {
    let statuses = output.texts("lbol_status")?;
    Ok(share(rows.iter().map(|&row| statuses[row] == "ok")))
}

/// `lbol` on photometry that has had every correction but the host's.
fn of_corrected(table: &Table) -> Result<Table> {
    table.through("lbol", toml! { already_corrected = "extinction,igm,lines" })
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Nuclei in their hosts");
    simulated(study)?;
    let Some(data) = study.data().map(std::path::Path::to_owned) else {
        study.unavailable("The tests on real sources", "They need --data.");
        return Ok(());
    };
    mixed::run(study, &data)?;
    quasars::run(study, &data)?;
    real::run(study, &data)
}

/// Sources from the priors themselves test the solver's approximations, not the priors.
fn simulated(study: &mut Study) -> Result<()> {
    let options = toml! { n = 2000  hosts = true  min_redshift = 0.05  max_redshift = 2.0 };
    let table = product::run("simulate quasars", options, &[])?.0;
    let output = table
        .context("no table")?
        .through("lbol", toml::Table::new())?;
    for name in ["log_lbol", "agn_ebv", "agn_fraction", "log_mstar"] {
        let values = output.numbers(name)?;
        let rows: Vec<_> = (0..output.rows())
            .filter(|&row| values[row].is_finite())
            .collect();
        let compared = Compared::new(
            &output,
            name,
            &output.numbers(&format!("true_{name}"))?,
            &rows,
        )?;
        let what = format!("Drawn from the priors: `{name}` inside its interval");
        study.record(
            Finding::new(what, compared.coverage(), rows.len(), Origin::Simulated)
                .expect(0.6..=0.85),
        );
    }
    Ok(())
}
