//! Positions and angles on the sphere.

use std::ops::Range;

use crate::Error;

pub(crate) const ARCSEC_PER_DEG: f64 = 3600.0;

/// A run of catalogue rows. A row without a usable position or error is skipped and counted.
#[derive(Debug, Clone, Copy)]
pub struct Positions<'a> {
    /// Right ascension in degrees, from -360 to 360.
    pub ra_deg: &'a [f64],
    /// Declination in degrees, from -90 to 90.
    pub dec_deg: &'a [f64],
    /// Standard deviation of each coordinate in arcsec; `None` for exact positions.
    pub error_arcsec: Option<&'a [f64]>,
}

impl<'a> Positions<'a> {
    /// Positions without errors.
    pub fn new(ra_deg: &'a [f64], dec_deg: &'a [f64]) -> Self {
        Self {
            ra_deg,
            dec_deg,
            error_arcsec: None,
        }
    }

    /// Adds the standard deviation of each coordinate, in arcsec.
    pub fn with_errors(self, error_arcsec: &'a [f64]) -> Self {
        Self {
            error_arcsec: Some(error_arcsec),
            ..self
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.ra_deg.len()
    }

    pub(crate) fn slice(&self, rows: Range<usize>) -> Self {
        Self {
            ra_deg: &self.ra_deg[rows.clone()],
            dec_deg: &self.dec_deg[rows.clone()],
            error_arcsec: self.error_arcsec.map(|errors| &errors[rows]),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let errors = self.error_arcsec.map_or(self.len(), <[f64]>::len);
        if self.dec_deg.len() == self.len() && errors == self.len() {
            Ok(())
        } else {
            Err(Error::Lengths)
        }
    }

    /// The source in `row`, unless its position or error is missing or impossible.
    #[inline]
    pub(crate) fn get(&self, row: usize) -> Option<Source> {
        let (ra_deg, dec_deg) = (self.ra_deg[row], self.dec_deg[row]);
        let error_arcsec = self.error_arcsec.map_or(0.0, |errors| errors[row]);
        let usable = ra_deg.abs() <= 360.0
            && dec_deg.abs() <= 90.0
            && (0.0..=180.0 * ARCSEC_PER_DEG).contains(&error_arcsec);
        usable.then_some(Source {
            ra_deg,
            dec_deg,
            error_arcsec,
        })
    }
}

/// One usable row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Source {
    pub ra_deg: f64,
    pub dec_deg: f64,
    pub error_arcsec: f64,
}

impl Source {
    pub(crate) fn direction(&self) -> [f64; 3] {
        unit_vector(self.ra_deg, self.dec_deg)
    }
}

fn unit_vector(ra_deg: f64, dec_deg: f64) -> [f64; 3] {
    let (sin_ra, cos_ra) = ra_deg.to_radians().sin_cos();
    let (sin_dec, cos_dec) = dec_deg.to_radians().sin_cos();
    [cos_dec * cos_ra, cos_dec * sin_ra, sin_dec]
}

/// The angle between two unit vectors, from their chord, which stays precise at small angles.
pub(crate) fn angle_arcsec(a: &[f64; 3], b: &[f64; 3]) -> f64 {
    let [x, y, z] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    let half_chord = 0.5 * (x * x + y * y + z * z).sqrt();
    (2.0 * half_chord.min(1.0).asin()).to_degrees() * ARCSEC_PER_DEG
}

/// The length of the chord that spans an angle on the unit sphere.
pub(crate) fn chord(angle_arcsec: f64) -> f64 {
    2.0 * (0.5 * (angle_arcsec / ARCSEC_PER_DEG).min(180.0).to_radians()).sin()
}

/// The great-circle distance in arcsec between two `(ra, dec)` positions in degrees.
pub fn separation_arcsec(a: (f64, f64), b: (f64, f64)) -> f64 {
    angle_arcsec(&unit_vector(a.0, a.1), &unit_vector(b.0, b.1))
}

/// The `(ra, dec)` in degrees that lies at the given offsets in the plane tangent at `from`.
pub fn displaced(from: (f64, f64), east_arcsec: f64, north_arcsec: f64) -> (f64, f64) {
    let east = (east_arcsec / ARCSEC_PER_DEG).to_radians();
    let north = (north_arcsec / ARCSEC_PER_DEG).to_radians();
    let (sin_dec, cos_dec) = from.1.to_radians().sin_cos();
    let outward = cos_dec - north * sin_dec;
    let ra_deg = from.0 + east.atan2(outward).to_degrees();
    let dec_deg = (sin_dec + north * cos_dec)
        .atan2(east.hypot(outward))
        .to_degrees();
    (ra_deg.rem_euclid(360.0), dec_deg)
}

/// How far east and north `to` lies from `from`, keeping its distance and bearing on the sphere.
/// Both are `(ra, dec)` in degrees.
pub fn offset_arcsec(from: (f64, f64), to: (f64, f64)) -> [f64; 2] {
    let [(sin_a, cos_a), (sin_b, cos_b), (sin_ra, cos_ra)] =
        [from.1, to.1, to.0 - from.0].map(|degrees| degrees.to_radians().sin_cos());
    let (east, north) = (cos_b * sin_ra, cos_a * sin_b - sin_a * cos_b * cos_ra);
    let distance = east
        .hypot(north)
        .atan2(sin_a * sin_b + cos_a * cos_b * cos_ra)
        .to_degrees()
        * ARCSEC_PER_DEG;
    let bearing = east.atan2(north);
    [distance * bearing.sin(), distance * bearing.cos()]
}
