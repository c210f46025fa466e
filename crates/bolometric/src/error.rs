//! The crate's error type.

/// Why a model could not be fitted or loaded. A bad source is no error: it gets a
/// [`Status`](crate::Status).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A method's name is not known.
    #[error("unknown method `{0}`: choose from {names}", names = crate::Method::names())]
    UnknownMethod(String),
}
