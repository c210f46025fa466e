//! Unit strings as archives write them, and conversions from them.

mod grammar;
mod symbols;

use std::f64::consts::{LN_10, LOG10_E};
use std::fmt;
use std::str::FromStr;

use crate::Error;
use symbols::Measure;

/// What a value measures. Each kind has one standard unit, which [`Unit::conversion`] leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// f_nu in Jy. Maggies are taken as AB.
    FluxDensity,
    /// erg/s/cm^2.
    EnergyFlux,
    /// Degrees. Hours count as 15 degrees.
    Angle,
    /// cm^-2.
    ColumnDensity,
    /// Counts per second.
    CountRate,
    /// erg/s.
    Luminosity,
    /// Solar masses.
    Mass,
    /// Angstrom.
    Wavelength,
    /// Mpc.
    Distance,
    /// km/s.
    Speed,
    /// A pure number, such as 0.01 for `%`.
    Number,
    /// keV.
    Energy,
    /// Hz.
    Frequency,
    /// cm^2.
    Area,
    /// Seconds.
    Time,
}

impl Kind {
    fn name_and_standard_unit(self) -> (&'static str, &'static str) {
        match self {
            Self::FluxDensity => ("flux density", "Jy"),
            Self::EnergyFlux => ("energy flux", "erg/s/cm2"),
            Self::Angle => ("angle", "deg"),
            Self::ColumnDensity => ("column density", "cm-2"),
            Self::CountRate => ("count rate", "count/s"),
            Self::Luminosity => ("luminosity", "erg/s"),
            Self::Mass => ("mass", "solMass"),
            Self::Wavelength => ("wavelength", "Angstrom"),
            Self::Distance => ("distance", "Mpc"),
            Self::Speed => ("speed", "km/s"),
            Self::Number => ("pure number", "1"),
            Self::Energy => ("energy", "keV"),
            Self::Frequency => ("frequency", "Hz"),
            Self::Area => ("area", "cm2"),
            Self::Time => ("time", "s"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, unit) = self.name_and_standard_unit();
        write!(f, "{name} (such as {unit})")
    }
}

/// The system that a magnitude's unit names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MagnitudeSystem {
    /// `mag(AB)`, `ABmag`, `AB`.
    Ab,
    /// `mag(Vega)`, `vegamag`, `Vega`.
    Vega,
    /// Plain `mag`.
    Unstated,
}

/// Takes values in some unit to the standard unit of their [`Kind`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Conversion {
    factor: f64,
    /// For a logarithmic unit, the dex that one of its steps spans.
    dex_per_step: Option<f64>,
}

impl Conversion {
    /// The conversion that changes nothing.
    pub const IDENTITY: Self = Self {
        factor: 1.0,
        dex_per_step: None,
    };

    /// The linear value in the standard unit.
    pub fn value(&self, written: f64) -> f64 {
        match self.dex_per_step {
            None => written * self.factor,
            Some(dex) => 10f64.powf(written * dex) * self.factor,
        }
    }

    /// log10 of the value in the standard unit.
    pub fn log_value(&self, written: f64) -> f64 {
        match self.dex_per_step {
            None => (written * self.factor).log10(),
            Some(dex) => written * dex + self.factor.log10(),
        }
    }

    /// The linear error in the standard unit, from a value and its error in the written unit.
    pub fn error(&self, written: f64, written_error: f64) -> f64 {
        match self.dex_per_step {
            None => written_error * self.factor,
            Some(dex) => self.value(written) * LN_10 * dex * written_error,
        }
    }

    /// The size of the written unit (of the logarithm's argument, if it is one) in standard units.
    pub fn factor(&self) -> f64 {
        self.factor
    }

    /// Whether the written values are logarithms.
    pub fn is_log(&self) -> bool {
        self.dex_per_step.is_some()
    }
}

/// A unit string in FITS, VOUnit, CDS or astropy spelling, with any scale factor.
///
/// `[...]`, `log(...)`, `dex(...)` and `ln(...)` mark logarithms. An empty string, `-` and `---`
/// are dimensionless. Case matters only where it must (`mJy` and `MJy`).
#[derive(Debug, Clone, PartialEq)]
pub struct Unit {
    text: String,
    meaning: Meaning,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Meaning {
    /// With its size in magnitudes.
    Magnitude(MagnitudeSystem, f64),
    Physical(Measure, Option<f64>),
}

impl FromStr for Unit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_owned();
        match magnitude(&text).or_else(|| physical(&text)) {
            Some(meaning) => Ok(Self { text, meaning }),
            None => Err(Error::UnknownUnit(text)),
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Unit {
    /// The conversion to the standard unit of `kind`, or an error if this measures something else.
    pub fn conversion(&self, kind: Kind) -> Result<Conversion, Error> {
        let wrong = || Error::WrongUnit {
            unit: self.text.clone(),
            wanted: kind,
        };
        let Meaning::Physical(mut measure, dex_per_step) = self.meaning else {
            return Err(wrong());
        };
        if kind == Kind::Angle && measure == symbols::HOUR {
            measure = symbols::HOUR_ANGLE;
        }
        let standard = grammar::parse(kind.name_and_standard_unit().1).ok_or_else(wrong)?;
        let factor = measure.in_units_of(standard).ok_or_else(wrong)?;
        Ok(Conversion {
            factor,
            dex_per_step,
        })
    }

    /// The magnitude system, if this is a magnitude.
    pub fn magnitude(&self) -> Option<MagnitudeSystem> {
        match self.meaning {
            Meaning::Magnitude(system, _) => Some(system),
            Meaning::Physical(..) => None,
        }
    }

    /// How many magnitudes this is: 0.001 for `mmag`.
    pub fn magnitudes(&self) -> Option<f64> {
        match self.meaning {
            Meaning::Magnitude(_, size) => Some(size),
            Meaning::Physical(..) => None,
        }
    }

    /// Whether values in this unit are logarithms.
    pub fn is_log(&self) -> bool {
        matches!(self.meaning, Meaning::Physical(_, Some(_)))
    }

    /// The share of its value that an error of 1 stands for, if errors in this unit are relative:
    /// per cents, magnitudes and logarithms.
    pub fn relative_size(&self) -> Option<f64> {
        match self.meaning {
            Meaning::Magnitude(_, size) => Some(0.4 * LN_10 * size),
            Meaning::Physical(_, Some(dex)) => Some(LN_10 * dex),
            Meaning::Physical(..) => ["%", "percent"].contains(&&*self.text).then_some(0.01),
        }
    }

    /// Whether this says nothing of what is measured, as a blank, `---` or a bare `dex` does.
    pub fn is_dimensionless(&self) -> bool {
        matches!(self.meaning, Meaning::Physical(Measure::ONE, _))
    }
}

fn magnitude(text: &str) -> Option<Meaning> {
    let scaled = || {
        let (before, rest) = text.split_at(text.find("mag")?);
        let before = before.trim_start_matches('[');
        let size = symbols::prefix(before)
            .or_else(|| grammar::parse(before)?.in_units_of(Measure::ONE))?;
        Some((magnitude_system(rest)?, size))
    };
    let whole = magnitude_system(text).map(|system| (system, 1.0));
    let (system, size) = whole.or_else(scaled)?;
    Some(Meaning::Magnitude(system, size))
}

fn magnitude_system(text: &str) -> Option<MagnitudeSystem> {
    let letters = text
        .to_ascii_lowercase()
        .replace([' ', '_', '-', '(', ')', '[', ']'], "");
    let rest = ["magnitudes", "magnitude", "mags", "mag"]
        .iter()
        .find_map(|word| letters.strip_prefix(word).or(letters.strip_suffix(word)));
    match (rest, rest.unwrap_or(&letters)) {
        (_, "ab") => Some(MagnitudeSystem::Ab),
        (_, "vega") => Some(MagnitudeSystem::Vega),
        (Some(""), _) => Some(MagnitudeSystem::Unstated),
        _ => None,
    }
}

fn physical(text: &str) -> Option<Meaning> {
    let lower = text.to_ascii_lowercase();
    let logarithm = [("log10", 1.0), ("log", 1.0), ("dex", 1.0), ("ln", LOG10_E)]
        .into_iter()
        .find(|(word, _)| lower.starts_with(word));
    let (text, dex) = logarithm.map_or((text, None), |(word, dex)| {
        (text[word.len()..].trim(), Some(dex))
    });
    let Some(inner) = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    else {
        return Some(Meaning::Physical(grammar::parse(text)?, dex));
    };
    let measure = grammar::parse(inner)?;
    // Nobody tabulates the logarithm of a position: `[deg]` only sets the unit apart.
    let is_plain_angle = measure.is_angle() && inner.starts_with(char::is_alphabetic);
    Some(Meaning::Physical(
        measure,
        dex.or((!is_plain_angle).then_some(1.0)),
    ))
}

#[cfg(test)]
mod tests;
