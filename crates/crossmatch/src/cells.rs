//! A filter that rejects most positions before any trigonometry.
//!
//! The sky is cut into declination zones and each zone into cells of right ascension, a few search
//! radii wide. Every cell that a source's search circle touches goes into a Bloom filter. Cells are
//! hashed, not enumerated, so they can be that small and a clustered catalogue filters as well as a
//! uniform one.

use crate::sky::{ARCSEC_PER_DEG, Source};

/// Cell size in search radii. Smaller cells pass fewer positions, but each circle touches more.
const CELL_RADII: f64 = 6.0;

pub(crate) struct CellFilter {
    radius_deg: f64,
    zones_per_deg: f64,
    words: Vec<u64>,
}

impl CellFilter {
    /// An empty filter with room for `sources` circles of the given radius.
    pub(crate) fn new(sources: usize, radius_arcsec: f64) -> Self {
        // The margin covers rounding in the cell arithmetic.
        let radius_deg = (radius_arcsec + 1e-6) / ARCSEC_PER_DEG;
        let cell_deg = (CELL_RADII * radius_deg).max(0.1 / ARCSEC_PER_DEG);
        Self {
            radius_deg,
            zones_per_deg: 1.0 / cell_deg,
            words: vec![0; sources / 2 + 1],
        }
    }

    pub(crate) fn insert(&mut self, source: &Source) {
        let Source {
            ra_deg, dec_deg, ..
        } = *source;
        // No path inside the circle gains right ascension faster than at its poleward edge.
        let least_cosine = 0.78 * parabolic_cosine(dec_deg.abs() + self.radius_deg);
        let half_width_deg = (self.radius_deg / least_cosine).min(180.0);
        let south = self.zone((dec_deg - self.radius_deg).max(-90.0));
        let north = self.zone((dec_deg + self.radius_deg).min(90.0));
        for zone in south..=north {
            let count = self.cell_count(zone);
            let west = cell(ra_deg - half_width_deg, count);
            let east = cell(ra_deg + half_width_deg, count);
            for cell in west..=east.min(west + count - 1) {
                let (word, bits) = self.slot(zone, wrapped(cell, count));
                self.words[word] |= bits;
            }
        }
    }

    /// False only if no inserted source lies within the radius of this one.
    #[inline]
    pub(crate) fn may_reach(&self, source: &Source) -> bool {
        let zone = self.zone(source.dec_deg);
        let count = self.cell_count(zone);
        let (word, bits) = self.slot(zone, wrapped(cell(source.ra_deg, count), count));
        self.words[word] & bits == bits
    }

    #[inline]
    fn zone(&self, dec_deg: f64) -> i64 {
        ((dec_deg + 90.0) * self.zones_per_deg) as i64
    }

    /// The number of cells in a zone, which keeps them roughly square.
    #[inline]
    fn cell_count(&self, zone: i64) -> i64 {
        let from_pole = zone as f64 + 0.5;
        let zones = 180.0 * self.zones_per_deg;
        let count = 8.0 * from_pole * (zones - from_pole) * (1.0 / zones);
        (count as i64).max(1)
    }

    /// A cell's word in the filter, and three bits of that word.
    #[inline]
    fn slot(&self, zone: i64, cell: i64) -> (usize, u64) {
        let key = ((zone as u64) << 32 | cell as u64) ^ 0xd6e8_feb8_6659_fd93;
        let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
        let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = ((hash >> 32) * self.words.len() as u64) >> 32;
        let bit = |shift: u32| 1u64 << (hash >> shift & 63);
        (word as usize, bit(14) | bit(20) | bit(26))
    }
}

/// `1 - (dec / 90)^2`, which lies between `cos(dec)` and `cos(dec) / 0.785`.
fn parabolic_cosine(dec_deg: f64) -> f64 {
    (1.0 - (dec_deg / 90.0).powi(2)).max(0.0)
}

/// The cell of a right ascension above -720 degrees, counted from there.
#[inline]
fn cell(ra_deg: f64, count: i64) -> i64 {
    ((ra_deg + 720.0) * (1.0 / 360.0) * count as f64) as i64
}

/// `cell % count`, without a division for right ascensions from 0 to 360.
#[inline]
fn wrapped(cell: i64, count: i64) -> i64 {
    let usual = cell - 2 * count;
    if (0..count).contains(&usual) {
        usual
    } else {
        cell % count
    }
}
