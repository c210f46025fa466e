//! The record of how many rows each rule let through.

use std::fmt;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};

use crate::Result;

/// The rows that met one rule, and those that passed it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cut {
    /// The step that holds the rule.
    pub step: String,
    /// The rule; empty for the step as a whole.
    pub rule: String,
    /// Rows that came in.
    pub rows_in: u64,
    /// Rows that went out.
    pub rows_out: u64,
}

/// The cuts of a run, in order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CutFlow(pub Vec<Cut>);

impl CutFlow {
    /// The cut flow as a table with the columns `step`, `rule`, `rows_in` and `rows_out`.
    pub fn to_batch(&self) -> Result<RecordBatch> {
        let text = |get: fn(&Cut) -> &str| {
            Arc::new(StringArray::from_iter_values(self.0.iter().map(get))) as ArrayRef
        };
        let count = |get: fn(&Cut) -> u64| {
            Arc::new(Int64Array::from_iter_values(
                self.0.iter().map(|cut| get(cut) as i64),
            )) as ArrayRef
        };
        Ok(RecordBatch::try_from_iter([
            ("step", text(|cut| &cut.step)),
            ("rule", text(|cut| &cut.rule)),
            ("rows_in", count(|cut| cut.rows_in)),
            ("rows_out", count(|cut| cut.rows_out)),
        ])?)
    }
}

impl fmt::Display for CutFlow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let largest = self
            .0
            .iter()
            .map(|cut| cut.rows_in.max(cut.rows_out))
            .max()
            .unwrap_or(0);
        let width = largest.to_string().len().max("rows out".len());
        write!(f, "{:>width$}  {:>width$}  step", "rows in", "rows out")?;
        for Cut {
            step,
            rule,
            rows_in,
            rows_out,
        } in &self.0
        {
            write!(f, "\n{rows_in:>width$}  {rows_out:>width$}  ")?;
            if rule.is_empty() {
                write!(f, "{step}")?
            } else {
                write!(f, "  {rule}")?
            }
        }
        Ok(())
    }
}
