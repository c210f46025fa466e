//! The files of a Parquet folder, be it flat, partitioned by `key=value`, or a HATS catalogue.

use std::fs::{self, File};
use std::io;
use std::iter::repeat_n;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, StringArray};
use arrow_schema::{DataType, Field};

use crate::error::invalid;
use crate::input::Input;
use crate::{Format, limits};

/// The levels of a HATS tree, which say where a tile is rather than anything about a source.
const HATS_KEYS: [&str; 3] = ["Norder", "Dir", "Npix"];
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// One file of a table. Those of a folder are opened one at a time.
pub(super) enum Part {
    Whole(Input),
    InFolder {
        path: PathBuf,
        partitions: Vec<(String, String)>,
    },
}

impl Part {
    pub(super) fn open(&self) -> io::Result<Input> {
        match self {
            Self::Whole(input) => Ok(input.clone()),
            Self::InFolder { path, .. } => Input::from_file(File::open(path)?),
        }
    }

    /// Adds the file's name to an error, if the table has several.
    pub(super) fn blame(&self, cause: io::Error) -> io::Error {
        match self {
            Self::Whole(_) => cause,
            Self::InFolder { path, .. } => invalid!("{}: {cause}", path.display()),
        }
    }

    fn partitions(&self) -> &[(String, String)] {
        if let Self::InFolder { partitions, .. } = self {
            partitions
        } else {
            &[]
        }
    }

    fn value(&self, level: usize) -> Option<&str> {
        Some(self.partitions().get(level)?.1.as_str()).filter(|value| *value != NULL_PARTITION)
    }

    /// A column that repeats this file's value of a partition key.
    pub(super) fn partition(&self, level: usize, field: &Field, rows: usize) -> ArrayRef {
        match (field.data_type(), self.value(level)) {
            (DataType::Int64, value) => Arc::new(Int64Array::from_iter(repeat_n(
                value.and_then(plain_integer),
                rows,
            ))),
            (_, value) => Arc::new(StringArray::from_iter(repeat_n(value, rows))),
        }
    }
}

fn plain_integer(text: &str) -> Option<i64> {
    text.parse()
        .ok()
        .filter(|value: &i64| value.to_string() == text)
}

/// The files in a fixed order, and a field for each partition key.
pub(super) fn parts(folder: &Path) -> io::Result<(Vec<Part>, Vec<Field>)> {
    let mut parts = Vec::new();
    walk(&catalogue_root(folder), &[], &mut Vec::new(), &mut parts)?;
    let keys = |part: &Part| {
        part.partitions()
            .iter()
            .map(|(key, _)| key.clone())
            .collect::<Vec<_>>()
    };
    let names = parts.first().map(keys).unwrap_or_default();
    if let Some(odd) = parts.iter().find(|part| keys(part) != names) {
        return Err(odd.blame(invalid!(
            "it is partitioned differently from the first file in the folder"
        )));
    }
    let field = |(level, name)| {
        let is_integer = parts
            .iter()
            .filter_map(|part| part.value(level))
            .all(|value| plain_integer(value).is_some());
        Field::new(
            name,
            if is_integer {
                DataType::Int64
            } else {
                DataType::Utf8
            },
            true,
        )
    };
    let fields = names.into_iter().enumerate().map(field).collect();
    Ok((parts, fields))
}

/// A HATS collection also holds margins and indices, whose rows repeat those of its main table.
fn catalogue_root(folder: &Path) -> PathBuf {
    let properties = fs::read_to_string(folder.join("collection.properties")).unwrap_or_default();
    let primary = (properties.lines().filter_map(|line| line.split_once('=')))
        .find(|(key, _)| key.trim() == "hats_primary_table_url")
        .and_then(|(_, url)| Path::new(url.trim()).file_name());
    let root = primary.map_or(folder.into(), |name| folder.join(name));
    let is_hats = ["properties", "hats.properties"]
        .iter()
        .any(|name| root.join(name).is_file());
    if is_hats && root.join("dataset").is_dir() {
        root.join("dataset")
    } else {
        root
    }
}

fn walk(
    folder: &Path,
    partitions: &[(String, String)],
    ancestors: &mut Vec<PathBuf>,
    parts: &mut Vec<Part>,
) -> io::Result<()> {
    let real = folder.canonicalize()?;
    if ancestors.contains(&real) {
        return Err(invalid!(
            "{} is a link to a folder that contains it",
            folder.display()
        ));
    }
    ancestors.push(real);
    limits::check(ancestors.len(), limits::NESTING, "levels of nesting")?;
    let mut names = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name()))
        .collect::<io::Result<Vec<_>>>()?;
    // Shorter names first puts part-2 before part-10.
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    for name in names {
        let (path, name) = (folder.join(&name), name.to_string_lossy());
        if name.starts_with(['.', '_']) || name == "data_thumbnail.parquet" {
            continue;
        } else if path.is_dir() {
            let pair = name
                .split_once('=')
                .filter(|(key, _)| !HATS_KEYS.contains(key));
            let pair = pair.map(|(key, value)| (key.to_owned(), percent_decoded(value)));
            walk(
                &path,
                &[partitions, pair.as_slice()].concat(),
                ancestors,
                parts,
            )?;
        } else if Format::from_path(&path) == Some(Format::Parquet) {
            parts.push(Part::InFolder {
                path,
                partitions: partitions.to_vec(),
            });
        }
    }
    ancestors.pop();
    Ok(())
}

fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text)
        .decode_utf8_lossy()
        .into_owned()
}
