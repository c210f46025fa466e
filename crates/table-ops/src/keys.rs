//! Pairs of rows whose names or numbers are equal.

use std::fmt::Write;

use arrow_array::ArrayRef;
use arrow_schema::DataType;
use crossmatch::{Counts, Find, Pair, Side};

use string_interner::{StringInterner, Symbol, backend::StringBackend, symbol::SymbolUsize};

use crate::{Error, Result};

/// The most pairs that are held at once: 2.4 GB.
const MAX_PAIRS: usize = 100_000_000;

/// A value for each key. The keys lie end to end in memory, since there may be millions.
pub(crate) struct ByKey<T> {
    keys: StringInterner<StringBackend<SymbolUsize>>,
    values: Vec<T>,
}

impl<T: Default> ByKey<T> {
    pub(crate) fn new() -> Self {
        Self {
            keys: StringInterner::new(),
            values: Vec::new(),
        }
    }

    pub(crate) fn get_or_default(&mut self, key: &str) -> &mut T {
        let index = self.keys.get_or_intern(key).to_usize();
        self.values.resize_with(self.keys.len(), T::default);
        &mut self.values[index]
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        Some(self.keys.get(key)?.to_usize())
    }
}

/// How the cells of one or more key columns are compared.
#[derive(Debug, Clone)]
pub struct KeyRules {
    numeric: Vec<bool>,
    loose: bool,
}

impl KeyRules {
    /// Rules for keys of these types on the two sides. A key that is a number on either side is
    /// compared as a number, so `007` equals 7; other keys as trimmed text, and with `loose` without
    /// regard to case, spaces and underscores.
    pub fn new<'t>(
        types: impl IntoIterator<Item = (&'t DataType, &'t DataType)>,
        loose: bool,
    ) -> Self {
        Self {
            numeric: types
                .into_iter()
                .map(|(a, b)| a.is_numeric() || b.is_numeric())
                .collect(),
            loose,
        }
    }

    /// Writes a row's key into `key`; `None` if any part of it is missing.
    pub(crate) fn key<'k>(
        &self,
        columns: &[ArrayRef],
        row: usize,
        key: &'k mut String,
    ) -> Option<&'k str> {
        key.clear();
        for (column, &numeric) in columns.iter().zip(&self.numeric) {
            let cell = catalog_io::text(column, row)?;
            let cell = Some(cell.trim()).filter(|cell| !cell.is_empty())?;
            if numeric && let Ok(integer) = cell.parse::<i128>() {
                write!(key, "{integer}").ok()?;
            } else if numeric && let Ok(number) = cell.parse::<f64>() {
                write!(
                    key,
                    "{}",
                    Some(number + 0.0).filter(|number| !number.is_nan())?
                )
                .ok()?;
            } else if self.loose {
                key.extend(
                    cell.chars()
                        .filter(|c| !c.is_whitespace() && *c != '_')
                        .flat_map(char::to_lowercase),
                );
            } else {
                key.push_str(cell);
            }
            key.push('\0');
        }
        Some(key)
    }
}

/// The pairs that a join by name found, in order of left and then right row.
pub struct KeyMatches {
    /// The pairs. Their separations are NaN.
    pub pairs: Vec<Pair>,
    /// The left table's rows; the usable ones have a key.
    pub left: Counts,
    /// The right table's rows.
    pub right: Counts,
}

/// Holds one table's keys while the other's rows are pushed through.
pub struct KeyMatcher {
    rules: KeyRules,
    find: Find,
    indexed: Side,
    rows_by_key: ByKey<Rows>,
    /// Each streamed row that is in a pair, with the index of its key. They become pairs at the
    /// end, so that too many are refused before they are held.
    hits: Vec<(u64, usize)>,
    pairs: usize,
    /// Of the indexed and of the streamed table.
    counts: [Counts; 2],
}

#[derive(Default)]
struct Rows {
    indexed: Vec<u64>,
    /// How many of them, from the first on, are in a pair.
    paired: usize,
}

impl KeyMatcher {
    /// A matcher that holds the keys of the table on `indexed`. Among rows with one key, the first
    /// counts as the best.
    pub fn new(rules: KeyRules, find: Find, indexed: Side) -> Self {
        Self {
            rules,
            find,
            indexed,
            rows_by_key: ByKey::new(),
            hits: Vec::new(),
            pairs: 0,
            counts: Default::default(),
        }
    }

    /// Takes the key columns of a table's next rows. All of the indexed table must come first.
    pub fn push(&mut self, side: Side, columns: &[ArrayRef]) -> Result<()> {
        let once = |side| {
            matches!(
                (self.find, side),
                (Find::Best, _)
                    | (Find::BestPerLeft, Side::Left)
                    | (Find::BestPerRight, Side::Right)
            )
        };
        let [indexed, streamed] = &mut self.counts;
        let mut buffer = String::new();
        for row in 0..columns.first().map_or(0, |column| column.len()) {
            let counts = if side == self.indexed {
                &mut *indexed
            } else {
                &mut *streamed
            };
            let number = counts.rows;
            counts.rows += 1;
            let Some(key) = self.rules.key(columns, row, &mut buffer) else {
                continue;
            };
            counts.usable += 1;
            if side == self.indexed {
                self.rows_by_key.get_or_default(key).indexed.push(number);
            } else if let Some(index) = self.rows_by_key.index_of(key)
                && let rows = &mut self.rows_by_key.values[index]
                && !(once(self.indexed) && rows.paired > 0)
            {
                let partners = if once(side) { 1 } else { rows.indexed.len() };
                self.hits.push((number, index));
                self.pairs += partners;
                streamed.matched += 1;
                indexed.matched += (partners - rows.paired) as u64;
                rows.paired = partners;
                if self.pairs > MAX_PAIRS {
                    return Err(Error::TooManyPairs {
                        limit: MAX_PAIRS,
                        key: key.trim_end_matches('\0').replace('\0', ", "),
                        rows: rows.indexed.len(),
                    });
                }
            }
        }
        Ok(())
    }

    /// The pairs, once both tables have been pushed.
    pub fn finish(self) -> KeyMatches {
        let mut pairs = Vec::with_capacity(self.pairs);
        for (streamed, index) in self.hits {
            let rows = &self.rows_by_key.values[index];
            pairs.extend(rows.indexed[..rows.paired].iter().map(|&indexed| {
                let (left, right) = match self.indexed {
                    Side::Left => (indexed, streamed),
                    Side::Right => (streamed, indexed),
                };
                Pair {
                    left,
                    right,
                    separation_arcsec: f64::NAN,
                }
            }));
        }
        pairs.sort_unstable_by_key(|pair| (pair.left, pair.right));
        let [indexed, streamed] = self.counts;
        let (left, right) = if self.indexed == Side::Left {
            (indexed, streamed)
        } else {
            (streamed, indexed)
        };
        KeyMatches { pairs, left, right }
    }
}
