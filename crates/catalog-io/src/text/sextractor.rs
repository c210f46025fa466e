//! SExtractor's header: a comment for each column, as `#  4 MAG_AUTO  Kron magnitude  [mag]`.

use arrow_schema::{DataType, Field};

use super::sample::{Row, Sample};
use crate::column::described;
use crate::limits;

fn numbered(comment: &Row) -> Option<(usize, Field)> {
    let text = comment.text.trim_start_matches('#').trim();
    let (number, rest) = text.split_once(char::is_whitespace)?;
    let rest = rest.trim_start();
    let (name, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let (description, unit) = (rest.strip_suffix(']'))
        .and_then(|rest| rest.rsplit_once('['))
        .unwrap_or((rest, ""));
    let field = described(name, DataType::Null, unit.trim(), description.trim());
    (number.parse().ok())
        .filter(|_| name.contains(char::is_alphabetic))
        .zip(Some(field))
}

/// The columns of rows with `width` cells, if the comments number them. A vector skips numbers,
/// and its further elements are called `MAG_APER_1`, `MAG_APER_2` and so on.
pub(super) fn fields(sample: &Sample, width: usize) -> Option<Vec<Field>> {
    let end = sample.rows.first().map_or(usize::MAX, |row| row.start);
    let above = sample.comments.iter().filter(|comment| comment.start < end);
    let listed: Vec<_> = above.filter_map(numbered).collect();
    let last = listed.last()?.0;
    // Numbered notes are prose, so only names in capitals may leave columns out.
    let are_capitals = (listed.iter()).all(|(_, field)| !field.name().contains(char::is_lowercase));
    let is_complete = listed.len() == last && [0, last].contains(&width) && last > 1;
    if listed[0].0 != 1
        || last > limits::COLUMNS
        || !listed.is_sorted_by(|a, b| a.0 < b.0)
        || !(are_capitals || is_complete)
    {
        return None;
    }
    let ends = listed.iter().skip(1).map(|(number, _)| *number);
    let mut fields = Vec::new();
    for ((number, field), end) in listed.iter().zip(ends.chain([last.max(width) + 1])) {
        fields.push(field.clone());
        let element = |index| field.clone().with_name(format!("{}_{index}", field.name()));
        fields.extend((1..end - number).map(element));
    }
    Some(fields)
}
