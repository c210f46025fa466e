//! Running a plan's steps in order.

use indexmap::IndexMap;
use table_ops::CutFlow;

use super::Plan;
use crate::{
    MemoryTable, Observer, Result, Summary, context::Context, files::OutputFile, report::Record,
    tables::Store,
};

/// What a finished run gives back.
#[derive(Debug)]
pub struct Outcome {
    /// One summary for each step.
    pub summaries: Vec<Summary>,
    /// The rows in and out of each step and rule.
    pub cut_flow: CutFlow,
    /// For a plan [`Plan::with`] a caller, each step's table under its name, or else its number.
    pub tables: IndexMap<String, MemoryTable>,
}

impl Plan {
    /// Runs the steps in order. If one fails, the outputs of those before it stay, whole.
    pub fn run(&self, observer: &dyn Observer) -> Result<Outcome> {
        self.resolved_file
            .iter()
            .try_for_each(|file| file.write(self.to_toml().as_bytes()))?;
        let store = Store::default();
        self.given
            .iter()
            .for_each(|(slot, table)| store.put_memory(*slot, table.clone()));
        let mut outcome = Outcome {
            summaries: Vec::new(),
            cut_flow: CutFlow::default(),
            tables: IndexMap::new(),
        };
        let mut records = Vec::new();
        for (index, planned) in self.steps.iter().enumerate() {
            let context = Context {
                plan: self,
                step: planned,
                store: &store,
                observer,
                method: Default::default(),
                chapter: Default::default(),
            };
            context.go_on()?;
            let summary = Summary {
                step: context.title(),
                ..planned.step.run(&context)?
            };
            let chapter = context.chapter.into_inner().unwrap_or_default();
            records.push(Record {
                step: planned,
                summary: summary.clone(),
                chapter,
            });
            let summary = self.publish_reports(&records, summary)?;
            observer.finish(&summary);
            outcome.cut_flow.0.extend(summary.cuts());
            self.save_cut_flow(&outcome.cut_flow)?;
            outcome.summaries.push(summary);
            let name = planned
                .name
                .clone()
                .unwrap_or_else(|| (index + 1).to_string());
            outcome.tables.extend(
                planned
                    .slot
                    .and_then(|slot| store.memory(slot))
                    .map(|table| (name, table)),
            );
        }
        let selects = outcome
            .cut_flow
            .0
            .iter()
            .any(|cut| cut.rows_in != cut.rows_out);
        if selects && self.steps.len() > 1 {
            observer.conclude(&outcome.cut_flow);
        }
        Ok(outcome)
    }

    /// Writes the cut flow so far beside the resolved pipeline, so that a failed run has one too.
    fn save_cut_flow(&self, cut_flow: &CutFlow) -> Result<()> {
        let Some(resolved) = &self.resolved_file else {
            return Ok(());
        };
        let path = resolved
            .path
            .with_extension("")
            .with_extension("cutflow.csv");
        let batch = cut_flow.to_batch()?;
        OutputFile {
            path,
            overwrite: true,
        }
        .write_table(batch.schema(), &batch)
    }
}
