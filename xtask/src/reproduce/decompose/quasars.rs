//! Blue quasars, for which `decompose` must keep the answers of the other methods.

use std::path::Path;

use anyhow::{Context, Result};
use toml::toml;

use super::{Compared, Finding, Origin, Study, of_corrected, ok_share, share};
use crate::product::{self, Table};

pub(super) fn run(study: &mut Study, data: &Path) -> Result<()> {
    study.note("The quasars of Chen et al., from which the nuclei are made.");
    let table = Table::read(&data.join("quasars/chen2025_750.csv"))?;
    let (known, rows): (_, Vec<_>) = (
        table.numbers("log_lbol_published")?,
        (0..table.rows()).collect(),
    );
    let real = |what: &str, value| Finding::new(what, value, rows.len(), Origin::Real);
    let output = of_corrected(&table)?;
    let compared = Compared::new(&output, "log_lbol", &known, &rows)?;
    study.record(
        real("Minus the published luminosity: median", compared.median()).expect(-0.06..=0.06),
    );
    study.record(real("… NMAD", compared.nmad()).expect(..=0.05));
    study.record(real("… ok", ok_share(&output, &rows)?).expect(0.95..));

    let blended = table.through(
        "select",
        toml! { compute = { galex_nuv_ab = "galex_nuv_ab - 2" } },
    )?;
    let blended = of_corrected(&blended)?;
    let (shift, flags) = (
        Compared::new(&blended, "log_lbol", &output.numbers("log_lbol")?, &rows)?,
        blended.texts("lbol_status")?,
    );
    let is_safe = rows
        .iter()
        .map(|&row| shift.inside[row] || flags[row] != "ok");
    study.record(real("NUV 2 mag too bright: median shift", shift.median()).expect(-0.05..=0.05));
    study.record(
        real(
            "… flagged, or the interval holds the clean value",
            share(is_safe),
        )
        .expect(0.68..),
    );
    most_distant(study, data)
}

/// L1450 from the infrared photometry of Ross & Cross 2020, against the census of Banados.
fn most_distant(study: &mut Study, data: &Path) -> Result<()> {
    let census = Table::read(&data.join("high_z/quasar_census.csv"))?;
    let census = census.through(
        "select",
        toml! { keep = ["ra = ra_deg", "dec = dec_deg", "absolute = `M1450`"] },
    )?;
    let photometry = Table::read(&data.join("high_z/VHzQs_ZYJHK_WISE_v3.dat"))?;
    let options =
        toml! { left = "photometry"  right = "census"  radius = "2arcsec"  take = "absolute" };
    let matched = product::run(
        "match",
        options,
        &[("photometry", &photometry), ("census", &census)],
    )?
    .0;
    let matched = matched.context("no table")?;
    let mut column = toml::Table::new();
    for (ours, theirs, error) in [
        ("ukidss_y_ab", "Y", "errY"),
        ("ukidss_j_ab", "J", "errJ"),
        ("ukidss_h_ab", "H", "errH"),
        ("ukidss_k_ab", "K", "errK"),
        ("wise_w1_vega", "unW1mag", "unW1err"),
        ("wise_w2_vega", "unW2mag", "unW2err"),
    ] {
        column.extend([
            (ours.to_owned(), theirs.into()),
            (format!("{ours}_err"), error.into()),
        ]);
    }
    // nu L_nu at 1450 A is 10^35.95 erg/s for an absolute AB magnitude of zero.
    let known: Vec<_> = matched
        .numbers("absolute")?
        .iter()
        .map(|magnitude| 35.95 - 0.4 * magnitude)
        .collect();
    let redshifts = matched.numbers("redshift")?;
    study.note("Quasars above *z* = 5.3.");
    for method in ["posterior", "decompose"] {
        let mut options = toml! { method = method };
        options.insert("column".into(), column.clone().into());
        let output = matched.through("lbol", options)?;
        let ours = output.numbers("log_l1450")?;
        let rows: Vec<_> = (0..output.rows())
            .filter(|&row| redshifts[row] > 5.3 && (ours[row] - known[row]).is_finite())
            .collect();
        let compared = Compared {
            residuals: rows.iter().map(|&row| ours[row] - known[row]).collect(),
            inside: Vec::new(),
        };
        let real = |what: &str, value| Finding::new(what, value, rows.len(), Origin::Real);
        study.record(real(
            &format!("log *L*_{{1450}} by `{method}` minus the census's: median"),
            compared.median(),
        ));
        study.record(real("… NMAD", compared.nmad()).expect(..=0.115));
        study.record(real("… ok", ok_share(&output, &rows)?));
    }
    Ok(())
}
