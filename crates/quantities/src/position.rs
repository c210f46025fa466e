//! Right ascension and declination in degrees or sexagesimal.

use std::{ops::RangeInclusive, str::FromStr};

use crate::Error;

/// A valid ICRS position.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Position {
    ra_deg: f64,
    dec_deg: f64,
}

impl Position {
    /// The position, unless a coordinate is NaN or off the sky. A right ascension within
    /// [`RA_RANGE_DEG`] is wrapped to start at 0.
    #[inline]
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
        let plain = with_plain_signs(text);
        let trimmed = plain.as_str();
        let sign = trimmed.rfind(['+', '-']).filter(|&at| at > 0);
        let middle_blank = || {
            let words: Vec<&str> = trimmed.split_whitespace().collect();
            let (ra, dec) = words.split_at(words.len() / 2);
            let has_letter = dec.iter().any(|word| hemisphere(word).is_some());
            (words.len() % 2 == usize::from(has_letter)).then(|| (ra.join(" "), dec.join(" ")))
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
pub const MINUS_SIGNS: [char; 14] = [
    '-', '\u{ad}', '\u{2d7}', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}',
    '\u{2015}', '\u{207b}', '\u{2212}', '\u{fe58}', '\u{fe63}', '\u{ff0d}',
];

/// Right ascensions wrap within ten turns. A larger number is something else, such as `hhmmss`.
pub const RA_RANGE_DEG: RangeInclusive<f64> = -3600.0..=3600.0;

#[inline]
fn wrapped_ra(degrees: f64) -> Option<f64> {
    if (0.0..360.0).contains(&degrees) {
        return Some(degrees);
    }
    // A tiny negative angle rounds to 360 in the first step.
    (RA_RANGE_DEG.contains(&degrees)).then(|| degrees.rem_euclid(360.0) % 360.0)
}

/// `text` with the signs of ASCII in place of those of typesetting and of TeX.
fn with_plain_signs(text: &str) -> String {
    let text = text.trim();
    if text.is_ascii() && !text.contains('$') && !text.contains("--") {
        return text.to_owned();
    }
    (text.replace('$', "").replace("--", "-"))
        .replace(MINUS_SIGNS, "-")
        .replace('\u{ff0b}', "+")
}

/// The sign that a word for a hemisphere stands for.
fn hemisphere(word: &str) -> Option<f64> {
    let is = |names: [&str; 2]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    (is(["n", "north"]).then_some(1.0)).or(is(["s", "south"]).then_some(-1.0))
}

/// A declination without the hemisphere before or after it, and that hemisphere's sign. It is
/// `None` where a last `s` could as well be seconds.
fn split_hemisphere(text: &str) -> Option<(&str, Option<f64>)> {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let after = text.trim_start_matches(is_letter);
    if let Some(sign) = hemisphere(&text[..text.len() - after.len()]) {
        return Some((after, Some(sign)));
    }
    let before = text.trim_end_matches(is_letter);
    let word = &text[before.len()..];
    let follows_digit = before.trim_end().ends_with(|c: char| c.is_ascii_digit());
    let minutes = before.chars().find(|c| matches!(c, 'm' | 'M'));
    let is_attached = !before.ends_with(char::is_whitespace);
    match (word, minutes.filter(|_| follows_digit)) {
        ("s", Some('m')) => Some((text, None)),
        ("S" | "s", Some('M')) if is_attached => Some((text, None)),
        ("S" | "s", Some(_)) => text.starts_with(['+', '-']).then_some((text, None)),
        ("s", None) if follows_digit && is_attached => {
            (text.starts_with(['+', '-']) && text.contains(':')).then_some((text, None))
        }
        ("sN" | "sS" | "mN" | "mS" | "dN" | "dS", _) => {
            Some((&text[..text.len() - 1], hemisphere(&word[1..])))
        }
        _ => Some(hemisphere(word).map_or((text, None), |sign| (before, Some(sign)))),
    }
}

/// A right ascension in degrees, from decimal degrees (`187.278`) or sexagesimal hours
/// (`12:29:06.7`, `12 29 06.7`, `12h29m06.7s`, `12:29.1`). Marked degrees (`187d16m40s`) stay degrees.
pub fn parse_ra(text: &str) -> Result<f64, Error> {
    let plain = with_plain_signs(text);
    let degrees = plain.parse().ok().or_else(|| {
        let written = Sexagesimal::read(&plain)?;
        let in_hours =
            written.mark == Mark::Hours || (written.mark == Mark::None && written.fields > 1);
        if in_hours {
            (0.0..25.0)
                .contains(&written.value)
                .then_some(15.0 * written.value)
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
/// `2d03m09s`, `−2°03′09″`), with a sign or a hemisphere (`12:30:10 S`, `N 2.05`).
pub fn parse_dec(text: &str) -> Result<f64, Error> {
    let plain = with_plain_signs(text);
    let degrees = split_hemisphere(&plain).and_then(|(angle, hemisphere)| {
        let angle = angle.trim();
        let degrees: f64 = angle.parse().ok().or_else(|| {
            Sexagesimal::read(angle)
                .filter(|written| written.mark != Mark::Hours)
                .map(|written| written.value)
        })?;
        match hemisphere {
            Some(sign) if angle.starts_with(if sign > 0.0 { '-' } else { '+' }) => None,
            Some(sign) => Some(degrees.copysign(sign)),
            None => Some(degrees),
        }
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
        let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
        let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text).trim();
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
        for (text, degrees) in [("360", 0.0), ("361", 1.0), ("-200", 160.0), ("-1e-30", 0.0)] {
            assert_eq!(parse_ra(text), Ok(degrees));
        }
    }

    #[test]
    fn hemispheres_and_dashes_give_the_sign() {
        let south = "12:30:00 S|12°30′00″S|12°30′00″s|12 30 00 s|12:30:00S|S12:30|S 12.5|12.5S|12.5° S|\
                     12d30m00sS|12d30m00s S|12d30mS|12 30 South|-12:30 S|$-$12:30|--12:30|-12d30m00S";
        let dashed = MINUS_SIGNS.map(|dash| [format!("{dash}12:30"), format!("{dash}1.25e1")]);
        for text in south
            .split('|')
            .chain(dashed.as_flattened().iter().map(String::as_str))
        {
            assert_eq!(parse_dec(text), Ok(-12.5), "{text}");
        }
        for text in
            "12:30:00 N|n12.5|12d30m00sN|12d30m00s|12d 30m 00 s|12D30M00S|+12:30:00s".split('|')
        {
            assert_eq!(parse_dec(text), Ok(12.5), "{text}");
        }
        assert_eq!(parse_dec("00:30:00 S"), Ok(-0.5));
        for text in [
            "-12:30 N",
            "+12:30 S",
            "12:30:00s",
            "12d30m00S",
            "12:30 E",
            "S",
            "N12S",
        ] {
            assert!(parse_dec(text).is_err(), "{text}");
        }
    }

    #[test]
    fn malformed_coordinates_are_refused() {
        for text in [
            "", "NaN", "100024.0", "-9999", "25:00:00", "12:61:00", "12.5:30", "1:2:3:4", "12,5",
            "-1:00",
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
            "12 30 00 00 30 00 S",
            "12 30 00 -00 30 00",
            "12h30m00s−00d30m00s",
        ] {
            assert_eq!(text.parse().ok(), Position::new(187.5, -0.5), "{text}");
        }
        assert_eq!("12 30 00 2 30 00".parse().ok(), Position::new(187.5, 2.5));
        assert!("12 30 00".parse::<Position>().is_err());
    }
}
