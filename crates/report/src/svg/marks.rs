//! The marks of each kind of layer.

use std::collections::BTreeMap;
use std::mem::discriminant;

use maud::{Markup, html};

use super::pen::{Path, Px, Setting};
use super::plot::Plot;
use crate::binning::{ColourKey, Grid};
use crate::layer::{Point, Shape};
use crate::style::Style;
use crate::{Colour, Layer, Text, fixed};

/// The shades of a colour bar. Marks of one shade share a path, which keeps files small.
pub(super) const SHADES: u8 = 48;

pub(super) fn layer(plot: &Plot, index: usize) -> Markup {
    let layer = &plot.panel.layers[index];
    let (width, height) = (plot.width, plot.height);
    let mut path = Path::default();
    match &layer.shape {
        Shape::Points(points) => return self::points(plot, layer, points),
        Shape::Cells { grid, decimals } => return cells(plot, layer, grid, *decimals),
        Shape::Note(at, text) => return note(plot.pixel(*at), text, &colour(layer)),
        Shape::Line(points) | Shape::Cloud(points) => {
            _ = path.line(points.iter().map(|&at| plot.pixel(at)))
        }
        Shape::Band(rows) => {
            for rows in rows.split(|row| row.iter().any(|value| value.is_nan())) {
                let there = rows.iter().map(|&[x, lo, _]| [x, lo]);
                let back = rows.iter().rev().map(|&[x, _, hi]| [x, hi]);
                path.line(there.chain(back).map(|at| plot.pixel(at)));
            }
        }
        Shape::Steps { edges, heights } => {
            let height = |i: usize| {
                heights
                    .get(i)
                    .copied()
                    .filter(|h| !h.is_nan())
                    .unwrap_or(0.0)
            };
            let corners = (edges.iter().enumerate())
                .flat_map(|(i, &x)| [[x, height(i.wrapping_sub(1))], [x, height(i)]]);
            path.line(corners.map(|at| plot.pixel(at)));
        }
        Shape::Bars(lengths) => {
            for ([from, to], &length) in slots(plot, index).zip(lengths) {
                path.rectangle(
                    plot.category_pixel(from, 0.0),
                    plot.category_pixel(to, length),
                );
            }
        }
        Shape::Boxes(boxes) => {
            for ([from, to], &[p5, p25, median, p75, p95]) in slots(plot, index).zip(boxes) {
                let at = |share: f64, value| plot.category_pixel(from + share * (to - from), value);
                path.rectangle(at(0.1, p25), at(0.9, p75))
                    .line([at(0.1, median), at(0.9, median)]);
                for (quartile, end) in [(p25, p5), (p75, p95)] {
                    path.line([at(0.5, quartile), at(0.5, end)])
                        .line([at(0.3, end), at(0.7, end)]);
                }
            }
        }
        &Shape::Horizontal(y) => _ = path.line([0.0, width].map(|x| [x, plot.pixel([1.0, y])[1]])),
        &Shape::Vertical(x) => _ = path.line([0.0, height].map(|y| [plot.pixel([x, 1.0])[0], y])),
        Shape::Diagonal(offset) => {
            _ = path.line(plot.x_ends.map(|x| plot.even_pixel([x, x + offset])))
        }
        Shape::Span(ends) => {
            let [from, to] = ends.map(|x| plot.pixel([x, 1.0])[0]);
            path.rectangle([from, 0.0], [to, height]);
        }
    }
    paint(layer, &layer.style, &path, &colour(layer))
}

pub(super) fn colour(layer: &Layer) -> String {
    layer.style.colour.unwrap_or(Colour::Grey).hex()
}

/// The path, filled and stroked as the layer's marks are.
pub(super) fn paint(layer: &Layer, style: &Style, path: &Path, colour: &str) -> Markup {
    let (fill, stroke_px) = match &layer.shape {
        Shape::Points(_) if style.open => (0.0, 1.1),
        Shape::Points(points) => (
            if points.len() > 100 && layer.key.is_none() {
                0.55
            } else {
                1.0
            },
            0.8,
        ),
        Shape::Band(_) => (0.25, 0.0),
        Shape::Span(_) => (0.14, 0.0),
        Shape::Bars(_) | Shape::Cells { .. } => (0.9, 0.0),
        Shape::Steps { .. } | Shape::Boxes(_) if !style.open => (0.3, style.size.unwrap_or(1.3)),
        _ => (0.0, style.size.unwrap_or(1.6)),
    };
    html! {
        @if !path.0.is_empty() {
            path d=(path.0) fill=(if fill > 0.0 { colour } else { "none" })
                fill-opacity=[(fill > 0.0).then(|| style.opacity.unwrap_or(fill))]
                stroke=[(stroke_px > 0.0).then_some(colour)] stroke-width=[(stroke_px > 0.0).then_some(Px(stroke_px))]
                stroke-opacity=[style.opacity] stroke-dasharray=[style.dashes] stroke-linejoin="round" {}
        }
    }
}

/// The stretch of each category that this layer takes, beside the other layers of its kind.
pub(super) fn slots(plot: &Plot, index: usize) -> impl Iterator<Item = [f64; 2]> {
    let layers = &plot.panel.layers;
    let alike = |some: &[Layer]| {
        some.iter()
            .filter(|other| discriminant(&other.shape) == discriminant(&layers[index].shape))
            .count() as f64
    };
    let width = 0.72 / alike(layers);
    let start = alike(&layers[..index]) * width - 0.36;
    (0..).map(move |category| [0.0, width].map(|step| f64::from(category) + start + step))
}

fn note([x, y]: [f64; 2], text: &Text, colour: &str) -> Markup {
    html! { @if !(x + y).is_nan() { g fill=(colour) { (Setting::small("middle").write(text, x, y + 4.0)) } } }
}

/// The shade of each value on a layer's colour bar.
fn shading(plot: &Plot, layer: &Layer, key: &ColourKey) -> impl Fn(f64) -> u8 {
    let [from, to] = plot.key_ends(layer, key);
    move |value| {
        (((key.axis.forward(value) - from) / (to - from) * f64::from(SHADES)) as u8).min(SHADES - 1)
    }
}

pub(super) fn shade_place(shade: u8) -> f64 {
    f64::from(shade) / f64::from(SHADES - 1)
}

fn points(plot: &Plot, layer: &Layer, points: &[Point]) -> Markup {
    let usual_radius = match points.len() {
        0..=100 => 3.0,
        101..=600 => 2.25,
        _ => 1.5,
    };
    let outline = layer
        .style
        .marker
        .outline(layer.style.size.unwrap_or(usual_radius));
    let shade_of = layer.key.as_ref().map(|key| shading(plot, layer, key));
    let mut bars = Path::default();
    let mut markers: BTreeMap<Option<u8>, Path> = BTreeMap::new();
    for &Point {
        at: [x, y],
        x_range,
        y_range,
        value,
    } in points.iter().filter(|p| !(p.at[0] + p.at[1]).is_nan())
    {
        for ends in [
            x_range.map(|x| plot.pixel([x, y])),
            y_range.map(|y| plot.pixel([x, y])),
        ] {
            if ends.as_flattened().iter().all(|pixel| !pixel.is_nan()) {
                bars.line(ends);
            }
        }
        let shade = shade_of
            .as_ref()
            .filter(|_| !value.is_nan())
            .map(|shade_of| shade_of(value));
        markers
            .entry(shade)
            .or_default()
            .stamp(plot.pixel([x, y]), &outline);
    }
    html! {
        @if !bars.0.is_empty() {
            path d=(bars.0) stroke=(colour(layer)) stroke-width="0.9" stroke-opacity=(if points.len() > 40 { 0.6 } else { 0.9 }) {}
        }
        @for (shade, path) in markers {
            @let shaded = shade.zip(layer.key.as_ref()).map(|(shade, key)| key.ramp.hex(shade_place(shade)));
            (paint(layer, &layer.style, &path, &shaded.unwrap_or_else(|| colour(layer))))
        }
    }
}

fn cells(plot: &Plot, layer: &Layer, grid: &Grid, decimals: Option<usize>) -> Markup {
    let Some(key) = &layer.key else {
        return html! {};
    };
    let shade_of = shading(plot, layer, key);
    let mut paths: BTreeMap<u8, Path> = BTreeMap::new();
    let mut notes = Vec::new();
    for ([x0, x1], [y0, y1], value) in grid.cells() {
        let shade = shade_of(value);
        paths
            .entry(shade)
            .or_default()
            .rectangle(plot.pixel([x0, y0]), plot.pixel([x1, y1]));
        if let Some(decimals) = decimals {
            // By name, since a dark page swaps the black and white that are given as numbers.
            let ink = if key.ramp.is_dark(shade_place(shade)) {
                "white"
            } else {
                "black"
            };
            notes.push(note(
                plot.pixel([(x0 + x1) / 2.0, (y0 + y1) / 2.0]),
                &fixed(value, decimals).into(),
                ink,
            ));
        }
    }
    html! {
        g shape-rendering="crispEdges" class=[key.ramp.class()] {
            @for (shade, path) in paths { path d=(path.0) fill=(key.ramp.hex(shade_place(shade))) {} }
        }
        @for note in notes { (note) }
    }
}
