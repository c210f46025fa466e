//! How the sources were selected: the band, and the survey's area against flux.

use obscuration::{Kind, Observable, census::Area, posterior};
use pipeline::{Blame, Context, Input, Result, Stream, Summary, refuse};

use crate::{AgnColumns, common};

/// Far more than any curve needs.
const MOST_ROWS: usize = 100_000;

/// The curve, and the place among the catalogue's measurements of the one that it is for.
pub(super) fn area(
    input: &Input,
    columns: &AgnColumns,
    (model, cosmology): (&posterior::Model, quantities::Cosmology),
    context: &Context,
    summary: &mut Summary,
) -> Result<(Area, usize)> {
    let stream = context.open(input)?;
    let layout = common::layout(&stream)?;
    let fluxes = || {
        columns
            .observables()
            .iter()
            .enumerate()
            .filter(|(_, it)| it.kev().is_some())
    };
    let mut found = Vec::new();
    for (place, observable) in fluxes() {
        found.extend(
            layout
                .column(&observable.name)
                .in_data(&stream)?
                .map(|column| (place, observable, column)),
        );
    }
    let areas: Vec<_> = stream
        .names()
        .filter(|name| spelling::name_key(name).starts_with("area"))
        .collect();
    let ([(place, observable, flux)], [area]) = (&found[..], &areas[..]) else {
        let names: Vec<_> = fluxes().map(|(_, it)| it.name.as_str()).collect();
        return Err(stream.blame(format!(
            "it needs one column `area`, and one for the band in which the sources were selected, named as one of {}",
            names.join(", ")
        )));
    };
    let area = layout.named(area).in_data(&stream)?;
    let mut curve = Vec::new();
    for batch in stream.batches()? {
        let batch = batch?;
        for point in flux
            .read(&batch)
            .value
            .into_iter()
            .zip(area.read(&batch).value)
        {
            if (point.0 + point.1).is_nan() {
                return Err(stream.blame(format!(
                    "row {} has no usable flux or area; give the fluxes themselves, not their logarithms",
                    curve.len() + 1
                )));
            } else if curve.len() == MOST_ROWS {
                return Err(stream.blame(format!("a curve has at most {MOST_ROWS} rows")));
            }
            curve.push(point.into());
        }
    }

    summary.note(
        "selection",
        format!(
            "corrected with the area against {} in {stream}",
            observable.name
        ),
    );
    let area = Area::new(model, cosmology, observable, &curve).in_data(&stream)?;
    Ok((area, *place))
}

/// The catalogue's fluxes and count rates, by their claim to have selected its sources: the one
/// `named`, then those that most of the first rows have, and among equals the hardest.
pub(super) fn bands(
    named: Option<&str>,
    columns: &AgnColumns,
    stream: &Stream,
    summary: &mut Summary,
) -> Result<Vec<usize>> {
    let (observables, sample) = (
        columns.observables(),
        columns.read(&stream.sample()?).catalog,
    );
    let is_named = |index: usize| {
        named.is_some_and(|name| spelling::name_key(name) == observables[index].name)
    };
    let claim = |&index: &usize| {
        let listed = sample
            .sources()
            .filter(|source| source.measurements[index].value > 0.0)
            .count();
        let [low, high] = observables[index].kev().unwrap_or_default();
        (is_named(index), listed, high, -low)
    };
    // The rates of a monitor may be on any scale.
    let is_flux = |it: &Observable| {
        it.kev().is_some() && !(it.is_bat() && matches!(it.kind, Kind::Rate { .. }))
    };
    let mut bands: Vec<usize> = (0..observables.len())
        .filter(|&index| is_flux(&observables[index]))
        .collect();
    bands.sort_by(|a, b| claim(b).partial_cmp(&claim(a)).unwrap_or(a.cmp(b)));
    let names: Vec<_> = bands
        .iter()
        .map(|&index| observables[index].name.as_str())
        .collect();
    if let Some(name) = named.filter(|_| !bands.first().is_some_and(|&first| is_named(first))) {
        refuse!("selected_by", "`{name}` is not one of {}", names.join(", "));
    }
    summary.note(
        "selection",
        "not corrected, so the shares are those of the detected sources; --area corrects it",
    );
    summary.note("selected by", names.join(", else "));
    Ok(bands)
}
