//! The options that choose and tune the estimator.

use std::{path::PathBuf, sync::Arc};

use bolometric::{CorrectionChoice, Estimate, Estimator, Method, Model, Settings, Source, Status};
use sed::Range;
use serde::{Deserialize, Serialize};

use crate::{Mistake, Result, Summary, check::Checker, models::ModelChoice, values::choose};

#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct MethodOptions {
    /// The estimator: posterior, integrate, som, bc or regression
    #[arg(long, default_value = Method::default().name())]
    method: String,
    /// Also add log_lbol_<method> for every method
    #[arg(long)]
    compare: bool,
    /// A model from `train lbol` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// For bc: best, 1450, 3000, 5100, 10000, wu-shen2022 (5.15 at 3000 A), richards2006, runnoe2012 or krawczyk2013
    #[arg(long, value_name = "NAME", default_value_t)]
    bc: CorrectionChoice,
    /// For bc and regression: use the relations refitted to the built-in model's sample, not the printed ones
    #[arg(long)]
    refitted: bool,
    /// For som: do not scale very faint and very bright sources to the middle of the map
    #[arg(long)]
    no_rescale: bool,
}

impl Default for MethodOptions {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

/// The checked choice of estimators.
pub(crate) struct Methods {
    pub(crate) main: Method,
    pub(crate) compared: &'static [Method],
    model: ModelChoice,
}

impl MethodOptions {
    /// Also puts the methods' own settings into `settings`.
    pub(crate) fn check(
        &self,
        settings: &mut Settings,
        checker: &mut Checker,
    ) -> Result<Methods, Mistake> {
        let methods = Methods {
            main: choose(&self.method, Method::ALL, Method::name)
                .map_err(|problem| Mistake::new("method", problem))?,
            compared: if self.compare { Method::ALL } else { &[] },
            model: ModelChoice::check(self.model.as_deref(), checker)?,
        };
        let tunings: [(_, _, &[Method]); 3] = [
            ("bc", self.bc != CorrectionChoice::default(), &[Method::Bc]),
            ("refitted", self.refitted, &[Method::Bc, Method::Regression]),
            ("no_rescale", self.no_rescale, &[Method::Som]),
        ];
        for (key, given, tuned) in tunings {
            if given && !tuned.iter().any(|&method| methods.include(method)) {
                return Err(Mistake::new(
                    key,
                    format!(
                        "it has no effect on `{}`; add --method {} or --compare",
                        methods.main,
                        tuned[tuned.len() - 1]
                    ),
                ));
            }
        }
        if self.bc.is_another_papers() && settings.range != Range::default() {
            return Err(Mistake::new(
                "bc",
                format!(
                    "`{}` has its authors' own range, so --range cannot be applied to it",
                    self.bc
                ),
            ));
        }
        (settings.correction, settings.refitted, settings.no_rescale) =
            (self.bc, self.refitted, self.no_rescale);
        Ok(methods)
    }
}

impl Methods {
    pub(crate) fn include(&self, method: Method) -> bool {
        self.main == method || self.compared.contains(&method)
    }

    /// The model and a line that identifies it. What a user should know of it is noted in `summary`.
    pub(crate) fn load(
        &self,
        settings: &Settings,
        summary: &mut Summary,
    ) -> Result<(Arc<Model>, String)> {
        let (model, description) = self.model.luminosity()?;
        summary.note("method", self.main);
        summary.note("model", &description);
        if self.include(Method::Som) && model.map().is_simulated() {
            summary.note(
                "som",
                "the map is trained on simulated SEDs, drawn from a mixture fitted to that sample",
            );
        }
        if self.include(Method::Bc) && settings.correction.is_another_papers() {
            summary.note(
                "bc",
                format!(
                    "{}, with its authors' range and host light",
                    settings.correction
                ),
            );
        }
        if self.include(Method::Regression)
            && model.published_relations().is_some()
            && !settings.refitted
        {
            summary.note("regression", "as printed by Chen et al., which is 3-25 % above their own luminosities; --refitted removes that");
        }
        Ok((model, description))
    }

    /// Each row's estimate, and its log L_bol by each compared method.
    pub(crate) fn estimate<'a>(
        &self,
        estimator: &Estimator,
        rows: impl Iterator<Item = Result<Source<'a>, Status>>,
    ) -> Vec<(Estimate, Vec<f64>)> {
        let rows: Vec<_> = rows.collect();
        let sources: Vec<Source> = rows.iter().flatten().copied().collect();
        let by = |method| {
            let mut estimates = estimator.estimate_all(&sources, method).into_iter();
            rows.iter().filter_map(move |row| {
                row.map_or_else(
                    |status| Some(Estimate::missing(status)),
                    |_| estimates.next(),
                )
            })
        };
        let mut results: Vec<_> = by(self.main)
            .map(|estimate| (estimate, Vec::new()))
            .collect();
        for &method in self.compared {
            let mut others = (method != self.main)
                .then(|| by(method))
                .into_iter()
                .flatten();
            for (estimate, compared) in &mut results {
                let other = others.next().unwrap_or(*estimate);
                estimate.som_cell = estimate.som_cell.or(other.som_cell);
                compared.push(other.log_lbol);
            }
        }
        results
    }
}
