//! The errors of this crate.

/// Why a catalogue cannot be used, or a model cannot be fitted or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The edges of a census's bins are not usable.
    #[error("give from 2 to {} rising edges, from {least} to {most}", crate::census::MOST_BINS + 1)]
    BadBins {
        /// The setting.
        name: &'static str,
        /// The lowest edge allowed.
        least: f64,
        /// The highest.
        most: f64,
    },
    /// A survey's curve of area against flux is not usable.
    #[error("this is no curve of area against flux: {0}")]
    BadCurve(&'static str),
    /// A measurement's band lies outside its instrument's range.
    #[error("`{name}`: {cause}")]
    Band {
        /// The measurement.
        name: String,
        /// What is wrong with its band.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// More kinds of measurement than one source may have.
    #[error("{0} kinds of measurement were given, and at most {max} can be combined", max = crate::MAX_OBSERVABLES)]
    TooManyObservables(usize),
    /// A prior that cannot be read.
    #[error(
        "`{0}` is not a prior; give `population`, `trained`, `flat`, or four positive shares of unobscured, \
         obscured, Compton-thin and Compton-thick sources, such as `0.3,0.2,0.25,0.25`"
    )]
    BadPrior(String),
    /// A label that is no logarithm of a column density.
    #[error("row {row} has the label {value}, but labels are log10 of N_H in cm^-2, from 17 to 27")]
    BadLabel {
        /// The row, counted from 1.
        row: usize,
        /// Its label.
        value: f64,
    },
    /// Too few rows have both a label and measurements.
    #[error("{rows} rows have a label and the measurements needed, and the fit needs {needed}")]
    TooFewRows {
        /// Usable rows.
        rows: usize,
        /// The fewest that will do.
        needed: usize,
    },
    /// A feature that no training row has.
    #[error("no labelled row has the feature `{0}`")]
    EmptyFeature(String),
    /// A setting outside its range.
    #[error("{name} is {value}, but must be {allowed}")]
    BadSetting {
        /// The setting.
        name: &'static str,
        /// Its value.
        value: f64,
        /// Its range.
        allowed: &'static str,
    },
    /// A method that the model was not trained for.
    #[error(
        "the model was not trained for the `{0}` method; train it for that, or choose its own method"
    )]
    MethodNotInModel(&'static str),
    /// A large negative stand-in works only in a regression that was trained with it.
    #[error(
        "gaps cannot be filled by `{asked}` in a regression trained with `{trained}`; train one with `{asked}`"
    )]
    UntrainedTreatment {
        /// The treatment asked for.
        asked: &'static str,
        /// The model's own.
        trained: &'static str,
    },
    /// A model file whose parameters make no sense.
    #[error("the model is damaged: {0} is out of range; train it again")]
    DamagedModel(&'static str),
    /// A model file that cannot be read.
    #[error(transparent)]
    ModelFile(#[from] model_file::Error),
    /// A least-squares fit or a split that cannot be made.
    #[error(transparent)]
    Regress(#[from] regress::Error),
}
