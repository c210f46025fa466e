//! `--predict`: what another band or instrument would measure of the fitted model.

use std::path::{Path, PathBuf};

use pipeline::{Blame, Checker, Mistake, Result, refuse};
use quantities::SpectralRange;
use xray_model::{Band, Instrument};

enum Detector {
    /// A true flux, or a built-in instrument.
    Known(Band),
    /// A response, with its area if that is a file of its own.
    Files(PathBuf, Option<PathBuf>),
}

/// One flux or count rate to predict.
pub(super) struct Prediction {
    /// The output column, its unit and what it holds.
    pub(super) name: String,
    pub(super) unit: &'static str,
    pub(super) description: String,
    kev: [f64; 2],
    detector: Detector,
}

impl Prediction {
    /// Reads each `FROM:TO` or `DETECTOR:FROM:TO`.
    pub(super) fn check_all(texts: &[String], checker: &mut Checker) -> Result<Vec<Self>, Mistake> {
        let mut all: Vec<Self> = Vec::new();
        for text in texts {
            let new = Self::check(text, checker)?;
            if all.iter().any(|other| other.name == new.name) {
                refuse!(
                    "predict",
                    "two predictions would both be the column {}",
                    new.name
                );
            }
            all.push(new);
        }
        Ok(all)
    }

    fn check(text: &str, checker: &mut Checker) -> Result<Self, Mistake> {
        let (through, range) = match text.rmatch_indices(':').nth(1) {
            Some((colon, _)) => (Some(&text[..colon]), &text[colon + 1..]),
            None => (None, text),
        };
        let range: SpectralRange = range.parse().in_option("predict")?;
        let kev = [range.red(), range.blue()].map(|end| (end.kev() * 1e6).round() / 1e6);
        let [lo, hi] = kev;
        let band = format!("{lo}_{hi}").replace('.', "p");
        let Some(through) = through else {
            return Ok(Self {
                name: format!("predicted_flux_{band}"),
                unit: "erg/s/cm2",
                description: format!("observed {lo}-{hi} keV flux of the model"),
                kev,
                detector: Detector::Known(Band::energy_flux(lo, hi).in_option("predict")?),
            });
        };
        let is_named = |instrument: &Instrument| instrument.name().eq_ignore_ascii_case(through);
        let (response, area) = match through.rsplit_once('+') {
            Some((response, area)) if !checker.path("predict", Path::new(through)).is_file() => {
                (response, Some(area))
            }
            _ => (through, None),
        };
        let detector = match Instrument::ALL.into_iter().find(is_named) {
            Some(instrument) => Detector::Known(instrument.band(lo, hi).in_option("predict")?),
            None if !through.contains(['.', '/']) => {
                let names = Instrument::ALL.map(Instrument::name).join(", ");
                refuse!(
                    "predict",
                    "`{through}` is no instrument; name a response file, or one of {names}"
                );
            }
            None => {
                let mut file = |name| checker.input_file("predict", Path::new(name));
                Detector::Files(file(response)?, area.map(file).transpose()?)
            }
        };
        let stem = Path::new(response)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let stem = stem
            .to_lowercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Ok(Self {
            name: format!("predicted_rate_{stem}_{band}"),
            unit: "count/s",
            description: format!("{lo}-{hi} keV count rate of the model through {through}"),
            kev,
            detector,
        })
    }

    /// The measurement, for which any files are now read.
    pub(super) fn band(&self) -> Result<Band> {
        match &self.detector {
            Detector::Known(band) => Ok(band.clone()),
            Detector::Files(response, area) => ogip::Response::open(response, area.as_deref())
                .and_then(|response| response.band(self.kev[0], self.kev[1]))
                .in_data("the response to predict for"),
        }
    }
}
