//! The keywords of an extension.

use std::path::Path;

use catalog_io::fits::Header;

use crate::Error;

pub(super) fn is_true(text: &str) -> bool {
    text.starts_with(['T', 't', '1'])
}

/// An extension's keywords, and behind them the primary header's. A blank value is no value.
pub(super) struct Keywords<'a> {
    /// The file's whole name, for messages.
    pub(super) path: &'a Path,
    pub(super) headers: [&'a Header; 2],
}

impl Keywords<'_> {
    fn holder(&self, key: &str) -> Option<&Header> {
        let holds = |header: &&Header| header.text(key).is_some_and(|text| !text.trim().is_empty());
        self.headers.into_iter().find(holds)
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        Some(self.holder(key)?.text(key)?.trim().to_owned())
    }

    pub(super) fn is(&self, key: &str, value: &str) -> bool {
        self.text(key)
            .is_some_and(|own| own.eq_ignore_ascii_case(value))
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>, Error> {
        let wrong = || Error::invalid(self.path, format!("{key} is not a number"));
        let number = |header: &Header| {
            header
                .number(key)
                .filter(|v| v.is_finite())
                .ok_or_else(wrong)
        };
        self.holder(key).map(number).transpose()
    }
}
