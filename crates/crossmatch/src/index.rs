//! The indexed catalogue: kd-trees on unit vectors behind a cell filter.

use kiddo::{Eytzinger, KdTree, SquaredEuclidean, VecOfArenas};
use rayon::prelude::*;

use crate::Error;
use crate::cells::CellFilter;
use crate::params::Tolerance;
use crate::sky::{Positions, Source, angle_arcsec, chord};

/// Sources in one tree. Small trees build in cache, and in parallel.
const BAND_SOURCES: usize = 1 << 14;
/// What single precision can add to a chord. The trees only propose; `f64` decides.
const SINGLE_PRECISION_MARGIN: f64 = 3e-7;

/// kiddo's immutable tree with smaller leaves, since a search reads little more than one of them.
type Tree = KdTree<f32, u32, Eytzinger, VecOfArenas<f32, u32, 3, 16>, 3, 16>;

/// An indexed source, under the number its owner gave it.
pub(crate) type Item = (u32, Source);

/// An indexed source near a position.
pub(crate) struct Neighbour {
    pub id: u32,
    pub separation_arcsec: f64,
    pub error_arcsec: f64,
}

/// Sources in tiers of similar error, so that one poor position does not widen every search.
pub(crate) struct Index {
    tolerance: Tolerance,
    tiers: Vec<Tier>,
}

struct Tier {
    largest_error_arcsec: f64,
    /// The search radius that the filter was built for.
    reach_arcsec: f64,
    filter: CellFilter,
    /// In the order of the bands.
    entries: Vec<Entry>,
    /// From south to north.
    bands: Vec<Band>,
}

struct Entry {
    direction: [f64; 3],
    error_arcsec: f64,
    id: u32,
}

/// A range of declination and its tree.
struct Band {
    z_min: f64,
    z_max: f64,
    first_entry: usize,
    tree: Tree,
}

impl Index {
    pub(crate) fn new(mut items: Vec<Item>, tolerance: Tolerance) -> Result<Self, Error> {
        let class = |(_, source): &Item| match tolerance.varies() {
            true => source.error_arcsec.max(1.0).log(4.0) as u8,
            false => 0,
        };
        if tolerance.varies() {
            items.sort_by_cached_key(class);
        }
        let tiers = items
            .chunk_by(|a, b| class(a) == class(b))
            .map(|items| Tier::new(items, &tolerance))
            .collect::<Result<_, _>>()?;
        Ok(Self { tolerance, tiers })
    }

    /// The rows for which `visit` may find something, by a cheap test that most others fail.
    pub(crate) fn reachable(&self, positions: Positions) -> impl Iterator<Item = (usize, Source)> {
        let mut reached = vec![false; positions.len()];
        for tier in &self.tiers {
            tier.filter
                .mark(positions.ra_deg, positions.dec_deg, &mut reached);
            if let Some(errors) = positions.error_arcsec.filter(|_| self.tolerance.varies()) {
                for (reached, &error) in reached.iter_mut().zip(errors) {
                    let radius = self
                        .tolerance
                        .search_arcsec(error, tier.largest_error_arcsec);
                    *reached |= radius > tier.reach_arcsec;
                }
            }
        }
        let rows = reached
            .into_iter()
            .enumerate()
            .filter(|(_, reached)| *reached);
        rows.filter_map(move |(row, _)| Some((row, positions.get(row)?)))
    }

    /// Visits every source within the search radius, and perhaps a few beyond, in no set order.
    pub(crate) fn visit(&self, source: &Source, mut visitor: impl FnMut(Neighbour)) {
        let direction = source.direction();
        let query = direction.map(|x| x as f32);
        for tier in &self.tiers {
            let radius = self
                .tolerance
                .search_arcsec(source.error_arcsec, tier.largest_error_arcsec);
            let reach = chord(radius) * (1.0 + SINGLE_PRECISION_MARGIN) + SINGLE_PRECISION_MARGIN;
            let (south, north) = (direction[2] - reach, direction[2] + reach);
            let first = tier.bands.partition_point(|band| band.z_max < south);
            for band in tier.bands[first..]
                .iter()
                .take_while(|band| band.z_min <= north)
            {
                band.tree
                    .query(&query)
                    .within::<SquaredEuclidean<f32>>((reach * reach) as f32)
                    .unsorted()
                    .visit(|found| {
                        let entry = &tier.entries[band.first_entry + found.item as usize];
                        visitor(Neighbour {
                            id: entry.id,
                            separation_arcsec: angle_arcsec(&direction, &entry.direction),
                            error_arcsec: entry.error_arcsec,
                        });
                    });
            }
        }
    }
}

impl Tier {
    fn new(items: &[Item], tolerance: &Tolerance) -> Result<Self, Error> {
        let errors = items.iter().map(|(_, source)| source.error_arcsec);
        let largest_error_arcsec = errors.fold(0.0, f64::max);
        // Streamed sources with a still larger error bypass the filter.
        let covered_error_arcsec = largest_error_arcsec.max(2.0);
        let reach_arcsec = tolerance.search_arcsec(covered_error_arcsec, largest_error_arcsec);
        let build_filter = || {
            let mut filter = CellFilter::new(items.len(), reach_arcsec);
            filter.insert(items.iter().map(|(_, source)| *source));
            filter
        };
        let build_trees = || {
            let mut entries: Vec<Entry> = items
                .par_iter()
                .map(|&(id, source)| Entry {
                    direction: source.direction(),
                    error_arcsec: source.error_arcsec,
                    id,
                })
                .collect();
            let bands = bands(&mut entries, 0);
            (entries, bands)
        };
        let (filter, (entries, bands)) = rayon::join(build_filter, build_trees);
        Ok(Self {
            largest_error_arcsec,
            reach_arcsec,
            filter,
            entries,
            bands: bands?,
        })
    }
}

/// Halves the entries by declination until each part fits one tree.
fn bands(entries: &mut [Entry], first_entry: usize) -> Result<Vec<Band>, Error> {
    if entries.len() > BAND_SOURCES {
        let middle = entries.len() / 2;
        entries.select_nth_unstable_by(middle, |a, b| a.direction[2].total_cmp(&b.direction[2]));
        let (south, north) = entries.split_at_mut(middle);
        let (south, north) = rayon::join(
            || bands(south, first_entry),
            || bands(north, first_entry + middle),
        );
        return Ok(south?.into_iter().chain(north?).collect());
    }
    let points: Vec<[f32; 3]> = entries
        .iter()
        .map(|e| e.direction.map(|x| x as f32))
        .collect();
    let heights = || entries.iter().map(|entry| entry.direction[2]);
    Ok(vec![Band {
        z_min: heights().fold(1.0, f64::min),
        z_max: heights().fold(-1.0, f64::max),
        first_entry,
        tree: Tree::new_from_slice(&points).map_err(|e| Error::Index(e.to_string()))?,
    }])
}
