//! The checked plan: the only thing that runs.

mod resolved;
mod run;
mod step;

use std::collections::HashSet;

use self::step::{Planned, check_step};
use crate::{
    Blame, Checker, Given, MemoryTable, Mistake, OutputFile, Pipeline, Program, Result, Vocabulary,
    check::Scope, page::PagePlace, source::Place,
};

pub use self::run::Outcome;

/// Steps whose options, inputs and outputs have all been checked.
pub struct Plan {
    vocabulary: &'static dyn Vocabulary,
    works: &'static [report::Work],
    steps: Vec<Planned>,
    /// Whether tables stay in memory, to be handed back.
    in_memory: bool,
    trusted: bool,
    writes_files: bool,
    /// The slots of the tables that some step reads.
    slots_read: HashSet<usize>,
    given: Vec<(usize, MemoryTable)>,
    /// The pipeline with every variable and default filled in.
    resolved: toml::Table,
    /// Where a pipeline saves that.
    resolved_file: Option<OutputFile>,
    /// The page about the whole run, and the name of the pipeline.
    report: Option<(PagePlace, String)>,
    report_sources: Vec<String>,
}

impl Plan {
    /// Checks a pipeline or a single [`crate::Request`]. Tables stream from file to file, and a last
    /// step without an output writes to standard output.
    pub fn new<P: Program>(pipeline: impl Into<Pipeline<P>>) -> Result<Self> {
        Self::check(&pipeline.into(), None)
    }

    /// As [`Plan::new`], for a calling program: steps may use what is `given`, and their tables are
    /// handed back.
    pub fn with<P: Program>(pipeline: impl Into<Pipeline<P>>, given: Given) -> Result<Self> {
        Self::check(&pipeline.into(), Some(&given))
    }

    fn check<P: Program>(pipeline: &Pipeline<P>, given: Option<&Given>) -> Result<Self> {
        let in_memory = given.is_some_and(|given| !given.streaming);
        let trusted = given.is_some_and(|given| given.trusted);
        let (written, vocabulary) = (&pipeline.written, P::VOCABULARY);
        let mut checker = Checker::new(Scope {
            written,
            vocabulary,
            given,
            steps: pipeline.steps.len(),
            overwrite: pipeline.overwrite,
            has_report: pipeline.report.is_some(),
        });
        for (name, table) in &pipeline.tables {
            checker.place = Place::Table(name.clone());
            let mut input = checker.files("path", &table.path);
            let checked = match table.path.is_empty() {
                true => Err(Mistake::new(
                    "path",
                    "it is needed: the table's file, or a list of files",
                )),
                false => input.apply(&table.reading, vocabulary),
            };
            checked.map_err(|mistake| written.blame(&checker.place, mistake))?;
            checker.tables.insert(name.clone(), input);
        }
        let given = given
            .into_iter()
            .flat_map(|given| &given.tables)
            .map(|(name, table)| {
                let (slot, input) = checker.stored(name);
                checker.tables.insert(name.clone(), input);
                Ok((slot, table.plain().in_data(name)?))
            });
        let given = given.collect::<Result<_>>()?;

        let mut steps = Vec::new();
        for index in 0..pipeline.steps.len() {
            checker.place = Place::Step(index);
            steps.push(
                check_step(pipeline, index, &mut checker)
                    .map_err(|mistake| written.blame(&checker.place, mistake))?,
            );
        }
        let resolved_file = resolved::file(pipeline, &checker);
        checker.place = Place::Top;
        let report = checker
            .pipeline_report(pipeline.report.as_deref(), &pipeline.report_source)
            .map_err(|mistake| written.blame(&Place::Top, mistake))?;
        let is_lost = |(slot, step): &&(usize, usize)| {
            !checker.slots_read.contains(slot) && steps[*step].report.is_none()
        };
        if let Some((_, step)) = checker
            .unwritten
            .iter()
            .find(is_lost)
            .filter(|_| checker.scope.given.is_none() && report.is_none())
        {
            let mistake = Mistake::new(
                "output",
                "it is needed, since no later step reads this step's table",
            );
            return Err(written.blame(&Place::Step(*step), mistake));
        }
        let resolved = resolved::pipeline(pipeline, &steps, &checker);
        Ok(Self {
            vocabulary,
            works: P::WORKS,
            steps,
            in_memory,
            trusted,
            writes_files: !checker.made.is_empty() || resolved_file.is_some(),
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
