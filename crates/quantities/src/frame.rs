//! Coordinate frames, and the way from each to ICRS.

use std::{fmt, str::FromStr};

use crate::{Error, Position};

type Matrix = [[f64; 3]; 3];

/// The rotation from ICRS to Galactic axes (IAU 1958 system, through FK5 J2000).
#[rustfmt::skip]
pub const ICRS_TO_GALACTIC: Matrix = [
    [-0.054_875_657_712_59, -0.873_437_051_955_62, -0.483_835_073_616_72],
    [0.494_109_437_192_73, -0.444_829_721_223_30, 0.746_982_183_986_67],
    [-0.867_666_137_559_66, -0.198_076_337_273_00, 0.455_983_813_687_30],
];

/// From J2000 to FK4 axes at epoch B1950, for a source without proper motion (Murray 1989).
#[rustfmt::skip]
const J2000_TO_FK4: Matrix = [
    [0.999_925_679_5, 0.011_181_483_2, 0.004_859_003_8],
    [-0.011_181_483_2, 0.999_937_484_9, -0.000_027_170_3],
    [-0.004_859_003_8, -0.000_027_162_6, 0.999_988_194_6],
];

/// The elliptic terms of aberration, which FK4 positions include, in radians.
const E_TERMS: [f64; 3] = [-1.625_57e-6, -0.319_19e-6, -0.138_43e-6];

/// A frame whose coordinates can be turned into ICRS.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Frame {
    /// ICRS, or FK5 J2000, which is within 0.03 arcsec of it.
    Icrs,
    /// FK5 at the equinox of another Julian year.
    Fk5(f64),
    /// FK4 at the equinox and epoch B1950.
    B1950,
    /// Galactic longitude and latitude.
    Galactic,
}

impl Frame {
    /// The ICRS position of this frame's longitude and latitude in degrees, if they are on the sky.
    ///
    /// ```
    /// let centre = quantities::Frame::Galactic.position(0.0, 0.0).unwrap();
    /// assert!((centre.ra_deg() - 266.40499).abs() < 1e-5);
    /// ```
    #[inline]
    pub fn position(self, longitude_deg: f64, latitude_deg: f64) -> Option<Position> {
        let written = Position::new(longitude_deg, latitude_deg)?;
        match self {
            Self::Icrs => Some(written),
            Self::Fk5(year) => turned_back(written, &precession(year), [0.0; 3]),
            Self::B1950 => turned_back(written, &J2000_TO_FK4, E_TERMS),
            Self::Galactic => turned_back(written, &ICRS_TO_GALACTIC, [0.0; 3]),
        }
    }
}

/// Takes `offset` off a direction, and undoes `rotation`.
fn turned_back(written: Position, rotation: &Matrix, offset: [f64; 3]) -> Option<Position> {
    let (sin_lon, cos_lon) = written.ra_deg().to_radians().sin_cos();
    let (sin_lat, cos_lat) = written.dec_deg().to_radians().sin_cos();
    let direction = [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat];
    let [x, y, z]: [f64; 3] = [0, 1, 2].map(|axis| {
        (0..3)
            .map(|i| rotation[i][axis] * (direction[i] - offset[i]))
            .sum()
    });
    Position::new(y.atan2(x).to_degrees(), z.atan2(x.hypot(y)).to_degrees())
}

/// The rotation from J2000 to the equinox of `year` (Capitaine et al. 2003).
fn precession(year: f64) -> Matrix {
    let t = (year - 2000.0) / 100.0;
    let angle = |[a, b, c, d]: [f64; 4]| ((a + t * (b + t * (c + t * d))) / 3600.0).to_radians();
    let (sin_a, cos_a) = angle([2.650_545, 2_306.083_227, 0.298_850, 0.018_018]).sin_cos();
    let (sin_z, cos_z) = angle([-2.650_545, 2_306.077_181, 1.092_735, 0.018_268]).sin_cos();
    let (sin_t, cos_t) = angle([0.0, 2_004.191_903, -0.429_493, -0.041_823]).sin_cos();
    let (p, q) = (cos_a * cos_t, sin_a * cos_t);
    [
        [
            p * cos_z - sin_a * sin_z,
            -q * cos_z - cos_a * sin_z,
            -sin_t * cos_z,
        ],
        [
            p * sin_z + sin_a * cos_z,
            -q * sin_z + cos_a * cos_z,
            -sin_t * sin_z,
        ],
        [cos_a * sin_t, -sin_a * sin_t, cos_t],
    ]
}

impl FromStr for Frame {
    type Err = Error;

    /// Reads `icrs`, `fk5 J2000`, `fk5 J1975`, `fk4 B1950` or `galactic`, in any letter case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_lowercase();
        let (system, equinox) = lower.split_once(' ').unwrap_or((&lower, ""));
        let year = equinox.trim_start_matches(['b', 'j']).parse::<f64>().ok();
        match (system, year) {
            ("icrs" | "j2000", _) | ("fk5", None | Some(2000.0)) => Ok(Self::Icrs),
            ("fk5", Some(year @ 1800.0..=2200.0)) => Ok(Self::Fk5(year)),
            ("fk4", None | Some(1950.0)) | ("b1950", _) => Ok(Self::B1950),
            ("galactic" | "galactic_ii", _) => Ok(Self::Galactic),
            _ => Err(Error::unreadable(
                text,
                "a frame that can be converted",
                "give positions in ICRS, FK5, FK4 B1950 or Galactic coordinates",
            )),
        }
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Icrs => f.write_str("ICRS"),
            Self::Fk5(year) => write!(f, "FK5 J{year}"),
            Self::B1950 => f.write_str("FK4 B1950"),
            Self::Galactic => f.write_str("Galactic"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversions_match_astropy() {
        let written = [[149.45398, 2.44039], [359.9, -89.5], [270.0, 66.0]];
        #[rustfmt::skip]
        let expected = [
            ("fk4 B1950", [[150.1002575, 2.1998425], [0.4636195, -89.2215048], [270.015582, 66.000053]]),
            ("fk5 J1975", [[149.7771651, 2.320324], [0.2075022, -89.3608153], [270.0076439, 66.0000055]]),
            ("fk5 J2025.5", [[149.1240867, 2.562443], [359.4700311, -89.6419561], [269.9921175, 66.0000024]]),
            ("galactic", [[63.2095964, 54.5894917], [12.3873268, -27.4000156], [180.0013373, 6.473111]]),
        ];
        for (name, positions) in expected {
            let frame: Frame = name.parse().unwrap();
            for ([lon, lat], [ra, dec]) in written.into_iter().zip(positions) {
                let ours = frame.position(lon, lat).unwrap();
                let east = (ours.ra_deg() - ra) * f64::to_radians(dec).cos();
                let arcsec = 3600.0 * east.hypot(ours.dec_deg() - dec);
                assert!(arcsec < 0.035, "{name} {lon} {lat}: {arcsec}");
            }
        }
    }

    #[test]
    fn other_frames_are_refused_by_name() {
        for name in ["fk4 B1900", "ecl_fk5", "supergalactic", "fk5 J20"] {
            let refusal = name.parse::<Frame>().unwrap_err();
            assert!(refusal.to_string().contains(name));
        }
    }
}
