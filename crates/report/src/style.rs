//! Colours that stay distinct under colour blindness, and marker shapes.

/// A colour of Okabe and Ito's palette, or a place on the viridis scale.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Colour {
    Blue,
    Orange,
    Green,
    Red,
    Purple,
    Sky,
    Black,
    Grey,
    White,
    /// From 0 (dark violet) to 1 (yellow).
    Scale(f64),
}

impl Colour {
    /// The colour of the `index`-th series.
    pub fn nth(index: usize) -> Self {
        use Colour::*;
        [Blue, Orange, Green, Red, Purple, Sky, Black, Grey][index % 8]
    }

    pub(crate) fn hex(self) -> String {
        let named = match self {
            Self::Blue => "#0072b2",
            Self::Orange => "#e69f00",
            Self::Green => "#009e73",
            Self::Red => "#d55e00",
            Self::Purple => "#cc79a7",
            Self::Sky => "#56b4e9",
            Self::Black => "#000000",
            Self::Grey => "#808080",
            Self::White => "#ffffff",
            Self::Scale(place) => return Ramp::Viridis.hex(place),
        };
        named.to_owned()
    }
}

/// A continuous colour scale whose lightness changes one way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ramp {
    Viridis,
    /// Pale to dark, so that lines and points show on top.
    Blues,
}

impl Ramp {
    pub(crate) fn hex(self, place: f64) -> String {
        let stops: &[u32] = match self {
            Self::Viridis => &[
                0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30,
                0xfde725,
            ],
            Self::Blues => &[
                0xc6dbef, 0x9ecae1, 0x6baed6, 0x4292c6, 0x2171b5, 0x08519c, 0x08306b,
            ],
        };
        let scaled = place.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let below = (scaled as usize).min(stops.len() - 2);
        let [r, g, b] = [16, 8, 0].map(|shift| {
            let [from, to] = [below, below + 1].map(|i| f64::from(stops[i] >> shift & 0xff));
            (from + (to - from) * (scaled - below as f64)).round() as u8
        });
        format!("#{r:02x}{g:02x}{b:02x}")
    }

    /// The class by which a dark page finds the ramp that runs from the paper's colour to the ink's.
    pub(crate) fn class(self) -> Option<&'static str> {
        (self == Self::Blues).then_some("ink")
    }

    /// Whether white writing reads better than black at this place.
    pub(crate) fn is_dark(self, place: f64) -> bool {
        (place < 0.55) == (self == Self::Viridis)
    }
}

/// The shape of a point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Marker {
    #[default]
    Circle,
    Square,
    Triangle,
    Diamond,
    Cross,
    /// A bar with an arrow down from it.
    UpperLimit,
    /// A bar with an arrow up from it.
    LowerLimit,
}

impl Marker {
    /// SVG path commands, relative to the point, for a marker of this radius.
    pub(crate) fn outline(self, radius: f64) -> String {
        let (r, d) = (radius, 2.0 * radius);
        match self {
            Self::Circle => format!("m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0z"),
            Self::Square => format!("m-{r} -{r}h{d}v{d}h-{d}z"),
            Self::Triangle => format!("m0 -{}l{r} {d}h-{d}z", 1.25 * r),
            Self::Diamond => format!("m0 -{s}l{s} {s}l-{s} {s}l-{s} -{s}z", s = 1.25 * r),
            Self::Cross => format!("m-{r} -{r}l{d} {d}m0 -{d}l-{d} {d}"),
            Self::UpperLimit => format!("m-{r} 0h{d}m-{r} 0v{d}h-{r}l{r} {r}l{r} -{r}h-{r}"),
            Self::LowerLimit => format!("m-{r} 0h{d}m-{r} 0v-{d}h-{r}l{r} -{r}l{r} {r}h-{r}"),
        }
    }
}

/// How a layer is drawn.
#[derive(Debug, Clone, Default)]
pub(crate) struct Style {
    pub(crate) colour: Option<Colour>,
    pub(crate) marker: Marker,
    pub(crate) dashes: Option<&'static str>,
    pub(crate) size: Option<f64>,
    pub(crate) opacity: Option<f64>,
    pub(crate) open: bool,
}
