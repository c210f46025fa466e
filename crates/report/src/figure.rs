//! Figures and their panels.

use crate::binning::Grid;
use crate::layer::Shape;
use crate::{Axis, Colour, Layer, Text, numbers, svg};

/// A pair of axes and the layers drawn on them, first to last.
#[derive(Debug, Clone)]
pub struct Panel {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) title: Text,
    pub(crate) layers: Vec<Layer>,
    pub(crate) height_share: f64,
}

impl Panel {
    /// An empty panel.
    pub fn new(x: impl Into<Axis>, y: impl Into<Axis>) -> Self {
        Self {
            x: x.into(),
            y: y.into(),
            title: Text::default(),
            layers: Vec::new(),
            height_share: 1.0,
        }
    }

    /// Sets the line above the panel.
    pub fn title(self, title: impl Into<Text>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Scales the panel's height, as for residuals under a spectrum.
    pub fn height_share(self, height_share: f64) -> Self {
        Self {
            height_share,
            ..self
        }
    }

    /// Adds a layer on top of the others.
    pub fn with(mut self, mut layer: Layer) -> Self {
        if let Shape::Cloud(points) = &layer.shape {
            layer.shape = Shape::Cells {
                grid: Grid::counting(points, [&self.x, &self.y]),
                decimals: None,
            };
        }
        let is_taken = |colour: &Colour| {
            self.layers
                .iter()
                .any(|other| other.style.colour == Some(*colour))
        };
        let unused = (0..8).map(Colour::nth).find(|colour| !is_taken(colour));
        layer.style.colour = layer.style.colour.or(unused);
        self.layers.push(layer);
        self
    }

    /// Adds several layers.
    pub fn with_all(self, layers: impl IntoIterator<Item = Layer>) -> Self {
        layers.into_iter().fold(self, Self::with)
    }
}

/// Panels in a grid, with a caption.
#[derive(Debug, Clone)]
pub struct Figure {
    pub(crate) name: String,
    pub(crate) caption: Text,
    pub(crate) panels: Vec<Panel>,
    pub(crate) columns: usize,
    pub(crate) panel_size: [f64; 2],
    pub(crate) is_stacked: bool,
}

impl Figure {
    /// An empty figure. `name` is the stem of its file names.
    pub fn new(name: impl Into<String>, caption: impl Into<Text>) -> Self {
        Self {
            name: name.into(),
            caption: caption.into(),
            panels: Vec::new(),
            columns: 2,
            panel_size: [340.0, 250.0],
            is_stacked: false,
        }
    }

    /// Adds a panel after the others, row by row.
    pub fn panel(self, panel: Panel) -> Self {
        self.panels([panel])
    }

    /// Adds several panels.
    pub fn panels(mut self, panels: impl IntoIterator<Item = Panel>) -> Self {
        self.panels.extend(panels);
        self
    }

    /// Sets the number of panels in a row, which is otherwise 2.
    pub fn columns(self, columns: usize) -> Self {
        Self {
            columns: columns.max(1),
            ..self
        }
    }

    /// Puts the panels in one column with one x axis, which the last panel labels.
    pub fn stacked(self) -> Self {
        Self {
            columns: 1,
            is_stacked: true,
            ..self
        }
    }

    /// Sets the size of each panel's frame in pixels, which is otherwise 340 by 250. Text is 13 high.
    pub fn panel_size(self, width: f64, height: f64) -> Self {
        Self {
            panel_size: [width, height],
            ..self
        }
    }

    /// The stem of the figure's file names.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The figure as an SVG document, which can also stand inside HTML.
    pub fn to_svg(&self) -> String {
        svg::figure(self).markup.into_string()
    }

    /// The numbers drawn, as CSV: one row for each point, bin, box or cell.
    pub fn to_csv(&self) -> String {
        numbers::csv(self)
    }
}
