//! Any column that a user can name: one of the table's own, or a quantity under our name for it.

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, FieldRef};
use catalog_io::number_array;
use sed::Calibration;
use spelling::{name_key, suggest};

use crate::{
    BandColumn, Column, Error, Kind, Layout, Positions, Result, System, Values,
    photometry::{calibration, written},
    vocabulary::Meaning,
};

/// A name must give the position to this much to stand in for `ra` and `dec`.
const NAME_PRECISION_ARCSEC: f64 = 2.0;

/// One named column, as it is stored or as it is understood.
#[derive(Debug, Clone)]
pub struct View {
    /// Its name, type and unit.
    pub field: Field,
    source: Source,
}

#[derive(Debug, Clone)]
enum Source {
    Stored(String),
    /// The right ascension (0) or declination (1) of a table without such columns.
    Coordinate(Positions, usize),
    Quantity(Box<Column>, Aspect),
    /// A band through its flux, in another system than the table's.
    Band(Box<BandColumn>, Calibration, Aspect),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Aspect {
    Value,
    Error,
    Limit,
    SignalToNoise,
}

const ASPECTS: [(&str, Aspect); 4] = [
    ("", Aspect::Value),
    ("_err", Aspect::Error),
    ("_limit", Aspect::Limit),
    ("_snr", Aspect::SignalToNoise),
];

impl Layout {
    /// What `name` means in a formula. Under our names, marks for "missing", flagged measurements
    /// and upper limits are missing; a band can be had in any system, and as `<band>_snr`.
    pub fn view(&self, name: &str) -> Result<View> {
        let stored = self.fields.named(name);
        match (self.understood(name), stored) {
            (Ok(Some(view)), Ok(Some(field))) if !view.is_plain_reading() => {
                Ok(View::stored(field))
            }
            (Ok(Some(view)), _) => Ok(view),
            (_, Ok(Some(field))) => Ok(View::stored(field)),
            (Err(error), _) | (_, Err(error)) => Err(error),
            (Ok(None), Ok(None)) => {
                let ours = self.our_names(|_| true);
                let hint = suggest(
                    name,
                    self.fields.names().chain(ours.iter().map(String::as_str)),
                );
                Err(Error::NoColumn {
                    name: name.to_owned(),
                    hint,
                })
            }
        }
    }

    /// What `name` means in a list of columns to copy: the stored column, cell for cell, unless
    /// only a preset or a mapping gives that name its meaning.
    pub fn copy(&self, name: &str) -> Result<View> {
        let view = self.view(name)?;
        let needs_no_help = |column: &Column, field: &FieldRef| {
            // Only its other columns tell which of a value's rows are upper limits.
            let is_value = column
                .value
                .as_ref()
                .is_some_and(|value| value.cell.field == *field);
            column.survey.is_none()
                && column.fields().any(|own| own == field.name())
                && !(is_value && column.has_limit())
        };
        Ok(match (&view.source, self.fields.named(name)?) {
            (Source::Quantity(column, _), Some(field)) if needs_no_help(column, field) => {
                View::stored(field)
            }
            _ => view,
        })
    }

    /// Our names of the value, error and limit of each quantity whose stem passes `wanted`.
    pub fn our_names(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let columns = self
            .stems()
            .filter(|(stem, _)| wanted(stem))
            .filter_map(|(stem, _)| self.column(stem).ok()?);
        let names = columns.flat_map(|column| {
            let part = |suffix| format!("{}{suffix}", column.stem);
            [
                column.value.as_ref().map(|_| column.name()),
                column.has_error().then(|| part("_err")),
                (column.has_limit() || column.error_may_mark_limit()).then(|| part("_limit")),
            ]
        });
        names.flatten().collect()
    }

    fn understood(&self, name: &str) -> Result<Option<View>> {
        let key = name_key(name);
        let axis = ["ra", "dec"].iter().position(|axis| *axis == key);
        let is_converted =
            axis.is_some() && Positions::find(self)?.is_some_and(|at| at.is_converted());
        for (suffix, aspect) in ASPECTS.into_iter().filter(|_| !is_converted) {
            let Some(base) = key.strip_suffix(suffix) else {
                continue;
            };
            let meaning = Meaning::of(base, &[])
                .filter(|meaning| meaning.part == crate::vocabulary::Part::Value);
            let stem = meaning.as_ref().map_or(base, |meaning| &meaning.stem);
            let Some(column) = self.column(stem)? else {
                continue;
            };
            if !column.has_error() && matches!(aspect, Aspect::Error | Aspect::SignalToNoise) {
                continue;
            }
            return View::of_quantity(&key, column, meaning.map(|meaning| meaning.kind), aspect)
                .map(Some);
        }
        let Some(axis) = axis else {
            return Ok(None);
        };
        Ok(Positions::find(self)?.map(|positions| View {
            field: number_field(&key, "deg"),
            source: Source::Coordinate(positions, axis),
        }))
    }
}

impl View {
    /// A column as the table stores it.
    pub fn stored(field: &FieldRef) -> Self {
        Self {
            field: field.as_ref().clone(),
            source: Source::Stored(field.name().clone()),
        }
    }

    fn of_quantity(
        name: &str,
        column: Column,
        asked: Option<Kind>,
        aspect: Aspect,
    ) -> Result<Self> {
        if let (Kind::Label, Some(value)) = (column.kind, &column.value) {
            let stored = Self::stored(&value.cell.field);
            return Ok(Self {
                field: stored.field.with_name(name),
                ..stored
            });
        }
        let system = match (asked, column.kind, aspect) {
            (_, Kind::Band(_), Aspect::SignalToNoise) => Some(System::Jy),
            (Some(asked @ Kind::Band(system)), ..) if asked != column.kind => system,
            _ => None,
        };
        let kind = system.map_or(column.kind, |system| Kind::Band(Some(system)));
        let field = number_field(
            name,
            if aspect == Aspect::SignalToNoise {
                ""
            } else {
                unit(kind)
            },
        );
        let source = match system {
            None => Source::Quantity(Box::new(column), aspect),
            Some(system) => {
                let band = BandColumn::new(column, &[])?;
                let calibration =
                    calibration(&band.band, system).map_err(|cause| Error::column(name, cause))?;
                Source::Band(Box::new(band), calibration, aspect)
            }
        };
        Ok(Self { field, source })
    }

    /// Whether it is a quantity in the table's own system, rather than something worked out.
    fn is_plain_reading(&self) -> bool {
        matches!(
            self.source,
            Source::Quantity(_, Aspect::Value | Aspect::Error | Aspect::Limit)
        )
    }

    /// Whether it is a band that its survey has corrected for extinction, which our name for it
    /// would not record.
    pub fn is_dereddened(&self) -> bool {
        let column = match &self.source {
            Source::Quantity(column, Aspect::Value) => column,
            Source::Band(band, _, Aspect::Value) => &band.column,
            _ => return false,
        };
        matches!(column.kind, Kind::Band(_))
            && column.survey.is_some_and(|survey| survey.dereddened)
    }

    /// The table's names of the columns that [`Self::read`] needs.
    pub fn fields(&self) -> Vec<&str> {
        match &self.source {
            Source::Stored(name) => vec![name],
            Source::Coordinate(positions, _) => positions.fields(),
            Source::Quantity(column, _) => column.fields().collect(),
            Source::Band(band, ..) => band.column.fields().collect(),
        }
    }

    /// Its cells in `batch`.
    ///
    /// # Panics
    /// If the batch lacks one of [`Self::fields`].
    pub fn read(&self, batch: &RecordBatch) -> ArrayRef {
        let numbers: Vec<f64> = match &self.source {
            Source::Stored(name) => return batch[name.as_str()].clone(),
            Source::Coordinate(positions, axis) => {
                let positions = positions.read(batch, NAME_PRECISION_ARCSEC).into_iter();
                positions
                    .map(|position| {
                        position.map_or(f64::NAN, |at| [at.ra_deg(), at.dec_deg()][*axis])
                    })
                    .collect()
            }
            Source::Quantity(column, aspect) => {
                Values::row_by_row(&[column.read_stated(batch)], |cell| aspect.of(cell))
            }
            Source::Band(band, calibration, aspect) => {
                BandColumn::photometry(&[band.in_janskys(band.column.read_stated(batch))])
                    .iter()
                    .map(|flux| aspect.of(written(calibration, flux)))
                    .collect()
            }
        };
        number_array(numbers)
    }
}

impl Aspect {
    fn of(self, [value, error, limit]: [f64; 3]) -> f64 {
        match self {
            Self::Value => value,
            Self::Error => error,
            Self::Limit => limit,
            Self::SignalToNoise => value / error,
        }
    }
}

fn number_field(name: &str, unit: &str) -> Field {
    catalog_io::described(name, DataType::Float64, unit, "")
}

/// The unit in which a quantity is handed on.
fn unit(kind: Kind) -> &'static str {
    match kind {
        Kind::Ra | Kind::Dec => "deg",
        Kind::PositionError => "arcsec",
        Kind::Distance => "Mpc",
        Kind::ColumnDensity => "cm-2",
        Kind::Band(Some(System::Jy)) => "Jy",
        Kind::Band(Some(System::MilliJy)) => "mJy",
        Kind::Band(Some(System::MicroJy)) => "uJy",
        Kind::Band(Some(System::NanoJy)) => "nJy",
        Kind::Band(Some(System::Nanomaggy)) => "nanomaggy",
        Kind::Band(_) | Kind::Reddening => "mag",
        Kind::EnergyFlux => "erg/s/cm2",
        Kind::CountRate => "ct/s",
        Kind::LogLuminosity => "log(erg/s)",
        Kind::LogMass => "log(solMass)",
        Kind::Speed => "km/s",
        Kind::EquivalentWidth => "Angstrom",
        _ => "",
    }
}
