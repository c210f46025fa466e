//! A rest-frame SED: points joined by power laws.

use std::f64::consts::LN_10;

use quantities::constants::{C_ANGSTROM_S, HC_KEV_ANGSTROM};

use crate::{Range, exp10};

/// Step in log frequency of the grid on which Chen et al. 2025 compare SEDs.
pub const GRID_STEP_DEX: f64 = 0.02;

/// A luminosity at one rest wavelength.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Point {
    /// log10 of the wavelength in angstroms.
    pub log_wavelength_aa: f64,
    /// log10 of nu L_nu in erg/s.
    pub log_luminosity: f64,
}

/// Points joined by straight lines in log nu L_nu against log wavelength.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Sed {
    points: Vec<Point>,
}

impl Sed {
    /// An SED through finite points given in any order.
    pub fn new(mut points: Vec<Point>) -> Self {
        if !points.is_sorted_by_key(|point| point.log_wavelength_aa) {
            points.sort_by(|a, b| a.log_wavelength_aa.total_cmp(&b.log_wavelength_aa));
        }
        Self { points }
    }

    /// Adds the X-rays of Chen et al. 2025: flat nu L_nu from 0.2 to 10 keV at `log_l2kev`, reached
    /// by a straight line from the bluest point.
    pub fn with_xrays(mut self, log_l2kev: f64) -> Self {
        let at = |energy_kev: f64| Point {
            log_wavelength_aa: (HC_KEV_ANGSTROM / energy_kev).log10(),
            log_luminosity: log_l2kev,
        };
        self.points.splice(..0, [at(10.0), at(0.2)]);
        Self::new(self.points)
    }

    /// The points, from blue to red.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// log nu L_nu at a wavelength; NaN beyond the first and last points.
    pub fn at(&self, log_wavelength_aa: f64) -> f64 {
        let points = &self.points;
        let i = points.partition_point(|point| point.log_wavelength_aa < log_wavelength_aa);
        match points.get(i) {
            Some(point) if point.log_wavelength_aa == log_wavelength_aa => point.log_luminosity,
            Some(red) if i > 0 => points[i - 1].towards(red, log_wavelength_aa),
            _ => f64::NAN,
        }
    }

    /// The SED at every multiple of [`GRID_STEP_DEX`] in log frequency (Hz) that it covers, as
    /// pairs of log frequency and log nu L_nu, from red to blue.
    pub fn on_grid(&self) -> Vec<(f64, f64)> {
        let (Some(blue), Some(red)) = (self.points.first(), self.points.last()) else {
            return Vec::new();
        };
        let log_c = C_ANGSTROM_S.log10();
        let steps = |point: &Point| (log_c - point.log_wavelength_aa) / GRID_STEP_DEX;
        (steps(red).ceil() as i32..=steps(blue).floor() as i32)
            .map(|step| f64::from(step) * GRID_STEP_DEX)
            .map(|log_frequency| (log_frequency, self.at(log_c - log_frequency)))
            .filter(|(_, log_luminosity)| log_luminosity.is_finite())
            .collect()
    }

    /// The integral of L_nu over the part of `range` that the SED covers, in erg/s.
    ///
    /// ```
    /// use sed::{Point, Range, Sed};
    /// let at = |log_wavelength_aa| Point { log_wavelength_aa, log_luminosity: 45.0 };
    /// let decade = Sed::new(vec![at(3.0), at(4.0)]).integrate(&Range::default());
    /// assert!((decade / 1e45 - 10f64.ln()).abs() < 1e-12);
    /// ```
    pub fn integrate(&self, range: &Range) -> f64 {
        self.segments(range).map(|segment| segment.luminosity).sum()
    }

    /// The part of [`Self::integrate`] between each point and the next.
    pub fn segments(&self, range: &Range) -> impl Iterator<Item = Segment> {
        let mut previous_end = (f64::NAN, 0.0);
        self.points.windows(2).map(move |pair| {
            let [blue, red] = [pair[0].log_wavelength_aa, pair[1].log_wavelength_aa];
            let (from, to) = (blue.max(range.log_blue_aa()), red.min(range.log_red_aa()));
            if to <= from {
                return Segment::default();
            }
            let along = |x: f64| (x - blue) / (red - blue);
            let (t0, t1) = if (from, to) == (blue, red) {
                (0.0, 1.0)
            } else {
                (along(from), along(to))
            };
            let [y0, y1] =
                [t0, t1].map(|t| (1.0 - t) * pair[0].log_luminosity + t * pair[1].log_luminosity);
            let start = if y0 == previous_end.0 {
                previous_end.1
            } else {
                exp10(y0)
            };
            let end = exp10(y1);
            previous_end = (y1, end);
            let (width, rise) = (LN_10 * (to - from), LN_10 * (y1 - y0));
            // The mean of nu L_nu, and its first moment along the segment.
            let (mean, moment) = if rise.abs() < 1e-5 {
                (0.5 * (start + end), 0.25 * (start + end))
            } else {
                let inverse = 1.0 / rise;
                let mean = (end - start) * inverse;
                (mean, (end - mean) * inverse)
            };
            Segment {
                luminosity: width * mean,
                red_part: width * (t0 * mean + (t1 - t0) * moment),
            }
        })
    }
}

/// The integral between two neighbouring points of a [`Sed`].
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Segment {
    /// In erg/s.
    pub luminosity: f64,
    /// Its derivative by ln(nu L_nu) at the redder point. The rest is that by the bluer.
    pub red_part: f64,
}

impl Point {
    /// log nu L_nu at a wavelength on the power law through this point and `other`.
    #[inline]
    pub fn towards(&self, other: &Self, log_wavelength_aa: f64) -> f64 {
        let along = (log_wavelength_aa - self.log_wavelength_aa)
            / (other.log_wavelength_aa - self.log_wavelength_aa);
        self.log_luminosity + along * (other.log_luminosity - self.log_luminosity)
    }
}
