//! What the user, or a preset, says of bands whose system neither a name nor a unit gives.

use std::str::FromStr;

use quantities::{Kind, Unit};
use serde::Deserialize;
use spelling::{name_key, suggest};

use crate::{Error, System};

/// The system of the bands that state none.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Convention {
    /// One for all.
    All(System),
    /// Flux densities in a unit of this many janskys.
    Janskys(f64),
    /// Vega magnitudes, but for GALEX's and a set of ugriz, which are published only in AB.
    Vega,
    /// AB magnitudes, but for WISE's.
    WiseVega,
}

impl FromStr for Convention {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let plain = System::SUFFIXES.into_iter();
        let plain = plain.filter(|(_, system)| !matches!(system, System::Mag | System::Vega));
        let all = plain.map(|(name, system)| (name, Self::All(system)));
        let mut all = all.chain([("vega", Self::Vega), ("wise-vega", Self::WiseVega)]);
        let hint = suggest(word, all.clone().map(|(name, _)| name));
        let found = all.find(|(name, _)| *name == name_key(word).replace('_', "-"));
        let by_unit = || {
            word.parse::<Unit>()
                .ok()?
                .conversion(Kind::FluxDensity)
                .ok()
        };
        let found = found.map(|(_, convention)| convention).or_else(|| {
            let unit = by_unit().filter(|unit| !unit.is_log())?;
            Some(Self::Janskys(unit.factor()))
        });
        found.ok_or_else(|| Error::Missing(format!("there is no system `{word}`; {hint}")))
    }
}

impl TryFrom<String> for Convention {
    type Error = Error;

    fn try_from(word: String) -> Result<Self, Error> {
        word.parse()
    }
}

impl Convention {
    /// The size of its unit, if that is none of our systems.
    pub(super) fn janskys(self) -> Option<f64> {
        match self {
            Self::Janskys(size) => Some(size),
            _ => None,
        }
    }

    /// The system of `band`. `has_ugri` says whether the table has several of those four bands.
    pub(super) fn system(self, band: &str, has_ugri: bool) -> System {
        let (instrument, filter) = band.split_once('_').unwrap_or_default();
        let is_sloan = matches!(filter, "u" | "g" | "r" | "i" | "z") || band == "ps1_y";
        let is_always_ab = instrument == "galex"
            || (has_ugri && is_sloan && !matches!(instrument, "gaia" | "uvot" | "vista"));
        match self {
            Self::All(system) => system,
            Self::Janskys(_) => System::Jy,
            Self::Vega if !is_always_ab => System::Vega,
            Self::WiseVega if instrument == "wise" => System::Vega,
            Self::Vega | Self::WiseVega => System::Ab,
        }
    }
}
