//! One source's X-ray spectra.

use report::{Axis, Colour, Layer, Panel, Text};
use xray_fit::{Curve, Point};

pub(super) const CAPTION: &str = "Count rates less the background, with the best-fit model; dashed curves are its parts. \
    Channels are combined for the plot, so the fit may have used finer bins.";
/// A plot with more bins than this shows no more, and would swell the page.
const MOST_BINS: usize = 300;

/// The spectra with their models, and under them the residuals.
pub(super) fn panels(curves: &[Curve], name: Text) -> [Panel; 2] {
    // The axis stops a little under the model: bins of no counts would stretch it without end.
    let models = || {
        curves
            .iter()
            .flat_map(|curve| &curve.points)
            .map(|point| point.model)
            .filter(|&model| model > 0.0)
    };
    let floor = models()
        .fold(f64::INFINITY, f64::min)
        .max(1e-5 * models().fold(0.0, f64::max))
        / 5.0;
    let energy = || Axis::log("Observed energy (keV)");
    let mut above = Panel::new(
        energy(),
        Axis::log("Rate (counts s^{-1} keV^{-1})").range(floor, f64::NAN),
    )
    .title(name)
    .height_share(0.85);
    let mut below = Panel::new(energy(), "Residual (σ)")
        .height_share(0.32)
        .with(Layer::horizontal(0.0));
    for (index, curve) in curves.iter().enumerate() {
        let bins = combined(&curve.points);
        let x = |bin: &Point| (bin.energy_kev[0] * bin.energy_kev[1]).sqrt();
        let points = |y: fn(&Point) -> [f64; 2]| {
            let ranges = bins
                .iter()
                .map(y)
                .map(|[value, error]| [value - error, value + error]);
            let points = Layer::points(bins.iter().map(|bin| [x(bin), y(bin)[0]])).y_ranges(ranges);
            points
                .x_ranges(bins.iter().map(|bin| bin.energy_kev))
                .size(1.5)
                .colour(Colour::nth(index))
        };
        let file = curve.path.file_name().unwrap_or_default().to_string_lossy();
        let is_first = |label: &'static str| if index == 0 { label } else { "" };
        above = above.with(
            points(|bin| [bin.rate, bin.error]).label(Text::literal(if curves.len() > 1 {
                &file
            } else {
                "Data"
            })),
        );
        above = above.with(
            Layer::line(bins.iter().map(|bin| [x(bin), bin.model]))
                .colour(Colour::Black)
                .size(1.3)
                .label(is_first("Model")),
        );
        for (part, (name, rates)) in curve.components.iter().enumerate() {
            let parts: Vec<_> = curve
                .points
                .iter()
                .zip(rates)
                .map(|(&point, &model)| Point { model, ..point })
                .collect();
            let line = Layer::line(combined(&parts).iter().map(|bin| [x(bin), bin.model]));
            above = above.with(
                line.dashed()
                    .size(1.1)
                    .colour(Colour::nth(curves.len() + part))
                    .label(is_first(name)),
            );
        }
        below = below.with(points(|bin| [bin.residual, 1.0]));
    }
    [above, below]
}

/// The points, with neighbours averaged if there are too many to draw.
fn combined(points: &[Point]) -> Vec<Point> {
    let combine = |group: &[Point]| {
        let width = |point: &Point| point.energy_kev[1] - point.energy_kev[0];
        let total: f64 = group.iter().map(width).sum();
        let mean = |get: fn(&Point) -> f64| {
            group
                .iter()
                .map(|point| get(point) * width(point))
                .sum::<f64>()
                / total
        };
        let edges = || group.iter().flat_map(|point| point.energy_kev);
        Point {
            energy_kev: [
                edges().fold(f64::INFINITY, f64::min),
                edges().fold(0.0, f64::max),
            ],
            rate: mean(|point| point.rate),
            error: group
                .iter()
                .map(|point| (point.error * width(point)).powi(2))
                .sum::<f64>()
                .sqrt()
                / total,
            model: mean(|point| point.model),
            residual: group.iter().map(|point| point.residual).sum::<f64>()
                / (group.len() as f64).sqrt(),
        }
    };
    points
        .chunks(points.len().div_ceil(MOST_BINS).max(1))
        .map(combine)
        .collect()
}
