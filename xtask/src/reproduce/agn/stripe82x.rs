//! Stripe 82X as served, through the shipped pipeline. Its spectral classes are no input.

use anyhow::Result;
use toml::toml;

use super::share;
use crate::reproduce::{Finding, Origin, Study, pipelines};

pub(super) fn run(study: &mut Study) -> Result<()> {
    let Some(read) = pipelines::run(study, "stripe82x")? else {
        return Ok(());
    };
    let table = read("agn.fits")?;
    let (status, class, kind) = (
        table.texts("agn_status")?,
        table.texts("SPEC_CLASS")?,
        table.texts("agn_type")?,
    );
    let (log_kx, log_lx) = (table.numbers("log_kx")?, table.numbers("log_lx")?);
    let rows = || 0..table.rows();
    let of = |wanted: &'static str| {
        rows()
            .filter(|&row| class[row].trim() == wanted)
            .collect::<Vec<_>>()
    };
    let is = |row: usize, kinds: [&str; 2]| kinds.contains(&kind[row].as_str());
    let galaxies = of("GALAXY").into_iter().filter(|&row| log_lx[row] > 43.0);
    let ok = rows().filter(|&row| status[row] == "ok");
    for (what, (value, count), least) in [
        (
            "rows that are ok",
            share(rows().map(|row| status[row] == "ok")),
            0.80,
        ),
        (
            "those with k_X from 2.5 to 200",
            share(ok.map(|row| (2.5..=200.0).contains(&10f64.powf(log_kx[row])))),
            0.97,
        ),
        (
            "QSO spectra that are unobscured or reddened",
            share(
                of("QSO")
                    .into_iter()
                    .map(|row| is(row, ["unobscured", "reddened"])),
            ),
            0.85,
        ),
        (
            "GALAXY spectra above 1e43 erg/s that are obscured or reddened",
            share(galaxies.map(|row| is(row, ["obscured", "reddened"]))),
            0.70,
        ),
    ] {
        study.record(Finding::new(what, value, count, Origin::Real).expect(least..));
    }

    let catalogue = table.with_columns(|name| !name.starts_with("log_"))?;
    let mut fractions = Vec::new();
    for prior in [
        "population",
        "trained",
        "flat",
        "0.7,0.1,0.1,0.1",
        "0.1,0.3,0.3,0.3",
    ] {
        let bins = catalogue.through("population", toml! { prior = prior })?;
        let (sources, obscured) = (bins.numbers("sources")?, bins.numbers("obscured_fraction")?);
        let known = || {
            sources
                .iter()
                .zip(&obscured)
                .filter(|pair| pair.1.is_finite())
        };
        let overall = known().map(|(n, share)| n * share).sum::<f64>()
            / known().map(|pair| pair.0).sum::<f64>();
        study.record(Finding::new(
            format!("obscured fraction with --prior {prior}"),
            overall,
            table.rows(),
            Origin::Real,
        ));
        fractions.push([overall].into_iter().chain(obscured).collect::<Vec<_>>());
    }
    let reach = |at: usize| {
        let [least, most] = regress::quantiles(
            &fractions.iter().map(|it| it[at]).collect::<Vec<_>>(),
            [0.0, 1.0],
        );
        most - least
    };
    study.record(Finding::new("its range", reach(0), table.rows(), Origin::Real).expect(..0.02));
    let widest = (1..fractions[0].len()).map(reach).fold(0.0, f64::max);
    study.record(Finding::new(
        "its widest range in any bin",
        widest,
        table.rows(),
        Origin::Real,
    ));
    Ok(())
}
