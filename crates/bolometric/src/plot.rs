//! One source's SED, for plots.

use sed::Band;

use crate::Estimate;

/// Everything behind one source's estimate. Wavelengths are in the rest frame, and luminosities
/// are log nu L_nu in erg/s.
#[derive(Debug, Clone)]
pub struct SourceSed {
    /// The estimate itself.
    pub estimate: Estimate,
    /// Every band with a detection or a limit, from blue to red.
    pub bands: Vec<BandPoint>,
    /// The SED that was integrated, host included, on the 0.02 dex grid from 10 keV to 4 um.
    /// Empty when there is no estimate.
    pub curve: Vec<CurvePoint>,
    /// The 2 keV luminosity if it was measured, else NaN.
    pub measured_log_l2kev: f64,
}

/// One band of a [`SourceSed`].
#[derive(Debug, Clone)]
pub struct BandPoint {
    /// The band.
    pub band: Band,
    /// Its rest wavelength.
    pub wavelength_aa: f64,
    /// The luminosity or limit as observed.
    pub log_observed: f64,
    /// The same after the corrections; NaN for a band that is left out.
    pub log_corrected: f64,
    /// The photometric error.
    pub error_dex: f64,
    /// What the band contributed.
    pub usage: BandUse,
}

/// What a band contributed to an estimate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BandUse {
    /// A detection that was used.
    Detection,
    /// A non-detection, used as an upper limit.
    UpperLimit,
    /// A detection that disagrees wildly with the other bands.
    Rejected,
    /// Absorbed by the IGM, or outside rest 450 A to 30 um.
    LeftOut,
}

impl BandUse {
    /// A word for tables.
    pub fn label(self) -> &'static str {
        match self {
            Self::Detection => "detection",
            Self::UpperLimit => "upper_limit",
            Self::Rejected => "rejected",
            Self::LeftOut => "left_out",
        }
    }
}

/// One wavelength of a [`SourceSed`]'s curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CurvePoint {
    /// The rest wavelength.
    pub wavelength_aa: f64,
    /// The total luminosity.
    pub log_luminosity: f64,
    /// Half the width of its 68 % band.
    pub error_dex: f64,
    /// The host's luminosity; NaN where there is none.
    pub log_host: f64,
    /// Whether it lies among the bands used, and is not a prediction.
    pub observed: bool,
}
