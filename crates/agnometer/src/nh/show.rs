//! `show posterior`: the distribution behind one source's column density, as a table to plot.

use obscuration::{
    Estimator,
    grid::{self, CELLS, EDGES},
    posterior::Posterior,
};
use pipeline::{
    Checker, Context, Mistake, Result, ResultColumns, Step, StepOptions, Summary, refuse,
};
use serde::{Deserialize, Serialize};

use super::step::Nh;
use crate::common::{OneSource, OneSourceOptions, compare_with_table};

/// Write the posterior behind one AGN's column density, and what each measurement adds, for plotting
#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct PosteriorOptions {
    #[command(flatten)]
    #[serde(flatten)]
    source: OneSourceOptions,
    #[command(flatten)]
    #[serde(flatten)]
    nh: super::Options,
}

struct ShowPosterior(Nh, OneSource);

impl StepOptions for PosteriorOptions {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        Ok(Box::new(ShowPosterior(
            self.nh.plan(checker)?,
            self.source.check()?,
        )))
    }
}

impl Step for ShowPosterior {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let Self(nh, source) = self;
        let job = nh.prepare(context, summary)?;
        let Estimator::Posterior(predictor) = &job.estimator else {
            refuse!("method", "only the posterior method has a posterior");
        };
        let row = source.row(&job.stream, &job.layout)?;
        let agns = job.columns.read(&row);
        let estimate = agns.estimate(&job.estimator)[0];
        compare_with_table(&row, "log_nh", "nh_status", estimate.log_nh);
        let none = |_| {
            job.stream.blame(format!(
                "the source has no posterior: {}",
                estimate.status().explanation()
            ))
        };
        let posterior = predictor.posterior(agns.catalog.source(0)).map_err(none)?;
        summary.note(
            "log_nh",
            format!("{:.2} ({})", estimate.log_nh, estimate.status().name()),
        );
        let cells: Vec<usize> = (0..CELLS).collect();
        let rows = context.write_whole(
            &nh.output,
            &columns(posterior),
            &cells,
            Some(&job.description),
        )?;
        summary.rows_out = Some(rows);
        Ok(())
    }
}

fn columns(posterior: Posterior) -> ResultColumns<usize> {
    const LOG_COLUMN: &str = "log(cm-2)";
    let of = |values: [f64; CELLS]| move |&cell: &usize| values[cell];
    let mut columns = ResultColumns::<usize>::default();
    columns
        .number(
            "log_nh",
            LOG_COLUMN,
            "middle of the cell; the first means 20 or less, the last 25 or more",
            |&cell| grid::centre(cell),
        )
        .number(
            "log_nh_from",
            LOG_COLUMN,
            "lower edge of the cell",
            |&cell| EDGES[cell],
        )
        .number("log_nh_to", LOG_COLUMN, "upper edge of the cell", |&cell| {
            EDGES[cell + 1]
        })
        .number(
            "posterior",
            "",
            "probability of the cell",
            of(posterior.probability),
        )
        .number(
            "prior",
            "",
            "its probability before the shape of the spectrum is known",
            of(posterior.prior),
        )
        .number(
            "likelihood",
            "",
            "its likelihood as a share of the best",
            of(posterior.likelihood),
        );
    for part in posterior.contributions {
        let description = format!(
            "the likelihood with {} over that without it, as a share of the best",
            part.name
        );
        columns.number(
            &format!("likelihood_{}", part.name),
            "",
            &description,
            of(part.likelihood),
        );
    }
    columns
}
