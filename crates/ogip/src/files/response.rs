//! Reading ARF files, and whole responses.

use std::{path::Path, sync::Arc};

use quantities::Kind;
use xray_model::EnergyGrid;

use super::{
    fits::{Class, File},
    matrix::{MATRIX, turn_rising},
    record::Record,
};
use crate::{Area, Error, Matrix, Response};

const SPECRESP: Class = Class {
    names: &["SPECRESP"],
    mark: Some("HDUCLAS2"),
    of: "an effective area (ARF)",
};

impl Response {
    /// Reads an RSP file, an RMF file with its ARF, or an ARF alone. An ARF alone stands for a
    /// detector that measures each photon's energy exactly.
    pub fn open(path: &Path, area: Option<&Path>) -> Result<Self, Error> {
        let file = File::open(path)?;
        if area.is_some() || file.has(&MATRIX) {
            return Self::new(
                Arc::new(Matrix::read(&file)?),
                area.map(Area::open).transpose()?,
            );
        }
        let area = Area::read(&file)?;
        let channels_kev = area.energies.bins_kev().to_vec();
        let mut matrix =
            Matrix::from_rows(area.energies.clone(), channels_kev, |bin| (bin, vec![1.0]));
        matrix.path = area.path.clone();
        Self::new(Arc::new(matrix), Some(area))
    }
}

impl Area {
    /// Reads an ARF file. `name.arf{3}` is the third area of a type II file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(&File::open(path)?)
    }

    fn read(file: &File) -> Result<Self, Error> {
        let table = file.one_of(&file.extensions(&SPECRESP)?)?;
        let record = Record::new(&table, "SPECRESP", "areas")?;
        let column = |name, kind| record.column(name, table.factor(name, Some(kind))?);
        let mut area_cm2 = column("SPECRESP", Kind::Area)?;
        if let Some(bin) = area_cm2.iter().position(|area| !area.is_finite()) {
            return Err(file.invalid(format!("bin {} of SPECRESP is not a number", bin + 1)));
        }
        if area_cm2.iter().all(|&area| area <= 0.0) {
            return Err(file.invalid("the effective area is zero at every energy"));
        }
        let [lo, hi] = ["ENERG_LO", "ENERG_HI"].map(|name| column(name, Kind::Energy));
        let mut bins: Vec<_> = lo?.into_iter().zip(hi?).map(Into::into).collect();
        if turn_rising(&mut bins) {
            area_cm2.reverse();
        }
        Ok(Self {
            path: file.path.to_owned(),
            telescope: table.keywords.text("TELESCOP").unwrap_or_default(),
            setup: record.setup(),
            energies: EnergyGrid::new(bins).map_err(|error| file.invalid(error))?,
            area_cm2: area_cm2.into_iter().map(|area| area.max(0.0)).collect(),
        })
    }
}
