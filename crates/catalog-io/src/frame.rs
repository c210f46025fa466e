//! The note [`keys::FRAME`], from the several ways in which files state a coordinate frame.

use arrow_schema::Field;

use crate::column::{Notes, keys};

/// The note for a system and an equinox as any format spells them, or an empty string.
///
/// An equinox alone means FK4 before 1984 and FK5 since (FITS Standard 4.0, section 8.3).
pub(crate) fn named(system: &str, equinox: &str) -> String {
    let year = equinox.trim().trim_start_matches(['J', 'B', 'j', 'b']);
    let year = year.parse::<f64>().ok().filter(|year| *year > 0.0);
    let system = system.trim().to_lowercase();
    match (system.trim_start_matches("eq_"), year) {
        ("fk4" | "fk4-no-e" | "fk4noeterms", _) | ("", Some(..1984.0)) => {
            format!("fk4 B{}", year.unwrap_or(1950.0))
        }
        ("fk5", _) | ("", Some(_)) => format!("fk5 J{}", year.unwrap_or(2000.0)),
        (other, _) => other.to_owned(),
    }
}

/// A note's system and its equinox, which may be empty.
pub(crate) fn parts(frame: &str) -> (&str, &str) {
    frame.split_once(' ').unwrap_or((frame, ""))
}

/// Gives the frame of a whole table to its equatorial coordinates, unless columns have their own.
/// A column whose name states another, as `RAJ2000` does in an FK4 table, is left alone.
pub(crate) fn note_throughout(fields: &mut [Field], frame: &str) {
    const WORDS: [&str; 18] = [
        "ra", "raj", "rab", "rah", "radeg", "raicrs", "alpha", "dec", "decj", "decb", "decl",
        "decdeg", "de", "dej", "deb", "ded", "dedeg", "delta",
    ];
    if fields.iter().any(|field| field.note(keys::FRAME).is_some()) {
        return;
    }
    for field in fields {
        let name = field.name().to_lowercase();
        let ucd = field.note(keys::UCD).unwrap_or_default().to_lowercase();
        let is_position = ucd.replace('_', ".").starts_with("pos.eq")
            || (name.split(|c: char| !c.is_alphabetic())).any(|word| WORDS.contains(&word));
        let states_another = ["1950", "2000", "icrs"]
            .iter()
            .any(|mark| name.contains(mark) && !frame.contains(mark));
        if is_position && !states_another {
            *field = field.clone().noting(keys::FRAME, frame);
        }
    }
}

/// The frame that the keywords of a FITS or IPAC header state.
pub(crate) fn of_header(header: &[(String, String)]) -> String {
    let value = |keys: &[&str]| {
        let found = header.iter().find(|(key, _)| keys.contains(&key.as_str()));
        found.map_or("", |(_, value)| value)
    };
    named(value(&["RADESYS", "RADECSYS"]), value(&["EQUINOX"]))
}
