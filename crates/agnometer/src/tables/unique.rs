//! `unique`: the best row of each set of duplicates.

use pipeline::{
    Blame, Chapter, Checker, Context, Input, InputOptions, Mistake, Output, OutputOptions, Result,
    Step, StepOptions, Summary, refuse, values::words,
};
use serde::{Deserialize, Serialize};
use table_ops::{BestRows, Expression, KeyRules};

use super::columns::{Formula, Keys, expression};
use crate::common::{
    self,
    sentences::{kept, listed},
};

/// Keep one row of each set of duplicates
#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The columns in which duplicates are equal; a row with an empty one is kept
    #[arg(long, value_name = "LIST", value_delimiter = ',', required = true)]
    #[serde(deserialize_with = "words")]
    by: Vec<String>,
    /// Keep the row where this column or formula is highest [default: the first row]
    #[arg(long, value_name = "FORMULA")]
    highest: Option<String>,
    /// Keep the row where this column or formula is lowest
    #[arg(long, value_name = "FORMULA")]
    lowest: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
}

struct Unique {
    input: Input,
    by: Vec<String>,
    merit: Expression,
    /// 1 if a high merit is best, -1 if a low one is.
    sign: f64,
    output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        if self.by.is_empty() {
            refuse!(
                "by",
                "it is needed: the columns in which duplicates are equal"
            );
        }
        let (merit, sign) = match (&self.highest, &self.lowest) {
            (Some(_), Some(_)) => {
                refuse!("lowest", "give the highest or the lowest, not both");
            }
            (None, Some(text)) => (expression("lowest", text)?, -1.0),
            (highest, None) => (
                expression("highest", highest.as_deref().unwrap_or("0"))?,
                1.0,
            ),
        };
        let input = checker.input(&self.input)?;
        let output = checker.output(&self.output, Some(&input))?;
        Ok(Box::new(Unique {
            input,
            by: self.by.clone(),
            merit,
            sign,
            output,
        }))
    }
}

impl Step for Unique {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let stream = context.open(&self.input)?;
        let layout = common::layout(&stream)?;
        let keys = Keys::new(&stream, &layout, &self.by)?;
        let merit = Formula::new(&self.merit, &layout).in_data(&stream)?;
        let types = keys
            .views
            .iter()
            .map(|key| (key.field.data_type(), key.field.data_type()));
        let mut best = BestRows::new(KeyRules::new(types, false));
        let (fields, mut read) = (keys.fields().chain(merit.fields()), keys.reader());
        context.scan(&stream, fields, |batch| {
            let scores: Vec<f64> = merit
                .numbers(batch)?
                .iter()
                .map(|merit| self.sign * merit)
                .collect();
            best.push(&read(batch)?, &scores);
            Ok(())
        })?;
        context.write_rows(&stream, &best.finish(), &self.output, summary)?;
        let keys = listed(self.by.iter().map(|key| format!("“{key}”")));
        let one = match merit.fields().next() {
            Some(_) => format!(
                "the one with the {} “{}”",
                if self.sign > 0.0 { "highest" } else { "lowest" },
                self.merit
            ),
            None => "the first".to_owned(),
        };
        let rule = format!(
            "Of the rows of {} with equal {keys}, we kept {one}",
            stream.description
        );
        context.report(|_| Chapter::new(vec![kept(&rule, summary)]));
        Ok(())
    }
}
