//! A filter that rejects most positions before any trigonometry.
//!
//! The sky is cut into declination zones and each zone into cells of right ascension, a few search
//! radii wide. Every cell that a source's search circle touches goes into a Bloom filter. Cells are
//! hashed, not enumerated, so they can be that small and a clustered catalogue filters as well as a
//! uniform one.

use crate::sky::{ARCSEC_PER_DEG, Source};

/// Cell size in search radii. Smaller cells pass fewer positions, but each circle touches more.
const CELL_RADII: f64 = 6.0;
/// With this least size, a zone has fewer than `ZONE_STRIDE` cells.
const LEAST_CELL_ARCSEC: f64 = 0.1;
const ZONE_STRIDE: f64 = (1 << 24) as f64;

pub(crate) struct CellFilter {
    radius_deg: f64,
    grid: Grid,
    words: Vec<u64>,
}

/// Zones and cells are numbered in floating point, which vectorises better than integers.
#[derive(Clone, Copy)]
struct Grid {
    zones_per_deg: f64,
}

impl CellFilter {
    /// An empty filter with room for `sources` circles of the given radius.
    pub(crate) fn new(sources: usize, radius_arcsec: f64) -> Self {
        // The margin covers rounding in the cell arithmetic.
        let radius_arcsec = radius_arcsec + 1e-6;
        let cell_arcsec = (CELL_RADII * radius_arcsec).max(LEAST_CELL_ARCSEC);
        Self {
            radius_deg: radius_arcsec / ARCSEC_PER_DEG,
            grid: Grid {
                zones_per_deg: ARCSEC_PER_DEG / cell_arcsec,
            },
            words: vec![0; sources / 2 + 1],
        }
    }

    pub(crate) fn insert(&mut self, sources: impl Iterator<Item = Source>) {
        let mut sources = sources.peekable();
        let (mut run, mut hashes) = (Vec::new(), Vec::new());
        while sources.peek().is_some() {
            run.extend(sources.by_ref().take(1024));
            hash_circles(self.grid, self.radius_deg, &run, &mut hashes);
            run.clear();
            for hash in hashes.drain(..) {
                let (word, bits) = self.slot(hash);
                self.words[word] |= bits;
            }
        }
    }

    /// Sets `reached` for every position within the radius of an inserted source, and a few more.
    pub(crate) fn mark(&self, ra_deg: &[f64], dec_deg: &[f64], reached: &mut [bool]) {
        // With the arithmetic out of the way, this loop's cache misses overlap.
        for (hash, reached) in hash_positions(self.grid, ra_deg, dec_deg)
            .into_iter()
            .zip(reached)
        {
            let (word, bits) = self.slot(hash);
            *reached |= self.words[word] & bits == bits;
        }
    }

    /// A cell's word in the filter, and three bits of that word.
    #[inline]
    fn slot(&self, hash: u64) -> (usize, u64) {
        let word = ((hash >> 32) * self.words.len() as u64) >> 32;
        let bit = |shift: u32| 1u64 << (hash >> shift & 63);
        (word as usize, bit(14) | bit(20) | bit(26))
    }
}

impl Grid {
    #[inline(always)]
    fn zone(self, dec_deg: f64) -> f64 {
        ((dec_deg + 90.0) * self.zones_per_deg).floor()
    }

    /// The number of cells in a zone, which keeps them roughly square.
    #[inline(always)]
    fn cell_count(self, zone: f64) -> f64 {
        let from_pole = zone + 0.5;
        (8.0 * from_pole * (1.0 - from_pole * (1.0 / (180.0 * self.zones_per_deg))))
            .floor()
            .max(1.0)
    }
}

/// The hash of the cell that each position lies in.
#[simd::vectorised]
fn hash_positions(grid: Grid, ra_deg: &[f64], dec_deg: &[f64]) -> Vec<u64> {
    let mut hashes = vec![0; ra_deg.len()];
    for ((hash, &ra_deg), &dec_deg) in hashes.iter_mut().zip(ra_deg).zip(dec_deg) {
        let zone = grid.zone(dec_deg);
        let count = grid.cell_count(zone);
        *hash = cell_hash(zone, cell(ra_deg, count), count);
    }
    hashes
}

/// Appends the hash of every cell that the circle around one of `sources` touches.
#[simd::vectorised(avx2)]
fn hash_circles(grid: Grid, radius_deg: f64, sources: &[Source], hashes: &mut Vec<u64>) {
    for &Source {
        ra_deg, dec_deg, ..
    } in sources
    {
        // No path inside the circle gains right ascension faster than at its poleward edge, and
        // the cosine there is at least this.
        let cosine = 0.78 * (1.0 - ((dec_deg.abs() + radius_deg) / 90.0).powi(2)).max(0.0);
        let half_width_deg = (radius_deg / cosine).min(180.0);
        let south = grid.zone((dec_deg - radius_deg).max(-90.0)) as i64;
        let north = grid.zone((dec_deg + radius_deg).min(90.0)) as i64;
        for zone in (south..north + 1).map(|zone| zone as f64) {
            let count = grid.cell_count(zone);
            let west = cell(ra_deg - half_width_deg, count) as i64;
            let east = cell(ra_deg + half_width_deg, count) as i64;
            for cell in west..east + 1 {
                hashes.push(cell_hash(zone, cell as f64, count));
            }
        }
    }
}

/// The cell of a right ascension, not yet wrapped into the zone's `count`.
#[inline(always)]
fn cell(ra_deg: f64, count: f64) -> f64 {
    (ra_deg * (1.0 / 360.0) * count).floor()
}

#[inline(always)]
fn cell_hash(zone: f64, cell: f64, count: f64) -> u64 {
    let wrapped = cell - count * (cell / count).floor();
    // Adding 2^52 puts the whole number in the low bits.
    let key = (zone * ZONE_STRIDE + wrapped + (1u64 << 52) as f64).to_bits();
    let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}
