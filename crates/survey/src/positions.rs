//! Sky positions, from wherever a table keeps them.

use std::fmt;

use arrow_array::RecordBatch;
use quantities::{Designation, Frame, MINUS_SIGNS, Position};

use crate::{
    Column, Kind, Layout, Result, claim::Claim, coordinates, fields::Cell, vocabulary::Part,
};

/// The columns of a position that is split into fields.
pub(crate) const SPLIT: [[&str; 3]; 2] = [["RAh", "RAm", "RAs"], ["DEd", "DEm", "DEs"]];
pub(crate) const SPLIT_SIGN: &str = "DE-";

/// Galactic coordinates are often rounded, so a name that is this precise is preferred to them.
const BETTER_NAME_ARCSEC: f64 = 1.5;

/// How to read the positions of a table's rows.
#[derive(Debug, Clone)]
pub struct Positions {
    form: Option<Form>,
    frame: Frame,
    /// The sources' names, where positions are sought in them.
    names: Vec<Cell>,
}

#[derive(Debug, Clone)]
enum Form {
    /// A column each, in any angular unit or sexagesimal.
    Pair(Box<[Column; 2]>),
    /// One column a field, as the CDS and the AAS journals print them.
    Split {
        ra: Vec<Cell>,
        sign: Cell,
        dec: Vec<Cell>,
    },
}

impl Positions {
    /// Where the table keeps its positions. Without position columns they are sought in its names.
    pub fn find(layout: &Layout) -> Result<Option<Self>> {
        if let Some(pair) = layout.column("ra")?.zip(layout.column("dec")?) {
            return Self::of(Form::Pair(Box::new(pair.into())), Vec::new());
        }
        let find = |names: [&str; 3]| -> Result<Vec<Cell>> {
            names
                .iter()
                .map_while(|name| layout.fields.find(name).transpose())
                .collect()
        };
        let (ra, dec) = (find(SPLIT[0])?, find(SPLIT[1])?);
        if let Some(sign) = layout
            .fields
            .find(SPLIT_SIGN)?
            .filter(|_| ra.len() > 1 && dec.len() > 1)
        {
            return Self::of(Form::Split { ra, sign, dec }, Vec::new());
        }
        let mut names = Vec::new();
        for stem in ["name", "id"] {
            names.extend(
                layout
                    .column(stem)?
                    .and_then(|column| column.value)
                    .map(|value| value.cell),
            );
        }
        names.extend(
            layout
                .fields
                .names()
                .next()
                .and_then(|first| layout.fields.find(first).ok()?),
        );
        names.retain(|cell| *cell.field.data_type() == arrow_schema::DataType::Utf8);
        names.dedup_by(|a, b| a.field == b.field);
        let Some([longitude, latitude]) = coordinates::galactic(&layout.fields) else {
            return Ok((!names.is_empty()).then_some(Self {
                form: None,
                frame: Frame::Icrs,
                names,
            }));
        };
        let column = |kind, stem, name: &str| {
            let mut claim = Claim::empty(kind);
            claim.set(Part::Value, name);
            claim.bind(stem, &layout.fields)
        };
        let pair = [
            column(Kind::Ra, "ra", &longitude)?,
            column(Kind::Dec, "dec", &latitude)?,
        ];
        Self::of(Form::Pair(Box::new(pair)), names)
    }

    fn of(form: Form, names: Vec<Cell>) -> Result<Option<Self>> {
        let frame = match form.leading_cells() {
            Some(cells) => coordinates::frame(cells.map(|cell| cell.field.as_ref()))?,
            None => Frame::Icrs,
        };
        let form = Some(form);
        Ok(Some(Self { form, frame, names }))
    }

    /// The table's names of the columns that [`Self::read`] needs.
    pub fn fields(&self) -> Vec<&str> {
        let mut fields = self.form.as_ref().map_or_else(Vec::new, Form::fields);
        fields.extend(self.names.iter().map(|cell| cell.field.name().as_str()));
        fields
    }

    /// Whether the positions come from names, which may turn out to spell none.
    pub fn from_names(&self) -> bool {
        self.form.is_none()
    }

    /// Whether the table has them in another frame than ICRS.
    pub fn is_converted(&self) -> bool {
        self.frame != Frame::Icrs
    }

    /// The column of right ascensions, if it holds plain numbers that no unit says are degrees.
    pub fn unitless_ra(&self) -> Option<&str> {
        let Some(Form::Pair(pair)) = &self.form else {
            return None;
        };
        let ra = pair[0].value.as_ref()?;
        let is_plain = ra.cell.unit().is_none()
            && ra.cell.field.data_type().is_numeric()
            && ra.scale.linear(Kind::Ra) == Some(1.0);
        (is_plain && self.frame != Frame::Galactic).then(|| ra.cell.field.name().as_str())
    }

    /// Fails if most values of a position column in `batch` cannot be positions, and warns if
    /// they span the sky as right ascensions in hours would.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        let Some(Form::Pair(pair)) = &self.form else {
            return Ok(());
        };
        pair.iter().try_for_each(|column| column.check(batch))?;
        if let Some(name) = self.unitless_ra() {
            let [ra, dec] = [0, 1].map(|axis| pair[axis].read(batch).value);
            let ends = |values: &[f64]| {
                let fold = |end: fn(f64, f64) -> f64| values.iter().copied().fold(f64::NAN, end);
                (fold(f64::min), fold(f64::max))
            };
            let ((west, east), (south, north)) = (ends(&ra), ends(&dec));
            // The first rows of a long table in order of right ascension say nothing of the rest.
            let may_be_a_start = ra.len() > 1000 && ra.is_sorted();
            if west >= 0.0
                && east <= 24.0
                && east - west > 12.0
                && north - south > 30.0
                && !may_be_a_start
            {
                tracing::warn!(
                    "`{name}` is read as degrees but never passes 24; if it is in hours, map it as 'ra={name}*15'"
                );
            }
        }
        Ok(())
    }

    /// Each row's position. A name that rounds it more coarsely than `precision_arcsec` gives none.
    pub fn read(&self, batch: &RecordBatch, precision_arcsec: f64) -> Vec<Option<Position>> {
        let (mut positions, precision_arcsec) = match &self.form {
            Some(form) => {
                let [longitudes, latitudes] = form.degrees(batch);
                let rows = longitudes.into_iter().zip(latitudes);
                let positions = rows.map(|(lon, lat)| self.frame.position(lon, lat));
                (
                    positions.collect(),
                    precision_arcsec.min(BETTER_NAME_ARCSEC),
                )
            }
            None => (vec![None; batch.num_rows()], precision_arcsec),
        };
        for array in self.names.iter().rev().map(|cell| cell.array(batch)) {
            for (row, position) in positions.iter_mut().enumerate() {
                *position = catalog_io::text(array, row)
                    .and_then(|name| Designation::parse(&name))
                    .filter(|name| name.precision_arcsec <= precision_arcsec)
                    .map(|name| name.position)
                    .or(*position);
            }
        }
        positions
    }
}

impl Form {
    /// The first column of each coordinate.
    fn leading_cells(&self) -> Option<[&Cell; 2]> {
        Some(match self {
            Self::Pair(pair) => [&pair[0].value.as_ref()?.cell, &pair[1].value.as_ref()?.cell],
            Self::Split { ra, dec, .. } => [&ra[0], &dec[0]],
        })
    }

    fn fields(&self) -> Vec<&str> {
        match self {
            Self::Pair(pair) => pair.iter().flat_map(Column::fields).collect(),
            Self::Split { ra, sign, dec } => (ra.iter().chain([sign]).chain(dec))
                .map(|cell| cell.field.name().as_str())
                .collect(),
        }
    }

    /// Both coordinates of each row, in the table's own frame.
    fn degrees(&self, batch: &RecordBatch) -> [Vec<f64>; 2] {
        match self {
            Self::Pair(pair) => [0, 1].map(|axis| pair[axis].read(batch).value),
            Self::Split { ra, sign, dec } => {
                let (mut ra, mut dec) = (sum_sixtieths(ra, batch), sum_sixtieths(dec, batch));
                let signs = sign.array(batch);
                for (row, (ra, dec)) in ra.iter_mut().zip(&mut dec).enumerate() {
                    let sign = catalog_io::text(signs, row).unwrap_or_default();
                    if sign.contains(MINUS_SIGNS) || sign.trim().starts_with(['S', 's']) {
                        *dec = -dec.abs();
                    }
                    *ra = if (0.0..25.0).contains(ra) {
                        15.0 * *ra
                    } else {
                        f64::NAN
                    };
                }
                [ra, dec]
            }
        }
    }
}

/// The sum of whole units, minutes and seconds, with the sign of the first.
fn sum_sixtieths(fields: &[Cell], batch: &RecordBatch) -> Vec<f64> {
    let mut sum = vec![0.0; batch.num_rows()];
    for (cell, divisor) in fields.iter().zip([1.0, 60.0, 3600.0]) {
        sum.iter_mut()
            .zip(cell.numbers(batch).values)
            .for_each(|(sum, value)| {
                *sum = if divisor == 1.0 {
                    value
                } else {
                    *sum + (value / divisor).copysign(*sum)
                }
            });
    }
    sum
}

impl fmt::Display for Positions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(form) = &self.form else {
            return write!(f, "IAU names, if any, in {}", self.fields().join(", "));
        };
        f.write_str(&form.fields().join(", "))?;
        if self.is_converted() {
            write!(f, " ({}, converted to ICRS)", self.frame)?;
        }
        if !self.names.is_empty() {
            f.write_str(", or precise IAU names")?;
        }
        Ok(())
    }
}
