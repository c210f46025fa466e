//! The words and signs of an expression.

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    Integer(i128),
    Number(f64),
    Text(String),
    Name(String),
    Sign(&'static str),
}

/// Each way to type a sign, longest first, and its usual spelling.
const SIGNS: [(&str, &str); 29] = [
    ("**", "**"),
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("<>", "!="),
    ("&&", "and"),
    ("||", "or"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("−", "-"),
    ("<", "<"),
    (">", ">"),
    ("=", "=="),
    ("!", "not"),
    ("^", "**"),
    ("&", "&"),
    ("|", "|"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    (",", ","),
];
const KEYWORDS: [&str; 6] = ["and", "or", "not", "in", "true", "false"];
/// Opening and closing quotes, a word processor's among them.
const QUOTES: [(char, char); 5] = [('`', '`'), ('\'', '\''), ('"', '"'), ('‘', '’'), ('“', '”')];

pub(super) fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (token, after) = if let Some((_, close)) =
            QUOTES.iter().find(|(open, _)| *open == first)
        {
            let (inside, after) = rest[first.len_utf8()..]
                .split_once(*close)
                .ok_or(format!("the quote {first} is never closed"))?;
            (
                if first == '`' {
                    Token::Name(inside.into())
                } else {
                    Token::Text(inside.into())
                },
                after,
            )
        } else if let Some((typed, sign)) = SIGNS.iter().find(|(typed, _)| rest.starts_with(typed))
        {
            (Token::Sign(sign), &rest[typed.len()..])
        } else if in_word(first) {
            let (word, after) = rest.split_at(word_length(rest));
            (word_token(word), after)
        } else {
            return Err(format!(
                "`{first}` has no meaning here; put a column name with such signs between backticks"
            ));
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(tokens)
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// The length of the name or number at the start, which takes in the sign of an exponent.
fn word_length(text: &str) -> usize {
    let end_from = |start: usize| {
        text[start..]
            .find(|c| !in_word(c))
            .map_or(text.len(), |end| start + end)
    };
    let end = end_from(0);
    if text[end..].starts_with(['+', '-']) && text[..end_from(end + 1)].parse::<f64>().is_ok() {
        return end_from(end + 1);
    }
    end
}

/// A word that starts with a digit and is no number is a name, such as `2mass_j_vega`.
fn word_token(word: &str) -> Token {
    let hexadecimal = word
        .strip_prefix("0x")
        .and_then(|digits| i128::from_str_radix(digits, 16).ok());
    if let Some(keyword) = KEYWORDS
        .iter()
        .find(|keyword| keyword.eq_ignore_ascii_case(word))
    {
        Token::Sign(keyword)
    } else if let Some(integer) = hexadecimal.or_else(|| word.parse().ok()) {
        Token::Integer(integer)
    } else if let Ok(number) = word.parse()
        && !word.starts_with(char::is_alphabetic)
    {
        Token::Number(number)
    } else {
        Token::Name(word.into())
    }
}
