//! What stands around a panel's marks: frame, ticks, labels, title and colour bar.

use maud::{Markup, html};

use super::marks::{SHADES, shade_place};
use super::pen::{FONT_PX, Path, Px, SMALL_FONT_PX, Setting};
use super::plot::Plot;
use super::{Margins, legend};
use crate::Text;
use crate::axis::Tick;

/// The gap between a frame and its tick labels.
const GAP: f64 = 5.0;
/// The room that an axis label takes.
const LABEL_ROOM: f64 = 24.0;

pub(super) struct Decorations {
    pub(super) markup: Markup,
    pub(super) margins: Margins,
}

impl Decorations {
    pub(super) fn new(plot: &Plot) -> Self {
        let panel = plot.panel;
        let [x_counts, y_counts] = plot.counts();
        let mut x_ticks = Vec::new();
        // Fewer and fewer ticks, until their labels have room.
        for spacing_px in [42.0, 60.0, 90.0, 130.0] {
            x_ticks = panel
                .x
                .ticks(plot.x_ends, (plot.width / spacing_px).max(2.0), x_counts);
            if !is_crowded(&x_ticks, plot.width) {
                break;
            }
        }
        let mut y_ticks = panel
            .y
            .ticks(plot.y_ends, (plot.height / 32.0).max(4.0), y_counts);
        // One label gives no scale.
        if labelled(&y_ticks).count() < 2 {
            y_ticks = panel.y.ticks(plot.y_ends, 6.0, y_counts);
        }

        let (x_labels, bottom) = below(plot, &x_ticks);
        let (y_labels, left) = beside(&y_ticks, &panel.y.label, plot.height, -GAP);
        let (bar, right) = colour_bar(plot).unwrap_or((html! {}, 18.0));
        let (legend, legend_room) = legend::place(plot);
        let title_room = if panel.title.is_empty() { 0.0 } else { 16.0 };
        let title_size = FONT_PX.min(plot.width / panel.title.width_em()).max(8.0);

        let mut lines = Path::default();
        lines.rectangle([0.0, 0.0], [plot.width, plot.height]);
        let length = |tick: &Tick| if tick.label.is_some() { 5.0 } else { 2.5 };
        for tick in x_ticks.iter().filter(|_| !panel.x.is_categorical()) {
            let x = tick.place * plot.width;
            lines
                .line([[x, 0.0], [x, length(tick)]])
                .line([[x, plot.height], [x, plot.height - length(tick)]]);
        }
        for tick in y_ticks.iter().filter(|_| !panel.y.is_categorical()) {
            let y = (1.0 - tick.place) * plot.height;
            lines
                .line([[0.0, y], [length(tick), y]])
                .line([[plot.width, y], [plot.width - length(tick), y]]);
        }
        let markup = html! {
            path d=(lines.0) fill="none" stroke="#000" stroke-width="0.8" {}
            (x_labels) (y_labels) (bar) (legend)
            (Setting { size: title_size, ..Setting::LABEL }.write(&panel.title, plot.width / 2.0, -8.0 - legend_room))
        };
        Self {
            markup,
            margins: Margins {
                left: left + 6.0,
                right,
                top: 9.0 + title_room + legend_room,
                bottom,
            },
        }
    }
}

fn labelled(ticks: &[Tick]) -> impl Iterator<Item = (f64, &Text)> {
    ticks
        .iter()
        .filter_map(|tick| Some((tick.place, tick.label.as_ref()?)))
}

fn widest_px(ticks: &[Tick]) -> f64 {
    labelled(ticks)
        .map(|(_, label)| label.width_em() * SMALL_FONT_PX)
        .fold(0.0, f64::max)
}

fn is_crowded(ticks: &[Tick], width: f64) -> bool {
    labelled(ticks).zip(labelled(ticks).skip(1)).any(|(a, b)| {
        (a.0 - b.0).abs() * width < (a.1.width_em() + b.1.width_em()) / 2.0 * SMALL_FONT_PX + 8.0
    })
}

/// The labels of the x axis and the room they take. Crowded ones are slanted.
fn below(plot: &Plot, ticks: &[Tick]) -> (Markup, f64) {
    if !plot.labels_x {
        return (html! {}, 0.0);
    }
    let (setting, room) = match is_crowded(ticks, plot.width) {
        true => (
            Setting {
                degrees: -40.0,
                ..Setting::small("end")
            },
            18.0 + 0.65 * widest_px(ticks),
        ),
        false => (Setting::small("middle"), 18.0),
    };
    let label = &plot.panel.x.label;
    let markup = html! {
        @for (place, text) in labelled(ticks) { (setting.write(text, place * plot.width, plot.height + 16.0)) }
        (Setting::LABEL.write(label, plot.width / 2.0, plot.height + room + 17.0))
    };
    (
        markup,
        room + 6.0 + if label.is_empty() { 0.0 } else { LABEL_ROOM },
    )
}

/// The labels of an upright axis, running outward from `x`, and how far from 0 they reach.
fn beside(ticks: &[Tick], label: &Text, height: f64, x: f64) -> (Markup, f64) {
    let reach = x.abs() + widest_px(ticks);
    let (anchor, label_x) = if x < 0.0 {
        ("end", -reach - 10.0)
    } else {
        ("start", reach + 17.0)
    };
    let size = FONT_PX.min((height + 16.0) / label.width_em()).max(9.0);
    let markup = html! {
        @for (place, text) in labelled(ticks) { (Setting::small(anchor).write(text, x, (1.0 - place) * height + 4.0)) }
        (Setting { size, ..Setting::UPRIGHT_LABEL }.write(label, label_x, height / 2.0))
    };
    (
        markup,
        reach + if label.is_empty() { 0.0 } else { LABEL_ROOM },
    )
}

/// The colour bar of the first layer that has one, and the room it takes.
fn colour_bar(plot: &Plot) -> Option<(Markup, f64)> {
    let (layer, key) = plot
        .panel
        .layers
        .iter()
        .find_map(|layer| Some((layer, layer.key.as_ref()?)))?;
    let ticks = key.axis.ticks(
        plot.key_ends(layer, key),
        (plot.height / 36.0).max(4.0),
        false,
    );
    let (left, right) = (8.0, 19.0);
    let mut lines = Path::default();
    lines.rectangle([left, 0.0], [right, plot.height]);
    for (place, _) in labelled(&ticks) {
        lines.line([right, right + 3.0].map(|x| [x, (1.0 - place) * plot.height]));
    }
    let (labels, reach) = beside(&ticks, &key.axis.label, plot.height, right + GAP);
    let markup = html! {
        g transform={"translate(" (Px(plot.width)) ")"} {
            // Each shade covers the foot of the one before, so no seam shows.
            g class=[key.ramp.class()] {
                @for shade in 0..SHADES {
                    @let top = plot.height * f64::from(shade) / f64::from(SHADES);
                    path d=(Path::default().rectangle([left, top], [right, plot.height]).0)
                        fill=(key.ramp.hex(shade_place(SHADES - 1 - shade))) {}
                }
            }
            path d=(lines.0) fill="none" stroke="#000" stroke-width="0.8" {}
            (labels)
        }
    };
    Some((markup, reach + 10.0))
}
