//! Paths and text in pixels.

use std::fmt::{self, Write};

use maud::{Markup, Render, html};

use crate::Text;
use crate::text::{Face, SCRIPT_SCALE};

/// The size of axis labels and titles.
pub(super) const FONT_PX: f64 = 13.0;
/// The size of tick labels, legends and notes.
pub(super) const SMALL_FONT_PX: f64 = 11.5;

/// A length, written to a tenth of a pixel.
#[derive(Clone, Copy)]
pub(super) struct Px(pub(super) f64);

impl fmt::Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 10.0).round() / 10.0 + 0.0)
    }
}

impl Render for Px {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&self.to_string());
    }
}

/// The `d` attribute of a path.
#[derive(Default)]
pub(super) struct Path(pub(super) String);

impl Path {
    /// Adds a line through the points, broken wherever one is NaN.
    pub(super) fn line(&mut self, points: impl IntoIterator<Item = [f64; 2]>) -> &mut Self {
        let mut command = 'M';
        for [x, y] in points {
            if x.is_nan() || y.is_nan() {
                command = 'M';
            } else {
                // Writing to a string cannot fail.
                let _ = write!(self.0, "{command}{} {}", Px(x), Px(y));
                command = 'L';
            }
        }
        self
    }

    /// Adds the rectangle between two opposite corners.
    pub(super) fn rectangle(&mut self, [x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> &mut Self {
        if !(x0 + y0 + x1 + y1).is_nan() {
            let _ = write!(
                self.0,
                "M{} {}H{}V{}H{}z",
                Px(x0),
                Px(y0),
                Px(x1),
                Px(y1),
                Px(x0)
            );
        }
        self
    }

    /// Adds an outline, given in relative commands, at a point.
    pub(super) fn stamp(&mut self, at: [f64; 2], outline: &str) -> &mut Self {
        if !(at[0] + at[1]).is_nan() {
            self.line([at]).0.push_str(outline);
        }
        self
    }
}

/// Where and how a text is set.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub(super) size: f64,
    pub(super) anchor: &'static str,
    pub(super) degrees: f64,
}

impl Setting {
    pub(super) const LABEL: Self = Self {
        size: FONT_PX,
        anchor: "middle",
        degrees: 0.0,
    };
    pub(super) const UPRIGHT_LABEL: Self = Self {
        degrees: -90.0,
        ..Self::LABEL
    };

    pub(super) const fn small(anchor: &'static str) -> Self {
        Self {
            size: SMALL_FONT_PX,
            anchor,
            degrees: 0.0,
        }
    }

    /// The text with its baseline through (x, y). Scripts shift by `dy`, which every viewer knows.
    pub(super) fn write(self, text: &Text, x: f64, y: f64) -> Markup {
        let drop = |face| match face {
            Face::Subscript => 0.25 * self.size,
            Face::Superscript => -0.4 * self.size,
            Face::Plain | Face::Italic => 0.0,
        };
        let turn =
            (self.degrees != 0.0).then(|| format!("rotate({} {} {})", self.degrees, Px(x), Px(y)));
        let before = |i: usize| i.checked_sub(1).map_or(0.0, |i| drop(text.0[i].face));
        html! {
            @if !text.is_empty() {
                text x=(Px(x)) y=(Px(y)) font-size=(Px(self.size)) text-anchor=(self.anchor) transform=[turn]
                    xml:space="preserve" {
                    @for (i, run) in text.0.iter().enumerate() {
                        @let shift = drop(run.face) - before(i);
                        @if run.face == Face::Plain && shift == 0.0 {
                            (run.text)
                        } @else {
                            tspan dy=[(shift != 0.0).then_some(Px(shift))]
                                font-size=[(drop(run.face) != 0.0).then_some(Px(SCRIPT_SCALE * self.size))]
                                font-style=[(run.face == Face::Italic).then_some("italic")] { (run.text) }
                        }
                    }
                }
            }
        }
    }
}
