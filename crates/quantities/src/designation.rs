//! Positions spelled out in IAU source names.

use crate::Position;
use crate::position::MINUS_SIGNS;

/// The J2000 position in a name such as `SDSS J122906.69+020308.5`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Designation {
    /// The position as written. Names truncate, so the source lies up to one step beyond it.
    pub position: Position,
    /// The larger of the two coordinates' last-digit steps, on the sky.
    pub precision_arcsec: f64,
}

impl Designation {
    /// Reads `Jhhmmss.ss+ddmmss.s` and its shorter forms, 2MASS's form without decimal points, and
    /// decimal degrees (`PSO J187.2779+02.0524`), after any acronym.
    ///
    /// The `J` may be missing only from a name that goes down to fractions of a second, since
    /// short names without it (`PKS 1226+023`) are in B1950. Any other name gives `None`.
    pub fn parse(name: &str) -> Option<Self> {
        let is_numeral = |c: char| c.is_ascii_digit() || c == '.';
        name.rmatch_indices(|c| c == '+' || MINUS_SIGNS.contains(&c))
            .find_map(|(at, sign)| {
                let acronym = name[..at].trim_end_matches(is_numeral);
                let after = &name[at + sign.len()..];
                let dec = &after[..after.find(|c| !is_numeral(c)).unwrap_or(after.len())];
                let ra = &name[acronym.len()..at];
                let is_j2000 = acronym.trim_end().ends_with(['J', 'j'])
                    || (ra.find('.') == Some(6) && !acronym.ends_with('B'));
                is_j2000
                    .then(|| Self::from_digits(ra, dec, if sign == "+" { 1.0 } else { -1.0 }))?
            })
    }

    fn from_digits(ra: &str, dec: &str, sign: f64) -> Option<Self> {
        let ((ra_deg, ra_step), (dec_deg, dec_step)) = if ra.find('.') == Some(3) {
            (decimal(ra)?, decimal(dec)?)
        } else {
            let (hours, step) = packed(ra).filter(|_| ra.len() >= 4)?;
            ((15.0 * hours, 15.0 * step), packed(dec)?)
        };
        let position = Position::new(ra_deg, sign * dec_deg).filter(|_| ra_deg <= 360.0)?;
        let precision_arcsec = 3600.0 * dec_step.max(ra_step * dec_deg.to_radians().cos());
        Some(Self {
            position,
            precision_arcsec,
        })
    }
}

/// A decimal number and the step of its last digit.
fn decimal(digits: &str) -> Option<(f64, f64)> {
    let decimals = digits
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len());
    Some((digits.parse().ok()?, 0.1f64.powi(decimals.try_into().ok()?)))
}

/// The value of up to three two-digit fields and the step of the last digit. Digits left over are
/// decimals of the last field, with or without a point.
fn packed(digits: &str) -> Option<(f64, f64)> {
    let whole = digits.find('.').unwrap_or(digits.len());
    let fields = (whole / 2).min(3);
    if fields == 0 || (whole < digits.len() && whole != 2 * fields) {
        return None;
    }
    let fraction = &digits[2 * fields..];
    let (fraction, step) = decimal(&format!(
        "0.{}",
        fraction.strip_prefix('.').unwrap_or(fraction)
    ))?;
    let sizes = [1.0, 1.0 / 60.0, 1.0 / 3600.0];
    let mut value = fraction * sizes[fields - 1];
    for (i, size) in sizes.iter().enumerate().take(fields) {
        let field: f64 = digits[2 * i..2 * i + 2].parse().ok()?;
        if i > 0 && field > 60.0 {
            return None;
        }
        value += field * size;
    }
    Some((value, step * sizes[fields - 1]))
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn names_give_their_position_and_precision() {
        for (name, ra, dec, precision) in [
            ("SDSS J123000.60-003000.0", 187.5025, -0.5, 0.15),
            ("123000.60+003000.0", 187.5025, 0.5, 0.15),
            ("2MASX J12300060-0030036", 187.5025, -0.501, 0.15),
            ("SWIFT J1230.5−0030", 187.625, -0.5, 90.0),
            ("ATLAS-3 J1230+0030A", 187.5, 0.5, 900.0),
            ("PSO J187.5025-00.5000", 187.5025, -0.5, 0.36),
        ] {
            let found = Designation::parse(name).unwrap();
            assert_abs_diff_eq!(found.position.ra_deg(), ra, epsilon = 1e-9);
            assert_abs_diff_eq!(found.position.dec_deg(), dec, epsilon = 1e-9);
            assert_abs_diff_eq!(found.precision_arcsec / precision, 1.0, epsilon = 1e-3);
        }
    }

    #[test]
    fn other_names_give_none() {
        let names = "3C 273|PKS 1226+023|B122633.2+021943|MCG-6-30-15|J2500+0000|J1270+0000|J1230+|0266-51602-0003|";
        for name in names.split('|') {
            assert_eq!(Designation::parse(name), None, "{name}");
        }
    }
}
