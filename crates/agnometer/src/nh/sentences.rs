//! The methods paragraph of a column density, from an account of what was done to each row.

use arrow_array::RecordBatch;
use obscuration::{
    Estimate, Limit, Method, Model, Prior, Settings, Source, Status,
    silver::{Missing, PAPER_FEATURES},
};
use quantities::constants::TYPICAL_NH_GAL_CM2;
use report::Text;
use survey::ForegroundOrigin;
use xray_model::Absorber;

use super::{columns::Obscuration, job::NhJob, read::AgnColumns, usage::Usage};
use crate::common::sentences::{self, Counts, Say, Tally, among, exact, listed, sources};

/// What `nh` did to a table.
#[derive(Default)]
pub(crate) struct Account {
    tally: Tally<Status>,
    usage: Usage,
    galactic: Counts<ForegroundOrigin>,
    limits: Counts<Limit>,
    /// Rows with a flux and a distance, which get a luminosity.
    luminosities: usize,
    /// The other methods that gave any row a value, and whether any row got a curvature.
    compared: Counts<Method>,
    has_curvature: bool,
}

impl Account {
    /// Adds the rows of `batch`, which got these results.
    pub(super) fn visit(&mut self, job: &NhJob, batch: &RecordBatch, rows: &[Obscuration]) {
        let (agns, origins) = (job.columns.read(batch), job.columns.nh_gal.origins(batch));
        for ((row, source), origin) in rows.iter().zip(agns.catalog.sources()).zip(origins) {
            self.add(
                |source| job.estimator.estimate(source),
                source,
                &row.estimate,
                origin,
            );
            let Some(all) = &row.comparison else { continue };
            self.has_curvature |= all.spectral_curvature.is_finite();
            for (method, log_nh) in Method::ALL.into_iter().zip(all.log_nh) {
                if method != job.method && log_nh.is_finite() {
                    self.compared.add(method);
                }
            }
        }
    }

    /// Adds one source, to which `estimator` gave this estimate. `origin` is that of its Galactic column.
    pub(crate) fn add(
        &mut self,
        estimator: impl FnMut(Source) -> Estimate,
        source: Source,
        estimate: &Estimate,
        origin: ForegroundOrigin,
    ) {
        self.tally.add(estimate.flags);
        if estimate.flags.has_value() {
            self.add_likelihood(estimator, source, origin);
            self.limits.add(estimate.limit);
            self.luminosities += usize::from(estimate.luminosity.log_lx.is_finite());
        }
    }

    /// Adds one source of which only the likelihood was used.
    pub(crate) fn add_likelihood(
        &mut self,
        estimator: impl FnMut(Source) -> Estimate,
        source: Source,
        origin: ForegroundOrigin,
    ) {
        self.usage.add(estimator, source);
        self.galactic.add(origin);
    }

    /// The paragraph.
    pub(super) fn sentences(&self, job: &NhJob) -> Vec<Text> {
        let settings = Settings {
            prior: Some(job.prior),
            ..*job.settings
        };
        let mut text = self.of_method(job.method, &job.model, &job.columns, &settings);
        let others = self.compared.0.iter().map(|&(method, _)| match method {
            Method::Posterior => format!(
                "a posterior from a physical spectrum, whose prior is {}",
                prior_in_brief(job.prior)
            ),
            Method::Silver => format!(
                "a regression after Silver et al. (2023) that replaces missing features by {}",
                stand_in(&job.model, job.settings)
            ),
            Method::Asmus => "the relation of Asmus et al. (2015)".to_owned(),
            Method::Pfeifle => "the relation of Pfeifle et al. (2022)".to_owned(),
        });
        let curvature = self
            .has_curvature
            .then(|| "the spectral curvature of Koss et al. (2016)".to_owned());
        let others = listed(others.chain(curvature));
        text.say_if(
            !others.is_empty(),
            format!("For comparison, we also applied {others}."),
        );
        text
    }

    /// The paragraph on one method.
    pub(crate) fn of_method(
        &self,
        method: Method,
        model: &Model,
        columns: &AgnColumns,
        settings: &Settings,
    ) -> Vec<Text> {
        let mut text = vec![self.tally.sentence("a column density")];
        if self.tally.answered == 0 {
            return text;
        }
        text.extend(self.usage.sentences(columns, method));
        let outside = self.tally.doubts.of(Status::OutsideValidRange);
        match method {
            Method::Posterior => self.describe_posterior(model, columns, settings, &mut text),
            Method::Silver => self.describe_regression(model, settings, &mut text),
            Method::Asmus => text.say("The columns come from the ratio of the 12 µm to the observed 2–10 keV flux, by the relation of \
                Asmus et al. (2015), which is meant for log *N*_{H} above 22.8."),
            Method::Pfeifle => text.say("The columns come from the ratio of the observed 2–10 keV to the 12 µm flux, by the relation of \
                Pfeifle et al. (2022), which is meant for log *N*_{H} above 22.5."),
        }
        text.say_if(
            outside > 0,
            format!(
                "The result lies outside that range{}.",
                among(outside, self.tally.answered)
            ),
        );
        text.extend(sentences::limits(&self.limits));
        text
    }

    /// What the posterior's likelihood is made of.
    fn describe_likelihood(&self, model: &Model, columns: &AgnColumns, text: &mut Vec<Text>) {
        text.say("The spectrum is a cut-off power law with a soft excess, behind an absorber with Compton losses. \
            Outside the absorber lie scattered light, ionised gas, cold reflection, the light of a torus with the geometry of \
            Baloković et al. (2018), and the X-rays of the host galaxy. \
            The likelihood is marginalised over the spectra and the variability of a population of AGN.");
        text.say(training_data(model, Method::Posterior));
        text.say(sentences::absorption(Absorber::Phabs));
        text.say(sentences::galactic_column(
            &self.galactic,
            &format!("taken to be about {} cm^{{-2}}", exact(TYPICAL_NH_GAL_CM2)),
        ));

        text.say_if(self.usage.has_mid_infrared(columns), "The mid-infrared was carried to rest 6 µm with the mean quasar of Richards et al. (2006), \
            and predicts the intrinsic X-ray luminosity by the relation of Stern (2015).");
    }

    /// The measurements and their likelihood, for a job that gives no source's own column.
    /// There must be a source.
    pub(crate) fn of_likelihood(&self, model: &Model, columns: &AgnColumns) -> Vec<Text> {
        let mut text = self.usage.sentences(columns, Method::Posterior);
        self.describe_likelihood(model, columns, &mut text);
        text
    }

    fn describe_posterior(
        &self,
        model: &Model,
        columns: &AgnColumns,
        settings: &Settings,
        text: &mut Vec<Text>,
    ) {
        let all = self.tally.answered;
        text.say(
            "Each column is the median of a posterior over log *N*_{H}, with its 90 % interval.",
        );
        self.describe_likelihood(model, columns, text);

        let own = model.posterior.as_ref().map(|model| model.default_prior);
        let prior = settings.prior.or(own).unwrap_or_default();
        if prior == Prior::Population && self.luminosities > 0 {
            text.say("The prior weights each column by the space density of AGN with that column and with the intrinsic \
                luminosity that it implies, at the source's redshift (Ueda et al. 2014).");
            // Only a model that was fitted under this prior has learnt its shares.
            text.say_if(own == Some(prior), "The absorbed and Compton-thick shares of nearby AGN were refitted to the training sample, \
                and return to the published ones by *z* = 0.5.");
            let rest = sources(all - self.luminosities);
            text.say_if(
                self.luminosities < all,
                format!(
                    "For {rest} without a flux or a distance, the prior is {}.",
                    prior_in_brief(Prior::Trained)
                ),
            );
        } else {
            let prior = if prior == Prior::Population {
                Prior::Trained
            } else {
                prior
            };
            text.say(format!("The prior is {}.", prior_in_brief(prior)));
        }
        let led = self.tally.doubts.of(Status::PriorDominated);
        text.say_if(
            led > 0,
            format!("The median rests mostly on the prior{}.", among(led, all)),
        );
        text.say_if(self.luminosities > 0, format!(
            "The same posterior gives the intrinsic luminosity in rest 2–10 keV{}, with its 68 % interval.",
            among(self.luminosities, all)
        ));
        text.say_if(
            self.luminosities > 0 || self.usage.has_mid_infrared(columns),
            sentences::cosmology(settings.cosmology),
        );
    }

    fn describe_regression(&self, model: &Model, settings: &Settings, text: &mut Vec<Text>) {
        let Some(regression) = &model.silver else {
            return;
        };
        let features = match regression
            .features
            .iter()
            .map(|it| it.name.as_str())
            .eq(PAPER_FEATURES)
        {
            true => "the 18 features of".to_owned(),
            false => format!(
                "{} features of our own, following",
                regression.features.len()
            ),
        };
        text.say(format!(
            "The columns come from a multiple linear regression on {features} Silver et al. (2023)."
        ));
        text.say(training_data(model, Method::Silver));
        let stand_in = stand_in(model, settings);
        for (doubt, what) in [
            (
                Status::FilledIn,
                format!("Missing features were replaced by {stand_in}"),
            ),
            (
                Status::OtherInstrument,
                "Hardness ratios from Chandra or XMM-Newton stood in for those of Swift-XRT"
                    .to_owned(),
            ),
            (
                Status::OutsideTraining,
                "A feature or the redshift lies far beyond the training sample".to_owned(),
            ),
        ] {
            let some = self.tally.doubts.of(doubt);
            text.say_if(
                some > 0,
                format!("{what}{}.", among(some, self.tally.answered)),
            );
        }
    }
}

/// What the regression puts in the place of a missing feature.
fn stand_in(model: &Model, settings: &Settings) -> &'static str {
    let own = model.silver.as_ref().map(|regression| regression.missing);
    match settings.missing.or(own).unwrap_or_default() {
        Missing::FluxLimit => "the values of a source at the flux limit",
        Missing::Mean => "the training sample's mean",
        Missing::Median => "the training sample's median",
        Missing::LargeNegative => "−99",
    }
}

/// The built-in model's own words cover both of its methods.
fn training_data(model: &Model, method: Method) -> Text {
    const BAT: &str = "The model was trained on the Swift-BAT AGN of Ricci et al. (2017)";
    match method {
        _ if model.header.training != Model::builtin().header.training => sentences::training_data(&model.header),
        Method::Silver => format!("{BAT}, whose Swift-XRT ratios and Swift-BAT rates were computed from their published spectra and not observed.").into(),
        _ => format!("{BAT}.").into(),
    }
}

/// A prior in a few words, to follow "is".
pub(crate) fn prior_in_brief(prior: Prior) -> String {
    match prior {
        Prior::Population => "the space density of AGN (Ueda et al. 2014)".to_owned(),
        Prior::Trained => "the training sample's distribution of columns".to_owned(),
        Prior::Flat => "flat in log *N*_{H} from 20 to 25".to_owned(),
        Prior::Shares(shares) => format!(
            "one whose four classes, parted at log *N*_{{H}} = 22, 23 and 24, stand in the ratio {}",
            shares.map(exact).join(" : ")
        ),
    }
}
