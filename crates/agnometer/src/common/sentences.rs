//! Sentences that several steps' methods share.

use quantities::Cosmology;
use report::Text;
use survey::{Foreground, ForegroundChoice};

pub(crate) const LOG_NH: &str = "log *N*_{H} (cm^{-2})";

/// What a model was fitted to, in its own words.
pub(crate) fn training_data(header: &model_file::Header) -> Text {
    Text::literal(format!(
        "The model was trained on {}.",
        header.training.description.trim_end_matches('.')
    ))
}

pub(crate) fn cosmology(cosmology: Cosmology) -> Text {
    let (h0, omega_m) = (cosmology.h0(), cosmology.omega_m());
    format!("Distances assume a flat cosmology with *H*_{{0}} = {h0} km s^{{-1}} Mpc^{{-1}} and Ω_{{M}} = {omega_m}.").into()
}

/// Where a foreground's values came from, to follow its name. `map` names the built-in one.
pub(crate) fn origin(foreground: &Foreground, map: &str, unit: &str) -> String {
    let built_in = format!("the map of {map} at 0.9° resolution");
    match foreground.sources() {
        (ForegroundChoice::Fixed(value), ..) => format!(
            "was set to {} {unit} for all sources",
            report::significant(*value)
        ),
        (_, false, false) => "was not known, as neither it nor positions were given".to_owned(),
        (ForegroundChoice::Map(_), ..) => {
            "was read from a HEALPix map supplied for the purpose".to_owned()
        }
        (_, true, false) => "was taken from the catalogue".to_owned(),
        (_, true, true) => format!("was taken from the catalogue, or else from {built_in}"),
        (_, false, true) => format!("was read from {built_in}"),
    }
}

pub(crate) fn galactic_column(column: &Foreground) -> Text {
    format!(
        "The Galactic column {}.",
        origin(column, "HI4PI Collaboration (2016)", "cm^{-2}")
    )
    .into()
}
