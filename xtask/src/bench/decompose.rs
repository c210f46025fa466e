//! Nuclei in their hosts: `decompose` beside `posterior`, and against eazy at fixed redshift.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use catalog_io::{Destination, TableWriter, WriteOptions};
use regress::Scores;

use super::harness::{Bench, Row, Timing};
use crate::{product::Table, reproduce};

const BANDS: &str = "galex_fuv,galex_nuv,sdss_u,sdss_g,sdss_r,sdss_i,sdss_z,vista_j,vista_h,vista_ks,wise_w1,wise_w2,wise_w3,wise_w4";

const TEMPLATES: [&str; 3] = [
    "stellar_populations.csv",
    "assef2010.txt",
    "temple2021_extinction.txt",
];

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    simulated(bench)?;
    match bench.data().map(Path::to_owned) {
        Some(data) => against_eazy(bench, &data),
        None => {
            println!("\nThe comparison with eazy needs --data.");
            Ok(())
        }
    }
}

fn simulated(bench: &mut Bench) -> Result<()> {
    let rows = bench.size(750_000);
    bench.prepare(&format!("simulate quasars --hosts -n {rows} --min-redshift 0.05 --max-redshift 1 --bands {BANDS} -o mixed.fits"))?;
    let posterior =
        bench.agnometer("lbol mixed.fits --method posterior -o out.fits --overwrite")?;
    let decompose = bench.agnometer("lbol mixed.fits -o out.fits --overwrite")?;
    let task = format!("{} simulated mixed sources, 14 bands", report::count(rows));
    bench.record(Row::new(format!("{task}, `posterior`"), posterior));
    let row = Row::new(format!("{task}, `decompose`"), decompose);
    bench.record(
        row.within_seconds(25.0 * posterior.seconds)
            .within_mb(300.0),
    );
    Ok(())
}

/// Both fit copies of real quasars in real galaxies: eazy shares its work among processes only in
/// parts of 10,000 sources.
fn against_eazy(bench: &mut Bench, data: &Path) -> Result<()> {
    for name in TEMPLATES {
        fs::copy(data.join("templates").join(name), bench.path(name))?;
    }
    let table = Table::read(&data.join("hosts/agn_in_hosts.csv"))?;
    let copies = bench.size(60);
    let destination = Destination::Path(bench.path("copies.fits"));
    let mut writer = TableWriter::create(&destination, table.0.schema(), &WriteOptions::default())?;
    (0..copies).try_for_each(|_| writer.write(&table.0))?;
    writer.finish()?;

    let ours = bench.agnometer(
        "lbol copies.fits --already-corrected extinction,igm,lines -o out.fits --overwrite",
    )?;
    let (theirs, answer) = bench.python(
        "eazy_fit.py",
        &["eazy", "numpy>=2"],
        "copies.fits eazy.fits",
    )?;
    let best_fit = Timing {
        seconds: answer["without_errors"]
            .as_f64()
            .context("eazy gave no time")?,
        peak_mb: None,
    };
    let task = format!(
        "{} quasars in galaxies, 14 bands, with intervals",
        report::count(copies * table.rows())
    );
    bench.record(Row::new(&task, ours).against(
        "eazy's fit, with 100 draws for errors",
        theirs,
        10.0,
    ));
    bench.record(Row::new(task, ours).beside("eazy's best fit alone, without errors", best_fit));

    let ours = reproduce::unseen_nuclei(&table, data, &bench.path(""))?;
    let theirs = Table::read(&bench.path("eazy.fits"))?;
    for (name, truth) in [
        ("log_lbol", "true_log_lbol"),
        ("log_l5100_agn", "true_log_l5100"),
    ] {
        let scatters = [
            scatter(&ours, &ours, name, truth)?,
            scatter(&theirs, &table, name, truth)?,
        ];
        bench.record_scatter(
            &format!("NMAD of `{name}`, for the sources with an AGN"),
            "eazy",
            scatters,
            2.0,
        );
    }
    Ok(())
}

/// The NMAD of `name` in `output` about `truth` in `known`, whose rows it starts with. A source
/// without an answer counts as far too faint.
fn scatter(output: &Table, known: &Table, name: &str, truth: &str) -> Result<f64> {
    let pairs = known.numbers(truth)?.into_iter().zip(output.numbers(name)?);
    let (truth, answers): (Vec<_>, Vec<_>) = (pairs.zip(known.texts("kind")?))
        .filter(|(_, kind)| kind != "no_agn")
        .map(|((truth, answer), _)| (truth, answer.max(0.0)))
        .unzip();
    Ok(Scores::of(&truth, &answers).sigma_nmad)
}
