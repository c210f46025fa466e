//! Black-hole masses against those of Shen et al. (2011).

use anyhow::Result;
use toml::toml;

use crate::{
    product::Table,
    reproduce::{Finding, Origin, Study},
};

/// Each line, with its columns of width and of mass, and its continuum. These quasars are too far
/// away to show the Balmer lines.
const LINES: [[&str; 4]; 2] = [
    ["mgii", "FWHM_BROAD_MGII_1", "LOGBH_MGII_S10_1", "3000"],
    ["civ", "FWHM_CIV_1", "LOGBH_CIV_VP06_1", "1350"],
];

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Black-hole masses");
    let Some(data) = study.data() else {
        study.unavailable("The masses of Shen et al.", "they need --data");
        return Ok(());
    };
    let table = Table::read(&data.join("quasars/shen11_dr7_lofar388.csv"))?;
    let gaps = |columns: &[(String, &str)], published: &str| -> Result<Vec<f64>> {
        let columns: toml::Table = columns
            .iter()
            .map(|(ours, theirs)| (ours.clone(), (*theirs).into()))
            .collect();
        let ours = table
            .through("agn", toml! { column = columns })?
            .numbers("log_mbh")?;
        let pairs = ours.into_iter().zip(table.numbers(published)?);
        Ok(pairs
            .filter(|(ours, theirs)| ours.is_finite() && *theirs > 0.0)
            .map(|(ours, theirs)| ours - theirs)
            .collect())
    };
    let mut record = |what: String, value, gaps: &[f64], reach: Option<f64>| {
        let finding = Finding::new(what, value, gaps.len(), Origin::Real).decimals(4);
        study.record(match reach {
            Some(reach) => finding.expect(-reach..=reach),
            None => finding,
        });
    };
    let mut widths = Vec::new();
    for [line, width, published, aa] in LINES {
        let (mut columns, continuum) =
            (vec![(format!("{line}_fwhm"), width)], format!("LOGL{aa}_1"));
        widths.push((format!("{line}_fwhm"), width));
        let fitted = gaps(&columns, published)?;
        record(
            format!("{line}, from the photometry: median difference"),
            regress::median(&fitted),
            &fitted,
            None,
        );
        columns.push((format!("log_l{aa}_cont"), &continuum));
        let given = gaps(&columns, published)?;
        let widest = given
            .iter()
            .map(|gap| gap.abs())
            .reduce(f64::max)
            .unwrap_or(f64::NAN);
        record(
            format!("{line}, given the continuum: largest difference"),
            widest,
            &given,
            Some(0.001),
        );
    }
    let fitted = gaps(&widths, "LOGBH_1")?;
    record(
        "the best line, from the photometry: median difference".into(),
        regress::median(&fitted),
        &fitted,
        Some(0.05),
    );
    Ok(())
}
