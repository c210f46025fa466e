//! The options that turn a table into sources with photometry and X-rays, and the table made ready.

use std::{path::PathBuf, sync::Arc};

use arrow_array::RecordBatch;
use joint::{Answer, Estimator, Memory, Source};
use obscuration::Prior;
use pipeline::{Blame, Checker, Context, InputOptions, Mistake, Result, Stream, Summary};
use serde::{Deserialize, Serialize};
use survey::{BandColumn, Layout};

use crate::{
    AgnColumns, QuasarColumns,
    common::{self, ModelChoice},
    lbol::photometry::{Photometry, PhotometryOptions},
    nh::xrays::{InstrumentOptions, Xrays},
};

#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct SideOptions {
    /// The prior of the column: population, trained, flat, or the four classes' shares such as 0.3,0.2,0.25,0.25 [default: population, or trained for a model of your own]
    #[arg(long)]
    #[serde(deserialize_with = "crate::nh::prior_text")]
    prior: Option<String>,
    /// A model from `train lbol` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    lbol_model: Option<PathBuf>,
    /// A model from `train nh` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    nh_model: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    photometry: PhotometryOptions,
    #[command(flatten)]
    #[serde(flatten)]
    instruments: InstrumentOptions,
}

pipeline::default_from_flags!(SideOptions);

/// A checked input with both sides.
pub(crate) struct Sides {
    pub(crate) photometry: Photometry,
    xrays: Xrays,
    prior: Option<Prior>,
    models: [ModelChoice; 2],
}

/// An open table with the estimator made ready for it.
pub(crate) struct Open {
    pub(crate) stream: Stream,
    pub(crate) layout: Layout,
    pub(crate) photometry: QuasarColumns,
    pub(crate) xrays: AgnColumns,
    pub(crate) estimator: Estimator,
    pub(crate) models: (Arc<bolometric::Model>, Arc<obscuration::Model>),
    /// The two models in words.
    pub(crate) description: String,
    pub(crate) prior: Prior,
}

impl SideOptions {
    pub(crate) fn check(&self, checker: &mut Checker) -> Result<Sides, Mistake> {
        let photometry = self.photometry.check(&self.input, checker)?;
        let (input, cosmology) = (photometry.input.clone(), photometry.settings.cosmology);
        Ok(Sides {
            xrays: self.instruments.check(input, cosmology, checker)?,
            prior: crate::nh::check_prior(self.prior.as_deref())?,
            models: [
                ModelChoice::check("lbol_model", self.lbol_model.as_deref(), checker)?,
                ModelChoice::check("nh_model", self.nh_model.as_deref(), checker)?,
            ],
            photometry,
        })
    }
}

impl Sides {
    /// Finds and checks the table's columns, and notes in `summary` what will be used.
    pub(crate) fn open(&self, context: &Context, summary: &mut Summary) -> Result<Open> {
        let ((nuclei, for_lbol), (columns, for_nh)) = (
            self.models[0].luminosity()?,
            self.models[1].column_density()?,
        );
        let spectra = common::posterior_of(&columns, "nh_model")?;
        let prior = self.prior.unwrap_or(spectra.default_prior);
        summary.note("lbol model", &for_lbol);
        summary.note("nh model", &for_nh);
        summary.note("prior", prior);

        let stream = context.open(&self.photometry.input)?;
        let layout = common::layout(&stream)?;
        let find = |layout: &Layout, own_bands: &[sed::Band], reddening| {
            QuasarColumns::with_any_bands(layout, BandColumn::all(layout, own_bands)?, reddening)
        };
        let photometry = self
            .photometry
            .columns_by(find, &stream, &layout, summary)?;
        if !photometry.has_mass() {
            summary.note(
                "masses",
                "none, and so no Eddington ratios; give log_mbh, or a width such as hbeta_fwhm",
            );
        }
        let xrays = self.xrays.columns(&stream, &layout, &[], summary)?;
        let has_flux = xrays.observables().iter().any(|it| it.kev().is_some());
        if !has_flux && photometry.bands.len() < 2 {
            return Err(stream.blame(xrays.lacking(
                "joint",
                "an X-ray flux or count rate, or two bands of photometry",
            )));
        }
        let settings = &self.photometry.settings;
        let predictor = spectra
            .predictor(xrays.observables(), prior, settings.cosmology)
            .in_data(&stream)?;

        let decomposer =
            bolometric::Estimator::new(nuclei.clone(), &photometry.band_list(), settings);
        Ok(Open {
            estimator: Estimator::new(decomposer, predictor),
            description: format!("lbol: {for_lbol}; nh: {for_nh}"),
            models: (nuclei, columns),
            stream,
            layout,
            photometry,
            xrays,
            prior,
        })
    }
}

impl Open {
    /// Estimates each row of `batch`, and hands `then` its source, its answer and its posterior.
    pub(crate) fn each<T>(
        &self,
        batch: &RecordBatch,
        mut then: impl FnMut(&Source, Answer, &mut Memory) -> T,
    ) -> Vec<T> {
        let (quasars, agns, memory) = (
            self.photometry.read(batch),
            self.xrays.read(batch),
            &mut Memory::default(),
        );
        let row = |row: usize| {
            let source = Source {
                photometry: quasars.source(row),
                xrays: agns.source(row),
            };
            let mut answer = self.estimator.estimate(&source, memory);
            if answer.xrays.flags.has_value() {
                answer.xrays.flags |= agns.remarks(row);
                answer.gather_doubts();
            }
            then(&source, answer, memory)
        };
        (0..batch.num_rows()).map(row).collect()
    }
}
