//! Running a plan's steps in order.

use indexmap::IndexMap;
use table_ops::CutFlow;

use super::Plan;
use crate::{
    Chapter, Context, MemoryTable, Observer, OutputFile, Result, Summary,
    page::Record,
    tables::{Run, Store},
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
        let run = Run {
            store: Store::default(),
            observer,
            vocabulary: self.vocabulary,
            trusted: self.trusted,
            in_memory: self.in_memory,
            writes_files: self.writes_files,
            slots_read: &self.slots_read,
        };
        self.given
            .iter()
            .for_each(|(slot, table)| run.store.put_memory(*slot, table.clone()));
        let mut outcome = Outcome {
            summaries: Vec::new(),
            cut_flow: CutFlow::default(),
            tables: IndexMap::new(),
        };
        let mut records = Vec::new();
        for (index, planned) in self.steps.iter().enumerate() {
            let (command, name) = (planned.command, planned.name.as_ref());
            let wanted = || [&planned.report_sources[..], &self.report_sources].concat();
            let context = Context {
                observer,
                title: name.map_or(command.to_owned(), |name| format!("{command} ({name})")),
                run: &run,
                command,
                settings: &planned.settings,
                wanted: (planned.report.is_some() || self.report.is_some()).then(wanted),
                method: Default::default(),
                chapter: Default::default(),
            };
            context.go_on()?;
            let mut summary = Summary::default();
            summary.step.clone_from(&context.title);
            planned.step.run(&context, &mut summary)?;
            let chapter = context.chapter.into_inner();
            records.push(Record {
                settings: &planned.settings,
                summary: summary.clone(),
                chapter: chapter.unwrap_or_else(|| Chapter::new(Vec::new())),
            });
            let summary = self.publish_reports(&records, summary)?;
            observer.finish(&summary);
            outcome.cut_flow.0.extend(summary.cuts());
            self.save_cut_flow(&outcome.cut_flow)?;
            outcome.summaries.push(summary);
            let name = name.cloned().unwrap_or_else(|| (index + 1).to_string());
            outcome.tables.extend(
                planned
                    .slot
                    .and_then(|slot| run.store.memory(slot))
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

    /// Writes the pages that are due once the last of `records` has ended, and notes them in its summary.
    fn publish_reports(&self, records: &[Record], mut summary: Summary) -> Result<Summary> {
        let (index, works) = (records.len() - 1, self.works);
        let (latest, step) = (&records[index..], &self.steps[index]);
        if let Some(page) = &step.report {
            summary.note(
                "report",
                page.publish(None, latest, &step.report_sources, works)?,
            );
        }
        if let Some((page, name)) = self
            .report
            .as_ref()
            .filter(|_| records.len() == self.steps.len())
        {
            let of_steps = self.steps.iter().flat_map(|step| &step.report_sources);
            let wanted: Vec<_> = self
                .report_sources
                .iter()
                .chain(of_steps)
                .cloned()
                .collect();
            summary.note(
                "run's report",
                page.publish(Some(name), records, &wanted, works)?,
            );
        }
        Ok(summary)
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
