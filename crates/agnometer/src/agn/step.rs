//! The options of `agn`, the step that they check into, and its job.

use arrow_array::RecordBatch;
use joint::Draw;
use pipeline::{
    Checker, Context, Job, Mistake, Output, OutputOptions, ReportOptions, Result, ResultColumns,
    Step, StepOptions, Stream, Summary, TASK_ROWS, refuse,
};
use serde::{Deserialize, Serialize};
use status::{Flags, Status};

use super::{
    columns::{Whole, columns},
    report::Collector,
    sides::{Open, SideOptions, Sides},
};

const MOST_SAMPLES: usize = 10_000;
/// No more draws than this are held at once.
const HELD_SAMPLES: usize = 1 << 20;

/// Add each AGN's luminosities, dust, column density and Eddington ratio, from its photometry and X-rays together
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// Add N draws from each posterior, as the array columns log_lbol_samples, log_lx_samples and log_nh_samples
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    samples: usize,
    /// The same seed gives the same draws
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Add each source's likelihood over log N_H, as the array column nh_likelihood
    #[arg(long)]
    likelihood: bool,
    /// Multiply L_bol by 0.75, for a disc seen near its axis
    #[arg(long)]
    anisotropy: bool,
    #[command(flatten)]
    #[serde(flatten)]
    sides: SideOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

pipeline::default_from_flags!(Options);

pub(super) struct Agn {
    pub(super) sides: Sides,
    samples: usize,
    seed: u64,
    likelihood: bool,
    output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        if self.samples > MOST_SAMPLES {
            refuse!(
                "samples",
                "at most {MOST_SAMPLES} draws are made for a source"
            );
        }
        let mut sides = self.sides.check(checker)?;
        sides.photometry.settings.anisotropy = self.anisotropy;
        let output = checker.output(&self.output, Some(&sides.photometry.input))?;
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Box::new(Agn {
            sides,
            samples: self.samples,
            seed: self.seed.into(),
            likelihood: self.likelihood,
            output,
        }))
    }
}

impl Step for Agn {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let job = AgnJob {
            open: self.sides.open(context, summary)?,
            step: self,
        };
        context.add_columns(&job, &self.output, summary, |wanted| {
            Collector::new(wanted, &job.open)
        })
    }
}

pub(super) struct AgnJob<'a> {
    pub(super) open: Open,
    pub(super) step: &'a Agn,
}

impl Job for AgnJob<'_> {
    type Row = Whole;

    fn stream(&self) -> &Stream {
        &self.open.stream
    }

    fn estimate(&self, batch: &RecordBatch) -> Vec<Whole> {
        let &Agn {
            samples,
            seed,
            likelihood,
            ..
        } = self.step;
        self.open.each(batch, |_, answer, memory| {
            let draws = match samples {
                0 => Vec::new(),
                _ => self.open.estimator.draws(&answer, memory, samples, seed),
            };
            let of =
                |number: fn(&Draw) -> f64| draws.iter().map(|draw| number(draw) as f32).collect();
            let fit = memory.fit().filter(|_| likelihood);
            Whole {
                answer,
                draws: [of(|it| it.log_lbol), of(|it| it.log_lx), of(|it| it.log_nh)],
                likelihood: fit
                    .map(|fit| fit.likelihood().0.to_vec())
                    .unwrap_or_default(),
            }
        })
    }

    fn flags(row: &Whole) -> Flags<impl Status> {
        row.answer.flags
    }

    fn columns(&self) -> ResultColumns<Whole> {
        columns(self.step.samples, self.step.likelihood)
    }

    fn bad_cells(&self, row: &RecordBatch) -> Vec<String> {
        self.open.layout.bad_cells(row)
    }

    fn model(&self) -> Option<&str> {
        Some(&self.open.description)
    }

    fn task_rows(&self) -> usize {
        // A row takes long enough that small tasks cost nothing, and they keep every thread busy.
        (self.batch_rows() / 8).min(TASK_ROWS / 8)
    }

    fn batch_rows(&self) -> usize {
        (HELD_SAMPLES / self.step.samples.max(1)).min(8 * TASK_ROWS)
    }
}
