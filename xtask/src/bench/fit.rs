//! Batches of spectral fits with 90 % intervals, against Sherpa.

use anyhow::{Result, ensure};
use xray_model::{Absorber, Spectrum};

use super::harness::{Bench, Row};
use crate::{
    product::Table,
    spectra::{Detector, simulate_batch},
};

/// Sherpa's fit: an absorbed power law, W, every channel of 0.5-7 keV on its own.
const AS_SHERPA: &str = "--spectral-model simple --absorber wabs --group none --channels 51:700";

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    let [ccd, bat] = Detector::swift(None, &bench.path("responses"))?;
    against_sherpa(bench, "a simulated CCD", &ccd, 1)?;
    against_sherpa(bench, "a simulated CCD", &ccd, bench.size(100))?;
    if let Some(folder) = bench
        .data()
        .map(|data| data.join("xray/spectra/chandra9774"))
    {
        let chandra = Detector::open(&folder.join("9774.rmf"), Some(&folder.join("9774.arf")))?;
        against_sherpa(bench, "Chandra's response", &chandra, bench.size(100))?;
    }

    let count = bench.size(1000);
    simulate_batch(&bench.path("joint"), count, &ccd, Some(&bat), |source| {
        source
    })?;
    let time = |model: &str| {
        bench.agnometer(&format!("fit joint/spectra.csv --energy 0.3keV:10keV --spectral-model {model} -o joint.csv --overwrite"))
    };
    let (auto, simple) = (time("auto")?, time("simple")?);
    let (complex, torus) = (time("complex")?, time("torus")?);
    let row = |model: &str, timing| {
        Row::new(
            format!("{model} fits, half of them joint with BAT: {count}"),
            timing,
        )
    };
    bench.record(row("default", auto));
    bench.record(row("simple", simple));
    bench.record(row("complex", complex));
    bench.record(row("torus", torus).within_seconds(5.0 * complex.seconds));
    Ok(())
}

fn against_sherpa(
    bench: &mut Bench,
    through: &str,
    detector: &Detector,
    count: usize,
) -> Result<()> {
    let simple = |source: Spectrum| Spectrum {
        nh: source.nh.min(1e23),
        absorber: Absorber::Wabs,
        scattered_fraction: 0.0,
        torus: None,
        compton_losses: false,
        ..source
    };
    simulate_batch(&bench.path("batch"), count, detector, None, simple)?;
    let ours = bench.agnometer(&format!(
        "fit batch/spectra.csv {AS_SHERPA} -o ours.csv --overwrite"
    ))?;
    let (theirs, _) = bench.python(
        "sherpa_fit.py",
        &["sherpa", "astropy"],
        "batch/spectra.csv sherpa.csv",
    )?;
    agree(
        &Table::read(&bench.path("ours.csv"))?,
        &Table::read(&bench.path("sherpa.csv"))?,
    )?;
    let row = Row::new(
        format!("fits with three intervals, through {through}: {count}"),
        ours,
    );
    bench.record(row.against("Sherpa", theirs, 20.0));
    Ok(())
}

/// Our minimum must never be the worse. For nine in ten spectra, N_H and the ends of its interval
/// and of the index's must match to a twentieth of that interval.
fn agree(ours: &Table, theirs: &Table) -> Result<()> {
    let both = |name: &str| -> Result<Vec<(f64, f64)>> {
        Ok(ours
            .numbers(name)?
            .into_iter()
            .zip(theirs.numbers(name)?)
            .collect())
    };
    let worse = both("statistic")?
        .iter()
        .filter(|(ours, theirs)| ours.is_nan() || ours - theirs > 0.05)
        .count();
    ensure!(
        worse == 0,
        "Sherpa found a better minimum for {worse} spectra"
    );
    // An interval that reaches zero has no logarithm there.
    let column = |name: &str| -> Result<Vec<f64>> {
        Ok((ours.numbers(name)?.iter())
            .map(|log| 10f64.powf(*log).max(0.0))
            .collect())
    };
    let nh = [
        column("log_nh_lo")?,
        ours.numbers("nh")?,
        column("log_nh_hi")?,
    ];
    let index = [
        ours.numbers("photon_index_lo")?,
        ours.numbers("photon_index")?,
        ours.numbers("photon_index_hi")?,
    ];
    for (name, own) in [("nh", nh), ("photon_index", index)] {
        let mut matches = vec![true; ours.rows()];
        for (values, suffix) in own.iter().zip(["_lo", "", "_hi"]) {
            for (row, other) in theirs
                .numbers(&format!("{name}{suffix}"))?
                .iter()
                .enumerate()
            {
                matches[row] &= (values[row] - other).abs() < 0.05 * (own[2][row] - own[0][row]);
            }
        }
        let matching = matches.iter().filter(|&&matches| matches).count();
        ensure!(
            10 * matching >= 9 * ours.rows(),
            "only {matching} of {} values and intervals of {name} match Sherpa's",
            ours.rows()
        );
    }
    Ok(())
}
