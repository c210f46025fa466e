//! A number with its errors, as papers print it: `1.2 ± 0.3`, `(1.2^{+0.3}_{-0.1}) × 10^{44}`, `<0.5`.

use arrow_schema::{DataType, Field};

use crate::column::{Notes, keys};

/// The parts of a measurement, each spelled as a plain number.
#[derive(Default)]
struct Measure {
    /// With `<` or `>` before a limit.
    value: String,
    error: String,
    low: String,
    high: String,
}

/// Takes a number from the start of `text`.
fn number<'a>(text: &mut &'a str) -> Option<&'a str> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(*text).ok()?;
    let (number, rest) = text.split_at_checked(length)?;
    *text = rest;
    value.is_finite().then_some(number)
}

/// Takes `mark` from the start of `text`, and says whether it was there.
fn take(text: &mut &str, mark: &str) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

/// Takes a script such as `^{+0.3}`, and gives its number.
fn script<'a>(text: &mut &'a str, mark: &str) -> Option<&'a str> {
    let mut rest = text.strip_prefix(mark)?;
    let found = number(&mut rest)?;
    *text = rest.strip_prefix('}')?;
    Some(found)
}

/// `value + error`, with no more decimals than they have.
fn sum(value: &str, error: &str) -> Option<String> {
    let decimals = |number: &str| {
        let (digits, power) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let fraction = digits
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len());
        (fraction as i64 - i64::from(power.parse::<i16>().unwrap_or(0))).clamp(0, 400) as usize
    };
    let total = value.parse::<f64>().ok()? + error.parse::<f64>().ok()?;
    Some(format!("{total:.*}", decimals(value).max(decimals(error))))
}

impl Measure {
    fn parse(cell: &str) -> Option<Self> {
        // Blanks may stand around signs, but between digits they part the fields of an angle.
        let is_digit = |c: char| c.is_ascii_digit();
        let words: Vec<_> = cell.split(' ').collect();
        if (words.windows(2))
            .any(|pair| pair[0].ends_with(is_digit) && pair[1].starts_with(is_digit))
        {
            return None;
        }
        let joined = words
            .concat()
            .replace('\u{2264}', "<")
            .replace('\u{2265}', ">");
        let joined = joined.replace("--", "-").replace('\u{2013}', "-");
        let text = &mut joined.as_str();
        let limit = ["<", ">"].into_iter().find(|mark| take(text, mark));
        let is_bracketed = take(text, "(");
        let value = if text.starts_with("10^") {
            "1"
        } else {
            number(text)?
        };
        let error = if take(text, "\u{b1}") {
            Some(number(text)?)
        } else {
            None
        };
        let (first, below) = (script(text, "^{+"), script(text, "_{-"));
        let above = first.or_else(|| script(text, "^{+"));
        if is_bracketed && (!take(text, ")") || error.or(above).is_none()) {
            return None;
        }
        let power = match take(text, "\u{d7}10^") || (value == "1" && take(text, "10^")) {
            true => format!(
                "e{}",
                script(text, "{")
                    .or_else(|| number(text))?
                    .parse::<i16>()
                    .ok()?
            ),
            false => String::new(),
        };
        // A footnote's mark may follow, but not a letter that makes hours or minutes of the number.
        let note = text
            .strip_prefix('^')
            .map(|note| note.trim_matches(['{', '}']));
        let is_mark = |c: char| c.is_ascii_lowercase() || ",*\u{2020}\u{2021}".contains(c);
        if !(text.is_empty()
            || note
                .is_some_and(|note| note.chars().all(is_mark) && !["h", "m", "s"].contains(&note)))
            || (!power.is_empty() && value.contains(['e', 'E']))
        {
            return None;
        }
        let scaled =
            |number: Option<String>| number.map(|number| number + &power).unwrap_or_default();
        let below = below
            .or(error)
            .and_then(|error| sum(value, &format!("-{error}")));
        let above = above.or(error).and_then(|error| sum(value, error));
        let bound = |mark| (limit == Some(mark)).then(|| value.to_owned());
        Some(Self {
            value: format!("{}{value}{power}", limit.unwrap_or_default()),
            error: scaled(error.map(str::to_owned)),
            low: scaled(below.or(bound(">"))),
            high: scaled(above.or(bound("<"))),
        })
    }

    fn is_interval(&self) -> bool {
        self.error.is_empty()
            && !self.value.starts_with(['<', '>'])
            && !(self.low.is_empty() && self.high.is_empty())
    }
}

/// The columns that a printed one stands for: `x` and `x_err` where it has `±`, or `x` and the ends
/// of its interval, `x_lo` and `x_hi`, where the errors above and below are given apart.
pub(super) fn spread(field: Field, cells: Vec<String>) -> Vec<(Field, Vec<String>)> {
    let parse = |cell: String| {
        Measure::parse(&cell).unwrap_or(Measure {
            value: cell,
            ..Measure::default()
        })
    };
    let measures: Vec<_> = cells.into_iter().map(parse).collect();
    let column = |suffix: &str, part: fn(&Measure) -> &String| {
        let name = format!("{}{suffix}", field.name());
        let field = match suffix {
            "" => field.clone(),
            _ => Field::new(name, DataType::Null, true)
                .noting(keys::UNIT, field.note(keys::UNIT).unwrap_or_default()),
        };
        (field, measures.iter().map(part).cloned().collect())
    };
    let mut columns = vec![column("", |measure| &measure.value)];
    if measures.iter().any(Measure::is_interval) {
        columns.push(column("_lo", |measure| &measure.low));
        columns.push(column("_hi", |measure| &measure.high));
    } else if measures.iter().any(|measure| !measure.error.is_empty()) {
        columns.push(column("_err", |measure| &measure.error));
    }
    columns
}

/// A value and the ends of its interval, any of them NaN, in mathematics. The smaller error gets
/// two digits. One end alone is a limit.
pub(super) fn printed(value: f64, low: f64, high: f64) -> String {
    let errors = [high - value, value - low];
    let sizes = errors
        .iter()
        .filter(|error| error.is_finite() && **error != 0.0);
    let smallest = sizes.map(|error| error.abs()).reduce(f64::min);
    let size = [value, high, low]
        .into_iter()
        .find(|number| number.is_finite() && *number != 0.0);
    let power = size.map(|size| size.abs().log10().floor() as i32);
    let power = power
        .filter(|power| !(-3..6).contains(power))
        .unwrap_or(0)
        .max(-300);
    let digits = |number: f64| match smallest {
        Some(error) => {
            let decimals = (1 + power - (error * (1.0 + 1e-9)).log10().floor() as i32).clamp(0, 17);
            format!("{:.*}", decimals as usize, number / 10f64.powi(power))
        }
        None => {
            let text = format!("{:.3}", number / 10f64.powi(power));
            let exact = if power == 0 && number.abs() < 1.0 {
                format!("{number:.6}")
            } else {
                text
            };
            exact.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
    };
    let script = |mark: &str, error: f64| match error.is_finite() {
        true => format!("{mark}{}}}", digits(error)),
        false => String::new(),
    };
    let number = match (value.is_finite(), low.is_finite(), high.is_finite()) {
        (true, ..) => digits(value) + &script("^{+", errors[0]) + &script("_{-", errors[1]),
        (_, false, true) => format!("<{}", digits(high)),
        (_, true, false) => format!(">{}", digits(low)),
        (_, true, true) => format!("[{}, {}]", digits(low), digits(high)),
        _ => return String::new(),
    };
    match power {
        0 => format!("${number}$"),
        _ => format!(r"${number}\times10^{{{power}}}$"),
    }
}
