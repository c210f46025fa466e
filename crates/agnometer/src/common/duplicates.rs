//! Finds the rows that are the same object, so that no split parts them.

use std::{borrow::Cow, collections::HashMap};

use arrow_array::RecordBatch;
use pipeline::{Result, Stream};
use quantities::Position;
use survey::{Layout, Positions};

/// Rows this close on the sky are one object.
const RADIUS_ARCSEC: f64 = 1.0;

/// A name that rounds its position more coarsely than this cannot identify a duplicate.
const NAME_PRECISION_ARCSEC: f64 = 1.0;

/// The columns that say which object a row is.
pub(crate) struct Identifiers {
    id: Option<usize>,
    positions: Option<Positions>,
}

impl Identifiers {
    pub(crate) fn find(stream: &Stream, layout: &Layout) -> Result<Self> {
        let blame = |cause: survey::Error| stream.blame(cause);
        let positions = Positions::find(layout).map_err(blame)?;
        let id = layout.column("id").map_err(blame)?;
        let id = id.and_then(|id| stream.schema.index_of(id.fields().next()?).ok());
        if let Some(name) = id.map(|id| stream.schema.field(id).name()) {
            let mut check = table_ops::KeyCheck::new(name);
            for batch in stream.batches_of([name.as_str()])? {
                check.push(batch?.column(0)).map_err(|cause| {
                    stream.blame(format!("{cause}; --column id=none does without ids"))
                })?;
            }
        }
        Ok(Self { id, positions })
    }

    /// Gives the id and the position of a row of `batch`.
    pub(crate) fn read<'b>(
        &self,
        batch: &'b RecordBatch,
    ) -> impl Fn(usize) -> (Option<Cow<'b, str>>, Option<Position>) {
        let ids = self.id.map(|id| batch.column(id));
        let places = self
            .positions
            .as_ref()
            .map(|positions| positions.read(batch, NAME_PRECISION_ARCSEC));
        move |row| {
            (
                ids.and_then(|ids| catalog_io::text(ids, row)),
                places.as_ref().and_then(|places| places[row]),
            )
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Id(String),
    Position([u64; 2]),
    Checksum(String),
}

/// Rows that share an id, a position or all their measurements are joined, and so are chains of them.
#[derive(Default)]
pub(crate) struct Duplicates {
    first_with: HashMap<Key, usize>,
    rows: usize,
    /// Pairs of rows that share a key.
    links: Vec<(usize, usize)>,
    /// Each distinct position's first row and coordinates.
    placed: Vec<usize>,
    ra_deg: Vec<f64>,
    dec_deg: Vec<f64>,
}

impl Duplicates {
    /// Adds the next row.
    pub(crate) fn push(
        &mut self,
        id: Option<&str>,
        position: Option<Position>,
        measurements: impl IntoIterator<Item = f64>,
    ) {
        let row = self.rows;
        self.rows += 1;
        self.claim(Key::Checksum(model_file::checksum(measurements)), row);
        if let Some(id) = id.map(str::trim).filter(|id| !catalog_io::is_missing(id)) {
            self.claim(Key::Id(id.to_owned()), row);
        }
        // Catalogues write (0, 0) for a position that they lack.
        if let Some(place @ [ra, dec]) = position
            .map(|at| [at.ra_deg(), at.dec_deg()])
            .filter(|&place| place != [0.0; 2])
            && self.claim(Key::Position(place.map(f64::to_bits)), row)
        {
            self.placed.push(row);
            self.ra_deg.push(ra);
            self.dec_deg.push(dec);
        }
    }

    /// Each row's group, which is the index of the group's first row.
    pub(crate) fn groups(self) -> Result<Vec<usize>, crossmatch::Error> {
        let positions = crossmatch::Positions::new(&self.ra_deg, &self.dec_deg);
        let near =
            crossmatch::self_match(positions, &crossmatch::Params::within_arcsec(RADIUS_ARCSEC))?;
        let near = near.pairs.iter().map(|pair| {
            (
                self.placed[pair.left as usize],
                self.placed[pair.right as usize],
            )
        });
        let groups = crossmatch::connected(self.rows, self.links.into_iter().chain(near));
        let mut first_rows = HashMap::new();
        let first_row =
            |(row, group): (usize, &crossmatch::Group)| *first_rows.entry(group.id).or_insert(row);
        Ok(groups.iter().enumerate().map(first_row).collect())
    }

    /// Whether `row` is the first with this key. If not, it joins the one that is.
    fn claim(&mut self, key: Key, row: usize) -> bool {
        let first = *self.first_with.entry(key).or_insert(row);
        if first != row {
            self.links.push((first, row));
        }
        first == row
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_positions_and_measurements_each_join_rows() {
        let rows = [
            ("a", 10.0, 1.0),
            ("b", 20.0, 2.0),
            ("a", 30.0, 3.0),
            ("", 30.0002, 4.0),
            ("", 0.0, 2.0),
            ("", 0.0, 6.0),
            ("c", 20.001, 7.0),
        ];
        let mut duplicates = Duplicates::default();
        for (id, ra, flux) in rows {
            duplicates.push(Some(id), Position::new(ra, 0.0), [flux]);
        }
        assert_eq!(duplicates.groups().unwrap(), [0, 1, 0, 0, 1, 5, 6]);
    }
}
