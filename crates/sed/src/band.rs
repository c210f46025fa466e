//! Photometric bands.

use std::sync::{Arc, OnceLock};

use crate::curve::Curve;
use crate::igm::BandTransmission;
use crate::lines::LineExcess;
use crate::redshift_grid::Tabulated;
use crate::{Error, builtin, embedded_rows, extinction};

/// The system in which a band's survey publishes its magnitudes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MagnitudeSystem {
    /// Zero is 3631 Jy.
    Ab,
    /// Zero is the flux of Vega.
    Vega,
    /// SDSS magnitudes, which are linear in flux near zero (Lupton et al. 1999).
    Asinh {
        /// The softening flux b, in units of the zero point.
        softening: f64,
        /// Magnitudes to add to reach AB.
        ab_offset: f64,
    },
    /// No single system: a magnitude must be called AB or Vega.
    Unstated,
}

/// A photometric band: its filter curve, zero points and extinction. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Band {
    name: Arc<str>,
    system: MagnitudeSystem,
    vega_offset: f64,
    extinction: f64,
    pub(crate) filter: Arc<Filter>,
}

/// A curve, with the tables that depend on nothing else and are made on first use.
#[derive(Debug)]
pub(crate) struct Filter {
    pub(crate) curve: Curve,
    pivot_aa: f64,
    pub(crate) lines: Tabulated<LineExcess>,
    pub(crate) haardt_madau: Tabulated<BandTransmission>,
    pub(crate) inoue: Tabulated<BandTransmission>,
}

impl Band {
    /// The built-in band of this name (`sdss_u`, `wise_w1`, ...), in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        static LOADED: [OnceLock<Band>; builtin::COUNT] =
            [const { OnceLock::new() }; builtin::COUNT];
        let index = Self::names().position(|known| known.eq_ignore_ascii_case(name))?;
        let load = || Self::from_entry(&builtin::BANDS[index]);
        Some(LOADED[index].get_or_init(load).clone())
    }

    /// The names of the built-in bands.
    pub fn names() -> impl Iterator<Item = &'static str> {
        builtin::BANDS.iter().map(|entry| entry.name)
    }

    /// A band known only by its observed wavelength. Corrections take it to be 20 % wide.
    pub fn from_wavelength(name: &str, wavelength_aa: f64) -> Result<Self, Error> {
        if !(wavelength_aa.is_normal() && wavelength_aa > 0.0) {
            return Err(Error::Wavelength {
                band: name.into(),
                wavelength_aa,
            });
        }
        Ok(Self::new(name, Curve::broad(wavelength_aa), wavelength_aa))
    }

    /// A band with this response per photon, in any normalisation.
    pub fn from_curve(name: &str, wavelengths_aa: &[f64], response: &[f64]) -> Result<Self, Error> {
        let curve = Curve::new(wavelengths_aa, response).map_err(|problem| Error::Curve {
            band: name.into(),
            problem,
        })?;
        let pivot_aa = curve.pivot_aa();
        Ok(Self::new(name, curve, pivot_aa))
    }

    fn new(name: &str, curve: Curve, pivot_aa: f64) -> Self {
        Self {
            name: name.into(),
            system: MagnitudeSystem::Unstated,
            vega_offset: f64::NAN,
            extinction: extinction::sfd_coefficient(&curve),
            filter: Arc::new(Filter {
                curve,
                pivot_aa,
                lines: Tabulated::new(),
                haardt_madau: Tabulated::new(),
                inoue: Tabulated::new(),
            }),
        }
    }

    fn from_entry(entry: &builtin::Entry) -> Self {
        let (wavelengths_aa, response): (Vec<_>, Vec<_>) = embedded_rows(entry.curve_csv)
            .map(|row| (row[0], row[1]))
            .unzip();
        let band = Self::from_curve(entry.name, &wavelengths_aa, &response)
            .expect("a test loads every built-in curve")
            .with_system(entry.system)
            .with_vega_offset(entry.vega_offset);
        if entry.extinction.is_nan() {
            return band;
        }
        band.with_extinction(entry.extinction)
    }

    /// Sets the system of plain magnitudes.
    pub fn with_system(self, system: MagnitudeSystem) -> Self {
        Self { system, ..self }
    }

    /// Sets m_AB - m_Vega.
    pub fn with_vega_offset(self, vega_offset: f64) -> Self {
        Self {
            vega_offset,
            ..self
        }
    }

    /// Sets the extinction in magnitudes per unit of SFD E(B-V), in place of the curve's own.
    pub fn with_extinction(self, extinction: f64) -> Self {
        Self { extinction, ..self }
    }

    /// The band's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The observed pivot wavelength.
    pub fn wavelength_aa(&self) -> f64 {
        self.filter.pivot_aa
    }

    /// Wavelengths, and weights that sum to 1, for averaging f_nu through the filter.
    pub fn samples(&self) -> Vec<(f64, f64)> {
        self.filter.curve.samples(0.0)
    }

    /// The system of the survey's own magnitudes.
    pub fn system(&self) -> MagnitudeSystem {
        self.system
    }

    /// m_AB - m_Vega, where it is known.
    pub fn vega_offset(&self) -> Option<f64> {
        self.vega_offset.is_finite().then_some(self.vega_offset)
    }

    /// Galactic extinction in magnitudes per unit of raw SFD E(B-V).
    pub fn extinction(&self) -> f64 {
        self.extinction
    }

    /// Whether that is the extinction law's mean through the curve, and not a published coefficient.
    pub fn has_extinction_of_curve(&self) -> bool {
        self.extinction == extinction::sfd_coefficient(&self.filter.curve)
    }
}
