//! The legend: in an empty corner if there is one, else above the frame.

use maud::{Markup, html};

use super::marks::{colour, paint};
use super::pen::{Path, Px, SMALL_FONT_PX, Setting};
use super::plot::Plot;
use crate::layer::Shape;
use crate::numbers::rows;
use crate::style::Style;
use crate::{Layer, Marker};

const ROW_PX: f64 = 16.0;
/// From an entry's left edge to its text.
const SWATCH_PX: f64 = 25.0;
/// From the frame to a legend inside it.
const INSET_PX: f64 = 9.0;

/// A mark nearer than this to the legend could be taken for part of it.
const CLEARANCE_PX: f64 = 9.0;

/// The legend, and the room it takes above the frame.
pub(super) fn place(plot: &Plot) -> (Markup, f64) {
    let entries: Vec<&Layer> = plot
        .panel
        .layers
        .iter()
        .filter(|layer| !layer.label.is_empty())
        .collect();
    if entries.is_empty() {
        return (html! {}, 0.0);
    }
    let entry_px = |layer: &Layer| SWATCH_PX + layer.label.width_em() * SMALL_FONT_PX;
    let size = [
        entries
            .iter()
            .map(|layer| entry_px(layer))
            .fold(0.0, f64::max),
        ROW_PX * entries.len() as f64,
    ];
    if let Some([x, y]) = empty_corner(plot, size) {
        let markup = html! {
            rect x=(Px(x - 2.0)) y=(Px(y)) width=(Px(size[0] + 4.0)) height=(Px(size[1])) fill="#fff" fill-opacity="0.85" {}
            @for (row, layer) in entries.iter().enumerate() { (entry(layer, x, y + ROW_PX * (row as f64 + 0.5))) }
        };
        return (markup, 0.0);
    }
    let (mut x, mut row) = (0.0, 0.0);
    let mut places = Vec::new();
    for layer in &entries {
        if x > 0.0 && x + entry_px(layer) > plot.width {
            (x, row) = (0.0, row + 1.0);
        }
        places.push((x, row));
        x += entry_px(layer) + 14.0;
    }
    let room = ROW_PX * (row + 1.0);
    let markup = html! {
        @for (layer, (x, row)) in entries.iter().zip(places) { (entry(layer, x, ROW_PX * (row + 0.5) - room - 4.0)) }
    };
    (markup, room)
}

fn entry(layer: &Layer, x: f64, y: f64) -> Markup {
    // Many faint lines add up on the plot, but one alone would not show.
    let legible = Style {
        opacity: layer.style.opacity.map(|opacity| opacity.max(0.6)),
        size: layer.style.size.map(|size| size.max(1.2)),
        ..layer.style.clone()
    };
    let mut swatch = Path::default();
    match layer.shape {
        Shape::Points(_) => {
            // An arrow lies to one side of its point.
            let drop = match layer.style.marker {
                Marker::UpperLimit => -4.0,
                Marker::LowerLimit => 4.0,
                _ => 0.0,
            };
            swatch.stamp([x + 10.0, y + drop], &layer.style.marker.outline(3.0))
        }
        Shape::Line(_) | Shape::Horizontal(_) | Shape::Vertical(_) | Shape::Diagonal(_) => {
            swatch.line([[x, y], [x + 20.0, y]])
        }
        _ => swatch.rectangle([x + 2.0, y - 4.5], [x + 18.0, y + 4.5]),
    };
    html! {
        (paint(layer, &legible, &swatch, &colour(layer)))
        (Setting::small("start").write(&layer.label, x + SWATCH_PX, y + 4.0))
    }
}

/// The top left of a box of `size` in a corner that no data touches.
fn empty_corner(plot: &Plot, [width, height]: [f64; 2]) -> Option<[f64; 2]> {
    let (right, low) = (
        plot.width - INSET_PX - width,
        plot.height - INSET_PX - height,
    );
    let ink: Vec<_> = plot
        .panel
        .layers
        .iter()
        .flat_map(|layer| inked_boxes(plot, layer))
        .collect();
    let touches = |from: f64, length: f64, a: f64, b: f64| {
        a.max(b) > from - CLEARANCE_PX && a.min(b) < from + length + CLEARANCE_PX
    };
    [
        [right, INSET_PX],
        [INSET_PX, INSET_PX],
        [right, low],
        [INSET_PX, low],
    ]
    .into_iter()
    .filter(|_| right >= INSET_PX && low >= INSET_PX)
    .find(|&[x, y]| {
        !ink.iter()
            .any(|[a, b]| touches(x, width, a[0], b[0]) && touches(y, height, a[1], b[1]))
    })
}

/// Boxes, as opposite corners in pixels, that together cover a layer's data.
fn inked_boxes(plot: &Plot, layer: &Layer) -> Vec<[[f64; 2]; 2]> {
    if let Shape::Note(at, text) = &layer.shape {
        let ([x, y], half) = (plot.pixel(*at), text.width_em() * SMALL_FONT_PX / 2.0);
        return vec![[[x - half, y - 6.0], [x + half, y + 6.0]]];
    }
    if let Shape::Diagonal(offset) = layer.shape {
        let [from, to] = plot.x_ends;
        let along = (0..=64).map(|step| from + (to - from) * f64::from(step) / 64.0);
        return along
            .map(|x| [plot.even_pixel([x, x + offset]); 2])
            .collect();
    }
    let is_level = plot.panel.y.is_categorical();
    let boxes: Vec<[[f64; 2]; 2]> = (rows(plot.panel, layer).iter())
        .map(|row| {
            let mut spans = [(row.at[0], row.x_range), (row.at[1], row.y_range)]
                .map(|(at, [lo, hi])| [at.min(lo), at.max(hi)]);
            if matches!(layer.shape, Shape::Steps { .. } | Shape::Bars(_)) {
                spans[usize::from(!is_level)][0] = 0.0;
            }
            if matches!(layer.shape, Shape::Bars(_) | Shape::Boxes(_)) {
                let [centre, _] = spans[usize::from(is_level)];
                spans[usize::from(is_level)] = [centre - 0.36, centre + 0.36];
            }
            [0, 1].map(|end| plot.pixel([spans[0][end], spans[1][end]]))
        })
        .collect();
    if !matches!(layer.shape, Shape::Line(_) | Shape::Band(_)) {
        return boxes;
    }
    // A line also covers what lies between its points.
    let between = |pair: &[[[f64; 2]; 2]], share: f64| {
        [0, 1].map(|end| {
            [0, 1].map(|i| pair[0][end][i] + share * (pair[1][end][i] - pair[0][end][i]))
        })
    };
    boxes
        .windows(2)
        .flat_map(|pair| (0..=16).map(move |step| between(pair, f64::from(step) / 16.0)))
        .collect()
}
