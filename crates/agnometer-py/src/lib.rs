//! `agnometer._native`: the runner, for the Python package. Tables cross as Arrow, without copies.

mod listed;
mod options;
mod pools;
mod worker;

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use agnometer::{Error, Given, MemoryTable, Pipeline, Plan, Request};
use arrow_pyarrow::{PyArrowType, Table};
use pyo3::{prelude::*, types::PyDict};

pyo3::import_exception!(agnometer._errors, DataError);
pyo3::import_exception!(agnometer._errors, FileError);
pyo3::import_exception!(agnometer._errors, MissingFileError);
pyo3::import_exception!(agnometer._errors, OptionError);

fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        Error::Option(mistake) if mistake.missing_file => MissingFileError::new_err(message),
        Error::Option(_) | Error::Config(_) => OptionError::new_err(message),
        _ if error.is_from_system() => FileError::new_err(message),
        _ => DataError::new_err(message),
    }
}

/// A decoded model file.
#[pyclass(frozen, from_py_object, module = "agnometer._native")]
#[derive(Clone)]
struct Model(agnometer::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(content: &[u8], origin: &str) -> PyResult<Self> {
        agnometer::Model::from_bytes(content, origin)
            .map(Self)
            .map_err(exception)
    }

    /// The file's header, as JSON.
    fn header(&self) -> String {
        serde_json::json!(self.0.header()).to_string()
    }
}

/// The tables of a finished run, and each step's summary as text and as JSON. A table comes after
/// its name and the names of the columns that were skipped.
type Results = (
    Vec<(String, Vec<String>, PyArrowType<Table>)>,
    Vec<(String, String)>,
);

/// Runs one command. `tables` and `models` are there for its options to name. The first `skip`
/// columns of its table are not handed over, as the caller has them already.
#[pyfunction]
#[pyo3(signature = (command, options, tables, models, *, keep = true, trusted = false, skip = 0))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
fn run_command(
    py: Python<'_>,
    command: &str,
    options: &Bound<'_, PyDict>,
    tables: Vec<(String, PyArrowType<Table>)>,
    models: Vec<(String, Model)>,
    keep: bool,
    trusted: bool,
    skip: usize,
) -> PyResult<Results> {
    let request = Request::from_table(command, options::table(options)?).map_err(exception)?;
    let models = models
        .into_iter()
        .map(|(name, model)| (name, Arc::new(model.0) as _))
        .collect();
    run(
        py,
        request.into(),
        tables,
        Given {
            models,
            streaming: !keep,
            trusted,
            ..Given::default()
        },
        skip,
    )
}

/// Runs a pipeline file.
#[pyfunction]
fn run_pipeline(
    py: Python<'_>,
    path: PathBuf,
    set: Vec<(String, String)>,
    tables: Vec<(String, PyArrowType<Table>)>,
    keep: bool,
) -> PyResult<Results> {
    run(
        py,
        Pipeline::read(&path, &set).map_err(exception)?,
        tables,
        Given {
            streaming: !keep,
            ..Given::default()
        },
        0,
    )
}

fn run(
    py: Python<'_>,
    pipeline: Pipeline,
    tables: Vec<(String, PyArrowType<Table>)>,
    mut given: Given,
    skip: usize,
) -> PyResult<Results> {
    let outcome = worker::interruptible(py, move |observer| {
        for (name, table) in tables {
            let (batches, schema) = table.0.into_inner();
            given.tables.insert(name, MemoryTable { schema, batches });
        }
        Plan::with(pipeline, given)?.run(observer)
    })?;
    let outcome = outcome.map_err(exception)?;
    let tables = outcome.tables.into_iter().map(|(name, table)| {
        let fields = table.schema.fields();
        let skipped = fields.iter().take(skip).map(|field| field.name().clone());
        let kept: Vec<_> = (skip..fields.len()).collect();
        let handed_over = || {
            let batches = table.batches.iter().map(|batch| batch.project(&kept));
            Table::try_new(
                batches.collect::<Result<_, _>>()?,
                table.schema.project(&kept)?.into(),
            )
        };
        let table = handed_over().map_err(|cause| DataError::new_err(cause.to_string()))?;
        Ok((name, skipped.collect(), PyArrowType(table)))
    });
    let summaries = outcome.summaries.iter().map(|summary| {
        let text = summary.text.clone().unwrap_or_else(|| summary.to_string());
        (text, serde_json::json!(summary).to_string())
    });
    Ok((tables.collect::<PyResult<_>>()?, summaries.collect()))
}

/// Which of a table's columns a command with these options could read.
#[pyfunction]
fn columns_used(
    command: &str,
    options: &Bound<'_, PyDict>,
    names: Vec<String>,
) -> PyResult<Vec<bool>> {
    let request = Request::from_table(command, options::table(options)?).map_err(exception)?;
    Ok(agnometer::may_read(&request, &names))
}

/// Writes a file whole or not at all.
#[pyfunction]
fn write_file(path: PathBuf, content: &[u8], overwrite: bool) -> PyResult<()> {
    agnometer::write_file(&path, content, overwrite).map_err(exception)
}

/// The `agnometer` command. Returns its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| agnometer_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Model, columns_used, listed::estimate_listed, main, run_command, run_pipeline, write_file,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
