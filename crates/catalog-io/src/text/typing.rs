//! Choosing the type of a text column from all of its cells, so that no value is changed.

use arrow_schema::DataType;

use super::number;
use super::parse::array_elements;
use super::scan::NonDigits;
use super::split::Span;
use crate::column::Shape;

// The kinds of cell, one bit each.
const INTEGER: u16 = 1;
const NEGATIVE: u16 = 1 << 1;
/// An integer that a float would round.
const LONG: u16 = 1 << 2;
/// An integer above the signed range.
const UNSIGNED: u16 = 1 << 3;
/// An integer with leading zeros.
const PADDED: u16 = 1 << 4;
const FLOAT: u16 = 1 << 5;
const POINT: u16 = 1 << 6;
const COMMA: u16 = 1 << 7;
/// A comma that cannot be separating thousands.
const SURE_COMMA: u16 = 1 << 8;
const BOOLEAN: u16 = 1 << 9;
/// A word for "missing" other than NaN.
const WORD: u16 = 1 << 10;
const TEXT: u16 = 1 << 11;
/// A number with more digits or a larger exponent than any type holds.
const OVERSIZED: u16 = 1 << 12;
/// A comma that may be separating thousands.
const UNSURE_COMMA: u16 = 1 << 13;

/// The kinds of cell seen in a column. Merging is commutative, so threads can share the rows.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Evidence {
    scalars: u16,
    elements: u16,
    array_lengths: Option<(usize, usize)>,
}

impl Evidence {
    /// Takes in cells of `text`, but for those that spell `null`.
    #[inline(always)]
    pub(super) fn see(
        &mut self,
        cells: impl Iterator<Item = Span>,
        text: &[u8],
        non_digits: &NonDigits,
        null: &str,
    ) {
        let mut kinds = 0;
        for span in cells {
            let cell = span.cell(text);
            match plain_kind(cell.bytes, non_digits.at(span.start())) {
                Some(kind) if null.is_empty() => kinds |= kind,
                _ if cell.bytes.is_empty() => {}
                _ => self.see_any(cell.trimmed(), null),
            }
        }
        self.scalars |= kinds;
    }

    /// Like [`see`](Self::see), for labels: they are numbers only if all are written back as typed,
    /// which holds for integers, and for the `12.0` that pandas makes of them.
    #[inline(always)]
    pub(super) fn see_labels(
        &mut self,
        cells: impl Iterator<Item = Span>,
        text: &[u8],
        non_digits: &NonDigits,
    ) {
        for span in cells {
            let cell = span.cell(text);
            self.scalars |= match plain_kind(cell.bytes, non_digits.at(span.start())) {
                Some(kind) if kind & FLOAT == 0 => kind,
                _ if cell.trimmed().is_empty() => 0,
                _ => label_kind(cell.trimmed()),
            };
        }
    }

    #[inline(never)]
    pub(crate) fn see_any(&mut self, cell: &[u8], null: &str) {
        match cell {
            _ if cell.is_empty() || cell == null.as_bytes() => {}
            [b'(', .., b')'] | [b'[', .., b']'] => self.see_array(cell),
            _ => self.scalars |= kind(cell),
        }
    }

    fn see_array(&mut self, cell: &[u8]) {
        let inside = &cell[1..cell.len() - 1];
        let (mut elements, mut count) = (0, 0);
        for element in array_elements(inside) {
            elements |= if element.bytes.is_empty() {
                0
            } else {
                kind(element.bytes)
            };
            count += 1;
        }
        // Only a flat list with a comma between each two elements is surely an array.
        let commas = inside.iter().filter(|&&byte| byte == b',').count();
        let is_flat =
            commas + 1 == count.max(1) && !inside.iter().any(|byte| b"()[]".contains(byte));
        let scalars = if is_flat { 0 } else { TEXT };
        self.merge(Self {
            scalars,
            elements,
            array_lengths: Some((count, count)),
        });
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.scalars |= other.scalars;
        self.elements |= other.elements;
        let lengths = self.array_lengths.into_iter().chain(other.array_lengths);
        self.array_lengths = lengths.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }

    /// Whether no further plain number can change the column's type, as it has decimal fractions.
    pub(super) fn is_settled(&self) -> bool {
        self.scalars & (FLOAT | POINT) == FLOAT | POINT
    }

    pub(super) fn has_commas(&self) -> bool {
        self.scalars & COMMA != 0
    }

    pub(super) fn has_unsure_commas(&self) -> bool {
        self.scalars & UNSURE_COMMA != 0
    }

    /// The column's type. A `declared` numeric type stands if every cell agrees with it.
    pub(crate) fn data_type(&self, declared: &DataType, decimal_comma: bool) -> DataType {
        let mut kinds = self.scalars;
        if kinds & COMMA != 0 && (!decimal_comma || kinds & POINT != 0) {
            kinds |= TEXT;
        }
        if declared.is_numeric() {
            return match kinds {
                _ if kinds & (TEXT | BOOLEAN) != 0 || self.array_lengths.is_some() => {
                    DataType::Utf8
                }
                _ if declared.is_floating() && kinds & (LONG | FLOAT) != LONG => declared.clone(),
                _ if kinds & (FLOAT | UNSIGNED | OVERSIZED) == 0 && declared.is_integer() => {
                    declared.clone()
                }
                _ if declared == &DataType::UInt64
                    && kinds & (FLOAT | NEGATIVE | OVERSIZED) == 0 =>
                {
                    DataType::UInt64
                }
                _ => scalar_type(kinds & !PADDED),
            };
        }
        match (declared, self.array_lengths) {
            (DataType::Null, None) => scalar_type(kinds),
            // A lone "(1)" is a note mark rather than an array.
            (DataType::Null, Some((shortest, longest @ 2..))) if kinds & !WORD == 0 => {
                let shape = if shortest == longest {
                    Shape::Fixed(longest)
                } else {
                    Shape::Variable
                };
                match scalar_type(self.elements) {
                    DataType::Utf8 => DataType::Utf8,
                    element => shape.holding(element),
                }
            }
            (DataType::Null, _) => DataType::Utf8,
            _ => declared.clone(),
        }
    }
}

/// Whether commas in numbers are decimal marks: more columns use them than use points, and either
/// cells are divided by semicolons or some comma in a column of numbers cannot be separating
/// thousands.
pub(super) fn uses_decimal_commas(columns: &[Evidence], has_semicolons: bool) -> bool {
    let count = |kind| {
        columns
            .iter()
            .filter(|column| column.scalars & kind != 0)
            .count()
    };
    let is_sure = |column: &Evidence| column.scalars & (SURE_COMMA | TEXT) == SURE_COMMA;
    count(COMMA) > count(POINT) && (has_semicolons || columns.iter().any(is_sure))
}

fn scalar_type(kinds: u16) -> DataType {
    let has = |kind| kinds & kind != 0;
    match kinds {
        _ if has(TEXT | PADDED | OVERSIZED) || kinds == WORD => DataType::Utf8,
        _ if has(BOOLEAN) && has(INTEGER | FLOAT) => DataType::Utf8,
        _ if has(BOOLEAN) => DataType::Boolean,
        _ if (has(FLOAT) && has(LONG)) || (has(UNSIGNED) && has(NEGATIVE)) => DataType::Utf8,
        _ if has(FLOAT) || !has(INTEGER) => DataType::Float64,
        _ if has(UNSIGNED) => DataType::UInt64,
        _ => DataType::Int64,
    }
}

/// The fast way to the [`kind`] of nearly every number and name, from where its non-digits are.
#[inline(always)]
fn plain_kind(cell: &[u8], non_digits: u64) -> Option<u16> {
    let length = cell.len();
    if !(1..NonDigits::REACH).contains(&length) {
        return None;
    }
    let sign = usize::from(cell[0] == b'-');
    let others = (non_digits & ((1 << length) - 1)) >> sign;
    if others == 0 {
        return match (length, *cell.get(sign)?) {
            (1, _) | (..=15, b'1'..) => Some(INTEGER | (NEGATIVE * sign as u16)),
            (17 | 18, b'1'..) | (19, b'1'..=b'8') if sign == 0 => Some(INTEGER | LONG),
            _ => None,
        };
    }
    if cell[0].is_ascii_alphabetic() {
        return (others != (1 << length) - 1).then_some(TEXT);
    }
    let whole = others.trailing_zeros() as usize;
    let after_point = others & (others - 1);
    let has_short_exponent = || {
        matches!(cell, [.., b'e' | b'E', b'-' | b'+', _, _])
            && after_point << sign == 0b11 << (length - 4)
    };
    ((1..16).contains(&whole)
        && cell[sign + whole] == b'.'
        && (after_point == 0 || has_short_exponent()))
    .then_some(FLOAT | POINT)
}

fn kind(cell: &[u8]) -> u16 {
    let digits = number::without_sign(cell);
    let whole = digits
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    match &digits[whole..] {
        [] if whole > 0 => integer_kind(cell, digits),
        [b'.', fraction @ ..]
            if (1..16).contains(&whole) && fraction.iter().all(u8::is_ascii_digit) =>
        {
            FLOAT | POINT
        }
        _ => unusual_kind(cell, whole),
    }
}

fn label_kind(cell: &[u8]) -> u16 {
    match (kind(cell), cell.strip_suffix(b".0")) {
        (_, Some(whole)) if !whole.is_empty() && kind(whole) & !NEGATIVE == INTEGER => FLOAT,
        (kinds, _) if kinds & FLOAT != 0 || cell[0] == b'+' => TEXT,
        (kinds, _) => kinds,
    }
}

fn integer_kind(cell: &[u8], digits: &[u8]) -> u16 {
    let is_negative = matches!(cell[0], b'-' | 0xe2);
    let mut kinds = INTEGER | if is_negative { NEGATIVE } else { 0 };
    match digits {
        // The sign of "-0" degrees matters, and only a float keeps it.
        b"0" if is_negative => return FLOAT,
        [b'0', _, ..] => kinds |= PADDED,
        _ => {}
    }
    if digits.len() < 16 {
        return kinds;
    }
    kinds
        | match number::integer(cell) {
            Some(value) if value.abs() <= 1 << 53 => 0,
            Some(value) if i64::try_from(value).is_ok() => LONG,
            Some(0..) => LONG | UNSIGNED,
            _ => OVERSIZED,
        }
}

fn unusual_kind(cell: &[u8], whole_digits: usize) -> u16 {
    // Most names show at once that they are no number, logical or missing value.
    if matches!(cell, [b'A'..=b'Z' | b'a'..=b'z', rest @ ..] if rest.iter().any(u8::is_ascii_digit))
    {
        return TEXT;
    }
    let has_digits = || cell.iter().any(u8::is_ascii_digit);
    match number::float::<f64>(cell, true) {
        Some(value) if value.is_nan() => 0,
        Some(value) if (value.is_infinite() && has_digits()) || whole_digits > 16 => {
            FLOAT | OVERSIZED
        }
        Some(_) if cell.contains(&b'.') => FLOAT | POINT,
        Some(_) if number::is_grouped(cell, b',') => FLOAT | COMMA | UNSURE_COMMA,
        Some(_) if cell.contains(&b',') => FLOAT | COMMA | SURE_COMMA,
        Some(_) => FLOAT,
        None if number::missing(cell) => WORD,
        None if cell.len() > 1 && number::boolean(cell).is_some() => BOOLEAN,
        None => TEXT,
    }
}
