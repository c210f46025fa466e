//! What the first rows of a text table hold in each column, to tell rows from names and units.

use super::number;
use super::sample::Row;

/// What a cell holds, or most filled cells of a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Missing,
    /// A number in the widest sense: also `<0.1`, `(1, 2)`, `-00:12:14.9` or a date.
    Figure,
    Word,
}

impl Content {
    pub(super) fn of_cell(cell: &str) -> Self {
        let figure =
            cell.trim_start_matches(['(', '[', '<', '>', '~', '+', '-', '\u{2212}', '.', ' ']);
        let is_wordy = |c: char| c.is_alphabetic() && !"dhmseEDT".contains(c);
        if number::is_missing(cell) {
            Self::Missing
        } else if figure.starts_with(|c: char| c.is_ascii_digit()) && !figure.contains(is_wordy) {
            Self::Figure
        } else {
            Self::Word
        }
    }

    fn of_column(rows: &[Row], column: usize) -> Self {
        let cells = rows.iter().filter_map(|row| row.cells.get(column));
        let count = |content| {
            cells
                .clone()
                .filter(|cell| Self::of_cell(cell) == content)
                .count()
        };
        match (count(Self::Figure), count(Self::Word)) {
            (0, 0) => Self::Missing,
            (figures, words) if figures >= words => Self::Figure,
            _ => Self::Word,
        }
    }
}

/// The `cells` of a line that stand above columns of this content in the `rows` below it.
pub(super) fn cells_above<'a>(content: Content, cells: &'a [String], rows: &[Row]) -> Vec<&'a str> {
    (cells.iter().enumerate())
        .filter(|(column, _)| Content::of_column(rows, *column) == content)
        .map(|(_, cell)| cell.as_str())
        .collect()
}

pub(super) fn has_digit(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
}
