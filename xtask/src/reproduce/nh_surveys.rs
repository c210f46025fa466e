//! `nh` with no options on real survey rows: quasars, nearby AGN and merging starbursts.

use std::{collections::HashMap, path::Path, sync::Arc};

use anyhow::Result;
use arrow_array::{ArrayRef, Float64Array, RecordBatch};
use obscuration::{Estimate, Label, Limit, Scores, Status};

use super::{Finding, Origin, Study, nh_luminosity};
use crate::{bat_agn::Agn, product::Table};

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("The posterior on survey catalogues");
    let Some(data) = study.data().map(Path::to_owned) else {
        study.unavailable("The tests on real survey rows", "they need --data");
        return Ok(());
    };
    let read = |name: &str| Table::read(&data.join("agn").join(name));
    let (xmm, chandra) = (read("4xmm_sdss_quasars.csv")?, read("csc2_agn_wise.csv")?);
    let types = chandra.texts("main_type")?;
    quasars(
        study,
        &nh(&xmm)?,
        &nh(&chandra.filter(|row| types[row] == "QSO")?)?,
    )?;

    let (bat, xmm) = (Agn::table(&data)?, read("4xmm_bat_agn.csv")?);
    let with_bat = nh(&with_bat_flux(&xmm, &bat)?)?;
    let (bat, xmm, mergers) = (nh(&bat)?, nh(&xmm)?, nh(&read("goals_mergers.csv")?)?);
    let finding = |what: &str, value, rows| Finding::new(what, value, rows, Origin::Real);
    let (joint, alone, merging) = (scores(&with_bat)?, scores(&xmm)?, scores(&mergers)?);
    for finding in [
        finding(
            "4XMM and BAT flux: Spearman",
            joint.spearman,
            joint.answered,
        )
        .expect(0.87..),
        finding(
            "4XMM and BAT flux: right class",
            joint.accuracy,
            joint.answered,
        )
        .expect(0.85..),
        finding(
            "4XMM and BAT flux: labels in the interval",
            joint.coverage,
            joint.answered,
        ),
        finding("4XMM alone: Spearman", alone.spearman, alone.answered),
        finding("4XMM alone: right class", alone.accuracy, alone.answered),
        finding(
            "4XMM alone: labels in the interval",
            alone.coverage,
            alone.answered,
        ),
        finding(
            "mergers: labels in the interval",
            merging.coverage,
            merging.answered,
        )
        .expect(0.82..),
    ] {
        study.record(finding);
    }
    for (name, table) in [("4XMM and BAT flux", &with_bat), ("4XMM alone", &xmm)] {
        let [median, lo, hi] = ["log_lx", "log_lx_lo", "log_lx_hi"].map(|name| table.numbers(name));
        nh_luminosity::compare(study, &data, (name, false), table, [median?, lo?, hi?])?;
    }
    buried_nuclei(study, &[&bat, &xmm, &with_bat, &mergers])?;
    far_misses(study, &bat)
}

fn nh(table: &Table) -> Result<Table> {
    table.through("nh", toml::Table::new())
}

fn with_bat_flux(xmm: &Table, bat: &Table) -> Result<Table> {
    let ids = bat.texts("id")?.into_iter();
    let fluxes: HashMap<String, f64> = ids.zip(bat.numbers("flux_14_195")?).collect();
    let flux: Float64Array = (xmm.texts("id")?.iter())
        .map(|id| fluxes.get(id).copied())
        .collect();
    let names = xmm
        .0
        .schema_ref()
        .fields()
        .iter()
        .map(|field| field.name().as_str());
    let columns = names.zip(xmm.0.columns().iter().cloned());
    let added = ("flux_14_195", Arc::new(flux) as ArrayRef);
    Ok(Table(RecordBatch::try_from_iter(columns.chain([added]))?))
}

/// Each row's published column, with its median and interval.
fn answers(table: &Table) -> Result<Vec<(Label, Estimate)>> {
    let [label, sign, median, lo, hi] = ["_published", "_published_censored", "", "_lo", "_hi"]
        .map(|suffix| table.numbers(&format!("log_nh{suffix}")));
    let (label, sign, median, lo, hi) = (label?, sign?, median?, lo?, hi?);
    let pair = |row: usize| {
        let label = Label {
            log_nh: label[row],
            limit: Limit::from_sign(sign[row]),
        };
        let estimate = Estimate {
            log_nh: median[row],
            log_nh_lo: lo[row],
            log_nh_hi: hi[row],
            ..Estimate::missing(Status::Ok)
        };
        (label, estimate)
    };
    Ok((0..table.rows()).map(pair).collect())
}

fn scores(table: &Table) -> Result<Scores> {
    let answers = answers(table)?;
    Ok(Scores::of(
        answers.iter().map(|(label, estimate)| (label, estimate)),
    ))
}

fn only_ok(table: &Table) -> Result<Table> {
    let status = table.texts("nh_status")?;
    table.filter(|row| status[row] == "ok")
}

/// Nearly all type 1 quasars are unobscured.
fn quasars(study: &mut Study, xmm: &Table, chandra: &Table) -> Result<()> {
    let above = |table: &Table, column: &str, edge: f64| -> Result<usize> {
        Ok(table
            .numbers(column)?
            .iter()
            .filter(|&&value| value > edge)
            .count())
    };
    let mut record = |what: &str, count: usize, table: &Table, range| {
        let share = count as f64 / table.rows() as f64;
        study.record(Finding::new(what, share, table.rows(), Origin::Real).expect(range));
    };
    let (ok, thick) = (only_ok(xmm)?, |table| above(table, "p_compton_thick", 0.5));
    record(
        "4XMM quasars called Compton-thick",
        thick(xmm)?,
        xmm,
        0.0..=0.01,
    );
    record(
        "4XMM quasars ok and above 1e22",
        above(&ok, "log_nh", 22.0)?,
        xmm,
        0.0..=0.06,
    );
    // Doubting most rows would meet the last two as well.
    record(
        "4XMM quasars with an answer",
        above(xmm, "log_nh", 0.0)?,
        xmm,
        0.5..=1.0,
    );
    record(
        "CSC quasars with WISE called Compton-thick",
        thick(chandra)?,
        chandra,
        0.0..=0.01,
    );
    Ok(())
}

/// Two Compton-thick nuclei whose soft X-rays are not their own.
fn buried_nuclei(study: &mut Study, tables: &[&Table]) -> Result<()> {
    let (mut rows, mut low, mut low_and_ok) = (0, 0, 0);
    for table in tables {
        let names = table.texts("name")?;
        let buried = table.filter(|row| ["NGC1068", "NGC4945"].contains(&names[row].as_str()))?;
        let count = |table: &Table| -> Result<usize> {
            Ok(table
                .numbers("log_nh_hi")?
                .iter()
                .filter(|&&hi| hi < 23.0)
                .count())
        };
        rows += buried.rows();
        low += count(&buried)?;
        low_and_ok += count(&only_ok(&buried)?)?;
    }
    let finding =
        |what: &str, count: usize| Finding::new(what, count as f64, rows, Origin::Real).decimals(0);
    study.record(finding(
        "NGC 1068 and NGC 4945: intervals that end below 1e23",
        low,
    ));
    study.record(finding("those of them that are ok", low_and_ok).expect(..=0.0));
    Ok(())
}

fn far_misses(study: &mut Study, bat: &Table) -> Result<()> {
    let mut answers = answers(&only_ok(bat)?)?;
    answers.retain(|(label, _)| label.log_nh.is_finite());
    let labelled = bat
        .numbers("log_nh_published")?
        .into_iter()
        .filter(|label| label.is_finite())
        .count();
    let share = answers.len() as f64 / labelled as f64;
    study.record(Finding::new("BAT AGN that are ok", share, labelled, Origin::Real).expect(0.6..));
    let is_far = |(label, estimate): &&(Label, Estimate)| {
        !(estimate.log_nh_lo - 1.0..=estimate.log_nh_hi + 1.0).contains(&label.log_nh)
    };
    let count = answers.iter().filter(is_far).count() as f64;
    let what = "BAT AGN that are ok and over a dex outside their interval (aim 4)";
    study.record(
        Finding::new(what, count, answers.len(), Origin::Real)
            .decimals(0)
            .expect(..=6.0),
    );
    Ok(())
}
