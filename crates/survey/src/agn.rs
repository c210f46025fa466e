//! A table's rows as AGN with X-ray and WISE measurements.

use std::sync::Arc;

use arrow_array::RecordBatch;
use obscuration::{
    Catalog, Estimate, Kind as Measured, Measurement, Observable, Response, Source, Status,
    mid_infrared::VEGA_MJY,
};

use crate::{
    BandColumn, Column, Error, Foreground, ForegroundChoice, Kind, Layout, Result, System, Values,
};

/// The column with which a survey's fluxes are taken to be converted, where it used each source's own.
const TYPICAL_NH: f64 = 3e20;

/// What the user says of the instruments behind a table. Each entry starts with a column prefix.
#[derive(Debug, Clone, Default)]
pub struct Instruments {
    /// The user's own responses.
    pub responses: Vec<(String, Arc<dyn Response>)>,
    /// The spectra with which count rates were turned into fluxes, or `None` for true fluxes.
    pub assumed: Vec<(String, Option<obscuration::AssumedSpectrum>)>,
}

impl Instruments {
    /// What a column measures, if it is an X-ray quantity of a known instrument or a WISE band.
    /// A flux carries the spectrum that the user, or else its survey, says it assumes.
    pub fn observable(&self, column: &Column) -> Option<Observable> {
        let mut observable = Observable::from_name_with(&column.stem, &self.responses)?;
        if let Measured::Flux {
            detector: Some(_),
            assumed,
            ..
        } = &mut observable.kind
        {
            if let Some(survey) = column.assumes {
                let nh = survey.nh.unwrap_or(TYPICAL_NH);
                *assumed = Some(obscuration::AssumedSpectrum {
                    photon_index: survey.photon_index,
                    nh,
                });
            }
            let prefix = column.stem.split('_').next();
            if let Some((_, given)) = self
                .assumed
                .iter()
                .find(|(name, _)| Some(name.as_str()) == prefix)
            {
                *assumed = *given;
            }
        }
        Some(observable)
    }
}

/// How to read a table's rows as AGN.
#[derive(Debug, Clone)]
pub struct AgnColumns {
    /// The redshift's column, if there is one.
    pub redshift: Option<Column>,
    /// Where the Galactic column comes from.
    pub nh_gal: Foreground,
    /// X-ray quantities that cannot be used, as their instrument has no response.
    pub unknown: Vec<String>,
    observables: Vec<Observable>,
    readers: Vec<Reader>,
}

#[derive(Debug, Clone)]
enum Reader {
    Plain(Column),
    /// With the factor that turns its janskys into the mJy of a measurement.
    Band(BandColumn, f64),
}

/// The AGN of one batch.
#[derive(Debug)]
pub struct Agns {
    /// One source for each row. One with an impossible value has no measurements.
    pub catalog: Catalog,
    /// What each row's estimate cannot know of its cells.
    remarks: Vec<Status>,
}

impl AgnColumns {
    /// Finds the redshift, the Galactic column and every measurement that bears on N_H.
    pub fn new(
        layout: &Layout,
        instruments: &Instruments,
        nh_gal: ForegroundChoice,
    ) -> Result<Self> {
        let (mut found, mut unknown) = (Vec::new(), Vec::new());
        for (stem, kind) in layout.stems() {
            if Observable::from_name_with(stem, &instruments.responses).is_some() {
                found.extend(layout.column(stem)?);
            } else if matches!(kind, Kind::EnergyFlux | Kind::CountRate | Kind::Hardness) {
                if crate::vocabulary::ambiguous_energy(stem).is_some() {
                    layout.column(stem)?;
                }
                unknown.push(stem.to_owned());
            }
        }
        // A column that the user has given a meaning is not read again under a preset's.
        let mapped: Vec<String> = found
            .iter()
            .filter(|column| column.survey.is_none())
            .filter_map(|column| column.fields().next().map(str::to_owned))
            .collect();
        found.retain(|column| {
            column.survey.is_none()
                || column
                    .fields()
                    .next()
                    .is_none_or(|field| !mapped.iter().any(|name| name == field))
        });
        // The order of a table's columns must not change its results.
        found.sort_by(|a, b| a.stem.cmp(&b.stem));
        let mut columns = Self {
            redshift: layout.column("redshift")?,
            nh_gal: Foreground::new(layout, "nh_gal", nh_gal)?,
            unknown,
            observables: Vec::new(),
            readers: Vec::new(),
        };
        for column in found {
            let Some(observable) = instruments.observable(&column) else {
                continue;
            };
            columns.readers.push(match (&observable.kind, column.kind) {
                (Measured::Wise(band), Kind::Band(Some(System::Vega | System::Mag))) => {
                    // The models were fitted with these zero points, so magnitudes keep to them.
                    let column = BandColumn::new(column, &[])?;
                    let factor = VEGA_MJY[*band] / column.zero_point_jy();
                    Reader::Band(column, factor)
                }
                (Measured::Wise(_), _) => Reader::Band(BandColumn::new(column, &[])?, 1e3),
                _ => Reader::Plain(column),
            });
            columns.observables.push(observable);
        }
        Ok(columns)
    }

    /// Also reads a column that the user named, as it stands, for a regression.
    pub fn add(&mut self, layout: &Layout, name: &str) -> Result<()> {
        self.readers.push(Reader::Plain(layout.named(name)?));
        self.observables.push(Observable {
            name: name.to_owned(),
            kind: Measured::Other,
        });
        Ok(())
    }

    /// What each source's measurements are.
    pub fn observables(&self) -> &[Observable] {
        &self.observables
    }

    /// The measurements' columns.
    pub fn measured(&self) -> impl Iterator<Item = &Column> {
        self.readers.iter().map(Reader::column)
    }

    /// Fails if a column of `batch` mostly cannot be what it is taken for.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        self.redshift
            .iter()
            .chain(self.measured())
            .try_for_each(|column| column.check(batch))?;
        self.nh_gal.check(batch)
    }

    /// The error for a table that lacks something that a method needs.
    pub fn lacking(&self, method: &str, needs: &str) -> Error {
        let names: Vec<_> = self
            .observables
            .iter()
            .map(|observable| observable.name.as_str())
            .collect();
        let found = if names.is_empty() {
            "no such column is known".to_owned()
        } else {
            format!("there is only {}", names.join(", "))
        };
        let unknown = match self.unknown.first() {
            Some(name) => format!("; for `{name}` give its instrument's response with --response"),
            None => String::new(),
        };
        Error::Missing(format!(
            "the {method} method needs {needs}, and {found}; name columns like flux_2_10, xrt_hr1 or wise_w3_vega, \
             map them with --column flux_2_10=THEIRS, or name the survey with --survey{unknown}"
        ))
    }

    /// Reads the rows of `batch`.
    pub fn read(&self, batch: &RecordBatch) -> Agns {
        let (rows, width) = (batch.num_rows(), self.readers.len());
        let mut remarks = vec![Status::Ok; rows];
        let (nh_gal, mut bad) = self.nh_gal.read(batch);
        let columns: Vec<_> = self
            .readers
            .iter()
            .map(|reader| reader.read(batch))
            .collect();
        bad.extend(columns.iter().flat_map(|values| &values.bad));
        let mut cells = Values::row_by_row(&columns, |[value, error, limit]| Measurement {
            value,
            error,
            limit,
        });
        bad.iter().for_each(|&row| remarks[row] = Status::BadValue);
        let redshift = self
            .redshift
            .as_ref()
            .map(|column| column.read(batch))
            .unwrap_or_default();
        redshift
            .bad
            .iter()
            .for_each(|&row| remarks[row] = Status::BadRedshift);
        let mut catalog = Catalog::new(self.observables.clone());
        for (row, remark) in remarks.iter_mut().enumerate() {
            let measurements = &mut cells[row * width..][..width];
            let is_soft = |(cell, observable): (&Measurement, &Observable)| {
                observable.is_soft() && !cell.value.is_nan()
            };
            if !remark.has_value() {
                measurements.fill(Measurement::MISSING);
            } else if nh_gal[row].doubtful
                && measurements.iter().zip(&self.observables).any(is_soft)
            {
                *remark = Status::DoubtfulGalacticColumn;
            }
            let redshift = redshift.value.get(row).copied().unwrap_or(f64::NAN);
            catalog.push(Source {
                redshift,
                nh_gal: nh_gal[row].value,
                measurements,
            });
        }
        Agns { catalog, remarks }
    }
}

impl Reader {
    fn read(&self, batch: &RecordBatch) -> Values {
        let Self::Band(band, mjy_per_jy) = self else {
            return self.column().read(batch);
        };
        let mut values = band.read(batch);
        for numbers in [&mut values.value, &mut values.error, &mut values.limit] {
            numbers.iter_mut().for_each(|number| *number *= mjy_per_jy);
        }
        values
    }

    fn column(&self) -> &Column {
        match self {
            Self::Plain(column) => column,
            Self::Band(band, _) => &band.column,
        }
    }
}

impl Agns {
    /// Every row's estimate, with what reading its cells found.
    pub fn estimate(&self, estimator: &obscuration::Estimator) -> Vec<Estimate> {
        let uses_nh_gal = matches!(estimator, obscuration::Estimator::Posterior(_));
        let mut estimates = estimator.estimate_all(&self.catalog);
        for (estimate, &remark) in estimates.iter_mut().zip(&self.remarks) {
            if !remark.has_value() {
                *estimate = Estimate::missing(remark);
            } else if uses_nh_gal {
                estimate.status = estimate.status.min(remark);
            }
        }
        estimates
    }
}
