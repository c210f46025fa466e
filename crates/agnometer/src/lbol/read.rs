//! A table's rows as quasars.

use arrow_array::RecordBatch;
use bolometric::{Lines, MassRoute, Source, Status};
use foreground::Lookup;
use sed::{Band, Photometry};
use status::Flags;
use survey::{BandColumn, Column, Error, Foreground, ForegroundChoice, Layout, Result, Values};

/// Quantities that sharpen a luminosity, in the order of [`Quasars::source`].
const OPTIONAL: [&str; 6] = [
    "distance_mpc",
    "log_l2kev",
    "mgii_ew",
    "alpha_nu",
    "host_fraction",
    "log_mbh",
];

/// The widths and then the luminosities of [`Lines`].
const LINES: [&str; 9] = [
    "halpha_fwhm",
    "hbeta_fwhm",
    "mgii_fwhm",
    "civ_fwhm",
    "sigma_star",
    "log_lhalpha",
    "log_l5100_cont",
    "log_l3000_cont",
    "log_l1350_cont",
];
const WIDTHS: usize = 5;

/// How to read a table's rows as quasars.
#[derive(Debug, Clone)]
pub struct QuasarColumns {
    /// The bands, from blue to red.
    pub bands: Vec<BandColumn>,
    /// Where E(B-V) comes from, or `None` if no band needs it.
    pub reddening: Option<Foreground>,
    /// A table with distances may lack it.
    pub(crate) redshift: Option<Column>,
    optional: [Option<Column>; OPTIONAL.len()],
    /// Empty unless the table has a width.
    lines: Vec<Option<Column>>,
}

/// The quasars of one batch.
#[derive(Debug)]
pub struct Quasars {
    redshift: Values,
    /// Row after row, each with one entry a band.
    photometry: Vec<Photometry>,
    bands: usize,
    reddening: Vec<Lookup>,
    optional: [Values; OPTIONAL.len()],
    lines: Vec<Lines>,
    faults: Vec<Flags<Status>>,
}

impl QuasarColumns {
    /// Finds the redshift, the bands and the rest. `reddening` is `None` if extinction is corrected.
    pub fn new(
        layout: &Layout,
        own_bands: &[Band],
        reddening: Option<ForegroundChoice>,
    ) -> Result<Self> {
        let columns = Self::with_any_bands(layout, BandColumn::all(layout, own_bands)?, reddening)?;
        if columns.bands.is_empty() {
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
        Ok(columns)
    }

    /// The same with these bands, of which there may be none.
    pub fn with_any_bands(
        layout: &Layout,
        bands: Vec<BandColumn>,
        reddening: Option<ForegroundChoice>,
    ) -> Result<Self> {
        let redshift = layout.column("redshift")?;
        if redshift.is_none() && layout.column("distance_mpc")?.is_none() {
            return Err(layout.missing("redshift"));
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
        let mut lines = LINES
            .iter()
            .map(|stem| layout.column(stem))
            .collect::<Result<Vec<_>>>()?;
        if lines[..WIDTHS].iter().all(Option::is_none) {
            lines.clear();
        }
        Ok(Self {
            lines,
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
        self.redshift
            .iter()
            .chain(self.optional.iter().chain(&self.lines).flatten())
    }

    /// Whether the table has widths from which masses follow.
    pub fn has_lines(&self) -> bool {
        !self.lines.is_empty()
    }

    /// Whether it has those, or black-hole masses.
    pub fn has_mass(&self) -> bool {
        self.has_lines() || self.scalars().any(|column| column.stem == "log_mbh")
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
        let mut faults = vec![Flags::default(); rows];
        let mut blame =
            |rows: &[usize], status| rows.iter().for_each(|&row| faults[row].raise(status));
        let fluxes: Vec<_> = self.bands.iter().map(|band| band.read(batch)).collect();
        (fluxes.iter()).for_each(|values| blame(&values.bad, Status::BadValue));
        let photometry = BandColumn::photometry(&fluxes);
        let mut optional = self.optional.each_ref().map(|column| {
            column
                .as_ref()
                .map(|column| column.read(batch))
                .unwrap_or_default()
        });
        // An impossible mass costs a row only its Eddington ratio, and is passed on as one.
        let [sharpening @ .., mass] = &mut optional;
        self.forget_derived(&mut mass.value, batch);
        sharpening
            .iter()
            .for_each(|values| blame(&values.bad, Status::BadValue));
        let (reddening, bad) = self
            .reddening
            .as_ref()
            .map(|reddening| reddening.read(batch))
            .unwrap_or_default();
        blame(&bad, Status::BadValue);
        let redshift = self.redshift.as_ref().map(|column| column.read(batch));
        let redshift = redshift.unwrap_or_default();
        blame(&redshift.bad, Status::BadRedshift);
        Quasars {
            lines: self.read_lines(batch),
            redshift,
            photometry,
            bands,
            reddening,
            optional,
            faults,
        }
    }

    /// A mass that an earlier run derived from a width is no given mass, and is derived afresh.
    fn forget_derived(&self, masses: &mut [f64], batch: &RecordBatch) {
        let is_ours = || self.scalars().any(|column| column.to_string() == "log_mbh");
        if let Some(routes) = batch
            .column_by_name("mbh_route")
            .filter(|_| self.has_lines() && is_ours())
        {
            for (row, mass) in masses.iter_mut().enumerate() {
                if catalog_io::text(routes, row).is_some_and(|name| {
                    MassRoute::MEASURED.iter().any(|route| route.name() == name)
                }) {
                    *mass = f64::NAN;
                }
            }
        }
    }

    /// An impossible cell costs a row only its mass, and is passed on as an infinite number.
    fn read_lines(&self, batch: &RecordBatch) -> Vec<Lines> {
        let unknown = Lines {
            widths: [[f64::NAN; 2]; WIDTHS],
            log_luminosities: [[f64::NAN; 2]; 4],
        };
        let mut rows = vec![
            unknown;
            if self.has_lines() {
                batch.num_rows()
            } else {
                0
            }
        ];
        for (index, column) in self.lines.iter().enumerate() {
            let mut values = column
                .as_ref()
                .map(|column| column.read(batch))
                .unwrap_or_default();
            values
                .bad
                .iter()
                .for_each(|&row| values.value[row] = f64::INFINITY);
            for (lines, measured) in rows
                .iter_mut()
                .zip(values.value.into_iter().zip(values.error))
            {
                match index.checked_sub(WIDTHS) {
                    None => lines.widths[index] = measured.into(),
                    Some(index) => lines.log_luminosities[index] = measured.into(),
                }
            }
        }
        rows
    }
}

impl Quasars {
    /// Each row's source, or the flags of a row with an impossible value.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = Result<Source<'_>, Flags<Status>>> {
        (0..self.faults.len()).map(|row| self.source(row))
    }

    /// One row's source, or the flags of a row with an impossible value.
    pub fn source(&self, row: usize) -> Result<Source<'_>, Flags<Status>> {
        if !self.faults[row].has_value() {
            return Err(self.faults[row]);
        }
        let at = |values: &[f64]| values.get(row).copied().unwrap_or(f64::NAN);
        let [
            distance_mpc,
            log_l2kev,
            mgii_ew,
            alpha_nu,
            host_fraction,
            log_mbh,
        ] = &self.optional;
        let reddening = self.reddening.get(row).copied().unwrap_or(Lookup {
            value: 0.0,
            doubtful: false,
        });
        Ok(Source {
            ebv: reddening.value,
            ebv_doubtful: reddening.doubtful,
            redshift_error: at(&self.redshift.error),
            distance_mpc: at(&distance_mpc.value),
            log_l2kev: at(&log_l2kev.value),
            log_l2kev_error: at(&log_l2kev.error),
            mgii_ew: at(&mgii_ew.value),
            alpha_nu: at(&alpha_nu.value),
            host_fraction: at(&host_fraction.value),
            log_mbh: if log_mbh.bad.binary_search(&row).is_ok() {
                f64::INFINITY
            } else {
                at(&log_mbh.value)
            },
            log_mbh_error: at(&log_mbh.error),
            lines: self.lines.get(row),
            ..Source::new(
                at(&self.redshift.value),
                &self.photometry[row * self.bands..][..self.bands],
            )
        })
    }
}

/// What `inspect` says of a table's fitness for `lbol`.
pub(crate) fn readiness(layout: &Layout, sample: &RecordBatch) -> survey::Result<String> {
    let columns = QuasarColumns::new(
        layout,
        &[],
        Some(ForegroundChoice::TableOr(foreground::SkyMap::sfd_ebv())),
    )?;
    columns.check(sample)?;
    let reddening = columns
        .reddening
        .as_ref()
        .map_or("already corrected".to_owned(), Foreground::to_string);
    Ok(format!(
        "ready, with {} bands; E(B-V) {reddening}",
        columns.bands.len()
    ))
}
