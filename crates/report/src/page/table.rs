//! Tables of text and numbers.

use maud::{Markup, Render, html};

use crate::Text;

/// Rows of text under headings. Columns of numbers are set flush right.
#[derive(Debug, Clone)]
pub struct Table {
    caption: Text,
    headings: Vec<Text>,
    rows: Vec<Vec<Text>>,
}

impl Table {
    /// A table with no rows yet. The caption may be empty.
    pub fn new<T: Into<Text>>(
        caption: impl Into<Text>,
        headings: impl IntoIterator<Item = T>,
    ) -> Self {
        Self {
            caption: caption.into(),
            headings: headings.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row.
    pub fn row<T: Into<Text>>(mut self, cells: impl IntoIterator<Item = T>) -> Self {
        self.rows.push(cells.into_iter().map(Into::into).collect());
        self
    }

    /// Adds several rows.
    pub fn rows<T: Into<Text>, R: IntoIterator<Item = T>>(
        self,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        rows.into_iter().fold(self, Self::row)
    }

    /// The table as Markdown, padded so that it also reads well in a terminal.
    pub fn to_markdown(&self) -> String {
        let lines: Vec<Vec<String>> = (std::iter::once(&self.headings).chain(&self.rows))
            .map(|row| {
                row.iter()
                    .map(|cell| cell.to_string().replace('|', "\\|"))
                    .collect()
            })
            .collect();
        let width = |i: usize| {
            lines
                .iter()
                .filter_map(|row| row.get(i))
                .map(|cell| cell.chars().count())
                .max()
        };
        let widths: Vec<usize> = (0..self.headings.len()).filter_map(width).collect();
        let rule: Vec<String> = widths
            .iter()
            .map(|&width| "-".repeat(width.max(1)))
            .collect();
        let line = |row: &Vec<String>| {
            row.iter()
                .zip(&widths)
                .map(|(cell, width)| format!("| {cell:width$} "))
                .collect::<String>()
                + "|"
        };
        let body: Vec<String> = [&lines[0], &rule]
            .into_iter()
            .chain(&lines[1..])
            .map(line)
            .collect();
        format!("{}\n\n{}", self.caption, body.join("\n"))
            .trim_start()
            .to_owned()
    }
}

/// For each column, the class that aligns it: `number` if none of its cells holds a letter.
pub(super) fn column_classes<'a>(
    columns: usize,
    rows: impl Iterator<Item = &'a [Text]> + Clone,
) -> Vec<Option<&'static str>> {
    let is_number = |cell: &Text| !cell.to_string().contains(char::is_alphabetic);
    (0..columns)
        .map(|i| {
            rows.clone()
                .filter_map(|row| row.get(i))
                .all(is_number)
                .then_some("number")
        })
        .collect()
}

impl Render for Table {
    fn render(&self) -> Markup {
        let classes = column_classes(self.headings.len(), self.rows.iter().map(Vec::as_slice));
        html! {
            div.table {
                @if !self.caption.is_empty() { p.caption { (self.caption) } }
                table {
                    thead { tr { @for (cell, class) in self.headings.iter().zip(&classes) { th class=[class] { (cell) } } } }
                    tbody {
                        @for row in &self.rows { tr { @for (cell, class) in row.iter().zip(&classes) { td class=[class] { (cell) } } } }
                    }
                }
            }
        }
    }
}
