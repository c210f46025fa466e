//! Which rows are held out to score a model.

use arrow_array::RecordBatch;
use bolometric::Holdout;
use pipeline::{Mistake, Result, Stream, refuse};
use serde::{Deserialize, Serialize};

use crate::common::check_folds;

const DEFAULT_TEST_FRACTION: f64 = 0.2;

#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Held-out scores")]
pub(super) struct SplitOptions {
    /// Hold out this share of the sources at random [default: 0.2]
    #[arg(long, value_name = "SHARE")]
    test_fraction: Option<f64>,
    /// Hold out each of this many folds in turn
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
    /// Hold out the rows where this column is true or not 0, or where it has VALUE
    #[arg(long, value_name = "COLUMN[=VALUE]")]
    split_by: Option<String>,
}

/// A checked way to split.
pub(super) enum Splitting {
    Random(Holdout),
    ByColumn { name: String, value: Option<String> },
}

impl SplitOptions {
    pub(super) fn check(&self) -> Result<Splitting, Mistake> {
        match (self.test_fraction, self.folds, &self.split_by) {
            (fraction, None, None) => match fraction.unwrap_or(DEFAULT_TEST_FRACTION) {
                share if share > 0.0 && share < 1.0 => {
                    Ok(Splitting::Random(Holdout::Fraction(share)))
                }
                share => refuse!("test_fraction", "{share} is not between 0 and 1"),
            },
            (None, Some(folds), None) => Ok(Splitting::Random(Holdout::Folds(check_folds(folds)?))),
            (None, None, Some(rule)) => {
                let (name, value) = rule
                    .split_once('=')
                    .map_or((rule.as_str(), None), |(name, value)| {
                        (name, Some(value.trim_start_matches('=').trim().to_owned()))
                    });
                Ok(Splitting::ByColumn {
                    name: name.trim().to_owned(),
                    value,
                })
            }
            (_, folds, _) => Err(Mistake::new(
                if folds.is_some() { "folds" } else { "split_by" },
                "give only one of test_fraction, folds and split_by",
            )),
        }
    }
}

impl Splitting {
    /// The index of the column to split by, if there is one.
    pub(super) fn column(&self, stream: &Stream) -> Result<Option<usize>> {
        let Self::ByColumn { name, .. } = self else {
            return Ok(None);
        };
        let hint = spelling::suggest(name, stream.names());
        let missing = || stream.blame(format!("there is no column `{name}` to split by; {hint}"));
        stream.index_of(name).map(Some).ok_or_else(missing)
    }

    /// Whether each row is held out by its value in `column`.
    pub(super) fn flags(
        &self,
        batch: &RecordBatch,
        column: Option<usize>,
    ) -> Result<Vec<bool>, String> {
        let (Self::ByColumn { name, value }, Some(column)) = (self, column) else {
            return Ok(vec![false; batch.num_rows()]);
        };
        let cells = batch.column(column);
        let numbers = catalog_io::numbers(cells, None).values;
        let flag = |row: usize| {
            let text = catalog_io::text(cells, row).unwrap_or_default();
            let (text, number) = (text.trim(), numbers[row]);
            if let Some(value) = value {
                return Ok(text.eq_ignore_ascii_case(value) || value.parse() == Ok(number));
            }
            match text.to_lowercase().as_str() {
                "true" | "t" | "yes" | "y" => Ok(true),
                "false" | "f" | "no" | "n" => Ok(false),
                _ if !number.is_nan() => Ok(number != 0.0),
                text if catalog_io::is_missing(text) => Ok(false),
                _ => Err(format!(
                    "column `{name}` holds `{text}`, which is neither true nor false; say what to hold out, as in --split-by {name}={text}"
                )),
            }
        };
        (0..batch.num_rows()).map(flag).collect()
    }

    /// The holdout, given the [`flags`](Self::flags) of the rows that are used.
    pub(super) fn holdout(&self, flags: Vec<bool>) -> Holdout {
        match self {
            Self::Random(holdout) => holdout.clone(),
            Self::ByColumn { .. } => Holdout::Flagged(flags),
        }
    }
}
