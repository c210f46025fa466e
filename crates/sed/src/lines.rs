//! Broad emission lines, and the flux that they add to a band.

use crate::curve::Curve;
use crate::redshift_grid::Place;
use crate::{MEAN_ALPHA_NU, exp10, log10};

/// A Gaussian emission line in the rest frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    /// Central wavelength.
    pub centre_aa: f64,
    /// Equivalent width.
    pub equivalent_width_aa: f64,
    /// Dispersion of the profile.
    pub sigma_aa: f64,
}

const fn line(centre_aa: f64, equivalent_width_aa: f64, sigma_aa: f64) -> Line {
    Line {
        centre_aa,
        equivalent_width_aa,
        sigma_aa,
    }
}

/// Rest equivalent width of Mg II in the composite spectrum.
pub const MEAN_MGII_EW_AA: f64 = 32.28;

/// The lines that Chen et al. 2025 remove (Ly-alpha, C IV, Mg II, H-beta and H-alpha), as they are
/// in the composite spectrum of Vanden Berk et al. 2001.
pub const LINES: [Line; 5] = [
    line(1216.25, 92.91, 19.46),
    line(1546.15, 23.78, 14.33),
    line(2800.26, MEAN_MGII_EW_AA, 34.95),
    line(4853.13, 46.21, 40.44),
    line(6564.93, 194.52, 47.39),
];

/// Index of Mg II in [`LINES`].
const MGII: usize = 2;

/// The other lines' widths follow that of Mg II to this power, as C IV's does (0.68 +- 0.06) in 386
/// quasars of Shen et al. 2011.
const OTHER_LINES_POWER: f64 = 0.68;

/// The strengths of Mg II and of the other lines, relative to [`LINES`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Strengths([f64; 2]);

impl Strengths {
    pub(crate) const MEAN: Self = Self([1.0; 2]);

    /// For a rest Mg II equivalent width; the mean where that is unknown or not positive.
    #[inline]
    pub(crate) fn of(mgii_ew_aa: f64) -> Self {
        if mgii_ew_aa > 0.0 {
            // Widths beyond these come from failed fits.
            let ratio = (mgii_ew_aa / MEAN_MGII_EW_AA).clamp(0.1, 5.0);
            Self([ratio, exp10(OTHER_LINES_POWER * log10(ratio))])
        } else {
            Self::MEAN
        }
    }
}

/// Line flux over continuum flux in one band, at each source redshift.
#[derive(Debug)]
pub(crate) struct LineExcess {
    mgii: Vec<f64>,
    others: Vec<f64>,
}

impl LineExcess {
    pub(crate) fn new(curve: &Curve, stretches: Vec<f64>) -> Self {
        let weight = |wavelength_aa: f64| wavelength_aa.powf(-MEAN_ALPHA_NU);
        let continuum = curve.integral(weight);
        let (blue, red) = curve.span_aa();
        let profile: Vec<_> = (-12..=12)
            .map(|i| f64::from(i) / 4.0)
            .map(|sigmas| (sigmas, (-0.5 * sigmas * sigmas).exp()))
            .collect();
        let profile_sum: f64 = profile.iter().map(|(_, height)| height).sum();
        let excess = |line: &Line, stretch: f64| {
            let (centre, sigma) = (line.centre_aa * stretch, line.sigma_aa * stretch);
            if centre + 3.0 * sigma < blue || centre - 3.0 * sigma > red {
                return 0.0;
            }
            let response: f64 = (profile.iter())
                .map(|(sigmas, height)| height * curve.response_at(centre + sigmas * sigma))
                .sum();
            let width = line.equivalent_width_aa / line.centre_aa;
            width * weight(centre) * response / profile_sum / continuum
        };
        let at = |stretch| {
            let mut each = LINES.map(|line| excess(&line, stretch));
            (std::mem::take(&mut each[MGII]), each.iter().sum::<f64>())
        };
        let (mgii, others) = stretches.into_iter().map(at).unzip();
        Self { mgii, others }
    }

    #[inline(always)]
    pub(crate) fn at(&self, redshift: Place, Strengths([mgii, others]): Strengths) -> f64 {
        mgii * redshift.read(&self.mgii) + others * redshift.read(&self.others)
    }
}
