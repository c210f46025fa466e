//! Results, one for each row, to named columns with units.

use std::{collections::BTreeMap, sync::Arc};

use arrow_array::{
    ArrayRef, BooleanArray, FixedSizeListArray, Float32Array, Int64Array, StringArray,
    builder::StringBuilder,
};
use arrow_schema::{DataType, Field, Schema};
use catalog_io::{described, keys, number_array};
use rayon::prelude::*;
use status::{Flags, Status};

/// So many cells are worth handing to another thread.
const TASK_CELLS: usize = 4096;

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
        let field = described(name, DataType::Float64, unit, description);
        self.add(field, move |rows| {
            number_array(rows.iter().map(&get).collect())
        })
    }

    /// Adds `<name>_lo` and `<name>_hi`, the ends of the interval that holds `percent` of the truths.
    pub fn interval(
        &mut self,
        name: &str,
        unit: &str,
        percent: u8,
        get: impl Fn(&T) -> [f64; 2] + Clone + Send + Sync + 'static,
    ) -> &mut Self {
        for (end, (suffix, side)) in [("lo", "lower"), ("hi", "upper")].into_iter().enumerate() {
            let (get, text) = (
                get.clone(),
                format!("{side} end of the {percent} % interval of {name}"),
            );
            self.number(&format!("{name}_{suffix}"), unit, &text, move |row| {
                get(row)[end]
            });
        }
        self
    }

    /// Adds a column with `width` numbers in each row. Those that `get` does not give are NaN.
    pub fn numbers(
        &mut self,
        (name, width): (&str, usize),
        unit: &str,
        description: &str,
        get: impl Fn(&T) -> &[f32] + Send + Sync + 'static,
    ) -> &mut Self {
        let item = Arc::new(Field::new_list_field(DataType::Float32, true));
        let field = described(
            name,
            DataType::FixedSizeList(item.clone(), width as i32),
            unit,
            description,
        );
        self.add(field, move |rows| {
            let cell = |row| {
                get(row)
                    .iter()
                    .copied()
                    .chain(std::iter::repeat(f32::NAN))
                    .take(width)
            };
            let values =
                Float32Array::from_iter_values(rows.iter().flat_map(cell).collect::<Vec<_>>());
            Arc::new(FixedSizeListArray::new(
                item.clone(),
                width as i32,
                Arc::new(values),
                None,
            ))
        })
    }

    /// Adds a column of whole numbers.
    pub fn integer(
        &mut self,
        name: &str,
        description: &str,
        get: impl Fn(&T) -> Option<i64> + Send + Sync + 'static,
    ) -> &mut Self {
        let field = described(name, DataType::Int64, "", description);
        self.add(field, move |rows| {
            Arc::new(rows.iter().map(&get).collect::<Int64Array>())
        })
    }

    /// Adds a column of true and false.
    pub fn flag(
        &mut self,
        name: &str,
        description: &str,
        get: impl Fn(&T) -> Option<bool> + Send + Sync + 'static,
    ) -> &mut Self {
        let field = described(name, DataType::Boolean, "", description);
        self.add(field, move |rows| {
            Arc::new(rows.iter().map(&get).collect::<BooleanArray>())
        })
    }

    /// Adds a column of text.
    pub fn text(
        &mut self,
        name: &str,
        description: &str,
        get: impl Fn(&T) -> Option<&str> + Send + Sync + 'static,
    ) -> &mut Self {
        let field = described(name, DataType::Utf8, "", description);
        self.add(field, move |rows| {
            Arc::new(rows.iter().map(&get).collect::<StringArray>())
        })
    }

    /// Adds `<job>_status`, the gravest doubt about `subject`, and `<job>_flags`, all of them.
    pub fn status<S: Status>(
        &mut self,
        job: &str,
        subject: &str,
        get: impl Fn(&T) -> Flags<S> + Copy + Send + Sync + 'static,
    ) -> &mut Self {
        let gravest = format!("ok, or why {subject} is missing or doubtful");
        self.text(&format!("{job}_status"), &gravest, move |row| {
            Some(get(row).status().name())
        });
        let all = "ok, or every doubt, gravest first and joined by +";
        let mut field = described(&format!("{job}_flags"), DataType::Utf8, "", all);
        field.metadata_mut().insert(keys::MAY_GROW, "true");
        self.add(field, move |rows| {
            let mut texts = BTreeMap::new();
            let mut column = StringBuilder::with_capacity(rows.len(), 4 * rows.len());
            for flags in rows.iter().map(get) {
                column.append_value(
                    texts
                        .entry(flags.bits())
                        .or_insert_with(|| flags.to_string()),
                );
            }
            Arc::new(column.finish())
        })
    }

    fn add(
        &mut self,
        field: Field,
        build: impl Fn(&[T]) -> ArrayRef + Send + Sync + 'static,
    ) -> &mut Self {
        self.fields.push(field);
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
            .with_min_len((TASK_CELLS / rows.len().max(1)).max(1))
            .map(|build| build(rows))
            .collect()
    }
}

/// The input's columns and then `added`. An input column that bears a new name gets `_in`.
pub fn extended(input: &Schema, added: &[Field]) -> Schema {
    let kept: Vec<Field> = input
        .fields()
        .iter()
        .map(|field| field.as_ref().clone())
        .collect();
    Schema::new_with_metadata(
        table_ops::appended_schema(&kept, added),
        input.metadata.clone(),
    )
}
