//! The options that choose and tune the estimator.

use std::{path::PathBuf, sync::Arc};

use bolometric::{CorrectionChoice, Method, Model, Settings};
use pipeline::{Blame, Checker, Mistake, Result, Summary, refuse, values::choose};
use sed::Range;
use serde::{Deserialize, Serialize};

use crate::common::ModelChoice;

#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct MethodOptions {
    /// The estimator: decompose, posterior, integrate, som, bc or regression [default: decompose, or the one that --model was trained for]
    #[arg(long)]
    method: Option<String>,
    /// Also add log_lbol_<method> for every method
    #[arg(long)]
    compare: bool,
    /// A model from `train lbol` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// For bc: best, 1450, 3000, 5100, 10000, wu-shen2022 (5.15 at 3000 A), richards2006, runnoe2012 or krawczyk2013
    #[arg(long, value_name = "NAME", default_value_t)]
    bc: CorrectionChoice,
    /// For bc: use the corrections refitted to the built-in model's sample, not the printed ones
    #[arg(long)]
    refitted: bool,
    /// For regression: use the coefficients as Chen et al. printed them, which give 3-25 % too much
    #[arg(long)]
    printed: bool,
    /// For som: do not scale very faint and very bright sources to the middle of the map
    #[arg(long)]
    no_rescale: bool,
}

pipeline::default_from_flags!(MethodOptions);

/// The checked choice of estimators.
pub(crate) struct Methods {
    chosen: Option<Method>,
    pub(crate) compared: &'static [Method],
    model: ModelChoice,
    /// The options that were given and tune one method, with that method.
    tunings: Vec<(&'static str, Method)>,
}

impl MethodOptions {
    /// Names the built-in model's method. A model of the user's own may not have been made yet.
    pub(crate) fn fill_in(&mut self) {
        if self.method.is_none() && self.model.is_none() {
            self.method = Some(Method::default().name().to_owned());
        }
    }

    /// Also puts the methods' own settings into `settings`.
    pub(crate) fn check(
        &self,
        settings: &mut Settings,
        checker: &mut Checker,
    ) -> Result<Methods, Mistake> {
        let tunings = [
            (self.bc != CorrectionChoice::default(), "bc", Method::Bc),
            (self.refitted, "refitted", Method::Bc),
            (self.printed, "printed", Method::Regression),
            (self.no_rescale, "no_rescale", Method::Som),
        ];
        let given = tunings.into_iter().filter(|(given, ..)| *given);
        let chosen = self
            .method
            .as_ref()
            .map(|name| choose(name, Method::ALL, Method::name));
        let methods = Methods {
            chosen: chosen.transpose().in_option("method")?,
            compared: if self.compare { Method::ALL } else { &[] },
            model: ModelChoice::check("model", self.model.as_deref(), checker)?,
            tunings: given.map(|(_, key, method)| (key, method)).collect(),
        };
        if let Some(main) = methods.chosen {
            methods.check_tunings(main)?;
        }
        if self.bc.is_another_papers() && settings.range != Range::default() {
            refuse!(
                "bc",
                "`{}` has its authors' own range, so --range cannot be applied to it",
                self.bc
            );
        }
        (settings.correction, settings.no_rescale) = (self.bc, self.no_rescale);
        (settings.refitted_corrections, settings.printed_regressions) =
            (self.refitted, self.printed);
        Ok(methods)
    }
}

impl Methods {
    /// The method whose luminosity becomes `log_lbol`.
    pub(crate) fn main(&self, model: &Model) -> Method {
        self.chosen.unwrap_or(model.default_method())
    }

    /// Whether `method` is run, as the `main` one or for comparison.
    pub(crate) fn runs(&self, method: Method, main: Method) -> bool {
        method == main || self.compared.contains(&method)
    }

    fn check_tunings(&self, main: Method) -> Result<(), Mistake> {
        match self.tunings.iter().find(|it| !self.runs(it.1, main)) {
            Some((key, tuned)) => refuse!(
                key,
                "it has no effect on `{main}`; add --method {tuned} or --compare"
            ),
            None => Ok(()),
        }
    }

    /// The model and a line that identifies it. What a user should know of it is noted in `summary`.
    pub(crate) fn load(
        &self,
        settings: &Settings,
        summary: &mut Summary,
    ) -> Result<(Arc<Model>, String)> {
        let (model, description) = self.model.luminosity()?;
        let main = self.main(&model);
        self.check_tunings(main)?;
        let mut methods = self.compared.iter().chain([&main]);
        if let Some(method) = methods.find(|method| !method.reaches(&settings.range)) {
            refuse!(
                "range",
                "`{method}` integrates only within 4um:10keV; only `decompose` reaches further"
            );
        }
        if settings.printed_regressions && model.published_relations().is_none() {
            refuse!(
                "printed",
                "this model has only its own relations; leave out --model"
            );
        }
        summary.note("method", main);
        summary.note("model", &description);
        if self.runs(Method::Som, main) && model.map().is_simulated() {
            summary.note(
                "som",
                "the map is trained on simulated SEDs, drawn from a mixture fitted to that sample",
            );
        }
        if self.runs(Method::Bc, main) && settings.correction.is_another_papers() {
            summary.note(
                "bc",
                format!(
                    "{}, with its authors' range and host light",
                    settings.correction
                ),
            );
        }
        if settings.printed_regressions {
            summary.note(
                "regression",
                "as printed by Chen et al., which is 3-25 % above their own luminosities",
            );
        }
        Ok((model, description))
    }
}
