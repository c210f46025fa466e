//! Fitting the regression.

use regress::{Folds, LinearParams};

use super::{
    Features, Missing, Model,
    features::paper_index,
    missing::{self, Filler},
};
use crate::{Catalog, Class, Error, Estimate, Label};

/// Named features and a label for every source of a catalogue.
#[derive(Debug, Clone)]
pub struct Sample {
    pub(super) names: Vec<String>,
    pub(super) table: Vec<f64>,
    pub(super) flux_2_10: Vec<f64>,
    pub(super) redshift: Vec<f64>,
    pub(super) labels: Vec<Label>,
}

impl Sample {
    /// Derives the named features. A name is one of [`PAPER_FEATURES`](super::PAPER_FEATURES), an
    /// observable's, or `log_` and an observable's. A source with an impossible value has none.
    ///
    /// # Panics
    /// If there is not one label for each source.
    pub fn new(catalog: &Catalog, labels: &[Label], names: &[String]) -> Result<Self, Error> {
        assert_eq!(catalog.len(), labels.len());
        Label::check(labels)?;
        if names.is_empty() {
            return Err(Error::BadSetting {
                name: "the number of features",
                value: 0.0,
                allowed: "at least 1",
            });
        }
        let features = Features::new(catalog.observables())?;
        let mut table = features.table(catalog, names);
        let places: Vec<_> = names.iter().map(|name| paper_index(name)).collect();
        table
            .chunks_exact_mut(names.len())
            .for_each(|row| missing::widen_gaps(&places, row));
        Ok(Self {
            names: names.to_vec(),
            table,
            flux_2_10: catalog
                .sources()
                .map(|source| features.derive(source).flux_2_10)
                .collect(),
            redshift: catalog.sources().map(|source| source.redshift).collect(),
            labels: labels.to_vec(),
        })
    }

    /// One source's features, with NaN for gaps.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.table[row * self.names.len()..][..self.names.len()]
    }

    /// The sources that have a label and every feature.
    pub fn complete_rows(&self) -> Vec<usize> {
        let is_complete = |&row: &usize| self.row(row).iter().all(|value| value.is_finite());
        (0..self.labels.len())
            .filter(|&row| !self.labels[row].log_nh.is_nan())
            .filter(is_complete)
            .collect()
    }
}

/// Settings of a fit.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Params {
    /// How to fill the gaps of training rows. Without it, as in the paper, such rows are left out.
    pub missing: Option<Missing>,
}

impl Params {
    /// Fits a model to every labelled source.
    pub fn fit(&self, sample: &Sample) -> Result<Model, Error> {
        self.fit_rows(sample, &(0..sample.labels.len()).collect::<Vec<_>>())
    }

    /// Fits a model to the labelled sources among some rows.
    pub fn fit_rows(&self, sample: &Sample, rows: &[usize]) -> Result<Model, Error> {
        let width = sample.names.len();
        let rows = rows
            .iter()
            .copied()
            .filter(|&row| !sample.labels[row].log_nh.is_nan());
        let known = |row: usize| {
            sample
                .row(row)
                .iter()
                .filter(|value| value.is_finite())
                .count()
        };
        let rows: Vec<usize> = rows
            .filter(|&row| known(row) >= if self.missing.is_some() { 1 } else { width })
            .collect();
        let needed = width + 10;
        let enough = |rows: usize| {
            if rows < needed {
                Err(Error::TooFewRows { rows, needed })
            } else {
                Ok(())
            }
        };
        enough(rows.len())?;
        let table: Vec<f64> = rows
            .iter()
            .flat_map(|&row| sample.row(row))
            .copied()
            .collect();
        let features = missing::describe(&sample.names, &table);
        if let Some(empty) = features.iter().find(|feature| feature.mean.is_nan()) {
            return Err(Error::EmptyFeature(empty.name.clone()));
        }
        let missing = self.missing.unwrap_or_default();
        let filler = Filler::new(&features, missing);
        let highest_redshift = rows
            .iter()
            .map(|&row| sample.redshift[row])
            .fold(f64::NAN, f64::max);
        let (mut x, mut y) = (Vec::new(), Vec::new());
        for row in rows {
            let mut values = sample.row(row).to_vec();
            filler.fill(&mut values, sample.flux_2_10[row]);
            if values.iter().all(|value| value.is_finite()) {
                x.extend(values);
                y.push(sample.labels[row].log_nh);
            }
        }
        enough(y.len())?;
        let linear = LinearParams::default().fit(&x, width, &y)?;
        let fitted: Vec<f64> = x
            .chunks_exact(width)
            .map(|row| linear.predict(row))
            .collect();
        // New sources scatter more than those that were fitted.
        let (count, used) = (y.len() as f64, linear.rank as f64 + 1.0);
        let optimism = ((count + used) / (count - used)).sqrt();
        let class_errors = by_class(&fitted, |row| optimism * (fitted[row] - y[row]).abs());
        Ok(Model {
            features,
            linear,
            class_errors,
            missing,
            highest_redshift,
        })
    }

    /// Each source's estimate from a model fitted to the sources outside its fold.
    pub fn cross_validate(&self, sample: &Sample, folds: &Folds) -> Result<Vec<Estimate>, Error> {
        folds.predict(|split| {
            Ok(self
                .fit_rows(sample, &split.train)?
                .predict_rows(sample, &split.test))
        })
    }
}

/// The 90th percentile of a distance within each class of some columns. A class with fewer than
/// five members takes that of all.
pub(super) fn by_class(log_nh: &[f64], distance: impl Fn(usize) -> f64) -> [f64; 4] {
    let all: Vec<f64> = (0..log_nh.len()).map(distance).collect();
    Class::ALL.map(|class| {
        let members = all
            .iter()
            .zip(log_nh)
            .filter(|&(_, &log_nh)| Class::of(log_nh) == Some(class));
        let members: Vec<f64> = members.map(|(&distance, _)| distance).collect();
        regress::quantile(if members.len() < 5 { &all } else { &members }, 0.9)
    })
}
