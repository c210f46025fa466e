//! FITS extensions, seen as named keywords and columns of numbers.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use arrow_array::{Array, ArrayRef, cast::AsArray, types::Float32Type};
use catalog_io::{
    Source,
    fits::{FitsFile, Header},
    numbers,
};
use xray_model::EnergyGrid;

use crate::Error;

pub(crate) struct File {
    path: PathBuf,
    fits: FitsFile,
}

impl File {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self {
            path: path.to_owned(),
            fits: FitsFile::open(&Source::Path(path.to_owned()))?,
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn invalid(&self, problem: impl ToString) -> Error {
        Error::invalid(&self.path, problem)
    }

    pub(crate) fn primary(&self) -> Keywords<'_> {
        Keywords([self.fits.hdus()[0].header(); 2])
    }

    fn named(&self, names: &[&str]) -> impl Iterator<Item = usize> {
        let hdus = self.fits.hdus();
        (0..hdus.len()).filter(|&index| {
            names
                .iter()
                .any(|name| hdus[index].name().eq_ignore_ascii_case(name))
        })
    }

    pub(crate) fn has(&self, names: &[&str]) -> bool {
        self.named(names).next().is_some()
    }

    /// The first extension of one of these names. `kind` says what the file was taken for.
    pub(crate) fn first(&self, names: &[&str], kind: &str) -> Result<Table<'_>, Error> {
        let missing = || {
            self.invalid(format!(
                "this is not {kind}: it has no {} extension",
                names[0]
            ))
        };
        let index = self.named(names).next().ok_or_else(missing)?;
        let reader = self.fits.table(index)?;
        let schema = reader.schema();
        let mut columns: Vec<_> = schema
            .fields()
            .iter()
            .map(|field| (field.name().clone(), Vec::new()))
            .collect();
        let mut rows = 0;
        for batch in reader {
            let batch = batch?;
            rows += batch.num_rows();
            columns
                .iter_mut()
                .zip(batch.columns())
                .for_each(|((_, parts), part)| parts.push(part.clone()));
        }
        let hdu = &self.fits.hdus()[index];
        if rows == 0 {
            return Err(self.invalid(format!("the {} extension has no rows", hdu.name())));
        }
        let keywords = Keywords([hdu.header(), self.fits.hdus()[0].header()]);
        Ok(Table {
            file: self,
            name: hdu.name(),
            keywords,
            columns,
            rows,
        })
    }

    /// The same, where to ignore a second such extension would give wrong counts.
    pub(crate) fn only(&self, names: &[&str], kind: &str) -> Result<Table<'_>, Error> {
        match self.named(names).count() {
            0 | 1 => self.first(names, kind),
            count => Err(self.invalid(format!(
                "it has {count} {} extensions, and only one can be used",
                names[0]
            ))),
        }
    }
}

/// An extension's keywords, and behind them the primary header's.
pub(crate) struct Keywords<'a>([&'a Header; 2]);

impl Keywords<'_> {
    pub(crate) fn text(&self, key: &str) -> Option<String> {
        self.0
            .iter()
            .find_map(|header| header.text(key))
            .map(|text| text.trim().to_owned())
    }

    pub(crate) fn number(&self, key: &str) -> Option<f64> {
        self.0.iter().find_map(|header| header.number(key))
    }

    pub(crate) fn flag(&self, key: &str) -> Option<bool> {
        self.text(key).map(|text| text.starts_with(['T', 't', '1']))
    }
}

/// A column whose cells hold any number of values, end to end.
pub(crate) struct Cells<T> {
    pub(crate) values: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Cells<T> {
    pub(crate) fn range(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]
    }

    pub(crate) fn row(&self, row: usize) -> &[T] {
        &self.values[self.range(row)]
    }
}

/// A table of at least one row.
pub(crate) struct Table<'a> {
    file: &'a File,
    pub(crate) name: &'a str,
    pub(crate) keywords: Keywords<'a>,
    columns: Vec<(String, Vec<ArrayRef>)>,
    pub(crate) rows: usize,
}

impl Table<'_> {
    pub(crate) fn invalid(&self, problem: impl ToString) -> Error {
        self.file.invalid(problem)
    }

    fn position(&self, column: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|(name, _)| name.eq_ignore_ascii_case(column))
    }

    pub(crate) fn has(&self, column: &str) -> bool {
        self.position(column).is_some()
    }

    pub(crate) fn column_minimum(&self, column: &str) -> Option<f64> {
        self.keywords
            .number(&format!("TLMIN{}", self.position(column)? + 1))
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
    pub(crate) fn doubles(&self, column: &str) -> Result<Cells<f64>, Error> {
        self.cells(column, |values, part| {
            values.extend(numbers(part, None).values)
        })
    }

    /// The same in single precision, which is how large columns are stored.
    pub(crate) fn vectors(&self, column: &str) -> Result<Cells<f32>, Error> {
        self.cells(column, |values, part| {
            match part.as_primitive_opt::<Float32Type>() {
                Some(floats) => values.extend_from_slice(floats.values()),
                None => values.extend(numbers(part, None).values.iter().map(|&value| value as f32)),
            }
        })
    }

    /// A column with one finite number in each row.
    pub(crate) fn scalars(&self, column: &str) -> Result<Vec<f64>, Error> {
        let cells = self.doubles(column)?;
        match (0..self.rows).find(|&row| !matches!(cells.row(row), [value] if value.is_finite())) {
            Some(row) => Err(self.invalid(format!(
                "row {} of {column} is not a single number",
                row + 1
            ))),
            None => Ok(cells.values),
        }
    }

    pub(crate) fn pairs(&self, first: &str, second: &str) -> Result<Vec<[f64; 2]>, Error> {
        Ok(self
            .scalars(first)?
            .into_iter()
            .zip(self.scalars(second)?)
            .map(Into::into)
            .collect())
    }

    pub(crate) fn energies(&self) -> Result<EnergyGrid, Error> {
        EnergyGrid::new(self.pairs("ENERG_LO", "ENERG_HI")?).map_err(|error| self.invalid(error))
    }

    pub(crate) fn strings(&self, column: &str) -> Result<Vec<String>, Error> {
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
