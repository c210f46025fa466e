//! The crate's error type.

/// A quantity, unit or position that cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A cosmological parameter outside its range.
    #[error("{name} must lie between {min} and {max}, not {value}")]
    Cosmology {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least value allowed.
        min: f64,
        /// The greatest value allowed.
        max: f64,
    },
    /// Text that is no unit we know.
    #[error("`{0}` is not a known unit")]
    UnknownUnit(String),
    /// A known unit of something else.
    #[error("`{unit}` is not a unit of {wanted}")]
    WrongUnit {
        /// The unit as it was written.
        unit: String,
        /// What it should have measured.
        wanted: crate::Kind,
    },
    /// Text that does not spell the quantity or coordinate wanted.
    #[error("`{text}` is not {wanted}: {advice}")]
    Unreadable {
        /// The text.
        text: String,
        /// What it should have been.
        wanted: &'static str,
        /// What is wrong, or how to write it.
        advice: &'static str,
    },
}

impl Error {
    pub(crate) fn unreadable(text: &str, wanted: &'static str, advice: &'static str) -> Self {
        let text = text.to_owned();
        Self::Unreadable {
            text,
            wanted,
            advice,
        }
    }
}
