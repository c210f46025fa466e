//! Which of the first lines of a table hold its names and its units.
//!
//! Every rule looks at what a line has above the columns that hold figures: names are words there,
//! a row has figures, and units are known units. What that leaves open is refused.

use arrow_schema::{DataType, Field};

use super::headings::{self, is_unit};
use super::number::{float, is_missing};
use super::sample::{Row, Sample};
use super::sextractor;
use super::split::Separator;
use crate::column::{Notes, keys};
use crate::error::excerpt;

/// What a cell holds, or most filled cells of a column.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Missing,
    /// A number in the widest sense: also `<0.1`, `(1, 2)`, `-00:12:14.9` or a date.
    Figure,
    Word,
}
use Content::{Figure, Missing, Word};

fn content(cell: &str) -> Content {
    let figure = cell.trim_start_matches([
        '(', '[', '<', '>', '~', '+', '-', '\u{2212}', '\u{2013}', '.', ' ',
    ]);
    let is_wordy = |c: char| c.is_alphabetic() && !"dhmseEDT".contains(c);
    if is_missing(cell) {
        Missing
    } else if figure.starts_with(|c: char| c.is_ascii_digit()) && !figure.contains(is_wordy) {
        Figure
    } else {
        Word
    }
}

pub(super) fn has_figure(cells: &[String]) -> bool {
    cells.iter().any(|cell| content(cell) == Figure)
}

pub(super) fn is_number(cell: &str) -> bool {
    float::<f64>(cell.as_bytes(), true).is_some_and(f64::is_finite)
}

/// What each column holds, to judge the lines above by.
pub(super) struct Columns(Vec<Content>);

impl Columns {
    /// Looks at `lines` from the first with a figure on, or else at the last.
    pub(super) fn of(lines: &[&[String]]) -> Self {
        let first = lines.iter().position(|cells| has_figure(cells));
        let rows = &lines[first.unwrap_or(lines.len().saturating_sub(1))..];
        let column = |at: usize| {
            let cells = rows.iter().filter_map(|cells| cells.get(at));
            let count = |kind| cells.clone().filter(|cell| content(cell) == kind).count();
            match (count(Figure), count(Word)) {
                (0, 0) => Missing,
                (figures, words) if figures >= words => Figure,
                _ => Word,
            }
        };
        let width = rows.iter().map(|cells| cells.len()).max();
        Self((0..width.unwrap_or(0)).map(column).collect())
    }

    fn above<'a>(&self, kind: Content, cells: &'a [String]) -> impl Iterator<Item = &'a str> {
        let pairs = cells.iter().zip(&self.0);
        pairs.filter_map(move |(cell, column)| (*column == kind).then_some(cell.as_str()))
    }

    /// How many words and how many figures a line has above figures.
    fn words_and_figures(&self, cells: &[String]) -> (usize, usize) {
        let kinds = || self.above(Figure, cells).map(content);
        let count = |wanted| kinds().filter(|kind| *kind == wanted).count();
        (count(Word), count(Figure))
    }

    pub(super) fn is_row(&self, cells: &[String]) -> bool {
        matches!(self.words_and_figures(cells), (0, 1..))
    }

    /// The words above words, which may describe a source.
    fn labels<'a>(&self, cells: &'a [String]) -> impl Iterator<Item = &'a str> {
        self.above(Word, cells).filter(|cell| !is_missing(cell))
    }

    /// Units have no number and no name such as `NGC 1068` among them, and a known unit or a lone
    /// dash above figures. Above a column that is empty so far, only known units count.
    pub(super) fn are_units(&self, cells: &[String]) -> bool {
        let is_name = |cell: &str| cell.contains(|c: char| c.is_ascii_digit()) && !is_unit(cell);
        let are_dashes = cells.iter().all(|cell| matches!(&**cell, "" | "-"));
        let are_known = cells.iter().all(|cell| is_missing(cell) || is_unit(cell));
        !cells.iter().any(|cell| is_number(cell))
            && !self.labels(cells).any(is_name)
            && ((self.above(Figure, cells)).any(|cell| is_unit(cell) || are_dashes && cell == "-")
                || are_known && self.above(Missing, cells).any(is_unit))
    }
}

/// The columns and the offset of the first row, or the offset of a problem.
type Header = Result<(Vec<Field>, usize), (usize, String)>;

pub(super) fn find(sample: &Sample) -> Header {
    let full: Vec<_> = (sample.rows.iter().filter(|row| sample.is_full(row))).collect();
    let columns = Columns::of(&full.iter().map(|row| &row.cells[..]).collect::<Vec<_>>());
    let Some(&first) = full.first() else {
        let last = sample.comments.last();
        let only = last.filter(|only| sample.comments.len() == 1 && only.cells.len() > 1);
        let fields = sextractor::fields(sample, 0).or(only.map(|only| named(&only.cells)));
        return (fields.zip(last.map(|comment| comment.end)))
            .ok_or((0, "there is no header and no row".into()));
    };
    // Down to the first row, the line with most words above figures. The others are titles.
    let count = |row: &Row| columns.words_and_figures(&row.cells);
    let last = (full.iter()).position(|row| count(row).1 > count(row).0 && !row.is_sparse());
    let names = (full[..last.map_or(full.len(), |last| last + 1)]
        .iter()
        .rev())
    .max_by_key(|row| (count(row).0, !row.is_sparse() && count(row).1 == 0))
    .unwrap_or(&first);
    let comment = commented_names(sample, &columns, first);
    let (words, figures) = count(names);
    let is_row = match &comment {
        // With no other line to go by, a row must be mostly figures.
        None if full.len() == 1 => 2 * figures >= first.filled(),
        _ if words == 0 && figures > 0 => true,
        Some(_) if count(first).1 >= count(first).0.max(1) => true,
        Some(_) if words == 0 && columns.0.contains(&Figure) => true,
        Some(_) if words > 0 => false,
        Some((comment, _)) if !comment.text.starts_with("# ") => true,
        Some((comment, _)) => {
            let problem = format!(
                "either this line or the comment {} could name the columns; remove the comment, or its #",
                excerpt(comment.text.as_bytes())
            );
            return Err((names.start, problem));
        }
        None if figures > words
            && columns
                .above(Figure, &names.cells)
                .next()
                .is_some_and(is_number) =>
        {
            let problem = "this line has both names and numbers above the columns of numbers; \
                if it is the header, start it with #, and if not, add one";
            return Err((names.start, problem.into()));
        }
        None => false,
    };
    if is_row {
        return without_header(sample, first, comment.map(|(_, fields)| fields));
    }
    if names.cells.iter().any(|name| name.contains('\u{fffd}')) {
        let problem = "the header is not UTF-8 text; save the file as UTF-8";
        return Err((names.start, problem.into()));
    }
    let at = sample.rows.partition_point(|row| row.start < names.start);
    if at > 0 {
        tracing::info!("skipped {at} title line(s) above the header");
    }
    let fields = named(&names.cells[..sample.used.clamp(1, names.cells.len())]);
    Ok(under_names(sample, &columns, at, fields))
}

/// The comment above `first` that names the columns: the last, or else the only one that could.
/// Another with their units may follow it.
fn commented_names<'a>(
    sample: &'a Sample,
    columns: &Columns,
    first: &Row,
) -> Option<(&'a Row, Vec<Field>)> {
    let may_be_cut = !first.is_terminated && sample.rows.len() == 1;
    let fits = |comment: &Row| {
        let (names, width) = (comment.cells.len(), first.cells.len());
        names == width || may_be_cut && names > width
    };
    let mut above: Vec<_> = (sample.comments.iter())
        .filter(|comment| comment.start < first.start && !sample.is_vizier())
        .filter(|comment| !comment.text.starts_with("#Table") && !comment.is_rule())
        .filter(|comment| comment.filled() > 0 && !columns.is_row(&comment.cells))
        .collect();
    let has_units = matches!(above[..], [.., names, units]
        if fits(names) && fits(units) && columns.are_units(&units.cells));
    let units = above.pop_if(|_| has_units);
    // Without figures to show that the next line is a row, prose must not pass for names.
    let is_prose = |comment: &Row| {
        let has_blank = |field: &Field| field.name().contains(' ');
        !has_figure(&first.cells) && named(&comment.cells).iter().any(has_blank)
    };
    let mut fitting = above.iter().filter(|comment| fits(comment));
    let names = match (above.last()?, fitting.next()?, fitting.next()) {
        (last, ..) if fits(last) => last,
        (_, only, None) if has_figure(&first.cells) => only,
        _ => return None,
    };
    let units = units.map_or(&[][..], |units| &units.cells);
    (!is_prose(names)).then(|| (*names, with_units(named(&names.cells), units)))
}

/// The header of a table whose `first` full line is a row.
fn without_header(sample: &Sample, first: &Row, commented: Option<Vec<Field>>) -> Header {
    let width = first.cells.len();
    let above = (sample.rows.iter()).rfind(|row| row.start < first.start && !row.is_rule());
    if let Some(above) = above.filter(|above| above.filled() > 1 && above.filled() * 2 >= width) {
        let count = above.cells.len();
        let problem = format!("the header has {count} names, but the rows have {width} cells");
        return Err((above.start, problem));
    }
    let fields = (sextractor::fields(sample, width).or(commented))
        .unwrap_or_else(|| named(&vec![String::new(); width]));
    Ok((fields, first.start))
}

/// Takes in the units, the rule or RDB's types under `sample.rows[at]`, and says where they end.
fn under_names(
    sample: &Sample,
    columns: &Columns,
    at: usize,
    fields: Vec<Field>,
) -> (Vec<Field>, usize) {
    let (names, rest) = (&sample.rows[at], &sample.rows[at + 1..]);
    let is_declared = sample.is_vizier() || matches!(sample.separator, Separator::Fixed(_));
    let is_aligned = |line: &Row| {
        line.cells.len() == names.cells.len()
            || sample.separator != Separator::Blanks && line.cells.len() > 1
    };
    let comment = (sample.comments.iter())
        .find(|comment| (names.end..=names.end + 1).contains(&comment.start))
        .filter(|comment| is_aligned(comment) && columns.are_units(&comment.cells));
    let rule = rest.iter().take(3).position(Row::is_rule);
    let (units, last) = match (comment, rule, rest) {
        (Some(comment), ..) => (comment, comment),
        (_, Some(0), _) => return (fields, rest[0].end),
        (_, Some(rule), [units, ..]) if is_declared => (units, &rest[rule]),
        (_, None, [units, ..]) if is_declared && !has_figure(&units.cells) => (units, units),
        (_, _, [types, ..]) if sample.separator == Separator::Byte(b'\t') && is_rdb(types) => {
            let typed = |(field, code): (Field, &String)| match code.contains(['S', 's']) {
                true => field.with_data_type(DataType::Utf8),
                false => field,
            };
            let codes = types.cells.iter().chain(std::iter::repeat(&names.text));
            return (
                fields.into_iter().zip(codes).map(typed).collect(),
                types.end,
            );
        }
        (_, _, [units, next, ..]) if is_aligned(units) => {
            let has_labels = columns.labels(&units.cells).next().is_some();
            let is_ruled = rule == Some(1) && !has_figure(&units.cells) && !has_labels;
            if !is_ruled && !columns.are_units(&units.cells) {
                return (fields, names.end);
            }
            let shown = excerpt(units.cells.join(", ").as_bytes());
            if has_labels || !(is_ruled || units.cells.iter().any(|cell| is_unit(cell))) {
                tracing::warn!(
                    "the row under the header is taken for units, not for a source: {shown}"
                );
            } else {
                tracing::info!("the row under the header is taken for units: {shown}");
            }
            (units, if rule == Some(1) { next } else { units })
        }
        _ => return (fields, names.end),
    };
    // astropy prints its types where a table has no units.
    let is_type = |cell: &String| matches!(&**cell, "float64" | "float32" | "int64");
    let cells = Some(&units.cells[..]).filter(|cells| !cells.iter().any(is_type));
    (with_units(fields, cells.unwrap_or_default()), last.end)
}

/// RDB's second line has `N`, `S` or `D` for each column, perhaps after a width.
fn is_rdb(line: &Row) -> bool {
    line.cells.iter().all(|cell| {
        let code = cell.trim_matches(|c: char| c.is_ascii_digit() || "<>".contains(c));
        let is_type = matches!(code, "N" | "S" | "n" | "s" | "D" | "d");
        is_type && !cell.ends_with(|c: char| c.is_ascii_digit())
    })
}

fn named(headings: &[String]) -> Vec<Field> {
    (headings.iter().map(|heading| headings::field(heading))).collect()
}

/// `fields` with the cells of a row of units, which may be in round brackets.
pub(super) fn with_units(mut fields: Vec<Field>, units: &[String]) -> Vec<Field> {
    for (field, unit) in fields.iter_mut().zip(units) {
        let inner = unit
            .strip_prefix('(')
            .and_then(|unit| unit.strip_suffix(')'));
        if !unit.bytes().all(|byte| byte == b'-' || byte == b'=') {
            *field = field.clone().noting(keys::UNIT, inner.unwrap_or(unit));
        }
    }
    fields
}
