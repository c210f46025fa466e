//! Which separator the first lines of a text table show.

use super::parse::{Cell, Quoting};
use super::sample::{Comment, each_record, split};
use super::split::Separator;

pub(super) fn cell_counts(text: &[u8], separator: &Separator) -> Vec<usize> {
    let mut counts = Vec::new();
    each_record(text, separator, |spans, bytes| {
        if counts.is_empty() || bytes.end < text.len() {
            counts.push(spans.len());
        }
    });
    counts
}

/// The commonest count, the largest among equals, and its share. Titles have one cell, and may
/// outnumber the rows of a short table, so counts that end the sample come first.
pub(super) fn commonest(counts: &[usize]) -> (usize, f64) {
    let titles = counts.iter().take_while(|&&count| count == 1).count();
    let table = if counts.len() - titles >= 2 {
        &counts[titles..]
    } else {
        counts
    };
    let times = |count: &usize| table.iter().filter(|other| *other == count).count();
    let best = table.iter().max_by_key(|count| (times(count), **count));
    best.map_or((0, 0.0), |count| {
        (*count, times(count) as f64 / counts.len() as f64)
    })
}

fn has_stray_quotes(text: &[u8], separator: &Separator) -> bool {
    let is_stray = |cell: Cell<'_>| cell.quoting == Quoting::Bare && cell.bytes.contains(&b'"');
    let mut found = false;
    each_record(text, separator, |spans, _| {
        found |= spans.iter().any(|span| is_stray(span.cell(text)))
    });
    found
}

/// Whether one word heads rows that cannot be a header, as in a list of names like `NGC 1068`.
fn is_one_named_column(text: &[u8]) -> bool {
    matches!(&split(text, &Separator::Blanks)[..], [name, row, ..] if name.cells.len() == 1 && row.has_numbers())
}

/// The separator that gives the most lines one number of cells, and more than one.
pub(super) fn likeliest_separator(text: &[u8], comments: &[Comment]) -> Separator {
    let text = match comments.last() {
        Some(comment) if text.trim_ascii().is_empty() => {
            comment.text.trim_start_matches(['#', ' ']).as_bytes()
        }
        _ => text,
    };
    let share = |separator: &Separator| match commonest(&cell_counts(text, separator)) {
        // Quotation marks left inside cells speak for another separator.
        (2.., share) if has_stray_quotes(text, separator) => 0.99 * share,
        (2.., share) => share,
        _ => 0.0,
    };
    // The last of equals wins: a comma may be a decimal mark, and a tab rarely is anything else.
    let bytes = [b',', b'|', b';', b'\t'].map(|byte| (share(&Separator::Byte(byte)), byte));
    let (best, byte) = bytes
        .into_iter()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap_or((0.0, b','));
    // Names hold blanks too, so those must do clearly better.
    match share(&Separator::Blanks) {
        _ if best == 0.0 && comments.is_empty() && is_one_named_column(text) => {
            Separator::Byte(b',')
        }
        blanks if (blanks == 1.0 && best < 1.0) || (blanks >= 0.5 && blanks > 2.0 * best) => {
            Separator::Blanks
        }
        _ if best == 0.0 => Separator::Byte(b','),
        _ => Separator::Byte(byte),
    }
}
