//! Pipeline files: named tables and a list of steps, in TOML.

mod source;
mod variables;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub(crate) use source::{Place, SourceText};

use crate::{
    Error, Mistake, Request, Result,
    request::{option_key, options_from},
    tables::NamedTable,
};

/// The top level of a pipeline file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct File {
    overwrite: bool,
    report: Option<PathBuf>,
    #[serde(deserialize_with = "crate::values::words")]
    report_source: Vec<String>,
    vars: toml::Table,
    tables: IndexMap<String, toml::Table>,
    steps: Vec<toml::Table>,
}

/// A pipeline with well-formed steps, not yet checked against each other or the file system.
pub struct Pipeline {
    /// Whether every step may replace its outputs.
    pub overwrite: bool,
    /// Where to write one page about the whole run.
    pub report: Option<PathBuf>,
    /// Sources to plot on that page, by name or id.
    pub report_source: Vec<String>,
    /// The file, or `None` for a single command.
    pub(crate) source: Option<SourceText>,
    pub(crate) tables: IndexMap<String, NamedTable>,
    pub(crate) steps: Vec<(Option<String>, Request)>,
    /// Options that `--set` gave, whose relative paths start at the working folder.
    pub(crate) typed_in: HashSet<(Place, String)>,
}

impl From<Request> for Pipeline {
    fn from(request: Request) -> Self {
        Self {
            overwrite: false,
            report: None,
            report_source: Vec::new(),
            source: None,
            tables: IndexMap::new(),
            steps: vec![(None, request)],
            typed_in: HashSet::new(),
        }
    }
}

impl Pipeline {
    /// Reads a pipeline file. Each of `set` replaces a variable, or an option as `NAME.OPTION`.
    pub fn read(path: &Path, set: &[(String, String)]) -> Result<Self> {
        let source = SourceText::read(path)?;
        let mut file: File =
            options_from(source.parse()?).map_err(|mistake| source.blame(&Place::Top, &mistake))?;
        if file.steps.is_empty() {
            let problem =
                "the pipeline has no step; add [[steps]] with a `command`, such as \"lbol\"";
            return Err(Error::Config(format!("{}: {problem}", path.display())));
        }
        let typed_in = variables::apply(&mut file, set, &source)?;

        let mut tables = IndexMap::new();
        for (name, options) in file.tables {
            let table = options_from(options)
                .map_err(|mistake| source.blame(&Place::Table(name.clone()), &mistake))?;
            tables.insert(name, table);
        }
        let steps = file.steps.into_iter().enumerate().map(|(index, options)| {
            read_step(options).map_err(|mistake| source.blame(&Place::Step(index), &mistake))
        });
        let steps = steps.collect::<Result<_>>()?;
        let folder = source::folder_for(Some(&source), &typed_in, &Place::Top, "report");
        let report = file.report.map(|report| folder.join(report));
        Ok(Self {
            overwrite: file.overwrite,
            report,
            source: Some(source),
            report_source: file.report_source,
            tables,
            steps,
            typed_in,
        })
    }

    /// The folder at which a relative path in option `key` starts.
    pub(crate) fn folder_for(&self, place: &Place, key: &str) -> &Path {
        source::folder_for(self.source.as_ref(), &self.typed_in, place, key)
    }

    /// The error for a mistake at `place`, quoting the file if there is one.
    pub(crate) fn blame(&self, place: &Place, mistake: Mistake) -> Error {
        match &self.source {
            Some(source) => source.blame(place, &mistake),
            None => mistake.into(),
        }
    }
}

/// A step's name and its command with options.
fn read_step(mut options: toml::Table) -> Result<(Option<String>, Request), Mistake> {
    let mut take = |key: &str| {
        let found = options.keys().find(|name| option_key(name) == key).cloned();
        match found.and_then(|name| options.remove(&name)) {
            None => Ok(None),
            Some(toml::Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(Mistake::new(key, "it must be text in quotes")),
        }
    };
    let name = take("name")?;
    let command = take("command")?.ok_or_else(|| {
        Mistake::new("command", "each step needs one, such as command = \"lbol\"")
    })?;
    Ok((name, Request::from_table(&command, options)?))
}
