//! Aligned text, whose columns are marked by runs of dashes under the names.

use std::ops::Range;

use super::header::is_number;
use super::lines::Line;
use super::split::Separator;

/// Whether a line only draws: `-----`, `=== ===` or `+---+---+`.
pub(super) fn is_drawn(line: &[u8]) -> bool {
    line.iter().all(|byte| b"-=+ ".contains(byte))
        && line.windows(3).any(|run| run == b"---" || run == b"===")
}

/// Each column reaches from its run of dashes to the next.
fn columns(ruler: &str) -> Vec<Range<usize>> {
    let is_start = |at: &usize| ruler[at - 1..].starts_with(' ') && !ruler[*at..].starts_with(' ');
    let indent = ruler.len() - ruler.trim_start().len();
    let starts = (indent + 1..ruler.len()).filter(is_start);
    let bounds: Vec<_> = [0].into_iter().chain(starts).chain([usize::MAX]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Whether a line has a blank before each column, so that no value is cut in two.
pub(super) fn fits(line: &str, columns: &[Range<usize>]) -> bool {
    let mut characters = line.chars();
    !line.contains('\t')
        && (columns.iter()).all(|column| {
            characters
                .nth(column.len() - 1)
                .is_none_or(char::is_whitespace)
        })
}

/// The columns that a ruler among `lines` marks, and the offset of the header above it. Rows that
/// ignore the ruler are left to their separators.
pub(super) fn find(lines: &[Line]) -> Option<(Separator, u64)> {
    let is_rule = |line: &Line| is_drawn(line.text.as_bytes());
    let is_ruler = |line: &Line| is_rule(line) && line.text.trim().contains(' ');
    let at = (1..lines.len().min(10)).find(|&at| is_ruler(&lines[at]))?;
    // With a second like it, the first lies above the names.
    let has_number = |line: &Line| line.text.split_whitespace().any(is_number);
    let mut below = (at + 1..lines.len().min(at + 5)).take_while(|&line| !has_number(&lines[line]));
    let second = below.find(|&line| lines[line].text == lines[at].text && line + 1 < lines.len());
    let at = second.unwrap_or(at);
    let columns = columns(&lines[at].text);
    let rows = || lines[at + 1..].iter().filter(|line| !is_rule(line));
    let header = (at.saturating_sub(3)..at)
        .rev()
        .take_while(|&line| !is_rule(&lines[line]) && fits(&lines[line].text, &columns));
    let header = header.last()?;
    // Rows with one word for each column must have one in each.
    let has_gap = |line: &Line| {
        let mut characters = line.text.chars();
        let mut filled = |width| {
            characters
                .by_ref()
                .take(width)
                .filter(|c| *c != ' ')
                .count()
        };
        columns.iter().any(|column| filled(column.len()) == 0)
    };
    let has_a_word_each = |line: &Line| line.text.split_whitespace().count() == columns.len();
    let is_unaligned = rows().all(has_a_word_each) && rows().any(has_gap);
    let has_rows_above = lines[header..at].iter().any(has_number);
    (!is_unaligned && !has_rows_above && rows().all(|line| fits(&line.text, &columns)))
        .then(|| (Separator::Fixed(columns.clone()), lines[header].start))
}
