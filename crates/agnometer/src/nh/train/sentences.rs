//! The methods paragraph of `train nh`.

use obscuration::{Error, Estimator, Limit, Model, Settings};
use report::Text;

use super::{Fitted, TrainNh, sample::Sample};
use crate::{
    common::sentences::{self, Say, sources},
    nh::{read::AgnColumns, sentences::Account},
};

impl TrainNh {
    pub(super) fn sentences(
        &self,
        model: &Model,
        columns: &AgnColumns,
        sample: &Sample,
        fitted: &Fitted,
    ) -> Result<Vec<Text>, Error> {
        let settings = Settings {
            cosmology: self.xrays.cosmology,
            ..Settings::default()
        };
        let estimator = Estimator::new(self.method, model, columns.observables(), &settings)?;
        let mut account = Account::default();
        for ((source, estimate), &origin) in sample
            .catalog
            .sources()
            .zip(&fitted.held_out)
            .zip(&sample.origins)
        {
            account.add(
                |source| estimator.estimate(source),
                source,
                estimate,
                origin,
            );
        }
        let mut text = vec![Text::literal(format!(
            "The column densities to learn were those of {} in the catalogue's column “{}”.",
            sources(sample.labels.len()),
            sample.target
        ))];
        let limits = sample
            .labels
            .iter()
            .filter(|label| label.limit != Limit::None)
            .count();
        text.say_if(
            limits > 0,
            format!("That value is a limit for {}.", sources(limits)),
        );
        text.say_if(
            fitted.left_out > 0,
            format!(
                "The fit left out {} for lack of a feature.",
                sources(fitted.left_out)
            ),
        );
        text.extend(account.of_method(self.method, model, columns, &settings));
        text.say(sentences::scored(&format!(
            "each of {} folds in turn",
            self.folds
        )));
        Ok(text)
    }
}
