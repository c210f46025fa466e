//! The methods paragraph of a joint fit, from an account of what each side did to each row.

use arrow_array::RecordBatch;
use bolometric::Method;
use joint::{Answer, Memory, Source, Status};

use report::Text;

use super::sides::Open;
use crate::{
    common::sentences::{Say, sources},
    lbol::{self, sentences::Setup},
    nh,
};

/// What the joint estimator did to a table.
pub(super) struct Account<'a> {
    open: &'a Open,
    photometry: lbol::sentences::Account,
    xrays: nh::sentences::Account,
    /// Rows whose sides were fitted together, or disagreed.
    joined: usize,
    disagreeing: usize,
    /// Rows whose X-rays have no flux and were read with the nucleus's help, and rows with only X-rays.
    helped: usize,
    xrays_only: usize,
}

pub(super) fn is_joined(answer: &Answer) -> bool {
    answer.log_kx.value.is_finite() && !answer.flags.contains(Status::SidesDisagree)
}

impl<'a> Account<'a> {
    pub(super) fn new(open: &'a Open) -> Self {
        Self {
            open,
            photometry: Default::default(),
            xrays: Default::default(),
            joined: 0,
            disagreeing: 0,
            helped: 0,
            xrays_only: 0,
        }
    }

    fn setup(&self) -> Setup<'a> {
        let estimator = self.open.estimator.decomposer();
        Setup {
            estimator,
            method: Method::Decompose,
            model: &self.open.models.0,
            columns: &self.open.photometry,
            settings: estimator.settings(),
        }
    }

    /// Adds the rows of `batch`, which got these answers.
    pub(super) fn add<'r>(
        &mut self,
        batch: &RecordBatch,
        answers: impl Iterator<Item = &'r Answer> + Clone,
    ) {
        let open = self.open;
        let estimates = answers.clone().map(|it| {
            (
                &it.photometry.estimate,
                is_joined(it).then_some(it.xrays.luminosity.log_lx),
            )
        });
        self.photometry.add(&self.setup(), batch, estimates);

        let (quasars, agns) = (open.photometry.read(batch), open.xrays.read(batch));
        let mut memory = Memory::default();
        for ((row, answer), origin) in answers.enumerate().zip(open.xrays.nh_gal.origins(batch)) {
            let estimator = |xrays: obscuration::Source| {
                let source = Source {
                    photometry: quasars.source(row),
                    xrays: Ok(xrays),
                };
                open.estimator.estimate(&source, &mut memory).xrays
            };
            self.xrays
                .add(estimator, agns.catalog.source(row), &answer.xrays, origin);
            let flags = answer.photometry.estimate.flags;
            let is_bare = flags.contains(bolometric::Status::NoPhotometry);
            self.joined += usize::from(is_joined(answer));
            self.disagreeing += usize::from(answer.flags.contains(Status::SidesDisagree));
            self.helped += usize::from(
                flags.has_value()
                    && !is_bare
                    && answer.xrays.flags.has_value()
                    && answer.log_kx.value.is_nan(),
            );
            self.xrays_only += usize::from(is_bare);
        }
    }

    /// How the two sides were tied together.
    fn links(&self) -> Vec<Text> {
        let mut text = Vec::new();
        text.say_if(self.joined > 0, format!(
            "For {} the photometry and the X-rays were fitted together. They are tied by the X-ray bolometric correction of \
             Duras et al. (2020) with its scatter, and by a loose link between the nucleus's dust and its gas.",
            sources(self.joined)
        ));
        text.say_if(
            self.disagreeing > 0,
            format!(
                "For {} the two do not fit one AGN, and were fitted apart.",
                sources(self.disagreeing)
            ),
        );
        text.say_if(self.helped > 0, format!(
            "For {} without an X-ray flux, the fitted nucleus's dust and its luminosity at 6 µm (Stern 2015) helped to set the column.",
            sources(self.helped)
        ));
        text
    }

    /// The paragraph of `agn`.
    pub(super) fn sentences(&self) -> Vec<Text> {
        let (open, setup) = (self.open, self.setup());
        let settings = obscuration::Settings {
            prior: Some(open.prior),
            cosmology: setup.settings.cosmology,
            missing: None,
        };
        let mut text = self.photometry.sentences(&setup);
        text.say_if(self.xrays_only > 0, format!(
            "For {} without usable photometry, the bolometric luminosity follows from the X-rays by the correction of Duras et al. (2020).",
            sources(self.xrays_only)
        ));
        text.extend(self.xrays.of_method(
            obscuration::Method::Posterior,
            &open.models.1,
            &open.xrays,
            &settings,
        ));
        text.extend(self.links());
        said_once(text)
    }
}

/// Both sides may name the cosmology.
fn said_once(sentences: Vec<Text>) -> Vec<Text> {
    sentences
        .into_iter()
        .fold(Vec::new(), |mut text, sentence| {
            text.say_if(!text.contains(&sentence), sentence);
            text
        })
}
