//! The options of `lbol`, and the step that they check into.

use bolometric::{Estimator, Method};
use pipeline::{
    Checker, Context, InputOptions, Mistake, Output, OutputOptions, ReportOptions, Result, Step,
    StepOptions, Summary,
};
use serde::{Deserialize, Serialize};

use super::{
    job::LbolJob,
    methods::{MethodOptions, Methods},
    photometry::{Photometry, PhotometryOptions},
    report::Collector,
};
use crate::common;

/// Add each AGN's bolometric luminosity to a catalogue
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    #[command(flatten)]
    #[serde(flatten)]
    methods: MethodOptions,
    /// Multiply by 0.75, for a disc seen near its axis
    #[arg(long)]
    anisotropy: bool,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    photometry: PhotometryOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

pipeline::default_from_flags!(Options);

pub(super) struct Lbol {
    photometry: Photometry,
    methods: Methods,
    pub(super) output: Output,
}

impl StepOptions for Options {
    fn fill_in(&mut self) {
        self.methods.fill_in();
    }

    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        Ok(Box::new(self.plan(checker)?))
    }
}

impl Options {
    pub(super) fn plan(&self, checker: &mut Checker) -> Result<Lbol, Mistake> {
        let mut photometry = self.photometry.check(&self.input, checker)?;
        photometry.settings.anisotropy = self.anisotropy;
        let methods = self.methods.check(&mut photometry.settings, checker)?;
        let output = checker.output(&self.output, Some(&photometry.input))?;
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Lbol {
            photometry,
            methods,
            output,
        })
    }
}

impl Lbol {
    pub(super) fn prepare(&self, context: &Context, summary: &mut Summary) -> Result<LbolJob<'_>> {
        let settings = &self.photometry.settings;
        let (model, description) = self.methods.load(settings, summary)?;
        let stream = context.open(&self.photometry.input)?;
        let layout = common::layout(&stream)?;
        let columns = self.photometry.columns(&stream, &layout, summary)?;
        let method = self.methods.main(&model);
        Ok(LbolJob {
            estimator: Estimator::new(model.clone(), &columns.band_list(), settings),
            compared: self.methods.compared,
            with_map: self.methods.runs(Method::Som, method),
            stream,
            layout,
            columns,
            model,
            description,
            settings,
            method,
        })
    }
}

impl Step for Lbol {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let job = self.prepare(context, summary)?;
        context.method.get_or_init(|| job.method.name());
        if job.with_map {
            // Prepared here once, or each thread would begin to.
            job.estimator.map_reader();
        }
        context.add_columns(&job, &self.output, summary, |wanted| {
            Collector::new(wanted, &job)
        })
    }
}
