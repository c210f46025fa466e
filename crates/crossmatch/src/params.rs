//! The settings of a match.

use crate::Error;
use crate::sky::ARCSEC_PER_DEG;

/// Rounding of degrees to `f64` must not push a pair at exactly the radius outside it.
const ROUNDING_ARCSEC: f64 = 1e-9;

/// One of the two catalogues.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The first catalogue, whose rows the summary and the probabilities are about.
    Left,
    /// The second catalogue.
    Right,
}

impl Side {
    /// The opposite side.
    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// Which of the pairs within the tolerance are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Find {
    /// One-to-one, by the rule of STILTS's `best`: each row of the catalogue that has more rows
    /// where the two overlap (the left one, if they have equally many) picks its best partner, and
    /// a row picked twice keeps the better.
    #[default]
    Best,
    /// The best right row for each left row (`best1`).
    BestPerLeft,
    /// The best left row for each right row (`best2`).
    BestPerRight,
    /// Every pair (`all`).
    All,
}

/// Settings of the counterpart probability.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Probability {
    /// Radius of the circle around each left source in which right sources are counted. The default
    /// is four match radii and at least 120 arcsec, or 300 arcsec when there is no match radius.
    pub density_radius_arcsec: Option<f64>,
    /// Share of left sources whose counterpart is in the right catalogue; fitted by default.
    pub counterpart_share: Option<f64>,
}

/// Settings of a match. At least one of the radius and `sigmas` must be set.
///
/// | option | default | range | purpose |
/// |---|---|---|---|
/// | `radius_arcsec` | none | 0 to 180 degrees | largest separation, inclusive |
/// | `sigmas` | none | above 0 | largest separation in units of both errors in quadrature |
/// | `find` | `Best` | | which pairs are kept |
/// | `probability` | none | | compute counterpart probabilities |
///
/// The best pair is the most probable one; without probabilities the one fewest sigmas apart;
/// without `sigmas` the nearest.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Params {
    /// Largest separation in arcsec.
    pub radius_arcsec: Option<f64>,
    /// Largest separation in combined standard deviations.
    pub sigmas: Option<f64>,
    /// Which pairs are kept.
    pub find: Find,
    /// Whether and how counterpart probabilities are computed.
    pub probability: Option<Probability>,
}

impl Params {
    /// A match within a fixed radius.
    pub fn within_arcsec(radius: f64) -> Self {
        Self {
            radius_arcsec: Some(radius),
            ..Self::default()
        }
    }

    /// A match within a number of combined standard deviations.
    pub fn within_sigmas(sigmas: f64) -> Self {
        Self {
            sigmas: Some(sigmas),
            ..Self::default()
        }
    }

    /// Sets which pairs are kept.
    pub fn find(self, find: Find) -> Self {
        Self { find, ..self }
    }

    /// Asks for counterpart probabilities.
    pub fn probability(self, probability: Probability) -> Self {
        Self {
            probability: Some(probability),
            ..self
        }
    }

    /// Checks the settings, as every match does before it starts.
    pub fn validate(&self) -> Result<(), Error> {
        self.tolerance().map(drop)
    }

    pub(crate) fn tolerance(&self) -> Result<Tolerance, Error> {
        let half_circle = 180.0 * ARCSEC_PER_DEG;
        match (self.radius_arcsec, self.sigmas) {
            (None, None) => return Err(Error::NoTolerance),
            (Some(r), _) if !(0.0..=half_circle).contains(&r) => return Err(Error::Radius(r)),
            (_, Some(n)) if !(n > 0.0 && n.is_finite()) => return Err(Error::Sigmas(n)),
            _ => {}
        }
        let density_radius_arcsec = self
            .probability
            .map(|p| self.density_radius(p))
            .transpose()?;
        Ok(Tolerance {
            cap_arcsec: self
                .radius_arcsec
                .or(density_radius_arcsec)
                .unwrap_or(half_circle),
            sigmas: self.sigmas,
            density_radius_arcsec,
        })
    }

    fn density_radius(&self, probability: Probability) -> Result<f64, Error> {
        if let Some(share) = probability.counterpart_share
            && !(share > 0.0 && share < 1.0)
        {
            return Err(Error::CounterpartShare(share));
        }
        let default = self.radius_arcsec.map_or(300.0, |r| (4.0 * r).max(120.0));
        let radius = probability.density_radius_arcsec.unwrap_or(default);
        if radius > self.radius_arcsec.unwrap_or(0.0) && radius < 180.0 * ARCSEC_PER_DEG {
            Ok(radius)
        } else {
            Err(Error::DensityRadius(radius))
        }
    }
}

/// How far apart two sources may be, from settings that passed their checks.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tolerance {
    cap_arcsec: f64,
    sigmas: Option<f64>,
    pub density_radius_arcsec: Option<f64>,
}

impl Tolerance {
    /// The largest separation of a pair with these two errors.
    #[inline]
    pub(crate) fn match_arcsec(&self, error: f64, other_error: f64) -> f64 {
        let scaled = |n: f64| n * (error * error + other_error * other_error).sqrt();
        self.sigmas
            .map_or(self.cap_arcsec, |n| scaled(n).min(self.cap_arcsec))
            + ROUNDING_ARCSEC
    }

    /// How far the index is searched: to the match radius, or to where the density is counted.
    #[inline]
    pub(crate) fn search_arcsec(&self, error: f64, other_error: f64) -> f64 {
        match self.density_radius_arcsec {
            Some(radius) => radius + ROUNDING_ARCSEC,
            None => self.match_arcsec(error, other_error),
        }
    }

    /// Whether the search radius changes from source to source.
    pub(crate) fn varies(&self) -> bool {
        self.sigmas.is_some() && self.density_radius_arcsec.is_none()
    }
}
