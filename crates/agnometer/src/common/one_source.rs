//! Picking one source of a table, by its row or its name.

use arrow_array::RecordBatch;
use pipeline::{Blame, Mistake, Result, Stream, refuse};
use serde::{Deserialize, Serialize};
use survey::{Kind, Layout};

#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct OneSourceOptions {
    /// The source's row, counted from 1 [default: 1]
    #[arg(long, value_name = "N")]
    row: Option<u64>,
    /// The source's id or name, in place of its row
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
}

pub(crate) enum OneSource {
    Row(u64),
    Named(String),
}

impl OneSourceOptions {
    pub(crate) fn check(&self) -> Result<OneSource, Mistake> {
        match (self.row, &self.source) {
            (Some(_), Some(_)) => refuse!("source", "give a row or a name, not both"),
            (Some(0), None) => refuse!("row", "rows are counted from 1"),
            (row, None) => Ok(OneSource::Row(row.unwrap_or(1))),
            (None, Some(name)) => Ok(OneSource::Named(name.trim().to_owned())),
        }
    }
}

impl OneSource {
    /// The source's row; the first, if several bear its name.
    pub(crate) fn row(&self, stream: &Stream, layout: &Layout) -> Result<RecordBatch> {
        let labels = layout.columns(|kind| kind == Kind::Label).in_data(stream)?;
        let mut passed = 0;
        for batch in stream.batches()? {
            let batch = batch?;
            let found = match self {
                Self::Row(number) => {
                    Some((number - 1 - passed) as usize).filter(|row| *row < batch.num_rows())
                }
                Self::Named(name) => {
                    let columns: Vec<_> = labels
                        .iter()
                        .flat_map(|label| label.fields())
                        .filter_map(|field| batch.column_by_name(field))
                        .collect();
                    let is_named = |row| {
                        columns
                            .iter()
                            .filter_map(|column| catalog_io::text(column, row))
                            .any(|text| text.trim() == name)
                    };
                    (0..batch.num_rows()).find(|&row| is_named(row))
                }
            };
            if let Some(row) = found {
                return Ok(batch.slice(row, 1));
            }
            passed += batch.num_rows() as u64;
        }
        Err(stream.blame(match self {
            Self::Row(_) => format!("it has only {passed} rows"),
            Self::Named(name) => format!(
                "no row has the id or name `{name}`; say where names are with --column name=THEIRS"
            ),
        }))
    }
}

/// Warns if `row` already has a result of ours under `name`, and that is not the `value` shown.
pub(crate) fn compare_with_table(row: &RecordBatch, name: &str, status: &str, value: f64) {
    let column = row.column_by_name(status).and(row.column_by_name(name));
    let listed = column.map_or(f64::NAN, |column| {
        catalog_io::numbers(column, None).values[0]
    });
    if (listed - value).abs() > 1e-4 {
        let advice = match row.column_by_name("agn_status") {
            Some(_) => {
                "`agn` fitted both sides together, and its --report with --report-source draws that fit"
            }
            None => "to see what lies behind the table, give the options that made it",
        };
        tracing::warn!(
            "the table's {name} is {listed:.3}, but these options give {value:.3}; {advice}"
        );
    }
}
