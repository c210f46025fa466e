//! STILTS, the peer of `match`.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::product::Table;

/// The arguments of a sky match of two files with the columns `ra` and `dec`.
pub(crate) fn match_arguments(
    [left, right, output]: [&str; 3],
    radius_arcsec: f64,
    find: &str,
) -> Vec<String> {
    let fixed = [
        "tmatch2",
        "matcher=sky",
        "values1=ra dec",
        "values2=ra dec",
        "progress=none",
        "ofmt=fits-basic",
    ];
    let given = [
        format!("in1={left}"),
        format!("in2={right}"),
        format!("out={output}"),
        format!("params={radius_arcsec}"),
        format!("find={find}"),
    ];
    fixed.map(String::from).into_iter().chain(given).collect()
}

/// The pairs of a joined table whose halves number their rows in `left_row` and `right_row`.
pub(crate) fn pairs(table: &Table) -> Result<BTreeSet<(u64, u64)>> {
    let rows = table
        .numbers("left_row")?
        .into_iter()
        .zip(table.numbers("right_row")?);
    Ok(rows
        .map(|(left, right)| (left as u64, right as u64))
        .collect())
}
