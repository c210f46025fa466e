//! Units that people write into the headings of a text table.

use arrow_schema::{DataType, Field};

use super::spreadsheet;
use crate::column::{Notes, keys};

/// How the units of catalogue columns begin, in lower case.
const UNIT_WORDS: [&str; 45] = [
    "deg",
    "degree",
    "degrees",
    "\u{b0}",
    "rad",
    "hour",
    "hours",
    "hr",
    "hourangle",
    "hms",
    "dms",
    "arcmin",
    "arcsec",
    "mas",
    "mag",
    "abmag",
    "ab",
    "vega",
    "vegamag",
    "jy",
    "mjy",
    "ujy",
    "\u{b5}jy",
    "\u{3bc}jy",
    "microjy",
    "njy",
    "nmgy",
    "nanomaggy",
    "nanomaggies",
    "erg",
    "ergs",
    "mw",
    "cm",
    "km",
    "kev",
    "mpc",
    "kpc",
    "angstrom",
    "nm",
    "um",
    "micron",
    "ct",
    "cts",
    "counts",
    "msun",
];

/// Whether text starts, after any numeric factor, with a unit that catalogues use.
pub(super) fn is_unit(text: &str) -> bool {
    let mut words = text.split(|c: char| !(c.is_alphabetic() || c == '\u{b0}'));
    let word = words.find(|word| !matches!(*word, "" | "e" | "E" | "x"));
    word.is_some_and(|word| UNIT_WORDS.contains(&word.to_lowercase().as_str()))
        || ["h:m:s", "d:m:s", "W/m"]
            .iter()
            .any(|unit| text.contains(unit))
}

/// Splits `flux [mJy]` or `ra(deg J2000)`, but not `E(B-V)` or `log(M)`.
pub(super) fn name_and_unit(heading: &str) -> Option<(&str, &str)> {
    let (name, unit) = match heading.strip_suffix(']') {
        Some(start) => start.split_once(" [").or_else(|| start.rsplit_once('['))?,
        None => heading.strip_suffix(')')?.split_once('(')?,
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
