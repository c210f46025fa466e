//! One AGN's column density.

use obscuration::{
    Class, Estimate,
    grid::{CEILING, CELLS, EDGES, FLOOR},
    posterior::{Contribution, Posterior},
};
use report::{Axis, Colour, Layer, Panel, Text};

use crate::common::sentences::LOG_NH;

pub(crate) const LOG_LX: &str = "log *L*_{2–10 keV} (erg s^{-1})";

pub(super) const POSTERIOR_CAPTION: &str = "Above, the posterior; the end bins hold all lower and all higher columns. Below, \
    the likelihood of all the measurements, and what each of the most telling adds to the others.";
pub(super) const METHODS_CAPTION: &str =
    "The estimate with its 90 % interval, where it has one. Grey lines part the four classes.";

/// The width given to the two end cells, which have none of their own.
const END_WIDTH_DEX: f64 = 0.25;
/// More curves than this cannot be told apart.
const MOST_CURVES: usize = 5;

pub(crate) fn class_edges() -> [Layer; 3] {
    Class::EDGES.map(|edge| Layer::vertical(edge).dotted())
}

fn edges() -> Vec<f64> {
    let mut edges = EDGES.to_vec();
    (edges[0], edges[CELLS]) = (FLOOR - END_WIDTH_DEX, CEILING + END_WIDTH_DEX);
    edges
}

/// Each cell's share as a density, so that areas are probabilities.
fn density(shares: &[f64; CELLS]) -> Layer {
    let edges = edges();
    let heights = shares
        .iter()
        .zip(edges.windows(2))
        .map(|(share, cell)| share / (cell[1] - cell[0]))
        .collect();
    Layer::steps(edges, heights)
}

fn curve(values: &[f64; CELLS]) -> Layer {
    Layer::line(
        edges()
            .windows(2)
            .zip(values)
            .map(|(cell, &value)| [(cell[0] + cell[1]) / 2.0, value]),
    )
}

/// The posterior, and under it the likelihoods.
pub(crate) fn posterior_panels(posterior: &Posterior, name: Text) -> [Panel; 2] {
    let x = || Axis::linear(LOG_NH).range(FLOOR - END_WIDTH_DEX, CEILING + END_WIDTH_DEX);
    let Estimate {
        log_nh_lo,
        log_nh_hi,
        ..
    } = posterior.estimate;
    let from = if log_nh_lo <= FLOOR {
        FLOOR - END_WIDTH_DEX
    } else {
        log_nh_lo
    };
    let to = if log_nh_hi >= CEILING {
        CEILING + END_WIDTH_DEX
    } else {
        log_nh_hi
    };
    let above = Panel::new(x(), "Probability (dex^{-1})")
        .title(name)
        .height_share(0.6)
        .with_all(
            from.is_finite()
                .then(|| Layer::span(from, to).label("90 % interval")),
        )
        .with_all(class_edges())
        .with(
            density(&posterior.probability)
                .colour(Colour::Blue)
                .label("Posterior"),
        )
        .with(
            density(&posterior.prior)
                .open()
                .dashed()
                .size(1.0)
                .colour(Colour::Black)
                .label("Prior"),
        );

    // A curve that rules out more of the prior tells more.
    let kept = |part: &Contribution| {
        part.likelihood
            .iter()
            .zip(&posterior.prior)
            .map(|(l, p)| l * p)
            .sum::<f64>()
    };
    let mut parts: Vec<_> = posterior.contributions.iter().collect();
    parts.sort_by(|a, b| kept(a).total_cmp(&kept(b)));
    let parts = parts
        .iter()
        .take(MOST_CURVES)
        .zip(1..)
        .map(|(part, index)| {
            let line = curve(&part.likelihood).colour(Colour::nth(index)).size(1.3);
            let name = Text::literal(&part.name);
            if part.is_limit {
                line.dashed().label(name.then(" (limit)"))
            } else {
                line.label(name)
            }
        });
    let below = Panel::new(x(), Axis::linear("Relative likelihood").range(0.0, 1.08))
        .height_share(0.5)
        .with_all(class_edges())
        .with(
            curve(&posterior.likelihood)
                .colour(Colour::Black)
                .size(2.2)
                .label("All"),
        )
        .with_all(parts);
    [above, below]
}

/// Named estimates as points, for the methods that have no posterior.
pub(super) fn methods_panel(estimates: &[(&str, [f64; 3])]) -> Panel {
    let points = estimates
        .iter()
        .zip(0..)
        .map(|((_, [value, ..]), place)| [*value, f64::from(place)]);
    let names = Axis::categories("", estimates.iter().map(|estimate| estimate.0));
    Panel::new(LOG_NH, names)
        .height_share(0.2 + 0.1 * estimates.len() as f64)
        .with_all([FLOOR, CEILING].map(|end| Layer::vertical(end).opacity(0.0)))
        .with_all(class_edges())
        .with(Layer::points(points).x_ranges(estimates.iter().map(|&(_, [_, lo, hi])| [lo, hi])))
}
