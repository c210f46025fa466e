//! The numbers behind a figure.

use crate::axis::Scale;
use crate::layer::{Point, Shape};
use crate::{Figure, Layer, Panel, Text};

/// A layer's data as points, bins and cells having ranges. Guides and notes have none.
pub(crate) fn rows(panel: &Panel, layer: &Layer) -> Vec<Point> {
    let middle = |[from, to]: [f64; 2]| (from + to) / 2.0;
    let in_category = |index: usize, value: f64, range: [f64; 2]| match panel.y.is_categorical() {
        true => Point {
            x_range: range,
            ..Point::at([value, index as f64])
        },
        false => Point {
            y_range: range,
            ..Point::at([index as f64, value])
        },
    };
    match &layer.shape {
        Shape::Line(points) | Shape::Cloud(points) => {
            points.iter().copied().map(Point::at).collect()
        }
        Shape::Points(points) => points.clone(),
        Shape::Band(rows) => rows
            .iter()
            .map(|&[x, lo, hi]| Point {
                y_range: [lo, hi],
                ..Point::at([x, f64::NAN])
            })
            .collect(),
        Shape::Steps { edges, heights } => (edges.windows(2).zip(heights))
            .map(|(bin, &y)| Point {
                x_range: [bin[0], bin[1]],
                ..Point::at([middle([bin[0], bin[1]]), y])
            })
            .collect(),
        Shape::Bars(lengths) => lengths
            .iter()
            .enumerate()
            .map(|(i, &length)| in_category(i, length, [f64::NAN; 2]))
            .collect(),
        // Two rows a box, whose `value` is the share of the sample inside the range.
        Shape::Boxes(boxes) => (boxes.iter().enumerate())
            .flat_map(|(i, &[p5, p25, median, p75, p95])| {
                [(0.5, [p25, p75]), (0.9, [p5, p95])].map(|(value, range)| Point {
                    value,
                    ..in_category(i, median, range)
                })
            })
            .collect(),
        Shape::Cells { grid, .. } => (grid.cells())
            .map(|(x_range, y_range, value)| Point {
                at: [middle(x_range), middle(y_range)],
                x_range,
                y_range,
                value,
            })
            .collect(),
        Shape::Horizontal(_)
        | Shape::Vertical(_)
        | Shape::Diagonal(_)
        | Shape::Span(_)
        | Shape::Note(..) => Vec::new(),
    }
}

pub(crate) fn csv(figure: &Figure) -> String {
    let mut out = "panel,series,x_axis,y_axis,x,x_lo,x_hi,y,y_lo,y_hi,value\n".to_owned();
    for (panel_index, panel) in figure.panels.iter().enumerate() {
        for (layer_index, layer) in panel.layers.iter().enumerate() {
            let or_number = |text: &Text, index: usize| match text.is_empty() {
                true => (index + 1).to_string(),
                false => field(text),
            };
            let series = layer
                .key
                .as_ref()
                .filter(|_| layer.label.is_empty())
                .map_or(&layer.label, |key| &key.axis.label);
            let names = [
                or_number(&panel.title, panel_index),
                or_number(series, layer_index),
                field(&panel.x.label),
                field(&panel.y.label),
            ]
            .join(",");
            for row in rows(panel, layer)
                .iter()
                .filter(|row| row.at.iter().any(|v| v.is_finite()))
            {
                let x = coordinate(&panel.x.scale, row.at[0], row.x_range);
                let y = coordinate(&panel.y.scale, row.at[1], row.y_range);
                out.extend([&names, ",", &x, ",", &y, ",", &number(row.value), "\n"]);
            }
        }
    }
    out
}

fn coordinate(scale: &Scale, value: f64, [lo, hi]: [f64; 2]) -> String {
    match scale {
        Scale::Categories(names) => {
            names
                .get(value.round() as usize)
                .map(field)
                .unwrap_or_default()
                + ",,"
        }
        _ => [value, lo, hi].map(number).join(","),
    }
}

/// Seven significant digits, or nothing for a missing value.
fn number(value: f64) -> String {
    match format!("{value:.6e}").parse::<f64>() {
        Ok(rounded) if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) => {
            rounded.to_string()
        }
        Ok(rounded) if rounded.is_finite() => format!("{rounded:e}"),
        _ => String::new(),
    }
}

/// Quoted text. An apostrophe keeps a spreadsheet from taking it for a formula.
fn field(text: &Text) -> String {
    let text = text.to_string();
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}
