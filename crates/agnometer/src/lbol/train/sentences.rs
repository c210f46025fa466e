//! The methods paragraph of `train lbol`.

use bolometric::{Holdout, Method, Refitted, Trained};
use report::Text;

use super::{Sample, TrainLbol, split::Splitting};
use crate::{
    common::sentences::{self, Say, sources},
    lbol::read::QuasarColumns,
};

impl TrainLbol {
    /// A sample that is not `trained` on taught only the priors of `decompose`.
    pub(super) fn sentences(
        &self,
        sample: &Sample,
        columns: &QuasarColumns,
        trained: Option<&Trained>,
        refitted: &Refitted,
    ) -> Vec<Text> {
        let settings = &self.photometry.settings;
        let method = trained.map_or(Method::Decompose, |_| Method::Integrate);
        let mut text = vec![sentences::training_data(refitted.model.header())];
        text.extend(sample.account.corrections(columns, settings, method));
        if let Some(trained) = trained {
            let labelled = sources(
                trained
                    .labels
                    .iter()
                    .filter(|label| label.is_finite())
                    .count(),
            );
            if let Some(column) = &self.target {
                text.say(Text::literal(format!("The bolometric luminosities to learn were those of {labelled} in the catalogue's column “{column}”.")));
            } else {
                text.say(format!("The bolometric luminosities to learn were the integrals, from rest 4 µm to 10 keV, of {labelled} observed from rest 1250 Å to 2 µm."));
                text.extend(sample.account.completion(settings, method));
            }
            text.say(format!(
                "Following Chen et al. (2025), we fitted a self-organising map of {} × {} cells, bolometric corrections and regressions.",
                trained.plan.lattice.width, trained.plan.lattice.height
            ));
            text.say_if(trained.plan.simulated_rows.is_some(), "The sample is too small to fill the map, which was trained on simulated SEDs, drawn from a Gaussian mixture fitted to the sample.");
            text.say_if(
                self.params.published,
                "The model also holds the relations that were printed in that work.",
            );
            text.say(match trained.has_own_prior {
                true => "We fitted a Gaussian mixture over the SEDs, to predict their unobserved parts.",
                false => "Too few SEDs were observed widely enough to teach their shapes, so agnometer's own Gaussian mixture predicts the unobserved parts.",
            });
        }
        text.say("We refitted the priors on dust, luminosities and host galaxies by expectation-maximisation.");
        text.say(sentences::scored(&match &self.splitting {
            Splitting::Random(Holdout::Fraction(share)) => {
                format!("a random {} %", (1e4 * share).round() / 100.0)
            }
            Splitting::Random(Holdout::Folds(folds)) => format!("each of {folds} folds in turn"),
            _ => format!(
                "the {} that the catalogue marks",
                sources(sample.held_out.iter().filter(|&&held| held).count())
            ),
        }));
        text
    }
}
