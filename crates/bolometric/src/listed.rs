//! Photometry listed as bare wavelengths and magnitudes, the way the paper's code takes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use quantities::constants::{C_ANGSTROM_S, HC_KEV_ANGSTROM};
use sed::{Band, Corrections, FluxUnit, Photometry};

use crate::chen::Methods;
use crate::{Estimate, Estimator, Method, Model, Settings, Source, Status};

/// Rest wavelengths shorter than that of 0.2 keV are X-rays, where nu L_nu is taken to be flat.
const XRAY_BELOW_AA: f64 = HC_KEV_ANGSTROM / 0.2;

/// One source whose photometry is already corrected for extinction, the IGM and emission lines.
/// The three slices have one entry a point; a point with a NaN wavelength or magnitude is skipped.
#[derive(Debug, Clone, Copy)]
pub struct ListedSource<'a> {
    /// Its redshift.
    pub redshift: f64,
    /// Observed wavelengths. A point in the X-rays gives the 2 keV luminosity.
    pub wavelengths_aa: &'a [f64],
    /// AB magnitudes.
    pub magnitudes: &'a [f64],
    /// Their errors.
    pub errors: &'a [f64],
}

impl ListedSource<'_> {
    /// The indices of the points that have a wavelength, in the X-rays or else outside them.
    fn points(&self, xrays: bool) -> impl Iterator<Item = usize> {
        (0..self.wavelengths_aa.len()).filter(move |&point| {
            let wavelength = self.wavelengths_aa[point];
            wavelength > 0.0 && (wavelength / (1.0 + self.redshift) < XRAY_BELOW_AA) == xrays
        })
    }

    /// The magnitude of a point, unless it is a catalogue's mark for none.
    fn magnitude(&self, point: usize) -> f64 {
        Some(self.magnitudes[point])
            .filter(|magnitude| *magnitude > 0.0 && *magnitude < 50.0)
            .unwrap_or(f64::NAN)
    }

    /// log nu L_nu of the X-ray point nearest to rest 2 keV, or NaN.
    fn log_l2kev(&self, settings: &Settings) -> f64 {
        let offset = |point: &usize| {
            (self.wavelengths_aa[*point] / (1.0 + self.redshift) / (HC_KEV_ANGSTROM / 2.0))
                .ln()
                .abs()
        };
        let measured = self
            .points(true)
            .filter(|&point| !self.magnitude(point).is_nan());
        measured
            .min_by(|a, b| offset(a).total_cmp(&offset(b)))
            .map_or(f64::NAN, |point| {
                let log_nu_f_nu = (C_ANGSTROM_S / self.wavelengths_aa[point]).log10()
                    - 0.4 * (self.magnitudes[point] + 48.6);
                log_nu_f_nu + settings.cosmology.log_luminosity_area_cm2(self.redshift)
            })
    }
}

impl Model {
    /// The estimates of sources that may each have their own wavelengths. Of the corrections in
    /// `settings`, only the host's is applied.
    pub fn estimate_listed(
        self: &Arc<Self>,
        sources: &[ListedSource],
        settings: &Settings,
        method: Method,
    ) -> Vec<Estimate> {
        let corrections = Corrections {
            extinction: false,
            igm: false,
            lines: false,
            ..settings.corrections
        };
        let settings = Settings {
            corrections,
            ..settings.clone()
        };
        let methods = Arc::new(Methods::new(self.clone(), &settings));
        let mut alike = BTreeMap::<Vec<u64>, Vec<usize>>::new();
        for (row, source) in sources.iter().enumerate() {
            alike
                .entry(
                    source
                        .points(false)
                        .map(|point| source.wavelengths_aa[point].to_bits())
                        .collect(),
                )
                .or_default()
                .push(row);
        }
        let mut estimates = vec![Estimate::missing(Status::BadValue); sources.len()];
        for (wavelengths, rows) in alike {
            let band = |(index, &bits): (usize, &u64)| {
                let band = Band::from_wavelength(&format!("point{index}"), f64::from_bits(bits))?;
                let scale = band.calibration(FluxUnit::Ab)?;
                Ok((band, scale))
            };
            let Ok((bands, scales)) = wavelengths
                .iter()
                .enumerate()
                .map(band)
                .collect::<Result<(Vec<_>, Vec<_>), sed::Error>>()
            else {
                continue;
            };
            let fluxes = |source: &ListedSource| -> Vec<Photometry> {
                source
                    .points(false)
                    .zip(&scales)
                    .map(|(point, ab)| ab.photometry(source.magnitude(point), source.errors[point]))
                    .collect()
            };
            let photometry: Vec<_> = rows.iter().map(|&row| fluxes(&sources[row])).collect();
            let typed = rows
                .iter()
                .zip(&photometry)
                .map(|(&row, photometry)| Source {
                    log_l2kev: sources[row].log_l2kev(&settings),
                    ..Source::new(sources[row].redshift, photometry)
                });
            let answers = Estimator::sharing(methods.clone(), self.clone(), &bands, &settings)
                .estimate_all(&typed.collect::<Vec<_>>(), method);
            rows.iter()
                .zip(answers)
                .for_each(|(&row, estimate)| estimates[row] = estimate);
        }
        estimates
    }
}
