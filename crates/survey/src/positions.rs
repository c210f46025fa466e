//! Sky positions, from wherever a table keeps them.

use std::fmt;

use arrow_array::RecordBatch;
use quantities::{Designation, Position};

use crate::{Column, Layout, Result, fields::Cell};

/// The columns of a position that is split into fields.
pub(crate) const SPLIT: [[&str; 3]; 2] = [["RAh", "RAm", "RAs"], ["DEd", "DEm", "DEs"]];
pub(crate) const SPLIT_SIGN: &str = "DE-";

/// How to read the positions of a table's rows.
#[derive(Debug, Clone)]
pub struct Positions(Form);

#[derive(Debug, Clone)]
enum Form {
    /// A column each, in any angular unit or sexagesimal.
    Pair(Box<[Column; 2]>),
    /// One column a field, as the CDS and the AAS journals print them.
    Split {
        ra: Vec<Cell>,
        sign: Cell,
        dec: Vec<Cell>,
    },
    /// Spelled out in the sources' names.
    Names(Vec<Cell>),
}

impl Positions {
    /// Where the table keeps its positions. Without position columns they are sought in its names.
    pub fn find(layout: &Layout) -> Result<Option<Self>> {
        if let Some(pair) = layout.column("ra")?.zip(layout.column("dec")?) {
            return Ok(Some(Self(Form::Pair(Box::new(pair.into())))));
        }
        let find = |names: [&str; 3]| -> Result<Vec<Cell>> {
            names
                .iter()
                .map_while(|name| layout.fields.find(name).transpose())
                .collect()
        };
        let (ra, dec) = (find(SPLIT[0])?, find(SPLIT[1])?);
        if let Some(sign) = layout
            .fields
            .find(SPLIT_SIGN)?
            .filter(|_| ra.len() > 1 && dec.len() > 1)
        {
            return Ok(Some(Self(Form::Split { ra, sign, dec })));
        }
        let mut names = Vec::new();
        for stem in ["name", "id"] {
            names.extend(
                layout
                    .column(stem)?
                    .and_then(|column| column.value)
                    .map(|value| value.cell),
            );
        }
        names.extend(
            layout
                .fields
                .names()
                .next()
                .and_then(|first| layout.fields.find(first).ok()?),
        );
        names.retain(|cell| *cell.field.data_type() == arrow_schema::DataType::Utf8);
        names.dedup_by(|a, b| a.field == b.field);
        Ok((!names.is_empty()).then_some(Self(Form::Names(names))))
    }

    /// The table's names of the columns that [`Self::read`] needs.
    pub fn fields(&self) -> Vec<&str> {
        let cells: Vec<&Cell> = match &self.0 {
            Form::Pair(pair) => return pair.iter().flat_map(Column::fields).collect(),
            Form::Split { ra, sign, dec } => ra.iter().chain([sign]).chain(dec).collect(),
            Form::Names(names) => names.iter().collect(),
        };
        cells
            .into_iter()
            .map(|cell| cell.field.name().as_str())
            .collect()
    }

    /// Whether the positions come from names, which may turn out to spell none.
    pub fn from_names(&self) -> bool {
        matches!(self.0, Form::Names(_))
    }

    /// Fails if most values of a position column in `batch` cannot be positions.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        match &self.0 {
            Form::Pair(pair) => pair.iter().try_for_each(|column| column.check(batch)),
            _ => Ok(()),
        }
    }

    /// Each row's position. A name that rounds it more coarsely than `precision_arcsec` gives none.
    pub fn read(&self, batch: &RecordBatch, precision_arcsec: f64) -> Vec<Option<Position>> {
        let rows = 0..batch.num_rows();
        match &self.0 {
            Form::Pair(pair) => {
                let [ra, dec] = [0, 1].map(|axis| pair[axis].read(batch).value);
                ra.into_iter()
                    .zip(dec)
                    .map(|(ra, dec)| Position::new(ra, dec))
                    .collect()
            }
            Form::Split { ra, sign, dec } => {
                let (hours, degrees, sign) = (
                    sum_sixtieths(ra, batch),
                    sum_sixtieths(dec, batch),
                    sign.array(batch),
                );
                let position = |row| {
                    let south = catalog_io::text(sign, row)
                        .is_some_and(|sign| sign.contains(['-', '\u{2212}']));
                    Position::new(
                        15.0 * hours[row],
                        if south { -degrees[row] } else { degrees[row] },
                    )
                };
                rows.map(position).collect()
            }
            Form::Names(names) => {
                let arrays: Vec<_> = names.iter().map(|cell| cell.array(batch)).collect();
                let spelled = |row| {
                    arrays.iter().filter_map(move |array| {
                        Designation::parse(&catalog_io::text(*array, row)?)
                    })
                };
                rows.map(|row| {
                    spelled(row)
                        .find(|name| name.precision_arcsec <= precision_arcsec)
                        .map(|name| name.position)
                })
                .collect()
            }
        }
    }
}

fn sum_sixtieths(fields: &[Cell], batch: &RecordBatch) -> Vec<f64> {
    let mut sum = vec![0.0; batch.num_rows()];
    for (cell, divisor) in fields.iter().zip([1.0, 60.0, 3600.0]) {
        sum.iter_mut()
            .zip(cell.numbers(batch).values)
            .for_each(|(sum, value)| *sum += value / divisor);
    }
    sum
}

impl fmt::Display for Positions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.from_names() {
            "IAU names, if any, in "
        } else {
            ""
        };
        write!(f, "{prefix}{}", self.fields().join(", "))
    }
}
