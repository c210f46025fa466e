//! The functions that an expression can call.

use super::values::{Values, zip};

#[derive(Debug, Clone, Copy)]
pub(super) enum Function {
    Abs,
    Log10,
    Sqrt,
    Round,
    Min,
    Max,
    Mean,
    Count,
    Known,
    First,
    If,
    Contains,
    StartsWith,
    Concat,
}

/// Each function with the fewest and most arguments it takes.
const FUNCTIONS: [(&str, Function, usize, usize); 14] = [
    ("abs", Function::Abs, 1, 1),
    ("log10", Function::Log10, 1, 1),
    ("sqrt", Function::Sqrt, 1, 1),
    ("round", Function::Round, 2, 2),
    ("min", Function::Min, 2, usize::MAX),
    ("max", Function::Max, 2, usize::MAX),
    ("mean", Function::Mean, 2, usize::MAX),
    ("count", Function::Count, 1, usize::MAX),
    ("known", Function::Known, 1, 1),
    ("first", Function::First, 2, usize::MAX),
    ("if", Function::If, 2, 3),
    ("contains", Function::Contains, 2, 2),
    ("starts_with", Function::StartsWith, 2, 2),
    ("concat", Function::Concat, 2, usize::MAX),
];

/// `value` to so many decimals.
fn rounded(value: f64, decimals: f64) -> f64 {
    let scale = 10f64.powi(decimals.abs().min(22.0) as i32);
    if decimals < 0.0 {
        (value / scale).round() * scale
    } else {
        (value * scale).round() / scale
    }
}

impl Function {
    pub(super) fn named(name: &str, arguments: usize) -> Result<Self, String> {
        let Some(&(name, function, fewest, most)) = FUNCTIONS
            .iter()
            .find(|entry| entry.0.eq_ignore_ascii_case(name))
        else {
            return Err(format!(
                "there is no function `{name}`; there are {}",
                FUNCTIONS.map(|entry| entry.0).join(", ")
            ));
        };
        match most {
            _ if (fewest..=most).contains(&arguments) => Ok(function),
            usize::MAX => Err(format!(
                "`{name}` takes {fewest} or more values of the same row"
            )),
            _ if fewest == most => {
                Err(format!("`{name}` takes {fewest} value(s), not {arguments}"))
            }
            _ => Err(format!(
                "`{name}` takes {fewest} or {most} values, not {arguments}"
            )),
        }
    }

    pub(super) fn apply(self, mut arguments: Vec<Values>) -> Result<Values, String> {
        let first = arguments.remove(0);
        let each = |values: Values, function: fn(f64) -> f64| {
            Values::Numbers(values.into_numbers().into_iter().map(function).collect())
        };
        let fold = |first: Values, rest: Vec<Values>, function: fn(f64, f64) -> f64| {
            Values::Numbers(rest.into_iter().fold(first.into_numbers(), |so_far, next| {
                zip(so_far, next.into_numbers(), function)
            }))
        };
        Ok(match self {
            Self::Abs => each(first, f64::abs),
            Self::Log10 => each(
                first,
                |value| if value > 0.0 { value.log10() } else { f64::NAN },
            ),
            Self::Sqrt => each(first, f64::sqrt),
            Self::Round => fold(first, arguments, rounded),
            Self::Min => fold(first, arguments, f64::min),
            Self::Max => fold(first, arguments, f64::max),
            Self::Mean => mean(first, arguments),
            Self::Count => count(first, arguments)?,
            Self::Known => Values::Logicals(first.known().into_iter().map(Some).collect()),
            Self::First => arguments.into_iter().try_fold(first, |so_far, next| {
                choose(&so_far.known(), so_far, Some(next))
            })?,
            Self::If => {
                let holds: Vec<bool> = first
                    .into_logicals()?
                    .iter()
                    .map(|&value| value == Some(true))
                    .collect();
                choose(&holds, arguments.remove(0), arguments.pop())?
            }
            Self::Concat => arguments.into_iter().try_fold(first, concat)?,
            Self::Contains => search(first, arguments.remove(0), |text, part| text.contains(part))?,
            Self::StartsWith => search(first, arguments.remove(0), |text, part| {
                text.starts_with(part)
            })?,
        })
    }
}

/// The mean of the values that are known.
fn mean(first: Values, rest: Vec<Values>) -> Values {
    let mut totals = vec![(0.0, 0.0); first.known().len()];
    for values in [first].into_iter().chain(rest) {
        totals = zip(totals, values.into_numbers(), |(sum, n), value| {
            if value.is_nan() {
                (sum, n)
            } else {
                (sum + value, n + 1.0)
            }
        });
    }
    Values::Numbers(totals.into_iter().map(|(sum, n)| sum / n).collect())
}

/// How many of the conditions hold.
fn count(first: Values, rest: Vec<Values>) -> Result<Values, String> {
    let mut counts = vec![0; first.known().len()];
    for values in [first].into_iter().chain(rest) {
        counts = zip(counts, values.into_logicals()?, |count, value| {
            count + i128::from(value == Some(true))
        });
    }
    Ok(Values::Integers(counts.into_iter().map(Some).collect()))
}

/// `a` where `take_a`, and elsewhere `b` or nothing.
fn choose(take_a: &[bool], a: Values, b: Option<Values>) -> Result<Values, String> {
    use Values::*;
    fn pick<T: Clone>(take_a: &[bool], a: Vec<T>, b: Option<Vec<T>>, missing: T) -> Vec<T> {
        let b = b.unwrap_or_else(|| vec![missing; a.len()]);
        a.into_iter()
            .zip(b)
            .zip(take_a)
            .map(|((a, b), &take_a)| if take_a { a } else { b })
            .collect()
    }
    Ok(match (a, b) {
        (Logicals(a), None) => Logicals(pick(take_a, a, None, None)),
        (Integers(a), None) => Integers(pick(take_a, a, None, None)),
        (Texts(a), None) => Texts(pick(take_a, a, None, None)),
        (Logicals(a), Some(Logicals(b))) => Logicals(pick(take_a, a, Some(b), None)),
        (Integers(a), Some(Integers(b))) => Integers(pick(take_a, a, Some(b), None)),
        (Texts(a), Some(Texts(b))) => Texts(pick(take_a, a, Some(b), None)),
        (Texts(_), Some(Integers(_))) | (Integers(_), Some(Texts(_))) => {
            return Err("one choice is text and the other a whole number; make them alike".into());
        }
        (a, b) => Numbers(pick(
            take_a,
            a.into_numbers(),
            b.map(Values::into_numbers),
            f64::NAN,
        )),
    })
}

fn concat(start: Values, end: Values) -> Result<Values, String> {
    let texts = |values| match values {
        Values::Texts(texts) => Ok(texts),
        Values::Integers(all) => Ok(all.into_iter().map(|n| Some(n?.to_string())).collect()),
        _ => Err("only text and whole numbers can be joined into text".to_owned()),
    };
    Ok(Values::Texts(zip(
        texts(start)?,
        texts(end)?,
        |start, end| Some(start? + &end?),
    )))
}

fn search(texts: Values, parts: Values, found: fn(&str, &str) -> bool) -> Result<Values, String> {
    match (texts, parts) {
        (Values::Texts(texts), Values::Texts(parts)) => {
            Ok(Values::Logicals(zip(texts, parts, |text, part| {
                Some(found(&text?, &part?))
            })))
        }
        _ => Err("only text can be searched, and only for text in quotes".into()),
    }
}
