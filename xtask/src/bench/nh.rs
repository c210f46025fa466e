//! Column densities: the posterior, which has no peer, and the regression against scikit-learn.

use anyhow::{Result, ensure};
use obscuration::silver::PAPER_FEATURES;

use super::harness::{Bench, Row};
use crate::product::Table;

const FIVE: &str = "xrt_hr1,xrt_hr2,xrt_rate_2_10,flux_14_195,wise_w3";

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    let million = bench.size(1_000_000);
    for (count, measurements, what, seconds) in [
        (1, FIVE, "five measurements", 0.1),
        (million, FIVE, "five measurements", 20.0),
        (million, "xmm,bat,wise", "18 measurements", 20.0),
    ] {
        bench.prepare(&format!("simulate agn -n {count} --max-redshift 3 --measurements {measurements} -o agn.fits --overwrite"))?;
        let ours = bench.agnometer("nh agn.fits --trust-units -o nh.fits --overwrite")?;
        let task = format!("posterior, {count} simulated AGN at z 0-3 with {what}, FITS to FITS");
        bench.record(
            Row::new(task, ours)
                .within_seconds(seconds)
                .within_mb(1000.0),
        );
    }
    regression(bench, million)
}

/// Both fit the paper's 18 features to one table and apply them to another.
fn regression(bench: &mut Bench, count: usize) -> Result<()> {
    let measurements = format!(
        "--measurements wise,flux_2_10,{}",
        PAPER_FEATURES[7..17].join(",")
    );
    bench.prepare(&format!(
        "simulate agn -n 451 --seed 1 {measurements} -o known.fits"
    ))?;
    bench.prepare(&format!(
        "simulate agn -n {count} {measurements} -o new.fits"
    ))?;
    bench.prepare("train nh known.fits --method silver -o silver.model")?;
    let ours = bench.agnometer("nh new.fits --model silver.model -o ours.fits --overwrite")?;
    let (theirs, _) = bench.python(
        "silver_sklearn.py",
        &["scikit-learn", "astropy"],
        "known.fits new.fits theirs.fits",
    )?;
    let column = |name: &str| Table::read(&bench.path(name))?.numbers("log_nh");
    let gaps: Vec<f64> = column("ours.fits")?
        .iter()
        .zip(column("theirs.fits")?)
        .map(|(a, b)| (a - b).abs())
        .filter(|gap| !gap.is_nan())
        .collect();
    let widest = regress::quantile(&gaps, 1.0);
    ensure!(
        100 * gaps.len() >= 95 * count && widest < 1e-8,
        "of {} values in common, one is {widest} from scikit-learn's",
        gaps.len()
    );
    let row = Row::new(
        format!("silver, {count} simulated AGN with 18 features, FITS to FITS"),
        ours,
    );
    bench.record(row.against("scikit-learn and astropy", theirs, 2.0));
    Ok(())
}
