//! The built-in column-density model.

use std::path::Path;

use anyhow::Result;
use obscuration::{Model, Scores, silver};
use regress::Folds;

use crate::{
    bat_agn::{Agn, posterior_params},
    shell,
};

const DESCRIPTION: &str =
    "the Swift-BAT AGN of Ricci et al. 2017, with forward-modelled XRT and BAT features for silver";

/// Fits the posterior to real measurements, and the regression to the forward-modelled features.
pub(super) fn run(data: &Path) -> Result<()> {
    let Agn { catalog, labels } = Agn::real(data)?;
    let mut model = Model::describing(DESCRIPTION, &catalog, &labels);
    let (params, folds) = (
        posterior_params(data)?,
        Folds::random(0..catalog.len(), 10, 0)?,
    );
    model.posterior = Some(params.fit(&catalog, &labels)?);
    model.silver =
        Some(silver::Params::default().fit(&Agn::forward_modelled(data)?.paper_sample()?)?);

    let held_out = params.predict_folds(
        &params.fit_folds(&catalog, &labels, &folds)?,
        &catalog,
        &folds,
    )?;
    model.header = model
        .header
        .with_setting("folds", 10)
        .with_setting("seed", 0);
    for (name, score) in Scores::of(labels.iter().zip(&held_out)).named() {
        println!("posterior, cross-validated {name}: {score:.3}");
        model.header = model.header.with_score(name, score);
    }
    Ok(std::fs::write(
        shell::root().join("crates/obscuration/data/nh.model"),
        model.to_bytes(),
    )?)
}
