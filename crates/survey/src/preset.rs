//! Survey presets: each file of `presets/` says how one catalogue names and marks its columns.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, de::Error as _};
use spelling::{name_key, suggest};

use crate::{Convention, Error, Kind, Result, rule::Rule, vocabulary::Meaning};

static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let files: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/presets.rs"));
    files
        .iter()
        .map(|(name, text)| Preset::parse(name, text))
        .collect()
});

/// Names that many catalogues share. They apply to every table, after the surveys' own.
pub(crate) static COMMON: LazyLock<Preset> =
    LazyLock::new(|| Preset::parse("common", include_str!("common.toml")));

/// How one catalogue names and marks its columns.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    /// The name that `--survey` takes: the file's stem.
    #[serde(skip)]
    pub name: &'static str,
    /// The catalogue and its paper.
    pub title: String,
    /// A table that has every column of one of these sets is taken for this survey.
    #[serde(default)]
    pub(crate) recognise: Vec<Vec<String>>,
    /// Values that mean "missing" in all of this survey's columns.
    #[serde(default)]
    pub(crate) nulls: Vec<f64>,
    /// The survey's photometry is already corrected for Galactic extinction.
    #[serde(default)]
    pub(crate) dereddened: bool,
    /// Quantities that are not to be read, though the table has them under our names.
    #[serde(default)]
    pub(crate) ignore: Vec<String>,
    /// The system of every other column that is named like a band, as `--photometry` takes it.
    pub(crate) photometry: Option<Convention>,
    #[serde(deserialize_with = "specs")]
    pub(crate) columns: IndexMap<String, Spec>,
}

impl Preset {
    fn parse(name: &'static str, text: &str) -> Self {
        let preset =
            toml::from_str(text).unwrap_or_else(|cause| panic!("built-in preset {name}: {cause}"));
        Self { name, ..preset }
    }

    /// How the preset reads the quantity `stem`, if it would take it from the column `theirs`.
    pub(crate) fn spec_of(&self, stem: &str, theirs: &str) -> Option<(Kind, &Spec)> {
        let from_there = self.columns.iter().filter(|(_, spec)| {
            spec.from
                .0
                .iter()
                .any(|name| name_key(name) == name_key(theirs))
        });
        let mut meanings = from_there.map(|(ours, spec)| (Meaning::of_preset(ours), spec));
        meanings
            .find(|(meaning, _)| meaning.stem == stem)
            .map(|(meaning, spec)| (meaning.kind, spec))
    }

    /// Every built-in preset, in order of name.
    pub fn all() -> &'static [Self] {
        &PRESETS
    }

    /// The preset of this name, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self> {
        PRESETS
            .iter()
            .find(|preset| preset.name == name_key(name))
            .ok_or_else(|| Error::UnknownSurvey {
                name: name.to_owned(),
                hint: suggest(name, PRESETS.iter().map(|preset| preset.name)),
            })
    }
}

/// The names under which a column may appear; the first that the table has is used.
/// `NAME[2]` is an element of a vector column, counted from 0.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(from = "OneOrMany")]
pub(crate) struct Names(pub(crate) Vec<String>);

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Names {
    fn from(names: OneOrMany) -> Self {
        match names {
            OneOrMany::One(name) => Self(vec![name]),
            OneOrMany::Many(names) => Self(names),
        }
    }
}

/// Where one of our columns comes from. Any part but `from` and `plus` is skipped if the table lacks it.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spec {
    pub(crate) from: Names,
    /// The unit, where the file states none that we know.
    pub(crate) unit: Option<String>,
    /// A factor that gives our unit. With it, units in the file are not looked at.
    pub(crate) scale: Option<f64>,
    /// A factor for numbers that are too small to be in our unit already.
    pub(crate) small_scale: Option<f64>,
    /// Another column and its weight, to be added before scaling. The table must have it.
    pub(crate) plus: Option<(Names, f64)>,
    /// A number to add after scaling.
    pub(crate) offset: f64,
    /// The column holds log10 of the quantity.
    pub(crate) log: bool,
    /// The one-sigma error.
    pub(crate) error: Names,
    /// The inverse variance. A row where it is not positive has no measurement.
    pub(crate) ivar: Names,
    /// For a magnitude, the signal-to-noise ratio of its flux.
    pub(crate) snr: Names,
    /// The ends of an interval; the error is half its width.
    pub(crate) bounds: Option<[Names; 2]>,
    /// The errors below and above, of either sign; the error is their mean size.
    pub(crate) errors: Option<[Names; 2]>,
    /// The counts behind a flux and their error, which give the flux's if nothing else does.
    pub(crate) counts: Option<[Names; 2]>,
    /// A factor that makes the error one sigma, such as 0.608 for 90 %.
    pub(crate) error_scale: Option<f64>,
    /// The upper limit of a row without a value.
    pub(crate) limit: Names,
    /// Values that mean "missing" in this column.
    pub(crate) nulls: Vec<f64>,
    /// A row that fails one of these has no measurement.
    pub(crate) keep: Vec<Rule>,
    /// The value of a row that passes one of these is an upper limit.
    pub(crate) limit_if: Vec<Rule>,
    /// Use this even if the table has a column of our own name.
    pub(crate) prefer: bool,
    /// The spectrum with which the survey turned a count rate into this flux.
    pub(crate) assumes: Option<AssumedSpectrum>,
}

impl Spec {
    /// Every list of column names in it.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Names> {
        let pairs = [&self.bounds, &self.errors, &self.counts]
            .into_iter()
            .flatten()
            .flatten();
        let rules = self
            .keep
            .iter()
            .chain(&self.limit_if)
            .map(|rule| &rule.column);
        let plus = self.plus.iter().map(|(names, _)| names);
        [&self.from, &self.error, &self.ivar, &self.snr, &self.limit]
            .into_iter()
            .chain(pairs)
            .chain(rules)
            .chain(plus)
    }
}

/// The absorbed power law with which a survey turns count rates into fluxes.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AssumedSpectrum {
    /// The photon index.
    pub photon_index: f64,
    /// The column density in cm^-2, or `None` for the Galactic one at each source.
    pub nh: Option<f64>,
}

/// Reads `ours = "THEIRS"` and `ours = ["THEIRS", ...]` as short for `ours = { from = ... }`.
fn specs<'de, D: Deserializer<'de>>(from: D) -> Result<IndexMap<String, Spec>, D::Error> {
    let spec = |(name, value): (String, toml::Value)| {
        let spec = match value {
            toml::Value::Table(table) => table.try_into(),
            names => names.try_into().map(|from| Spec {
                from,
                ..Spec::default()
            }),
        };
        let spec = spec.map_err(|cause| D::Error::custom(format!("{name}: {cause}")))?;
        Ok((name, spec))
    };
    toml::Table::deserialize(from)?
        .into_iter()
        .map(spec)
        .collect()
}
