//! The checked plan: the only thing that runs.

mod resolved;
mod run;

use std::collections::HashSet;

use indexmap::IndexMap;

pub use self::run::Outcome;
use crate::{
    Error, MemoryTable, Mistake, Model, Pipeline, Result, check::Checker, config::Place,
    files::OutputFile, report::Destination, request::Step,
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
                false => input.apply(&table.reading),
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
        let resolved_file = resolved::file(pipeline, &checker);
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
        let resolved = resolved::pipeline(pipeline, &steps, &checker);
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
    Ok(Planned {
        command: request.command,
        name: name.clone(),
        settings: resolved::settings(&request.settings, checker),
        step,
        slot,
        report,
        report_sources,
    })
}
