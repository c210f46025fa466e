//! Seeded splits and cross-validation.

use std::{collections::HashMap, hash::Hash};

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::error::{Error, require_length};

/// Row indices to fit on and to test on, each in ascending order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Split {
    /// Rows to fit on.
    pub train: Vec<usize>,
    /// Rows to test on.
    pub test: Vec<usize>,
}

impl Split {
    /// Holds out `test_fraction` of the groups at random. `groups` has one label a row, and rows with the same label
    /// stay together; `0..rows` makes every row its own group.
    pub fn random<G: Hash + Eq>(
        groups: impl IntoIterator<Item = G>,
        test_fraction: f64,
        seed: u64,
    ) -> Result<Self, Error> {
        if !(test_fraction > 0.0 && test_fraction < 1.0) {
            return Err(Error::Setting {
                name: "the test fraction",
                range: "between 0 and 1",
                value: test_fraction,
            });
        }
        let (places, count) = shuffled_places(groups, 2, seed)?;
        let held_out = ((count as f64 * test_fraction).round() as usize).clamp(1, count - 1);
        Ok(Self::by_flag(places.iter().map(|&place| place < held_out)))
    }

    /// Holds out the rows whose flag is true.
    pub fn by_flag(is_test: impl IntoIterator<Item = bool>) -> Self {
        let (mut train, mut test) = (Vec::new(), Vec::new());
        for (row, is_test) in is_test.into_iter().enumerate() {
            if is_test { &mut test } else { &mut train }.push(row);
        }
        Self { train, test }
    }
}

/// An assignment of rows to the folds of a cross-validation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folds {
    fold_of_row: Vec<usize>,
    count: usize,
}

impl Folds {
    /// Deals the groups at random into `count` folds. `groups` is as in [`Split::random`].
    pub fn random<G: Hash + Eq>(
        groups: impl IntoIterator<Item = G>,
        count: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        if count < 2 {
            return Err(Error::Setting {
                name: "the number of folds",
                range: "at least 2",
                value: count as f64,
            });
        }
        let (places, _) = shuffled_places(groups, count, seed)?;
        let fold_of_row = places.iter().map(|place| place % count).collect();
        Ok(Self { fold_of_row, count })
    }

    /// One split for each fold, which is its test part.
    pub fn splits(&self) -> impl Iterator<Item = Split> {
        (0..self.count)
            .map(|fold| Split::by_flag(self.fold_of_row.iter().map(move |&of| of == fold)))
    }

    /// Out-of-fold predictions in row order. `fit_and_predict` returns one value for each test row of its split.
    pub fn predict<T, E: From<Error>>(
        &self,
        mut fit_and_predict: impl FnMut(&Split) -> Result<Vec<T>, E>,
    ) -> Result<Vec<T>, E> {
        let mut by_fold = Vec::with_capacity(self.count);
        for split in self.splits() {
            let predictions = fit_and_predict(&split)?;
            require_length("a fold's predictions", split.test.len(), predictions.len())?;
            by_fold.push(predictions.into_iter());
        }
        Ok(self
            .fold_of_row
            .iter()
            .filter_map(|&fold| by_fold[fold].next())
            .collect())
    }
}

/// For each row, its group's place in a random order of the groups; and the number of groups.
fn shuffled_places<G: Hash + Eq>(
    groups: impl IntoIterator<Item = G>,
    parts: usize,
    seed: u64,
) -> Result<(Vec<usize>, usize), Error> {
    let mut numbers = HashMap::new();
    let number_of = |group| {
        let next = numbers.len();
        *numbers.entry(group).or_insert(next)
    };
    let rows: Vec<usize> = groups.into_iter().map(number_of).collect();
    let groups = numbers.len();
    if groups < parts {
        return Err(Error::TooFewGroups { groups, parts });
    }
    let mut places: Vec<usize> = (0..groups).collect();
    places.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    Ok((rows.iter().map(|&group| places[group]).collect(), groups))
}
