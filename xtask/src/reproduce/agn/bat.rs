//! The Swift-BAT AGN: with their galaxies' photometry, and as a population.

use std::path::Path;

use anyhow::{Context, Result};
use obscuration::{Class, Model};
use regress::Folds;
use toml::toml;

use crate::{
    bat_agn::{Agn, posterior_params},
    product::{self, Table},
    reproduce::{Finding, Origin, Study},
};

/// The 70-month survey reaches 1.03e-11 erg/s/cm^2 over half the sky and 1.34e-11 over 90 %
/// (Baumgartner et al. 2013). The two ends are ours.
const AREA: &str = "flux_14_195,area\n6e-12,0\n1.03e-11,0.5\n1.34e-11,0.9\n2e-11,1\n";

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("The Swift-BAT AGN");
    let Some(data) = study.data().map(Path::to_owned) else {
        study.unavailable("The tests on the BAT AGN", "they need --data");
        return Ok(());
    };
    let xrays = Agn::table(&data)?;
    let photometry = Table::read(&data.join("hosts/bat_photometry.csv"))?;
    let own = |name: &str| {
        name == "id" || !(name.starts_with("wise") || photometry.0.column_by_name(name).is_some())
    };
    let options = toml! { left = "left" right = "right" on = "id" };
    let joined = product::run(
        "match",
        options,
        &[("left", &photometry), ("right", &xrays.with_columns(own)?)],
    )?;
    held_out(
        study,
        &data,
        &xrays,
        &joined.0.context("match makes a table")?,
    )?;

    let area = study.scratch("bat_area.csv");
    std::fs::write(&area, AREA)?;
    let area = area.to_string_lossy().into_owned();
    // Sources without a redshift of their own are listed at 0.002.
    let options = toml! { area = area  z_bins = [0.0025, 0.3] lx_bins = [42, 46] };
    let all = xrays.through("population", options)?;
    let count = all.numbers("sources")?[0] as usize;
    let [share, lo, hi] =
        ["", "_lo", "_hi"].map(|end| all.numbers(&format!("share_compton_thick{end}")));
    let what = format!(
        "intrinsic Compton-thick share ({:.2} to {:.2}), beside that of Ricci et al. 2015",
        lo?[0], hi?[0]
    );
    study.record(Finding::new(what, share?[0], count, Origin::Real).paper(0.27));
    Ok(())
}

/// `agn` and `nh` on the same rows, each with an X-ray model that was fitted without them.
fn held_out(study: &mut Study, data: &Path, xrays: &Table, joined: &Table) -> Result<()> {
    let Agn { catalog, labels } = Agn::real(data)?;
    let folds = Folds::random(0..catalog.len(), 10, 0)?;
    let models = posterior_params(data)?.fit_folds(&catalog, &labels, &folds)?;
    let (all_ids, ids) = (xrays.texts("id")?, joined.texts("id")?);
    let (mut scores, mut ratios) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (model, split) in models.into_iter().zip(folds.splits()) {
        let path = study.scratch("fold.model");
        std::fs::write(
            &path,
            Model {
                posterior: Some(model),
                ..Model::builtin().clone()
            }
            .to_bytes(),
        )?;
        let [for_agn, for_nh] = [(); 2].map(|()| path.to_string_lossy().into_owned());
        let rows = joined.filter(|row| split.test.iter().any(|&held| all_ids[held] == ids[row]))?;
        let both = rows.through("agn", toml! { nh_model = for_agn })?;
        let pairs = log_scores(&both)?
            .into_iter()
            .zip(log_scores(&rows.through("nh", toml! { model = for_nh })?)?);
        scores.extend(pairs.filter(|(a, b)| (a + b).is_finite()));
        let [log_lbol, flux, distance] =
            ["log_lbol", "flux_14_195", "distance_mpc"].map(|name| both.numbers(name));
        let (log_lbol, flux, distance) = (log_lbol?, flux?, distance?);
        for (row, kind) in both.texts("seyfert_type")?.iter().enumerate() {
            let area = 4.0
                * std::f64::consts::PI
                * (distance[row] * quantities::constants::MPC_CM).powi(2);
            let log_lbat = (flux[row] * area).log10();
            if let Some(at) = ["Sy1", "Sy2"]
                .iter()
                .position(|it| it == kind)
                .filter(|_| (log_lbol[row] + log_lbat).is_finite())
            {
                ratios[at].push([log_lbat, log_lbol[row] - log_lbat]);
            }
        }
    }
    let (joint, alone): (Vec<f64>, Vec<f64>) = scores.into_iter().unzip();
    let (count, joint, alone) = (joint.len(), regress::mean(&joint), regress::mean(&alone));
    study.record(Finding::new("log score of nh", alone, count, Origin::Real));
    study.record(Finding::new("log score of agn", joint, count, Origin::Real).expect(alone..));
    let mut gaps = Vec::new();
    for [from, to] in [[42.0, 43.5], [43.5, 44.0], [44.0, 45.5]] {
        let within = |all: &Vec<[f64; 2]>| {
            all.iter()
                .filter(|it| (from..to).contains(&it[0]))
                .map(|it| it[1])
                .collect::<Vec<_>>()
        };
        let [first, second] = ratios.each_ref().map(within);
        let what = format!("log L_bol of Seyfert 2s minus 1s, at log L_BAT {from}-{to}");
        let gap = regress::median(&second) - regress::median(&first);
        let count = first.len() + second.len();
        study.record(Finding::new(what, gap, count, Origin::Real));
        gaps.extend(std::iter::repeat_n(gap, count));
    }
    let what = "the mean of these, weighted by their sources";
    study.record(
        Finding::new(what, regress::mean(&gaps), gaps.len(), Origin::Real).expect(-0.15..=0.15),
    );
    Ok(())
}

/// For each row, ln of the probability of its label's class.
fn log_scores(table: &Table) -> Result<Vec<f64>> {
    let chances = Class::ALL
        .iter()
        .map(|class| table.numbers(&format!("p_{}", class.name())));
    let (chances, labels) = (
        chances.collect::<Result<Vec<_>>>()?,
        table.numbers("log_nh_published")?,
    );
    let score = |(row, &label): (usize, &f64)| {
        Class::of(label).map_or(f64::NAN, |class| chances[class as usize][row].ln())
    };
    Ok(labels.iter().enumerate().map(score).collect())
}
