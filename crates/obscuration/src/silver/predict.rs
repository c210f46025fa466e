//! A fitted regression and its predictions.

use regress::LinearModel;
use serde::{Deserialize, Serialize};
use status::Flags;

use super::{
    Feature, Features, Missing, Sample,
    features::{HARDNESS, Origin, is_among},
    missing::Filler,
};
use crate::{Class, Error, Estimate, Source, Status, grid::PLAUSIBLE};

/// A regression knows no redshift, but its bands see much the same this far beyond its sample.
const REDSHIFT_MARGIN: f64 = 0.2;

/// A fitted regression.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The features, in the order of the coefficients.
    pub features: Vec<Feature>,
    /// The least-squares fit to log N_H.
    pub linear: LinearModel,
    /// For each class of prediction, the distance in dex within which 90 % of the labels lie.
    pub class_errors: [f64; 4],
    /// The treatment of gaps to use unless another is asked for.
    pub missing: Missing,
    /// The highest redshift in the training sample, or NaN if it had none.
    pub highest_redshift: f64,
}

impl Model {
    /// Prepares for the sources of a catalogue.
    pub fn predictor(
        &self,
        features: &Features,
        missing: Option<Missing>,
    ) -> Result<Predictor, Error> {
        self.validate()?;
        let missing = missing.unwrap_or(self.missing);
        if (missing == Missing::LargeNegative) != (self.missing == Missing::LargeNegative) {
            return Err(Error::UntrainedTreatment {
                asked: missing.name(),
                trained: self.missing.name(),
            });
        }
        Ok(Predictor {
            origins: self
                .features
                .iter()
                .map(|feature| features.origin(&feature.name))
                .collect(),
            filler: Filler::new(&self.features, missing),
            uses_hardness: self
                .features
                .iter()
                .any(|feature| is_among(&HARDNESS, &feature.name)),
            model: self.clone(),
            features: features.clone(),
        })
    }

    /// The estimates for some rows of a sample with this model's features.
    pub fn predict_rows(&self, sample: &Sample, rows: &[usize]) -> Vec<Estimate> {
        let filler = Filler::new(&self.features, self.missing);
        rows.iter()
            .map(|&row| self.estimate(&filler, sample.row(row).to_vec(), sample.flux_2_10[row]))
            .collect()
    }

    fn estimate(&self, filler: &Filler, mut row: Vec<f64>, flux_2_10: f64) -> Estimate {
        let gaps = row.iter().filter(|value| value.is_nan()).count();
        let far_outside = row.iter().zip(&self.features).any(|(&value, feature)| {
            let ([lo, hi], margin) = (feature.range, 0.5 * (feature.range[1] - feature.range[0]));
            value < lo - margin || value > hi + margin
        });
        let mostly_gaps = gaps > 0 && filler.is_mostly_gaps(&row);
        filler.fill(&mut row, flux_2_10);
        let log_nh = self.linear.predict(&row);
        let mut flags = Flags::OK;
        flags.raise_if(gaps == row.len(), Status::TooFewMeasurements);
        flags.raise_if(far_outside, Status::OutsideTraining);
        let Some(class) = Class::of(log_nh) else {
            return Estimate::missing(flags.with(Status::NoSoftXrays));
        };
        flags.raise_if(mostly_gaps && gaps < row.len(), Status::MostlyFilledIn);
        let implausible = !mostly_gaps && !PLAUSIBLE.contains(&log_nh);
        flags.raise_if(implausible, Status::Inconsistent);
        if !flags.has_value() {
            return Estimate::missing(flags);
        }
        flags.raise_if(gaps > 0, Status::FilledIn);
        Estimate::around(log_nh, self.class_errors[class as usize], flags)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let described = self
            .features
            .iter()
            .flat_map(|f| [f.mean, f.median, f.faint, f.range[0], f.range[1]]);
        let mut numbers = described
            .chain(self.linear.coefficients.iter().copied())
            .chain([self.linear.intercept]);
        let matched =
            !self.features.is_empty() && self.features.len() == self.linear.coefficients.len();
        let sound = matched
            && numbers.all(f64::is_finite)
            && self
                .class_errors
                .iter()
                .all(|error| (0.0..100.0).contains(error));
        if sound {
            Ok(())
        } else {
            Err(Error::DamagedModel("the regression"))
        }
    }
}

/// A regression made ready for one catalogue's observables.
#[derive(Debug, Clone)]
pub struct Predictor {
    model: Model,
    features: Features,
    origins: Vec<Origin>,
    filler: Filler,
    uses_hardness: bool,
}

impl Predictor {
    /// What the observables lack for any source to get a value, if anything.
    pub fn lacks(&self) -> Option<String> {
        let stand_in = |feature: &Feature| {
            if self.features.has(&feature.name) {
                feature.mean
            } else {
                f64::NAN
            }
        };
        let mut row: Vec<f64> = self.model.features.iter().map(stand_in).collect();
        if row.iter().any(|value| !value.is_nan()) {
            self.filler.fill(
                &mut row,
                if self.features.has_flux_2_10() {
                    1.0
                } else {
                    f64::NAN
                },
            );
        }
        let absent = self
            .model
            .features
            .iter()
            .zip(row)
            .filter(|(_, value)| value.is_nan());
        let absent: Vec<&str> = absent.map(|(feature, _)| feature.name.as_str()).collect();
        (!absent.is_empty()).then(|| format!("the features {}", absent.join(", ")))
    }

    /// The estimate for one source.
    pub fn predict(&self, source: Source<'_>) -> Estimate {
        if self.features.is_impossible(source) {
            return Estimate::missing(Status::BadValue);
        }
        let derived = self.features.derive(source);
        let row = self
            .origins
            .iter()
            .map(|origin| origin.value(&derived, source.measurements))
            .collect();
        let mut estimate = self.model.estimate(&self.filler, row, derived.flux_2_10);
        let too_far = source.redshift > self.model.highest_redshift + REDSHIFT_MARGIN;
        let stood_in = self.uses_hardness && derived.other_instrument;
        estimate.flags.raise_if(too_far, Status::OutsideTraining);
        estimate.flags.raise_if(stood_in, Status::OtherInstrument);
        estimate
    }
}
