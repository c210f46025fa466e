//! Sentences that several steps' methods share.

use quantities::Cosmology;
use report::Text;
use survey::Foreground;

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

pub(super) fn galactic_column(column: &Foreground) -> Text {
    if !column.is_known() {
        return "The Galactic column was not known, as neither it nor positions were given.".into();
    }
    let map = if column.uses_builtin_map() {
        "; the built-in map is that of HI4PI Collaboration (2016), at 0.9° resolution"
    } else {
        ""
    };
    Text::literal(format!("The Galactic column was {column}{map}."))
}
