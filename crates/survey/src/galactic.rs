//! The Galaxy's reddening or hydrogen column in front of each row.

use std::fmt;

use arrow_array::RecordBatch;
use foreground::{Lookup, SkyMap};

use crate::{Column, Layout, Positions, Result};

/// A name must give the position to this much for a look-up in a map.
const NAME_PRECISION_ARCSEC: f64 = 900.0;

/// Where the user wants a Galactic foreground taken from.
#[derive(Debug, Clone)]
pub enum ForegroundChoice {
    /// The table's own column, and this built-in map for rows without a value.
    TableOr(SkyMap),
    /// The user's map at each position, whatever the table says.
    Map(SkyMap),
    /// One value for all rows.
    Fixed(f64),
}

/// Where one row's value came from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ForegroundOrigin {
    /// This value was given for all rows.
    Fixed(f64),
    /// The table's own column.
    Table,
    /// A map, at the row's position.
    Map {
        /// Whether the map is the built-in one.
        built_in: bool,
        /// Whether the position was read from the row's name.
        from_name: bool,
    },
    /// The row has no value.
    Unknown,
}

/// How to get E(B-V) or the Galactic N_H for a table's rows.
#[derive(Debug, Clone)]
pub struct Foreground {
    choice: ForegroundChoice,
    column: Option<Column>,
    positions: Option<Positions>,
}

impl Foreground {
    /// Plans the look-up of `stem`, which is `ebv` or `nh_gal`.
    pub fn new(layout: &Layout, stem: &str, choice: ForegroundChoice) -> Result<Self> {
        let (column, positions) = match choice {
            ForegroundChoice::Fixed(_) => (None, None),
            ForegroundChoice::Map(_) => (None, Positions::find(layout)?),
            ForegroundChoice::TableOr(_) => (layout.column(stem)?, Positions::find(layout)?),
        };
        Ok(Self {
            choice,
            column,
            positions,
        })
    }

    /// Whether there is a value, a column of values or a column of positions to go by.
    pub fn is_known(&self) -> bool {
        matches!(self.choice, ForegroundChoice::Fixed(_))
            || self.column.is_some()
            || self
                .positions
                .as_ref()
                .is_some_and(|positions| !positions.from_names())
    }

    /// Whether a map, where one is read, is the built-in one.
    pub fn has_built_in_map(&self) -> bool {
        matches!(self.choice, ForegroundChoice::TableOr(_))
    }

    /// Where [`Self::read`] gets each row's value from.
    pub fn origins(&self, batch: &RecordBatch) -> Vec<ForegroundOrigin> {
        let given = self.column.as_ref().map(|column| column.read(batch).value);
        let origin = |(row, found): (usize, &Lookup)| match self.choice {
            ForegroundChoice::Fixed(value) => ForegroundOrigin::Fixed(value),
            _ if found.value.is_nan() => ForegroundOrigin::Unknown,
            _ if given.as_ref().is_some_and(|given| !given[row].is_nan()) => {
                ForegroundOrigin::Table
            }
            _ => ForegroundOrigin::Map {
                built_in: self.has_built_in_map(),
                from_name: self.positions.as_ref().is_some_and(Positions::from_names),
            },
        };
        self.read(batch).0.iter().enumerate().map(origin).collect()
    }

    /// Fails if the values or positions in `batch` are mostly impossible.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        match (&self.column, &self.positions) {
            (Some(column), _) => column.check(batch),
            (None, Some(positions)) => positions.check(batch),
            (None, None) => Ok(()),
        }
    }

    /// Each row's value, NaN where it has none, and the rows whose own value is impossible.
    pub fn read(&self, batch: &RecordBatch) -> (Vec<Lookup>, Vec<usize>) {
        let known = |value| Lookup {
            value,
            doubtful: false,
        };
        let map = match &self.choice {
            ForegroundChoice::Fixed(value) => {
                return (vec![known(*value); batch.num_rows()], Vec::new());
            }
            ForegroundChoice::TableOr(map) | ForegroundChoice::Map(map) => map,
        };
        let given = self
            .column
            .as_ref()
            .map(|column| column.read(batch))
            .unwrap_or_default();
        let mut values = vec![known(f64::NAN); batch.num_rows()];
        // Maps are noisy about zero, so catalogues hold slightly negative values.
        values
            .iter_mut()
            .zip(given.value)
            .for_each(|(row, value)| row.value = if value < 0.0 { 0.0 } else { value });
        if let Some(positions) = self
            .positions
            .as_ref()
            .filter(|_| values.iter().any(|row| row.value.is_nan()))
        {
            for (row, position) in positions
                .read(batch, NAME_PRECISION_ARCSEC)
                .into_iter()
                .enumerate()
            {
                if let Some(position) = position.filter(|_| values[row].value.is_nan()) {
                    values[row] = map.at(position);
                }
            }
        }
        (values, given.bad)
    }
}

impl fmt::Display for Foreground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.choice, &self.column, &self.positions) {
            (ForegroundChoice::Fixed(value), ..) => write!(f, "{value:?} for all rows"),
            (_, Some(column), _) => write!(f, "from {column}"),
            (ForegroundChoice::Map(_), _, Some(positions)) => write!(f, "your map at {positions}"),
            (_, _, Some(positions)) => write!(f, "the built-in map at {positions}"),
            (_, None, None) => write!(f, "unknown, as the table has neither it nor positions"),
        }
    }
}
