//! Physical constants: CODATA 2018 and IAU 2015 values, in the units that their names give.

/// The speed of light in cm/s.
pub const C_CM_S: f64 = 2.997_924_58e10;
/// The speed of light in km/s.
pub(crate) const C_KM_S: f64 = 2.997_924_58e5;
/// The speed of light in Angstrom/s.
pub const C_ANGSTROM_S: f64 = 2.997_924_58e18;
/// Planck's constant in erg s.
pub(crate) const PLANCK_ERG_S: f64 = 6.626_070_15e-27;
/// One keV in erg.
pub const KEV_ERG: f64 = 1.602_176_634e-9;
/// The frequency of a 1 keV photon in Hz.
pub(crate) const KEV_HZ: f64 = KEV_ERG / PLANCK_ERG_S;
/// A photon's energy in keV times its wavelength in Angstrom.
pub const HC_KEV_ANGSTROM: f64 = C_ANGSTROM_S / KEV_HZ;
/// One megaparsec in cm.
pub const MPC_CM: f64 = 3.085_677_581_491_367e24;
/// One jansky in erg/s/cm^2/Hz.
pub const JANSKY_CGS: f64 = 1e-23;
/// The flux densities of Vega magnitude 0 in WISE's W1 to W4, in mJy, for a flat spectrum (WISE
/// Explanatory Supplement). The Supplement's offsets to AB, 2.699 mag and so on, imply 2.4 % less,
/// because they take 1 Jy to be AB magnitude 8.926, not 8.90.
pub const WISE_VEGA_MJY: [f64; 4] = [309_540.0, 171_787.0, 31_674.0, 8_363.0];
/// The flux density of AB magnitude 0 in Jy, from m = -2.5 log10(f_nu / cgs) - 48.60.
pub const AB_ZERO_POINT_JY: f64 = 3_630.780_547_701_014;
/// A typical Galactic column of hydrogen away from the plane, in cm^-2. It is a convention, which
/// X-ray catalogues also use to turn count rates into fluxes.
pub const TYPICAL_NH_GAL_CM2: f64 = 3e20;
/// The Sun's mass in g.
pub(crate) const SOLAR_MASS_G: f64 = 1.988_409_87e33;
/// The Sun's luminosity in erg/s.
pub(crate) const SOLAR_LUMINOSITY_ERG_S: f64 = 3.828e33;
