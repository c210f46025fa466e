//! `agn` against its two sides run apart, and `population`.

use anyhow::Result;

use super::harness::{Bench, Row};

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    const SURVEY: &str = "--min-redshift 0.05 --max-redshift 2 --measurements xmm_flux_0p5_2,xmm_flux_2_4p5,xmm_flux_4p5_12";
    for rows in [20_000, 200_000].map(|rows| bench.size(rows)) {
        bench.prepare(&format!(
            "simulate agn -n {rows} {SURVEY} --bands -o both.fits --overwrite"
        ))?;
        let task = |command| {
            format!(
                "`{command}`, {} simulated AGN with 19 bands and 3 fluxes",
                report::count(rows)
            )
        };
        let mut apart = 0.0;
        for command in ["lbol", "nh"] {
            let time = bench.agnometer(&format!("{command} both.fits -o out.fits --overwrite"))?;
            apart += time.seconds;
            bench.record(Row::new(task(command), time));
        }
        let joint = bench.agnometer("agn both.fits -o out.fits --overwrite")?;
        bench.record(
            Row::new(task("agn"), joint)
                .within_seconds(1.2 * apart)
                .within_mb(300.0),
        );
    }
    let rows = bench.size(1_000_000);
    bench.prepare(&format!("simulate agn -n {rows} {SURVEY} -o xrays.fits"))?;
    std::fs::write(
        bench.path("area.csv"),
        "xmm_flux_4p5_12,area\n1e-16,0\n1e-15,1\n",
    )?;
    for area in ["", " --area area.csv"] {
        let time = bench.agnometer(&format!(
            "population xrays.fits{area} -o out.csv --overwrite"
        ))?;
        let task = format!("`population{area}`, {} simulated AGN", report::count(rows));
        bench.record(Row::new(task, time).within_seconds(20.0));
    }
    Ok(())
}
