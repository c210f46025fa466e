//! ICRS to Galactic coordinates.

use quantities::Position;

/// The rotation from ICRS to Galactic axes (IAU 1958 system, through FK5 J2000).
const ROTATION: [[f64; 3]; 3] = [
    [
        -0.054_875_657_712_59,
        -0.873_437_051_955_62,
        -0.483_835_073_616_72,
    ],
    [
        0.494_109_437_192_73,
        -0.444_829_721_223_30,
        0.746_982_183_986_67,
    ],
    [
        -0.867_666_137_559_66,
        -0.198_076_337_273_00,
        0.455_983_813_687_30,
    ],
];

/// Galactic longitude and latitude in radians.
pub(crate) fn lon_lat_rad(position: Position) -> (f64, f64) {
    let (sin_ra, cos_ra) = position.ra_deg().to_radians().sin_cos();
    let (sin_dec, cos_dec) = position.dec_deg().to_radians().sin_cos();
    let [x, y, z] =
        ROTATION.map(|row| cos_dec * (row[0] * cos_ra + row[1] * sin_ra) + row[2] * sin_dec);
    (
        y.atan2(x).rem_euclid(std::f64::consts::TAU),
        z.clamp(-1.0, 1.0).asin(),
    )
}
