//! Tests of the matcher through its public interface.

mod brute_force;
mod cases;
mod probability;

use crossmatch::Positions;

/// A catalogue that owns its columns.
#[derive(Default, Clone)]
struct Catalogue {
    ra: Vec<f64>,
    dec: Vec<f64>,
    error: Vec<f64>,
}

impl Catalogue {
    fn of(positions: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut catalogue = Self::default();
        positions
            .into_iter()
            .for_each(|position| catalogue.push(position, 0.0));
        catalogue
    }

    fn push(&mut self, (ra, dec): (f64, f64), error: f64) {
        self.ra.push(ra);
        self.dec.push(dec);
        self.error.push(error);
    }

    fn len(&self) -> usize {
        self.ra.len()
    }

    fn positions(&self) -> Positions<'_> {
        self.rows(0..self.len())
    }

    fn rows(&self, rows: std::ops::Range<usize>) -> Positions<'_> {
        Positions::new(&self.ra[rows.clone()], &self.dec[rows.clone()])
            .with_errors(&self.error[rows])
    }
}
