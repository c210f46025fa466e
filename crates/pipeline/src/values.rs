//! Forgiving forms of option values, shared by the steps.

use std::{
    any::TypeId,
    collections::BTreeMap,
    fmt::Display,
    str::FromStr,
    sync::{Mutex, PoisonError},
};

use indexmap::IndexMap;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, Error},
};
use toml::Value;

use crate::{Mistake, refuse};

/// Reads a list, or a single value as a list of one.
pub fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(from)? {
        Value::Array(items) => items,
        item => vec![item],
    };
    Value::Array(items)
        .try_into()
        .map_err(|cause: toml::de::Error| D::Error::custom(cause.message()))
}

/// Reads a list of words, or one text with commas between them, as a flag has them.
pub fn words<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let texts: Vec<String> = one_or_many(from)?;
    let words = texts
        .iter()
        .flat_map(|text| text.split(','))
        .map(str::trim)
        .filter(|word| !word.is_empty());
    words
        .map(|word| word.parse().map_err(D::Error::custom))
        .collect()
}

/// Reads a list of numbers, or one text with commas between them.
pub fn numbers<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<f64>, D::Error> {
    match Value::deserialize(from)? {
        text @ Value::String(_) => words(text),
        list => one_or_many(list),
    }
    .map_err(|cause: toml::de::Error| D::Error::custom(cause.message()))
}

/// Reads text, or a number as text.
pub fn scalar_text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    match Value::deserialize(from)? {
        Value::String(text) => Ok(text),
        number @ (Value::Integer(_) | Value::Float(_)) => Ok(number.to_string()),
        other => Err(D::Error::custom(format!(
            "expected text or a number, not {other}"
        ))),
    }
}

/// Splits a flag's `NAME=VALUE`.
pub fn pair(text: &str) -> Result<(String, String), String> {
    let (name, value) = text
        .split_once('=')
        .ok_or_else(|| format!("write `{text}` as NAME=VALUE"))?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// `#[serde(with = "pairs")]`: repeated `NAME=VALUE` flags, written in a pipeline as a table.
pub mod pairs {
    use super::*;

    /// Writes the pairs as a table.
    pub fn serialize<S: Serializer>(pairs: &[(String, String)], to: S) -> Result<S::Ok, S::Error> {
        pairs
            .iter()
            .cloned()
            .collect::<IndexMap<_, _>>()
            .serialize(to)
    }

    /// Reads a table, or one or more `NAME=VALUE`.
    pub fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<(String, String)>, D::Error> {
        match Value::deserialize(from)? {
            Value::Table(table) => table
                .into_iter()
                .map(|(name, value)| Ok((name, scalar_text(value)?)))
                .collect::<Result<_, toml::de::Error>>()
                .map_err(|cause| D::Error::custom(cause.message())),
            list => {
                let texts: Vec<String> =
                    one_or_many(list).map_err(|cause| D::Error::custom(cause.message()))?;
                texts
                    .iter()
                    .map(|text| pair(text).map_err(D::Error::custom))
                    .collect()
            }
        }
    }
}

/// The one of `choices` whose label is `word`, in any letter case.
pub fn choose<T: Copy>(
    word: &str,
    choices: &[T],
    label: fn(T) -> &'static str,
) -> Result<T, String> {
    choices
        .iter()
        .copied()
        .find(|&choice| label(choice).eq_ignore_ascii_case(word.trim()))
        .ok_or_else(|| {
            let hint = spelling::suggest(word, choices.iter().map(|&choice| label(choice)));
            format!("`{word}` is not one of the choices; {hint}")
        })
}

/// The options that an empty command line gives, so that defaults are written once, on the flags.
pub fn flag_defaults<O: clap::Args + 'static>() -> O {
    // Parsing takes a good part of a call from Python for one source, so it is done once.
    static PARSED: Mutex<BTreeMap<TypeId, clap::ArgMatches>> = Mutex::new(BTreeMap::new());
    let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    let matches = parsed.entry(TypeId::of::<O>()).or_insert_with(|| {
        let flags = O::augment_args(clap::Command::new("defaults"));
        flags
            .mut_args(|flag| flag.required(false))
            .get_matches_from([""])
    });
    O::from_arg_matches(matches).expect("every flag is optional or has a default")
}

/// Implements `Default` for an options struct as [`flag_defaults`].
#[macro_export]
macro_rules! default_from_flags {
    ($options:ty) => {
        impl Default for $options {
            fn default() -> Self {
                $crate::values::flag_defaults()
            }
        }
    };
}

/// An option's name as the structs spell it: `Already-Corrected` is `already_corrected`.
pub(crate) fn option_key(name: &str) -> String {
    spelling::name_key(name).replace('-', "_")
}

/// Fails if one of the options that are `given` has no use, for the `reason` stated.
pub fn unused(given: &[(&str, bool)], reason: &str) -> Result<(), Mistake> {
    match given.iter().find(|(_, given)| *given) {
        Some((key, _)) => refuse!(key, "it has no use {reason}"),
        None => Ok(()),
    }
}
