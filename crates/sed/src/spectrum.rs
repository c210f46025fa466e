//! A rest-frame SED: points joined by power laws.

use std::f64::consts::LN_10;
use std::hint::select_unpredictable as select;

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
    #[inline]
    pub fn with_xrays(mut self, log_l2kev: f64) -> Self {
        let at = |energy_kev: f64| Point {
            log_wavelength_aa: (HC_KEV_ANGSTROM / energy_kev).log10(),
            log_luminosity: log_l2kev,
        };
        let (xrays, count) = ([at(10.0), at(0.2)], self.points.len());
        self.points.extend_from_slice(&xrays);
        if self.points[0].log_wavelength_aa < xrays[1].log_wavelength_aa {
            return Self::new(self.points);
        }
        self.points.copy_within(..count, 2);
        self.points[..2].copy_from_slice(&xrays);
        self
    }

    /// Gives up the points, whose memory can then serve another SED.
    pub fn into_points(self) -> Vec<Point> {
        self.points
    }

    /// The points, from blue to red.
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// log nu L_nu at a wavelength; NaN beyond the first and last points.
    #[inline]
    pub fn at(&self, log_wavelength_aa: f64) -> f64 {
        self.at_each([log_wavelength_aa])[0]
    }

    /// The same at several wavelengths, which is quicker than one by one.
    #[inline(always)]
    pub fn at_each<const N: usize>(&self, log_wavelengths_aa: [f64; N]) -> [f64; N] {
        let (points, mut values) = (&self.points, log_wavelengths_aa);
        for (value, i) in values.iter_mut().zip(self.points_bluer(log_wavelengths_aa)) {
            *value = match points.get(i) {
                Some(point) if point.log_wavelength_aa == *value => point.log_luminosity,
                Some(red) if i > 0 => points[i - 1].towards(red, *value),
                _ => f64::NAN,
            };
        }
        values
    }

    /// How many points lie blueward of each wavelength.
    #[inline(always)]
    pub fn points_bluer<const N: usize>(&self, log_wavelengths_aa: [f64; N]) -> [usize; N] {
        let mut counts = [0; N];
        for point in &self.points {
            for i in 0..N {
                counts[i] += usize::from(point.log_wavelength_aa < log_wavelengths_aa[i]);
            }
        }
        counts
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
        let mut segments = Vec::new();
        self.segments(range, &mut segments);
        segments.iter().map(|segment| segment.luminosity).sum()
    }

    /// Fills `segments` with the part of [`Self::integrate`] between each point and the next.
    pub fn segments(&self, range: &Range, segments: &mut Vec<Segment>) {
        integrate_segments(&self.points, range, segments);
    }
}

/// Segments that are integrated at once.
const LANES: usize = 8;

#[simd::vectorised]
fn integrate_segments(points: &[Point], range: &Range, segments: &mut Vec<Segment>) {
    segments.clear();
    let count = points.len().saturating_sub(1);
    for first in (0..count).step_by(LANES) {
        // The last block overlaps the one before it, or else is padded.
        let first = first.min(count.saturating_sub(LANES));
        let mut padded = [Point::default(); LANES + 1];
        let block = points[first..].first_chunk().unwrap_or_else(|| {
            padded[..points.len()].copy_from_slice(points);
            &padded
        });
        segments.resize(first + LANES, Segment::default());
        for (lane, segment) in segments[first..][..LANES].iter_mut().enumerate() {
            *segment = Segment::between(block[lane], block[lane + 1], range);
        }
    }
    segments.truncate(count);
}

/// The integral between two neighbouring points of a [`Sed`].
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Segment {
    /// In erg/s.
    pub luminosity: f64,
    /// Its derivative by ln(nu L_nu) at the redder point. The rest is that by the bluer.
    pub red_part: f64,
}

impl Segment {
    #[inline(always)]
    fn between(blue: Point, red: Point, range: &Range) -> Self {
        let from = blue.log_wavelength_aa.max(range.log_blue_aa());
        let to = red.log_wavelength_aa.min(range.log_red_aa());
        let per_dex = 1.0 / (red.log_wavelength_aa - blue.log_wavelength_aa);
        let (t0, t1) = (
            (from - blue.log_wavelength_aa) * per_dex,
            (to - blue.log_wavelength_aa) * per_dex,
        );
        let change = red.log_luminosity - blue.log_luminosity;
        let start = exp10(blue.log_luminosity + t0 * change);
        let end = exp10(blue.log_luminosity + t1 * change);
        let (width, rise) = (LN_10 * (to - from), LN_10 * (t1 - t0) * change);
        // The mean of nu L_nu, and its first moment along the segment.
        let (flat, inverse) = (rise.abs() < 1e-5, 1.0 / rise);
        let mean = select(flat, 0.5 * (start + end), (end - start) * inverse);
        let moment = select(flat, 0.5 * mean, (end - mean) * inverse);
        Self {
            luminosity: select(to <= from, 0.0, width * mean),
            red_part: select(to <= from, 0.0, width * (t0 * mean + (t1 - t0) * moment)),
        }
    }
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
