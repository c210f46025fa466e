//! Text with subscripts, superscripts and italics.

use std::fmt;

use maud::{Markup, Render, html};

/// A label or sentence. Made from a string, `_{...}` is a subscript, `^{...}` a superscript and
/// `*...*` italic; [`Text::literal`] takes every character as it is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Text(pub(crate) Vec<Run>);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Run {
    pub(crate) text: String,
    pub(crate) face: Face,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Face {
    Plain,
    Italic,
    Subscript,
    Superscript,
}

/// The size of subscripts and superscripts against the text's.
pub(crate) const SCRIPT_SCALE: f64 = 0.75;

impl Text {
    /// Text that is never read as markup, such as a source's name.
    pub fn literal(text: impl AsRef<str>) -> Self {
        Self::default().push(text.as_ref(), Face::Plain)
    }

    /// This text followed by `more`.
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    fn push(mut self, text: &str, face: Face) -> Self {
        // XML cannot hold control characters, even escaped.
        let shown = |c: char| match c {
            '-' if face == Face::Superscript => '−',
            '\t' | '\n' | '\r' => ' ',
            '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
            c if c.is_control() => char::REPLACEMENT_CHARACTER,
            c => c,
        };
        if !text.is_empty() {
            self.0.push(Run {
                text: text.chars().map(shown).collect(),
                face,
            });
        }
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// About how wide the text is in Helvetica, in units of the font's size.
    pub(crate) fn width_em(&self) -> f64 {
        let glyph = |c: char| match c {
            ' ' | 'i' | 'j' | 'l' | 't' | 'f' | 'I' | '.' | ',' | ':' | ';' | '/' | '\'' => 0.28,
            'r' | '(' | ')' | '-' => 0.34,
            'm' | 'w' | 'M' | 'W' | '%' => 0.86,
            c if c.is_uppercase() => 0.7,
            _ => 0.56,
        };
        let scale = |face| {
            if matches!(face, Face::Plain | Face::Italic) {
                1.0
            } else {
                SCRIPT_SCALE
            }
        };
        self.0
            .iter()
            .map(|run| scale(run.face) * run.text.chars().map(glyph).sum::<f64>())
            .sum()
    }
}

impl From<&str> for Text {
    fn from(mut rest: &str) -> Self {
        let marks = [
            ("_{", "}", Face::Subscript),
            ("^{", "}", Face::Superscript),
            ("*", "*", Face::Italic),
        ];
        let mut text = Self::default();
        loop {
            let next = marks.iter().filter_map(|&(open, close, face)| {
                let (before, after) = rest.split_once(open)?;
                Some((before, after.split_once(close)?, face))
            });
            let Some((before, (inside, after), face)) = next.min_by_key(|found| found.0.len())
            else {
                return text.push(rest, Face::Plain);
            };
            text = text.push(before, Face::Plain).push(inside, face);
            rest = after;
        }
    }
}

impl From<String> for Text {
    fn from(markup: String) -> Self {
        markup.as_str().into()
    }
}

impl From<&String> for Text {
    fn from(markup: &String) -> Self {
        markup.as_str().into()
    }
}

/// Plain text, with `_` before a subscript and `^` before a superscript.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|run| match run.face {
            Face::Plain | Face::Italic => f.write_str(&run.text),
            Face::Subscript => write!(f, "_{}", run.text),
            Face::Superscript => write!(f, "^{}", run.text.replace('−', "-")),
        })
    }
}

/// A whole number in raised characters, which stay a power when they are copied as plain text.
fn raised(number: &str) -> Option<String> {
    let pairs = || "0123456789−".chars().zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars());
    let raise = |digit| Some(pairs().find(|pair| pair.0 == digit)?.1);
    number.chars().map(raise).collect()
}

impl Render for Text {
    fn render(&self) -> Markup {
        html! {
            @for run in &self.0 {
                @match run.face {
                    Face::Plain => (run.text),
                    Face::Italic => i { (run.text) },
                    Face::Subscript => sub { (run.text) },
                    Face::Superscript => @match raised(&run.text) {
                        Some(digits) => (digits),
                        None => sup { (run.text) },
                    },
                }
            }
        }
    }
}

/// A number to so many decimals with a true minus sign, or a dash for NaN.
pub fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return "–".to_owned();
    }
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.contains(|c| ('1'..='9').contains(&c));
    if is_negative {
        format!("−{digits}")
    } else {
        digits
    }
}

/// A number to three significant digits; as markup with a power of ten if it is very large or small.
pub fn significant(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    match scientific
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        _ if value == 0.0 => "0".to_owned(),
        Some((_, power @ -3..=4)) => fixed(value, (2 - power).max(0) as usize),
        Some((digits, power)) => format!("{}×10^{{{power}}}", digits.replace('-', "−")),
        None => fixed(value, 0),
    }
}

/// A count with commas between its thousands.
pub fn count(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}
