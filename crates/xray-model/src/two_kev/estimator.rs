//! One source's band fluxes in, its luminosity out.

use std::f64::consts::LOG10_E;
use std::sync::Arc;

use quantities::Cosmology;
use status::Flags;

use super::{FluxBand, Pair, Probe, bands::pairs, from_band};
use crate::Absorber;

/// A soft band dimmed below this share, beside the hard one, may hold only scattered light.
const LEAST_TRANSMISSION: f64 = 0.25;
/// A harder band that exceeds the power law by this factor shows a nucleus behind the soft light.
const HARD_EXCESS: f64 = 3.0;
/// That band has few counts: without an error, it is taken to be good to this share.
const UNSTATED_ERROR: f64 = 0.3;
/// Below this log luminosity all the light may be the host's, or scattered from a buried nucleus.
const FAINTEST_LOG_L2KEV: f64 = 42.0;

status::statuses! {
    /// A reason why a 2 keV luminosity is missing or doubtful, ordered by gravity.
    pub enum Status {
        Ok: value "corrected for the column that two bands imply",
        OneBand: value "no pair of bands is detected, so only Galactic absorption is corrected",
        DoubtfulGalacticColumn: value "the built-in map of the Galactic column is too coarse here",
        MayBeObscured: value "the soft X-rays may be scattered round a larger column; use log_lx of `nh`",
        TooHard: no_value "no column up to 1e24 cm^-2 explains the ratio of the bands",
        NoGalacticColumn: no_value "the row has neither a Galactic column nor a position",
        NoRedshift: no_value "the redshift is missing or not positive",
        NoXrays: no_value "no band is detected",
        /// This is for the caller to raise, who reads the values.
        BadValue: no_value "a flux, the redshift or the Galactic column is impossible",
    }
}

/// What is assumed about every source.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// The photon index.
    pub photon_index: f64,
    /// The signal-to-noise ratio at which a flux with an error is a detection.
    pub min_snr: f64,
    /// The cross-sections.
    pub absorber: Absorber,
    /// The cosmology.
    pub cosmology: Cosmology,
}

/// One source's result. Whatever is unknown is NaN.
#[derive(Debug, Clone, PartialEq)]
pub struct Estimate {
    /// log10 νL_ν in erg/s.
    pub log_l2kev: f64,
    /// Its one-sigma error from the fluxes' errors.
    pub error: f64,
    /// In erg/s/cm²/keV, at the observed energy of rest 2 keV.
    pub flux_density: f64,
    /// The source's own column in cm⁻², from the ratio of two bands.
    pub nh: f64,
    /// The names of the bands used, joined by `+`.
    pub bands: Option<Arc<str>>,
    /// Every reason why the luminosity is missing or doubtful.
    pub flags: Flags<Status>,
}

impl Estimate {
    /// No numbers, for one reason or several.
    pub fn missing(reasons: impl Into<Flags<Status>>) -> Self {
        Self {
            log_l2kev: f64::NAN,
            error: f64::NAN,
            flux_density: f64::NAN,
            nh: f64::NAN,
            bands: None,
            flags: reasons.into(),
        }
    }

    /// The gravest doubt, or `Ok`.
    pub fn status(&self) -> Status {
        self.flags.status()
    }
}

/// Estimates the luminosities of one catalogue's sources.
#[derive(Debug)]
pub struct Estimator {
    bands: Vec<FluxBand>,
    probes: Vec<Probe>,
    /// The soft and the hard band of each instrument, best first, with a name for the two.
    pairs: Vec<([usize; 2], Arc<str>)>,
    settings: Settings,
}

impl Estimator {
    /// An estimator for sources that may have a flux in each of `bands`.
    pub fn new(bands: Vec<FluxBand>, settings: Settings) -> Self {
        let probe =
            |band: &FluxBand| Probe::new(&band.band, settings.photon_index, settings.absorber);
        let named = |[soft, hard]: [usize; 2]| {
            let name = format!("{}+{}", bands[soft].name, bands[hard].name);
            ([soft, hard], name.into())
        };
        Self {
            probes: bands.iter().map(probe).collect(),
            pairs: pairs(&bands).into_iter().map(named).collect(),
            bands,
            settings,
        }
    }

    /// The pairs of bands, and the number of bands that can stand alone.
    pub fn describe_bands(&self) -> String {
        let pairs = self.pairs.iter().map(|(_, name)| format!("{name}, else "));
        let usable = self.bands.iter().filter(|band| band.is_usable()).count();
        format!(
            "{}the nearest to 2 keV of {usable}",
            pairs.collect::<String>()
        )
    }

    /// One source's luminosity. `flux` gives the value and the error in erg/s/cm² of the band with
    /// that index, and `nh_gal` is the Milky Way's column in cm⁻². Any of them may be NaN.
    pub fn estimate(
        &self,
        flux: impl Fn(usize) -> (f64, f64),
        redshift: f64,
        nh_gal: f64,
        doubtful_nh_gal: bool,
    ) -> Estimate {
        let detection = |band: usize| {
            let (value, error) = flux(band);
            let significant = error.is_nan() || value >= self.settings.min_snr * error;
            (self.bands[band].is_usable() && value > 0.0 && significant).then_some((value, error))
        };
        let distance = |band: usize| {
            let [lo, hi] = self.bands[band].kev;
            ((lo * hi).sqrt() * (1.0 + redshift) / 2.0).ln().abs()
        };
        let mut flags = Flags::OK;
        flags.raise_if(redshift.is_nan() || redshift <= 0.0, Status::NoRedshift);
        flags.raise_if(nh_gal.is_nan(), Status::NoGalacticColumn);
        flags.raise_if(doubtful_nh_gal, Status::DoubtfulGalacticColumn);
        let detected = (0..self.bands.len()).filter_map(|band| Some((band, detection(band)?)));
        let nearest = detected.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
        flags.raise_if(nearest.is_none(), Status::NoXrays);
        let Some((nearest, (value, error))) = nearest.filter(|_| flags.has_value()) else {
            return Estimate::missing(flags);
        };
        let pair = self.pairs.iter().find_map(|&([soft, hard], ref name)| {
            Some(([soft, hard], detection(soft)?, detection(hard)?, name))
        });
        let (continuum, error, nh, name) = if let Some((bands, soft, hard, name)) = pair {
            let solver = Pair::new(bands.map(|band| &self.probes[band]), redshift, nh_gal);
            let Some(best) = solver.continuum(soft.0, hard.0) else {
                return Estimate::missing(flags.with(Status::TooHard));
            };
            let noise = 1.0 + (soft.1 / soft.0).max(0.0);
            let is_dimmed = noise * solver.softness(best.nh) < LEAST_TRANSMISSION;
            let upper = &self.bands[bands[1]];
            let exceeds = |(index, band): (usize, &FluxBand)| {
                let is_harder = band.detector == upper.detector && band.kev[0] >= upper.kev[1];
                is_harder
                    && detection(index).is_some_and(|(value, error)| {
                        let error = if error.is_nan() {
                            UNSTATED_ERROR * value
                        } else {
                            error
                        };
                        let least = value - 2.0 * error;
                        let alone = from_band((&self.probes[index], least), redshift, nh_gal);
                        alone.flux_2kev > HARD_EXCESS * best.flux_2kev
                    })
            };
            let has_excess = self.bands.iter().enumerate().any(exceeds);
            flags.raise_if(is_dimmed || has_excess, Status::MayBeObscured);
            (best, solver.error_dex(best, soft, hard), best.nh, name)
        } else {
            flags.raise(Status::OneBand);
            let alone = from_band((&self.probes[nearest], value), redshift, nh_gal);
            (
                alone,
                LOG10_E * error / value,
                f64::NAN,
                &self.bands[nearest].name,
            )
        };
        let log_sphere_cm2 = self.settings.cosmology.log_luminosity_area_cm2(redshift);
        let log_l2kev = continuum.flux_2kev.log10() + log_sphere_cm2;
        flags.raise_if(log_l2kev < FAINTEST_LOG_L2KEV, Status::MayBeObscured);
        Estimate {
            log_l2kev,
            error,
            flux_density: continuum.flux_2kev * (1.0 + redshift) / 2.0,
            nh,
            bands: Some(name.clone()),
            flags,
        }
    }
}
