//! Spectral fits (Silver et al., section 3) against Sherpa's and XSPEC's, and their coverage.

mod catalog;
mod clumpy;
mod coverage;
mod reference;
mod transfer;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use toml::toml;
use xray_model::{Absorber, EnergyGrid, Spectrum};

use super::{Finding, Origin, Study};
use crate::product::Table;
use reference::{POWER_LAW, Reference, first, interval, worst};

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Spectral fits");
    if let Some(folder) = study.data().map(|data| data.join("xray")) {
        let references: Vec<Value> =
            serde_json::from_slice(&std::fs::read(folder.join("reference_fits.json"))?)?;
        let references: Vec<_> = references
            .iter()
            .map(|entry| Reference {
                entry,
                folder: &folder,
            })
            .collect();
        predicted_counts(study, &references, &folder)?;
        simple_fits(study, &references)?;
        other_fits(study, &references)?;
        catalog::run(study, &folder.join("spectra/csc"))?;
        table_models(study, &folder.join("table_models"))?;
        clumpy::run(study, &folder)?;
    } else {
        study.unavailable("The fits of real spectra", "They need --data.");
    }
    transfer::run(study);
    coverage::run(study)
}

fn real(what: &str, value: f64, count: usize) -> Finding {
    Finding::new(what.to_owned(), value, count, Origin::Real)
}

fn predicted_counts(study: &mut Study, references: &[Reference], folder: &Path) -> Result<()> {
    let table = Table::read(&folder.join("reference_predicted_counts.csv"))?;
    let (names, expected) = (
        table.texts("dataset")?,
        table.numbers("model_counts_mm83_best_fit")?,
    );
    let mut differences = Vec::new();
    for reference in references
        .iter()
        .filter(|reference| reference.is("absorber", "mm83"))
    {
        let spectrum = ogip::Spectrum::open(reference.file("pha").as_ref())?;
        let response = ogip::Response::open(
            reference.file("rmf").as_ref(),
            Some(reference.file("arf").as_ref()),
        )?;
        let selection = xray_fit::Selection {
            channels: xray_fit::Channels::Numbers(
                reference.number("channel_first") as i64,
                reference.number("channel_last") as i64,
            ),
            grouping: xray_fit::Grouping::None,
            keep_bad_channels: true,
            ..Default::default()
        };
        let ours = selection
            .dataset(&spectrum, &response, None)?
            .predict(&Spectrum {
                redshift: reference.number("z"),
                norm: reference.number("norm"),
                nh: 1e22 * reference.number("nh_1e22"),
                nh_gal: 1e22 * reference.number("nh_gal_1e22"),
                absorber: Absorber::Mm83,
                ..Spectrum::power_law(reference.number("gamma"))
            });
        let theirs: Vec<_> = names
            .iter()
            .zip(&expected)
            .filter(|(name, _)| reference.is("dataset", name))
            .map(|(_, counts)| counts)
            .collect();
        anyhow::ensure!(
            ours.len() == theirs.len(),
            "{} has {} channels, not {}",
            reference.file("pha"),
            ours.len(),
            theirs.len()
        );
        differences.push(worst(
            ours.iter()
                .zip(theirs)
                .map(|(ours, theirs)| ours / theirs - 1.0),
        ));
    }
    let count = differences.len();
    study.record(
        real(
            "Predicted counts: worst relative difference in any channel",
            worst(differences),
            count,
        )
        .decimals(6)
        .expect(..=1e-5),
    );
    Ok(())
}

fn simple_fits(study: &mut Study, references: &[Reference]) -> Result<()> {
    let mut ends = Vec::new();
    for (absorber, tolerance) in [("mm83", 0.1), ("phabs", 0.5)] {
        let (mut statistics, mut offsets) = (Vec::new(), Vec::new());
        for reference in references
            .iter()
            .filter(|reference| reference.is_simple() && reference.is("absorber", absorber))
        {
            let fit = reference.fit(toml::Table::new())?;
            statistics.push(first(&fit, "statistic")? - reference.number("stat"));
            offsets.push(reference.offset(&fit, &POWER_LAW)?);
            for (ours, key, unit) in [("nh", "nh_90", 1e22), ("photon_index", "gamma_90", 1.0)] {
                let [lo, value, hi] = interval(&fit, ours)?;
                let errors = [lo, hi].into_iter().enumerate().filter_map(|(side, end)| {
                    Some((end - value) / (unit * reference.entry[key][side].as_f64()?) - 1.0)
                });
                ends.extend(errors);
            }
        }
        let count = offsets.len();
        study.record(
            real(
                &format!("Power laws with {absorber}: worst difference in the statistic"),
                worst(statistics),
                count,
            )
            .expect(..=tolerance),
        );
        study.record(
            real(
                &format!("Power laws with {absorber}: worst parameter, in sigmas"),
                worst(offsets),
                count,
            )
            .expect(..=0.1),
        );
    }
    study.record(
        real(
            "90 % errors, CDF-S 179's among them: worst relative difference",
            worst(ends),
            4,
        )
        .expect(..=0.03),
    );
    Ok(())
}

fn other_fits(study: &mut Study, references: &[Reference]) -> Result<()> {
    let find = |name: &str, simple: bool| {
        let found = references
            .iter()
            .find(|reference| reference.is("dataset", name) && reference.is_simple() == simple);
        found.with_context(|| format!("there is no reference fit of {name}"))
    };
    let line = [
        ("scattered_fraction", "f_scatter"),
        ("line_norm", "line_norm"),
    ];
    let reference = find("cdfs179", false)?;
    let fit = reference.fit(toml! { spectral_model = "auto" })?;
    study.record(
        real(
            "CDF-S 179, complex model: difference in W",
            first(&fit, "statistic")? - reference.number("stat"),
            1,
        )
        .expect(-0.5..=0.5),
    );
    study.record(
        real(
            "CDF-S 179, complex model: worst parameter, in sigmas",
            reference.offset(&fit, &[&POWER_LAW[..], &line].concat())?,
            1,
        )
        .expect(..=0.1),
    );

    let reference = find("circinus", false)?;
    let fit = reference.fit(
        toml! { fix = { nh = 0, scattered_fraction = 0 }  free = "line_energy_kev,line_sigma_kev" },
    )?;
    let line = [
        ("line_energy_kev", "line_energy"),
        ("line_sigma_kev", "line_sigma"),
        line[1],
        POWER_LAW[1],
    ];
    study.record(
        real(
            "Circinus, free iron line: worst parameter, in sigmas",
            reference.offset(&fit, &line)?,
            1,
        )
        .expect(..=0.1),
    );
    let defaults = [
        toml::Table::new(),
        toml! { redshift = 0.00145 },
        toml! { redshift = 0.0  nh_gal = 0.0 },
    ];
    let fits = defaults
        .into_iter()
        .map(|options| reference.fit_with(options)?.texts("fit_message"))
        .collect::<Result<Vec<_>>>()?;
    let unflagged = fits
        .iter()
        .filter(|message| !message[0].contains("poor_fit"))
        .count();
    study.record(
        real(
            "Circinus, default model: fits not flagged as bad, of three",
            unflagged as f64,
            1,
        )
        .decimals(0)
        .expect(..=0.0),
    );

    let fit = reference.fit_with(toml! { redshift = 0.00145  energy = "3keV:10keV" })?;
    study.record(
        real(
            "Circinus above 3 keV: the lower end of log N_H",
            first(&fit, "log_nh_lo")?,
            1,
        )
        .expect(24.0..),
    );

    // The fit of Sherpa's test suite: χ² = 37.9079, Γ = 2.15852, K = 2.2484e-4.
    let fit = find("3c273", true)?.fit(toml! {
        redshift = 0.0  nh_gal = 7e20  fix = { nh = 0 }  absorber = "phabs-bcmc"  statistic = "chi2-gehrels"  group = "file"  channels = "1:450"
    })?;
    let published = serde_json::json!({ "gamma": 2.15852, "norm": 2.2484e-4 });
    let offset = Reference {
        entry: &published,
        ..*reference
    }
    .offset(&fit, &POWER_LAW[1..])?;
    study.record(
        real(
            "3C 273, published χ² fit: difference in χ²",
            first(&fit, "statistic")? - 37.9079,
            1,
        )
        .expect(-0.1..=0.1),
    );
    study.record(
        real(
            "3C 273, published χ² fit: worst parameter, in sigmas",
            offset,
            1,
        )
        .expect(..=0.1),
    );
    Ok(())
}

fn table_models(study: &mut Study, folder: &Path) -> Result<()> {
    let table = Table::read(&folder.join("reference_values.csv"))?;
    let (files, parameters) = (table.texts("file")?, table.texts("parameters")?);
    let (lo, hi, expected) = (
        table.numbers("E_lo_keV")?,
        table.numbers("E_hi_keV")?,
        table.numbers("value")?,
    );
    let difference = |row: usize| {
        let model = ogip::TableModel::open(&folder.join(&files[row]))?;
        let values = parameters[row]
            .split(';')
            .map(str::parse)
            .collect::<Result<Vec<f64>, _>>()?;
        let redshift = values.get(model.parameters.len()).copied().unwrap_or(0.0);
        let ours = xray_fit::Table {
            model,
            exponential: false,
        }
        .evaluate(
            &values,
            redshift,
            &EnergyGrid::new(vec![[lo[row], hi[row]]])?,
        );
        Ok((ours[0] - expected[row]) / expected[row].max(1.0))
    };
    let differences = (0..table.rows())
        .map(difference)
        .collect::<Result<Vec<_>>>()?;
    study.record(
        real(
            "Table models: worst difference from XSPEC's values (relative above 1)",
            worst(differences),
            table.rows(),
        )
        .decimals(6)
        .expect(..=1e-4),
    );
    Ok(())
}
