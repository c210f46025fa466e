//! The rows that values are taken from.

use std::collections::BTreeSet;

use crate::{Error, require_rows};

/// A set of features, one bit each.
pub(super) type Mask = u128;

/// The features that a row has.
pub(super) fn mask_of(row: &[f64]) -> Mask {
    row.iter()
        .rev()
        .fold(0, |mask, value| mask << 1 | Mask::from(!value.is_nan()))
}

/// The members of a set, in ascending order.
pub(super) fn features_of(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let feature = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(feature)
    })
}

#[derive(Debug)]
pub(super) struct Donors {
    pub(super) features: usize,
    pub(super) masks: Vec<Mask>,
    pub(super) means: Vec<f64>,
    /// The features, in sets that the same donors have. One search serves a whole set.
    pub(super) shared_gaps: BTreeSet<Mask>,
    values: Vec<f64>,
}

impl Donors {
    pub(super) fn new(values: &[f64], features: usize) -> Result<Self, Error> {
        require_rows(values, features)?;
        if features > Mask::BITS as usize || values.len() / features >= u32::MAX as usize {
            return Err(Error::TooManyDonors {
                rows: values.len() / features,
                features,
            });
        }
        let mut totals = vec![(0.0, 0.0); features];
        for row in values.chunks(features) {
            for ((sum, count), value) in totals
                .iter_mut()
                .zip(row)
                .filter(|(_, value)| !value.is_nan())
            {
                *sum += value;
                *count += 1.0;
            }
        }
        if let Some(feature) = totals.iter().position(|&(_, count)| count == 0.0) {
            return Err(Error::NoDonor { feature });
        }
        let masks: Vec<Mask> = values.chunks(features).map(mask_of).collect();
        let all = Mask::MAX >> (Mask::BITS as usize - features);
        let mut alike = vec![all; features];
        for &mask in masks.iter().filter(|&&mask| mask != all) {
            for (feature, alike) in alike.iter_mut().enumerate() {
                *alike &= if mask >> feature & 1 == 1 {
                    mask
                } else {
                    !mask
                };
            }
        }
        Ok(Self {
            features,
            masks,
            means: totals.iter().map(|(sum, count)| sum / count).collect(),
            shared_gaps: alike.into_iter().collect(),
            values: values.to_vec(),
        })
    }

    #[inline]
    pub(super) fn row(&self, donor: u32) -> &[f64] {
        &self.values[donor as usize * self.features..][..self.features]
    }

    /// The mean squared difference over those `observed` features that the donor has.
    #[inline]
    pub(super) fn distance(&self, donor: u32, row: &[f64], observed: &[usize]) -> f64 {
        let donor = self.row(donor);
        let (mut sum, mut common) = (0.0, 0u32);
        for &feature in observed {
            let step = donor[feature] - row[feature];
            if !step.is_nan() {
                sum += step * step;
                common += 1;
            }
        }
        sum / f64::from(common)
    }

    /// Sets the `wanted` features of a row to their mean over the `chosen` donors, or over all if none is chosen.
    pub(super) fn average(&self, chosen: &[u32], wanted: Mask, row: &mut [f64]) {
        for feature in features_of(wanted) {
            row[feature] = match chosen.len() {
                0 => self.means[feature],
                count => {
                    chosen
                        .iter()
                        .map(|&donor| self.row(donor)[feature])
                        .sum::<f64>()
                        / count as f64
                }
            };
        }
    }
}
