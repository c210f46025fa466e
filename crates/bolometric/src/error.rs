//! The crate's error type.

/// Why a model could not be fitted or loaded. A bad source is no error: it gets a
/// [`Status`](crate::Status).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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
    /// A bolometric correction's name is not known.
    #[error("unknown bolometric correction `{0}`: choose from {names}", names = crate::CorrectionChoice::names())]
    UnknownCorrection(String),
    /// The bytes are not a whole model of this kind.
    #[error(transparent)]
    File(#[from] model_file::Error),
    /// Too few sources have a luminosity to learn from.
    #[error(
        "the sample is too small: {labelled} distinct sources have a label, and at least {least} are needed"
    )]
    TooFewLabels {
        /// Sources with a label.
        labelled: usize,
        /// The least that will do.
        least: usize,
    },
    /// One side of the split has too few labelled sources.
    #[error(
        "the split leaves {train} labelled sources to fit and {test} to test, where at least {least_train} and {least_test} are needed"
    )]
    LopsidedSplit {
        /// Labelled sources to fit.
        train: usize,
        /// Labelled sources to test.
        test: usize,
        /// The least to fit.
        least_train: usize,
        /// The least to test.
        least_test: usize,
    },
    /// The map asked for is too small or too large.
    #[error("a map must have from 4 to {most} cells, not {width} x {height}")]
    MapSize {
        /// Cells along x.
        width: usize,
        /// Cells along y.
        height: usize,
        /// The most cells.
        most: usize,
    },
    /// The number of neighbours is out of range.
    #[error("the number of neighbours must be from 1 to {most}, not {0}", most = crate::SedMap::MAX_NEIGHBOURS)]
    Neighbours(usize),
    /// The map could not be trained.
    #[error(transparent)]
    Map(#[from] som::Error),
    /// A regression or the split failed.
    #[error(transparent)]
    Regression(#[from] regress::Error),
}
