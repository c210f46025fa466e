//! A table's rows as quasars, and their luminosities as columns.

use arrow_array::RecordBatch;
use bolometric::{Estimate, MONOCHROMATIC_AA, Method, Source, Status};
use foreground::Lookup;
use sed::{Band, Photometry};

use crate::{
    BandColumn, Column, Error, Foreground, ForegroundChoice, Layout, Result, ResultColumns, Values,
};

/// Quantities that sharpen a luminosity, in the order of [`Quasars::source`].
const OPTIONAL: [&str; 5] = [
    "log_l2kev",
    "mgii_ew",
    "alpha_nu",
    "host_fraction",
    "log_mbh",
];

/// How to read a table's rows as quasars.
#[derive(Debug, Clone)]
pub struct QuasarColumns {
    /// The bands, from blue to red.
    pub bands: Vec<BandColumn>,
    /// Where E(B-V) comes from, or `None` if no band needs it.
    pub reddening: Option<Foreground>,
    redshift: Column,
    optional: [Option<Column>; OPTIONAL.len()],
}

/// The quasars of one batch.
#[derive(Debug)]
pub struct Quasars {
    redshift: Vec<f64>,
    /// Row after row, each with one entry a band.
    photometry: Vec<Photometry>,
    bands: usize,
    reddening: Vec<Lookup>,
    optional: [Values; OPTIONAL.len()],
    faults: Vec<Option<Status>>,
}

impl QuasarColumns {
    /// Finds the redshift, the bands and the rest. `reddening` is `None` if extinction is corrected.
    pub fn new(
        layout: &Layout,
        own_bands: &[Band],
        reddening: Option<ForegroundChoice>,
    ) -> Result<Self> {
        let redshift = layout
            .column("redshift")?
            .ok_or_else(|| layout.missing("redshift"))?;
        let bands = BandColumn::all(layout, own_bands)?;
        if bands.is_empty() {
            let likely = layout.likely_surveys();
            let likely = if likely.is_empty() {
                String::new()
            } else {
                format!(" (the names fit {})", likely.join(", "))
            };
            return Err(Error::Missing(format!(
                "no column is known to hold photometry; name columns like sdss_g_mag or wise_w1_vega, \
                 map them with --column sdss_g_mag=THEIRS, or name the survey with --survey{likely}"
            )));
        }
        let reddening =
            reddening.filter(|_| bands.iter().any(|band| band.band.extinction() != 0.0));
        let reddening = reddening
            .map(|choice| Foreground::new(layout, "ebv", choice))
            .transpose()?;
        let mut optional = <[Option<Column>; OPTIONAL.len()]>::default();
        for (column, stem) in optional.iter_mut().zip(OPTIONAL) {
            *column = layout.column(stem)?;
        }
        Ok(Self {
            bands,
            reddening,
            redshift,
            optional,
        })
    }

    /// The bands in the order of each source's photometry.
    pub fn band_list(&self) -> Vec<Band> {
        self.bands.iter().map(|band| band.band.clone()).collect()
    }

    /// The redshift's column, and those of the optional quantities that the table has.
    pub fn scalars(&self) -> impl Iterator<Item = &Column> {
        std::iter::once(&self.redshift).chain(self.optional.iter().flatten())
    }

    /// Whether the table has black-hole masses.
    pub fn has_mass(&self) -> bool {
        self.scalars().any(|column| column.stem == "log_mbh")
    }

    /// Fails if a column of `batch` mostly cannot be what it is taken for.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        self.scalars()
            .chain(self.bands.iter().map(|band| &band.column))
            .try_for_each(|column| column.check(batch))?;
        self.reddening
            .iter()
            .try_for_each(|reddening| reddening.check(batch))
    }

    /// Reads the rows of `batch`.
    pub fn read(&self, batch: &RecordBatch) -> Quasars {
        let (rows, bands) = (batch.num_rows(), self.bands.len());
        let mut faults = vec![None; rows];
        let mut blame =
            |rows: &[usize], status| rows.iter().for_each(|&row| faults[row] = Some(status));
        let fluxes: Vec<_> = self.bands.iter().map(|band| band.read(batch)).collect();
        (fluxes.iter()).for_each(|values| blame(&values.bad, Status::BadValue));
        let photometry = Values::row_by_row(&fluxes, crate::photometry::photometry);
        let optional = self.optional.each_ref().map(|column| {
            column
                .as_ref()
                .map(|column| column.read(batch))
                .unwrap_or_default()
        });
        // An impossible mass costs a row only its Eddington ratio.
        let [sharpening @ .., _mass] = &optional;
        sharpening
            .iter()
            .for_each(|values| blame(&values.bad, Status::BadValue));
        let (reddening, bad) = self
            .reddening
            .as_ref()
            .map(|reddening| reddening.read(batch))
            .unwrap_or_default();
        blame(&bad, Status::BadValue);
        let redshift = self.redshift.read(batch);
        blame(&redshift.bad, Status::BadRedshift);
        Quasars {
            redshift: redshift.value,
            photometry,
            bands,
            reddening,
            optional,
            faults,
        }
    }
}

impl Quasars {
    /// Each row's source, or the status of a row with an impossible value.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = Result<Source<'_>, Status>> {
        (0..self.faults.len()).map(|row| self.source(row))
    }

    /// One row's source, or the status of a row with an impossible value.
    pub fn source(&self, row: usize) -> Result<Source<'_>, Status> {
        self.faults[row].map_or(Ok(()), Err)?;
        let at = |values: &[f64]| values.get(row).copied().unwrap_or(f64::NAN);
        let [log_l2kev, mgii_ew, alpha_nu, host_fraction, log_mbh] = &self.optional;
        let reddening = self.reddening.get(row).copied().unwrap_or(Lookup {
            value: 0.0,
            doubtful: false,
        });
        Ok(Source {
            ebv: reddening.value,
            ebv_doubtful: reddening.doubtful,
            log_l2kev: at(&log_l2kev.value),
            mgii_ew: at(&mgii_ew.value),
            alpha_nu: at(&alpha_nu.value),
            host_fraction: at(&host_fraction.value),
            log_mbh: at(&log_mbh.value),
            log_mbh_error: at(&log_mbh.error),
            ..Source::new(
                self.redshift[row],
                &self.photometry[row * self.bands..][..self.bands],
            )
        })
    }
}

/// The columns of `lbol`, for rows of an estimate and log L_bol by each of the `compared` methods.
pub fn luminosity_columns(
    compared: &[Method],
    with_mass: bool,
    with_map: bool,
) -> ResultColumns<(Estimate, Vec<f64>)> {
    const LOG_POWER: &str = "log(erg/s)";
    let mut columns = ResultColumns::<(Estimate, Vec<f64>)>::default();
    columns
        .number(
            "log_lbol",
            LOG_POWER,
            "log10 of the bolometric luminosity, host subtracted",
            |row| row.0.log_lbol,
        )
        .number(
            "log_lbol_lo",
            LOG_POWER,
            "lower end of the 68 % interval of log10 L_bol",
            |row| row.0.log_lbol_lo,
        )
        .number(
            "log_lbol_hi",
            LOG_POWER,
            "upper end of the 68 % interval of log10 L_bol",
            |row| row.0.log_lbol_hi,
        );
    for (index, wavelength) in MONOCHROMATIC_AA.into_iter().enumerate() {
        let description = format!("log10 of nu L_nu at rest {wavelength} A, host included");
        columns.number(
            &format!("log_l{wavelength}"),
            LOG_POWER,
            &description,
            move |row| row.0.log_monochromatic[index],
        );
    }
    columns
        .number(
            "lbol_observed_fraction",
            "",
            "share of L_bol that lies among the bands used",
            |row| row.0.observed_fraction,
        )
        .integer("lbol_bands_used", "number of detected bands used", |row| {
            Some(row.0.bands_used.into())
        });
    if with_mass {
        columns
            .number(
                "log_edd_ratio",
                "dex",
                "log10 of L_bol over the Eddington luminosity",
                |row| row.0.log_edd_ratio,
            )
            .number(
                "log_edd_ratio_err",
                "dex",
                "one-sigma error of the log10 Eddington ratio",
                |row| row.0.log_edd_ratio_error,
            );
    }
    if with_map {
        columns
            .number(
                "som_scale_factor",
                "",
                "factor by which the SED was scaled to reach its cell",
                |row| row.0.som_cell.map_or(f64::NAN, |cell| cell.scale_factor),
            )
            .integer(
                "som_cell_x",
                "column of the map's best cell, from 0",
                |row| row.0.som_cell.map(|cell| cell.x as i64),
            )
            .integer("som_cell_y", "row of the map's best cell, from 0", |row| {
                row.0.som_cell.map(|cell| cell.y as i64)
            });
    }
    for (index, method) in compared.iter().enumerate() {
        let description = format!("log10 L_bol by the {method} method");
        columns.number(
            &format!("log_lbol_{method}"),
            LOG_POWER,
            &description,
            move |row| row.1[index],
        );
    }
    columns.text(
        "lbol_status",
        "ok, or why the luminosity is missing or doubtful",
        |row| Some(row.0.status.label()),
    );
    columns
}
