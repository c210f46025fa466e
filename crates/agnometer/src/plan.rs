//! The checked plan: the only thing that runs.

use std::collections::HashSet;

use catalog_io::{TableWriter, WriteOptions};
use indexmap::IndexMap;
use table_ops::CutFlow;

use crate::{
    Error, MemoryTable, Mistake, Model, Observer, Pipeline, Result, Summary,
    check::{Checker, OutputFile, apply_reading},
    config::Place,
    context::Context,
    report::{Destination, Record},
    request::Step,
    tables::{Origin, Store},
};

/// Steps whose options, inputs and outputs have all been checked.
pub struct Plan {
    pub(crate) steps: Vec<Planned>,
    /// Whether tables stay in memory, to be handed back.
    pub(crate) in_memory: bool,
    pub(crate) trusted: bool,
    /// The slots of the tables that some step reads.
    pub(crate) slots_read: HashSet<usize>,
    given: Vec<(usize, MemoryTable)>,
    /// The pipeline with every variable and default filled in.
    resolved: toml::Table,
    /// Where a pipeline saves that.
    resolved_file: Option<OutputFile>,
    /// The page about the whole run, and the name of the pipeline.
    pub(crate) report: Option<(Destination, String)>,
    pub(crate) report_sources: Vec<String>,
}

pub(crate) struct Planned {
    pub(crate) command: &'static str,
    pub(crate) name: Option<String>,
    pub(crate) settings: toml::Table,
    step: Box<dyn Step>,
    /// The slot of the table that it makes.
    slot: Option<usize>,
    pub(crate) report: Option<Destination>,
    pub(crate) report_sources: Vec<String>,
}

/// What a calling program hands to a plan.
#[derive(Debug, Default)]
pub struct Given {
    /// Tables that steps may read by name.
    pub tables: IndexMap<String, MemoryTable>,
    /// Models that `model` options may name.
    pub models: IndexMap<String, Model>,
    /// Hand no table back, so that memory does not grow with rows.
    pub streaming: bool,
    /// The tables are later parts of ones that were already tested for columns of impossible values.
    pub trusted: bool,
}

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
    /// Checks a pipeline or a single [`crate::Request`]. Tables stream from file to file, and a last
    /// step without an output writes to standard output.
    pub fn new(pipeline: impl Into<Pipeline>) -> Result<Self> {
        Self::check(&pipeline.into(), None)
    }

    /// As [`Plan::new`], for a calling program: steps may use what is `given`, and their tables are
    /// handed back.
    pub fn with(pipeline: impl Into<Pipeline>, given: Given) -> Result<Self> {
        Self::check(&pipeline.into(), Some(&given))
    }

    fn check(pipeline: &Pipeline, given: Option<&Given>) -> Result<Self> {
        let in_memory = given.is_some_and(|given| !given.streaming);
        let trusted = given.is_some_and(|given| given.trusted);
        let mut checker = Checker::new(pipeline, given);
        for (name, table) in &pipeline.tables {
            checker.place = Place::Table(name.clone());
            let mut input = checker.files("path", &table.path);
            let checked = match table.path.is_empty() {
                true => Err(Mistake::new(
                    "path",
                    "it is needed: the table's file, or a list of files",
                )),
                false => apply_reading(&mut input, &table.reading),
            };
            checked.map_err(|mistake| pipeline.blame(&checker.place, mistake))?;
            checker.tables.insert(name.clone(), input);
        }
        let given = given
            .into_iter()
            .flat_map(|given| &given.tables)
            .map(|(name, table)| {
                let (slot, input) = checker.stored(name);
                checker.tables.insert(name.clone(), input);
                Ok((
                    slot,
                    table.plain().map_err(|cause| Error::data(name, cause))?,
                ))
            });
        let given = given.collect::<Result<_>>()?;

        let mut steps = Vec::new();
        for index in 0..pipeline.steps.len() {
            checker.place = Place::Step(index);
            steps.push(
                check_step(pipeline, index, &mut checker)
                    .map_err(|mistake| pipeline.blame(&checker.place, mistake))?,
            );
        }
        let resolved_file = pipeline
            .source
            .as_ref()
            .zip(
                checker
                    .made
                    .iter()
                    .rfind(|made| made.is_file() || made.is_dir() || !made.exists()),
            )
            .map(|(source, result)| {
                let name = source.path.with_extension("resolved.toml");
                OutputFile {
                    path: result.with_file_name(name.file_name().unwrap_or_default()),
                    overwrite: true,
                }
            });
        checker.place = Place::Top;
        let report = Destination::of_pipeline(pipeline, &mut checker)
            .map_err(|mistake| pipeline.blame(&Place::Top, mistake))?;
        let is_lost = |(slot, step): &&(usize, usize)| {
            !checker.slots_read.contains(slot) && steps[*step].report.is_none()
        };
        if let Some((_, step)) = checker
            .unwritten
            .iter()
            .find(is_lost)
            .filter(|_| checker.given.is_none() && report.is_none())
        {
            let mistake = Mistake::new(
                "output",
                "it is needed, since no later step reads this step's table",
            );
            return Err(pipeline.blame(&Place::Step(*step), mistake));
        }
        let resolved = resolve(pipeline, &steps, &checker);
        Ok(Self {
            steps,
            in_memory,
            trusted,
            slots_read: checker.slots_read,
            given,
            resolved,
            resolved_file,
            report,
            report_sources: pipeline.report_source.clone(),
        })
    }

    /// The plan as a pipeline file, with every default filled in and every path absolute.
    pub fn to_toml(&self) -> String {
        format!(
            "# Resolved by agnometer {}\n{}",
            env!("CARGO_PKG_VERSION"),
            self.resolved
        )
    }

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
        let options = WriteOptions {
            format: None,
            overwrite: true,
        };
        let mut writer = TableWriter::create(
            &catalog_io::Destination::Path(path),
            batch.schema(),
            &options,
        )?;
        writer.write(&batch)?;
        Ok(writer.finish()?)
    }
}

fn check_step(
    pipeline: &Pipeline,
    index: usize,
    checker: &mut Checker,
) -> Result<Planned, Mistake> {
    let (name, request) = &pipeline.steps[index];
    let slots_before = checker.slots;
    checker.paths.clear();
    let step = (request.check)(checker)?;
    let (report, report_sources) = std::mem::take(&mut checker.report);
    let slot = (checker.slots > slots_before).then_some(checker.slots);
    if let Some(name) = name {
        if checker.tables.contains_key(name)
            || pipeline.steps[..index]
                .iter()
                .any(|(other, _)| other.as_ref() == Some(name))
        {
            return Err(Mistake::new(
                "name",
                format!("`{name}` is already the name of a table or step"),
            ));
        }
        if let Some(table) = checker.latest.as_mut().filter(|_| slot.is_some()) {
            table.label = format!("table `{name}`");
            checker.tables.insert(name.clone(), table.clone());
        }
    }
    let mut settings = request.settings.clone();
    for (key, written, absolute) in &checker.paths {
        settings
            .get_mut(key)
            .into_iter()
            .for_each(|value| replace_text(value, written, absolute));
    }
    Ok(Planned {
        command: request.command,
        name: name.clone(),
        settings,
        step,
        slot,
        report,
        report_sources,
    })
}

/// Replaces each text within `value` that is `old`.
fn replace_text(value: &mut toml::Value, old: &str, new: &str) {
    match value {
        toml::Value::String(text) if text == old => new.clone_into(text),
        toml::Value::Array(items) => items
            .iter_mut()
            .for_each(|item| replace_text(item, old, new)),
        toml::Value::Table(table) => table
            .iter_mut()
            .for_each(|(_, item)| replace_text(item, old, new)),
        _ => {}
    }
}

fn resolve(pipeline: &Pipeline, steps: &[Planned], checker: &Checker) -> toml::Table {
    let mut tables = toml::Table::new();
    for (name, table) in &pipeline.tables {
        let mut options = toml::Table::try_from(table).unwrap_or_default();
        if let Some(Origin::Files { paths, .. }) =
            checker.tables.get(name).map(|input| &input.origin)
        {
            options.insert(
                "path".into(),
                paths
                    .iter()
                    .map(|path| crate::check::absolute_text(path))
                    .collect::<Vec<_>>()
                    .into(),
            );
        }
        tables.insert(name.clone(), options.into());
    }
    let steps = steps.iter().map(|step| {
        let head = [
            ("command", Some(step.command)),
            ("name", step.name.as_deref()),
        ];
        let head = head
            .into_iter()
            .filter_map(|(key, text)| Some((key.to_owned(), text?.into())));
        toml::Value::Table(head.chain(step.settings.clone()).collect())
    });
    let mut file = toml::Table::from_iter([("overwrite".to_owned(), pipeline.overwrite.into())]);
    file.extend((!tables.is_empty()).then(|| ("tables".to_owned(), tables.into())));
    file.insert("steps".to_owned(), steps.collect::<Vec<_>>().into());
    file
}
