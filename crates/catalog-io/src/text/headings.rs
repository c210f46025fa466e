//! Units that people write into the headings of a text table.

use arrow_schema::{DataType, Field};

use super::spreadsheet;
use crate::column::{Notes, keys};

/// The units of catalogue columns, in lower case.
const UNIT_WORDS: &str = "deg degree degrees \u{b0} rad hour hours hr hourangle hms dms arcmin mas \
    abmag ab vega vegamag microjy nmgy nanomaggy nanomaggies ergs mw cm km angstrom nm um micron \
    ct cts counts msun solmass lsun sollum";
/// Those that may follow an SI prefix.
const PREFIXED_WORDS: [&str; 7] = ["jy", "mag", "arcsec", "ev", "pc", "erg", "hz"];

/// Whether text starts, after any numeric factor or logarithm, with a unit that catalogues use.
pub(super) fn is_unit(text: &str) -> bool {
    let mut words = text.split(|c: char| !(c.is_alphabetic() || c == '\u{b0}'));
    let word = words.find(|word| !matches!(*word, "" | "e" | "E" | "x" | "log" | "dex"));
    let word = word.unwrap_or_default().to_lowercase();
    let stem = word.strip_prefix(|c| "yzafpnu\u{b5}\u{3bc}mcdhkgt".contains(c));
    UNIT_WORDS.split(' ').any(|unit| unit == word)
        || PREFIXED_WORDS
            .iter()
            .any(|unit| *unit == word || Some(*unit) == stem)
        || ["h:m:s", "d:m:s", "W/m", "W.m", "W m"]
            .iter()
            .any(|unit| text.contains(unit))
}

/// Splits `flux [mJy]` or `ra(deg J2000)`, but not `E(B-V)` or `log(M)`.
pub(super) fn name_and_unit(heading: &str) -> Option<(&str, &str)> {
    let (name, unit) = match heading.strip_suffix(']') {
        Some(start) => start.split_once(" [").or_else(|| start.rsplit_once('['))?,
        None => (heading.strip_suffix(')')?.split_once('('))
            .filter(|(_, inner)| !inner.starts_with("log"))?,
    };
    let (name, unit) = (name.trim(), unit.trim());
    let is_function = ["", "log", "log10", "ln"].contains(&name.to_lowercase().as_str());
    // A lone `h` is hours here, though in a row of its own it could be a band.
    ((is_unit(unit) || ["h", "%", "dex"].contains(&unit)) && !is_function)
        .then_some((name, unit.strip_suffix(" J2000").unwrap_or(unit)))
}

/// `field`, marked so that formats without units write its unit in its heading, as `flux [mJy]`.
/// `None` if that would not be read back as a unit.
pub fn with_unit_in_heading(field: &Field) -> Option<Field> {
    let unit = field.note(keys::UNIT)?;
    let heading = format!("{} [{unit}]", field.name());
    (name_and_unit(&heading) == Some((field.name(), unit)))
        .then(|| field.clone().noting(keys::HEADING, &heading))
}

/// The column that a heading announces, with its type still open.
pub(super) fn field(heading: &str) -> Field {
    let heading = spreadsheet::unguard(heading);
    match name_and_unit(heading) {
        Some((name, unit)) => Field::new(name, DataType::Null, true)
            .noting(keys::UNIT, unit)
            .noting(keys::HEADING, heading),
        None => Field::new(heading, DataType::Null, true),
    }
}
