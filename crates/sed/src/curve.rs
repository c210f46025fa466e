//! Filter curves.

/// Samples that stand for a curve in a band average.
const SAMPLES: usize = 160;

/// The response of a photon-counting detector, linear between its points.
#[derive(Debug, Clone)]
pub(crate) struct Curve {
    wavelengths_aa: Vec<f64>,
    response: Vec<f64>,
}

impl Curve {
    /// Checks the points, which may come in either order. The error completes "the curve ...".
    pub(crate) fn new(wavelengths_aa: &[f64], response: &[f64]) -> Result<Self, &'static str> {
        if wavelengths_aa.len() != response.len() || response.len() < 2 {
            return Err("needs at least two points, each with a wavelength and a response");
        }
        if !wavelengths_aa.iter().all(|w| w.is_finite() && *w > 0.0) {
            return Err("has a wavelength that is not a positive number");
        }
        let peak = response.iter().copied().fold(0.0, f64::max);
        // Measured curves dip a little below zero in their wings.
        if peak <= 0.0 || !response.iter().all(|r| r.is_finite() && *r > -0.05 * peak) {
            return Err("has a response that is missing, negative or zero everywhere");
        }
        let mut curve = Self {
            wavelengths_aa: wavelengths_aa.to_vec(),
            response: response.iter().map(|r| r.max(0.0) / peak).collect(),
        };
        if wavelengths_aa[0] > wavelengths_aa[1] {
            curve.wavelengths_aa.reverse();
            curve.response.reverse();
        }
        if !curve.wavelengths_aa.is_sorted() || curve.integral(|_| 1.0) <= 0.0 {
            return Err("must have its wavelengths in order");
        }
        Ok(curve)
    }

    /// A flat curve 20 % wide whose pivot is `wavelength_aa`.
    pub(crate) fn broad(wavelength_aa: f64) -> Self {
        Self {
            wavelengths_aa: vec![wavelength_aa / 1.105, wavelength_aa * 1.1016],
            response: vec![1.0, 1.0],
        }
    }

    /// The integral of response times `weight` over ln(wavelength), by Simpson's rule.
    pub(crate) fn integral(&self, weight: impl Fn(f64) -> f64) -> f64 {
        let at = |wavelength: f64, response: f64| response * weight(wavelength) / wavelength;
        let pairs = self.wavelengths_aa.windows(2).zip(self.response.windows(2));
        pairs
            .map(|(w, r)| {
                let middle = at(0.5 * (w[0] + w[1]), 0.5 * (r[0] + r[1]));
                (w[1] - w[0]) * (at(w[0], r[0]) + 4.0 * middle + at(w[1], r[1])) / 6.0
            })
            .sum()
    }

    pub(crate) fn pivot_aa(&self) -> f64 {
        (self.integral(|w| w * w) / self.integral(|_| 1.0)).sqrt()
    }

    pub(crate) fn response_at(&self, wavelength_aa: f64) -> f64 {
        let (w, r) = (&self.wavelengths_aa, &self.response);
        match w.partition_point(|&w| w <= wavelength_aa) {
            i if i == 0 || i == w.len() => 0.0,
            i => r[i - 1] + (r[i] - r[i - 1]) * (wavelength_aa - w[i - 1]) / (w[i] - w[i - 1]),
        }
    }

    /// The first and last wavelengths at which the response matters.
    pub(crate) fn span_aa(&self) -> (f64, f64) {
        let matters = |r: &f64| *r > 2e-3;
        let first = self.response.iter().position(matters).unwrap_or(0);
        let last = self.response.iter().rposition(matters).unwrap_or(0);
        let w = &self.wavelengths_aa;
        (w[first.saturating_sub(1)], w[(last + 1).min(w.len() - 1)])
    }

    /// Wavelengths, and weights that sum to 1, for averaging over a source with f_nu ~ nu^alpha.
    pub(crate) fn samples(&self, alpha_nu: f64) -> Vec<(f64, f64)> {
        let (blue, red) = self.span_aa();
        let mut samples: Vec<_> = (0..SAMPLES)
            .map(|i| blue * (red / blue).powf((i as f64 + 0.5) / SAMPLES as f64))
            .map(|w| (w, self.response_at(w) * w.powf(-alpha_nu)))
            .collect();
        let total: f64 = samples.iter().map(|(_, weight)| weight).sum();
        samples.iter_mut().for_each(|(_, weight)| *weight /= total);
        samples
    }
}
