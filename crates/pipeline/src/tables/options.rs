//! The options that name a step's tables, and their checked forms.

use std::path::{Path, PathBuf};

use catalog_io::{Destination, Format};
use serde::{Deserialize, Serialize};

use super::{Mapping, Vocabulary};
use crate::{
    Blame, Mistake, refuse,
    values::{one_or_many, pair, pairs, words},
};

/// How to read a table.
#[derive(Debug, Default, Clone, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Reading the table")]
pub struct ReadingOptions {
    /// Which table of a file with several, counted from 1
    #[arg(long, value_name = "N")]
    pub table: Option<usize>,
    /// Survey presets to use, or `none` [default: recognised from the columns]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[serde(deserialize_with = "words")]
    pub survey: Vec<String>,
    /// Say what a column is: redshift=Z_BEST, 'sdss_g_mag=PSFMAG[1]', ebv=A_u/4.239, galex_fuv=none
    #[allow(rustdoc::broken_intra_doc_links, reason = "this is the command's help")]
    #[arg(long, value_name = "NAME=THEIRS", value_parser = pair)]
    #[serde(with = "pairs")]
    pub column: Vec<(String, String)>,
    /// The system of bands that state none, such as J, W1 or F115W: ab, vega (ugriz and GALEX stay AB), wise-vega (the rest is AB), or a unit of flux density such as mJy
    #[arg(long, value_name = "SYSTEM")]
    pub photometry: Option<String>,
    /// Go on even if most rows have values that look like a slip in a unit or a magnitude system
    #[arg(long)]
    pub trust_units: bool,
}

/// The one input of a step.
#[derive(Debug, Default, Clone, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct InputOptions {
    /// The table to read, or - for standard input
    #[arg(required = true, value_name = "INPUT", help_heading = None)]
    pub input: Option<PathBuf>,
    #[doc(hidden)]
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: ReadingOptions,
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
pub struct OutputOptions {
    /// Where to write: .fits, .csv, .tsv, .ecsv, .vot, .parquet or .tex, with or without .gz [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format, whatever the extension: fits, csv, tsv, txt, ecsv, vot, parquet, tex or deluxetable
    #[arg(long, value_name = "NAME")]
    pub(crate) format: Option<String>,
    /// Replace an existing file, once the new one is complete
    #[arg(long)]
    pub overwrite: bool,
}

/// A checked input, which [`crate::Context::open`] reads.
#[derive(Debug, Clone)]
pub struct Input {
    /// The file or the table's name, for messages.
    pub label: String,
    /// The names of the files that its rows come from, through any number of steps.
    pub(crate) ancestor: Option<String>,
    /// Where its rows are.
    pub origin: Origin,
    /// What is known of its columns.
    pub mapping: Mapping,
}

impl Input {
    /// Adds what the user says about reading the table to what is already known.
    pub(crate) fn apply(
        &mut self,
        reading: &ReadingOptions,
        vocabulary: &dyn Vocabulary,
    ) -> Result<(), Mistake> {
        match (&mut self.origin, reading.table) {
            (_, None) => {}
            (_, Some(0)) => refuse!("table", "tables are counted from 1"),
            (Origin::Files { table, .. }, number) => *table = number,
            (Origin::Stored(_), _) => {
                refuse!("table", "only a file can hold several tables");
            }
        }
        self.mapping.columns.extend_from_slice(&reading.column);
        self.mapping.surveys.extend_from_slice(&reading.survey);
        self.mapping.trust_units |= reading.trust_units;
        if let Some(system) = &reading.photometry {
            vocabulary
                .check_photometry(system)
                .in_option("photometry")?;
            self.mapping.photometry = Some(system.clone());
        }
        vocabulary
            .check_surveys(&reading.survey)
            .in_option("survey")
    }

    /// The same table with only the mappings whose name and column pass `keep`.
    pub fn with_mapping_of(&self, keep: impl Fn(&str, &str) -> bool) -> Self {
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

/// Where the rows of an input are.
#[derive(Debug, Clone)]
pub enum Origin {
    /// Files with the same columns, one after another. A path may be a pattern, or `-`.
    Files {
        /// The files.
        paths: Vec<PathBuf>,
        /// Which table of each, counted from 1.
        table: Option<usize>,
    },
    /// A table that the caller or an earlier step put in the store.
    Stored(usize),
}

/// A checked output, which [`crate::Context::create`] writes.
#[derive(Debug, Clone)]
pub struct Output {
    /// Its file or stream, if it has one.
    pub destination: Option<Destination>,
    pub(crate) format: Option<Format>,
    pub(crate) overwrite: bool,
    /// What is known of its columns.
    pub(crate) mapping: Mapping,
    /// Its place in the store, where it goes if a later step reads it.
    pub(crate) slot: usize,
}

/// The files that `path` names: itself, unless no such file exists and it is a pattern with `*`.
pub fn expand(path: &Path) -> Vec<PathBuf> {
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
