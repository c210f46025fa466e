//! What a run tells its caller while it works and when a step ends.

use std::fmt;

use arrow_array::RecordBatch;
use status::{Flags, Status};

/// Follows a run. Every method has a default that does nothing.
pub trait Observer: Sync {
    /// A stretch of work begins, of `total` items where that is known.
    fn start(&self, _what: &str, _total: Option<u64>) {}
    /// `items` more of the current stretch are done.
    fn advance(&self, _items: u64) {}
    /// A step has ended and its outputs are in place.
    fn finish(&self, _summary: &Summary) {}
    /// A pipeline that selects or joins rows has ended.
    fn conclude(&self, _cut_flow: &table_ops::CutFlow) {}
    /// Asked between batches; `true` stops the run.
    fn cancelled(&self) -> bool {
        false
    }
}

/// The observer that ignores everything.
impl Observer for () {}

/// What one step did, in a few lines.
#[derive(Debug, Default, Clone, PartialEq, serde::Serialize)]
pub struct Summary {
    /// The step's command, and its name in a pipeline.
    pub step: String,
    /// Rows read from the step's first input, if it has one.
    pub rows_in: Option<u64>,
    /// Rows written, if the step makes a table.
    pub rows_out: Option<u64>,
    /// Labelled facts: what was read, assumed and found.
    pub facts: Vec<(String, String)>,
    /// Each of a selection's rules, with the rows that came to it and that passed it.
    pub rules: Vec<(String, u64, u64)>,
    /// How many rows got each status.
    pub statuses: Vec<StatusCount>,
    /// The step's answer where that is text rather than a table. It belongs on standard output.
    pub text: Option<String>,
}

/// The rows that share one status.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct StatusCount {
    /// The status as the output column spells it.
    pub status: String,
    /// What it means.
    pub meaning: String,
    /// Whether such a row has a number.
    pub answered: bool,
    /// How many rows have it.
    pub rows: u64,
    /// The first such row, counted from 1.
    pub first_row: u64,
}

impl Summary {
    /// Records the numbers of rows read and written.
    pub fn set_rows(&mut self, rows_in: u64, rows_out: u64) {
        (self.rows_in, self.rows_out) = (Some(rows_in), Some(rows_out));
    }

    /// Adds a labelled fact, unless it is there already.
    pub fn note(&mut self, label: &str, fact: impl ToString) {
        let fact = (label.to_owned(), fact.to_string());
        if !self.facts.contains(&fact) {
            self.facts.push(fact);
        }
    }

    /// The step's lines of the cut flow: itself, then its rules.
    pub(crate) fn cuts(&self) -> impl Iterator<Item = table_ops::Cut> {
        let whole = self
            .rows_in
            .zip(self.rows_out)
            .map(|(rows_in, rows_out)| (String::new(), rows_in, rows_out));
        let lines = whole.into_iter().chain(self.rules.iter().cloned());
        lines.map(|(rule, rows_in, rows_out)| table_ops::Cut {
            step: self.step.clone(),
            rule,
            rows_in,
            rows_out,
        })
    }

    /// Once the statuses of `batch` are counted, names the impossible cells behind any that is new.
    pub(crate) fn note_bad_cells(
        &mut self,
        batch: &RecordBatch,
        bad_cells: impl Fn(&RecordBatch) -> Vec<String>,
    ) {
        let before =
            self.statuses.iter().map(|count| count.rows).sum::<u64>() - batch.num_rows() as u64;
        let new = self
            .statuses
            .iter()
            .filter(|count| count.status != "ok" && count.first_row > before);
        for row in new.map(|count| count.first_row).collect::<Vec<_>>() {
            for cell in bad_cells(&batch.slice((row - before - 1) as usize, 1)) {
                self.note("bad cell", format!("row {row}: {cell}"));
            }
        }
    }

    /// Counts the status of the next row. Call it once for each row, in order.
    pub fn count(&mut self, flags: Flags<impl Status>) {
        let status = flags.status().name();
        if let Some(count) = self
            .statuses
            .iter_mut()
            .find(|count| count.status == status)
        {
            count.rows += 1;
            return;
        }
        let first_row = self.statuses.iter().map(|count| count.rows).sum::<u64>() + 1;
        self.statuses.push(StatusCount {
            status: status.to_owned(),
            meaning: flags.status().explanation().to_owned(),
            answered: flags.has_value(),
            rows: 1,
            first_row,
        });
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.step)?;
        match (self.rows_in, self.rows_out) {
            (Some(read), Some(made)) if read != made => write!(f, ": {read} rows in, {made} out")?,
            (Some(1), _) | (None, Some(1)) => write!(f, ": 1 row")?,
            (Some(rows), _) | (None, Some(rows)) => write!(f, ": {rows} rows")?,
            (None, None) => {}
        }
        let width = self
            .facts
            .iter()
            .map(|(label, _)| label.len())
            .fold("answered".len(), usize::max);
        for (label, fact) in &self.facts {
            let fact = fact.replace('\n', &format!("\n{:1$}", "", width + 4));
            write!(f, "\n  {label:width$}  {fact}")?;
        }
        if !self.statuses.is_empty() {
            let answered: u64 = self
                .statuses
                .iter()
                .filter(|count| count.answered)
                .map(|count| count.rows)
                .sum();
            write!(f, "\n  {:width$}  {answered}", "answered")?;
        }
        let digits = self.rows_in.unwrap_or(0).to_string().len();
        for (rule, rows_in, rows_out) in &self.rules {
            write!(f, "\n  {rows_out:>digits$} of {rows_in:>digits$}  {rule}")?;
        }
        let mut statuses: Vec<_> = self.statuses.iter().collect();
        statuses.sort_by_key(|count| (count.status != "ok", std::cmp::Reverse(count.rows)));
        for StatusCount {
            status,
            meaning,
            answered,
            rows,
            first_row,
        } in statuses
        {
            write!(f, "\n  {rows:>width$}  {status}")?;
            if status != "ok" {
                let without = if *answered { "" } else { "no number; " };
                write!(f, ": {meaning} ({without}first in row {first_row})")?;
            }
        }
        Ok(())
    }
}
