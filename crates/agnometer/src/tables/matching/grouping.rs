//! The reports of matches that have no offsets to draw: a table with itself, and by name.

use crossmatch::{Pair, Params};
use pipeline::{Chapter, Stream};
use report::{Axis, Bins, Figure, Layer, Panel, Text, count};

use super::sentences;

/// The chapter of a table matched with itself.
pub(crate) fn with_itself(table: &Stream, params: &Params, pairs: &[Pair]) -> Chapter {
    let mut chapter = Chapter::new(sentences::with_itself(table, params, pairs.len()));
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
pub(crate) fn by_name(methods: Vec<Text>, rows: [[u64; 2]; 2]) -> Chapter {
    let mut chapter = Chapter::new(methods);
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
