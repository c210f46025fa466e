//! The lines of units and of dashes between a header and its rows.

use super::content::{Content, cells_above, has_digit};
use super::headings::is_unit;
use super::number::is_missing;
use super::sample::{Comment, Row, Sample};
use super::split::Separator;
use crate::error::excerpt;

/// The units in the lines between a header and the `rest` of the rows, and where those lines end.
pub(super) fn under_header(
    sample: &Sample,
    header: &Row,
    rest: &[Row],
) -> Option<(Vec<String>, usize)> {
    let is_next = |comment: &&Comment| (header.end..=header.end + 1).contains(&comment.start);
    let has_separators = sample.separator != Separator::Blanks;
    if let Some(comment) = sample.comments.iter().find(is_next) {
        let units = sample.commented_cells(comment);
        let is_aligned = units.len() == header.cells.len() || (has_separators && units.len() > 1);
        if is_aligned && are_units(&units, rest, is_unit) {
            return Some((units, comment.end));
        }
    }
    let (first, later) = rest.split_first()?;
    let cells = &first.cells;
    if is_rule(first, &sample.separator) {
        if !sample.is_vizier() {
            tracing::info!("skipped a row of dashes under the header");
        }
        return Some((Vec::new(), first.end));
    }
    let (next, below) = later.split_first()?;
    let is_ruled = is_rule(next, &sample.separator);
    if is_ruled && sample.is_vizier() {
        return Some((cells.clone(), next.end));
    }
    // One dash says "no unit". Two are how astropy writes a missing value.
    let are_dashes = cells.iter().all(|cell| matches!(cell.as_str(), "" | "-"));
    let (rows, last) = if is_ruled {
        (below, next)
    } else {
        (later, first)
    };
    let is_aligned = cells.len() == next.cells.len() || (is_ruled && has_separators);
    let holds_units = if are_dashes {
        is_ruled || cells_above(Content::Figure, cells, rows).contains(&"-")
    } else {
        // Above a rule any word may be a unit.
        are_units(cells, rows, |cell| {
            is_unit(cell) || (is_ruled && !is_missing(cell))
        })
    };
    if !(is_aligned && holds_units) {
        return None;
    }
    let shown = excerpt(cells.join(", ").as_bytes());
    if (are_dashes && !is_ruled) || !labels(cells, rows).is_empty() {
        tracing::warn!("the row under the header is taken for units, not for a source: {shown}");
    } else {
        tracing::info!("the row under the header is taken for units: {shown}");
    }
    Some((cells.clone(), last.end))
}

/// Markdown's rule lies between outer bars. It may be short, and have colons that align the columns.
fn is_rule(row: &Row, separator: &Separator) -> bool {
    match &row.cells[..] {
        [left, cells @ .., right]
            if *separator == Separator::Byte(b'|')
                && left.is_empty()
                && right.is_empty()
                && cells.iter().all(|cell| cell.contains('-')) =>
        {
            cells
                .iter()
                .all(|cell| Row::is_rule(cell.trim_matches(':')))
        }
        cells => {
            cells.iter().all(|cell| Row::is_rule(cell)) && cells.iter().any(|cell| cell.len() > 2)
        }
    }
}

/// The words of a line that stand above columns of words, and so may describe a source.
fn labels<'a>(cells: &'a [String], rows: &[Row]) -> Vec<&'a str> {
    let mut labels = cells_above(Content::Word, cells, rows);
    labels.retain(|cell| !is_missing(cell) && !Row::is_rule(cell));
    labels
}

/// Whether `cells` are the units of `rows`: there is no number among them, and a unit stands above
/// figures. Beside a label it must be a known one, and the label no name such as `NGC 1068`.
pub(super) fn are_units(
    cells: &[String],
    rows: &[Row],
    may_be_unit: impl Fn(&str) -> bool,
) -> bool {
    if cells.iter().any(|cell| Row::is_number(cell)) {
        return false;
    }
    let (above_figures, labels) = (
        cells_above(Content::Figure, cells, rows),
        labels(cells, rows),
    );
    if labels.is_empty() {
        // The column under a unit may be empty so far.
        (rows.is_empty() || !above_figures.is_empty()) && cells.iter().any(|cell| may_be_unit(cell))
    } else {
        above_figures.into_iter().any(is_unit)
            && !labels
                .iter()
                .any(|label| has_digit(label) && !is_unit(label))
    }
}
