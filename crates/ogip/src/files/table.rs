//! FITS tables, seen as columns of numbers with units.

use std::ops::Range;

use arrow_array::{Array, ArrayRef, cast::AsArray, types::Float32Type};
use catalog_io::{TableReader, numbers};
use quantities::{Kind, Unit};

use super::{keywords::Keywords, name::Name};
use crate::Error;

/// A column whose cells hold any number of values, end to end.
pub(super) struct Cells<T> {
    pub(super) values: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Cells<T> {
    pub(super) fn range(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]
    }

    pub(super) fn row(&self, row: usize) -> &[T] {
        &self.values[self.range(row)]
    }
}

/// A table of at least one row.
pub(super) struct Table<'a> {
    pub(super) file: Name<'a>,
    pub(super) name: &'a str,
    pub(super) keywords: Keywords<'a>,
    columns: Vec<(String, Vec<ArrayRef>)>,
    pub(super) rows: usize,
}

impl<'a> Table<'a> {
    pub(super) fn read(
        reader: TableReader,
        file: Name<'a>,
        name: &'a str,
        keywords: Keywords<'a>,
    ) -> Result<Self, Error> {
        let schema = reader.schema();
        let names = schema.fields().iter().map(|field| field.name().clone());
        let mut table = Self {
            file,
            name,
            keywords,
            columns: names.map(|name| (name, Vec::new())).collect(),
            rows: 0,
        };
        for batch in reader {
            let batch = batch?;
            table.rows += batch.num_rows();
            let columns = table.columns.iter_mut().zip(batch.columns());
            columns.for_each(|((_, parts), part)| parts.push(part.clone()));
        }
        if table.rows == 0 {
            return Err(table.invalid(format!("the {name} extension has no rows")));
        }
        Ok(table)
    }

    pub(super) fn invalid(&self, problem: impl ToString) -> Error {
        Error::invalid(self.keywords.path, problem)
    }

    fn position(&self, column: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|(name, _)| name.eq_ignore_ascii_case(column))
    }

    pub(super) fn has(&self, column: &str) -> bool {
        self.position(column).is_some()
    }

    /// The name of a column's own keyword, such as `TUNIT3`.
    fn key(&self, stem: &str, column: &str) -> Option<String> {
        Some(format!("{stem}{}", self.position(column)? + 1))
    }

    pub(super) fn column_minimum(&self, column: &str) -> Result<Option<f64>, Error> {
        let key = self.key("TLMIN", column);
        key.map_or(Ok(None), |key| self.keywords.number(&key))
    }

    /// A column's unit, or nothing if it states none.
    pub(super) fn unit(&self, column: &str) -> String {
        const NONE: [&str; 5] = ["none", "unitless", "dimensionless", "au", "-"];
        let text = self
            .key("TUNIT", column)
            .and_then(|key| self.keywords.text(&key));
        let text = text.filter(|text| !NONE.iter().any(|none| text.eq_ignore_ascii_case(none)));
        text.unwrap_or_default()
    }

    /// The factor from a column's unit to the standard one of its kind, or to a pure number.
    pub(super) fn factor(&self, column: &str, kind: Option<Kind>) -> Result<f64, Error> {
        let text = self.unit(column);
        let factor = text.parse::<Unit>().ok().and_then(|unit| match kind {
            _ if text.is_empty() => Some(1.0),
            None => unit.is_dimensionless().then_some(1.0),
            Some(kind) => {
                let conversion = unit.conversion(kind).ok()?;
                (!conversion.is_log()).then(|| conversion.factor())
            }
        });
        factor.ok_or_else(|| {
            let kind = kind.map_or("counts or pure numbers".into(), |kind| kind.to_string());
            self.invalid(format!(
                "{column} is in `{text}`, which is no unit of {kind}"
            ))
        })
    }

    fn parts(&self, column: &str) -> Result<&[ArrayRef], Error> {
        let missing = || {
            self.invalid(format!(
                "the {} extension has no {column} column",
                self.name
            ))
        };
        Ok(&self.columns[self.position(column).ok_or_else(missing)?].1)
    }

    fn cells<T>(
        &self,
        column: &str,
        append: fn(&mut Vec<T>, &dyn Array),
    ) -> Result<Cells<T>, Error> {
        let mut cells = Cells {
            values: Vec::new(),
            ends: Vec::with_capacity(self.rows),
        };
        for part in self.parts(column)? {
            let start = cells.values.len();
            if let Some(list) = part.as_list_opt::<i32>() {
                cells
                    .ends
                    .extend(list.offsets()[1..].iter().map(|&end| start + end as usize));
                append(&mut cells.values, list.values());
            } else {
                let list = part.as_fixed_size_list_opt();
                let width = list.map_or(1, |list| list.value_length() as usize);
                cells
                    .ends
                    .extend((1..=part.len()).map(|rows| start + rows * width));
                append(&mut cells.values, list.map_or(part, |list| list.values()));
            }
        }
        Ok(cells)
    }

    /// A column of scalars, fixed arrays or variable-length arrays.
    pub(super) fn doubles(&self, column: &str) -> Result<Cells<f64>, Error> {
        self.cells(column, |values, part| {
            values.extend(numbers(part, None).values)
        })
    }

    /// The same in single precision, which is how large columns are stored.
    pub(super) fn vectors(&self, column: &str) -> Result<Cells<f32>, Error> {
        self.cells(column, |values, part| {
            match part.as_primitive_opt::<Float32Type>() {
                Some(floats) => values.extend_from_slice(floats.values()),
                None => values.extend(numbers(part, None).values.iter().map(|&value| value as f32)),
            }
        })
    }

    /// A column with one finite number in each row.
    pub(super) fn scalars(&self, column: &str) -> Result<Vec<f64>, Error> {
        let cells = self.doubles(column)?;
        match (0..self.rows).find(|&row| !matches!(cells.row(row), [value] if value.is_finite())) {
            Some(row) => Err(self.invalid(format!(
                "row {} of {column} is not a single number",
                row + 1
            ))),
            None => Ok(cells.values),
        }
    }

    pub(super) fn pairs(&self, first: &str, second: &str) -> Result<Vec<[f64; 2]>, Error> {
        Ok(self
            .scalars(first)?
            .into_iter()
            .zip(self.scalars(second)?)
            .map(Into::into)
            .collect())
    }

    pub(super) fn pairs_kev(&self, first: &str, second: &str) -> Result<Vec<[f64; 2]>, Error> {
        let factor = |column| self.factor(column, Some(Kind::Energy));
        let (to_first, to_second) = (factor(first)?, factor(second)?);
        let pairs = self.pairs(first, second)?.into_iter();
        Ok(pairs.map(|[a, b]| [a * to_first, b * to_second]).collect())
    }

    pub(super) fn strings(&self, column: &str) -> Result<Vec<String>, Error> {
        let cell = |part: &ArrayRef, row| {
            catalog_io::text(part, row)
                .unwrap_or_default()
                .trim()
                .to_owned()
        };
        Ok(self
            .parts(column)?
            .iter()
            .flat_map(|part| (0..part.len()).map(move |row| cell(part, row)))
            .collect())
    }
}
