//! ICRS to Galactic coordinates.

use quantities::{ICRS_TO_GALACTIC, Position};

/// Galactic longitude and latitude in radians.
pub(crate) fn lon_lat_rad(position: Position) -> (f64, f64) {
    let (sin_ra, cos_ra) = position.ra_deg().to_radians().sin_cos();
    let (sin_dec, cos_dec) = position.dec_deg().to_radians().sin_cos();
    let [x, y, z] = ICRS_TO_GALACTIC
        .map(|row| cos_dec * (row[0] * cos_ra + row[1] * sin_ra) + row[2] * sin_dec);
    (
        y.atan2(x).rem_euclid(std::f64::consts::TAU),
        z.clamp(-1.0, 1.0).asin(),
    )
}
