//! The shipped pipelines that read real catalogues.

use std::path::Path;

use agnometer::{Pipeline, Plan};
use anyhow::{Context, Result};
use regress::{median, spearman};
use toml::toml;

use super::{Finding, Origin, Study};
use crate::{
    product::{self, Table},
    shell,
};

/// Runs `config/<name>.toml` on the real files, and returns a reader of its outputs.
pub(super) fn run(
    study: &mut Study,
    name: &str,
) -> Result<Option<impl Fn(&str) -> Result<Table> + use<>>> {
    study.section(format!("config/{name}.toml"));
    let Some(data) = study.data() else {
        study.unavailable("Its results", "They need the real files.");
        return Ok(None);
    };
    let out = study.scratch(name);
    let set = [("data", data), ("out", &out)]
        .map(|(key, path)| (key.to_owned(), path.to_string_lossy().into_owned()));
    Plan::new(Pipeline::read(
        &shell::root().join(format!("config/{name}.toml")),
        &set,
    )?)?
    .run(&())?;
    Ok(Some(move |file: &str| Table::read(&out.join(file))))
}

fn known(values: &[f64]) -> usize {
    values.iter().filter(|value| !value.is_nan()).count()
}

/// DR5Q x Trammell x Timlin, to luminosities.
pub(super) fn quasars(study: &mut Study) -> Result<()> {
    let Some(read) = run(study, "quasars_dr5")? else {
        return Ok(());
    };
    let table = read("luminosities.fits")?;
    for (what, column, least) in [
        ("a luminosity", "log_lbol", 76_000.0),
        ("GALEX", "galex_nuv_ab", 5_300.0),
        ("Spitzer", "irac_1_ab", 7_000.0),
    ] {
        let count = known(&table.numbers(column)?) as f64;
        study.record(
            Finding::new(
                format!("DR5 quasars with {what}"),
                count,
                table.rows(),
                Origin::Real,
            )
            .expect(least..)
            .decimals(0),
        );
    }

    // The added bands should narrow the intervals and move the luminosities little.
    let joined = table.through(
        "select",
        toml! { "where" = "known(irac_1_ab) or known(galex_nuv_ab)" },
    )?;
    let alone = joined.through(
        "lbol",
        toml! { method = "posterior"  column = { galex_nuv = "none", irac_1 = "none", irac_2 = "none" } },
    )?;
    let difference =
        |a: Vec<f64>, b: Vec<f64>| median(&a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>());
    let width = |table: &Table| {
        anyhow::Ok(difference(
            table.numbers("log_lbol_hi")?,
            table.numbers("log_lbol_lo")?,
        ))
    };
    let shift = difference(joined.numbers("log_lbol")?, alone.numbers("log_lbol")?);
    study.record(
        Finding::new(
            "Median shift from SDSS alone (dex)",
            shift,
            joined.rows(),
            Origin::Real,
        )
        .expect(-0.03..=0.03),
    );
    let ratio = width(&joined)? / width(&alone)?;
    study.record(
        Finding::new(
            "Median interval, over that from SDSS alone",
            ratio,
            joined.rows(),
            Origin::Real,
        )
        .expect(..1.0),
    );
    Ok(())
}

/// BAT x AllWISE x ROSAT x Chandra x Ricci, to a trained model.
pub(super) fn bat_agn(study: &mut Study) -> Result<()> {
    let Some(read) = run(study, "bat_agn")? else {
        return Ok(());
    };
    let data = study
        .data()
        .map(Path::to_owned)
        .context("the pipeline has run")?;
    let (sample, reference) = (
        read("sample.csv")?,
        Table::read(&data.join("agn/bat_agn.csv"))?,
    );
    let options =
        toml! { left = "reference" right = "sample" on = "name" join = "outer" suffix = "_ours" };
    let both = product::run(
        "match",
        options,
        &[("reference", &reference), ("sample", &sample)],
    )?
    .0
    .context("match makes a table")?;
    let agreement = |what: &str, differ: usize, explained: usize| {
        Finding::new(
            format!("Sources that differ from bat_agn.csv in {what}"),
            differ as f64,
            both.rows(),
            Origin::Real,
        )
        .expect(..=explained as f64)
        .decimals(0)
    };
    let names = both
        .texts("name")?
        .into_iter()
        .zip(both.texts("name_ours")?);
    study.record(agreement(
        "being there at all",
        names.filter(|(theirs, ours)| theirs != ours).count(),
        0,
    ));
    for (what, columns, explained) in [
        (
            "Ricci et al.'s values",
            &[
                "redshift",
                "flux_2_10",
                "flux_14_195",
                "log_nh_published",
                "log_nh_published_censored",
            ][..],
            0,
        ),
        ("the BAT photon index", &["bat_photon_index"], 3),
        (
            "AllWISE",
            &[
                "wise_w1_vega",
                "wise_w2_vega",
                "wise_w3_vega",
                "wise_w4_vega",
            ],
            4,
        ),
        (
            "ROSAT",
            &["rosat_rate", "rosat_rate_limit", "rosat_hr1", "rosat_hr2"],
            0,
        ),
        ("Chandra", &["chandra_hr_ms", "chandra_hr_hm"], 0),
    ] {
        let mut differs = vec![false; both.rows()];
        for column in columns {
            let values = both
                .numbers(column)?
                .into_iter()
                .zip(both.numbers(&format!("{column}_ours"))?);
            for (differs, (a, b)) in differs.iter_mut().zip(values) {
                *differs |= !((a - b).abs() <= 1e-4 * a.abs() || (a.is_nan() && b.is_nan()));
            }
        }
        study.record(agreement(
            what,
            differs.into_iter().filter(|&differs| differs).count(),
            explained,
        ));
    }
    study.note(
        "Three members of unresolved pairs have no row of their own in the BAT catalogue, so the pipeline gives them no \
         photon index. Four more AGN gain WISE data: their AllWISE source is within 0.5 arcsec, but the position with \
         which the archive was queried is over 10 arcsec off.",
    );

    let held_out = read("held_out.csv")?;
    let rank_correlation = spearman(
        &held_out.numbers("log_nh_label")?,
        &held_out.numbers("log_nh")?,
    );
    study.record(
        Finding::new(
            "Spearman of the trained model, held out",
            rank_correlation,
            held_out.rows(),
            Origin::Real,
        )
        .expect(0.8..),
    );
    Ok(())
}
