//! A source as an example to learn from.

use sed::{Range, Sed};

use super::{Labels, TrainingSource};
use crate::chen::{
    FULL_COVERAGE_BLUE_AA, Features, Row, features, observed_features, with_usual_host,
};
use crate::integral::{Integral, LOG_5100_AA};
use crate::observation::POSSIBLE_LOG_L;
use crate::{
    Observation, Prior, Status,
    completion::{Completion, Fill},
};

/// An SED observed to this rest wavelength leaves little of its infrared to be predicted.
const FULL_COVERAGE_RED_AA: f64 = 20_000.0;

/// Whether nearly all of the integral from the infrared to the peak was observed.
fn is_fully_covered(observation: &Observation) -> bool {
    let (blue, red) = observation.log_coverage_aa();
    blue <= FULL_COVERAGE_BLUE_AA.log10() && red >= FULL_COVERAGE_RED_AA.log10()
}

impl Labels {
    pub(super) fn can_label(self, source: &TrainingSource) -> bool {
        match self {
            Self::Integrals => is_fully_covered(&source.observation),
            Self::Targets => POSSIBLE_LOG_L.contains(&source.target),
        }
    }
}

/// A source with its gaps filled.
pub(super) struct Example {
    /// Whether its bands reach from the peak to the infrared.
    pub(super) is_covered: bool,
    /// Those that the map would be given.
    pub(super) features: Features,
    /// False for an SED unlike the rest of the sample, which is scored but not fitted.
    pub(super) is_typical: bool,
    /// Its bands but for wild ones, with the host that is usual at the source's luminosity, as `row` has it too.
    pub(super) observed: Sed,
    /// Its `log_lbol` is NaN if the source has no label.
    pub(super) row: Row,
}

impl Example {
    pub(super) fn new(
        source: &TrainingSource,
        labels: Labels,
        prior: &Prior,
        integral: &Integral,
    ) -> Self {
        let Observation {
            log_l2kev,
            host_fraction,
            ..
        } = source.observation;
        let fit = prior.screen(source.observation.clone());
        // A target can belong to a source whose bands stop short of the peak, which is then predicted too.
        let covered = is_fully_covered(&fit.observation);
        let sed = fit
            .filled(
                if covered {
                    Fill::RedEnd
                } else {
                    Fill::Everywhere
                },
                Completion::default(),
            )
            .sed;
        let observation = fit.observation;
        let label = match labels {
            Labels::Integrals if !covered => f64::NAN,
            Labels::Integrals => integral.log_lbol(sed.clone(), log_l2kev, host_fraction),
            Labels::Targets => source.target,
        };
        let log_l5100 = sed.at(LOG_5100_AA);
        let sed = with_usual_host(sed, host_fraction, log_l5100);
        let mut row = Row {
            features: features(&sed, log_l2kev, true),
            log_l4um: sed.at(Range::default().log_red_aa()),
            log_lbol: label,
        };
        if !row
            .to_array()
            .iter()
            .all(|value| POSSIBLE_LOG_L.contains(value))
        {
            row.log_lbol = f64::NAN;
        }
        let observed = with_usual_host(observation.sed(), host_fraction, log_l5100);
        Self {
            is_covered: covered,
            features: observed_features(&observation, &observed),
            observed,
            is_typical: !observation.flags.contains(Status::UnlikeQuasar),
            row,
        }
    }
}
