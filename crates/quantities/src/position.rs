//! Right ascension and declination in degrees or sexagesimal.

use std::str::FromStr;

use crate::Error;

/// A valid ICRS position.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Position {
    ra_deg: f64,
    dec_deg: f64,
}

impl Position {
    /// The position, unless a coordinate is NaN or off the sky. Right ascensions from -180 to 360
    /// degrees are accepted, and wrapped to start at 0.
    pub fn new(ra_deg: f64, dec_deg: f64) -> Option<Self> {
        (dec_deg.abs() <= 90.0).then_some(Self {
            ra_deg: wrapped_ra(ra_deg)?,
            dec_deg,
        })
    }

    /// Right ascension in degrees, from 0 up to 360.
    pub fn ra_deg(self) -> f64 {
        self.ra_deg
    }

    /// Declination in degrees.
    pub fn dec_deg(self) -> f64 {
        self.dec_deg
    }
}

impl FromStr for Position {
    type Err = Error;

    /// Both coordinates in one text: `187.28, 2.05` or `12 29 06.7 +02 03 09`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let trimmed = text.trim();
        let sign = trimmed
            .rfind(|c| c == '+' || MINUS_SIGNS.contains(&c))
            .filter(|&at| at > 0);
        let middle_blank = || {
            let words: Vec<&str> = trimmed.split_whitespace().collect();
            let (ra, dec) = words.split_at(words.len() / 2);
            words
                .len()
                .is_multiple_of(2)
                .then(|| (ra.join(" "), dec.join(" ")))
        };
        let (ra, dec) = (trimmed
            .split_once(',')
            .or(sign.map(|at| trimmed.split_at(at))))
        .map(|(ra, dec)| (ra.to_owned(), dec.to_owned()))
        .or_else(middle_blank)
        .ok_or_else(|| Error::unreadable(text, "a position", "write it as 187.28, 2.05"))?;
        Ok(Self {
            ra_deg: parse_ra(&ra)?,
            dec_deg: parse_dec(&dec)?,
        })
    }
}

/// The hyphen, and the signs that typesetting puts in its place.
pub(crate) const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

fn wrapped_ra(degrees: f64) -> Option<f64> {
    let wrapped = if degrees < 0.0 {
        degrees + 360.0
    } else {
        degrees
    };
    (-180.0..=360.0)
        .contains(&degrees)
        .then_some(if wrapped < 360.0 { wrapped } else { 0.0 })
}

/// A right ascension in degrees, from decimal degrees (`187.278`) or sexagesimal hours
/// (`12:29:06.7`, `12 29 06.7`, `12h29m06.7s`, `12:29.1`). Marked degrees (`187d16m40s`) stay degrees.
pub fn parse_ra(text: &str) -> Result<f64, Error> {
    let degrees = text.trim().parse().ok().or_else(|| {
        let written = Sexagesimal::read(text)?;
        let in_hours =
            written.mark == Mark::Hours || (written.mark == Mark::None && written.fields > 1);
        if in_hours {
            (written.value >= 0.0).then_some(15.0 * written.value)
        } else {
            Some(written.value)
        }
    });
    degrees.and_then(wrapped_ra).ok_or_else(|| {
        let advice = "write degrees up to 360, or hours up to 24 as in 12:29:06.7";
        Error::unreadable(text, "a right ascension", advice)
    })
}

/// A declination in degrees, from decimal degrees or sexagesimal (`-00:12:15`, `+02 03 09`,
/// `2d03m09s`, `−2°03′09″`).
pub fn parse_dec(text: &str) -> Result<f64, Error> {
    let degrees = text.trim().parse().ok().or_else(|| {
        Sexagesimal::read(text)
            .filter(|written| written.mark != Mark::Hours)
            .map(|written| written.value)
    });
    degrees
        .filter(|degrees: &f64| degrees.abs() <= 90.0)
        .ok_or_else(|| {
            Error::unreadable(
                text,
                "a declination",
                "write degrees from -90 to 90, as in 2.05 or +02:03:09",
            )
        })
}

/// The unit written after the first field.
#[derive(PartialEq)]
enum Mark {
    None,
    Hours,
    Degrees,
}

struct Sexagesimal {
    value: f64,
    fields: usize,
    mark: Mark,
}

impl Sexagesimal {
    fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        let sign = if text.starts_with(MINUS_SIGNS) {
            -1.0
        } else {
            1.0
        };
        let mut rest = text
            .strip_prefix(|c| c == '+' || MINUS_SIGNS.contains(&c))
            .unwrap_or(text)
            .trim();
        let mut read = Self {
            value: 0.0,
            fields: 0,
            mark: Mark::None,
        };
        let is_numeral = |c: char| c.is_ascii_digit() || c == '.';
        while !rest.is_empty() {
            let (numeral, after) =
                rest.split_at(rest.find(|c| !is_numeral(c)).unwrap_or(rest.len()));
            let (mark, after) = after.split_at(after.find(is_numeral).unwrap_or(after.len()));
            let mut value: f64 = numeral.parse().ok()?;
            rest = after;
            // In print the unit often stands before the decimal point: 06s.7.
            if rest.starts_with('.') && !numeral.contains('.') && !mark.ends_with([' ', ':']) {
                value += std::mem::take(&mut rest).parse::<f64>().ok()?;
            }
            match (read.fields, mark.trim()) {
                (0..=2, "") | (0 | 1, ":") => {}
                (0, "h" | "H" | "ʰ") => read.mark = Mark::Hours,
                (0, "d" | "D" | "deg" | "°" | "º") => read.mark = Mark::Degrees,
                (1, "m" | "M" | "ᵐ" | "'" | "′" | "’") => {}
                (2, "s" | "S" | "ˢ" | "\"" | "''" | "″" | "′′" | "”") => {}
                _ => return None,
            }
            // Catalogues do round 59.96 seconds up to 60.0.
            if (read.fields > 0 && value > 60.0) || (value.fract() != 0.0 && !rest.is_empty()) {
                return None;
            }
            read.value += sign * value / [1.0, 60.0, 3600.0][read.fields];
            read.fields += 1;
        }
        (read.fields > 0).then_some(read)
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn the_sign_of_minus_zero_degrees_is_kept() {
        assert_abs_diff_eq!(
            parse_dec("-00:12:14.966").unwrap(),
            -0.204_157_222_2,
            epsilon = 1e-10
        );
        for text in [
            "-00 30 00",
            "−0°30′00″",
            "-0d30m",
            "- 0 30",
            "–00:30:00.0",
            "−0.5",
            "-0.5deg",
        ] {
            assert_eq!(parse_dec(text), Ok(-0.5), "{text}");
        }
    }

    #[test]
    fn right_ascension_in_its_spellings() {
        let spellings =
            "187.5125|12:30:03|12 30 03.0|12h30m03s|12h 30m 03s.0|12:30.05|187d30m45s|-172.4875";
        for text in spellings.split('|') {
            assert_abs_diff_eq!(parse_ra(text).unwrap(), 187.5125, epsilon = 1e-10);
        }
        assert_eq!(parse_ra("12.5h"), Ok(187.5));
        assert_eq!(parse_ra("360"), Ok(0.0));
    }

    #[test]
    fn malformed_coordinates_are_refused() {
        for text in [
            "", "NaN", "361", "-999", "25:00:00", "12:61:00", "12.5:30", "1:2:3:4", "12,5", "-1:00",
        ] {
            assert!(parse_ra(text).is_err(), "{text}");
        }
        for text in [
            "-", "91", "-99", "90:00:01", "2h30m", "10:-5:00", "10 30s", "inf",
        ] {
            assert!(parse_dec(text).is_err(), "{text}");
        }
    }

    #[test]
    fn both_coordinates_in_one_text() {
        for text in [
            "187.5, -0.5",
            "187.5 -0.5",
            "12 30 00 -00 30 00",
            "12h30m00s−00d30m00s",
        ] {
            assert_eq!(text.parse().ok(), Position::new(187.5, -0.5), "{text}");
        }
        assert_eq!("12 30 00 2 30 00".parse().ok(), Position::new(187.5, 2.5));
        assert!("12 30 00".parse::<Position>().is_err());
    }
}
