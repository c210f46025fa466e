//! Checks a step's tables and files against the file system and against the steps before it.

use std::{
    any::Any,
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use catalog_io::{Destination, Format};
use indexmap::IndexMap;
use same_file::Handle;

use crate::{
    Blame, Input, InputOptions, MemoryTable, Mistake, Origin, Output, OutputOptions,
    ReadingOptions, Stream, Vocabulary, expand,
    files::{OutputFile, absolute_text, identity},
    page::PagePlace,
    refuse,
    source::{Place, Written},
    tables::Store,
};

/// What a calling program hands to a plan.
#[derive(Debug, Default)]
pub struct Given {
    /// Tables that steps may read by name.
    pub tables: IndexMap<String, MemoryTable>,
    /// Models that `model` options may name.
    pub models: IndexMap<String, Arc<dyn Any + Send + Sync>>,
    /// Hand no table back, so that memory does not grow with rows.
    pub streaming: bool,
    /// The tables are later parts of ones that were already tested for columns of impossible values.
    pub trusted: bool,
}

/// What holds for all steps of a pipeline.
pub(crate) struct Scope<'p> {
    pub(crate) written: &'p Written,
    pub(crate) vocabulary: &'static dyn Vocabulary,
    /// What a calling program gave, or `None` for the command.
    pub(crate) given: Option<&'p Given>,
    pub(crate) steps: usize,
    pub(crate) overwrite: bool,
    /// Whether there is to be a page about the whole run.
    pub(crate) has_report: bool,
}

/// What a step's options are checked against. Each method takes the option's name as `key`.
pub struct Checker<'p> {
    pub(crate) scope: Scope<'p>,
    /// Where in the pipeline the options being checked stand.
    pub(crate) place: Place,
    /// Tables by name: the caller's, the pipeline's and the earlier steps'.
    pub(crate) tables: IndexMap<String, Input>,
    /// The table that the latest step made.
    pub(crate) latest: Option<Input>,
    pub(crate) slots: usize,
    pub(crate) slots_read: HashSet<usize>,
    /// The slots of tables that are written to no file, with their steps.
    pub(crate) unwritten: Vec<(usize, usize)>,
    read: Vec<PathBuf>,
    reads_stdin: bool,
    /// Files and folders that steps will make.
    pub(crate) made: Vec<PathBuf>,
    /// The step's paths: each one's option, its text there, and its absolute form.
    pub(crate) paths: Vec<(String, String, String)>,
    /// The step's own report, if it writes one, and the sources that it is asked to plot.
    pub(crate) report: (Option<PagePlace>, Vec<String>),
}

impl<'p> Checker<'p> {
    pub(crate) fn new(scope: Scope<'p>) -> Self {
        Self {
            place: Place::Top,
            tables: IndexMap::new(),
            latest: None,
            slots: 0,
            slots_read: HashSet::new(),
            unwritten: Vec::new(),
            read: scope
                .written
                .source
                .iter()
                .map(|source| identity(&source.path))
                .collect(),
            reads_stdin: false,
            made: Vec::new(),
            paths: Vec::new(),
            report: Default::default(),
            scope,
        }
    }

    /// A step's one input.
    pub fn input(&mut self, options: &InputOptions) -> Result<Input, Mistake> {
        self.table("input", options.input.as_deref(), &options.reading, &[])
    }

    /// The table that option `key` names: a named table, else a file; with no name, the latest one.
    pub fn table(
        &mut self,
        key: &str,
        name: Option<&Path>,
        reading: &ReadingOptions,
        own_names: &[String],
    ) -> Result<Input, Mistake> {
        let known = match name {
            Some(name) => name
                .to_str()
                .and_then(|name| self.tables.get(name))
                .cloned(),
            None => Some(self.latest.clone().ok_or_else(|| {
                Mistake::new(key, "it is needed; give a file or the name of a table")
            })?),
        };
        let mut input = known.unwrap_or_else(|| {
            self.files(
                key,
                &name.into_iter().map(Path::to_owned).collect::<Vec<_>>(),
            )
        });
        match &input.origin {
            Origin::Stored(slot) => drop(self.slots_read.insert(*slot)),
            Origin::Files { paths, .. } => {
                self.reads_stdin |= paths.iter().any(|path| path == Path::new("-"));
                let mut files = paths
                    .iter()
                    .flat_map(|path| expand(path))
                    .filter(|path| path != Path::new("-"));
                files.try_for_each(|path| self.will_read(key, &path))?;
            }
        }
        input.mapping.own_names.extend_from_slice(own_names);
        let vocabulary = self.scope.vocabulary;
        input.apply(reading, vocabulary)?;
        vocabulary.check_names(&input.mapping).in_option("column")?;
        self.check_mapped_columns(&input)?;
        Ok(input)
    }

    /// Looks for the columns that the user named in a file that only a later step would open.
    fn check_mapped_columns(&self, input: &Input) -> Result<(), Mistake> {
        let Origin::Files { paths, .. } = &input.origin else {
            return Ok(());
        };
        let is_ready = |path: &PathBuf| path.is_file() && self.read.contains(&identity(path));
        if self.place == Place::Step(0)
            || input.mapping.columns.is_empty()
            || !paths.iter().all(is_ready)
        {
            return Ok(());
        }
        let vocabulary = self.scope.vocabulary;
        let checked = Stream::open(input, &Store::default(), vocabulary, true).and_then(|stream| {
            let checked = vocabulary.check_columns(&stream.schema, &stream.mapping);
            checked.in_data(&stream)
        });
        checked.in_option("column")
    }

    /// Whether `name` is that of a table, rather than of a file.
    pub fn is_table(&self, name: &str) -> bool {
        self.tables.contains_key(name)
    }

    /// The model that the caller gave under `name`.
    pub fn given_model<M: Any>(&self, name: &str) -> Option<&M> {
        self.scope.given?.models.get(name)?.downcast_ref()
    }

    /// The table in the files that option `key` lists, which need not exist yet.
    pub(crate) fn files(&mut self, key: &str, paths: &[PathBuf]) -> Input {
        let paths: Vec<_> = paths.iter().map(|path| self.path(key, path)).collect();
        let labels: Vec<_> = paths
            .iter()
            .map(|path| catalog_io::Source::from_argument(path).to_string())
            .collect();
        let names: Vec<_> = (labels.iter())
            .filter_map(|label| label.rsplit(std::path::is_separator).next())
            .collect();
        Input {
            ancestor: Some(names.join(", ")),
            label: labels.join(", "),
            origin: Origin::Files { paths, table: None },
            mapping: Default::default(),
        }
    }

    /// A table in the store, in a new slot.
    pub(crate) fn stored(&mut self, label: &str) -> (usize, Input) {
        self.slots += 1;
        (
            self.slots,
            Input {
                label: label.to_owned(),
                ancestor: None,
                origin: Origin::Stored(self.slots),
                mapping: Default::default(),
            },
        )
    }

    /// The table that the step makes. If it keeps the columns of an input, pass that as `from`, so
    /// that later steps read them the same way.
    pub fn output(
        &mut self,
        options: &OutputOptions,
        from: Option<&Input>,
    ) -> Result<Output, Mistake> {
        self.output_at("output", options, from)
    }

    /// A second table, which the step writes if option `key` gives it a `path`.
    pub fn side_output(
        &mut self,
        key: &str,
        path: Option<&Path>,
        overwrite: bool,
    ) -> Result<Option<Output>, Mistake> {
        let options = path.map(|path| OutputOptions {
            output: Some(path.to_owned()),
            format: None,
            overwrite,
        });
        options
            .map(|options| self.output_at(key, &options, None))
            .transpose()
    }

    fn output_at(
        &mut self,
        key: &str,
        options: &OutputOptions,
        from: Option<&Input>,
    ) -> Result<Output, Mistake> {
        const FORMATS: &str = "fits, csv, tsv, txt, ecsv, vot, parquet, tex or deluxetable";
        let format = options.format.as_ref().map(|name| {
            Format::from_name(&name.to_lowercase())
                .ok_or_else(|| Mistake::new("format", format!("`{name}` is not {FORMATS}")))
        });
        let format = format.transpose()?;
        let destination = match &options.output {
            Some(path) if path == Path::new("-") => Some(Destination::Stdout),
            Some(path) if format.or(Format::from_path(path)).is_none() => {
                refuse!(
                    key,
                    "the extension of {} must be {FORMATS}; or give --format",
                    path.display()
                );
            }
            Some(path) => Some(Destination::Path(
                self.output_file(key, path, options.overwrite)?.path,
            )),
            None => {
                let last = self.place == Place::Step(self.scope.steps - 1);
                (last && self.scope.given.is_none()).then_some(Destination::Stdout)
            }
        };
        if matches!(destination, Some(Destination::Stdout))
            && let Some(input) = self
                .read
                .iter()
                .find(|path| is_behind(Handle::stdout(), path))
        {
            refuse!(
                key,
                "standard output goes to {}, which is an input; write to another file",
                input.display()
            );
        }
        let Place::Step(index) = self.place else {
            unreachable!("only steps have outputs")
        };
        let (slot, mut table) = self.stored(&format!("the table of step {}", index + 1));
        let mapping = from.map(|input| input.mapping.clone()).unwrap_or_default();
        table.mapping.clone_from(&mapping);
        table.ancestor = from.and_then(|input| input.ancestor.clone());
        self.latest = Some(table);
        if destination.is_none() {
            self.unwritten.push((slot, index));
        }
        Ok(Output {
            mapping,
            destination,
            format,
            overwrite: options.overwrite || self.scope.overwrite,
            slot,
        })
    }

    /// A file other than a table that the step reads, such as a model.
    pub fn input_file(&mut self, key: &str, path: &Path) -> Result<PathBuf, Mistake> {
        let path = self.path(key, path);
        self.will_read(key, &path).map(|()| path)
    }

    /// A file that the step writes. Steps after it may read it, or anything under it if it is a folder.
    pub fn output_file(
        &mut self,
        key: &str,
        path: &Path,
        overwrite: bool,
    ) -> Result<OutputFile, Mistake> {
        let (path, overwrite) = (self.path(key, path), overwrite || self.scope.overwrite);
        let target = identity(&path);
        let problem = if self.made.contains(&target) {
            "is written twice; give each output its own name"
        } else if self.read.iter().any(|input| target.starts_with(input))
            || (self.reads_stdin && is_behind(Handle::stdin(), &target))
        {
            "is an input, and an input is never replaced; write to another file"
        } else if path.is_file() && !overwrite {
            match self.scope.written.source {
                Some(_) => {
                    "exists; to replace it put `overwrite = true` at the top of the pipeline"
                }
                None => "exists; to replace it give --overwrite",
            }
        } else {
            self.made.push(target);
            return Ok(OutputFile { path, overwrite });
        };
        Err(Mistake::new(key, format!("{} {problem}", path.display())))
    }

    /// `path` as the process must spell it.
    pub fn path(&mut self, key: &str, written: &Path) -> PathBuf {
        if written == Path::new("-") {
            return written.to_owned();
        }
        let path = self
            .scope
            .written
            .folder_for(&self.place, key)
            .join(written);
        self.paths.push((
            key.to_owned(),
            written.to_string_lossy().into_owned(),
            absolute_text(&path),
        ));
        path
    }

    fn will_read(&mut self, key: &str, path: &Path) -> Result<(), Mistake> {
        let source = identity(path);
        if self.made.iter().any(|made| source.starts_with(made)) {
            return Ok(());
        }
        if !path.exists() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let folder = std::fs::read_dir(source.parent().unwrap_or(&source))
                .into_iter()
                .flatten()
                .flatten();
            let files: Vec<_> = folder
                .take(10_000)
                .map(|entry| entry.file_name().to_string_lossy().into_owned())
                .collect();
            let nearest =
                spelling::nearest(&name, self.tables.keys().chain(&files).map(String::as_str));
            let hint = nearest
                .map(|other| format!("; did you mean `{other}`?"))
                .unwrap_or_default();
            let mistake = Mistake::new(key, format!("there is no file {}{hint}", path.display()));
            return Err(Mistake {
                missing_file: true,
                ..mistake
            });
        }
        self.read.push(source);
        Ok(())
    }
}

/// Whether the shell has tied a standard stream to the file at `path`.
fn is_behind(stream: std::io::Result<Handle>, path: &Path) -> bool {
    path.is_file() && matches!((stream, Handle::from_path(path)), (Ok(a), Ok(b)) if a == b)
}
