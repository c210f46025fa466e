//! Results, one for each row, to named columns with units.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::{DataType, Field};
use rayon::prelude::*;

type Build<T> = Box<dyn Fn(&[T]) -> ArrayRef + Send + Sync>;

/// The columns that a list of results of type `T` becomes.
pub struct ResultColumns<T> {
    fields: Vec<Field>,
    builders: Vec<Build<T>>,
}

impl<T> Default for ResultColumns<T> {
    fn default() -> Self {
        Self {
            fields: Vec::new(),
            builders: Vec::new(),
        }
    }
}

impl<T: Sync> ResultColumns<T> {
    /// Adds a column of numbers, null where `get` gives NaN. `unit` may be empty.
    pub fn number(
        &mut self,
        name: &str,
        unit: &str,
        description: &str,
        get: impl Fn(&T) -> f64 + Send + Sync + 'static,
    ) -> &mut Self {
        self.add(
            Field::new(name, DataType::Float64, true),
            unit,
            description,
            move |rows| number_array(rows.iter().map(&get).collect()),
        )
    }

    /// Adds a column of whole numbers.
    pub fn integer(
        &mut self,
        name: &str,
        description: &str,
        get: impl Fn(&T) -> Option<i64> + Send + Sync + 'static,
    ) -> &mut Self {
        self.add(
            Field::new(name, DataType::Int64, true),
            "",
            description,
            move |rows| Arc::new(rows.iter().map(&get).collect::<Int64Array>()),
        )
    }

    /// Adds a column of true and false.
    pub fn flag(
        &mut self,
        name: &str,
        description: &str,
        get: impl Fn(&T) -> Option<bool> + Send + Sync + 'static,
    ) -> &mut Self {
        self.add(
            Field::new(name, DataType::Boolean, true),
            "",
            description,
            move |rows| Arc::new(rows.iter().map(&get).collect::<BooleanArray>()),
        )
    }

    /// Adds a column of text.
    pub fn text(
        &mut self,
        name: &str,
        description: &str,
        get: impl Fn(&T) -> Option<&str> + Send + Sync + 'static,
    ) -> &mut Self {
        self.add(
            Field::new(name, DataType::Utf8, true),
            "",
            description,
            move |rows| Arc::new(rows.iter().map(&get).collect::<StringArray>()),
        )
    }

    fn add(
        &mut self,
        field: Field,
        unit: &str,
        description: &str,
        build: impl Fn(&[T]) -> ArrayRef + Send + Sync + 'static,
    ) -> &mut Self {
        let notes = [("unit", unit), ("description", description)]
            .into_iter()
            .filter(|(_, text)| !text.is_empty());
        let notes: std::collections::HashMap<_, _> = notes
            .map(|(key, text)| (key.to_owned(), text.to_owned()))
            .collect();
        self.fields.push(field.with_metadata(notes));
        self.builders.push(Box::new(build));
        self
    }

    /// The columns' names, types, units and descriptions.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The columns' values for `rows`.
    pub fn arrays(&self, rows: &[T]) -> Vec<ArrayRef> {
        self.builders
            .par_iter()
            .with_min_len(crate::columns_per_task(rows.len()))
            .map(|build| build(rows))
            .collect()
    }
}

/// A column of numbers in which NaN is null.
pub(crate) fn number_array(values: Vec<f64>) -> ArrayRef {
    let known = NullBuffer::new(BooleanBuffer::collect_bool(values.len(), |row| {
        !values[row].is_nan()
    }));
    Arc::new(Float64Array::new(
        values.into(),
        Some(known).filter(|known| known.null_count() > 0),
    ))
}
