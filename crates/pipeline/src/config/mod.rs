//! Pipeline files: named tables and a list of steps, in TOML.

mod variables;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use self::variables::File;
use crate::{
    Error, Mistake, Program, Request, Result, refuse,
    request::options_from,
    source::{Place, SourceText, Written},
    tables::NamedTable,
    values::option_key,
};

/// A pipeline with well-formed steps, not yet checked against each other or the file system.
pub struct Pipeline<P> {
    /// Whether every step may replace its outputs.
    pub overwrite: bool,
    /// Where to write one page about the whole run.
    pub report: Option<PathBuf>,
    /// Sources to plot on that page, by name or id.
    pub report_source: Vec<String>,

    pub(crate) written: Written,
    pub(crate) tables: IndexMap<String, NamedTable>,
    pub(crate) steps: Vec<(Option<String>, Request<P>)>,
}

impl<P> From<Request<P>> for Pipeline<P> {
    fn from(request: Request<P>) -> Self {
        Self {
            overwrite: false,
            report: None,
            report_source: Vec::new(),

            written: Written::default(),
            tables: IndexMap::new(),
            steps: vec![(None, request)],
        }
    }
}

impl<P: Program> Pipeline<P> {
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
        let written = Written {
            source: Some(source),
            typed_in,
        };
        let folder = written.folder_for(&Place::Top, "report");
        let report = file.report.map(|report| folder.join(report));
        Ok(Self {
            overwrite: file.overwrite,
            report,
            written,
            report_source: file.report_source,
            tables,
            steps,
        })
    }
}

/// A step's name and its command with options.
fn read_step<P: Program>(
    mut options: toml::Table,
) -> Result<(Option<String>, Request<P>), Mistake> {
    let mut take = |key: &str| {
        let found = options.keys().find(|name| option_key(name) == key).cloned();
        match found.and_then(|name| options.remove(&name)) {
            None => Ok(None),
            Some(toml::Value::String(text)) => Ok(Some(text)),
            Some(_) => refuse!(key, "it must be text in quotes"),
        }
    };
    let name = take("name")?;
    let command = take("command")?.ok_or_else(|| {
        Mistake::new("command", "each step needs one, such as command = \"lbol\"")
    })?;
    Ok((name, Request::from_table(&command, options)?))
}
