//! Header keywords, read.

use std::collections::HashMap;
use std::fmt::Write;
use std::io;

use super::BLOCK_BYTES;
use super::cfitsio::{self, CARD_BYTES};
use crate::error::invalid;
use crate::input::Input;
use crate::{limits, parse_number};

/// The keywords of one HDU. Keys match in any letter case, and the first of a repeated key counts.
#[derive(Debug, Clone, Default)]
pub struct Header {
    entries: Vec<Entry>,
    by_key: HashMap<String, usize>,
}

#[derive(Debug, Clone)]
struct Entry {
    key: String,
    value: String,
    comment: String,
}

impl Header {
    /// A keyword's value, unquoted and joined across `CONTINUE` cards. Logicals are `T` and `F`;
    /// `COMMENT` and `HISTORY` give all their lines.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.value.as_str())
    }

    /// A keyword's value, if it is a number.
    pub fn number(&self, key: &str) -> Option<f64> {
        parse_number(&self.text(key)?.replace(['D', 'd'], "E"))
    }

    /// A keyword's value, if it is an integer.
    pub fn integer(&self, key: &str) -> Option<i64> {
        self.text(key)?.trim().parse().ok()
    }

    /// Every key and value, in file order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries
            .iter()
            .map(|entry| (entry.key.as_str(), entry.value.as_str()))
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        Some(&self.entries[*self.by_key.get(&key.to_ascii_uppercase())?])
    }

    pub(super) fn comment(&self, key: &str) -> &str {
        self.entry(key).map_or("", |entry| &entry.comment)
    }

    /// A required count.
    pub(super) fn size(&self, key: &str) -> io::Result<u64> {
        let text = self
            .text(key)
            .ok_or_else(|| invalid!("the keyword {key} is missing"))?;
        text.parse()
            .map_err(|_| invalid!("{key} = {text} is not a possible size"))
    }

    /// The value of a keyword such as `TUNIT3`, or an empty string.
    pub(super) fn of_column(&self, stem: &str, number: usize) -> &str {
        self.text(&format!("{stem}{number}"))
            .unwrap_or_default()
            .trim()
    }

    /// The keywords that still hold when the table is laid out anew.
    pub(super) fn descriptive_entries(&self) -> Vec<(String, String)> {
        let entries = self.iter().filter(|(key, _)| !is_structural(key));
        entries
            .map(|(key, value)| (key.to_owned(), value.to_owned()))
            .collect()
    }

    /// The header with each key as `rename` has it, and without those that it gives none for.
    pub(super) fn rewritten(&self, rename: impl Fn(&str) -> Option<String>) -> Self {
        let mut header = Self::default();
        for entry in &self.entries {
            if let Some(key) = rename(&entry.key.to_ascii_uppercase()) {
                header
                    .by_key
                    .entry(key.clone())
                    .or_insert(header.entries.len());
                header.entries.push(Entry {
                    key,
                    ..entry.clone()
                });
            }
        }
        header
    }

    /// The YAML that astropy keeps in comments, whose long lines go on after a backslash.
    pub(super) fn astropy_yaml(&self) -> Option<String> {
        let comments = self.text("COMMENT")?;
        let (_, rest) = comments.split_once("--BEGIN-ASTROPY-SERIALIZED-COLUMNS--")?;
        let (yaml, _) = rest.split_once("--END-ASTROPY-SERIALIZED-COLUMNS--")?;
        Some(yaml.replace("\\\n", ""))
    }

    /// Reads the header at `offset`, and gives its length in bytes.
    pub(super) fn read(input: &Input, offset: u64) -> io::Result<(Self, usize)> {
        let (mut header, mut length) = (Self::default(), 0);
        let mut block = [0; BLOCK_BYTES];
        loop {
            input.read_at(offset + length as u64, &mut block)?;
            length += BLOCK_BYTES;
            limits::check(length, limits::HEADER_BYTES, "bytes of header")?;
            for card in block.chunks_exact(CARD_BYTES) {
                if card.starts_with(b"END     ") {
                    for entry in &mut header.entries {
                        entry.value = unescape(&entry.value);
                    }
                    return Ok((header, length));
                }
                header.add(card);
            }
        }
    }

    fn add(&mut self, card: &[u8]) {
        if let Some(rest) = card.strip_prefix(b"CONTINUE") {
            let piece = cfitsio::parse_card(&[b"PIECE   =", rest.trim_ascii()].concat());
            if let (Some(last), Some(piece)) = (self.entries.last_mut(), piece)
                && last.value.ends_with('&')
            {
                last.value.pop();
                last.value.push_str(&unquote(&piece.value));
            }
            return;
        }
        let Some(card) = cfitsio::parse_card(card) else {
            return;
        };
        let is_commentary = is_commentary(&card.key);
        let known = self.by_key.get(&card.key.to_ascii_uppercase());
        if let (true, Some(&index)) = (is_commentary, known) {
            self.entries[index].value.extend(["\n", &card.comment]);
        } else if is_commentary || !(card.value.is_empty() || card.key.is_empty()) {
            let value = if is_commentary {
                card.comment.clone()
            } else {
                unquote(&card.value)
            };
            self.by_key
                .entry(card.key.to_ascii_uppercase())
                .or_insert(self.entries.len());
            self.entries.push(Entry {
                key: card.key,
                value,
                comment: card.comment,
            });
        }
    }
}

pub(super) fn is_commentary(key: &str) -> bool {
    matches!(key, "COMMENT" | "HISTORY")
}

/// Whether a keyword describes the bytes of one particular table, or a column by its number.
pub(super) fn is_structural(key: &str) -> bool {
    const WHOLE: [&str; 16] = [
        "SIMPLE", "XTENSION", "BITPIX", "NAXIS", "PCOUNT", "GCOUNT", "TFIELDS", "THEAP", "EXTEND",
        "CHECKSUM", "DATASUM", "LONGSTRN", "CONTINUE", "END", "ZIMAGE", "ZTABLE",
    ];
    let key = key.trim().to_ascii_uppercase();
    let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_of_column = (stem.len() == 5 && stem.starts_with('T'))
        || matches!(stem, "TDIM" | "TUCD" | "RADE" | "EQUI");
    WHOLE.contains(&stem) || key == "GROUPS" || (is_of_column && stem.len() < key.len())
}

fn unquote(value: &str) -> String {
    match value
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        Some(text) => text.trim_end().replace("''", "'"),
        None => value.to_owned(),
    }
}

/// Headers hold printable ASCII only; anything else is spelled `\u{e9}`.
pub(super) fn escape(text: &str) -> String {
    let mut ascii = String::new();
    for (at, c) in text.char_indices() {
        if (' '..='~').contains(&c) && !text[at..].starts_with("\\u{") {
            ascii.push(c);
        } else {
            let _ = write!(ascii, "{}", c.escape_unicode());
        }
    }
    ascii
}

fn unescape(ascii: &str) -> String {
    let mut pieces = ascii.split("\\u{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let decoded = piece.split_once('}').and_then(|(digits, rest)| {
            Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
        });
        let _ = match decoded {
            Some((c, rest)) => write!(text, "{c}{rest}"),
            None => write!(text, "\\u{{{piece}"),
        };
    }
    text
}
