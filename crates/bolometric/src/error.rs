//! The crate's error type.

/// Why a model could not be fitted or loaded. A bad source is no error: it gets a
/// [`Status`](crate::Status).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A method's name is not known.
    #[error("unknown method `{0}`: choose from {names}", names = crate::Method::names())]
    UnknownMethod(String),
    /// Too few sources to learn the shapes of SEDs from.
    #[error(
        "{found} usable sources are too few to fit SED shapes to: at least {needed} are needed"
    )]
    TooFewSources {
        /// Sources with a redshift and two bands.
        found: usize,
        /// The least that will do.
        needed: usize,
    },
    /// The mixture over SED shapes could not be fitted.
    #[error("cannot fit the SED shapes: {0}")]
    Mixture(#[from] impute::Error),
    /// A model's prior has the wrong size or impossible numbers.
    #[error("the model's description of SED shapes is damaged")]
    DamagedPrior,
}
