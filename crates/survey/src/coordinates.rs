//! Which columns are coordinates where no usual name says so, and the frame that they are in.

use arrow_schema::Field;
use catalog_io::keys;
use quantities::Frame;
use spelling::name_key;

use crate::{Error, Kind, Layout, Result, claim::Claim, fields::Fields, vocabulary::Part};

/// What follows `ra` and `dec` after a merge in pandas or TOPCAT, or to name the frame.
const ENDINGS: [&str; 15] = [
    "_x", "_1", ".icrs", "_icrs", "icrs", "_2000", "(j2000)", "_(j2000)", "1950", "b1950", "_1950",
    "_b1950", "(1950)", "(b1950)", "_(b1950)",
];

/// The last two are too short to be taken for coordinates unless the user names them.
const GALACTIC: [[&str; 2]; 8] = [
    ["glon", "glat"],
    ["_glon", "_glat"],
    ["gal_lon", "gal_lat"],
    ["gal_long", "gal_lat"],
    ["gal_l", "gal_b"],
    ["lii", "bii"],
    ["l", "b"],
    ["gl", "gb"],
];

impl Layout {
    /// Claims `ra` and `dec` for a table that has neither under a usual name.
    pub(crate) fn claim_coordinates(&mut self) {
        let is_split = self.fields.position(crate::positions::SPLIT_SIGN).is_some();
        if is_split || (self.claims.contains_key("ra") && self.claims.contains_key("dec")) {
            return;
        }
        let fields = &self.fields;
        let stems = [
            ["ra", "dec"],
            ["ra", "de"],
            ["_ra", "_de"],
            ["raj2000", "dej2000"],
            ["alpha", "delta"],
        ];
        let by_name = || {
            ENDINGS.iter().find_map(|ending| {
                (stems.iter())
                    .find_map(|stems| both(fields, stems.map(|stem| format!("{stem}{ending}"))))
            })
        };
        let found = by_ucd(fields, ["pos.eq.ra", "pos.eq.dec"])
            .or_else(|| of_sky_coord(fields, ["ra", "dec"]))
            .or_else(by_name);
        let axes = [("ra", Kind::Ra), ("dec", Kind::Dec)];
        for ((stem, kind), name) in axes.into_iter().zip(found.into_iter().flatten()) {
            let mut claim = Claim::empty(kind);
            claim.set(Part::Value, &name);
            self.claims.insert(stem.to_owned(), claim);
        }
    }
}

/// The columns of Galactic longitude and latitude.
pub(crate) fn galactic(fields: &Fields) -> Option<[String; 2]> {
    let has_frame = |name: &String| matches!(fields.named(name), Ok(Some(field)) if note(field, keys::FRAME) == "galactic");
    by_ucd(fields, ["pos.galactic.lon", "pos.galactic.lat"])
        .or_else(|| of_sky_coord(fields, ["l", "b"]).filter(|[l, _]| has_frame(l)))
        .or_else(|| {
            let mut names = GALACTIC[..GALACTIC.len() - 2].iter();
            names.find_map(|names| both(fields, names.map(str::to_owned)))
        })
}

fn both(fields: &Fields, names: [String; 2]) -> Option<[String; 2]> {
    let has = |name: &String| fields.position(name).is_some();
    names.iter().all(has).then_some(names)
}

/// The first pair of columns such as `coord.ra` and `coord.dec`, as astropy writes a `SkyCoord`.
fn of_sky_coord(fields: &Fields, axes: [&str; 2]) -> Option<[String; 2]> {
    fields.names().find_map(|name| {
        let object = name.rsplit_once('.')?.0;
        both(fields, axes.map(|axis| format!("{object}.{axis}")))
    })
}

/// The columns with these descriptors: the main ones, or else the first.
fn by_ucd(fields: &Fields, axes: [&str; 2]) -> Option<[String; 2]> {
    let [longitude, latitude] = axes.map(|axis| {
        let fits = fields.names().filter_map(|name| {
            let field = fields.named(name).ok()??;
            (subject(field) == axis).then(|| (name, note(field, keys::UCD).contains("main")))
        });
        Some(fits.min_by_key(|(_, is_main)| !is_main)?.0.to_owned())
    });
    Some([longitude?, latitude?])
}

fn note(field: &Field, key: &str) -> String {
    (field.metadata().get(key)).map_or_else(String::new, |text| text.to_lowercase())
}

/// The first word of a column's descriptor, with the older `POS_EQ_RA_MAIN` spelt the same way.
fn subject(field: &Field) -> String {
    let ucd = note(field, keys::UCD).replace('_', ".");
    let first = ucd.split(';').next().unwrap_or_default().trim();
    first
        .trim_end_matches(".main")
        .replace(".gal.", ".galactic.")
}

/// The frame of two coordinates. It is an error if it cannot be converted, or if they disagree.
pub(crate) fn frame([longitude, latitude]: [&Field; 2]) -> Result<Frame> {
    let [first, second] = [longitude, latitude].map(|field| {
        let frame = stated_frame(field).map(|text| text.parse::<Frame>());
        frame
            .transpose()
            .map_err(|cause| Error::column(field.name(), cause.to_string()))
    });
    match (first?, second?) {
        (Some(first), Some(second)) if first != second => Err(Error::column(
            longitude.name(),
            format!(
                "its frame is {first}, but that of `{}` is {second}",
                latitude.name()
            ),
        )),
        (first, second) => Ok(first.or(second).unwrap_or(Frame::Icrs)),
    }
}

/// The frame by a column's name, or else the file's word, its descriptor or its description.
fn stated_frame(field: &Field) -> Option<String> {
    let name = name_key(field.name());
    let is_galactic = GALACTIC.as_flattened().contains(&name.as_str())
        || subject(field).starts_with("pos.galactic");
    (is_galactic.then(|| "galactic".to_owned()))
        .or_else(|| frame_in(&name))
        .or_else(|| field.metadata().get(keys::FRAME).cloned())
        .or_else(|| frame_in(&note(field, keys::DESCRIPTION)))
}

/// The frame that a text in lower case names. One that names J2000 or ICRS at all is in that.
fn frame_in(text: &str) -> Option<String> {
    if text.contains("2000") || text.contains("icrs") {
        return Some("icrs".to_owned());
    }
    let equinoxes = ["1950", "1900", "1875", "1855"];
    let (at, year) = equinoxes
        .iter()
        .find_map(|year| Some((text.find(year)?, year)))?;
    let system = if text[..at].ends_with('j') {
        "fk5 J"
    } else {
        "fk4 B"
    };
    Some(format!("{system}{year}"))
}
