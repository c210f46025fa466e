//! The whole luminosity job, FITS to FITS, beside a vectorised Python version of the paper's method.

use std::fs;

use anyhow::{Result, ensure};
use bolometric::{FEATURE_AA, Model};
use sed::{Band, Corrections, Corrector, FluxUnit, Igm, MagnitudeSystem, Sightline};
use serde_json::{Value, json};
use som::Members;

use super::harness::{Bench, Row};
use crate::product::Table;

const QUASARS: usize = 750_000;

/// Step in log10(1 + z) of the tables that the peer is given.
const STEP_DEX: f64 = 0.002;

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    bench.prepare("simulate quasars -n 1 --seed 1 -o one.fits")?;
    let one = bench.agnometer("lbol one.fits -o out.fits --overwrite")?;
    bench.record(Row::new("one quasar, start-up included", one).within_seconds(0.05));

    let rows = bench.size(QUASARS);
    bench.prepare(&format!("simulate quasars -n {rows} --seed 1 -o in.fits"))?;
    let bands = bands_of(&Table::read(&bench.path("one.fits"))?);
    fs::write(
        bench.path("model.json"),
        model_for_peer(&bands)?.to_string(),
    )?;
    let posterior = bench.agnometer("lbol in.fits --method posterior -o out.fits --overwrite")?;
    let som = bench.agnometer("lbol in.fits --method som -o out.fits --overwrite")?;
    let (peer, _) = bench.python(
        "lbol_paper.py",
        &["astropy", "numpy", "scipy"],
        "in.fits model.json peer.fits",
    )?;
    require_agreement(bench)?;
    let task = |method| {
        format!(
            "{} simulated quasars, {} bands, `{method}`",
            report::count(rows),
            bands.len()
        )
    };
    let name = "the paper's method in astropy, NumPy and SciPy";
    bench.record(Row::new(task("som"), som).against(name, peer, 5.0));
    let other = Row::new(task("posterior"), posterior).against(
        "the same, which is another method",
        peer,
        20.0,
    );
    bench.record(other.within_seconds(5.0).within_mb(1000.0));

    for name in ["peer.fits", "out.fits", "in.fits"] {
        fs::remove_file(bench.path(name))?;
    }
    bench.prepare(&format!(
        "simulate quasars -n {} --seed 2 -o in.fits",
        10 * rows
    ))?;
    let tenfold = bench.agnometer("lbol in.fits --method posterior -o out.fits --overwrite")?;
    let row = Row::new(
        format!("{} of them, `posterior`", report::count(10 * rows)),
        tenfold,
    );
    let same_memory = 1.25 * posterior.peak_mb.unwrap_or(f64::NAN);
    bench.record(
        row.within_seconds(12.5 * posterior.seconds)
            .within_mb(same_memory),
    );
    Ok(())
}

/// Both give a cell's median, so most sources agree exactly; the rest fall in a nearby cell.
fn require_agreement(bench: &Bench) -> Result<()> {
    let read = |name| Table::read(&bench.path(name))?.numbers("log_lbol");
    let (ours, theirs) = (read("out.fits")?, read("peer.fits")?);
    let close = ours
        .iter()
        .zip(&theirs)
        .filter(|(a, b)| (*a - *b).abs() < 0.02);
    let share = close.count() as f64 / ours.len() as f64;
    ensure!(
        share > 0.9,
        "only {share:.3} of the peer's luminosities are within 0.02 dex of ours"
    );
    Ok(())
}

/// The simulated catalogue's bands, from blue to red.
fn bands_of(table: &Table) -> Vec<Band> {
    let listed = |name: &&str| table.0.column_by_name(&format!("{name}_mag")).is_some();
    let mut bands: Vec<_> = Band::names()
        .filter(listed)
        .filter_map(Band::named)
        .collect();
    bands.sort_by(|a, b| a.wavelength_aa().total_cmp(&b.wavelength_aa()));
    bands
}

fn model_for_peer(bands: &[Band]) -> Result<Value> {
    let model = Model::builtin();
    let som = model.map().som();
    let (donors, log_lbol) = model.map().training_rows();
    let members = Members::new(som.lattice(), som.predict(donors.as_flattened())?);
    let spread = |cell| {
        let labels: Vec<_> = members
            .around(cell, 1)
            .iter()
            .map(|&row| log_lbol[row])
            .collect();
        let spread = regress::Spread::of(&labels);
        (spread.median, spread.sigma())
    };
    let (cell_log_lbol, cell_error): (Vec<_>, Vec<_>) =
        (0..som.lattice().cells()).map(spread).unzip();
    Ok(json!({
        "features_aa": FEATURE_AA,
        "donors": donors.as_flattened(),
        "weights": som.weights(),
        "cell_log_lbol": cell_log_lbol,
        "cell_error": cell_error,
        "step_dex": STEP_DEX,
        "bands": bands.iter().map(band_for_peer).collect::<Result<Vec<_>>>()?,
    }))
}

fn band_for_peer(band: &Band) -> Result<Value> {
    let corrector = Corrector::new(band.clone(), Corrections::default(), Igm::default());
    let (transmission, lines): (Vec<_>, Vec<_>) = (0..=500)
        .map(|step| Sightline::new(sed::exp10(f64::from(step) * STEP_DEX) - 1.0, 0.0))
        .map(|sightline| corrector.correction(&sightline))
        .map(|correction| (correction.transmission, correction.line_excess))
        .unzip();
    let zero = band.calibration(FluxUnit::Magnitude)?.photometry(0.0, 0.0);
    Ok(json!({
        "name": band.name(),
        "log_aa": band.wavelength_aa().log10(),
        "log_zero_jy": zero.flux_jy.log10(),
        "softening": match band.system() {
            MagnitudeSystem::Asinh { softening, .. } => softening,
            _ => 0.0,
        },
        "extinction": band.extinction(),
        "transmission": transmission,
        "lines": lines,
    }))
}
