//! A table's rows as AGN with X-ray and WISE measurements.

use arrow_array::RecordBatch;
use obscuration::{
    Catalog, Estimate, Estimator, Kind as Measured, LIKELIHOOD_SUFFIX, Measurement, Method, Model,
    Observable, Settings, Source, Status,
};
use quantities::{UnclearName, XrayName};
use status::Flags;
use survey::{
    BandColumn, Column, Error, Foreground, ForegroundChoice, Kind, Layout, Result, Values,
};

use crate::common::Instruments;

/// How to read a table's rows as AGN.
#[derive(Debug, Clone)]
pub struct AgnColumns {
    /// The redshift's column, if there is one.
    pub redshift: Option<Column>,
    /// Where the Galactic column comes from.
    pub nh_gal: Foreground,
    /// X-ray quantities that cannot be used, as their instrument has no response.
    pub unknown: Vec<String>,
    /// Why each X-ray column with an unclear name cannot be used.
    pub unclear: Vec<Error>,
    /// Each prefix that stands for a built-in instrument other than its own.
    pub(super) stand_ins: Vec<(String, xray_model::Instrument)>,
    observables: Vec<Observable>,
    readers: Vec<Reader>,
    /// Each instrument's source extent, which is 0 for a point.
    extents: Vec<Column>,
}

#[derive(Debug, Clone)]
enum Reader {
    Plain(Column),
    /// Its janskys become the mJy of a measurement.
    Band(BandColumn),
}

/// The AGN of one batch.
#[derive(Debug)]
pub struct Agns {
    /// One source for each row. One with an impossible value has no measurements.
    pub catalog: Catalog,
    /// What each row's estimate cannot know of its cells.
    remarks: Vec<Flags<Status>>,
}

impl AgnColumns {
    /// Finds the redshift, the Galactic column and every measurement that bears on N_H.
    pub fn new(
        layout: &Layout,
        instruments: &Instruments,
        nh_gal: ForegroundChoice,
    ) -> Result<Self> {
        let (mut found, mut unknown, mut unclear) = (Vec::new(), Vec::new(), Vec::new());
        for (stem, kind) in layout.stems() {
            if Observable::from_name_with(stem, &instruments.responses).is_some() {
                found.extend(layout.column(stem)?);
            } else if matches!(kind, Kind::EnergyFlux | Kind::CountRate | Kind::Hardness) {
                unknown.push(stem.to_owned());
            } else if kind == Kind::UnclearXray
                && let Err(fault) = layout.column(stem)
            {
                // A slip in an energy stops the run; a ratio of unknown bands is only left out.
                if matches!(XrayName::parse(stem), Some(Err(UnclearName::Energy(_)))) {
                    return Err(fault);
                }
                unclear.push(fault);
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
            unclear,
            stand_ins: Vec::new(),
            observables: Vec::new(),
            readers: Vec::new(),
            extents: Vec::new(),
        };
        for column in found {
            let Some(observable) = instruments.observable(&column) else {
                continue;
            };
            columns.readers.push(match observable.kind {
                Measured::Wise(_) => Reader::Band(BandColumn::new(column, &[])?),
                _ => Reader::Plain(column),
            });
            columns.observables.push(observable);
        }
        for prefix in columns.prefixes() {
            let likelihood = format!("{prefix}{LIKELIHOOD_SUFFIX}");
            if columns.of(&prefix).any(|column| !column.has_error())
                && layout.named(&likelihood).is_ok()
            {
                columns.add(layout, &likelihood)?;
            }
            columns
                .extents
                .extend(layout.named(&format!("{prefix}_extent")));
        }
        Ok(columns)
    }

    /// The first word of each instrument's columns.
    pub(super) fn prefixes(&self) -> Vec<String> {
        let named = self.observables.iter().filter(|it| it.detector().is_some());
        let mut prefixes: Vec<_> = named.map(|it| it.prefix().to_owned()).collect();
        prefixes.dedup();
        prefixes
    }

    /// The columns of one instrument's measurements.
    pub(super) fn of(&self, prefix: &str) -> impl Iterator<Item = &Column> {
        let pairs = self.measured().zip(&self.observables);
        pairs.filter_map(move |(column, it)| {
            (it.detector().is_some() && it.prefix() == prefix).then_some(column)
        })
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
            None => self
                .unclear
                .first()
                .map(|fault| format!("; {fault}"))
                .unwrap_or_default(),
        };
        Error::Missing(format!(
            "the {method} method needs {needs}, and {found}; name columns like flux_2_10, xrt_hr1 or wise_w3_vega, \
             map them with --column flux_2_10=THEIRS, or name the survey with --survey{unknown}"
        ))
    }

    /// Reads the rows of `batch`.
    pub fn read(&self, batch: &RecordBatch) -> Agns {
        let (rows, width) = (batch.num_rows(), self.readers.len());
        let mut remarks = vec![Flags::default(); rows];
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
        bad.iter()
            .for_each(|&row| remarks[row].raise(Status::BadValue));
        let redshift = self
            .redshift
            .as_ref()
            .map(|column| column.read(batch))
            .unwrap_or_default();
        redshift
            .bad
            .iter()
            .for_each(|&row| remarks[row].raise(Status::BadRedshift));
        for extent in &self.extents {
            for (remark, size) in remarks.iter_mut().zip(extent.read(batch).value) {
                remark.raise_if(size > 0.0, Status::Extended);
            }
        }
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
                remark.raise(Status::DoubtfulGalacticColumn);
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
        let Self::Band(band) = self else {
            return self.column().read(batch);
        };
        let mut values = band.read(batch);
        for numbers in [&mut values.value, &mut values.error, &mut values.limit] {
            numbers.iter_mut().for_each(|number| *number *= 1e3);
        }
        values
    }

    fn column(&self) -> &Column {
        match self {
            Self::Plain(column) => column,
            Self::Band(band) => &band.column,
        }
    }
}

impl Agns {
    /// One row's source, or the flags of a row with an impossible value.
    pub fn source(&self, row: usize) -> Result<Source<'_>, Flags<Status>> {
        let remarks = self.remarks[row];
        remarks
            .has_value()
            .then(|| self.catalog.source(row))
            .ok_or(remarks)
    }

    /// The doubts that a row's cells raise, and that its posterior cannot know.
    pub fn remarks(&self, row: usize) -> Flags<Status> {
        self.remarks[row]
    }

    /// Every row's estimate, with what reading its cells found.
    pub fn estimate(&self, estimator: &Estimator) -> Vec<Estimate> {
        let uses_nh_gal = matches!(estimator, Estimator::Posterior(_));
        let mut estimates = estimator.estimate_all(&self.catalog);
        for (estimate, &remark) in estimates.iter_mut().zip(&self.remarks) {
            if !remark.has_value() {
                *estimate = Estimate::missing(remark);
            } else if uses_nh_gal {
                estimate.flags |= remark;
            } else if remark.contains(Status::Extended) {
                estimate.flags.raise(Status::Extended);
            }
        }
        estimates
    }
}

/// Fails if no row of the table could get a value.
pub(super) fn ready(
    method: Method,
    estimator: &Estimator,
    columns: &AgnColumns,
    layout: &Layout,
) -> Result<()> {
    match estimator.lacks() {
        Some(needs) => Err(columns.lacking(method.name(), &needs)),
        None if method == Method::Posterior && columns.redshift.is_none() => {
            Err(layout.missing("redshift"))
        }
        None => Ok(()),
    }
}

/// What `inspect` says of a table's fitness for `nh`.
pub(crate) fn readiness(layout: &Layout, sample: &RecordBatch) -> Result<String> {
    let map = ForegroundChoice::TableOr(foreground::SkyMap::hi4pi_nh());
    let columns = AgnColumns::new(layout, &Instruments::default(), map)?;
    columns.check(sample)?;
    let attempts = Method::ALL.map(|method| {
        let estimator = Estimator::new(
            method,
            Model::builtin(),
            columns.observables(),
            &Settings::default(),
        );
        let estimator = estimator.map_err(|cause| Error::Missing(cause.to_string()))?;
        ready(method, &estimator, &columns, layout).map(|()| method.name())
    });
    let methods: Vec<&str> = attempts.iter().flatten().copied().collect();
    match &attempts[Method::Posterior as usize] {
        Ok(_) => Ok(format!(
            "ready for {}; Galactic N_H {}",
            methods.join(", "),
            columns.nh_gal
        )),
        Err(fault) if methods.is_empty() => Err(fault.clone()),
        Err(fault) => Ok(format!("ready only for {}: {fault}", methods.join(", "))),
    }
}
