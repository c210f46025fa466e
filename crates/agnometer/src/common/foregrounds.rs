//! The options that say where a Galactic foreground comes from.

use std::path::{Path, PathBuf};

use catalog_io::{ReadOptions, Source, TableReader};
use foreground::{Frame, PixelOrder, SkyMap};
use pipeline::{Checker, Error, Mistake, Result, refuse};
use serde::{Deserialize, Serialize};
use survey::ForegroundChoice;

#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct GalacticOptions {
    /// One Galactic column for all rows, in cm^-2 [default: the table's nh_gal, else the built-in map]
    #[arg(long, value_name = "N")]
    nh_gal: Option<f64>,
    /// A HEALPix map of the Galactic column to use for all rows
    #[arg(long, value_name = "FILE")]
    nh_gal_map: Option<PathBuf>,
}

impl GalacticOptions {
    pub(crate) fn check(&self, checker: &mut Checker) -> Result<ForegroundPlan, Mistake> {
        ForegroundPlan::check(checker, "nh_gal", self.nh_gal, self.nh_gal_map.as_deref())
    }
}

/// A checked `--ebv` or `--nh-gal` with its `-map` twin.
pub(crate) enum ForegroundPlan {
    Ready(ForegroundChoice),
    MapFile(PathBuf),
}

impl ForegroundPlan {
    /// Checks option `key` (`ebv` or `nh_gal`), whose value is `fixed`, and option `<key>_map`.
    pub(crate) fn check(
        checker: &mut Checker,
        key: &str,
        fixed: Option<f64>,
        map: Option<&Path>,
    ) -> Result<Self, Mistake> {
        let (built_in, allowed, what) = match key {
            "ebv" => (SkyMap::sfd_ebv(), 0.0..=10.0, "an E(B-V) from 0 to 10"),
            _ => (
                SkyMap::hi4pi_nh(),
                1e17..=1e25,
                "a column density in cm^-2, such as 3e20",
            ),
        };
        match (fixed, map) {
            (Some(_), Some(_)) => refuse!(key, "give one value or a map, not both"),
            (Some(value), None) if value == 0.0 || allowed.contains(&value) => {
                Ok(Self::Ready(ForegroundChoice::Fixed(value)))
            }
            (Some(value), None) => refuse!(key, "{value:?} is not {what}"),
            (None, Some(path)) => checker
                .input_file(&format!("{key}_map"), path)
                .map(Self::MapFile),
            (None, None) => Ok(Self::Ready(ForegroundChoice::TableOr(built_in))),
        }
    }

    pub(crate) fn load(&self) -> Result<ForegroundChoice> {
        match self {
            Self::Ready(choice) => Ok(choice.clone()),
            Self::MapFile(path) => read_map(path).map(ForegroundChoice::Map),
        }
    }
}

/// Reads the first column of a full-sky HEALPix table.
fn read_map(path: &Path) -> Result<SkyMap> {
    let fail = |problem: &str| Error::data(path.display(), problem);
    let mut reader = TableReader::open(
        &Source::Path(path.to_owned()),
        &ReadOptions {
            table: Some(1),
            ..Default::default()
        },
    )?;
    let schema = reader.schema();
    let keyword = |key: &str| {
        schema
            .metadata
            .get(key)
            .map(|text| text.trim().to_uppercase())
    };
    let order = match keyword("ORDERING").as_deref() {
        Some("RING") => PixelOrder::Ring,
        Some("NESTED" | "NEST") => PixelOrder::Nested,
        _ => {
            return Err(fail(
                "a HEALPix map needs the keyword ORDERING, RING or NESTED",
            ));
        }
    };
    let frame = match keyword("COORDSYS").as_deref() {
        None | Some("G" | "GALACTIC") => Frame::Galactic,
        Some("C" | "Q" | "CELESTIAL" | "EQUATORIAL" | "ICRS") => Frame::Equatorial,
        Some(_) => {
            return Err(fail(
                "its COORDSYS is neither Galactic (G) nor equatorial (C)",
            ));
        }
    };
    if keyword("INDXSCHM").as_deref() == Some("EXPLICIT") {
        return Err(fail(
            "it lists its pixels (INDXSCHM is EXPLICIT); a map of the whole sky is needed",
        ));
    }
    reader.select(&[0])?;
    let mut values = Vec::new();
    for batch in reader {
        let batch = batch?;
        let column = batch.column(0);
        let pixels = arrow_array::cast::AsArray::as_fixed_size_list_opt(column)
            .map_or(column, |cells| cells.values());
        values.extend(
            catalog_io::numbers(pixels, None)
                .values
                .into_iter()
                .map(|value| value as f32),
        );
    }
    SkyMap::from_healpix(values, order, frame).map_err(|cause| fail(&cause.to_string()))
}
