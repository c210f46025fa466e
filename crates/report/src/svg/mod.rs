//! Figures as SVG: this file lays the panels out.

mod frame;
mod legend;
mod marks;
mod pen;
mod plot;

use maud::{Markup, html};

use crate::Figure;
use frame::Decorations;
use pen::{FONT_PX, Px};
use plot::Plot;

/// Room around a panel's frame, in pixels.
#[derive(Clone, Copy, Default)]
struct Margins {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

/// A figure as SVG, with its width in pixels.
pub(crate) struct Drawing {
    pub(crate) markup: Markup,
    pub(crate) width: f64,
}

/// The figure with its panels one under another, and narrowed to fit `width` at their full text size.
pub(crate) fn narrowed(wide: &Figure, width: f64) -> Drawing {
    const NARROWEST_PANEL: f64 = 130.0;
    let mut stack = wide.clone().columns(1);
    let [from, height] = stack.panel_size;
    let to = (from + width - figure(&stack).width)
        .max(NARROWEST_PANEL)
        .min(from);
    // A square panel has one scale on both axes.
    stack.panel_size = [to, if height == from { to } else { height }];
    figure(&stack)
}

pub(crate) fn figure(figure: &Figure) -> Drawing {
    let plots = Plot::all(figure);
    let decorations: Vec<Decorations> = plots.iter().map(Decorations::new).collect();
    let columns = figure.columns.min(plots.len()).max(1);

    // Frames line up: each column and row takes the widest margins among its panels.
    let (mut lefts, mut width) = (Vec::new(), 0.0);
    for column in 0..columns {
        let margins = || {
            decorations
                .iter()
                .skip(column)
                .step_by(columns)
                .map(|d| d.margins)
        };
        let left = width + margins().map(|m| m.left).fold(0.0, f64::max);
        lefts.push(left);
        width = left + figure.panel_size[0] + margins().map(|m| m.right).fold(0.0, f64::max);
    }
    let (mut tops, mut height) = (Vec::new(), 0.0);
    for (row, plots) in decorations.chunks(columns).zip(plots.chunks(columns)) {
        let top = height + row.iter().map(|d| d.margins.top).fold(0.0, f64::max);
        tops.push(top);
        height = top
            + row
                .iter()
                .zip(plots)
                .map(|(d, plot)| plot.height + d.margins.bottom)
                .fold(0.0, f64::max);
    }

    let markup = html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(width.ceil()) height=(height.ceil())
            viewBox={"0 0 " (width.ceil()) " " (height.ceil())}
            font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" font-size=(FONT_PX) {
            desc { (figure.caption.to_string()) }
            rect width="100%" height="100%" fill="#fff" {}
            @for (i, (plot, decorations)) in plots.iter().zip(decorations).enumerate() {
                g transform={"translate(" (Px(lefts[i % columns].round())) " " (Px(tops[i / columns].round())) ")"} {
                    // An inner `svg` clips without an id, which would clash between figures on a page.
                    svg width=(Px(plot.width)) height=(Px(plot.height)) overflow="hidden" {
                        @for index in 0..plot.panel.layers.len() { (marks::layer(plot, index)) }
                    }
                    (decorations.markup)
                }
            }
        }
    };
    Drawing { markup, width }
}
