//! The methods paragraph of a column density.

use obscuration::{Method, Prior};
use report::Text;

use super::read::AgnColumns;
use crate::common::sentences;

/// What a method does, and with which measurements.
pub(super) fn method_sentences(
    method: Method,
    columns: &AgnColumns,
    prior: Prior,
    cosmology: quantities::Cosmology,
) -> Vec<Text> {
    let sentence = match method {
        Method::Posterior => return posterior_sentences(columns, prior, cosmology),
        Method::Silver => {
            "Column densities come from a multiple linear regression, following Silver et al. (2023)."
        }
        Method::Asmus => {
            "Column densities come from the ratio of the 12 µm to the observed 2–10 keV flux, by the relation of \
            Asmus et al. (2015), which is meant for log *N*_{H} above 22.8."
        }
        Method::Pfeifle => {
            "Column densities come from the ratio of the observed 2–10 keV to the 12 µm flux, by the relation of \
            Pfeifle et al. (2022), which is meant for log *N*_{H} above 22.5."
        }
    };
    vec![sentence.into()]
}

fn posterior_sentences(
    columns: &AgnColumns,
    prior: Prior,
    cosmology: quantities::Cosmology,
) -> Vec<Text> {
    let names: Vec<_> = columns
        .observables()
        .iter()
        .map(|observable| observable.name.as_str())
        .collect();
    let mut sentences = vec![
        Text::from("Each column density is the median of a posterior over log *N*_{H}, with its 90 % interval, given ")
            .then(Text::literal(format!("those of {} that the source has.", names.join(", ")))),
        "The likelihood folds an absorbed, cut-off power law with Compton losses, scattered light, reflection and a soft excess \
        through each instrument's response, and is marginalised over the spectra and variability of a population of AGN. \
        Cross-sections are those of Verner et al. (1996), with the abundances of Anders & Grevesse (1989).".into(),
        sentences::galactic_column(&columns.nh_gal),
    ];
    if names.iter().any(|name| name.starts_with("wise_")) {
        sentences.push("The mid-infrared predicts the intrinsic X-ray luminosity by a relation that bends as in Stern (2015).".into());
    }
    sentences.push("Intrinsic luminosities, in rest-frame 2–10 keV, are medians of the same posterior, with 68 % intervals.".into());
    sentences.push(sentences::cosmology(cosmology));
    sentences.push(match prior {
        Prior::Population => "The prior weights each column by the space density of AGN with that column and with the intrinsic \
            luminosity that it implies, at the source's redshift (Ueda et al. 2014). For a source without a flux it is the \
            training sample's distribution of columns.".into(),
        Prior::Trained => "The prior is the training sample's distribution of columns.".into(),
        Prior::Flat => "The prior is flat in log *N*_{H} from 20 to 25.".into(),
        Prior::Shares(_) => format!(
            "The prior gives the four classes, by rising column, the shares {}.",
            prior.to_string().replace(',', ", ")
        )
        .into(),
    });
    sentences
}
