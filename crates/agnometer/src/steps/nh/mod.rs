//! `nh`: each AGN's absorbing column density.

pub(super) mod show;
mod xrays;

use std::path::PathBuf;

use arrow_array::RecordBatch;
use obscuration::{
    Estimator, Method, Model, Prior, Settings,
    silver::{Features, Missing},
};
use serde::{Deserialize, Serialize};
use survey::{AgnColumns, Comparison, ForegroundChoice, Instruments, Layout, Obscuration};

pub(crate) use xrays::{XrayOptions, Xrays};

use crate::{
    Mistake, Result, Summary,
    augment::{Augment, TASK_ROWS},
    check::Checker,
    context::Context,
    models::ModelChoice,
    report::{
        ReportOptions,
        nh::{Collector, Recipe},
    },
    request::{Step, StepOptions},
    tables::{InputOptions, Output, OutputOptions, Stream},
    values::choose,
};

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
    /// The posterior's prior: trained, flat, or the four classes' shares such as 0.3,0.2,0.25,0.25
    #[arg(long, default_value_t = Prior::default().to_string())]
    #[serde(deserialize_with = "prior_text")]
    prior: String,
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

impl Default for Options {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

/// Reads a prior's text, or its shares as a list of numbers.
fn prior_text<'de, D: serde::Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let words: Vec<toml::Value> = crate::values::one_or_many(from)?;
    let text = |word: &toml::Value| {
        word.as_str()
            .map_or_else(|| word.to_string(), str::to_owned)
    };
    Ok(words.iter().map(text).collect::<Vec<_>>().join(","))
}

/// The method that an option names.
pub(crate) fn check_method(name: &str, choices: &[Method]) -> Result<Method, Mistake> {
    choose(name, choices, Method::name).map_err(|problem| Mistake::new("method", problem))
}

/// The treatment of gaps that an option names.
pub(crate) fn check_missing(name: Option<&str>) -> Result<Option<Missing>, Mistake> {
    let chosen = name.map(|name| choose(&name.replace('_', "-"), &Missing::ALL, Missing::name));
    chosen
        .transpose()
        .map_err(|problem| Mistake::new("missing", problem))
}

struct Nh {
    xrays: Xrays,
    method: Option<Method>,
    compare: bool,
    model: ModelChoice,
    settings: Settings,
    output: Output,
}

/// An open table with the methods made ready for it.
struct Job {
    model: std::sync::Arc<Model>,
    method: Method,
    stream: Stream,
    layout: Layout,
    columns: AgnColumns,
    estimator: Estimator,
    /// Every method, if they are to be compared.
    compared: Vec<Estimator>,
    /// The model in words.
    description: String,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        Ok(Box::new(self.plan(checker)?))
    }
}

impl Options {
    fn plan(&self, checker: &mut Checker) -> Result<Nh, Mistake> {
        let method = self
            .method
            .as_deref()
            .map(|name| check_method(name, &Method::ALL))
            .transpose()?;
        let xrays = self.xrays.check(&self.input, checker)?;
        let settings = Settings {
            prior: self
                .prior
                .parse()
                .map_err(|cause| Mistake::new("prior", cause))?,
            cosmology: xrays.cosmology,
            missing: check_missing(self.missing.as_deref())?,
        };
        let model = ModelChoice::check(self.model.as_deref(), checker)?;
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
    fn prepare(&self, context: &Context, summary: &mut Summary) -> Result<Job> {
        let (shared, description) = self.model.column_density()?;
        let model = &*shared;
        let method = self.method.unwrap_or(model.default_method());
        let uses = |wanted: Method| self.compare || method == wanted;
        let given = [
            (
                "prior",
                Method::Posterior,
                self.settings.prior != Prior::default(),
            ),
            ("missing", Method::Silver, self.settings.missing.is_some()),
        ];
        if let Some((option, owner, _)) = given
            .iter()
            .find(|&&(_, owner, given)| given && !uses(owner))
        {
            return Err(
                Mistake::new(option, format!("only the {} method uses it", owner.name())).into(),
            );
        }
        summary.note("method", context.method.get_or_init(|| method.name()));
        summary.note("model", &description);
        if method == Method::Posterior {
            summary.note("prior", self.settings.prior);
        }

        let stream = context.open(&self.xrays.input)?;
        let layout = stream.layout()?;
        let regression = model.silver.iter().filter(|_| uses(Method::Silver));
        let features: Vec<String> = regression
            .flat_map(|silver| &silver.features)
            .map(|feature| feature.name.clone())
            .collect();
        let columns = self.xrays.columns(&stream, &layout, &features, summary)?;
        let prepare = |method, model| {
            Estimator::new(method, model, columns.observables(), &self.settings)
                .map_err(|cause| stream.blame(cause))
        };
        let estimator = prepare(method, model)?;
        ready(method, &estimator, &columns, &layout).map_err(|cause| stream.blame(cause))?;
        let mut compared = Vec::new();
        for method in Method::ALL.into_iter().filter(|_| self.compare) {
            if !model.has(method) {
                summary.note(
                    "compared",
                    format!("{} from the built-in model", method.name()),
                );
            }
            compared.push(prepare(
                method,
                if model.has(method) {
                    model
                } else {
                    Model::builtin()
                },
            )?);
        }
        Ok(Job {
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
    fn run(&self, context: &Context) -> Result<Summary> {
        let mut summary = Summary::default();
        let Job {
            stream,
            columns,
            estimator,
            compared,
            description,
            layout,
            model,
            method,
        } = self.prepare(context, &mut summary)?;
        let curvature = self
            .compare
            .then(|| Features::new(columns.observables()))
            .transpose()
            .map_err(|cause| stream.blame(cause))?;

        let estimate = |batch: &RecordBatch| {
            let agns = columns.read(batch);
            let others: Vec<_> = compared
                .iter()
                .map(|estimator| agns.estimate(estimator))
                .collect();
            let comparison = |row: usize| {
                Some(Comparison {
                    spectral_curvature: curvature
                        .as_ref()?
                        .derive(agns.catalog.source(row))
                        .spectral_curvature,
                    methods: std::array::from_fn(|method| {
                        (others[method][row].log_nh, others[method][row].status)
                    }),
                })
            };
            let rows = agns.estimate(&estimator).into_iter().enumerate();
            rows.map(|(row, estimate)| Obscuration {
                estimate,
                comparison: comparison(row),
            })
            .collect()
        };
        let results = survey::obscuration_columns(self.compare);
        let job = Augment {
            task_rows: TASK_ROWS,
            stream: &stream,
            output: &self.output,
            columns: &results,
            model: Some(&description),
        };
        let recipe = Recipe {
            columns: &columns,
            estimator: &estimator,
            model: &model,
            settings: &self.settings,
            method,
        };
        let mut report = context
            .reporting()
            .map(|wanted| Collector::new(&wanted, &layout, recipe));
        let rows = job.run(context, estimate, |batch, rows| {
            report
                .iter_mut()
                .for_each(|report| report.visit(batch, rows));
            for status in rows.iter().map(|row| row.estimate.status) {
                summary.count(status.name(), status.explanation(), status.has_value());
            }
            summary.note_bad_cells(&layout, batch);
        })?;
        context.report(report.map(Collector::finish));
        Ok(Summary {
            rows_in: Some(rows),
            rows_out: Some(rows),
            ..summary
        })
    }
}

/// Fails if no row of the table could get a value.
pub(crate) fn ready(
    method: Method,
    estimator: &Estimator,
    columns: &AgnColumns,
    layout: &Layout,
) -> survey::Result<()> {
    match estimator.lacks() {
        Some(needs) => Err(columns.lacking(method.name(), &needs)),
        None if method == Method::Posterior && columns.redshift.is_none() => {
            Err(layout.missing("redshift"))
        }
        None => Ok(()),
    }
}

/// What `inspect` says of a table's fitness for `nh`.
pub(super) fn readiness(layout: &Layout, sample: &RecordBatch) -> survey::Result<String> {
    let map = ForegroundChoice::TableOr(foreground::SkyMap::hi4pi_nh());
    let columns = AgnColumns::new(layout, &Instruments::default(), map)?;
    columns.check(sample)?;
    let attempts = Method::ALL.map(|method| {
        let estimator = Estimator::new(
            method,
            Model::builtin(),
            columns.observables(),
            &Settings::default(),
        );
        let estimator = estimator.map_err(|cause| survey::Error::Missing(cause.to_string()))?;
        ready(method, &estimator, &columns, layout).map(|()| method.name())
    });
    let methods: Vec<&str> = attempts.iter().flatten().copied().collect();
    match &attempts[Method::Posterior as usize] {
        Ok(_) => Ok(format!(
            "ready for {}; Galactic N_H {}",
            methods.join(", "),
            columns.nh_gal
        )),
        Err(fault) if methods.is_empty() => Err(fault.clone()),
        Err(fault) => Ok(format!("ready only for {}: {fault}", methods.join(", "))),
    }
}
