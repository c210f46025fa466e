//! The tests of Silver et al. (2023), sections 4 and 5.

use std::ops::Range;

use regress::{KsTest, Split};

use super::{
    Missing, Params, Sample,
    features::{BAT_RATES, COLOURS, FLUX_RATIO, HARDNESS, is_among},
    fit::by_class,
};
use crate::{Class, Error, Estimate, Scores};

/// The share of sources held out for testing.
const TEST_FRACTION: f64 = 0.2;
const MID_INFRARED: Range<usize> = COLOURS.start..FLUX_RATIO + 1;

/// The paper's six groups of features, as ranges of [`PAPER_FEATURES`](super::PAPER_FEATURES).
const GROUPS: [(&str, Range<usize>); 6] = [
    ("WISE colours", COLOURS),
    ("MIR", MID_INFRARED),
    ("MIR/X-ray ratio", FLUX_RATIO..FLUX_RATIO + 1),
    ("HR", HARDNESS),
    ("Soft XR", FLUX_RATIO..HARDNESS.end),
    ("BAT", BAT_RATES),
];

/// A regression fitted to 80 % of the complete rows of a sample, and tested on the rest.
#[derive(Debug, Clone)]
pub struct Holdout<'a> {
    sample: &'a Sample,
    /// The rows of the sample on either side.
    pub split: Split,
    /// The estimate for each test row.
    pub estimates: Vec<Estimate>,
    /// Their scores.
    pub scores: Scores,
}

impl<'a> Holdout<'a> {
    /// Splits at random, fits and tests.
    pub fn new(sample: &'a Sample, seed: u64) -> Result<Self, Error> {
        Self::grouped(sample, &(0..sample.labels.len()).collect::<Vec<_>>(), seed)
    }

    /// The same, where rows with the same number in `groups` are one object and stay together.
    pub fn grouped(sample: &'a Sample, groups: &[usize], seed: u64) -> Result<Self, Error> {
        let rows = sample.complete_rows();
        let Split { train, test } =
            Split::random(rows.iter().map(|&row| groups[row]), TEST_FRACTION, seed)?;
        let pick = |places: Vec<usize>| places.into_iter().map(|place| rows[place]).collect();
        Self::on(
            sample,
            Split {
                train: pick(train),
                test: pick(test),
            },
            Params::default(),
        )
    }

    /// Fits and tests on any split.
    pub fn on(sample: &'a Sample, split: Split, params: Params) -> Result<Self, Error> {
        let model = params.fit_rows(sample, &split.train)?;
        let estimates = model.predict_rows(sample, &split.test);
        let scores = Scores::of(
            split
                .test
                .iter()
                .map(|&row| &sample.labels[row])
                .zip(&estimates),
        );
        Ok(Self {
            sample,
            split,
            estimates,
            scores,
        })
    }

    /// For each feature, the Kolmogorov-Smirnov test between the training and the test rows.
    pub fn ks_tests(&self) -> Vec<KsTest> {
        let values = |rows: &[usize], column: usize| {
            rows.iter()
                .map(|&row| self.sample.row(row)[column])
                .collect::<Vec<_>>()
        };
        let test = |column| {
            regress::ks_two_sample(
                &values(&self.split.train, column),
                &values(&self.split.test, column),
            )
        };
        (0..self.sample.names.len()).map(test).collect()
    }

    /// The paper's uncertainties: for each class of the labels, how many dex must be added to or
    /// taken from the predictions for 90 % of them to reach that class.
    pub fn classification_errors(&self) -> [f64; 4] {
        let labels: Vec<f64> = self
            .split
            .test
            .iter()
            .map(|&row| self.sample.labels[row].log_nh)
            .collect();
        by_class(&labels, |row| {
            let class = Class::of(labels[row]).map_or(0, |class| class as usize);
            let lo = class
                .checked_sub(1)
                .map_or(f64::NEG_INFINITY, |below| Class::EDGES[below]);
            let hi = Class::EDGES.get(class).copied().unwrap_or(f64::INFINITY);
            let predicted = self.estimates[row].log_nh;
            (predicted - predicted.clamp(lo, hi)).abs()
        })
    }

    /// For each of the paper's groups that the sample has, the per cent by which Spearman's
    /// coefficient falls when the group is left out.
    pub fn importance(&self) -> Result<Vec<(&'static str, f64)>, Error> {
        let mut losses = Vec::new();
        for (name, group) in GROUPS {
            let dropped = self.members(&group);
            if dropped.contains(&true) && dropped.contains(&false) {
                let names = self
                    .sample
                    .names
                    .iter()
                    .zip(&dropped)
                    .filter(|name| !name.1)
                    .map(|name| name.0.clone());
                let table = self
                    .sample
                    .table
                    .iter()
                    .zip(dropped.iter().cycle())
                    .filter(|cell| !cell.1)
                    .map(|cell| *cell.0);
                let rest = Sample {
                    names: names.collect(),
                    table: table.collect(),
                    ..self.sample.clone()
                };
                let spearman = Holdout::on(&rest, self.split.clone(), Params::default())?
                    .scores
                    .spearman;
                losses.push((name, 100.0 * (1.0 - spearman / self.scores.spearman)));
            }
        }
        Ok(losses)
    }

    /// The scores under each treatment of gaps, when the fifth of the sources that is faintest in
    /// BAT loses its rates, and every fifth source its WISE data, in training and test alike.
    pub fn missing_data(&self) -> Result<Vec<(Missing, Scores)>, Error> {
        let (bat, wise) = (self.members(&BAT_RATES), self.members(&MID_INFRARED));
        let total = |row: usize| {
            self.sample
                .row(row)
                .iter()
                .zip(&bat)
                .filter(|cell| *cell.1)
                .map(|cell| cell.0)
                .sum::<f64>()
        };
        let rows = self.sample.complete_rows();
        let limit = regress::quantile(&rows.iter().map(|&row| total(row)).collect::<Vec<_>>(), 0.2);
        let mut blanked = self.sample.clone();
        for (place, &row) in rows.iter().enumerate() {
            for column in 0..bat.len() {
                if (bat[column] && total(row) < limit) || (wise[column] && place % 5 == 0) {
                    blanked.table[row * bat.len() + column] = f64::NAN;
                }
            }
        }
        let test = |missing| {
            Ok((
                missing,
                Holdout::on(
                    &blanked,
                    self.split.clone(),
                    Params {
                        missing: Some(missing),
                    },
                )?
                .scores,
            ))
        };
        Missing::ALL.into_iter().map(test).collect()
    }

    /// Which of the sample's features belong to a group.
    fn members(&self, group: &Range<usize>) -> Vec<bool> {
        self.sample
            .names
            .iter()
            .map(|name| is_among(group, name))
            .collect()
    }
}
