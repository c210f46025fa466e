//! The donors, arranged for rows with one pattern of gaps.

use std::collections::BTreeMap;

use super::donors::{Donors, Mask, features_of};

/// Donors compared at once.
pub(super) const LANES: usize = 64;
/// Fills the unused lanes of a group's last block.
pub(super) const NO_DONOR: u32 = u32::MAX;
/// About this many donors decide a group's axis.
const AXIS_SAMPLE: usize = 512;

#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes<T>(pub(super) [T; LANES]);

/// The donors that can fill some features of rows with one pattern of gaps.
#[derive(Debug)]
pub(super) struct Index {
    /// The features that the rows have.
    pub(super) observed: Vec<usize>,
    /// Largest first.
    pub(super) groups: Vec<Group>,
    /// Donors in no group, which every row is compared with.
    pub(super) loose: Vec<u32>,
}

/// Donors that share the same features with the rows, sorted along their widest axis in single precision.
#[derive(Debug)]
pub(super) struct Group {
    features: Vec<usize>,
    pub(super) axis: Vec<f32>,
    /// For each block, one entry a feature.
    pub(super) coordinates: Vec<Lanes<f32>>,
    pub(super) donors: Vec<Lanes<u32>>,
    /// Each block's least and greatest position along the axis.
    pub(super) spans: Vec<[f32; 2]>,
}

impl Index {
    /// An index that is free to make and slow to search.
    pub(super) fn unsorted(donors: &Donors, observed: Mask, wanted: Mask) -> Self {
        let usable = (0..)
            .zip(&donors.masks)
            .filter(|&(_, mask)| mask & wanted != 0 && mask & observed != 0);
        Self {
            observed: features_of(observed).collect(),
            groups: Vec::new(),
            loose: usable.map(|(donor, _)| donor).collect(),
        }
    }

    pub(super) fn new(donors: &Donors, observed: Mask, wanted: Mask) -> Self {
        let mut index = Self::unsorted(donors, observed, wanted);
        let mut by_common: BTreeMap<Mask, Vec<u32>> = BTreeMap::new();
        for donor in std::mem::take(&mut index.loose) {
            by_common
                .entry(donors.masks[donor as usize] & observed)
                .or_default()
                .push(donor);
        }
        for (common, members) in by_common {
            match Group::new(donors, common, &members) {
                Some(group) => index.groups.push(group),
                None => index.loose.extend(members),
            }
        }
        index
            .groups
            .sort_by_key(|group| std::cmp::Reverse(group.spans.len()));
        index
    }

    pub(super) fn bytes(&self) -> usize {
        let group =
            |group: &Group| size_of_val(&group.coordinates[..]) + size_of_val(&group.donors[..]);
        size_of_val(&self.loose[..]) + self.groups.iter().map(group).sum::<usize>()
    }
}

impl Group {
    /// None if the members are too few to repay a block, or beyond the range of single precision.
    fn new(donors: &Donors, common: Mask, members: &[u32]) -> Option<Self> {
        if members.len() < LANES / 4 {
            return None;
        }
        let mut group = Self {
            features: features_of(common).collect(),
            axis: Vec::new(),
            coordinates: Vec::new(),
            donors: Vec::new(),
            spans: Vec::new(),
        };
        let width = group.features.len();
        let mut points = Vec::with_capacity(members.len() * width);
        for &donor in members {
            points.extend(group.point(donors, donors.row(donor)));
        }
        let sample = points
            .chunks(width)
            .step_by(members.len().div_ceil(AXIS_SAMPLE));
        let sample: Vec<f64> = sample.flatten().copied().map(f64::from).collect();
        let axes = regress::principal_axes(&sample, width).ok()?;
        group.axis = axes[0]
            .direction
            .iter()
            .map(|&value| value as f32)
            .collect();

        let mut order: Vec<(f32, u32)> = points
            .chunks(width)
            .map(|point| group.place(point))
            .zip(0..)
            .collect();
        if order.iter().any(|(place, _)| !place.is_finite()) {
            return None;
        }
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for block in order.chunks(LANES) {
            let member = |lane: usize| block.get(lane).map(|&(_, member)| member as usize);
            group.coordinates.extend((0..width).map(|feature| {
                Lanes(std::array::from_fn(|lane| {
                    member(lane).map_or(f32::INFINITY, |member| points[member * width + feature])
                }))
            }));
            group.donors.push(Lanes(std::array::from_fn(|lane| {
                member(lane).map_or(NO_DONOR, |member| members[member])
            })));
            group.spans.push([block[0].0, block[block.len() - 1].0]);
        }
        Some(group)
    }

    /// A row's coordinates, in which the sum of squared differences is the donors' mean squared difference.
    #[inline]
    pub(super) fn point(&self, donors: &Donors, row: &[f64]) -> impl Iterator<Item = f32> {
        let scale = (self.features.len() as f64).sqrt().recip();
        self.features
            .iter()
            .map(move |&feature| ((row[feature] - donors.means[feature]) * scale) as f32)
    }

    /// A point's position along the axis.
    #[inline]
    pub(super) fn place(&self, point: &[f32]) -> f32 {
        point.iter().zip(&self.axis).map(|(a, b)| a * b).sum()
    }
}
