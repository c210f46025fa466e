//! `convert`: the same table in another format.

use std::path::PathBuf;

use pipeline::{
    Checker, Context, Input, Mistake, Output, OutputOptions, ReadingOptions, Result, Step,
    StepOptions, Summary,
};
use serde::{Deserialize, Serialize};

/// Write a table in another format
#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The table to read, or - for standard input
    #[arg(required = true)]
    input: Option<PathBuf>,
    /// Which table of a file with several, counted from 1
    #[arg(long, value_name = "N")]
    table: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
}

struct Convert {
    input: Input,
    output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let reading = ReadingOptions {
            table: self.table,
            ..Default::default()
        };
        let input = checker.table("input", self.input.as_deref(), &reading, &[])?;
        let output = checker.output(&self.output, Some(&input))?;
        Ok(Box::new(Convert { input, output }))
    }
}

impl Step for Convert {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let stream = context.open(&self.input)?;
        let mut sink = context.create(&self.output, stream.schema.as_ref().clone(), None)?;
        context.scan(&stream, stream.names(), |batch| sink.write(batch))?;
        let rows = sink.finish()?;
        summary.set_rows(rows, rows);
        Ok(())
    }
}
