//! Intrinsic X-ray luminosities against those of Ricci et al. (2017).

use std::path::Path;

use anyhow::Result;
use obscuration::Class;

use super::{Finding, Origin, Study};
use crate::{bat_agn::published_log_lx, product::Table};

/// Records how `log_lx` and its interval, in that order, fare for the rows of a table of BAT AGN.
pub(super) fn compare(
    study: &mut Study,
    data: &Path,
    (name, is_checked): (&str, bool),
    table: &Table,
    [median, lo, hi]: [Vec<f64>; 3],
) -> Result<()> {
    let truth = published_log_lx(data, table)?;
    let log_nh = table.numbers("log_nh_published")?;
    let rows =
        || (0..truth.len()).filter(|&row| (truth[row] + median[row] + log_nh[row]).is_finite());
    let mut record = |what: String, value, count, range| {
        let finding = Finding::new(format!("{name}: {what}"), value, count, Origin::Real);
        study.record(if is_checked {
            finding.expect(range)
        } else {
            finding
        });
    };

    for (class, reach) in Class::ALL.into_iter().zip([0.1, 0.1, 0.1, 0.25]) {
        let gaps: Vec<f64> = rows()
            .filter(|&row| Class::of(log_nh[row]) == Some(class))
            .map(|row| median[row] - truth[row])
            .collect();
        let what = format!("median of log_lx minus Ricci's, {}", class.name());
        record(
            what,
            regress::quantile(&gaps, 0.5),
            gaps.len(),
            -reach..=reach,
        );
    }
    // An unobscured source's published luminosity is its listed flux, so it lies in any interval.
    for (which, least, range) in [
        ("all (aim 0.60-0.78)", 0.0, 0.60..=0.85),
        ("obscured", 22.0, 0.60..=0.78),
    ] {
        let held: Vec<f64> = rows()
            .filter(|&row| log_nh[row] >= least)
            .map(|row| f64::from((lo[row]..=hi[row]).contains(&truth[row])))
            .collect();
        let what = format!("Ricci's luminosities in the 68 % interval, {which}");
        record(what, regress::mean(&held), held.len(), range);
    }
    Ok(())
}
