//! One quasar's SED.

use bolometric::{BandPoint, BandUse, CurvePoint, Method, SourceSed};
use quantities::Spectral;
use report::{Axis, Colour, Layer, Marker, Panel, Text};

pub(crate) const LOG_LBOL: &str = "log *L*_{bol} (erg s^{-1})";

/// Bands are named only if no more than this many are drawn.
const MOST_NAMES: usize = 24;

pub(crate) fn caption(method: Method) -> &'static str {
    match method {
        Method::Decompose => {
            "The rest-frame SED and its likeliest parts. Open circles are the catalogue's values, and filled ones the same without \
            the Milky Way's dust and intergalactic absorption. They keep their emission lines, which the curves lack."
        }
        _ => {
            "The rest-frame SED, host included. Open circles are the catalogue's values, and filled \
            ones the same after the corrections. The curve is solid among the bands used and dashed where it is predicted."
        }
    }
}

pub(super) fn axes() -> Panel {
    Panel::new(
        Axis::log("Rest wavelength (Å)"),
        "log *νL*_{ν} (erg s^{-1})",
    )
}

/// The panel of a source, unless it has nothing to draw.
pub(crate) fn panel(sed: &SourceSed) -> Option<Panel> {
    let mut layers = curves(sed);
    let of = |usage, value: fn(&BandPoint) -> f64| {
        let used = sed.bands.iter().filter(|band| band.usage == usage);
        let bands: Vec<_> = used.filter(|band| value(band).is_finite()).collect();
        let points = bands.iter().map(|band| [band.wavelength_aa, value(band)]);
        (!bands.is_empty()).then(|| (Layer::points(points), bands.clone()))
    };
    let mut add = |layer: Layer, colour, label| layers.push(layer.colour(colour).label(label));
    if let Some((points, _)) = of(BandUse::Detection, |band| band.log_observed) {
        add(points.open().size(3.75), Colour::Black, "Observed");
    }
    if let Some((points, bands)) = of(BandUse::Detection, |band| band.log_corrected) {
        let ends =
            |band: &&BandPoint| [-1.0, 1.0].map(|side| band.log_corrected + side * band.error_dex);
        add(
            points.y_ranges(bands.iter().map(ends)).size(2.5),
            Colour::Red,
            "Corrected",
        );
    }
    if let Some((points, _)) = of(BandUse::UpperLimit, |band| band.log_corrected) {
        add(
            points.marker(Marker::UpperLimit),
            Colour::Red,
            "Upper limit",
        );
    }
    for (usage, marker, colour, label) in [
        (BandUse::Rejected, Marker::Cross, Colour::Purple, "Rejected"),
        (BandUse::LeftOut, Marker::Triangle, Colour::Grey, "Not used"),
    ] {
        if let Some((points, _)) = of(usage, |band| band.log_observed) {
            add(points.marker(marker).open(), colour, label);
        }
    }
    layers.extend(names(sed));
    if !layers.is_empty() && sed.measured_log_l2kev.is_finite() {
        let point = [Spectral::from_kev(2.0).angstrom(), sed.measured_log_l2kev];
        layers.push(
            Layer::points([point])
                .marker(Marker::Square)
                .colour(Colour::Red)
                .label("2 keV"),
        );
    }
    (!layers.is_empty()).then(|| axes().with_all(layers))
}

fn curves(sed: &SourceSed) -> Vec<Layer> {
    // Far below the bands, a dusty source's ultraviolet would only stretch the axis.
    let bands = sed.bands.iter().map(|band| band.log_corrected);
    let faintest = bands.fold(f64::INFINITY, f64::min) - 1.0;
    let is_hidden =
        |point: &CurvePoint| point.wavelength_aa > 900.0 && point.log_luminosity < faintest;
    let curve = &sed.curve[sed.curve.iter().take_while(|it| is_hidden(it)).count()..];
    let mut layers = Vec::new();
    if curve.iter().any(|point| point.error_dex > 0.0) {
        let ends = |p: &CurvePoint| {
            [
                p.wavelength_aa,
                p.log_luminosity - p.error_dex,
                p.log_luminosity + p.error_dex,
            ]
        };
        layers.push(
            Layer::band(curve.iter().map(ends))
                .colour(Colour::Blue)
                .label("68 % range"),
        );
    }
    let mut add = |value: &dyn Fn(usize) -> Option<f64>, style: fn(Layer) -> Layer| {
        if (0..curve.len()).any(|i| value(i).is_some()) {
            layers.push(style(Layer::line(
                (0..curve.len()).map(|i| [curve[i].wavelength_aa, value(i).unwrap_or(f64::NAN)]),
            )));
        }
    };
    add(
        &|i| curve[i].observed.then_some(curve[i].log_luminosity),
        |line| line.colour(Colour::Blue).label("SED"),
    );
    // The dashes run one point into the solid part, so that the two meet.
    let is_predicted = |i: usize| {
        curve[i.saturating_sub(1)..curve.len().min(i + 2)]
            .iter()
            .any(|point| !point.observed)
    };
    add(
        &|i| is_predicted(i).then_some(curve[i].log_luminosity),
        |line| line.colour(Colour::Blue).dashed().label("Predicted"),
    );
    // Where the host is far below the SED, it would only stretch the axis.
    let floor = curve
        .iter()
        .map(|point| point.log_luminosity)
        .fold(f64::INFINITY, f64::min)
        - 0.5;
    add(
        &|i| Some(curve[i].log_host).filter(|&host| host > floor),
        |line| line.colour(Colour::Green).dotted().label("Host"),
    );
    add(
        &|i| Some(curve[i].log_nucleus_seen).filter(|&seen| seen > floor),
        |line| {
            line.colour(Colour::Orange)
                .size(1.2)
                .label("Nucleus, as seen")
        },
    );
    let is_dimmed = curve
        .iter()
        .any(|p| p.log_nucleus > p.log_nucleus_seen + 0.02);
    add(&|i| is_dimmed.then_some(curve[i].log_nucleus), |line| {
        line.colour(Colour::Orange)
            .size(1.2)
            .dashed()
            .label("Before dust")
    });
    layers
}

/// Each band's name without its survey, above and below the points in turn.
fn names(sed: &SourceSed) -> Vec<Layer> {
    let drawn = |band: &&BandPoint| band.log_corrected.is_finite();
    let bands: Vec<_> = sed.bands.iter().filter(drawn).collect();
    let values = || bands.iter().map(|band| band.log_corrected);
    let curves = sed
        .curve
        .iter()
        .flat_map(|point| [point.log_nucleus, point.log_luminosity]);
    let span = curves.chain(values()).fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min);
    let note = |(band, side): (&&BandPoint, f64)| {
        let name = band.band.name();
        let name = name.split_once('_').map_or(name, |(_, own)| own);
        let name = match name.len() > 1 || band.band.wavelength_aa() > 1e4 {
            true => name.to_uppercase(),
            false => name.to_owned(),
        };
        Layer::note(
            band.wavelength_aa,
            band.log_corrected + side * 0.075 * (span + 0.8),
            Text::literal(name),
        )
    };
    let sides = [1.0, -1.0].into_iter().cycle();
    let named = bands
        .iter()
        .zip(sides)
        .filter(|_| bands.len() <= MOST_NAMES);
    named.map(note).collect()
}
