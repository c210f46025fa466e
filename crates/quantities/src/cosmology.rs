//! Distances in a flat universe of matter and a cosmological constant.

use std::f64::consts::{LOG10_E, PI};
use std::fmt;

use crate::Error;
use crate::constants::{C_KM_S, MPC_CM};

/// The positive nodes of the 16-point Gauss-Legendre rule on [-1, 1], with their weights.
const GAUSS_LEGENDRE: [(f64, f64); 8] = [
    (0.09501250983763744, 0.18945061045506864),
    (0.2816035507792589, 0.18260341504492364),
    (0.45801677765722737, 0.16915651939500265),
    (0.6178762444026438, 0.1495959888165767),
    (0.755404408355003, 0.12462897125553407),
    (0.8656312023878318, 0.0951585116824926),
    (0.9445750230732326, 0.062253523938647456),
    (0.9894009349916499, 0.027152459411754176),
];

/// A flat Lambda-CDM cosmology without radiation. The default is H0 = 70, Omega_M = 0.3.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Cosmology {
    h0: f64,
    omega_m: f64,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    h0: f64,
    omega_m: f64,
}

impl TryFrom<Unchecked> for Cosmology {
    type Error = Error;

    fn try_from(given: Unchecked) -> Result<Self, Error> {
        Self::new(given.h0, given.omega_m)
    }
}

impl Default for Cosmology {
    fn default() -> Self {
        Self {
            h0: 70.0,
            omega_m: 0.3,
        }
    }
}

impl fmt::Display for Cosmology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "flat, H0 = {} km/s/Mpc, Omega_M = {}",
            self.h0, self.omega_m
        )
    }
}

impl Cosmology {
    /// A cosmology with Hubble constant `h0` (20 to 200 km/s/Mpc) and matter density `omega_m`
    /// (0.05 to 1).
    pub fn new(h0: f64, omega_m: f64) -> Result<Self, Error> {
        for (name, value, min, max) in [
            ("H0 (km/s/Mpc)", h0, 20.0, 200.0),
            ("Omega_M", omega_m, 0.05, 1.0),
        ] {
            if !(min..=max).contains(&value) {
                return Err(Error::Cosmology {
                    name,
                    value,
                    min,
                    max,
                });
            }
        }
        Ok(Self { h0, omega_m })
    }

    /// The Hubble constant in km/s/Mpc.
    pub fn h0(&self) -> f64 {
        self.h0
    }

    /// The matter density today, as a share of the critical density.
    pub fn omega_m(&self) -> f64 {
        self.omega_m
    }

    /// The luminosity distance in Mpc, to better than 1e-7; NaN unless `redshift` >= 0.
    ///
    /// With u = (1 + z)^-1/2, D_L = (1 + z) (2c / H0) times the integral from u to 1 of
    /// (Omega_M + (1 - Omega_M) u^6)^-1/2, which is smooth enough for one Gauss rule at any z.
    #[inline(always)]
    pub fn luminosity_distance_mpc(&self, redshift: f64) -> f64 {
        if redshift < 0.0 {
            return f64::NAN;
        }
        let root = (1.0 + redshift).sqrt();
        // (1 - u) / 2, in a form that loses no digits at small z.
        let half_width = 0.5 * redshift / (root * (root + 1.0));
        let integrand = |node: f64| {
            let u = 1.0 - half_width * (1.0 + node);
            let cube = u * u * u;
            (self.omega_m + (1.0 - self.omega_m) * cube * cube)
                .sqrt()
                .recip()
        };
        // In an array, so that the roots and quotients are taken several at a time.
        let mut terms = [0.0; GAUSS_LEGENDRE.len()];
        for (term, (node, weight)) in terms.iter_mut().zip(GAUSS_LEGENDRE) {
            *term = weight * (integrand(node) + integrand(-node));
        }
        let [a, b, c, d, e, f, g, h] = terms;
        let sum = ((a + e) + (c + g)) + ((b + f) + (d + h));
        (1.0 + redshift) * 2.0 * C_KM_S / self.h0 * half_width * sum
    }

    /// The luminosity distance in cm.
    #[inline(always)]
    fn luminosity_distance_cm(&self, redshift: f64) -> f64 {
        self.luminosity_distance_mpc(redshift) * MPC_CM
    }

    /// log10 of 4 pi D_L^2 in cm^2.
    ///
    /// Added to the log of an observed flux, or of nu f_nu, it gives the log of the luminosity,
    /// or of nu L_nu at the rest frequency, with no further factor of 1 + z.
    #[inline(always)]
    pub fn log_luminosity_area_cm2(&self, redshift: f64) -> f64 {
        (4.0 * PI * self.luminosity_distance_cm(redshift).powi(2)).ln() * LOG10_E
    }
}

#[cfg(test)]
mod tests {
    use approx::{assert_abs_diff_eq, assert_relative_eq};

    use super::*;
    use crate::constants::{AB_ZERO_POINT_JY, C_ANGSTROM_S, JANSKY_CGS};

    #[test]
    fn a_twentieth_magnitude_quasar_at_redshift_one() {
        let cosmology = Cosmology::default();
        assert_abs_diff_eq!(
            cosmology.luminosity_distance_mpc(1.0),
            6607.658,
            epsilon = 1e-3
        );
        let nu_f_nu = C_ANGSTROM_S / 6000.0 * AB_ZERO_POINT_JY * JANSKY_CGS * 1e-8;
        let log_l3000 = nu_f_nu.log10() + cosmology.log_luminosity_area_cm2(1.0);
        assert_abs_diff_eq!(log_l3000, 44.97668, epsilon = 1e-5);
    }

    #[test]
    fn distances_agree_with_simpsons_rule_in_redshift() {
        for omega_m in [0.05, 0.3, 1.0] {
            for z in [1e-6, 0.01, 0.5, 3.0, 7.5, 30.0] {
                let inverse_e = |z: f64| (omega_m * (1.0 + z).powi(3) + 1.0 - omega_m).powf(-0.5);
                let step = z / 4000.0;
                let panel = |at: f64| {
                    inverse_e(at) + 4.0 * inverse_e(at + step / 2.0) + inverse_e(at + step)
                };
                let integral: f64 = (0..4000)
                    .map(|i| panel(f64::from(i) * step) * step / 6.0)
                    .sum();
                assert_relative_eq!(
                    Cosmology::new(67.0, omega_m)
                        .unwrap()
                        .luminosity_distance_mpc(z),
                    (1.0 + z) * C_KM_S / 67.0 * integral,
                    max_relative = 1e-8
                );
            }
        }
    }

    #[test]
    fn impossible_values_give_no_distance() {
        assert!(Cosmology::new(0.7, 0.3).is_err());
        assert!(Cosmology::new(70.0, f64::NAN).is_err());
        assert!(serde_json::from_str::<Cosmology>(r#"{"h0":70,"omega_m":30}"#).is_err());
        assert!(Cosmology::default().luminosity_distance_mpc(-0.1).is_nan());
    }
}
