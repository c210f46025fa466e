//! Which catalogue is the denser where the two overlap.

use crate::sky::Positions;

/// Rows of both catalogues in each square degree of right ascension and declination.
pub(crate) struct Overlap {
    indexed: Vec<u32>,
    streamed_too: Vec<bool>,
    /// Streamed rows in the cells that hold indexed ones.
    pub streamed_rows: u64,
    /// Indexed rows in the cells that hold streamed ones.
    pub indexed_rows: u64,
}

impl Overlap {
    pub(crate) fn new(indexed: Positions) -> Self {
        let mut counts = vec![0; 360 * 181];
        cells(indexed).for_each(|cell| counts[cell] += 1);
        Self {
            streamed_too: vec![false; counts.len()],
            indexed: counts,
            streamed_rows: 0,
            indexed_rows: 0,
        }
    }

    pub(crate) fn add(&mut self, streamed: Positions) {
        for cell in cells(streamed) {
            self.streamed_rows += u64::from(self.indexed[cell] > 0);
            if !std::mem::replace(&mut self.streamed_too[cell], true) {
                self.indexed_rows += u64::from(self.indexed[cell]);
            }
        }
    }
}

fn cells(positions: Positions) -> impl Iterator<Item = usize> {
    let sources = (0..positions.len()).filter_map(move |row| positions.get(row));
    sources.map(|source| {
        360 * (source.dec_deg + 90.0) as usize + (source.ra_deg + 360.0) as usize % 360
    })
}
