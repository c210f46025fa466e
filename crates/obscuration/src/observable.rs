//! The kinds of measurement that catalogues list, and their names.

use std::{
    fmt::Debug,
    sync::{Arc, LazyLock},
};

use quantities::constants::TYPICAL_NH_GAL_CM2;
use xray_model::{Band, EnergyGrid, Facts, Instrument, Photons, Sampling, Spectrum};

use crate::Error;

/// Observed energies from the first to the second, in keV.
pub type Kev = [f64; 2];

/// The spectrum of an unobscured AGN, for where a rough one will do.
pub(crate) static TYPICAL: LazyLock<Photons> = LazyLock::new(|| {
    let spectrum = Spectrum {
        nh_gal: TYPICAL_NH_GAL_CM2,
        ..Spectrum::power_law(1.8)
    };
    spectrum.photons()
});

/// The width of a band in ln E.
pub(crate) fn ln_width(kev: Kev) -> f64 {
    (kev[1] / kev[0]).ln()
}

/// The width in ln E that two bands have in common.
pub(crate) fn overlap(a: Kev, b: Kev) -> f64 {
    ln_width([a[0].max(b[0]), a[1].min(b[1])]).max(0.0)
}

/// A band, or why an instrument has none between two energies.
pub type BandResult = Result<Band, Box<dyn std::error::Error + Send + Sync>>;

/// The response of an instrument that is not built in.
pub trait Response: Debug + Send + Sync {
    /// The count rate between two measured energies.
    fn band(&self, kev: Kev) -> BandResult;
}

impl Response for Instrument {
    fn band(&self, [lo, hi]: Kev) -> BandResult {
        Ok(Self::band(*self, lo, hi)?)
    }
}

/// The instrument behind a measurement. Its measurements are taken to be of one epoch.
#[derive(Debug, Clone)]
pub enum Detector {
    /// One with a built-in response.
    Builtin(Instrument),
    /// One with the user's response.
    Own(Arc<dyn Response>),
}

impl PartialEq for Detector {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Builtin(a), Self::Builtin(b)) => a == b,
            (Self::Own(a), Self::Own(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Detector {
    pub(crate) fn band(&self, kev: Kev) -> BandResult {
        match self {
            Self::Builtin(instrument) => Response::band(instrument, kev),
            Self::Own(response) => response.band(kev),
        }
    }

    /// The count rate of the other cameras that enter this one's hardness ratios, if any do.
    fn other_cameras(&self, [lo, hi]: Kev) -> Option<Band> {
        let Self::Builtin(instrument) = self else {
            return None;
        };
        let (other, cameras) = instrument.facts().mixed_with?;
        Some(other.band(lo, hi).ok()?.scaled(cameras))
    }

    /// The count rate of all the cameras behind a hardness ratio.
    fn all_cameras(&self, kev: Kev) -> BandResult {
        let own = self.band(kev)?;
        Ok(self
            .other_cameras(kev)
            .iter()
            .fold(own, |sum, band| sum.plus(band)))
    }
}

/// The spectrum with which a catalogue turned count rates into fluxes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AssumedSpectrum {
    /// Photon index of the power law.
    pub photon_index: f64,
    /// Its absorbing column in cm^-2.
    pub nh: f64,
}

impl AssumedSpectrum {
    /// That of an instrument's main catalogue, unless that lists true fluxes.
    pub(crate) fn usual(prefix: &str) -> Option<Self> {
        let known = Instrument::with_prefix(prefix);
        let photon_index = known.map_or(Some(1.7), |known| known.facts().flux_index)?;
        Some(Self {
            photon_index,
            nh: TYPICAL_NH_GAL_CM2,
        })
    }
}

/// What a column measures.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// Observed flux in erg/s/cm^2.
    Flux {
        /// The instrument, if known.
        detector: Option<Detector>,
        /// The band.
        kev: Kev,
        /// If given with an instrument, the flux is its count rate times a fixed factor.
        assumed: Option<AssumedSpectrum>,
    },
    /// Count rate in counts/s.
    Rate {
        /// The instrument.
        detector: Detector,
        /// The band.
        kev: Kev,
    },
    /// (hard − soft) / (hard + soft).
    Hardness {
        /// The instrument.
        detector: Detector,
        /// The softer band.
        soft: Kev,
        /// The harder band.
        hard: Kev,
        /// Whether each rate was first divided by the effective area at one energy, as in the
        /// Chandra Source Catalog.
        photon_fluxes: bool,
    },
    /// Index of a power law fitted to the BAT spectrum.
    BatPhotonIndex,
    /// Flux density in mJy in a WISE band; W1 is 0.
    Wise(usize),
    /// Any other number, which only a regression that was trained on it uses.
    Other,
}

/// One kind of measurement, under its column name.
#[derive(Debug, Clone, PartialEq)]
pub struct Observable {
    /// The column name, in lower case.
    pub name: String,
    /// What it measures.
    pub kind: Kind,
}

/// The Chandra Source Catalog's bands, each with the energy at which its area is taken.
const CSC_BANDS: [(Kev, f64); 3] = [([0.5, 1.2], 0.92), ([1.2, 2.0], 1.56), ([2.0, 7.0], 3.8)];

impl Observable {
    /// The observable that a column name stands for, whatever its case.
    ///
    /// The names are `flux_<lo>_<hi>`, `<instrument>_flux_<lo>_<hi>`,
    /// `<instrument>_rate_<lo>_<hi>`, `<instrument>_hr_<lo>_<mid>_<hi>` (or with four edges),
    /// catalogues' own such as `xrt_hr1`, `bat_photon_index`, and `wise_w1` to `wise_w4`.
    /// Energies are in keV, with `p` for the decimal point.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::from_name_with(name, &[])
    }

    /// The same, with the user's instruments by prefix. They take precedence over built-in ones.
    pub fn from_name_with(name: &str, own: &[(String, Arc<dyn Response>)]) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let kind = crate::names::parse(&name, own)?;
        Some(Self { name, kind })
    }

    /// The instrument, if the name gives one.
    pub fn detector(&self) -> Option<&Detector> {
        match &self.kind {
            Kind::Flux { detector, .. } => detector.as_ref(),
            Kind::Rate { detector, .. } | Kind::Hardness { detector, .. } => Some(detector),
            Kind::BatPhotonIndex => Some(&Detector::Builtin(Instrument::SwiftBat)),
            Kind::Wise(_) | Kind::Other => None,
        }
    }

    /// The built-in instrument that this stands for, even if the response is the user's own.
    pub fn instrument(&self) -> Option<Instrument> {
        match self.detector()? {
            Detector::Builtin(instrument) => Some(*instrument),
            Detector::Own(_) => Instrument::with_prefix(self.prefix()),
        }
    }

    /// The first word of the name.
    pub fn prefix(&self) -> &str {
        self.name.split('_').next().unwrap_or_default()
    }

    pub(crate) fn facts(&self) -> Option<&'static Facts> {
        self.instrument().map(Instrument::facts)
    }

    pub(crate) fn is_sampled(&self, sampling: Sampling) -> bool {
        self.facts().is_some_and(|facts| facts.sampling == sampling)
    }

    pub(crate) fn piles_up(&self) -> bool {
        self.facts().is_some_and(|facts| facts.piles_up)
    }

    /// The one-sigma change of ln(hard / soft) with the share that each camera has in a ratio.
    pub(crate) fn camera_scatter(&self) -> f64 {
        /// Scatter of the other cameras' share: either kind alone is then within two sigma.
        const SHARE_SCATTER: f64 = 0.35;
        let Kind::Hardness {
            detector,
            soft,
            hard,
            ..
        } = &self.kind
        else {
            return 0.0;
        };
        let ln_gain = |kev: &Kev| {
            let (other, own) = (detector.other_cameras(*kev)?, detector.band(*kev).ok()?);
            Some((other.measure(&TYPICAL) / own.measure(&TYPICAL)).ln())
        };
        let gains = ln_gain(hard).zip(ln_gain(soft));
        gains.map_or(0.0, |(hard, soft)| SHARE_SCATTER * (hard - soft))
    }

    pub(crate) fn is_rate(&self) -> bool {
        matches!(self.kind, Kind::Rate { .. })
    }

    /// The band of a flux or count rate.
    pub fn kev(&self) -> Option<Kev> {
        match self.kind {
            Kind::Flux { kev, .. } | Kind::Rate { kev, .. } => Some(kev),
            _ => None,
        }
    }

    /// Whether this was measured by BAT, or in its range of energies by an unnamed instrument.
    pub fn is_bat(&self) -> bool {
        match self.detector() {
            Some(_) => self.is_sampled(Sampling::Monitor),
            None => self.kev().is_some_and(|kev| kev[0] >= 14.0),
        }
    }

    /// The place of each WISE band among some observables.
    pub(crate) fn wise_bands(observables: &[Self]) -> [Option<usize>; 4] {
        [0, 1, 2, 3].map(|band| observables.iter().position(|o| o.kind == Kind::Wise(band)))
    }

    /// Whether this is measured in X-rays.
    pub(crate) fn is_x_ray(&self) -> bool {
        !matches!(self.kind, Kind::Wise(_) | Kind::Other)
    }

    /// How far, in dex, the response that we hold may be from the one behind a catalogue's numbers:
    /// aperture, camera and date all differ.
    pub(crate) fn calibration_dex(&self) -> f64 {
        if self.detector().is_some() { 0.12 } else { 0.0 }
    }

    /// Whether this reaches below 2 keV, where the Milky Way absorbs.
    pub fn is_soft(&self) -> bool {
        match self.kind {
            Kind::Flux { kev, .. } | Kind::Rate { kev, .. } | Kind::Hardness { soft: kev, .. } => {
                kev[0] < 2.0
            }
            _ => false,
        }
    }

    /// Whether two X-ray observables are taken to have been measured together.
    pub(crate) fn shares_epoch(&self, other: &Self) -> bool {
        let same_family = self.is_x_ray() && other.is_x_ray() && self.is_bat() == other.is_bat();
        same_family && (self.is_bat() || self.detector() == other.detector())
    }

    /// How a spectrum is measured: one band for a flux or rate, the softer and the harder band
    /// for a hardness ratio or photon index, and none for WISE.
    pub fn bands(&self) -> Result<Vec<Band>, Error> {
        let bands = || match &self.kind {
            Kind::Flux {
                detector: Some(detector),
                kev,
                assumed: Some(assumed),
            } => {
                let spectrum = Spectrum {
                    nh_gal: assumed.nh,
                    ..Spectrum::power_law(assumed.photon_index)
                };
                let mut sums = self.facts().into_iter().flat_map(|facts| facts.summed_kev);
                let parts = sums.find(|edges| [edges[0], edges[edges.len() - 1]] == *kev);
                let edges = parts.copied().unwrap_or(kev);
                let part = |[lo, hi]: Kev| -> BandResult {
                    Ok(detector
                        .band([lo, hi])?
                        .as_catalogue_flux(lo, hi, &spectrum)?)
                };
                let mut sum = part([edges[0], edges[1]])?;
                for &kev in edges[1..].array_windows() {
                    sum = sum.plus(&part(kev)?);
                }
                Ok(vec![sum])
            }
            Kind::Flux { kev, .. } => Ok(vec![Band::energy_flux(kev[0], kev[1])?]),
            Kind::Rate { detector, kev } => Ok(vec![detector.band(*kev)?]),
            Kind::Hardness {
                detector,
                soft,
                hard,
                photon_fluxes,
            } => {
                let band = if *photon_fluxes {
                    csc_photon_flux
                } else {
                    Detector::all_cameras
                };
                Ok(vec![band(detector, *soft)?, band(detector, *hard)?])
            }
            Kind::BatPhotonIndex => {
                let bat = Instrument::SwiftBat;
                Ok(vec![bat.band(14.0, 35.0)?, bat.band(35.0, 100.0)?])
            }
            Kind::Wise(_) | Kind::Other => Ok(Vec::new()),
        };
        bands().map_err(|cause| Error::Band {
            name: self.name.clone(),
            cause,
        })
    }
}

/// A band's count rate over its effective area at the catalogue's energy for it.
fn csc_photon_flux(detector: &Detector, kev: Kev) -> BandResult {
    let band = detector.band(kev)?;
    let at = CSC_BANDS
        .iter()
        .find(|known| known.0 == kev)
        .map_or((kev[0] * kev[1]).sqrt(), |known| known.1);
    let bin = EnergyGrid::standard().covering(at, at).start;
    let area_cm2 = bin
        .checked_sub(band.bins().start)
        .and_then(|offset| band.weights().get(offset));
    match area_cm2 {
        Some(&area) if area > 0.0 => Ok(band.scaled(1.0 / area)),
        _ => Err(xray_model::Error::BadArea.into()),
    }
}
