//! `inspect`: what each column is taken to be, and what is missing for the main jobs.

use std::collections::HashSet;

use arrow_array::RecordBatch;
use pipeline::{
    Checker, Context, Input, InputOptions, Mistake, Result, Step, StepOptions, Summary,
};
use serde::{Deserialize, Serialize};
use survey::{Column, Kind, Positions};

use crate::{common, lbol, nh};

/// Show what each column is taken to be, and what is missing for lbol and nh
#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
}

struct Inspect(Input);

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        Ok(Box::new(Inspect(checker.input(&self.input)?)))
    }
}

impl Step for Inspect {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let stream = context.open(&self.0)?;
        let (layout, sample) = (common::layout(&stream)?, stream.sample()?);
        let rows = match stream.rows {
            Some(rows) => rows,
            None => stream
                .batches_of([])?
                .map(|batch| Ok(batch?.num_rows() as u64))
                .sum::<Result<_>>()?,
        };
        let mut found = Summary {
            step: stream.label.clone(),
            rows_in: Some(rows),
            ..Summary::default()
        };
        found.note("columns", stream.schema.fields().len());
        common::note_surveys(&mut found, &layout);
        let mut used = HashSet::new();
        for (stem, _) in layout.stems() {
            match layout.column(stem).transpose() {
                Some(Ok(column)) => {
                    found.note(&column.name(), describe(&column, &sample));
                    used.extend(column.fields().map(str::to_owned));
                }
                fault => found.note(
                    stem,
                    fault
                        .and_then(Result::err)
                        .map(|fault| format!("unusable: {fault}"))
                        .unwrap_or_default(),
                ),
            }
        }
        let positions = Positions::find(&layout);
        if let Err(fault) = &positions {
            found.note("position", format!("unusable: {fault}"));
        }
        if let Ok(Some(positions)) = positions {
            let known = positions
                .read(&sample, f64::INFINITY)
                .iter()
                .flatten()
                .count();
            found.note(
                "position",
                format!("{positions}: {}", share(known, &sample)),
            );
        }
        let others = stream.names().filter(|name| !used.contains(*name));
        let others: Vec<_> = others.collect();
        if !others.is_empty() {
            found.note(
                "passed through",
                others
                    .chunks(8)
                    .map(|names| names.join(", "))
                    .collect::<Vec<_>>()
                    .join(",\n"),
            );
        }
        common::note_unread_bands(&mut found, &layout, |_| true);
        found.note(
            "for lbol",
            lbol::readiness(&layout, &sample).unwrap_or_else(|fault| format!("not ready: {fault}")),
        );
        found.note(
            "for nh",
            nh::readiness(&layout, &sample).unwrap_or_else(|fault| format!("not ready: {fault}")),
        );
        if let Err(slip) = common::check_slips(&stream, &layout, &sample, |_| true, &mut found) {
            found.note("likely slip", slip);
        }
        summary.text = Some(found.to_string());
        Ok(())
    }
}

/// Where a quantity comes from, and what the first rows hold.
fn describe(column: &Column, sample: &RecordBatch) -> String {
    if column.kind == Kind::Label {
        return column.to_string();
    }
    if let Err(fault) = column.check(sample) {
        return format!("unusable: {fault}");
    }
    let values = column.read(sample);
    let known = || values.value.iter().copied().filter(|value| !value.is_nan());
    let mut parts = vec![share(known().count(), sample)];
    parts.extend(
        known()
            .reduce(f64::min)
            .zip(known().reduce(f64::max))
            .map(|(lo, hi)| format!("{:?} to {:?}", lo as f32, hi as f32)),
    );
    let limits = values.limit.iter().filter(|limit| !limit.is_nan()).count();
    parts.extend(
        [(limits, "upper limits"), (values.bad.len(), "impossible")]
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}")),
    );
    format!("{column}: {}", parts.join(", "))
}

fn share(rows: usize, sample: &RecordBatch) -> String {
    format!("in {rows} of the first {} rows", sample.num_rows())
}
