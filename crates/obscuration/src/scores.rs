//! How well estimates agree with labels.

use crate::{
    Class, Estimate, Label, Limit,
    grid::{CEILING, FLOOR},
};

/// How well the sources above some column are picked out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Selection {
    /// The share of those above it that are picked.
    pub recall: f64,
    /// The share of those picked that are above it.
    pub precision: f64,
}

/// The class probabilities within one range, against how often the class was right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reliability {
    /// The range of stated probabilities.
    pub range: [f64; 2],
    /// Pairs of a source and a class in that range.
    pub count: usize,
    /// Their mean stated probability.
    pub stated: f64,
    /// The share of them whose class is the label's.
    pub observed: f64,
}

/// Scores over the sources that have both a label and an estimate. What cannot be scored is NaN.
///
/// A limit that allows several classes enters only the coverage, the width and the log score.
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    /// Sources with a label.
    pub labelled: usize,
    /// Those of them that have an estimate.
    pub answered: usize,
    /// Spearman's rank correlation.
    pub spearman: f64,
    /// The share in the right one of the four classes.
    pub accuracy: f64,
    /// Sources by the label's class, then by the estimate's.
    pub confusion: [[usize; 4]; 4],
    /// For log N_H >= 23. A posterior's median passes an edge when the probability passes 0.5.
    pub heavily_obscured: Selection,
    /// For log N_H >= 24.
    pub compton_thick: Selection,
    /// The share of labels within the 90 % interval. One that is a limit has only to reach it.
    pub coverage: f64,
    /// The same for each class of the labels.
    pub class_coverage: [f64; 4],
    /// Mean width of the intervals in dex.
    pub interval_width: f64,
    /// Mean natural logarithm of the probability given to the label's class.
    pub log_score: f64,
    /// The calibration of the class probabilities.
    pub reliability: Vec<Reliability>,
}

const RELIABILITY_EDGES: [f64; 7] = [0.0, 0.05, 0.2, 0.4, 0.6, 0.8, 1.0];

impl Scores {
    /// Scores pairs of a label and an estimate.
    pub fn of<'a>(pairs: impl IntoIterator<Item = (&'a Label, &'a Estimate)>) -> Self {
        let labelled: Vec<_> = pairs
            .into_iter()
            .filter(|(label, _)| !label.log_nh.is_nan())
            .collect();
        let mut confusion = [[0; 4]; 4];
        let (mut rows, mut answered) = (Vec::new(), Vec::new());
        for &(label, estimate) in &labelled {
            if let (Some([truth, highest]), Some(guess)) = (classes(label), estimate.class()) {
                let allowed: f64 = estimate.class_probabilities[truth..=highest].iter().sum();
                let width = estimate.log_nh_hi - estimate.log_nh_lo;
                answered.push([covers(label, estimate), width, allowed.ln()]);
                if truth == highest {
                    confusion[truth][guess as usize] += 1;
                    rows.push((label, estimate, truth));
                }
            }
        }
        let [coverage, interval_width, log_score] = [0, 1, 2]
            .map(|score| regress::mean(&answered.iter().map(|row| row[score]).collect::<Vec<_>>()));
        let each = |value: &dyn Fn(&Label, &Estimate, usize) -> f64| -> Vec<f64> {
            rows.iter()
                .map(|&(label, estimate, class)| value(label, estimate, class))
                .collect()
        };
        let mean = |value: &dyn Fn(&Label, &Estimate, usize) -> f64| regress::mean(&each(value));
        let selection = |from: usize| {
            let count = |truth: usize, guess: usize| {
                confusion[truth..]
                    .iter()
                    .flat_map(|row| &row[guess..])
                    .sum::<usize>() as f64
            };
            Selection {
                recall: count(from, from) / count(from, 0),
                precision: count(from, from) / count(0, from),
            }
        };
        let stated: Vec<(f64, bool)> = rows
            .iter()
            .flat_map(|&(_, estimate, truth)| {
                (0..4).map(move |class| (estimate.class_probabilities[class], class == truth))
            })
            .collect();
        Self {
            labelled: labelled.len(),
            answered: answered.len(),
            spearman: regress::spearman(
                &each(&|label, _, _| label.log_nh),
                &each(&|_, estimate, _| estimate.log_nh),
            ),
            accuracy: (0..4).map(|class| confusion[class][class]).sum::<usize>() as f64
                / rows.len() as f64,
            confusion,
            heavily_obscured: selection(Class::ComptonThin as usize),
            compton_thick: selection(Class::ComptonThick as usize),
            coverage,
            class_coverage: [0, 1, 2, 3].map(|wanted| {
                mean(&|label, estimate, class| {
                    if class == wanted {
                        covers(label, estimate)
                    } else {
                        f64::NAN
                    }
                })
            }),
            interval_width,
            log_score,
            reliability: RELIABILITY_EDGES
                .array_windows()
                .filter_map(|&range| reliability(range, &stated))
                .collect(),
        }
    }

    /// The single numbers, each with its name.
    pub fn named(&self) -> [(&'static str, f64); 9] {
        [
            ("spearman", self.spearman),
            ("class_accuracy", self.accuracy),
            ("recall_23", self.heavily_obscured.recall),
            ("precision_23", self.heavily_obscured.precision),
            ("recall_24", self.compton_thick.recall),
            ("precision_24", self.compton_thick.precision),
            ("coverage_90", self.coverage),
            ("interval_width", self.interval_width),
            ("log_score", self.log_score),
        ]
    }
}

/// The lowest and the highest class that a label allows.
fn classes(label: &Label) -> Option<[usize; 2]> {
    let class = |log_nh: f64| Class::of(log_nh).map(|class| class as usize);
    Some(match label.limit {
        Limit::Upper => [0, class(label.log_nh.next_down())?],
        Limit::None => [class(label.log_nh)?; 2],
        Limit::Lower => [class(label.log_nh)?, Class::ComptonThick as usize],
    })
}

/// 1 if the interval holds the label, 0 if not, and NaN if there is none.
fn covers(label: &Label, estimate: &Estimate) -> f64 {
    if estimate.log_nh_lo.is_nan() {
        return f64::NAN;
    }
    let log_nh = label.log_nh.clamp(FLOOR, CEILING);
    let from_below = label.limit == Limit::Lower || estimate.log_nh_lo <= log_nh;
    let from_above = label.limit == Limit::Upper || log_nh <= estimate.log_nh_hi;
    f64::from(from_below && from_above)
}

fn reliability(range: [f64; 2], stated: &[(f64, bool)]) -> Option<Reliability> {
    let within = |&&(p, _): &&(f64, bool)| p >= range[0] && (p < range[1] || range[1] == 1.0);
    let (stated, observed): (Vec<f64>, Vec<f64>) = stated
        .iter()
        .filter(within)
        .map(|&(p, right)| (p, f64::from(right)))
        .unzip();
    (!stated.is_empty()).then(|| Reliability {
        range,
        count: stated.len(),
        stated: regress::mean(&stated),
        observed: regress::mean(&observed),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;

    #[test]
    fn a_limit_is_not_scored_as_a_value() {
        let labels = [
            (23.5, Limit::Upper),
            (22.0, Limit::Upper),
            (22.5, Limit::Lower),
        ]
        .map(|(log_nh, limit)| Label { log_nh, limit });
        let estimates = [20.5, 21.0, 24.5].map(|log_nh| Estimate {
            class_probabilities: [0.25; 4],
            ..Estimate::around(log_nh, 0.3, Status::Ok)
        });
        let scores = Scores::of(labels.iter().zip(&estimates));
        assert_eq!(
            (scores.answered, scores.accuracy, scores.coverage),
            (3, 1.0, 1.0)
        );
        assert_eq!(scores.confusion.as_flattened().iter().sum::<usize>(), 1);
        assert!((scores.log_score - (0.75f64 * 0.25 * 0.75).ln() / 3.0).abs() < 1e-12);
    }

    #[test]
    fn a_small_case_counted_by_eye() {
        let labels = [20.0, 22.5, 23.5, 24.5, 23.2, f64::NAN].map(Label::new);
        let estimates = [20.5, 23.1, 23.6, 23.9, f64::NAN, 22.0].map(|log_nh| Estimate {
            log_nh_lo: log_nh - 0.55,
            log_nh_hi: log_nh + 0.55,
            ..Estimate::point(log_nh, Status::Ok)
        });
        let scores = Scores::of(labels.iter().zip(&estimates));
        assert_eq!((scores.labelled, scores.answered), (5, 4));
        assert_eq!((scores.accuracy, scores.coverage), (0.5, 0.5));
        assert_eq!(
            scores.heavily_obscured,
            Selection {
                recall: 1.0,
                precision: 2.0 / 3.0
            }
        );
        assert_eq!(scores.compton_thick.recall, 0.0);
        assert_eq!(scores.class_coverage, [1.0, 0.0, 1.0, 0.0]);
    }
}
