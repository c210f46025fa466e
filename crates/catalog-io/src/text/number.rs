//! What one cell of text means.

/// Spellings of "no value", in lower case.
const MISSING_WORDS: [&str; 20] = [
    "nan", "-nan", "+nan", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "null", "none", "nil",
    "\\n", "?", "missing", "masked", "indef", "\\nodata", "\u{2013}", "\u{2014}",
];

/// Whether a cell is blank or says that it has no value: `NaN`, `NA`, `N/A`, `null`, `None`, `?`,
/// a run of dashes, dots or asterisks, and the like, in any letter case.
pub fn is_missing(cell: &str) -> bool {
    missing(cell.trim().as_bytes())
}

/// The number in a cell of text, or `None` if it is [missing](is_missing) or not a number.
///
/// Besides the usual forms it takes any dash for a minus, Fortran's `1.5D+03`, and a decimal comma
/// (`1,5`). `1,234` alone could be either of two numbers, and is `None`; in a column of numbers
/// with decimal commas, the reader has already made it 1.234.
pub fn parse_number(cell: &str) -> Option<f64> {
    let cell = cell.trim().as_bytes();
    float::<f64>(cell, !is_grouped(cell, b',')).filter(|value| !value.is_nan())
}

pub(crate) fn missing(cell: &[u8]) -> bool {
    let is_run = |mark| cell.iter().all(|&byte| byte == mark);
    is_run(b'-')
        || (cell.len() == 3 && without_sign(cell).is_empty())
        || is_run(b'.')
        || is_run(b'*')
        || cell == "\u{2026}".as_bytes()
        || MISSING_WORDS
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

pub(crate) fn without_sign(cell: &[u8]) -> &[u8] {
    match cell {
        // The hyphens and dashes of Unicode, its minus, and their small and wide forms.
        [b'-' | b'+', rest @ ..]
        | [0xe2, 0x80, 0x90..=0x95, rest @ ..]
        | [0xe2, 0x88, 0x92, rest @ ..]
        | [0xef, 0xb9, 0x98 | 0xa3, rest @ ..]
        | [0xef, 0xbc, 0x8d, rest @ ..] => rest,
        _ => cell,
    }
}

/// Whether `mark` could be a thousands separator here, as in `12,345`.
pub(crate) fn is_grouped(cell: &[u8], mark: u8) -> bool {
    match without_sign(cell) {
        [b'1'..=b'9', lead @ .., m, a, b, c] if *m == mark && lead.len() <= 2 => {
            lead.iter().chain([a, b, c]).all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

#[inline(never)]
pub(crate) fn float<T: fast_float2::FastFloat>(cell: &[u8], decimal_comma: bool) -> Option<T> {
    fast_float2::parse(cell)
        .ok()
        .or_else(|| respelled_float(cell, decimal_comma))
}

#[cold]
fn respelled_float<T: fast_float2::FastFloat>(cell: &[u8], decimal_comma: bool) -> Option<T> {
    let digits = without_sign(cell);
    let exponent = digits.iter().position(|byte| matches!(byte, b'e' | b'E'));
    if let Some((start, power)) = exponent.map(|at| digits.split_at(at + 1))
        && without_sign(power).len() + 3 == power.len()
    {
        let sign = &cell[..cell.len() - digits.len()];
        return respelled_float(
            &[sign, start, b"-", without_sign(power)].concat(),
            decimal_comma,
        );
    }
    let mut buffer = [0; 64];
    if digits.len() >= buffer.len() || !matches!(digits, [b'0'..=b'9' | b'.', ..]) {
        return None;
    }
    buffer[0] = if matches!(cell[0], b'-' | 0xe2 | 0xef) {
        b'-'
    } else {
        b'+'
    };
    for (at, &byte) in digits.iter().enumerate() {
        buffer[at + 1] = match byte {
            b',' if decimal_comma && at + 1 < digits.len() => b'.',
            b'D' | b'd' if digits[..at].contains(&b'.') => b'e',
            other => other,
        };
    }
    fast_float2::parse(&buffer[..=digits.len()]).ok()
}

#[inline]
pub(crate) fn integer(cell: &[u8]) -> Option<i128> {
    let digits = without_sign(cell);
    let digit = |byte: &u8| Some(u64::from(byte.wrapping_sub(b'0'))).filter(|&digit| digit < 10);
    let size = match digits.len() {
        0 => return None,

        _ => digits.iter().try_fold(0u64, |size, byte| {
            size.checked_mul(10)?.checked_add(digit(byte)?)
        })?,
    };
    Some(if matches!(cell[0], b'-' | 0xe2 | 0xef) {
        -i128::from(size)
    } else {
        size.into()
    })
}

pub(crate) fn boolean(cell: &[u8]) -> Option<bool> {
    let is_any = |words: [&str; 3]| {
        words
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
    };
    let is_true = is_any(["true", "t", "1"]);
    (is_true || is_any(["false", "f", "0"])).then_some(is_true)
}
