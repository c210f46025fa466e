//! The options that name a step's tables, and their checked forms.

use std::path::{Path, PathBuf};

use catalog_io::{Destination, Format};
use serde::{Deserialize, Serialize};
use survey::Mapping;

use crate::{
    Mistake,
    values::{one_or_many, pair, pairs, words},
};

/// How to read a table.
#[derive(Debug, Default, Clone, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Reading the table")]
pub(crate) struct ReadingOptions {
    /// Which table of a file with several, counted from 1
    #[arg(long, value_name = "N")]
    pub(crate) table: Option<usize>,
    /// Survey presets to use, or `none` [default: recognised from the columns]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[serde(deserialize_with = "words")]
    pub(crate) survey: Vec<String>,
    /// Say what a column is: redshift=Z_BEST, 'sdss_g_mag=PSFMAG[1]', ebv=A_u/4.239, galex_fuv=none
    #[arg(long, value_name = "NAME=THEIRS", value_parser = pair)]
    #[serde(with = "pairs")]
    pub(crate) column: Vec<(String, String)>,
}

/// The one input of a step.
#[derive(Debug, Default, Clone, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct InputOptions {
    /// The table to read, or - for standard input
    #[arg(required = true, value_name = "INPUT", help_heading = None)]
    pub(crate) input: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) reading: ReadingOptions,
}

/// A pipeline's `[tables.NAME]`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct NamedTable {
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) path: Vec<PathBuf>,
    #[serde(flatten)]
    pub(crate) reading: ReadingOptions,
}

/// The table that a step makes.
#[derive(Debug, Default, Clone, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputOptions {
    /// Where to write: .fits, .csv, .tsv, .ecsv, .vot or .parquet, with or without .gz [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// The format, whatever the extension: fits, csv, tsv, txt, ecsv, vot or parquet
    #[arg(long, value_name = "NAME")]
    pub(crate) format: Option<String>,
    /// Replace an existing file, once the new one is complete
    #[arg(long)]
    pub(crate) overwrite: bool,
}

/// A checked input, which [`crate::context::Context::open`] reads.
#[derive(Debug, Clone)]
pub(crate) struct Input {
    /// The file or the table's name, for messages.
    pub(crate) label: String,
    pub(crate) origin: Origin,
    pub(crate) mapping: Mapping,
}

impl Input {
    /// Adds what the user says about reading the table to what is already known.
    pub(crate) fn apply(&mut self, reading: &ReadingOptions) -> Result<(), Mistake> {
        match (&mut self.origin, reading.table) {
            (_, None) => {}
            (_, Some(0)) => return Err(Mistake::new("table", "tables are counted from 1")),
            (Origin::Files { table, .. }, number) => *table = number,
            (Origin::Stored(_), _) => {
                return Err(Mistake::new("table", "only a file can hold several tables"));
            }
        }
        self.mapping.columns.extend_from_slice(&reading.column);
        self.mapping
            .add_surveys(&reading.survey)
            .map_err(|cause| Mistake::new("survey", cause))
    }

    /// The same table with only the mappings whose name and column pass `keep`.
    pub(crate) fn with_mapping_of(&self, keep: impl Fn(&str, &str) -> bool) -> Self {
        let mut input = self.clone();
        input.mapping.columns.retain(|(ours, theirs)| {
            let column = theirs
                .split(['[', '*', '/'])
                .next()
                .unwrap_or(theirs)
                .trim();
            theirs.eq_ignore_ascii_case("none") || keep(ours, column)
        });
        input
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Origin {
    /// Files with the same columns, one after another. A path may be a pattern, or `-`.
    Files {
        paths: Vec<PathBuf>,
        table: Option<usize>,
    },
    /// A table that the caller or an earlier step put in the store.
    Stored(usize),
}

/// A checked output, which [`crate::context::Context::create`] writes.
#[derive(Debug, Clone)]
pub(crate) struct Output {
    pub(crate) destination: Option<Destination>,
    pub(crate) format: Option<Format>,
    pub(crate) overwrite: bool,
    /// What is known of its columns.
    pub(crate) mapping: Mapping,
    /// Its place in the store, where it goes if a later step reads it.
    pub(crate) slot: usize,
}

/// The files that `path` names: itself, unless no such file exists and it is a pattern with `*`.
pub(crate) fn expand(path: &Path) -> Vec<PathBuf> {
    let pattern = path
        .to_str()
        .filter(|text| text.contains('*') && !path.exists());
    let pattern = pattern.map(|text| {
        text.split('*')
            .map(glob::Pattern::escape)
            .collect::<Vec<_>>()
            .join("*")
    });
    let found: Vec<_> = pattern
        .and_then(|pattern| glob::glob(&pattern).ok())
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    if found.is_empty() {
        vec![path.to_owned()]
    } else {
        found
    }
}
