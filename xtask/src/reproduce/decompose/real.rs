//! Real Seyferts, galaxies and blazars. The model's form was chosen on the even rows, counted from 0.

use std::path::Path;

use anyhow::{Context, Result};
use quantities::constants::MPC_CM;
use toml::toml;

use super::{Compared, Finding, Origin, Study, ok_share, share};
use crate::product::{self, Table};

const LOG_SUN_ERG_S: f64 = 33.583;

/// The rows that pass `keep`: all of them, and the odd ones alone.
fn halves(output: &Table, keep: impl Fn(usize) -> bool) -> [(&'static str, Vec<usize>); 2] {
    let all: Vec<_> = (0..output.rows()).filter(|&row| keep(row)).collect();
    let odd = all.iter().copied().filter(|row| row % 2 == 1).collect();
    [("all", all), ("odd rows", odd)]
}

/// Records a number. Only that of all rows is held to `range`, since half of them are too few.
fn record(
    study: &mut Study,
    what: &str,
    (half, rows): &(&str, Vec<usize>),
    value: f64,
    range: impl std::ops::RangeBounds<f64>,
) {
    let finding = Finding::new(format!("{what}, {half}"), value, rows.len(), Origin::Real);
    study.record(if *half == "all" {
        finding.expect(range)
    } else {
        finding
    });
}

fn joined(left: &Table, right: &Table, mut options: toml::Table) -> Result<Table> {
    options.extend(toml! { left = "left"  right = "right" });
    let table = product::run("match", options, &[("left", left), ("right", right)])?.0;
    table.context("no table")
}

pub(super) fn run(study: &mut Study, data: &Path) -> Result<()> {
    let read = |file: &str| Table::read(&data.join(file));
    let dereddened = || toml! { already_corrected = "extinction" };

    study.note("Seyferts, against the accretion power of X-CIGALE (Ramos Padilla et al. 2022).");
    let fits = read("hosts/seyferts_xcigale_results.csv")?;
    let misfits = fits.numbers("best.reduced_chi_square")?;
    let options = toml! { on = "id"  take = ["bayes.agn.i", "bayes.agn.accretion_power"] };
    let table = joined(
        &read("hosts/seyferts_cigale_input.tbl.gz")?,
        &fits.filter(|row| misfits[row] < 5.0)?,
        options,
    )?;
    let output = table.through("lbol", dereddened())?;
    let watts = output.numbers("bayes.agn.accretion_power")?;
    let known: Vec<_> = watts.iter().map(|watts| watts.log10() + 7.0).collect();
    let angles = output.numbers("bayes.agn.i")?;
    for (view, among, most) in [("Face-on", 0.0..40.0, 0.1), ("Edge-on", 60.01..91.0, 0.22)] {
        for half in halves(&output, |row| among.contains(&angles[row])) {
            let compared = Compared::new(&output, "log_lbol", &known, &half.1)?;
            record(
                study,
                &format!("{view}: median"),
                &half,
                compared.median(),
                -0.5..0.5,
            );
            record(study, "… NMAD", &half, compared.nmad(), ..=most);
            record(study, "… with a value", &half, compared.answered(), 0.9..);
        }
    }

    nearby(
        study,
        &read("hosts/bat_photometry.csv")?,
        &read("agn/ricci2017/table12.dat")?,
    )?;

    study.note("Galaxies of 3D-HST, a few per cent of which hold an AGN.");
    let output = read("hosts/galaxies_3dhst_cosmos.csv")?.through("lbol", dereddened())?;
    let chances = output.numbers("p_agn")?;
    for half in halves(&output, |_| true) {
        let masses = Compared::new(
            &output,
            "log_mstar",
            &output.numbers("log_mstar_published")?,
            &half.1,
        )?;
        record(
            study,
            "`p_agn` above 0.9",
            &half,
            share(half.1.iter().map(|&row| chances[row] > 0.9)),
            ..=0.1,
        );
        record(study, "ok", &half, ok_share(&output, &half.1)?, ..0.3);
        record(
            study,
            "Mass minus FAST's: median",
            &half,
            masses.median(),
            -0.3..0.3,
        );
        record(study, "… NMAD", &half, masses.nmad(), ..=0.15);
    }

    study.note("BL Lacs of the Roma-BZCAT.");
    let output = read("hosts/blazars_bzcat.csv")?.through("lbol", toml::Table::new())?;
    let kinds = output.texts("kind")?;
    for half in halves(&output, |row| kinds[row] == "bl_lac") {
        record(study, "ok", &half, ok_share(&output, &half.1)?, ..=0.25);
    }
    Ok(())
}

fn nearby(study: &mut Study, photometry: &Table, xrays: &Table) -> Result<()> {
    study.note("Swift-BAT AGN, against the intrinsic 2-10 keV luminosity of Ricci et al. 2017 and the correction of Duras et al. 2020.");
    let output = photometry.through("lbol", toml::Table::new())?;
    let (names, fluxes) = (xrays.texts("SWIFT")?, xrays.numbers("F2-10int")?);
    let expected = |(id, mpc): (&String, f64)| {
        let row = names.iter().position(|name| id.ends_with(name.trim()));
        let flux = 1e-12 * row.map_or(f64::NAN, |row| fluxes[row]);
        let log_lx = (4.0 * std::f64::consts::PI * (mpc * MPC_CM).powi(2) * flux).log10();
        log_lx + (15.33 * (1.0 + ((log_lx - LOG_SUN_ERG_S) / 11.48).powf(16.2))).log10()
    };
    let (ids, types) = (output.texts("id")?, output.texts("seyfert_type")?);
    let known: Vec<_> = ids
        .iter()
        .zip(output.numbers("distance_mpc")?)
        .map(expected)
        .collect();
    for kind in ["Sy1", "Sy2"] {
        for half in halves(&output, |row| types[row] == kind && known[row].is_finite()) {
            let compared = Compared::new(&output, "log_lbol", &known, &half.1)?;
            record(
                study,
                &format!("{kind}: with a value"),
                &half,
                compared.answered(),
                0.7..,
            );
            record(study, "… ok", &half, ok_share(&output, &half.1)?, 0.3..);
            record(study, "… median", &half, compared.median(), -0.25..=0.25);
            // Type 2 misses the aim. Its limit only keeps it from worsening.
            let most = if kind == "Sy1" { 0.4 } else { 0.48 };
            record(study, "… NMAD (aim 0.4)", &half, compared.nmad(), ..=most);
        }
    }
    Ok(())
}
