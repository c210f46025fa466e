//! Tables that are built a row at a time.

use std::{collections::HashMap, sync::Arc};

use arrow_array::{
    ArrayRef, FixedSizeListArray, Float64Array, Int64Array, RecordBatch, StringArray,
    types::Float32Type,
};
use arrow_schema::Schema;
use indexmap::IndexMap;
use pipeline::{OutputFile, Result};

use crate::common::simulation::header;

/// The tables, by file name.
#[derive(Default)]
pub(super) struct Files(HashMap<&'static str, Table>);

/// Each row must set the same columns.
#[derive(Default)]
pub(super) struct Table(IndexMap<String, Cells>);

enum Cells {
    Numbers(Vec<f64>),
    Integers(Vec<i64>),
    Texts(Vec<String>),
    Vectors(Vec<Vec<f64>>),
}

impl Files {
    pub(super) fn table(&mut self, file: &'static str) -> &mut Table {
        self.0.entry(file).or_default()
    }

    /// Writes one table, and returns the number of its rows.
    pub(super) fn write(&mut self, file: &str, output: &OutputFile) -> Result<usize> {
        let columns = self
            .0
            .remove(file)
            .unwrap_or_default()
            .0
            .into_iter()
            .map(|(name, cells)| (name, cells.into_array(), true));
        let batch =
            RecordBatch::try_from_iter_with_nullable(columns).map_err(table_ops::Error::from)?;
        let schema = Schema::new_with_metadata(batch.schema().fields().clone(), header());
        output.write_table(Arc::new(schema), &batch)?;
        Ok(batch.num_rows())
    }
}

/// Defines the method that appends a cell of one type.
macro_rules! appender {
    ($method:ident, $variant:ident, $value:ty) => {
        pub(super) fn $method(&mut self, column: &str, value: $value) -> &mut Self {
            if let Cells::$variant(cells) = self
                .0
                .entry(column.to_owned())
                .or_insert(Cells::$variant(Vec::new()))
            {
                cells.push(value.into());
            }
            self
        }
    };
}

impl Table {
    appender!(number, Numbers, f64);
    appender!(integer, Integers, i64);
    appender!(text, Texts, &str);
    appender!(vector, Vectors, &[f64]);

    /// Appends two numbers, such as a position or a value and its error.
    pub(super) fn pair(&mut self, columns: [&str; 2], values: (f64, f64)) -> &mut Self {
        self.number(columns[0], values.0)
            .number(columns[1], values.1)
    }
}

impl Cells {
    fn into_array(self) -> ArrayRef {
        match self {
            Self::Numbers(cells) => Arc::new(Float64Array::from(cells)),
            Self::Integers(cells) => Arc::new(Int64Array::from(cells)),
            Self::Texts(cells) => Arc::new(StringArray::from(cells)),
            Self::Vectors(cells) => {
                let rows = cells
                    .iter()
                    .map(|cell| Some(cell.iter().map(|&value| Some(value as f32))));
                Arc::new(
                    FixedSizeListArray::from_iter_primitive::<Float32Type, _, _>(
                        rows,
                        cells[0].len() as i32,
                    ),
                )
            }
        }
    }
}
