//! Conditions and formulas over a table's columns.

mod evaluate;
mod functions;
mod lexer;
mod parser;
mod values;

use std::{fmt, str::FromStr};

use arrow_array::ArrayRef;

use crate::{Error, Result};
use evaluate::Evaluator;
use parser::Node;
use values::Values;

/// Gives the column of a name, or says why there is none.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Result<ArrayRef, String>;

/// A formula such as `0.5 <= redshift <= 2 and flags & 6 == 0`, with Python's operators.
///
/// Arithmetic on a missing value is missing, and a comparison with one is neither true nor false.
/// Types do not depend on values, so evaluating on zero rows finds every mistake and the result's
/// type.
#[derive(Debug, Clone)]
pub struct Expression {
    text: String,
    root: Node,
}

impl Expression {
    /// The names of the columns that it reads.
    pub fn columns(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.root.collect_names(&mut names);
        names
    }

    /// The column's name, if the expression is nothing else.
    pub fn as_column(&self) -> Option<&str> {
        match &self.root {
            Node::Column(name) => Some(name),
            _ => None,
        }
    }

    /// Its value in each of `rows` rows.
    pub fn evaluate(&self, rows: usize, lookup: Lookup) -> Result<ArrayRef> {
        match self.as_column() {
            Some(name) => lookup(name).map_err(|problem| self.error(problem)),
            None => self.finish(rows, lookup, Values::into_array),
        }
    }

    /// Its value in each row as a number; NaN where it is missing.
    pub fn numbers(&self, rows: usize, lookup: Lookup) -> Result<Vec<f64>> {
        self.finish(rows, lookup, |values| Ok(values.into_numbers()))
    }

    /// For each row, whether the condition is known to hold.
    pub fn holds(&self, rows: usize, lookup: Lookup) -> Result<Vec<bool>> {
        self.finish(rows, lookup, |values| {
            Ok(values
                .into_logicals()?
                .iter()
                .map(|&value| value == Some(true))
                .collect())
        })
    }

    fn finish<T>(
        &self,
        rows: usize,
        lookup: Lookup,
        convert: impl Fn(Values) -> Result<T, String>,
    ) -> Result<T> {
        Evaluator { rows, lookup }
            .evaluate(&self.root)
            .and_then(convert)
            .map_err(|problem| self.error(problem))
    }

    fn error(&self, problem: String) -> Error {
        Error::Expression {
            text: self.text.clone(),
            problem,
        }
    }
}

impl FromStr for Expression {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A formula laid out over several lines is quoted on one.
        let shown = text
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
            .trim()
            .to_owned();
        match lexer::tokens(text).and_then(parser::parse) {
            Ok(root) => Ok(Self { text: shown, root }),
            Err(problem) => Err(Error::Expression {
                text: shown,
                problem,
            }),
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
