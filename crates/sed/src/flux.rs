//! Magnitudes and flux units to janskys.

use std::f64::consts::LN_10;

use quantities::constants::AB_ZERO_POINT_JY;

use crate::{Band, Error, MagnitudeSystem, exp10};

/// Change of ln(flux) per magnitude.
const LN_PER_MAG: f64 = 0.4 * LN_10;

/// The signal-to-noise ratio from which a flux counts as a detection. Catalogues cut at 3 and then
/// round their errors, hence the margin.
const DETECTION_SNR: f64 = 2.95;

/// How a catalogue states a band's brightness.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FluxUnit {
    /// AB magnitudes.
    Ab,
    /// Vega magnitudes.
    Vega,
    /// Magnitudes in the band's own [`MagnitudeSystem`].
    Magnitude,
    /// Linear, 1 at AB magnitude 22.5. SDSS bands keep their small offsets from AB.
    Nanomaggy,
    /// Linear, 1 at Vega magnitude 22.5.
    VegaNanomaggy,
    /// Linear, in units of this many janskys: 1e-3 for mJy, 1e26 for W/m^2/Hz.
    Jansky(f64),
}

/// One band of one source, as observed. Whatever is unknown is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Photometry {
    /// Flux density. It may be negative.
    pub flux_jy: f64,
    /// One-sigma error of the flux density.
    pub error_jy: f64,
    /// Upper limit, used only where the flux is not a detection.
    pub limit_jy: f64,
}

impl Photometry {
    /// A band that was not observed.
    pub const MISSING: Self = Self::new(f64::NAN, f64::NAN);

    /// A flux and its error.
    pub const fn new(flux_jy: f64, error_jy: f64) -> Self {
        Self {
            flux_jy,
            error_jy,
            limit_jy: f64::NAN,
        }
    }

    /// A non-detection.
    pub const fn limit(limit_jy: f64) -> Self {
        Self {
            limit_jy,
            ..Self::MISSING
        }
    }

    /// Whether the flux is positive and, if it has an error, at least three times that.
    #[inline]
    pub fn is_detection(&self) -> bool {
        let noisy = self.flux_jy < DETECTION_SNR * self.error_jy;
        self.flux_jy > 0.0 && self.flux_jy.is_finite() && !noisy
    }

    /// For a non-detection, the flux above which it becomes unlikely and the width of that edge.
    /// A stated limit is taken to be 3 sigma; a noisy flux gives its value plus 2 sigma.
    #[inline]
    pub fn upper_limit_jy(&self) -> Option<(f64, f64)> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        if self.is_detection() {
            None
        } else if self.flux_jy.is_finite() && positive(self.error_jy) {
            Some((self.flux_jy.max(0.0) + 2.0 * self.error_jy, self.error_jy))
        } else {
            positive(self.limit_jy).then_some((self.limit_jy, self.limit_jy / 3.0))
        }
    }
}

/// Converts the values of one column to janskys. Made by [`Band::calibration`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Calibration {
    /// Janskys at magnitude zero, or per unit of a linear scale.
    unit_jy: f64,
    scale: Scale,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    Logarithmic,
    Asinh { softening: f64 },
}

impl Band {
    /// The conversion between values in `unit` and janskys.
    ///
    /// ```
    /// use sed::{Band, FluxUnit};
    /// let w1 = Band::named("wise_w1").unwrap().calibration(FluxUnit::Magnitude)?;
    /// assert!((w1.photometry(15.0, 0.03).flux_jy - 0.30954e-3).abs() < 1e-9);
    /// # Ok::<(), sed::Error>(())
    /// ```
    pub fn calibration(&self, unit: FluxUnit) -> Result<Calibration, Error> {
        let band = || self.name().to_owned();
        let vega = || {
            self.vega_offset()
                .ok_or_else(|| Error::UnknownVegaOffset { band: band() })
        };
        let (ab_offset, scale) = match (unit, self.system()) {
            (FluxUnit::Jansky(unit_jy), _) => {
                let scale = Scale::Linear;
                return Ok(Calibration { unit_jy, scale });
            }
            (FluxUnit::Ab, _) | (FluxUnit::Magnitude, MagnitudeSystem::Ab) => {
                (0.0, Scale::Logarithmic)
            }
            (FluxUnit::Vega, _) | (FluxUnit::Magnitude, MagnitudeSystem::Vega) => {
                (vega()?, Scale::Logarithmic)
            }
            (
                FluxUnit::Magnitude,
                MagnitudeSystem::Asinh {
                    softening,
                    ab_offset,
                },
            ) => (ab_offset, Scale::Asinh { softening }),
            (FluxUnit::Magnitude, MagnitudeSystem::Unstated) => {
                return Err(Error::UnknownSystem { band: band() });
            }
            (FluxUnit::Nanomaggy, MagnitudeSystem::Asinh { ab_offset, .. }) => {
                (22.5 + ab_offset, Scale::Linear)
            }
            (FluxUnit::Nanomaggy, _) => (22.5, Scale::Linear),
            (FluxUnit::VegaNanomaggy, _) => (22.5 + vega()?, Scale::Linear),
        };
        let unit_jy = AB_ZERO_POINT_JY * exp10(-0.4 * ab_offset);
        Ok(Calibration { unit_jy, scale })
    }
}

impl Calibration {
    /// The flux of `value`, and the error that `error` in the same unit stands for. An error that
    /// is not positive counts as unknown.
    #[inline(always)]
    pub fn photometry(&self, value: f64, error: f64) -> Photometry {
        let (flux, slope) = match self.scale {
            Scale::Linear => (value, 1.0),
            Scale::Logarithmic => {
                let flux = exp10(-0.4 * value);
                (flux, LN_PER_MAG * flux)
            }
            Scale::Asinh { softening } => {
                // f = 2b sinh(-m ln(10) / 2.5 - ln b), written with one exponential.
                let bright = exp10(-0.4 * value);
                let faint = softening * softening / bright;
                (bright - faint, LN_PER_MAG * (bright + faint))
            }
        };
        let error = if error > 0.0 { error } else { f64::NAN };
        Photometry::new(flux * self.unit_jy, error * slope * self.unit_jy)
    }

    /// The same for a whole column, in place.
    pub fn to_janskys(&self, values: &mut [f64], errors: &mut [f64]) {
        convert_column(*self, values, errors);
    }

    /// The value and error that a catalogue would list: the inverse of [`Self::photometry`].
    /// A flux that is not positive has no logarithmic magnitude, and gives NaN.
    pub fn catalogue_value(&self, photometry: &Photometry) -> (f64, f64) {
        let flux = photometry.flux_jy / self.unit_jy;
        let error = photometry.error_jy / self.unit_jy;
        match self.scale {
            Scale::Linear => (flux, error),
            Scale::Logarithmic if flux <= 0.0 => (f64::NAN, f64::NAN),
            Scale::Logarithmic => (-flux.ln() / LN_PER_MAG, error / flux / LN_PER_MAG),
            Scale::Asinh { softening } => (
                -((flux / (2.0 * softening)).asinh() + softening.ln()) / LN_PER_MAG,
                error / flux.hypot(2.0 * softening) / LN_PER_MAG,
            ),
        }
    }
}

#[simd::vectorised]
fn convert_column(calibration: Calibration, values: &mut [f64], errors: &mut [f64]) {
    for (value, error) in values.iter_mut().zip(errors) {
        let photometry = calibration.photometry(*value, *error);
        (*value, *error) = (photometry.flux_jy, photometry.error_jy);
    }
}
