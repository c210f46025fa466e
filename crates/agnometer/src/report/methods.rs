//! Sentences that several steps' methods share.

use quantities::Cosmology;
use report::Text;
use survey::{Foreground, ForegroundChoice};

/// What a model was fitted to, in its own words.
pub(super) fn training_data(header: &model_file::Header) -> Text {
    Text::literal(format!(
        "The model was trained on {}.",
        header.training.description.trim_end_matches('.')
    ))
}

pub(super) fn cosmology(cosmology: Cosmology) -> Text {
    let (h0, omega_m) = (cosmology.h0(), cosmology.omega_m());
    format!("Distances assume a flat cosmology with *H*_{{0}} = {h0} km s^{{-1}} Mpc^{{-1}} and Ω_{{M}} = {omega_m}.").into()
}

/// Where a foreground's values came from, to follow its name. `map` names the built-in one.
pub(super) fn origin(foreground: &Foreground, map: &str, unit: &str) -> String {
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

pub(super) fn galactic_column(column: &Foreground) -> Text {
    format!(
        "The Galactic column {}.",
        origin(column, "HI4PI Collaboration (2016)", "cm^{-2}")
    )
    .into()
}

/// Bands as a paper lists them: GALEX FUV, NUV; SDSS u, g.
pub(super) fn band_list(bands: &[&str]) -> String {
    const NEAR_INFRARED: [&str; 3] = ["2mass", "ukidss", "vista"];
    let mut surveys = indexmap::IndexMap::<String, Vec<String>>::new();
    for &name in bands {
        let (survey, band) = name
            .split_once('_')
            .filter(|_| sed::Band::named(name).is_some())
            .unwrap_or(("", name));
        let band = match band {
            "ks" => "Ks".to_owned(),
            _ if NEAR_INFRARED.contains(&survey) || (band.len() > 1 && !survey.is_empty()) => {
                band.to_uppercase()
            }
            _ => band.to_owned(),
        };
        surveys.entry(survey.to_uppercase()).or_default().push(band);
    }
    let groups: Vec<_> = surveys
        .iter()
        .map(|(survey, bands)| format!("{survey} {}", bands.join(", ")).trim().to_owned())
        .collect();
    groups.join("; ")
}
