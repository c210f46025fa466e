//! The things that a panel can show.

use crate::binning::{ColourKey, Grid, contour, five_percentiles};
use crate::style::{Ramp, Style};
use crate::{Axis, Bins, Colour, Marker, Text};

/// A sample with more points than this is drawn as a density.
const MOST_POINTS: usize = 2000;

/// One series of a panel: made by a constructor, then adjusted by the other methods.
#[derive(Debug, Clone)]
pub struct Layer {
    pub(crate) shape: Shape,
    pub(crate) label: Text,
    pub(crate) style: Style,
    pub(crate) key: Option<ColourKey>,
}

#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Line(Vec<[f64; 2]>),
    Points(Vec<Point>),
    Band(Vec<[f64; 3]>),
    Steps {
        edges: Vec<f64>,
        heights: Vec<f64>,
    },
    Bars(Vec<f64>),
    Boxes(Vec<[f64; 5]>),
    /// Points that become cells once the panel's axes are known.
    Cloud(Vec<[f64; 2]>),
    Cells {
        grid: Grid,
        decimals: Option<usize>,
    },
    Horizontal(f64),
    Vertical(f64),
    Diagonal(f64),
    Span([f64; 2]),
    Note([f64; 2], Text),
}

/// A point with the ends of its error bars and the value that colours it; NaN where not given.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Point {
    pub(crate) at: [f64; 2],
    pub(crate) x_range: [f64; 2],
    pub(crate) y_range: [f64; 2],
    pub(crate) value: f64,
}

impl Point {
    pub(crate) fn at(at: [f64; 2]) -> Self {
        Self {
            at,
            x_range: [f64::NAN; 2],
            y_range: [f64::NAN; 2],
            value: f64::NAN,
        }
    }
}

impl Layer {
    fn new(shape: Shape) -> Self {
        Self {
            shape,
            label: Text::default(),
            style: Style::default(),
            key: None,
        }
    }

    fn guide(shape: Shape) -> Self {
        Self::new(shape).colour(Colour::Grey).size(1.0).dashed()
    }

    /// A line through `[x, y]` points, broken at NaN.
    pub fn line(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(Shape::Line(points.into_iter().collect()))
    }

    /// A marker at each `[x, y]`.
    pub fn points(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(Shape::Points(points.into_iter().map(Point::at).collect()))
    }

    /// The number of `[x, y]` points in each cell of a grid. The points themselves are not kept.
    pub fn density(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let key = ColourKey {
            axis: Axis::log("Number per cell"),
            ramp: Ramp::Blues,
        };
        Self {
            key: Some(key),
            ..Self::new(Shape::Cloud(points.into_iter().collect()))
        }
    }

    /// Points for a sample of up to 2,000, and a density for a larger one.
    pub fn sample(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let points: Vec<_> = points
            .into_iter()
            .filter(|p| p[0].is_finite() && p[1].is_finite())
            .collect();
        if points.len() > MOST_POINTS {
            Self::density(points)
        } else {
            Self::points(points)
        }
    }

    /// The shaded area between two curves, from `[x, low, high]` rows, broken at NaN.
    pub fn band(rows: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::new(Shape::Band(rows.into_iter().collect()))
    }

    /// The number of values in each bin.
    pub fn histogram(values: &[f64], bins: Bins) -> Self {
        Self::weighted_histogram(values.iter().map(|&value| (value, 1.0)), bins)
    }

    /// The sum of the weights in each bin, from pairs of a value and its weight.
    pub fn weighted_histogram(values: impl Iterator<Item = (f64, f64)>, bins: Bins) -> Self {
        Self::steps(bins.edges(), bins.tally(values))
    }

    /// A histogram that is already binned: one height between each pair of edges.
    pub fn steps(edges: Vec<f64>, mut heights: Vec<f64>) -> Self {
        heights.truncate(edges.len().saturating_sub(1));
        Self::new(Shape::Steps { edges, heights })
    }

    /// One bar for each category of the panel's categorical axis. Several layers stand side by side.
    pub fn bars(lengths: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Shape::Bars(lengths.into_iter().collect()))
    }

    /// One box for each category: the median, the quartiles, and whiskers to 5 and 95 %.
    pub fn boxes<S: AsRef<[f64]>>(samples: impl IntoIterator<Item = S>) -> Self {
        Self::new(Shape::Boxes(
            samples
                .into_iter()
                .map(|s| five_percentiles(s.as_ref()))
                .collect(),
        ))
    }

    /// Coloured cells: `values[y * columns + x]` is centred on (x, y). `key` labels the colour bar.
    pub fn heat_map(columns: usize, values: &[f64], key: impl Into<Text>) -> Self {
        let shape = Shape::Cells {
            grid: Grid::indexed(columns, values),
            decimals: None,
        };
        Self {
            key: Some(ColourKey::viridis(key.into())),
            ..Self::new(shape)
        }
    }

    /// Lines along which values, laid out as for [`Layer::heat_map`], equal each of `levels`.
    pub fn contours(columns: usize, values: &[f64], levels: &[f64]) -> Self {
        Self::line(
            levels
                .iter()
                .flat_map(|&level| contour(columns, values, level)),
        )
        .colour(Colour::White)
        .size(0.8)
    }

    /// A guide across the panel at `y`.
    pub fn horizontal(y: f64) -> Self {
        Self::guide(Shape::Horizontal(y))
    }

    /// A guide down the panel at `x`.
    pub fn vertical(x: f64) -> Self {
        Self::guide(Shape::Vertical(x))
    }

    /// The guide y = x + `offset`; on logarithmic axes the offset is in dex.
    pub fn diagonal(offset: f64) -> Self {
        Self::guide(Shape::Diagonal(offset))
    }

    /// Shading between two values of x.
    pub fn span(from: f64, to: f64) -> Self {
        Self::new(Shape::Span([from, to])).colour(Colour::Grey)
    }

    /// Text centred on a point.
    pub fn note(x: f64, y: f64, text: impl Into<Text>) -> Self {
        Self::new(Shape::Note([x, y], text.into())).colour(Colour::Black)
    }

    /// Names the layer in the legend and in the table of numbers.
    pub fn label(self, label: impl Into<Text>) -> Self {
        Self {
            label: label.into(),
            ..self
        }
    }

    /// Sets the colour; otherwise each series takes the next of the palette.
    pub fn colour(mut self, colour: Colour) -> Self {
        self.style.colour = Some(colour);
        self
    }

    /// Sets the shape of points.
    pub fn marker(mut self, marker: Marker) -> Self {
        self.style.marker = marker;
        self
    }

    /// Leaves points and histograms unfilled.
    pub fn open(mut self) -> Self {
        self.style.open = true;
        self
    }

    /// Dashes a line.
    pub fn dashed(mut self) -> Self {
        self.style.dashes = Some("6 3");
        self
    }

    /// Dots a line.
    pub fn dotted(mut self) -> Self {
        self.style.dashes = Some("1.5 2.5");
        self
    }

    /// Sets a line's width (usually 1.6) or a marker's radius (usually 3), in pixels.
    pub fn size(mut self, pixels: f64) -> Self {
        self.style.size = Some(pixels);
        self
    }

    /// Sets the opacity, from 0 to 1.
    pub fn opacity(mut self, opacity: f64) -> Self {
        self.style.opacity = Some(opacity);
        self
    }

    fn each_point<T>(mut self, items: impl IntoIterator<Item = T>, set: fn(&mut Point, T)) -> Self {
        if let Shape::Points(points) = &mut self.shape {
            points
                .iter_mut()
                .zip(items)
                .for_each(|(point, item)| set(point, item));
        }
        self
    }

    /// Gives points horizontal error bars, as their `[low, high]` ends.
    pub fn x_ranges(self, ends: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.each_point(ends, |point, ends| point.x_range = ends)
    }

    /// Gives points vertical error bars, as their `[low, high]` ends.
    pub fn y_ranges(self, ends: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.each_point(ends, |point, ends| point.y_range = ends)
    }

    /// Colours each point by a value, with a colour bar labelled `key`.
    pub fn coloured_by(self, values: impl IntoIterator<Item = f64>, key: impl Into<Text>) -> Self {
        Self {
            key: Some(ColourKey::viridis(key.into())),
            ..self.each_point(values, |p, value| p.value = value)
        }
    }

    /// Fixes the ends of the colour bar.
    pub fn colour_range(mut self, from: f64, to: f64) -> Self {
        self.key = self.key.map(|key| ColourKey {
            axis: key.axis.range(from, to),
            ..key
        });
        self
    }

    /// Writes each cell's value on a heat map, to so many decimals.
    pub fn annotated(mut self, places: usize) -> Self {
        if let Shape::Cells { decimals, .. } = &mut self.shape {
            *decimals = Some(places);
        }
        self
    }

    /// Scales a histogram's heights to add up to 1.
    pub fn normalised(mut self) -> Self {
        if let Shape::Steps { heights, .. } = &mut self.shape {
            let total = heights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            heights.iter_mut().for_each(|height| *height /= total);
        }
        self
    }
}
