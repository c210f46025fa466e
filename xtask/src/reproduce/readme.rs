//! The README's two figures. They hold densities and counts, and no source's own values.

use std::path::Path;

use anyhow::{Context, Result};
use obscuration::{Estimate, Label, Scores};
use report::{Axis, Figure, Layer, Panel, count};

use super::silver_inputs::{CLASS_NAMES, LOG_NH};

const NAMES: [&str; 2] = ["luminosities", "columns"];

/// Writes whichever of the two is among `figures`.
pub(super) fn save<'f>(mut figures: impl Iterator<Item = &'f Figure>) -> Result<()> {
    let figure = figures.find(|figure| NAMES.contains(&figure.name()));
    let figure = figure.context("the README's figure comes from the part `posterior`")?;
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/figures");
    std::fs::create_dir_all(&folder)?;
    Ok(std::fs::write(
        folder.join(format!("{}.svg", figure.name())),
        figure.to_svg(),
    )?)
}

fn against(quantity: &str, range: [f64; 2], points: impl Iterator<Item = [f64; 2]>) -> Panel {
    let [x, y] = ["Published", "Predicted"]
        .map(|which| Axis::linear(format!("{which} {quantity}")).range(range[0], range[1]));
    Panel::new(x, y)
        .with(Layer::density(points))
        .with(Layer::diagonal(0.0).colour(report::Colour::Red))
}

/// `residuals` holds, for each set of bands, the held-out predictions less `known`; the last is drawn in full.
pub(super) fn luminosities(known: &[f64], residuals: &[(&str, Vec<f64>)]) -> Figure {
    let (bands, last) = &residuals[residuals.len() - 1];
    let points = known
        .iter()
        .zip(last)
        .map(|(known, residual)| [*known, known + residual]);
    let density = against("log *L*_{bol} (erg s^{-1})", [44.6, 47.4], points).title(format!(
        "{} held-out quasars, from {bands} alone",
        count(known.len())
    ));
    let boxes = Panel::new(
        "Predicted minus published (dex)",
        Axis::categories("", residuals.iter().map(|pattern| pattern.0)),
    )
    .title("By the bands given: 5, 25, 50, 75 and 95 %")
    .with(Layer::vertical(0.0))
    .with(Layer::boxes(residuals.iter().map(|pattern| &pattern.1)));
    let caption = "Cross-validated luminosities of real SDSS quasars, against the integrals of Chen et al. (2025).";
    Figure::new(NAMES[0], caption)
        .panel_size(290.0, 270.0)
        .panel(density)
        .panel(boxes)
}

pub(super) fn columns(labels: &[Label], held_out: &[Estimate]) -> Figure {
    let scores = Scores::of(labels.iter().zip(held_out));
    let points = labels
        .iter()
        .zip(held_out)
        .map(|(label, estimate)| [label.log_nh, estimate.log_nh]);
    let density = against(LOG_NH, [19.8, 25.6], points)
        .title(format!("{} held-out Swift-BAT AGN", count(scores.answered)));
    let counts = scores.confusion.map(|row| row.map(|count| count as f64));
    let predicted = Axis::categories(
        format!("Predicted {LOG_NH}"),
        ["< 22", "22–23", "23–24", "≥ 24"],
    );
    let classes = Panel::new(predicted, Axis::categories("Published class", CLASS_NAMES))
        .title(format!(
            "{:.0} % in the right class",
            100.0 * scores.accuracy
        ))
        .with(Layer::heat_map(4, counts.as_flattened(), "Sources").annotated(0));
    let caption = "Cross-validated columns of real AGN, against the spectral fits of Ricci et al. (2017), for the first seed. Values of 20 are upper limits.";
    Figure::new(NAMES[1], caption)
        .panel_size(270.0, 270.0)
        .panel(density)
        .panel(classes)
}
