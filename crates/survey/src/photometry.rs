//! A band's column, read as flux densities.

use arrow_array::RecordBatch;
use sed::{Band, Calibration, FluxUnit, Photometry};

use crate::{Column, Error, Kind, Layout, Result, System, Values};

/// A photometric band and the columns that hold it.
#[derive(Debug, Clone)]
pub struct BandColumn {
    /// The band. Its extinction is zero if the survey has already corrected for it.
    pub band: Band,
    /// Its columns.
    pub column: Column,
    calibration: Calibration,
}

impl BandColumn {
    /// Every band of the table, from blue to red. `own` are the bands that are not built in.
    pub fn all(layout: &Layout, own: &[Band]) -> Result<Vec<Self>> {
        let columns = layout.columns(|kind| matches!(kind, Kind::Band(_)))?;
        if let Some(unread) = columns
            .is_empty()
            .then(|| layout.only_unread_bands())
            .flatten()
        {
            return Err(unread);
        }
        let mut bands = columns
            .into_iter()
            .map(|column| Self::new(column, own))
            .collect::<Result<Vec<_>>>()?;
        bands.sort_by(|a, b| {
            a.band
                .wavelength_aa()
                .total_cmp(&b.band.wavelength_aa())
                .then_with(|| a.column.stem.cmp(&b.column.stem))
        });
        Ok(bands)
    }

    /// The band that `column` holds.
    pub fn new(column: Column, own: &[Band]) -> Result<Self> {
        let band = own
            .iter()
            .find(|band| band.name() == column.stem)
            .cloned()
            .or_else(|| Band::named(&column.stem));
        let (Some(band), Kind::Band(Some(system))) = (band, column.kind) else {
            return Err(Error::column(
                column.name(),
                "it is not a known band; declare it with --band",
            ));
        };
        let calibration =
            calibration(&band, system).map_err(|cause| Error::column(column.name(), cause))?;
        let dereddened = column.survey.is_some_and(|survey| survey.dereddened);
        Ok(Self {
            band: if dereddened {
                band.with_extinction(0.0)
            } else {
                band
            },
            column,
            calibration,
        })
    }

    /// The value, error and limit that the table would list for `flux`.
    pub fn written(&self, flux: &Photometry) -> [f64; 3] {
        written(&self.calibration, flux)
    }

    /// Each row's flux or upper limit.
    pub fn fluxes(&self, batch: &RecordBatch) -> Vec<Photometry> {
        Self::photometry(&[self.read(batch)])
    }

    /// What [`Self::read`] gave for several bands, row after row.
    pub fn photometry(bands: &[Values]) -> Vec<Photometry> {
        Values::row_by_row(bands, |[flux_jy, error_jy, limit_jy]| Photometry {
            flux_jy,
            error_jy,
            limit_jy,
        })
    }

    /// The same column by column, in janskys, with the rows whose value is impossible.
    pub fn read(&self, batch: &RecordBatch) -> Values {
        self.in_janskys(self.column.read(batch))
    }

    pub(crate) fn in_janskys(&self, mut values: Values) -> Values {
        let calibration = &self.calibration;
        calibration.to_janskys(&mut values.value, &mut values.error);
        if values
            .limit
            .iter()
            .fold(false, |any, limit| any | !limit.is_nan())
        {
            let mut no_errors = vec![f64::NAN; values.limit.len()];
            calibration.to_janskys(&mut values.limit, &mut no_errors);
        }
        values
    }
}

/// The way between a band's fluxes and its values in `system`.
pub(crate) fn calibration(band: &Band, system: System) -> Result<Calibration, sed::Error> {
    band.calibration(match system {
        System::Ab => FluxUnit::Ab,
        System::Vega => FluxUnit::Vega,
        System::Nanomaggy => FluxUnit::Nanomaggy,
        _ => system
            .jansky()
            .map_or(FluxUnit::Magnitude, FluxUnit::Jansky),
    })
}

/// The value, error and limit of `flux` in a catalogue's system.
pub(crate) fn written(calibration: &Calibration, flux: &Photometry) -> [f64; 3] {
    let (value, error) = calibration.catalogue_value(flux);
    let (limit, _) = calibration.catalogue_value(&Photometry {
        flux_jy: flux.limit_jy,
        ..*flux
    });
    [value, error, limit]
}
