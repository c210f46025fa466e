//! A panel with its ranges settled: the map from data to pixels.

use crate::axis::Extent;
use crate::binning::ColourKey;
use crate::layer::Shape;
use crate::numbers::rows;
use crate::{Figure, Layer, Panel};

pub(super) struct Plot<'a> {
    pub(super) panel: &'a Panel,
    pub(super) width: f64,
    pub(super) height: f64,
    /// The ends of each axis on its even scale, left to right and bottom to top.
    pub(super) x_ends: [f64; 2],
    pub(super) y_ends: [f64; 2],
    /// False for the upper panels of a stack.
    pub(super) labels_x: bool,
}

impl<'a> Plot<'a> {
    pub(super) fn all(figure: &'a Figure) -> Vec<Self> {
        let plot = |(index, panel): (usize, &'a Panel)| {
            let sharing = if figure.is_stacked {
                &figure.panels[..]
            } else {
                std::slice::from_ref(panel)
            };
            let mut y_ends = panel.y.ends(extent(std::slice::from_ref(panel), 1));
            if panel.y.is_categorical() {
                y_ends.reverse();
            }
            Self {
                panel,
                width: figure.panel_size[0],
                height: (figure.panel_size[1] * panel.height_share).round(),
                x_ends: sharing[sharing.len() - 1].x.ends(extent(sharing, 0)),
                y_ends,
                labels_x: !figure.is_stacked || index + 1 == figure.panels.len(),
            }
        };
        figure.panels.iter().enumerate().map(plot).collect()
    }

    /// The pixel of a point given on the axes' even scales.
    pub(super) fn even_pixel(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let place =
            |value: f64, [from, to]: [f64; 2]| ((value - from) / (to - from)).clamp(-50.0, 50.0);
        [
            self.width * place(x, self.x_ends),
            self.height * (1.0 - place(y, self.y_ends)),
        ]
    }

    /// The pixel of a data point; far outside the frame for zero on a logarithmic axis.
    pub(super) fn pixel(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.even_pixel([self.panel.x.forward(x), self.panel.y.forward(y)])
    }

    /// The pixel of a value at a place along the categorical axis.
    pub(super) fn category_pixel(&self, place: f64, value: f64) -> [f64; 2] {
        self.pixel(if self.panel.y.is_categorical() {
            [value, place]
        } else {
            [place, value]
        })
    }

    /// Whether the values along the x and y axes are all counts, which want whole-numbered ticks.
    pub(super) fn counts(&self) -> [bool; 2] {
        let mut lengths = self
            .panel
            .layers
            .iter()
            .filter_map(|layer| match &layer.shape {
                Shape::Steps {
                    heights: lengths, ..
                }
                | Shape::Bars(lengths) => Some(lengths),
                _ => None,
            })
            .peekable();
        let whole =
            lengths.peek().is_some() && lengths.flatten().all(|length| length.fract() == 0.0);
        [
            whole && self.panel.y.is_categorical(),
            whole && !self.panel.y.is_categorical(),
        ]
    }

    /// The ends of a layer's colour bar, on its even scale.
    pub(super) fn key_ends(&self, layer: &Layer, key: &ColourKey) -> [f64; 2] {
        let mut extent = Extent::EMPTY;
        rows(self.panel, layer)
            .iter()
            .for_each(|row| extent.include(key.axis.forward(row.value), true));
        if key.axis.scale == crate::axis::Scale::Log {
            // Counts run from 1 to at least 10.
            [0.0, 1.0]
                .into_iter()
                .for_each(|end| extent.include(end, true));
        }
        key.axis.ends(extent)
    }
}

/// What the panels' layers span along x (0) or y (1).
fn extent(panels: &[Panel], along: usize) -> Extent {
    let mut extent = Extent::EMPTY;
    for panel in panels {
        let axis = [&panel.x, &panel.y][along];
        for layer in &panel.layers {
            let mut include = |value: f64, tight: bool| extent.include(axis.forward(value), tight);
            match (&layer.shape, along) {
                (Shape::Cells { grid, .. }, _) => {
                    [&grid.x_edges, &grid.y_edges][along]
                        .iter()
                        .for_each(|&edge| include(edge, true));
                    continue;
                }
                (Shape::Steps { .. }, 1) | (Shape::Bars(_), _) => include(0.0, true),
                (&Shape::Horizontal(at), 1) | (&Shape::Vertical(at), 0) => include(at, false),
                (Shape::Note(at, _), _) => include(at[along], false),
                _ => {}
            }
            let tight = along == 0 && matches!(layer.shape, Shape::Line(_) | Shape::Band(_));
            let is_drawn = |at: [f64; 2]| {
                !matches!(layer.shape, Shape::Line(_) | Shape::Points(_))
                    || !(at[0] + at[1]).is_nan()
            };
            for row in rows(panel, layer).iter().filter(|row| is_drawn(row.at)) {
                let [lo, hi] = [row.x_range, row.y_range][along];
                [row.at[along], lo, hi]
                    .into_iter()
                    .for_each(|value| include(value, tight));
            }
        }
    }
    extent
}
