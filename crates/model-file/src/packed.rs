//! Stores a large `Vec<f32>` as one run of little-endian bytes, which loads at the speed of a copy.
//!
//! Use it as `#[serde(with = "model_file::packed")]`.

use serde::{Deserialize, Deserializer, Serializer, de::Error};

/// Writes the values as bytes.
pub fn serialize<S: Serializer>(values: &[f32], output: S) -> Result<S::Ok, S::Error> {
    let bytes: Vec<u8> = values.iter().flat_map(|v| v.to_le_bytes()).collect();
    output.serialize_bytes(&bytes)
}

/// Reads what [`serialize`] wrote.
pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<f32>, D::Error> {
    match <&[u8]>::deserialize(input)?.as_chunks() {
        (words, []) => Ok(words.iter().map(|word| f32::from_le_bytes(*word)).collect()),
        _ => Err(D::Error::custom("an array ends inside a number")),
    }
}
