//! The methods paragraph of a luminosity.

use bolometric::{Method, Settings};
use quantities::SpectralRange;
use report::Text;
use sed::Igm;

use super::{job::LbolJob, read::QuasarColumns};
use crate::common::sentences;

impl LbolJob<'_> {
    pub(super) fn methods(&self) -> Vec<Text> {
        let mut sentences = photometry_methods(&self.columns, self.settings, self.method);
        let is_refitted = match self.method {
            Method::Bc => self.settings.refitted_corrections,
            _ => !self.settings.printed_regressions,
        };
        let source = if is_refitted || self.model.published_relations().is_none() {
            "fitted to the model's training sample"
        } else {
            "as Chen et al. (2025) published it"
        };
        sentences.push(match self.method {
            Method::Decompose => format!("Each SED was fitted with a nucleus behind a screen of dust{}, and the luminosity is that of the nucleus \
                before the dust. The nuclei follow a normal distribution over the SEDs of type 1 quasars, continued from 912 Å to 0.2 keV by a power law. \
                The dust follows Temple et al. (2021) in the ultraviolet and levels off in the mid-infrared. The 68 % intervals cover noise, \
                variability and the fitted parts, but not the orientation of the disc or the unseen shape of the extreme ultraviolet.",
                if self.settings.corrections.host { " plus a host galaxy made from the stellar populations of Conroy et al. (2009)" } else { "" }).into(),
            Method::Posterior => "The SED was integrated where it was observed. The rest was predicted, given the observed bands, \
                luminosity and redshift, from a Gaussian mixture over the SEDs of type 1 quasars. The 68 % intervals cover noise, \
                variability and the predicted parts, but not the orientation of the disc or the unseen shape of the extreme ultraviolet.".into(),
            Method::Integrate => "Following Chen et al. (2025), the bands were joined by power laws, continued to 0.2 keV, and integrated.".into(),
            Method::Som => "Following Chen et al. (2025), gaps in each SED were filled from its nearest neighbours, \
                and the luminosity was read from its cell on a self-organising map.".into(),
            Method::Bc => format!("Each luminosity is a monochromatic one times a bolometric correction, {source}.").into(),
            Method::Regression => format!("Each luminosity comes from a regression on monochromatic luminosities, {source}.").into(),
        });
        sentences.push(
            "Where no X-ray luminosity was given, that at 2 keV follows Steffen et al. (2006)."
                .into(),
        );
        sentences.push(sentences::training_data(self.model.header()));
        if self.settings.anisotropy {
            sentences.push("Luminosities were multiplied by 0.75 for the anisotropy of the disc (Nemmen & Brotherton 2010).".into());
        }
        if self.columns.has_mass() {
            sentences.push(
                "Eddington ratios take *L*_{Edd} = 1.3×10^{38} erg s^{-1} per solar mass.".into(),
            );
        }
        sentences
    }
}

/// The bands, the range, the cosmology and each correction.
pub(super) fn photometry_methods(
    columns: &QuasarColumns,
    settings: &Settings,
    method: Method,
) -> Vec<Text> {
    let ends = [settings.range.log_red_aa(), settings.range.log_blue_aa()]
        .map(|log| quantities::Spectral::from_angstrom(10f64.powf(log)));
    let range = SpectralRange::between(ends[0], ends[1]).to_string();
    let range = [(":", " to "), ("um", " µm"), ("A", " Å"), ("keV", " keV")]
        .iter()
        .fold(range, |text, (from, to)| text.replace(from, to));
    let bands: Vec<_> = columns.bands.iter().map(|band| band.band.name()).collect();
    let mut sentences = vec![
        Text::literal(format!(
            "Bolometric luminosities cover rest {range}, and come from photometry in {}.",
            band_list(&bands)
        )),
        sentences::cosmology(settings.cosmology),
    ];
    if columns
        .reddening
        .as_ref()
        .is_some_and(|reddening| !reddening.is_known())
    {
        sentences.push(
            "Galactic extinction was not corrected, as no reddening or positions were given."
                .into(),
        );
    } else if let Some(reddening) = &columns.reddening {
        let from_galex = if bands.iter().any(|band| band.starts_with("galex")) {
            " and Yuan et al. (2013)"
        } else {
            ""
        };
        let origin = sentences::origin(reddening, "Schlegel et al. (1998)", "mag");
        sentences.push(format!(
            "Galactic extinction was removed with the coefficients of Schlafly & Finkbeiner (2011){from_galex}, or else the law of \
             Fitzpatrick (1999). *E*(*B* − *V*) {origin}."
        ).into());
    }
    let absorbers = match settings.igm {
        Igm::HaardtMadau2012 => "the absorbers of Haardt & Madau (2012)",
        Igm::Inoue2014 => "the model of Inoue et al. (2014)",
        Igm::Custom(_) => "a table of absorbers supplied for the purpose",
    };
    let (applied, is_decomposed) = (settings.corrections, method == Method::Decompose);
    let corrections = [
        (
            applied.igm,
            "intergalactic absorption",
            format!(
                "Each band was corrected for the mean intergalactic transmission, from {absorbers}."
            ),
        ),
        (
            applied.lines,
            "emission lines",
            format!(
                "Broad emission lines were {} with the equivalent widths of Vanden Berk et al. (2001).",
                if is_decomposed {
                    "added to the nucleus"
                } else {
                    "removed"
                }
            ),
        ),
        (
            applied.host,
            "host light",
            "The host galaxy was subtracted as the Sbc template of Assef et al. (2010), \
            with the share at 5100 Å of Jalan et al. (2023) where none was given."
                .into(),
        ),
    ];
    let mut taken_as_done = if applied.extinction {
        Vec::new()
    } else {
        vec!["Galactic extinction"]
    };
    for (is_applied, name, sentence) in corrections {
        if !is_applied {
            taken_as_done.push(name)
        } else if !(is_decomposed && name == "host light") {
            sentences.push(sentence.into())
        }
    }
    if !taken_as_done.is_empty() {
        sentences.push(
            format!(
                "The photometry was taken as already corrected for {}.",
                taken_as_done.join(", ")
            )
            .into(),
        );
    }
    sentences
}

/// Bands as a paper lists them: GALEX FUV, NUV; SDSS u, g.
fn band_list(bands: &[&str]) -> String {
    const IN_CAPITALS: [&str; 6] = ["2mass", "ukidss", "vista", "euclid", "gaia", "uvot"];
    let mut surveys = indexmap::IndexMap::<String, Vec<String>>::new();
    for &name in bands {
        let (survey, band) = name
            .split_once('_')
            .filter(|_| sed::Band::named(name).is_some())
            .unwrap_or(("", name));
        let band = match band {
            "ks" => "Ks".to_owned(),
            _ if IN_CAPITALS.contains(&survey) || (band.len() > 1 && !survey.is_empty()) => {
                band.to_uppercase()
            }
            _ => band.to_owned(),
        };
        let survey = match survey {
            "euclid" => "Euclid".to_owned(),
            "gaia" => "Gaia".to_owned(),
            "roman" => "Roman".to_owned(),
            "nircam" => "NIRCam".to_owned(),
            _ => survey.to_uppercase(),
        };
        surveys.entry(survey).or_default().push(band);
    }
    let groups: Vec<_> = surveys
        .iter()
        .map(|(survey, bands)| format!("{survey} {}", bands.join(", ")).trim().to_owned())
        .collect();
    groups.join("; ")
}
