//! The product, run in this process on tables in memory.

use std::path::Path;

use agnometer::{Given, MemoryTable, Outcome, Plan, Request, Summary};
use anyhow::{Context, Result};
use arrow_array::RecordBatch;

/// A whole table.
#[derive(Clone)]
pub(crate) struct Table(pub(crate) RecordBatch);

/// Runs one command with the options that a pipeline step would have, on the `given` tables or on
/// files. Returns its table, if it makes one, and its summary.
pub(crate) fn run(
    command: &str,
    options: toml::Table,
    given: &[(&str, &Table)],
) -> Result<(Option<Table>, Summary)> {
    let mut outcome = run_in_batches(command, options, given)?;
    let table = outcome
        .tables
        .pop()
        .map(|(_, table)| Table::whole(&table))
        .transpose()?;
    Ok((table, outcome.summaries.remove(0)))
}

/// As [`run`], leaving the table in the batches in which it was made.
pub(crate) fn run_in_batches(
    command: &str,
    options: toml::Table,
    given: &[(&str, &Table)],
) -> Result<Outcome> {
    let given = given.iter().map(|(name, table)| {
        (
            name.to_string(),
            MemoryTable {
                schema: table.0.schema(),
                batches: vec![table.0.clone()],
            },
        )
    });
    let given = Given {
        tables: given.collect(),
        ..Given::default()
    };
    Ok(Plan::with(Request::from_table(command, options)?, given)?.run(&())?)
}

impl Table {
    pub(crate) fn whole(table: &MemoryTable) -> Result<Self> {
        Ok(Self(arrow_select::concat::concat_batches(
            &table.schema,
            &table.batches,
        )?))
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let input = path.to_string_lossy().into_owned();
        run("convert", toml::toml! { input = input }, &[])?
            .0
            .context("convert makes a table")
    }

    /// What `command` makes of this table.
    pub(crate) fn through(&self, command: &str, mut options: toml::Table) -> Result<Self> {
        options.insert("input".into(), "table".into());
        run(command, options, &[("table", self)])?
            .0
            .with_context(|| format!("{command} makes no table"))
    }

    pub(crate) fn rows(&self) -> usize {
        self.0.num_rows()
    }

    fn column(&self, name: &str) -> Result<&dyn arrow_array::Array> {
        Ok(self
            .0
            .column_by_name(name)
            .with_context(|| format!("no column {name}"))?)
    }

    /// A column's numbers, NaN where they are missing.
    pub(crate) fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        Ok(catalog_io::numbers(self.column(name)?, None).values)
    }

    /// A column's cells as text, empty where they are missing.
    pub(crate) fn texts(&self, name: &str) -> Result<Vec<String>> {
        let column = self.column(name)?;
        Ok((0..self.rows())
            .map(|row| {
                catalog_io::text(column, row)
                    .unwrap_or_default()
                    .into_owned()
            })
            .collect())
    }

    /// The columns whose name passes `keep`.
    pub(crate) fn with_columns(&self, keep: impl Fn(&str) -> bool) -> Result<Self> {
        let fields = self.0.schema_ref().fields();
        let kept: Vec<_> = (0..fields.len())
            .filter(|&i| keep(fields[i].name()))
            .collect();
        Ok(Self(self.0.project(&kept)?))
    }

    /// The rows whose index passes `keep`.
    pub(crate) fn filter(&self, keep: impl Fn(usize) -> bool) -> Result<Self> {
        let mask: Vec<bool> = (0..self.rows()).map(keep).collect();
        Ok(Self(arrow_select::filter::filter_record_batch(
            &self.0,
            &mask.into(),
        )?))
    }
}
