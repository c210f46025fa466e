//! Silver et al.'s Table 1 and Figures 4 to 7: the regression against three earlier methods.

use anyhow::Result;
use obscuration::{Class, formulas, silver::Holdout};
use regress::mean;
use report::{Axis, Colour, Figure, Layer, Marker, Panel, Table, fixed};

use super::silver_inputs::{CLASS_NAMES, Inputs, LOG_NH};
use super::silver_worth::{importance, missing_data};
use super::{Finding, Study};

/// One test set is too small for a steady score, so scores are means over this many splits.
const SPLITS: u64 = 20;

/// One split's test rows: each one's label, and a method's prediction.
struct Tested(Vec<[f64; 2]>);

impl Tested {
    fn new(inputs: &Inputs, holdout: &Holdout, method: Rival) -> Self {
        let rows = holdout
            .split
            .test
            .iter()
            .zip(&holdout.estimates)
            .map(|(&row, estimate)| {
                let (f12, flux) = (inputs.derived[row].f12um_mjy, inputs.derived[row].flux_2_10);
                let predicted = match method {
                    Rival::Regression => estimate.log_nh,
                    Rival::Asmus => formulas::asmus(f12, flux).log_nh,
                    Rival::Pfeifle => formulas::pfeifle(f12, flux).log_nh,
                    Rival::PfeifleAbsolute => formulas::pfeifle_absolute(f12, flux),
                };
                [inputs.agn.labels[row].log_nh, predicted]
            });
        Self(rows.collect())
    }

    fn spearman(&self) -> f64 {
        let [labels, predicted] =
            [0, 1].map(|i| self.0.iter().map(|row| row[i]).collect::<Vec<_>>());
        regress::spearman(&labels, &predicted)
    }

    /// Among the rows whose label passes `among`, the share for which `right` holds.
    fn share(&self, among: impl Fn(f64) -> bool, right: impl Fn(f64, f64) -> bool) -> f64 {
        mean(
            &self
                .0
                .iter()
                .filter(|row| among(row[0]))
                .map(|row| f64::from(right(row[0], row[1])))
                .collect::<Vec<_>>(),
        )
    }

    fn accuracy(&self, among: impl Fn(f64) -> bool) -> f64 {
        self.share(among, |label, predicted| {
            Class::of(label) == Class::of(predicted)
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rival {
    Regression,
    Asmus,
    Pfeifle,
    PfeifleAbsolute,
}

impl Rival {
    const ALL: [Self; 4] = [
        Self::Regression,
        Self::Asmus,
        Self::Pfeifle,
        Self::PfeifleAbsolute,
    ];

    fn name(self) -> &'static str {
        ["Regression", "Asmus", "Pfeifle", "Pfeifle, absolute value"][self as usize]
    }
}

pub(super) struct Trial<'a> {
    pub(super) inputs: &'a Inputs,
    pub(super) splits: Vec<Holdout<'a>>,
    /// The sources with every feature.
    pub(super) size: usize,
}

impl Trial<'_> {
    fn over_splits(&self, score: impl Fn(&Holdout) -> f64) -> f64 {
        mean(&self.splits.iter().map(score).collect::<Vec<_>>())
    }

    fn score(&self, method: Rival, score: impl Fn(&Tested) -> f64) -> f64 {
        self.over_splits(|holdout| score(&Tested::new(self.inputs, holdout, method)))
    }

    fn finding(&self, method: Rival, what: &str, score: impl Fn(&Tested) -> f64) -> Finding {
        let origin = if method == Rival::Regression {
            self.inputs.origin
        } else {
            self.inputs.flux_origin
        };
        Finding::new(
            format!("{}: {what}", method.name()),
            self.score(method, score),
            self.size,
            origin,
        )
        .decimals(2)
    }
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    let inputs = Inputs::load(study)?;
    let sample = inputs.agn.paper_sample()?;
    let splits = (0..SPLITS)
        .map(|seed| Holdout::new(&sample, seed))
        .collect::<Result<_, _>>()?;
    let trial = Trial {
        inputs: &inputs,
        splits,
        size: sample.complete_rows().len(),
    };

    study.section("Table 1 and Figures 4, 6 and 7: the regression against earlier methods");
    let split = &trial.splits[0].split;
    study.note(format!(
        "Of the {} sources with all 18 features, {} train the regression and {} test it (the paper: 360 and 91). \
         Scores are means over {SPLITS} random splits, and the figures show the first.",
        trial.size,
        split.train.len(),
        split.test.len()
    ));
    scores(study, &trial);
    study.table(classes(&trial));
    curvature(study, &trial);
    figures(study, &trial);
    study.section("Figure 5 and section 4.3: what each input is worth");
    importance(study, &trial)?;
    missing_data(study, &trial)
}

fn scores(study: &mut Study, trial: &Trial) {
    use Rival::*;
    let below_23 = |tested: &Tested| tested.accuracy(|label| label < 23.0);
    let found_above = |edge: f64| {
        move |tested: &Tested| tested.share(|label| label >= 23.0, |_, predicted| predicted >= edge)
    };
    // The paper's claim is that its regression beats the flux ratio alone.
    let to_beat = trial.score(Asmus, Tested::spearman);
    let findings = [
        trial
            .finding(Regression, "Spearman", Tested::spearman)
            .paper(0.86)
            .expect(to_beat..),
        trial
            .finding(Regression, "right class", |tested| {
                tested.accuracy(|_| true)
            })
            .paper(0.75),
        trial
            .finding(Regression, "right class, log *N*_{H} < 23", below_23)
            .paper(0.73),
        trial
            .finding(
                Regression,
                "log *N*_{H} ≥ 23 predicted above 23",
                found_above(23.0),
            )
            .paper(0.80),
        trial
            .finding(
                Regression,
                "log *N*_{H} ≥ 23 predicted above 22.8",
                found_above(22.8),
            )
            .paper(0.97),
        trial
            .finding(Asmus, "Spearman", Tested::spearman)
            .paper(0.65),
        trial
            .finding(Asmus, "right class, log *N*_{H} < 23", below_23)
            .paper(0.18),
        trial.finding(Pfeifle, "Spearman", Tested::spearman),
        trial
            .finding(PfeifleAbsolute, "Spearman", Tested::spearman)
            .paper(0.27),
        trial
            .finding(PfeifleAbsolute, "right class, log *N*_{H} < 23", below_23)
            .paper(0.18),
    ];
    findings
        .into_iter()
        .for_each(|finding| study.record(finding));
    let differing = trial.over_splits(|holdout| {
        mean(
            &holdout
                .ks_tests()
                .iter()
                .map(|test| f64::from(test.p_value < 0.05))
                .collect::<Vec<_>>(),
        )
    });
    let what = "Share of features whose training and test sets differ (K-S, 95 %)";
    study.record(
        Finding::new(what, differing, trial.size, trial.inputs.origin)
            .paper(0.0)
            .decimals(2)
            .expect(..=0.15),
    );
}

fn classes(trial: &Trial) -> Table {
    let rows = CLASS_NAMES
        .iter()
        .zip(Class::ALL)
        .map(|(name, class)| (*name, Some(class)))
        .chain([("All", None)])
        .map(|(name, class)| {
            let is_member = |label: f64| class.is_none_or(|class| Class::of(label) == Some(class));
            let members = trial.score(Rival::Regression, |tested| {
                tested.0.iter().filter(|row| is_member(row[0])).count() as f64
            });
            let shares = Rival::ALL.map(|method| {
                fixed(
                    100.0 * trial.score(method, |tested| tested.accuracy(is_member)),
                    0,
                )
            });
            let error = class.map_or(f64::NAN, |class| {
                trial.over_splits(|holdout| holdout.classification_errors()[class as usize])
            });
            [name.to_owned(), fixed(members, 1)]
                .into_iter()
                .chain(shares)
                .chain([fixed(error, 2)])
        });
    let caption = format!(
        "Table 1. The per cent of each class that a method puts in that class ({} data for the regression, {} for the others). \
         The last column is the paper's uncertainty: the shift that puts 90 % of the regression's predictions in their class. \
         Our copy of the paper lacks this table's cells; the values its text quotes stand above.",
        trial.inputs.origin.label(),
        trial.inputs.flux_origin.label()
    );
    let headings = ["Class", "Test sources"]
        .into_iter()
        .chain(Rival::ALL.map(Rival::name))
        .chain(["Uncertainty (dex)"]);
    Table::new(caption, headings).rows(rows)
}

fn is_curved(inputs: &Inputs, row: usize) -> bool {
    inputs.derived[row].spectral_curvature > formulas::COMPTON_THICK_CURVATURE
}

/// Koss's method needs no training, so every source tests it.
fn curvature(study: &mut Study, trial: &Trial) {
    let log_nh = trial.inputs.log_nh();
    let picked: Vec<f64> = (0..log_nh.len())
        .filter(|&row| is_curved(trial.inputs, row))
        .map(|row| log_nh[row])
        .collect();
    let above = |edge: f64| {
        picked.iter().filter(|&&log_nh| log_nh >= edge).count() as f64 / picked.len() as f64
    };
    for (what, value, size, paper) in [
        (
            "Curvature above 0.40: share of all sources",
            picked.len() as f64 / log_nh.len() as f64,
            log_nh.len(),
            14.0 / 91.0,
        ),
        (
            "Curvature above 0.40: share with log *N*_{H} ≥ 23",
            above(23.0),
            picked.len(),
            8.0 / 14.0,
        ),
        (
            "Curvature above 0.40: share that is Compton-thick",
            above(24.0),
            picked.len(),
            2.0 / 14.0,
        ),
    ] {
        study.record(
            Finding::new(what, value, size, trial.inputs.origin)
                .paper(paper)
                .decimals(2),
        );
    }
}

fn figures(study: &mut Study, trial: &Trial) {
    let holdout = &trial.splits[0];
    let tested = |method| Tested::new(trial.inputs, holdout, method).0;
    let (regression, errors) = (tested(Rival::Regression), holdout.classification_errors());
    let ranges = || {
        regression.iter().map(|&[label, predicted]| {
            let error = Class::of(label).map_or(f64::NAN, |class| errors[class as usize]);
            [predicted - error, predicted + error]
        })
    };
    let curved = regression
        .iter()
        .zip(&holdout.split.test)
        .filter(|(_, row)| is_curved(trial.inputs, **row))
        .map(|(point, _)| *point);
    let rivals = [
        (
            4,
            "the relation of Asmus et al. (2015)",
            Layer::points(tested(Rival::Asmus))
                .marker(Marker::Diamond)
                .colour(Colour::Orange)
                .label("Asmus"),
        ),
        (
            6,
            "the relation of Pfeifle et al. (2022)",
            Layer::points(tested(Rival::Pfeifle))
                .marker(Marker::Triangle)
                .colour(Colour::Purple)
                .label("Pfeifle"),
        ),
        (
            7,
            "the sources that the curvature of Koss et al. (2016) calls Compton-thick",
            Layer::points(curved)
                .marker(Marker::Square)
                .open()
                .size(5.0)
                .colour(Colour::Red)
                .label("Curvature above 0.40"),
        ),
    ];
    for (number, rival, layer) in rivals {
        let panel = Panel::new(
            Axis::linear(format!("Known {LOG_NH}")).range(19.7, 25.5),
            Axis::linear(format!("Predicted {LOG_NH}")).range(18.8, 25.8),
        )
        .with(Layer::diagonal(0.0).colour(Colour::Black).dotted())
        .with(Layer::horizontal(23.0))
        .with(
            Layer::points(regression.iter().copied())
                .y_ranges(ranges())
                .colour(Colour::Blue)
                .label("Regression"),
        )
        .with(layer);
        let caption = format!(
            "Figure {number}. The regression ({} features) on {} test sources, and {rival}. Bars are Table 1's uncertainties for this split. \
             Labels of 20 are upper limits.",
            trial.inputs.origin.label(),
            regression.len()
        );
        study.figure(
            Figure::new(format!("figure-{number}"), caption)
                .panel_size(420.0, 340.0)
                .panel(panel),
        );
    }
}
