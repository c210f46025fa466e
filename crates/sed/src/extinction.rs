//! Galactic extinction by the law of Fitzpatrick 1999 (PASP 111, 63).

use crate::curve::Curve;

/// True E(B-V) per unit of the SFD map's, as Schlafly & Finkbeiner 2011 recalibrate it.
const SFD_SCALE: f64 = 0.884;

const KNOTS: usize = 9;

/// The extinction law for one value of R_V = A_V / E(B-V).
#[derive(Debug, Clone)]
pub struct Fitzpatrick99 {
    r_v: f64,
    /// The natural cubic spline below the ultraviolet: inverse microns, values, second derivatives.
    x: [f64; KNOTS],
    k: [f64; KNOTS],
    curvature: [f64; KNOTS],
}

impl Fitzpatrick99 {
    /// The law for `r_v`, which is 3.1 in the diffuse Milky Way.
    pub fn new(r_v: f64) -> Self {
        let r = r_v;
        let x = [
            f64::INFINITY,
            26500.0,
            12200.0,
            6000.0,
            5470.0,
            4670.0,
            4110.0,
            2700.0,
            2600.0,
        ]
        .map(|wavelength_aa| 1e4 / wavelength_aa);
        let k = [
            0.0,
            0.26469 * r / 3.1,
            0.82925 * r / 3.1,
            -0.422809 + r * (1.00270 + r * 2.13572e-4),
            -0.0513540 + r * (1.00216 - r * 7.35778e-5),
            0.700127 + r * (1.00184 - r * 3.32598e-5),
            1.19456 + r * (1.01707 + r * (-5.46959e-3 + r * (7.97809e-4 - r * 4.45636e-5))),
            ultraviolet(x[7], r),
            ultraviolet(x[8], r),
        ];
        let curvature = natural_spline(&x, &k);
        Self {
            r_v,
            x,
            k,
            curvature,
        }
    }

    /// A(lambda) / E(B-V). It is measured from 1000 A to 3 um and extrapolated beyond.
    ///
    /// ```
    /// let law = sed::extinction::Fitzpatrick99::new(3.1);
    /// assert!((law.at(2175.0) - 9.5352).abs() < 1e-4);
    /// ```
    pub fn at(&self, wavelength_aa: f64) -> f64 {
        let x = 1e4 / wavelength_aa;
        if wavelength_aa <= 2700.0 {
            return ultraviolet(x, self.r_v);
        }
        let i = self.x.partition_point(|&knot| knot <= x).max(1);
        let width = self.x[i] - self.x[i - 1];
        let b = (x - self.x[i - 1]) / width;
        let a = 1.0 - b;
        let bend = (a * a * a - a) * self.curvature[i - 1] + (b * b * b - b) * self.curvature[i];
        a * self.k[i - 1] + b * self.k[i] + bend * width * width / 6.0
    }
}

fn ultraviolet(x: f64, r_v: f64) -> f64 {
    let c2 = -0.824 + 4.717 / r_v;
    let c1 = 2.030 - 3.007 * c2;
    let bump = x * x / ((x * x - 4.596 * 4.596).powi(2) + (0.99 * x).powi(2));
    let y = (x - 5.9).max(0.0);
    r_v + c1 + c2 * x + 3.23 * bump + 0.41 * y * y * (0.5392 + 0.05644 * y)
}

/// Second derivatives of the cubic spline through the points that is straight at both ends.
fn natural_spline(x: &[f64; KNOTS], y: &[f64; KNOTS]) -> [f64; KNOTS] {
    let (mut upper, mut curvature) = ([0.0; KNOTS], [0.0; KNOTS]);
    for i in 1..KNOTS - 1 {
        let (left, right) = (x[i] - x[i - 1], x[i + 1] - x[i]);
        let kink = (y[i + 1] - y[i]) / right - (y[i] - y[i - 1]) / left;
        let pivot = 2.0 * (left + right) - left * upper[i - 1];
        upper[i] = right / pivot;
        curvature[i] = (6.0 * kink - left * curvature[i - 1]) / pivot;
    }
    for i in (1..KNOTS - 1).rev() {
        curvature[i] -= upper[i] * curvature[i + 1];
    }
    curvature
}

/// Magnitudes per unit of SFD E(B-V) through a filter, for a source flat in f_nu.
pub(crate) fn sfd_coefficient(curve: &Curve) -> f64 {
    let law = Fitzpatrick99::new(3.1);
    SFD_SCALE * curve.integral(|wavelength_aa| law.at(wavelength_aa)) / curve.integral(|_| 1.0)
}
