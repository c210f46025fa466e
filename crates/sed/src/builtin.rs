//! The built-in bands.
//!
//! Vega offsets are each survey's own (Hewett et al. 2006, CASU, Cohen et al. 2003, Riello et al.
//! 2021, Breeveld et al. 2011, the IRAC handbook), or computed from the zero points of WISE and
//! MIPS, or else from CALSPEC's Vega. Extinction coefficients multiply the raw SFD E(B-V): Yuan et
//! al. 2013 for GALEX, Schlafly & Finkbeiner 2011 from u to K, and the Legacy Surveys' for DECam
//! and WISE. An unknown one is computed from the curve.
//!
//! Catalogues from Spitzer, HST, UVOT and WIRCam come in both systems, so theirs is unstated.

use quantities::constants::{AB_ZERO_POINT_JY, WISE_VEGA_MJY};

use crate::band::MagnitudeSystem::{self, Ab, Unstated, Vega};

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

pub(crate) const COUNT: usize = 132;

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
    "decam_u", Ab, 0.317, 3.995;
    "decam_g", Ab, -0.100, 3.214;
    "decam_r", Ab, 0.185, 2.165;
    "decam_i", Ab, 0.418, 1.592;
    "decam_z", Ab, 0.527, 1.211;
    "decam_y", Ab, 0.582, 1.064;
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
    "vista_z", Vega, 0.502, UNKNOWN;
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
    "irac_1", Unstated, 2.779, UNKNOWN;
    "irac_2", Unstated, 3.264, UNKNOWN;
    "irac_3", Unstated, 3.748, UNKNOWN;
    "irac_4", Unstated, 4.369, UNKNOWN;
    "mips_24", Unstated, 6.761, UNKNOWN;
    "cfht_u", Ab, 0.296, UNKNOWN;
    "cfht_g", Ab, -0.096, UNKNOWN;
    "cfht_r", Ab, 0.157, UNKNOWN;
    "cfht_i", Ab, 0.395, UNKNOWN;
    "cfht_z", Ab, 0.522, UNKNOWN;
    "cfht_j", Unstated, 0.939, UNKNOWN;
    "cfht_h", Unstated, 1.370, UNKNOWN;
    "cfht_ks", Unstated, 1.857, UNKNOWN;
    "gaia_g", Vega, 0.114, UNKNOWN;
    "gaia_bp", Vega, 0.015, UNKNOWN;
    "gaia_rp", Vega, 0.356, UNKNOWN;
    "uvot_uvw2", Unstated, 1.730, UNKNOWN;
    "uvot_uvm2", Unstated, 1.690, UNKNOWN;
    "uvot_uvw1", Unstated, 1.510, UNKNOWN;
    "uvot_u", Unstated, 1.020, UNKNOWN;
    "uvot_b", Unstated, -0.130, UNKNOWN;
    "uvot_v", Unstated, -0.010, UNKNOWN;
    "acs_f435w", Unstated, -0.115, UNKNOWN;
    "acs_f475w", Unstated, -0.107, UNKNOWN;
    "acs_f555w", Unstated, -0.010, UNKNOWN;
    "acs_f606w", Unstated, 0.086, UNKNOWN;
    "acs_f625w", Unstated, 0.166, UNKNOWN;
    "acs_f775w", Unstated, 0.398, UNKNOWN;
    "acs_f814w", Unstated, 0.433, UNKNOWN;
    "acs_f850lp", Unstated, 0.528, UNKNOWN;
    "wfc3_f225w", Unstated, 1.637, UNKNOWN;
    "wfc3_f275w", Unstated, 1.480, UNKNOWN;
    "wfc3_f336w", Unstated, 1.163, UNKNOWN;
    "wfc3_f390w", Unstated, 0.201, UNKNOWN;
    "wfc3_f475w", Unstated, -0.106, UNKNOWN;
    "wfc3_f555w", Unstated, -0.029, UNKNOWN;
    "wfc3_f606w", Unstated, 0.082, UNKNOWN;
    "wfc3_f814w", Unstated, 0.428, UNKNOWN;
    "wfc3_f098m", Unstated, 0.576, UNKNOWN;
    "wfc3_f105w", Unstated, 0.661, UNKNOWN;
    "wfc3_f110w", Unstated, 0.777, UNKNOWN;
    "wfc3_f125w", Unstated, 0.920, UNKNOWN;
    "wfc3_f140w", Unstated, 1.097, UNKNOWN;
    "wfc3_f160w", Unstated, 1.274, UNKNOWN;
    "nircam_f070w", Ab, 0.295, UNKNOWN;
    "nircam_f090w", Ab, 0.522, UNKNOWN;
    "nircam_f115w", Ab, 0.795, UNKNOWN;
    "nircam_f140m", Ab, 1.125, UNKNOWN;
    "nircam_f150w", Ab, 1.228, UNKNOWN;
    "nircam_f150w2", Ab, 1.255, UNKNOWN;
    "nircam_f162m", Ab, 1.375, UNKNOWN;
    "nircam_f182m", Ab, 1.583, UNKNOWN;
    "nircam_f200w", Ab, 1.700, UNKNOWN;
    "nircam_f210m", Ab, 1.806, UNKNOWN;
    "nircam_f250m", Ab, 2.142, UNKNOWN;
    "nircam_f277w", Ab, 2.325, UNKNOWN;
    "nircam_f300m", Ab, 2.485, UNKNOWN;
    "nircam_f322w2", Ab, 2.572, UNKNOWN;
    "nircam_f335m", Ab, 2.711, UNKNOWN;
    "nircam_f356w", Ab, 2.814, UNKNOWN;
    "nircam_f360m", Ab, 2.861, UNKNOWN;
    "nircam_f410m", Ab, 3.101, UNKNOWN;
    "nircam_f430m", Ab, 3.199, UNKNOWN;
    "nircam_f444w", Ab, 3.236, UNKNOWN;
    "nircam_f460m", Ab, 3.362, UNKNOWN;
    "nircam_f480m", Ab, 3.436, UNKNOWN;
    "miri_f560w", Ab, 3.746, UNKNOWN;
    "miri_f770w", Ab, 4.366, UNKNOWN;
    "miri_f1000w", Ab, 4.936, UNKNOWN;
    "miri_f1130w", Ab, 5.219, UNKNOWN;
    "miri_f1280w", Ab, 5.471, UNKNOWN;
    "miri_f1500w", Ab, 5.816, UNKNOWN;
    "miri_f1800w", Ab, 6.203, UNKNOWN;
    "miri_f2100w", Ab, 6.507, UNKNOWN;
    "miri_f2550w", Ab, 6.941, UNKNOWN;
    "euclid_vis", Ab, 0.285, UNKNOWN;
    "euclid_y", Ab, 0.696, UNKNOWN;
    "euclid_j", Ab, 1.060, UNKNOWN;
    "euclid_h", Ab, 1.495, UNKNOWN;
    "roman_f062", Ab, 0.145, UNKNOWN;
    "roman_f087", Ab, 0.498, UNKNOWN;
    "roman_f106", Ab, 0.669, UNKNOWN;
    "roman_f129", Ab, 0.964, UNKNOWN;
    "roman_f146", Ab, 1.030, UNKNOWN;
    "roman_f158", Ab, 1.310, UNKNOWN;
    "roman_f184", Ab, 1.571, UNKNOWN;
    "roman_f213", Ab, 1.832, UNKNOWN;
};
