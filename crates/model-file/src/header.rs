//! What a model file says about itself.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};
use sha2::{Digest, Sha256};

/// A kind of model, with the version of its parameters that the code writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    /// The job that the model does, such as `lbol`.
    pub name: &'static str,
    /// Files up to this version are read, and later ones refused.
    pub version: u32,
}

/// The readable part of a model file. It holds no date, so that the same fit gives the same bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The job that the model does.
    pub kind: String,
    /// Version of the parameters' layout.
    pub version: u32,
    /// The release that wrote the file.
    #[serde(default)]
    pub written_by: String,
    /// The settings of the fit, by name.
    #[serde(default)]
    pub settings: IndexMap<String, String>,
    /// What the model was fitted to.
    #[serde(default)]
    pub training: TrainingData,
    /// Scores by name. One that is not finite is stored as `null` and read as NaN.
    #[serde(default, deserialize_with = "null_as_nan")]
    pub scores: IndexMap<String, f64>,
}

impl Header {
    /// A header without settings or scores.
    pub fn new(kind: Kind, training: TrainingData) -> Self {
        Self {
            kind: kind.name.to_owned(),
            version: kind.version,
            written_by: concat!("agnometer ", env!("CARGO_PKG_VERSION")).to_owned(),
            settings: IndexMap::new(),
            training,
            scores: IndexMap::new(),
        }
    }

    /// Records a setting.
    pub fn with_setting(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.settings.insert(name.into(), value.to_string());
        self
    }

    /// Records a score.
    pub fn with_score(mut self, name: impl Into<String>, value: f64) -> Self {
        self.scores.insert(name.into(), value);
        self
    }
}

/// The data that a model was fitted to.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrainingData {
    /// Where the rows came from, and whether they are real, forward-modelled or simulated.
    pub description: String,
    /// Rows used in the fit.
    pub rows: u64,
    /// [`checksum`] of the numbers that were fitted.
    pub sha256: String,
}

/// SHA-256, in hexadecimal, of numbers as little-endian doubles. All NaNs count as the same value.
///
/// Unlike a file's checksum, it does not change with the format that the table was stored in.
pub fn checksum(values: impl IntoIterator<Item = f64>) -> String {
    let mut hash = Sha256::new();
    for value in values {
        hash.update(if value.is_nan() { f64::NAN } else { value }.to_le_bytes());
    }
    let digest = hash.finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn null_as_nan<'de, D: Deserializer<'de>>(input: D) -> Result<IndexMap<String, f64>, D::Error> {
    Ok(IndexMap::<String, Option<f64>>::deserialize(input)?
        .into_iter()
        .map(|(name, value)| (name, value.unwrap_or(f64::NAN)))
        .collect())
}
