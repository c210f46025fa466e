//! Header keywords, written.

use super::BLOCK_BYTES;
use super::cfitsio::{self, CARD_BYTES};
use super::header::{escape, is_commentary, is_structural};

/// A header being written.
#[derive(Default)]
pub(super) struct Cards(Vec<u8>);

impl Cards {
    /// The longest key that leaves room for a value on a `HIERARCH` card.
    const KEY_BYTES: usize = 60;

    fn push(&mut self, card: &str) {
        self.0.extend(format!("{card:<CARD_BYTES$}").bytes());
    }

    /// Adds a number or a logical.
    pub(super) fn literal(&mut self, key: &str, value: impl ToString) {
        if let Some(card) = cfitsio::format_card(key, &value.to_string()) {
            self.push(&card);
        }
    }

    /// Adds a string of any length, on `CONTINUE` cards where it needs them.
    pub(super) fn text(&mut self, key: &str, value: &str) {
        let is_plain = |c| matches!(c, 'A'..='Z' | '0'..='9' | '_' | '-');
        let mut room = if key.len() <= 8 && key.chars().all(is_plain) {
            68
        } else {
            66 - key.len()
        };
        let mut rest = escape(value).replace('\'', "''");
        let mut pieces = Vec::new();
        while rest.len() > room {
            let quotes = rest[..room - 1]
                .bytes()
                .filter(|&byte| byte == b'\'')
                .count();
            let tail = rest.split_off(room - 1 - quotes % 2);
            pieces.push(format!("'{rest}&'"));
            (rest, room) = (tail, 68);
        }
        pieces.push(format!("'{rest:<width$}'", width = room.min(8)));
        self.literal(key, &pieces[0]);
        for piece in &pieces[1..] {
            self.push(&format!("CONTINUE  {piece}"));
        }
    }

    /// Adds an entry of a table's metadata as the kind of value that it looks like.
    pub(super) fn entry(&mut self, key: &str, value: &str) {
        let mut key = escape(key.trim()).replace(['=', '\'', '/'], "_");
        key.truncate(Self::KEY_BYTES);
        let digits = value.strip_prefix('-').unwrap_or(value);
        let is_number = value.len() <= 25
            && key.len() <= 40
            && matches!(
                digits.as_bytes(),
                [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..]
            )
            && !value.contains('e')
            && value.parse::<f64>().is_ok();
        if is_commentary(&key.to_ascii_uppercase()) {
            for line in value.lines().map(escape) {
                for part in line.as_bytes().chunks(CARD_BYTES - 8) {
                    let part = String::from_utf8_lossy(part);
                    self.push(&format!("{} {part}", key.to_ascii_uppercase()));
                }
            }
        } else if key.is_empty() || is_structural(&key) {
            tracing::debug!("header entry {key:?} has no place in a new FITS table");
        } else if (is_number || value == "T" || value == "F") && key != "EXTNAME" {
            self.literal(&key, value);
        } else {
            self.text(&key, value);
        }
    }

    /// Ends the header after `spare` blank cards, and pads it to whole blocks.
    pub(super) fn finish(mut self, spare: usize) -> Vec<u8> {
        self.0.resize(self.0.len() + spare * CARD_BYTES, b' ');
        self.push("END");
        self.0
            .resize(self.0.len().next_multiple_of(BLOCK_BYTES), b' ');
        self.0
    }
}
