//! Python keywords as the values that a pipeline file would hold.

use std::path::PathBuf;

use pyo3::{
    prelude::*,
    types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple},
};
use toml::{Table, Value};

use crate::OptionError;

/// Options nest no deeper than a list of tables of lists.
const MAX_DEPTH: usize = 16;

/// The options of `keywords`; one that is `None` keeps its default.
pub(crate) fn table(keywords: &Bound<'_, PyDict>) -> PyResult<Table> {
    nested_table(keywords, 0)
}

fn nested_table(keywords: &Bound<'_, PyDict>, depth: usize) -> PyResult<Table> {
    let given = keywords.iter().filter(|(_, item)| !item.is_none());
    given
        .map(|(key, item)| Ok((key.str()?.to_string(), value(&item, depth + 1)?)))
        .collect()
}

fn value(item: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    if depth > MAX_DEPTH {
        return Err(OptionError::new_err(format!(
            "options are nested more than {MAX_DEPTH} deep"
        )));
    }
    Ok(if item.is_instance_of::<PyBool>() {
        Value::Boolean(item.extract()?)
    } else if item.is_instance_of::<PyInt>() {
        // Beyond 64 bits, as 10**21 is, a whole number can only be meant as a real one.
        item.extract()
            .map(Value::Integer)
            .or_else(|_| item.extract().map(Value::Float))?
    } else if item.is_instance_of::<PyFloat>() {
        Value::Float(item.extract()?)
    } else if item.is_instance_of::<PyString>() {
        Value::String(item.extract()?)
    } else if let Ok(keywords) = item.cast::<PyDict>() {
        Value::Table(nested_table(keywords, depth)?)
    } else if item.is_instance_of::<PyList>() || item.is_instance_of::<PyTuple>() {
        Value::Array(
            item.try_iter()?
                .map(|inner| value(&inner?, depth + 1))
                .collect::<PyResult<_>>()?,
        )
    } else if let Ok(path) = item.extract::<PathBuf>() {
        let text = path.to_str().ok_or_else(|| {
            OptionError::new_err(format!("{}: a path must be valid UTF-8", path.display()))
        })?;
        Value::String(text.to_owned())
    } else if item.hasattr("unit")? {
        // An astropy quantity prints as our quantities are typed: `2.6 arcsec`.
        Value::String(item.str()?.to_string())
    } else if item.hasattr("tolist")? {
        value(&item.call_method0("tolist")?, depth + 1)?
    } else {
        return Err(OptionError::new_err(format!(
            "an option cannot be a {}",
            item.get_type().name()?
        )));
    })
}
