//! The built-in bands.
//!
//! Vega offsets are each survey's own (Hewett et al. 2006, CASU, Cohen et al. 2003, the IRAC
//! handbook), or computed from WISE's zero points, or from CALSPEC's Vega where the survey is on
//! AB. Extinction coefficients multiply the raw SFD E(B-V): Yuan et al. 2013 for GALEX, Schlafly
//! & Finkbeiner 2011 from u to K, and the Legacy Surveys' for DECam and WISE.

use quantities::constants::{AB_ZERO_POINT_JY, WISE_VEGA_MJY};

use crate::band::MagnitudeSystem::{self, Ab, Vega};

/// What is known of a built-in band. An unknown offset or coefficient is NaN.
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) curve_csv: &'static str,
    pub(crate) system: MagnitudeSystem,
    pub(crate) vega_offset: f64,
    pub(crate) extinction: f64,
}

const UNKNOWN: f64 = f64::NAN;

const fn sdss(softening: f64, ab_offset: f64) -> MagnitudeSystem {
    MagnitudeSystem::Asinh {
        softening,
        ab_offset,
    }
}

/// The Vega offset of W1, W2, W3 or W4.
const fn wise(number: usize) -> f64 {
    2.5 * simd::log10(1e3 * AB_ZERO_POINT_JY / WISE_VEGA_MJY[number - 1])
}

macro_rules! bands {
    ($($name:literal, $system:expr, $vega_offset:expr, $extinction:expr;)*) => {
        [$(Entry {
            name: $name,
            curve_csv: include_str!(concat!("../data/filters/", $name, ".csv")),
            system: $system,
            vega_offset: $vega_offset,
            extinction: $extinction,
        }),*]
    };
}

pub(crate) const COUNT: usize = 45;

pub(crate) static BANDS: [Entry; COUNT] = bands! {
    "galex_fuv", Ab, 2.082, 6.783;
    "galex_nuv", Ab, 1.641, 6.620;
    "sdss_u", sdss(1.4e-10, -0.04), 0.868, 4.239;
    "sdss_g", sdss(0.9e-10, 0.0), -0.111, 3.303;
    "sdss_r", sdss(1.2e-10, 0.0), 0.145, 2.285;
    "sdss_i", sdss(1.8e-10, 0.0), 0.366, 1.698;
    "sdss_z", sdss(7.4e-10, 0.02), 0.524, 1.263;
    "ps1_g", Ab, -0.096, 3.172;
    "ps1_r", Ab, 0.146, 2.271;
    "ps1_i", Ab, 0.373, 1.682;
    "ps1_z", Ab, 0.514, 1.322;
    "ps1_y", Ab, 0.553, 1.087;
    "decam_g", Ab, -0.100, 3.214;
    "decam_r", Ab, 0.185, 2.165;
    "decam_z", Ab, 0.527, 1.211;
    "hsc_g", Ab, UNKNOWN, UNKNOWN;
    "hsc_r", Ab, UNKNOWN, UNKNOWN;
    "hsc_i", Ab, UNKNOWN, UNKNOWN;
    "hsc_z", Ab, UNKNOWN, UNKNOWN;
    "hsc_y", Ab, UNKNOWN, UNKNOWN;
    "lsst_u", Ab, UNKNOWN, UNKNOWN;
    "lsst_g", Ab, UNKNOWN, UNKNOWN;
    "lsst_r", Ab, UNKNOWN, UNKNOWN;
    "lsst_i", Ab, UNKNOWN, UNKNOWN;
    "lsst_z", Ab, UNKNOWN, UNKNOWN;
    "lsst_y", Ab, UNKNOWN, UNKNOWN;
    "ukidss_y", Vega, 0.634, UNKNOWN;
    "ukidss_j", Vega, 0.938, 0.709;
    "ukidss_h", Vega, 1.379, 0.449;
    "ukidss_k", Vega, 1.900, 0.302;
    "vista_y", Vega, 0.600, UNKNOWN;
    "vista_j", Vega, 0.916, UNKNOWN;
    "vista_h", Vega, 1.366, UNKNOWN;
    "vista_ks", Vega, 1.827, UNKNOWN;
    "2mass_j", Vega, 0.894, 0.723;
    "2mass_h", Vega, 1.374, 0.460;
    "2mass_ks", Vega, 1.840, 0.310;
    "wise_w1", Vega, wise(1), 0.184;
    "wise_w2", Vega, wise(2), 0.113;
    "wise_w3", Vega, wise(3), 0.0241;
    "wise_w4", Vega, wise(4), 0.0091;
    // Spitzer catalogues come in both systems, so a plain magnitude is refused.
    "irac_1", MagnitudeSystem::Unstated, 2.779, UNKNOWN;
    "irac_2", MagnitudeSystem::Unstated, 3.264, UNKNOWN;
    "irac_3", MagnitudeSystem::Unstated, 3.748, UNKNOWN;
    "irac_4", MagnitudeSystem::Unstated, 4.369, UNKNOWN;
};
