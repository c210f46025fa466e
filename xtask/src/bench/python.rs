//! What calling from Python costs, over the same work called from Rust.
//!
//! Both jobs use `posterior`, since a slower method would hide that cost.

use anyhow::{Result, ensure};

use super::harness::{Bench, Row, Timing};
use crate::{
    dist,
    product::{self, Table},
    shell,
};

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    let wheel = dist::wheel(&bench.path("wheel"))?;
    let wheel = wheel.to_string_lossy();
    shell::python(&["pandas", "polars", &wheel])?;
    shell::python(&["--force-reinstall", "--no-deps", &wheel])?;

    let rows = bench.size(1_000_000);
    for (job, sources) in [("lbol", "quasars"), ("nh", "agn")] {
        bench.prepare(&format!(
            "simulate {sources} -n {rows} -o in.fits --overwrite"
        ))?;
        let table = Table::read(&bench.path("in.fits"))?;
        let (rust, made) = bench.time(|| {
            product::run_in_batches(
                job,
                toml::toml! { input = "table"  method = "posterior" },
                &[("table", &table)],
            )
        })?;
        let expected: f64 = Table::whole(&made.tables[0])?
            .numbers(&format!("log_{job}"))?
            .iter()
            .filter(|value| !value.is_nan())
            .sum();
        let (_, answer) = bench.python("from_python.py", &[], &format!("{job} in.fits"))?;
        let timing = |seconds: &serde_json::Value| Timing {
            seconds: seconds.as_f64().unwrap_or(f64::NAN),
            peak_mb: None,
        };
        for (kind, result) in answer["kinds"].as_object().into_iter().flatten() {
            ensure!(
                (result["sum"].as_f64().unwrap_or(0.0) / expected - 1.0).abs() < 1e-9,
                "{kind} gives other values than Rust"
            );
            let task = format!("`{job}`, {} rows, {kind}", report::count(rows));
            bench.record(Row::new(task, timing(&result["seconds"])).against(
                "the crate",
                rust,
                0.91,
            ));
        }
        for (kind, seconds) in answer["one"].as_object().into_iter().flatten() {
            let row = Row::new(format!("`{job}`, one source, {kind}"), timing(seconds));
            // astropy and pandas take over a millisecond just to make a table of this many columns.
            bench.record(if ["astropy", "pandas"].contains(&kind.as_str()) {
                row
            } else {
                row.within_seconds(1e-3)
            });
        }
    }
    Ok(())
}
