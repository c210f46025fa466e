//! The reports of matches that have no offsets to draw: a table with itself, and by name.

use crossmatch::{Find, Pair, Params};
use pipeline::{Chapter, Stream};
use report::{Axis, Bins, Figure, Layer, Panel, Text, count, significant};

/// The chapter of a table matched with itself.
pub(crate) fn with_itself(table: &Stream, params: &Params, pairs: &[Pair]) -> Chapter {
    let sentence = format!(
        "We grouped the sources of {} that lie {} of one another.",
        table.file_name(),
        tolerance(params)
    );
    let mut chapter = Chapter::new(vec![Text::literal(sentence)]);
    if !pairs.is_empty() {
        let separations: Vec<f64> = pairs.iter().map(|pair| pair.separation_arcsec).collect();
        let panel = Panel::new("Separation (arcsec)", "Pairs")
            .with(Layer::histogram(&separations, Bins::covering(&separations)));
        chapter.body.heading("Pairs").figure(
            Figure::new("pairs", format!("The {} pairs.", count(pairs.len()))).panel(panel),
        );
    }
    chapter
}

/// The chapter of a match by equal keys. `rows` holds each side's matched and total rows.
pub(crate) fn by_name(
    tables: [&Stream; 2],
    keys: &[Vec<String>; 2],
    find: Find,
    rows: [[u64; 2]; 2],
) -> Chapter {
    let [left, right] = [0, 1].map(|side| {
        format!(
            "{} in {}",
            keys[side].join(" and "),
            tables[side].file_name()
        )
    });
    let sentence = format!(
        "We joined rows with equal {left} and {right}, keeping {}.",
        kept(find)
    );
    let mut chapter = Chapter::new(vec![Text::literal(sentence)]);
    let panel = Panel::new("Rows", Axis::categories("", ["Left", "Right"]))
        .with(Layer::bars(rows.map(|[matched, _]| matched as f64)).label("Matched"))
        .with(Layer::bars(rows.map(|[matched, all]| (all - matched) as f64)).label("Unmatched"));
    chapter.body.heading("Pairs").figure(
        Figure::new("pairs", "Rows with and without a partner.")
            .panel_size(340.0, 120.0)
            .panel(panel),
    );
    chapter
}

pub(super) fn tolerance(params: &Params) -> String {
    let radius = params
        .radius_arcsec
        .map(|radius| format!("within {} arcsec", significant(radius)));
    let sigmas = params
        .sigmas
        .map(|sigmas| format!("within {sigmas} times the combined position error"));
    radius
        .into_iter()
        .chain(sigmas)
        .collect::<Vec<_>>()
        .join(" and ")
}

pub(super) fn kept(find: Find) -> &'static str {
    match find {
        Find::Best => "the best pairs, one to one",
        Find::BestPerLeft => "the best partner of each left source",
        Find::BestPerRight => "the best partner of each right source",
        Find::All => "every pair",
    }
}
