//! The keys of a sort, as users list them.

use pipeline::Mistake;
use table_ops::Expression;

use super::expression;

pub(crate) struct SortKey {
    pub(crate) expression: Expression,
    pub(crate) descends: bool,
}

impl SortKey {
    /// Reads option `key`, whose items may each list several keys, with commas.
    pub(crate) fn list(key: &str, items: &[String]) -> Result<Vec<Self>, Mistake> {
        let texts = items.iter().flat_map(|item| between_commas(item));
        texts.map(|text| Self::new(key, text.trim())).collect()
    }

    /// Reads `x`, `x asc`, `x desc` or `-x`, where the last serves for text too.
    fn new(key: &str, text: &str) -> Result<Self, Mistake> {
        let (before, last) = text.rsplit_once(' ').unwrap_or_default();
        let (text, descends) = match last.to_lowercase().as_str() {
            "desc" | "descending" => (before, true),
            "asc" | "ascending" => (before, false),
            _ => (text, false),
        };
        let negated = (text.strip_prefix('-'))
            .and_then(|rest| rest.parse::<Expression>().ok())
            .filter(|rest| rest.as_column().is_some());
        Ok(Self {
            descends: descends != negated.is_some(),
            expression: negated.map_or_else(|| expression(key, text), Ok)?,
        })
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn between_commas(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote) = (0, None);
    text.split(move |c| {
        match (quote, c) {
            (Some(open), _) => quote = (c != open).then_some(open),
            (_, '\'' | '"' | '`') => quote = Some(c),
            (_, '(' | '[') => depth += 1,
            (_, ')' | ']') => depth -= 1,
            _ => return c == ',' && depth == 0,
        }
        false
    })
}
