//! The figures of `population`.

use obscuration::{
    Class,
    census::{Bin, Share},
    posterior::published_absorbed_share,
};
use pipeline::{Chapter, with_interval};
use report::{Axis, Colour, Figure, Layer, Panel, Table, fixed};

use super::columns::{Status, flags};
use crate::{common::limits::CLASS_NAMES, nh::plot::LOG_LX};

const CURVE_POINTS: u32 = 40;

/// Adds the shares of the bins that have any. `is_corrected` says whether they are those of all AGN.
pub(super) fn draw(chapter: &mut Chapter, bins: &[Bin], is_corrected: bool) {
    let bins: Vec<_> = bins.iter().filter(|bin| flags(bin).has_value()).collect();
    if bins.is_empty() {
        return;
    }
    let slices: Vec<_> = bins.chunk_by(|a, b| a.redshift == b.redshift).collect();
    let panel = |label: &str, share: &dyn Fn(&Bin) -> Share| {
        let layers = slices
            .iter()
            .enumerate()
            .flat_map(|(index, slice)| points(slice, share, index, slices.len()));
        Panel::new(LOG_LX, Axis::linear(label).range(0.0, 1.0)).with_all(layers)
    };
    let curves = slices
        .iter()
        .enumerate()
        .map(|(index, slice)| curve(slice).colour(Colour::nth(index)));
    let (whose, comparison) = match is_corrected {
        true => ("all AGN", ""),
        false => (
            "the detected sources",
            " The curves are for all AGN, so they should lie higher: absorption hides sources from a survey.",
        ),
    };
    let caption = format!(
        "The share of {whose} above 10^{{22}} cm^{{-2}}, with 68 % intervals. Open points rest on the prior. \
        The second panel leaves out the Compton-thick AGN, as the dashed curves of Ueda et al. (2014) do.{comparison}"
    );
    let fraction = Figure::new("obscured_fraction", caption)
        .panel(panel("Obscured fraction", &|bin| bin.obscured))
        .panel(panel("The same below 10^{24} cm^{-2}", &|bin| bin.absorbed).with_all(curves));
    let classes = Class::ALL.map(|class| {
        panel("Share", &|bin| bin.classes[class as usize]).title(CLASS_NAMES[class as usize])
    });
    let row = |bin: &&Bin| {
        let text = |[lo, share, hi]: Share| with_interval(share, [lo, hi]);
        [
            range(bin.redshift),
            range(bin.log_lx),
            fixed(bin.sources, 1),
            text(bin.obscured),
            text(bin.classes[Class::ComptonThick as usize]),
            flags(bin).status().name().to_owned(),
        ]
    };
    let headings = [
        "*z*",
        "log *L*_{X}",
        "Sources",
        "Obscured",
        "Compton-thick",
        "Status",
    ];
    chapter
        .body
        .heading("The obscured fraction")
        .figure(fraction)
        .table(Table::new("", headings).rows(bins.iter().map(row)))
        .figure(
            Figure::new(
                "classes",
                format!("The shares of the four classes among {whose}."),
            )
            .panels(classes),
        );
}

fn range([from, to]: [f64; 2]) -> String {
    format!("{from} – {to}")
}

/// The `index`th of `count` bins of redshift, moved a little aside so that its error bars show.
fn points(slice: &[&Bin], share: &dyn Fn(&Bin) -> Share, index: usize, count: usize) -> Vec<Layer> {
    let along = 0.35 + 0.3 * (index as f64 + 0.5) / count as f64;
    let label = format!("*z* = {}", range(slice[0].redshift));
    let layer = |status: Status| {
        let bins = slice
            .iter()
            .filter(move |bin| flags(bin).status() == status);
        let at = |bin: &&Bin| {
            [
                bin.log_lx[0] + along * (bin.log_lx[1] - bin.log_lx[0]),
                share(bin)[1],
            ]
        };
        bins.clone().next()?;
        let layer = Layer::points(bins.clone().map(at))
            .x_ranges(bins.clone().map(|bin| bin.log_lx))
            .y_ranges(bins.map(|bin| [share(bin)[0], share(bin)[2]]))
            .colour(Colour::nth(index));
        Some(if status == Status::Ok {
            layer
        } else {
            layer.open()
        })
    };
    let mut layers: Vec<_> = [Status::Ok, Status::PriorDominated]
        .into_iter()
        .filter_map(layer)
        .collect();
    layers[0] = layers[0].clone().label(label);
    layers
}

/// Ueda et al.'s share at the mean redshift of the slice's sources.
fn curve(slice: &[&Bin]) -> Layer {
    let sum = |of: fn(&Bin) -> f64| slice.iter().map(|bin| of(bin)).sum::<f64>();
    let redshift = sum(|bin| bin.sources * bin.mean_redshift) / sum(|bin| bin.sources);
    let (from, to) = (slice[0].log_lx[0], slice[slice.len() - 1].log_lx[1]);
    let luminosities = (0..=CURVE_POINTS)
        .map(|step| from + (to - from) * f64::from(step) / f64::from(CURVE_POINTS));
    Layer::line(luminosities.map(|log_lx| [log_lx, published_absorbed_share(log_lx, redshift)]))
        .dashed()
        .size(1.2)
}
