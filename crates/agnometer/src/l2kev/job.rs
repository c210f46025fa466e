//! An open table whose X-ray band fluxes become luminosities at rest 2 keV.

use arrow_array::RecordBatch;
use pipeline::{Job, ResultColumns, Stream};
use status::Flags;
use survey::{Column, Error, Foreground, ForegroundChoice, Kind, Layout, Result, Values};
use xray_model::two_kev::{Estimate, Estimator, FluxBand, HIGHEST_KEV, Settings, Status};

use crate::common::Instruments;

pub(super) struct L2kevJob<'a> {
    stream: &'a Stream,
    layout: &'a Layout,
    redshift: Column,
    fluxes: Vec<Column>,
    pub(super) galactic: Foreground,
    pub(super) estimator: Estimator,
}

impl<'a> L2kevJob<'a> {
    /// Finds the redshift and every X-ray flux.
    pub(super) fn new(
        stream: &'a Stream,
        layout: &'a Layout,
        galactic: ForegroundChoice,
        settings: Settings,
    ) -> Result<Self> {
        let (mut fluxes, mut bands) = (Vec::new(), Vec::new());
        let unclear = layout
            .stems()
            .filter(|&(stem, kind)| kind == Kind::UnclearXray && stem.contains("flux_"));
        unclear
            .map(|(stem, _)| layout.column(stem))
            .collect::<Result<Vec<_>>>()?;
        for column in layout.columns(|kind| kind == Kind::EnergyFlux)? {
            let Some(observable) = Instruments::default().observable(&column) else {
                continue;
            };
            let Some(kev) = observable.kev().filter(|kev| kev[1] <= HIGHEST_KEV) else {
                continue;
            };
            let measured = observable.bands();
            let mut measured = measured.map_err(|cause| Error::Missing(cause.to_string()))?;
            let instrument = column.stem.split('_').next().map(str::to_owned);
            bands.push(FluxBand {
                name: column.stem.as_str().into(),
                detector: observable.detector().and(instrument),
                kev,
                band: measured.swap_remove(0),
            });
            fluxes.push(column);
        }
        if bands.is_empty() {
            let advice = "no column is known to hold an X-ray flux below 12 keV; name columns like xmm_flux_0p5_1 or flux_2_10, or map them with --column";
            return Err(Error::Missing(advice.to_owned()));
        }
        Ok(Self {
            galactic: Foreground::new(layout, "nh_gal", galactic)?,
            redshift: (layout.column("redshift")?).ok_or_else(|| layout.missing("redshift"))?,
            estimator: Estimator::new(bands, settings),
            stream,
            layout,
            fluxes,
        })
    }

    /// Fails if a column of `batch` mostly cannot be what it is taken for.
    pub(super) fn check(&self, batch: &RecordBatch) -> Result<()> {
        let mut columns = self.fluxes.iter().chain([&self.redshift]);
        columns.try_for_each(|column| column.check(batch))?;
        self.galactic.check(batch)
    }
}

impl Job for L2kevJob<'_> {
    type Row = Estimate;

    fn stream(&self) -> &Stream {
        self.stream
    }

    fn estimate(&self, batch: &RecordBatch) -> Vec<Estimate> {
        let fluxes: Vec<Values> = self.fluxes.iter().map(|flux| flux.read(batch)).collect();
        let redshift = self.redshift.read(batch);
        let (nh_gal, bad_nh_gal) = self.galactic.read(batch);
        let mut bad = vec![false; batch.num_rows()];
        let bad_rows = fluxes.iter().chain([&redshift]).flat_map(|all| &all.bad);
        bad_rows.chain(&bad_nh_gal).for_each(|&row| bad[row] = true);
        let row = |row: usize| {
            if bad[row] {
                return Estimate::missing(Status::BadValue);
            }
            let flux = |band: usize| (fluxes[band].value[row], fluxes[band].error[row]);
            let (redshift, nh_gal) = (redshift.value[row], nh_gal[row]);
            (self.estimator).estimate(flux, redshift, nh_gal.value, nh_gal.doubtful)
        };
        (0..batch.num_rows()).map(row).collect()
    }

    fn flags(row: &Estimate) -> Flags<impl status::Status> {
        row.flags
    }

    fn bad_cells(&self, row: &RecordBatch) -> Vec<String> {
        self.layout.bad_cells(row)
    }

    fn columns(&self) -> ResultColumns<Estimate> {
        let mut columns = ResultColumns::<Estimate>::default();
        columns
            .number(
                "log_l2kev",
                "log(erg/s)",
                "log10 nu L_nu at rest 2 keV, corrected for absorption",
                |row| row.log_l2kev,
            )
            .number(
                "log_l2kev_err",
                "dex",
                "its one-sigma error from the fluxes' errors",
                |row| row.error,
            )
            .number(
                "flux_2kev",
                "erg/s/cm2/keV",
                "flux density at the observed energy of rest 2 keV, corrected for absorption",
                |row| row.flux_density,
            )
            .number(
                "l2kev_nh",
                "cm-2",
                "the source's own column, from the ratio of two bands",
                |row| row.nh,
            )
            .text("l2kev_bands", "the bands used", |row| row.bands.as_deref())
            .status("l2kev", "log_l2kev", |row| row.flags);
        columns
    }
}
