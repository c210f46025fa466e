//! astropy's other way to store missing values: a logical column `flux.mask` beside `flux`, whose
//! masked cells hold arbitrary numbers. It is the only way that astropy uses in Parquet.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

use crate::column::{Elements, Shape};
use crate::plain::masked;
use crate::table::{Chunk, Chunks, Rows, Table};

const SUFFIX: &str = ".mask";

/// The table, with each mask turned into nulls of the column that it belongs to.
pub(crate) fn view(table: Table) -> Table {
    let by_name: HashMap<_, _> = (table.fields.iter().enumerate())
        .map(|(at, field)| (field.name().as_str(), at))
        .collect();
    let mask_of = |field: &arrow_schema::Field| {
        let (shape, _) = Shape::of(field.data_type());
        let mask = *by_name.get(format!("{}{SUFFIX}", field.name()).as_str())?;
        let fits = Shape::of(table.fields[mask].data_type()) == (shape, &DataType::Boolean);
        (fits && shape != Shape::Variable).then_some(mask)
    };
    let masks: Vec<_> = table.fields.iter().map(mask_of).collect();
    let mut is_mask = vec![false; masks.len()];
    masks
        .iter()
        .flatten()
        .for_each(|&mask| is_mask[mask] = true);

    let columns: Vec<_> = (0..masks.len())
        .filter(|&at| !is_mask[at])
        .map(|at| (at, masks[at]))
        .collect();
    let fields = columns
        .iter()
        .map(|(at, _)| table.fields[*at].clone())
        .collect();
    Table {
        fields,
        rows: Arc::new(Masked {
            stored: table.rows,
            columns,
        }),
        ..table
    }
}

struct Masked {
    stored: Arc<dyn Rows>,
    /// The stored index of each column, and of its mask.
    columns: Vec<(usize, Option<usize>)>,
}

impl Rows for Masked {
    fn read(self: Arc<Self>, chosen: Vec<usize>) -> Chunks {
        let chosen: Vec<_> = chosen
            .into_iter()
            .map(|column| self.columns[column])
            .collect();
        let stored = chosen
            .iter()
            .map(|pair| pair.0)
            .chain(chosen.iter().filter_map(|pair| pair.1));
        Box::new(
            self.stored
                .clone()
                .read(stored.collect())
                .map(move |chunk| {
                    let Chunk { rows, mut columns } = chunk?;
                    let masks = columns.split_off(chosen.len());
                    let with_mask = columns
                        .iter_mut()
                        .zip(&chosen)
                        .filter(|(_, pair)| pair.1.is_some());
                    for ((column, _), mask) in with_mask.zip(masks) {
                        *column = apply(column, &mask)?;
                    }
                    Ok(Chunk { rows, columns })
                }),
        )
    }
}

fn apply(column: &ArrayRef, mask: &ArrayRef) -> io::Result<ArrayRef> {
    let nulls = NullBuffer::new(!Elements::of(mask).values.as_boolean().values());
    let elements = masked(Elements::of(column).values, Some(&nulls))?;
    Shape::of(column.data_type())
        .0
        .group(elements, column.len(), &[], column.nulls().cloned())
}
