//! The options of `nh`, and the step that they check into.

use std::path::PathBuf;

use obscuration::{
    Estimator, Method, Model, Prior, Settings,
    silver::{Features, Missing},
};
use pipeline::{
    Blame, Checker, Context, InputOptions, Mistake, Output, OutputOptions, ReportOptions, Result,
    Step, StepOptions, Summary, refuse, values::choose,
};
use serde::{Deserialize, Serialize};

use super::{
    job::NhJob,
    read::ready,
    report::Collector,
    xrays::{XrayOptions, Xrays},
};
use crate::common::{self, ModelChoice};

/// Add each AGN's absorbing column density to a catalogue
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The estimator: posterior, silver, asmus or pfeifle [default: posterior, or the model's own]
    #[arg(long)]
    method: Option<String>,
    /// Also add log_nh_<method> for every method, and the spectral curvature
    #[arg(long)]
    compare: bool,
    /// A model from `train nh` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The posterior's prior: population, trained, flat, or the four classes' shares such as 0.3,0.2,0.25,0.25 [default: population, or trained for a model of your own]
    #[arg(long)]
    #[serde(deserialize_with = "prior_text")]
    prior: Option<String>,
    /// What stands in for a feature that silver lacks: flux-limit, mean, median or large-negative [default: the model's own]
    #[arg(long, value_name = "RULE")]
    missing: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    xrays: XrayOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

pipeline::default_from_flags!(Options);

/// Reads a prior's text, or its shares as a list of numbers.
pub(crate) fn prior_text<'de, D: serde::Deserializer<'de>>(
    from: D,
) -> Result<Option<String>, D::Error> {
    let words: Vec<toml::Value> = pipeline::values::one_or_many(from)?;
    let text = |word: &toml::Value| {
        word.as_str()
            .map_or_else(|| word.to_string(), str::to_owned)
    };
    Ok(Some(words.iter().map(text).collect::<Vec<_>>().join(",")))
}

/// The prior that the option names, if it is given.
pub(crate) fn check_prior(text: Option<&str>) -> Result<Option<Prior>, Mistake> {
    text.map(str::parse).transpose().in_option("prior")
}

/// The method that an option names.
pub(crate) fn check_method(name: &str, choices: &[Method]) -> Result<Method, Mistake> {
    choose(name, choices, Method::name).in_option("method")
}

/// The treatment of gaps that an option names.
pub(crate) fn check_missing(name: Option<&str>) -> Result<Option<Missing>, Mistake> {
    let chosen = name.map(|name| choose(&name.replace('_', "-"), &Missing::ALL, Missing::name));
    chosen.transpose().in_option("missing")
}

pub(super) struct Nh {
    xrays: Xrays,
    method: Option<Method>,
    compare: bool,
    model: ModelChoice,
    settings: Settings,
    pub(super) output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        Ok(Box::new(self.plan(checker)?))
    }
}

impl Options {
    pub(super) fn plan(&self, checker: &mut Checker) -> Result<Nh, Mistake> {
        let method = self
            .method
            .as_deref()
            .map(|name| check_method(name, &Method::ALL))
            .transpose()?;
        let xrays = self.xrays.check(&self.input, checker)?;
        let settings = Settings {
            prior: check_prior(self.prior.as_deref())?,
            cosmology: xrays.cosmology,
            missing: check_missing(self.missing.as_deref())?,
        };
        let model = ModelChoice::check("model", self.model.as_deref(), checker)?;
        let output = checker.output(&self.output, Some(&xrays.input))?;
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Nh {
            xrays,
            method,
            compare: self.compare,
            model,
            settings,
            output,
        })
    }
}

impl Nh {
    pub(super) fn prepare(&self, context: &Context, summary: &mut Summary) -> Result<NhJob<'_>> {
        let (shared, description) = self.model.column_density()?;
        let model = &*shared;
        let method = self.method.unwrap_or(model.default_method());
        let uses = |wanted: Method| self.compare || method == wanted;
        // Settings saved by a run of any method may name the trained prior.
        if self
            .settings
            .prior
            .is_some_and(|prior| prior != Prior::Trained)
            && !uses(Method::Posterior)
        {
            refuse!("prior", "only the posterior method uses it");
        }
        if self.settings.missing.is_some() && !uses(Method::Silver) {
            refuse!("missing", "only the silver method uses it");
        }
        summary.note("method", context.method.get_or_init(|| method.name()));
        summary.note("model", &description);
        let own_prior = model.posterior.as_ref().map(|model| model.default_prior);
        let prior = self.settings.prior.or(own_prior).unwrap_or_default();
        if method == Method::Posterior {
            summary.note("prior", prior);
        }

        let stream = context.open(&self.xrays.input)?;
        let layout = common::layout(&stream)?;
        let regression = model.silver.iter().filter(|_| uses(Method::Silver));
        let features: Vec<String> = regression
            .flat_map(|silver| &silver.features)
            .map(|feature| feature.name.clone())
            .collect();
        let columns = self.xrays.columns(&stream, &layout, &features, summary)?;
        let prepare = |method, model| {
            Estimator::new(method, model, columns.observables(), &self.settings).in_data(&stream)
        };
        let estimator = prepare(method, model)?;
        ready(method, &estimator, &columns, &layout).in_data(&stream)?;
        let mut compared = Vec::new();
        for method in Method::ALL.into_iter().filter(|_| self.compare) {
            let mut model = model;
            if !model.has(method) {
                summary.note(
                    "compared",
                    format!("{} from the built-in model", method.name()),
                );
                model = Model::builtin();
            }
            compared.push(prepare(method, model)?);
        }
        let curvature = self.compare.then(|| Features::new(columns.observables()));
        Ok(NhJob {
            curvature: curvature.transpose().in_data(&stream)?,
            settings: &self.settings,
            prior,
            model: shared,
            method,
            stream,
            layout,
            columns,
            estimator,
            compared,
            description,
        })
    }
}

impl Step for Nh {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let job = self.prepare(context, summary)?;
        context.add_columns(&job, &self.output, summary, |wanted| {
            Collector::new(wanted, &job)
        })
    }
}
