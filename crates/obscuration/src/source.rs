//! Sources and their measurements. A missing number is NaN.

use crate::{Kind, Observable};

/// Below this signal-to-noise ratio a measurement only bounds the true value.
const DETECTION_SIGMAS: f64 = 2.0;
/// No source but the Sun is brighter, in erg/s/cm^2: a larger flux is in another unit.
const BRIGHTEST_FLUX: f64 = 1e-6;

/// One cell of a catalogue, in the unit of its [`Observable`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measurement {
    /// The measured value.
    pub value: f64,
    /// Its one-sigma error.
    pub error: f64,
    /// The upper limit of a non-detection, used if there is no value.
    pub limit: f64,
}

impl Measurement {
    /// No measurement.
    pub const MISSING: Self = Self::new(f64::NAN, f64::NAN);

    /// A value, with an error or NaN.
    pub const fn new(value: f64, error: f64) -> Self {
        Self {
            value,
            error,
            limit: f64::NAN,
        }
    }

    /// A non-detection.
    pub const fn upper_limit(limit: f64) -> Self {
        Self {
            limit,
            ..Self::MISSING
        }
    }

    /// The error, if it is a positive number.
    pub(crate) fn sigma(&self) -> Option<f64> {
        (self.error > 0.0 && self.error.is_finite()).then_some(self.error)
    }

    /// What this says about a quantity that cannot be negative.
    pub(crate) fn level(&self) -> Level {
        match self.sigma() {
            Some(sigma) if (-5.0..DETECTION_SIGMAS).contains(&(self.value / sigma)) => {
                Level::Below(half_likelihood_bound(self.value, sigma))
            }
            sigma if self.value > 0.0 => Level::Detected(self.value, sigma.map(|s| s / self.value)),
            _ if self.limit > 0.0 => Level::Below(self.limit),
            _ => Level::Missing,
        }
    }

    /// The value of a detection, or NaN.
    pub(crate) fn detected(&self) -> f64 {
        match self.level() {
            Level::Detected(value, _) => value,
            _ => f64::NAN,
        }
    }

    /// The value of a detection, else the limit of a non-detection, else NaN.
    pub(crate) fn value_or_limit(&self) -> f64 {
        match self.level() {
            Level::Detected(value, _) | Level::Below(value) => value,
            Level::Missing => f64::NAN,
        }
    }

    /// Whether no real measurement of this kind could have these numbers.
    pub(crate) fn is_impossible(&self, kind: &Kind) -> bool {
        let highest = self.value.max(self.limit);
        match kind {
            Kind::Flux { .. } => highest > BRIGHTEST_FLUX,
            Kind::Rate { .. } | Kind::Wise(_) => highest > 1e9,
            // Subtracting the background can carry a ratio a little past its bounds.
            Kind::Hardness { .. } => self.value.abs() > 1.001 + 3.0 * self.sigma().unwrap_or(0.0),
            Kind::Other => self.value.is_infinite(),
            Kind::BatPhotonIndex => self.value < -3.0 || self.value > 9.0,
        }
    }
}

/// Where the Gaussian likelihood of a non-negative quantity has fallen to half its peak.
pub(crate) fn half_likelihood_bound(value: f64, sigma: f64) -> f64 {
    value + (value.min(0.0).powi(2) + 2.0 * std::f64::consts::LN_2 * sigma * sigma).sqrt()
}

/// A flux or count rate as far as it is known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Level {
    Missing,
    /// The value, and its error as a share of it.
    Detected(f64, Option<f64>),
    Below(f64),
}

/// One source.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// Its redshift.
    pub redshift: f64,
    /// The Milky Way's column towards it, in cm^-2.
    pub nh_gal: f64,
    /// One measurement for each observable of its catalogue.
    pub measurements: &'a [Measurement],
}

impl Source<'_> {
    pub(crate) fn has_impossible_value(&self, observables: &[Observable]) -> bool {
        let mut pairs = self.measurements.iter().zip(observables);
        pairs.any(|(measurement, observable)| measurement.is_impossible(&observable.kind))
    }
}

/// Sources with the same kinds of measurement.
#[derive(Debug, Clone)]
pub struct Catalog {
    observables: Vec<Observable>,
    redshift: Vec<f64>,
    nh_gal: Vec<f64>,
    measurements: Vec<Measurement>,
}

impl Catalog {
    /// A catalogue without sources.
    pub fn new(observables: Vec<Observable>) -> Self {
        Self {
            observables,
            redshift: Vec::new(),
            nh_gal: Vec::new(),
            measurements: Vec::new(),
        }
    }

    /// Adds a source.
    ///
    /// # Panics
    /// If it does not have one measurement for each observable.
    pub fn push(&mut self, source: Source<'_>) {
        assert_eq!(source.measurements.len(), self.observables.len());
        self.redshift.push(source.redshift);
        self.nh_gal.push(source.nh_gal);
        self.measurements.extend_from_slice(source.measurements);
    }

    /// The kinds of measurement.
    pub fn observables(&self) -> &[Observable] {
        &self.observables
    }

    /// The number of sources.
    pub fn len(&self) -> usize {
        self.redshift.len()
    }

    /// Whether there is no source.
    pub fn is_empty(&self) -> bool {
        self.redshift.is_empty()
    }

    /// One source, counted from 0.
    pub fn source(&self, row: usize) -> Source<'_> {
        let width = self.observables.len();
        Source {
            redshift: self.redshift[row],
            nh_gal: self.nh_gal[row],
            measurements: &self.measurements[row * width..][..width],
        }
    }

    /// Every source in order.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = Source<'_>> {
        (0..self.len()).map(|row| self.source(row))
    }

    /// The same sources with only some kinds of measurement.
    pub fn keeping(&self, keep: impl Fn(&Observable) -> bool) -> Self {
        let kept: Vec<bool> = self.observables.iter().map(&keep).collect();
        let cells = self.measurements.iter().zip(kept.iter().cycle());
        Self {
            observables: self
                .observables
                .iter()
                .filter(|o| keep(o))
                .cloned()
                .collect(),
            redshift: self.redshift.clone(),
            nh_gal: self.nh_gal.clone(),
            measurements: cells.filter(|cell| *cell.1).map(|cell| *cell.0).collect(),
        }
    }

    /// Every number, for a checksum.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f64> {
        let cells = self
            .measurements
            .iter()
            .flat_map(|m| [m.value, m.error, m.limit]);
        self.redshift
            .iter()
            .chain(&self.nh_gal)
            .copied()
            .chain(cells)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weak_and_negative_values_are_bounds_and_sentinels_are_missing() {
        let level = |value, error| Measurement::new(value, error).level();
        assert_eq!(level(6.0, 2.0), Level::Detected(6.0, Some(1.0 / 3.0)));
        for value in [-2.0, 0.0, 1.5] {
            let Level::Below(bound) = level(value, 1.0) else {
                panic!("{value} is no bound")
            };
            let likelihood = |x: f64| (-0.5 * (x - value).powi(2)).exp();
            assert!((likelihood(bound) / likelihood(value.max(0.0)) - 0.5).abs() < 1e-12);
        }
        for (value, error) in [(0.0, 0.0), (-99.0, -99.0), (-99.0, 0.1), (f64::NAN, 1.0)] {
            assert_eq!(level(value, error), Level::Missing);
        }
    }
}
