//! The crate's error type.

/// Why a map could not be made or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The values do not make whole rows.
    #[error("{values} values do not make whole rows of {features} features")]
    Shape {
        /// Number of values given.
        values: usize,
        /// Features in a row.
        features: usize,
    },
    /// The lattice is empty or too large.
    #[error(
        "a map needs from 1 to {} cells, not {width} x {height}",
        crate::Lattice::MAX_CELLS
    )]
    Size {
        /// Cells along x.
        width: usize,
        /// Cells along y.
        height: usize,
    },
    /// Text does not spell a size.
    #[error("`{0}` is not a size like 45 or 40x30")]
    SizeText(String),
    /// A setting is outside its range.
    #[error("{name} must be a positive number, not {value}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// What was given.
        value: f64,
    },
    /// The weights or the scaling do not describe a map.
    #[error("the map's weights and scaling are not finite, or do not fit its size")]
    Weights,
    /// The training rows are absent or have gaps.
    #[error("a map is trained on complete rows: {0}")]
    Training(#[from] regress::Error),
}

/// The number of rows that `values` make.
pub(crate) fn count_rows(values: &[f64], features: usize) -> Result<usize, Error> {
    if features == 0 || !values.len().is_multiple_of(features) {
        return Err(Error::Shape {
            values: values.len(),
            features,
        });
    }
    Ok(values.len() / features)
}
