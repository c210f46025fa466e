//! Quantities that are typed with their unit, and printed the way they were typed.

use std::fmt;
use std::str::FromStr;

use crate::constants::{C_ANGSTROM_S, HC_KEV_ANGSTROM};
use crate::{Error, Kind, Unit};

/// A number and its unit, when `text` is a finite number followed by one plain unit name.
fn number_and_unit(text: &str) -> Option<(f64, Unit)> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.');
    let value = number
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())?;
    let unit = text[number.len()..].trim();
    (!unit.contains(['[', '('])).then_some((value, unit.parse().ok()?))
}

/// The value in the first of `units` (name, size) that is not larger than it, to 12 digits.
fn write_in_units(f: &mut fmt::Formatter<'_>, value: f64, units: &[(&str, f64)]) -> fmt::Result {
    let fitting = units.iter().find(|unit| value >= unit.1 * (1.0 - 1e-12));
    let (name, size) = fitting.unwrap_or(&units[units.len() - 1]);
    let rounded: f64 = format!("{:.11e}", value / size)
        .parse()
        .map_err(|_| fmt::Error)?;
    if rounded < 1e7 {
        write!(f, "{rounded}{name}")
    } else {
        write!(f, "{rounded:e}{name}")
    }
}

/// Serde through `Display` and `FromStr`. A bare number is told that it needs a unit.
macro_rules! serde_as_text {
    ($type:ty, $example:literal) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Text;
                impl serde::de::Visitor<'_> for Text {
                    type Value = $type;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        write!(f, "text with a unit, such as \"{}\"", $example)
                    }

                    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<$type, E> {
                        text.parse().map_err(E::custom)
                    }
                }
                deserializer.deserialize_str(Text)
            }
        }
    };
}

/// An angular distance from 0 to 180 degrees, written `2.6arcsec`, `1.5arcmin`, `0.1deg` or `200mas`.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Angle {
    arcsec: f64,
}

impl Angle {
    /// The angle in arcseconds.
    pub fn arcsec(self) -> f64 {
        self.arcsec
    }
}

impl FromStr for Angle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |advice| Error::unreadable(text, "an angle", advice);
        let arcsec = number_and_unit(text)
            .and_then(|(value, unit)| {
                Some(value * (unit.conversion(Kind::Angle).ok()?.factor() * 3600.0))
            })
            .ok_or_else(|| {
                refuse("write a number with a unit, such as 2.6arcsec, 1arcmin or 0.1deg")
            })?;
        if !(0.0..=180.0 * 3600.0).contains(&arcsec) {
            return Err(refuse("it must lie between 0 and 180deg"));
        }
        Ok(Self { arcsec })
    }
}

impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = |size: f64| {
            if self.arcsec % (size / 2.0) == 0.0 {
                size
            } else {
                f64::INFINITY
            }
        };
        write_in_units(
            f,
            self.arcsec,
            &[
                ("deg", whole(3600.0)),
                ("arcmin", whole(60.0)),
                ("arcsec", 1.0),
            ],
        )
    }
}

serde_as_text!(Angle, "2.6arcsec");

/// A place in the spectrum, written as a wavelength, an energy or a frequency: `4um`, `1450A`,
/// `10keV`, `3e14Hz`. Those of longer wavelength compare as greater.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Spectral {
    angstrom: f64,
}

impl Spectral {
    /// The place with this wavelength in Angstrom.
    pub const fn from_angstrom(angstrom: f64) -> Self {
        Self { angstrom }
    }

    /// The place with this photon energy in keV.
    pub const fn from_kev(kev: f64) -> Self {
        Self::from_angstrom(HC_KEV_ANGSTROM / kev)
    }

    /// The place with this frequency in Hz.
    pub const fn from_hz(hz: f64) -> Self {
        Self::from_angstrom(C_ANGSTROM_S / hz)
    }

    /// The wavelength in Angstrom.
    pub const fn angstrom(self) -> f64 {
        self.angstrom
    }

    /// The photon energy in keV.
    pub const fn kev(self) -> f64 {
        HC_KEV_ANGSTROM / self.angstrom
    }
}

impl FromStr for Spectral {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let place = number_and_unit(text).and_then(|(value, unit)| {
            let as_kind = |kind| unit.conversion(kind).ok().map(|to| to.value(value));
            (as_kind(Kind::Wavelength).map(Self::from_angstrom))
                .or_else(|| as_kind(Kind::Energy).map(Self::from_kev))
                .or_else(|| as_kind(Kind::Frequency).map(Self::from_hz))
        });
        place
            .filter(|place| place.angstrom.is_normal() && place.angstrom > 0.0)
            .ok_or_else(|| {
                let advice =
                    "write a positive number with a unit, such as 4um, 1450A, 10keV or 3e14Hz";
                Error::unreadable(text, "a wavelength, energy or frequency", advice)
            })
    }
}

impl fmt::Display for Spectral {
    /// X-rays, from 0.1 keV, in keV; anything redder as a wavelength.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self <= Self::from_kev(0.1) {
            write_in_units(f, self.kev(), &[("keV", 1.0)])
        } else {
            write_in_units(f, self.angstrom, &[("um", 1e4), ("A", 1.0)])
        }
    }
}

serde_as_text!(Spectral, "4um");

/// A stretch of the spectrum, written with its ends in either order: `1um:10keV`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SpectralRange {
    red: Spectral,
    blue: Spectral,
}

impl SpectralRange {
    /// The range between two places, in either order.
    pub const fn between(a: Spectral, b: Spectral) -> Self {
        if a.angstrom > b.angstrom {
            Self { red: a, blue: b }
        } else {
            Self { red: b, blue: a }
        }
    }

    /// The end of long wavelength and low energy.
    pub const fn red(self) -> Spectral {
        self.red
    }

    /// The end of short wavelength and high energy.
    pub const fn blue(self) -> Spectral {
        self.blue
    }
}

impl FromStr for SpectralRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |advice| Error::unreadable(text, "a spectral range", advice);
        let (a, b) = (text.split_once(':'))
            .ok_or_else(|| refuse("write two ends with a colon between, such as 1um:10keV"))?;
        let range = Self::between(a.parse()?, b.parse()?);
        if range.red == range.blue {
            return Err(refuse("its two ends are the same"));
        }
        Ok(range)
    }
}

impl fmt::Display for SpectralRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.red, self.blue)
    }
}

serde_as_text!(SpectralRange, "1um:10keV");

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn angles_need_a_unit() {
        for (text, arcsec) in [
            ("2.6arcsec", 2.6),
            ("1.5 arcmin", 90.0),
            ("1e-3deg", 3.6),
            ("2\"", 2.0),
        ] {
            assert_relative_eq!(
                text.parse::<Angle>().unwrap().arcsec(),
                arcsec,
                max_relative = 1e-14
            );
        }
        for text in [
            "2.6",
            "arcsec",
            "-1arcsec",
            "2um",
            "181deg",
            "nanarcsec",
            "1,5arcsec",
            "",
        ] {
            assert!(text.parse::<Angle>().is_err(), "{text}");
        }
        let refusal = serde_json::from_str::<Angle>("2.6")
            .unwrap_err()
            .to_string();
        assert!(refusal.contains("2.6arcsec"), "{refusal}");
    }

    #[test]
    fn wavelengths_energies_and_frequencies_meet() {
        let angstrom = |text: &str| text.parse::<Spectral>().unwrap().angstrom();
        assert_eq!(angstrom("4um"), 40_000.0);
        assert_eq!(angstrom("145 nm"), 1450.0);
        assert_relative_eq!(angstrom("10keV"), 1.239_841_98, max_relative = 1e-8);
        assert_relative_eq!(angstrom("13.6eV"), 911.648, max_relative = 1e-6);
        assert_relative_eq!(angstrom("2.99792458e14Hz"), 1e4, max_relative = 1e-14);
        for text in ["4", "0keV", "-1um", "4deg"] {
            assert!(text.parse::<Spectral>().is_err(), "{text}");
        }
    }

    #[test]
    fn quantities_print_as_they_are_typed() {
        for text in ["2.6arcsec", "0.2arcsec", "61arcsec", "1.5arcmin", "2deg"] {
            assert_eq!(text.parse::<Angle>().unwrap().to_string(), text);
        }
        for text in ["\"1um:10keV\"", "\"1450A:0.2keV\"", "\"4um:912A\""] {
            let range: SpectralRange = serde_json::from_str(text).unwrap();
            assert_eq!(serde_json::to_string(&range).unwrap(), text);
        }
        assert_eq!("10keV:1um".parse::<SpectralRange>(), "1um:10keV".parse());
        assert!("1um:10000A".parse::<SpectralRange>().is_err());
    }
}
