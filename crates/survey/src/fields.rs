//! Finding a table's columns by name, and reading their cells.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    sync::Arc,
};

use arrow_array::{Array, RecordBatch};
use arrow_schema::{DataType, FieldRef, Schema};
use catalog_io::Numbers;
use spelling::{name_key, suggest};

use crate::{Error, Result, preset::Names};

/// A table's columns, indexed by the compared form of their names.
#[derive(Debug)]
pub(crate) struct Fields {
    all: Vec<FieldRef>,
    by_key: HashMap<String, Vec<usize>>,
}

/// A column of the table, or one element of a vector column.
#[derive(Debug, Clone)]
pub(crate) struct Cell {
    pub(crate) field: FieldRef,
    element: Option<usize>,
}

impl Fields {
    pub(crate) fn new(schema: &Schema) -> Self {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        for (index, field) in schema.fields().iter().enumerate() {
            let own = name_key(field.name());
            let shared = field
                .metadata()
                .get("repeated")
                .map(|name| name_key(name))
                .filter(|shared| *shared != own);
            // VizieR puts `_` before a name that starts with a digit, as in `_4XMM`.
            let unguarded = own
                .strip_prefix('_')
                .filter(|rest| rest.starts_with(char::is_numeric));
            let unguarded = unguarded.map(str::to_owned);
            for key in shared.into_iter().chain(unguarded).chain([own]) {
                by_key.entry(key).or_default().push(index);
            }
        }
        Self {
            all: schema.fields().to_vec(),
            by_key,
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|field| field.name().as_str())
    }

    /// The names as the file has them: a repeated one comes once, without the numbers that tell its
    /// bearers apart.
    pub(crate) fn written_names(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::new();
        let names = self.all.iter().map(|field| {
            field
                .metadata()
                .get("repeated")
                .unwrap_or(field.name())
                .as_str()
        });
        names.filter(move |name| seen.insert(*name))
    }

    /// Where the first column of this name stands.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.by_key.get(&name_key(name)).map(|found| found[0])
    }

    /// Where the column that [`Self::named`] gives stands.
    pub(crate) fn index(&self, name: &str) -> Option<usize> {
        let field = self.named(name).ok()??;
        self.all.iter().position(|other| Arc::ptr_eq(other, field))
    }

    /// The UCD of column `name`, in lower case.
    pub(crate) fn ucd(&self, name: &str) -> Option<String> {
        ucd_of(self.named(name).ok()??)
    }

    /// The name of the one column whose UCD starts with this word, or of the main one of several.
    pub(crate) fn with_ucd(&self, word: &str) -> Option<&str> {
        let all = self.all.iter();
        let mut fits: Vec<_> = all
            .filter_map(|field| Some((field, ucd_of(field)?)))
            .collect();
        fits.retain(|(_, ucd)| ucd == word || ucd.starts_with(&format!("{word};")));
        if fits.len() > 1 {
            fits.retain(|(_, ucd)| ucd.ends_with("meta.main"));
        }
        (fits.len() == 1).then(|| fits[0].0.name().as_str())
    }

    /// The column `name` or `name[element]`, if the table has it. A name that fits several is an
    /// error, unless they differ in letter case and one has exactly this case.
    pub(crate) fn find(&self, name: &str) -> Result<Option<Cell>> {
        let (name, element) = match split_element(name) {
            Some((vector, element)) if self.position(name).is_none() => (vector, Some(element)),
            _ => (name, None),
        };
        self.named(name)?
            .map(|field| Cell::new(field, element))
            .transpose()
    }

    /// As [`Self::find`], for a whole column of any type.
    pub(crate) fn named(&self, name: &str) -> Result<Option<&FieldRef>> {
        let Some(found) = self.by_key.get(&name_key(name)) else {
            return Ok(None);
        };
        let mut fits: Vec<&FieldRef> = found.iter().map(|&index| &self.all[index]).collect();
        let exact = |field: &&FieldRef| {
            field.name() == name
                || field
                    .metadata()
                    .get("repeated")
                    .is_some_and(|shared| shared == name)
        };
        if fits.iter().any(exact) {
            fits.retain(exact);
        }
        let [field] = fits[..] else {
            let names: Vec<_> = fits
                .iter()
                .map(|field| format!("`{}`", field.name()))
                .collect();
            let problem = format!(
                "the table has several of this name, read as {}; say which with --column",
                names.join(" and ")
            );
            return Err(Error::column(name, problem));
        };
        Ok(Some(field))
    }

    /// For an error such as `e_X` or `E_X`, the other of the two, if the table has both.
    pub(crate) fn upper_twin(&self, error: &Cell) -> Option<Cell> {
        let name = error.field.name();
        let twin = match name.split_at_checked(2)? {
            ("e_", rest) => format!("E_{rest}"),
            ("E_", rest) => format!("e_{rest}"),
            _ => return None,
        };
        let found = self.find(&twin).ok()??;
        (*found.field.name() == twin).then_some(found)
    }

    /// For each column, whether one of `names` fits it or one of its elements.
    pub(crate) fn marks<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<bool> {
        let mut marks = vec![false; self.all.len()];
        let names = names.flat_map(|name| {
            split_element(name)
                .map(|(vector, _)| vector)
                .into_iter()
                .chain([name])
        });
        for name in names {
            let alike = self.by_key.get(&name_key(name)).into_iter().flatten();
            // Of `z` and `Z`, a name fits only the one that it spells.
            let is_exact = |index: &usize| self.all[*index].name() == name;
            let has_exact = alike.clone().any(is_exact);
            alike
                .filter(|index| !has_exact || is_exact(index))
                .for_each(|&index| marks[index] = true);
        }
        marks
    }

    /// The first of `names` that the table has.
    pub(crate) fn first(&self, names: &Names) -> Result<Option<Cell>> {
        names
            .0
            .iter()
            .find_map(|name| self.find(name).transpose())
            .transpose()
    }

    /// As [`Self::find`], for a column that the user named.
    pub(crate) fn require(&self, name: &str) -> Result<Cell> {
        self.find(name)?.ok_or_else(|| Error::NoColumn {
            name: name.to_owned(),
            hint: suggest(name, self.names()),
        })
    }
}

fn ucd_of(field: &FieldRef) -> Option<String> {
    let ucd = field.metadata().get(catalog_io::keys::UCD)?;
    Some(ucd.replace(' ', "").to_lowercase())
}

fn split_element(name: &str) -> Option<(&str, usize)> {
    let (vector, element) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((vector, element.trim().parse().ok()?))
}

impl Cell {
    fn new(field: &FieldRef, element: Option<usize>) -> Result<Self> {
        let name = field.name();
        let problem = match (field.data_type(), element) {
            (DataType::FixedSizeList(_, 1), None) => return Self::new(field, Some(0)),
            (DataType::FixedSizeList(_, length), Some(element)) if element >= *length as usize => {
                format!("it has {length} elements, counted from 0, so there is no [{element}]")
            }
            (DataType::FixedSizeList(..) | DataType::List(_), None) => {
                format!(
                    "it holds a vector in each row; name one element, such as `{name}[0]` for the first"
                )
            }
            (kind, Some(_)) if kind.is_numeric() => "it is not a vector".to_owned(),
            _ => {
                return Ok(Self {
                    field: field.clone(),
                    element,
                });
            }
        };
        Err(Error::column(name, problem))
    }

    /// The unit that the file states, unless that is one of the ways to state none.
    pub(crate) fn unit(&self) -> Option<&str> {
        let unit = self.field.metadata().get("unit")?.trim();
        (!unit.trim_matches('-').is_empty()).then_some(unit)
    }

    /// # Panics
    /// If the batch lacks this column: select what [`crate::Column::fields`] lists.
    pub(crate) fn array<'b>(&self, batch: &'b RecordBatch) -> &'b dyn Array {
        batch
            .column_by_name(self.field.name())
            .expect("the batch has the columns of its layout")
            .as_ref()
    }

    /// The number in one row; NaN also if the batch lacks this column.
    pub(crate) fn number(&self, batch: &RecordBatch, row: usize) -> f64 {
        let array = batch.column_by_name(self.field.name());
        array.map_or(f64::NAN, |array| {
            catalog_io::numbers(&array.slice(row, 1), self.element).values[0]
        })
    }

    pub(crate) fn numbers(&self, batch: &RecordBatch) -> Numbers {
        catalog_io::numbers(self.array(batch), self.element)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.field.name())?;
        self.element
            .map_or(Ok(()), |element| write!(f, "[{element}]"))
    }
}
