//! Which separator the first lines of a text table show.

use super::header::is_number;
use super::lines::Line;
use super::parse::{Cell, Quoting};
use super::ruler::is_drawn;
use super::sample::{each_record, split};
use super::split::Separator;

/// The commonest number of cells, the largest among equals, and the share of lines that have it.
/// Titles have one cell, and may outnumber the rows of a short table, so they have no vote.
pub(super) fn commonest_count(text: &[u8], separator: &Separator) -> (usize, f64) {
    let mut counts = Vec::new();
    each_record(text, separator, |spans, bytes| {
        if (counts.is_empty() || bytes.end < text.len()) && !is_drawn(&text[bytes]) {
            counts.push(spans.len());
        }
    });
    let titles = counts.iter().take_while(|&&count| count == 1).count();
    let table = &counts[if counts.len() - titles >= 2 {
        titles
    } else {
        0
    }..];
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
    matches!(&split(text, &Separator::Blanks)[..], [name, row, ..]
        if name.cells.len() == 1 && row.cells.iter().any(|cell| is_number(cell)))
}

/// Whether blanks divide numbers that tabs leave together: in some column, every row has several
/// words, which are all numbers or end in a fraction.
fn has_blanks_among_tabs(text: &[u8]) -> bool {
    let rows = split(text, &Separator::Byte(b'\t'));
    let is_joined = |cell: &String| {
        let is_fraction = |word: &str| word.contains('.') && is_number(word);
        (cell.rsplit_once(' '))
            .is_some_and(|(_, last)| is_fraction(last) || cell.split_whitespace().all(is_number))
    };
    let is_joined_at = |at| (rows[1..].iter()).all(|row| row.cells.get(at).is_some_and(is_joined));
    rows.len() > 1 && (0..rows[1].cells.len()).any(is_joined_at)
}

/// The separator that gives the most lines one number of cells, and more than one.
pub(super) fn likeliest_separator(text: &[u8], comments: &[Line]) -> Separator {
    let text = match comments.last() {
        Some(comment) if text.trim_ascii().is_empty() => {
            comment.text.trim_start_matches(['#', ' ']).as_bytes()
        }
        _ => text,
    };
    let share = |separator: &Separator| match commonest_count(text, separator) {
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
        1.0 if best < 1.0 || byte == b'\t' && has_blanks_among_tabs(text) => Separator::Blanks,
        blanks if blanks >= 0.5 && blanks > 2.0 * best => Separator::Blanks,
        blanks if byte == b'\t' && best > 0.0 && blanks > best => Separator::Blanks,
        _ if best == 0.0 => Separator::Byte(b','),
        _ => Separator::Byte(byte),
    }
}
