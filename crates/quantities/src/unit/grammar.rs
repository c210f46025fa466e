//! Products, quotients, powers and scale factors, in all the dialects at once.

use super::symbols::{Measure, lookup};

/// No real unit is longer, and the bound also limits how deep brackets nest.
const MAX_BYTES: usize = 200;

/// The size and dimension that a unit expression spells.
pub(super) fn parse(text: &str) -> Option<Measure> {
    if text.len() > MAX_BYTES {
        return None;
    }
    if text.trim().chars().all(|c| c == '-') {
        return Some(Measure::ONE);
    }
    let plain: String = text
        .replace("**", "^")
        .chars()
        .map(plain_character)
        .collect();
    let mut cursor = Cursor(&plain);
    let measure = cursor.product()?;
    cursor.0.is_empty().then_some(measure)
}

fn plain_character(c: char) -> char {
    match c {
        '⁻' | '−' | '\u{2010}'..='\u{2015}' => '-',
        '·' | '×' => '*',
        '{' => '(',
        '}' => ')',
        c if c.is_whitespace() => ' ',
        c => "⁰¹²³⁴⁵⁶⁷⁸⁹"
            .chars()
            .zip('0'..='9')
            .find(|pair| pair.0 == c)
            .map_or(c, |pair| pair.1),
    }
}

/// The text not yet read.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.0
            .strip_prefix(token)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .0
            .split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn skip_multiplication_signs(&mut self) {
        while self.eat(" ") || self.eat("*") || self.eat(".") || self.eat("x") {}
    }

    /// Factors up to a closing bracket or the end. As in astropy, `erg/s cm2` divides by both,
    /// while a negative power, as in `erg/s cm-2`, speaks for itself.
    fn product(&mut self) -> Option<Measure> {
        let mut total = Measure::ONE;
        let mut below_line = false;
        loop {
            self.skip_multiplication_signs();
            if self.0.is_empty() || self.0.starts_with(')') {
                return Some(total);
            }
            let divides = self.eat("/");
            below_line |= divides;
            self.take_while(|c| c == ' ');
            let (base, power) = self.factor()?;
            let inverts = divides || (below_line && power > 0);
            total = total.times(base, if inverts { -power } else { power })?;
        }
    }

    fn factor(&mut self) -> Option<(Measure, i32)> {
        let base = if self.eat("(") {
            let inner = self.product()?;
            self.eat(")").then_some(inner)?
        } else if self.0.starts_with(|c: char| c.is_ascii_digit()) {
            Measure::number(self.number()?)
        } else {
            lookup(self.take_while(|c| c.is_alphabetic() || "%°'\"′″".contains(c)))?
        };
        Some((base, self.power()?))
    }

    /// The longest decimal number here; in `10-12` and `10+22` that is the 10.
    fn number(&mut self) -> Option<f64> {
        let (length, value) = (1..=self.0.len())
            .rev()
            .find_map(|end| Some((end, self.0.get(..end)?.parse::<f64>().ok()?)))?;
        self.0 = &self.0[length..];
        Some(value)
    }

    /// `2`, `-2`, `^-2`, `^(-2)` or `(-2)`; 1 when there is none.
    fn power(&mut self) -> Option<i32> {
        let has_caret = self.eat("^");
        let in_brackets = (has_caret || self.0.starts_with("(-")) && self.eat("(");
        let digits = self.take_while(|c| c.is_ascii_digit() || c == '-' || c == '+');
        if digits.is_empty() && !has_caret {
            return Some(1);
        }
        let is_fraction = self
            .0
            .strip_prefix('.')
            .is_some_and(|r| r.starts_with(char::is_numeric));
        let is_closed = !in_brackets || self.eat(")");
        digits
            .parse::<i8>()
            .ok()
            .filter(|_| is_closed && !is_fraction)
            .map(i32::from)
    }
}
