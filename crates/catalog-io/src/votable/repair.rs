//! Columns whose rows differ from what their `FIELD` says, as several programs write them.

use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_schema::DataType;

use super::{Data, VoTable};
use crate::table::Rows;
use crate::text::parse::{Cell, CellParser};
use crate::text::typing::Evidence;

impl VoTable {
    /// The table with each column as its rows have it.
    pub(super) fn repaired(mut self) -> io::Result<Self> {
        match self.data {
            Data::Text(_) => self.type_from_cells()?,
            Data::Binary { .. } => self.settle_counts(),
            Data::None => {}
        }
        for column in &mut self.columns {
            if *column.field.data_type() == DataType::Null {
                column.field.set_data_type(DataType::Utf8);
            }
        }
        Ok(self)
    }

    /// Types as text is typed each column that has no datatype, or is declared as floats and has
    /// other text in its first rows, such as sexagesimal angles.
    fn type_from_cells(&mut self) -> io::Result<()> {
        let is_open = |data_type: &DataType| data_type.is_floating() || data_type.is_null();
        let mut as_text = self.clone();
        let mut open: Vec<_> = (0..self.columns.len())
            .filter(|&at| is_open(self.columns[at].field.data_type()))
            .collect();
        for &at in &open {
            as_text.columns[at].field.set_data_type(DataType::Utf8);
        }
        let as_text = Arc::new(as_text);
        let first = as_text.clone().read(open.clone()).next().transpose()?;
        let mut first = first.iter().flat_map(|chunk| &chunk.columns);
        open.retain(|&at| {
            let declared = self.columns[at].field.data_type();
            first.next().is_some_and(|cells| {
                let cells = cells.as_string::<i32>().iter().flatten();
                let cells = cells.map(|cell| Cell::bare(cell.as_bytes()));
                declared.is_null() || CellParser::new(declared.clone()).parse(cells).is_err()
            })
        });
        if open.is_empty() {
            return Ok(());
        }
        let mut evidence = vec![Evidence::default(); open.len()];
        for chunk in as_text.read(open.clone()) {
            for (seen, cells) in evidence.iter_mut().zip(chunk?.columns) {
                let cells = cells.as_string::<i32>().iter().flatten();
                cells.for_each(|cell| seen.see_any(cell.as_bytes(), ""));
            }
        }
        for (at, seen) in open.into_iter().zip(evidence) {
            let data_type = seen.data_type(&DataType::Null, false);
            self.columns[at].field.set_data_type(data_type);
        }
        Ok(())
    }

    /// Before an array of `2x*`, STILTS counts elements and astropy pairs. The stream shows which.
    fn settle_counts(&mut self) {
        if self.columns.iter().all(|column| column.per_slice == 1) {
            return;
        }
        let mut batches = Arc::new(self.clone()).read(Vec::new());
        if batches.any(|batch| batch.is_err()) {
            for column in &mut self.columns {
                column.per_value *= std::mem::replace(&mut column.per_slice, 1);
            }
        }
    }
}
