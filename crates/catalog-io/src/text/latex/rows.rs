//! The rows and cells inside a LaTeX table.

use std::io;

use super::markup::Tokens;
use crate::error::invalid;
use crate::limits;

/// A row's source, cell by cell.
#[derive(Default)]
pub(super) struct Row {
    /// Each cell with the number of columns that it spans.
    pub(super) cells: Vec<(String, usize)>,
    /// Whether a rule across the whole table lies above it.
    pub(super) is_under_rule: bool,
}

impl Row {
    pub(super) fn width(&self) -> usize {
        self.cells.iter().map(|(_, span)| span).sum()
    }
}

/// Splits the inside of a table, leaving out rules, spacing and headings between the rows.
pub(super) fn split(source: &str) -> io::Result<Vec<Row>> {
    let (mut tokens, mut rows, mut row) = (Tokens(source), Vec::new(), Row::default());
    let (mut cell, mut span, mut depth) = (String::new(), 1, 0i64);
    // A longtable's head for later pages and its feet are no rows.
    let (mut first_head, mut cells) = (None, 0);
    loop {
        let token = tokens.next();
        match token.unwrap_or(r"\\") {
            "{" | r"\begin" => depth += 1,
            "}" | r"\end" => depth -= 1,
            _ if depth > 0 && token.is_none() => {
                return Err(invalid!("a brace in the LaTeX table is never closed"));
            }
            _ if depth > 0 => {}
            ending @ ("&" | r"\\" | r"\tabularnewline" | r"\cr") => {
                row.cells
                    .push((std::mem::take(&mut cell), std::mem::replace(&mut span, 1)));
                limits::check(row.cells.len(), limits::COLUMNS, "columns")?;
                cells += 1;
                limits::check(cells, limits::LATEX_CELLS, "cells in a LaTeX table")?;
                if ending == "&" {
                    continue;
                }
                tokens.0 = tokens.0.strip_prefix('*').unwrap_or(tokens.0);
                let is_length = |text: &str| {
                    ["pt", "ex", "em", "mm", "cm", "in", "skip"]
                        .iter()
                        .any(|unit| text.trim_end().ends_with(unit))
                };
                if let Some((_, rest)) = (tokens.0.trim_start().strip_prefix('['))
                    .and_then(|rest| {
                        rest.split_at_checked(rest.bytes().take(40).position(|byte| byte == b']')?)
                    })
                    .filter(|(length, _)| is_length(length))
                {
                    tokens.0 = &rest[1..];
                }
                if row.cells.iter().any(|(cell, _)| !cell.trim().is_empty()) {
                    rows.push(std::mem::take(&mut row));
                }
                row.cells.clear();
                if token.is_none() {
                    return Ok(rows);
                }
                continue;
            }
            command => {
                match command {
                    r"\hline" | r"\tableline" | r"\toprule" | r"\midrule" | r"\bottomrule" => {
                        row.is_under_rule = true;
                        if command.ends_with("rule") && tokens.0.starts_with('[') {
                            tokens.enclosed("[", "]");
                        }
                    }
                    r"\cline" | r"\cmidrule" | r"\noalign" | r"\cutinhead" | r"\sidehead"
                    | r"\caption" | r"\label" => {
                        tokens.enclosed("[", "]");
                        tokens.enclosed("(", ")");
                        tokens.argument();
                    }
                    r"\addlinespace" => _ = tokens.enclosed("[", "]"),
                    r"\smallskip" | r"\medskip" | r"\tablebreak" | r"\newpage" => {}
                    r"\endfirsthead" | r"\endhead" | r"\endfoot" | r"\endlastfoot" => {
                        rows.truncate(*first_head.get_or_insert(rows.len()));
                        row.is_under_rule = true;
                    }
                    r"\multicolumn" => {
                        span = tokens
                            .argument()
                            .trim()
                            .parse()
                            .unwrap_or(1)
                            .clamp(1, limits::COLUMNS);
                        tokens.argument();
                    }
                    r"\twocolhead" => span = 2,
                    r"\input" => {
                        return Err(invalid!(
                            r"the LaTeX table takes its rows from another file with \input; put them in its place"
                        ));
                    }
                    other => cell.push_str(other),
                }
                continue;
            }
        }
        cell.push_str(token.unwrap_or_default());
    }
}
