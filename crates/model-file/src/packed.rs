//! Stores a large `Vec<i16>` as one run of little-endian bytes, which loads at the speed of a copy.
//!
//! Use it as `#[serde(with = "model_file::packed")]`.

use serde::{Deserialize, Deserializer, Serializer, de::Error};

/// Writes the values as bytes.
pub fn serialize<S: Serializer>(values: &[i16], output: S) -> Result<S::Ok, S::Error> {
    let bytes: Vec<u8> = values.iter().flat_map(|v| v.to_le_bytes()).collect();
    output.serialize_bytes(&bytes)
}

/// Reads what [`serialize`] wrote.
pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<i16>, D::Error> {
    unpack(<&[u8]>::deserialize(input)?)
        .ok_or_else(|| D::Error::custom("an array ends inside a number"))
}

fn unpack(bytes: &[u8]) -> Option<Vec<i16>> {
    let (words, rest) = bytes.as_chunks();
    rest.is_empty()
        .then(|| words.iter().map(|word| i16::from_le_bytes(*word)).collect())
}
