//! Keys that a spreadsheet or floating point has changed, so that different sources share them.

use arrow_array::{
    Array,
    cast::AsArray,
    types::{Int64Type, UInt64Type},
};
use arrow_schema::DataType;

use crate::{Error, Result};

const ROUNDED: &str = "has lost its last digits, as when a spreadsheet rounds a long id or it is stored in floating point";
const ZEROED: &str =
    "ends in zeros like the other long ids, as when a spreadsheet keeps only 15 digits";
const DATE: &str = "is a date, as when a spreadsheet takes a name such as 3-1 for one";

/// Spreadsheets print numbers from here on with an exponent and six digits at most.
const LONG: f64 = 1e11;
/// So many zeros in all, beyond the 15th digits, are no accident.
const TELLING_ZEROS: u32 = 6;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

/// Looks through one key column, batch by batch.
pub struct KeyCheck {
    column: String,
    /// Whether its name says that it holds dates or times, which look like ruined names.
    of_times: bool,
    rows: usize,
}

/// The offset of a ruined cell, and what happened to it.
type Finding = Option<(usize, &'static str)>;

impl KeyCheck {
    /// A check of the column of this name.
    pub fn new(column: &str) -> Self {
        let words = ["date", "day", "night", "month", "epoch", "time"];
        Self {
            of_times: (column.to_lowercase().split(|c: char| !c.is_alphabetic()))
                .map(|part| part.trim_start_matches("obs"))
                .any(|part| words.iter().any(|word| part.starts_with(word))),
            column: column.to_owned(),
            rows: 0,
        }
    }

    /// Fails if the column's next cells are ruined.
    pub fn push(&mut self, cells: &dyn Array) -> Result<()> {
        let finding = match cells.data_type() {
            DataType::Float32 => rounded_floats(cells, f32::MANTISSA_DIGITS),
            DataType::Float64 => rounded_floats(cells, f64::MANTISSA_DIGITS),
            DataType::Int64 => {
                let ids = cells.as_primitive::<Int64Type>().iter();
                zeroed(ids.map(|id| Some(id?.unsigned_abs().into())))
            }
            DataType::UInt64 => {
                let ids = cells.as_primitive::<UInt64Type>().iter();
                zeroed(ids.map(|id| id.map(u128::from)))
            }
            DataType::Utf8 => {
                let texts = cells.as_string::<i32>().iter();
                self.ruined_texts(
                    &texts
                        .map(|text| text.unwrap_or_default().trim())
                        .collect::<Vec<_>>(),
                )
            }
            _ => None,
        };
        if let Some((offset, cause)) = finding.filter(|_| !self.of_times) {
            return Err(Error::RuinedKey {
                column: self.column.clone(),
                row: self.rows + offset + 1,
                cell: catalog_io::text(cells, offset).unwrap_or_default().into(),
                cause,
            });
        }
        self.rows += cells.len();
        Ok(())
    }

    fn ruined_texts(&self, texts: &[&str]) -> Finding {
        let first = |test: fn(&str) -> bool| texts.iter().position(|text| test(text));
        let name = self.column.to_lowercase();
        // A column of nothing but full dates is meant as dates, unless it is called a name.
        let is_name = || {
            name.ends_with("id")
                || name.ends_with("name")
                || first(|text| !catalog_io::is_missing(text) && !is_full_date(text)).is_some()
        };
        let date = || first(is_short_date).or_else(|| first(is_full_date).filter(|_| is_name()));
        (first(is_rounded).map(|at| (at, ROUNDED)))
            .or_else(|| date().map(|at| (at, DATE)))
            .or_else(|| zeroed(texts.iter().map(|text| text.parse().ok())))
    }
}

/// A number beyond those that the type holds exactly, or long numbers that mostly have six digits.
fn rounded_floats(cells: &dyn Array, mantissa_digits: u32) -> Finding {
    let values = catalog_io::numbers(cells, None).values;
    let inexact = f64::from(mantissa_digits).exp2()..f64::INFINITY;
    let long = || {
        (values.iter().enumerate())
            .filter(|(_, value)| (LONG..f64::INFINITY).contains(&value.abs()))
    };
    let short = || long().filter(|(_, value)| format!("{value:.5e}").parse() == Ok(**value));
    (values
        .iter()
        .position(|value| inexact.contains(&value.abs())))
    .or_else(|| {
        Some(
            short()
                .next()
                .filter(|_| 2 * short().count() > long().count())?
                .0,
        )
    })
    .map(|at| (at, ROUNDED))
}

/// Whole numbers of more than 15 digits, all of which have only zeros after those.
fn zeroed(ids: impl Iterator<Item = Option<u128>>) -> Finding {
    let (mut first, mut zeros) = (None, 0);
    for (at, id) in ids.enumerate() {
        let Some(id) = id.filter(|&id| id >= 10u128.pow(15)) else {
            continue;
        };
        let beyond = id.ilog10() - 14;
        if !id.is_multiple_of(10u128.pow(beyond)) {
            return None;
        }
        zeros += beyond;
        first = first.or(Some((at, ZEROED)));
    }
    first.filter(|_| zeros >= TELLING_ZEROS)
}

fn is_digits(text: &str, lengths: std::ops::RangeInclusive<usize>) -> bool {
    lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1.24E+18`, `1,24E+18` or `1237653651835781120.0`.
fn is_rounded(text: &str) -> bool {
    if let Some(whole) = text.strip_suffix(".0") {
        return whole
            .parse::<u128>()
            .is_ok_and(|id| id >= 1 << f64::MANTISSA_DIGITS);
    }
    let Some((mantissa, exponent)) = text.split_once(['E', 'e']) else {
        return false;
    };
    let (whole, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    is_digits(whole, 1..=1)
        && is_digits(decimals, 0..=20)
        && (exponent.starts_with('+') || !decimals.is_empty())
        && (exponent.parse::<usize>())
            .is_ok_and(|power| (11..40).contains(&power) && (power > decimals.len() || power > 15))
}

/// `1-Mar` or `Mar-01`.
fn is_short_date(text: &str) -> bool {
    let fits = |day, month| is_digits(day, 1..=2) && MONTHS.contains(&month);
    text.len() <= 6
        && text
            .split_once('-')
            .is_some_and(|(a, b)| fits(a, b) || fits(b, a))
}

/// `2024-03-01`, `3/1/2024` or `01-Mar-24`, with or without the time of midnight.
fn is_full_date(text: &str) -> bool {
    let text = text
        .trim_end_matches(" 00:00:00")
        .trim_end_matches("T00:00:00");
    if !(8..=11).contains(&text.len()) {
        return false;
    }
    let upto = |part: &str, most: u8| {
        is_digits(part, 1..=2) && part.parse().is_ok_and(|n: u8| (1..=most).contains(&n))
    };
    let is_year = |part: &str| is_digits(part, 4..=4) && ("1900".."2100").contains(&part);
    let mut parts = text.split(['-', '/']);
    let [Some(a), Some(b), Some(c), None] = std::array::from_fn(|_| parts.next()) else {
        return false;
    };
    (is_year(a) && b.len() == 2 && c.len() == 2 && upto(b, 12) && upto(c, 31))
        || (text.contains('/') && upto(a, 31) && upto(b, 31) && is_year(c))
        || (upto(a, 31) && MONTHS.contains(&b) && is_digits(c, 2..=4))
}
