//! The options of `population`, and the step that they check into.

use std::{collections::BTreeMap, path::PathBuf};

use arrow_array::RecordBatch;
use joint::Status;
use obscuration::{
    Class,
    census::{Bins, Census},
    posterior::Counted,
};
use pipeline::{
    Blame, Checker, Context, Input, Mistake, Output, OutputOptions, ReportOptions, Result, Step,
    StepOptions, Summary, refuse, values::numbers,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    columns::{columns, flags},
    selection,
};
use crate::agn::sides::{Open, Purpose, SideOptions, Sides};

/// The rows that one thread takes at a time.
const TASK_ROWS: usize = 256;
/// The X-rays of these sources are not those of an ordinary nucleus.
const LEFT_OUT: [Status; 2] = [Status::Jet, Status::Extended];

/// Fit the obscured fraction of a survey, and the shares of the N_H classes, in bins of luminosity and redshift
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The edges of the bins of log L_X, the 2-10 keV luminosity before absorption in erg/s
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "42,43,44,45,46"
    )]
    #[serde(deserialize_with = "numbers")]
    lx_bins: Vec<f64>,
    /// The edges of the bins of redshift
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "0,0.5,1,2,4"
    )]
    #[serde(deserialize_with = "numbers")]
    z_bins: Vec<f64>,
    /// A table of the survey's area against flux, to correct for the sources that absorption hid
    #[arg(long, value_name = "FILE")]
    area: Option<PathBuf>,
    /// Without --area: the flux or count rate on which the sources were selected [default: the one that most rows have]
    #[arg(long, value_name = "NAME")]
    selected_by: Option<String>,
    /// Read only what `nh` reads, which is much faster for a table with photometry
    #[arg(long)]
    xrays_only: bool,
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

struct Population {
    sides: Sides,
    bins: Bins,
    area: Option<Input>,
    selected_by: Option<String>,
    with_photometry: bool,
    output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let bins = Bins::new(&self.lx_bins, &self.z_bins).map_err(|cause| match cause {
            obscuration::Error::BadBins { name, .. } => Mistake::new(name, cause),
            _ => Mistake::new("lx_bins", cause),
        })?;
        if self.area.is_some() && self.selected_by.is_some() {
            refuse!(
                "selected_by",
                "the table of --area names the band itself; leave one of the two out"
            );
        }
        let sides = self.sides.check(checker)?;
        let area = (self.area.as_deref())
            .map(|name| checker.table("area", Some(name), &Default::default(), &[]));
        let (area, output) = (area.transpose()?, checker.output(&self.output, None)?);
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Box::new(Population {
            sides,
            bins,
            area,
            selected_by: self.selected_by.clone(),
            with_photometry: !self.xrays_only,
            output,
        }))
    }
}

impl Step for Population {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let open = self.sides.open(
            Purpose::Census {
                with_photometry: self.with_photometry,
            },
            context,
            summary,
        )?;
        let area = self
            .area
            .as_ref()
            .map(|input| selection::area(input, &open, context, summary));
        let (area, band) = area.transpose()?.unzip();
        let selecting = match band {
            Some(_) => Vec::new(),
            None => selection::bands(self.selected_by.as_deref(), &open, summary)?,
        };
        let mut census = Census::new(open.estimator.predictor(), self.bins.clone(), area);
        let (mut rows, mut left_out) = (0, BTreeMap::<&str, u64>::new());
        context.observer.start(&context.title, open.stream.rows);
        let claimed = open.stream.names().zip(open.layout.claimed());
        for batch in open
            .stream
            .batches_of(claimed.filter(|column| column.1).map(|column| column.0))?
        {
            let batch = batch?;
            for source in counted(&open, &selecting, &batch).iter().flatten() {
                match source {
                    Ok(source) if census.add(source) => {}
                    Ok(_) => *left_out.entry("outside --z-bins").or_default() += 1,
                    Err(reason) => *left_out.entry(reason).or_default() += 1,
                }
            }
            rows += batch.num_rows() as u64;
            context.observer.advance(batch.num_rows() as u64);
            context.go_on()?;
        }
        let reasons: Vec<_> = left_out
            .iter()
            .map(|(reason, count)| format!("{count} {reason}"))
            .collect();
        let used = rows - left_out.values().sum::<u64>();
        if used == 0 {
            return Err(open.stream.blame(format!(
                "no source can be counted ({})",
                if rows == 0 {
                    "it has no rows".into()
                } else {
                    reasons.join(", ")
                }
            )));
        }
        summary.note("sources counted", used);
        if used < rows {
            summary.note("left out", reasons.join(", "));
        }
        let (bins, overall) = census.finish().in_data(&open.stream)?;
        if flags(&overall).has_value() {
            let text = |[lo, share, hi]: [f64; 3]| format!("{share:.3} ({lo:.3} to {hi:.3})");
            let (obscured, thick) = (
                text(overall.obscured),
                text(overall.classes[Class::ComptonThick as usize]),
            );
            summary.note(
                "all bins together",
                format!("{obscured} obscured, {thick} Compton-thick"),
            );
        }
        bins.iter().for_each(|bin| summary.count(flags(bin)));
        let written = context.write_whole(
            &self.output,
            &columns(band.is_some()),
            &bins,
            Some(&open.description),
        )?;
        summary.set_rows(rows, written);
        Ok(())
    }
}

/// Each row as a census counts it, or the reason why it cannot.
fn counted(
    open: &Open,
    selecting: &[usize],
    batch: &RecordBatch,
) -> Vec<Vec<Result<Counted, &'static str>>> {
    let task = |start: usize| {
        open.each(
            &batch.slice(start, TASK_ROWS.min(batch.num_rows() - start)),
            |source, answer, memory| {
                if let Some(doubt) = LEFT_OUT
                    .into_iter()
                    .find(|&doubt| answer.flags.contains(doubt))
                {
                    return Err(doubt.name());
                }
                open.estimator.counted(source, selecting, memory).ok_or(
                    match answer.xrays.status() {
                        status
                            if status.has_value()
                                || status == obscuration::Status::TooFewMeasurements =>
                        {
                            "without an X-ray flux and a distance"
                        }
                        status => status.name(),
                    },
                )
            },
        )
    };
    (0..batch.num_rows())
        .into_par_iter()
        .step_by(TASK_ROWS)
        .map(task)
        .collect()
}
