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
    let ours =
        bench.agnometer("fit joint/spectra.csv --energy 0.3keV:10keV -o joint.csv --overwrite")?;
    bench.record(Row::new(
        format!("default fits, half of them joint with BAT: {count}"),
        ours,
    ));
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
        line: None,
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
    bench.record(row.against("Sherpa", theirs, 10.0));
    Ok(())
}

/// Our minimum must never be the worse, and nine in ten intervals must match to a tenth.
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
    let ends = both("photon_index_lo")?
        .into_iter()
        .zip(both("photon_index_hi")?);
    let matching = ends
        .filter(|(lo, hi)| (lo.0 - lo.1).abs().max((hi.0 - hi.1).abs()) < 0.05 * (hi.0 - lo.0))
        .count();
    ensure!(
        10 * matching >= 9 * ours.rows(),
        "only {matching} of {} intervals match Sherpa's",
        ours.rows()
    );
    Ok(())
}
