//! What `train nh` tells of its model.

use std::{fmt::Write, sync::Arc};

use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch};
use arrow_schema::Schema;
use obscuration::{Class, Estimate, Method, Scores, posterior::Population, silver};
use pipeline::{Context, Output, Result, extended};

use super::sample::Sample;
use crate::nh::columns::{Obscuration, columns};

/// A score, or a dash where there is none.
fn shown(value: f64) -> String {
    if value.is_nan() {
        "-".to_owned()
    } else {
        format!("{value:.3}")
    }
}

/// The scores, the confusion table and the reliability of the class probabilities.
pub(super) fn tables(method: Method, scores: &Scores, prior: Option<&Scores>) -> String {
    const TITLES: [&str; 9] = [
        "Spearman",
        "four-class accuracy",
        "recall, log N_H >= 23",
        "precision, log N_H >= 23",
        "recall, Compton-thick",
        "precision, Compton-thick",
        "labels in the 90 % interval",
        "mean width of the interval",
        "log score of the class",
    ];
    let mut text = format!(
        "{:28} {:>9} {:>11}\n",
        "Cross-validated scores",
        method.name(),
        prior.map_or("", |_| "prior alone")
    );
    for (index, title) in TITLES.into_iter().enumerate() {
        // The prior gives every source the same value, so only its interval and odds can be scored.
        let baseline = prior
            .filter(|_| index >= 6)
            .map(|prior| shown(prior.named()[index].1));
        let _ = writeln!(
            text,
            "{title:28} {:>9} {:>11}",
            shown(scores.named()[index].1),
            baseline.unwrap_or_default()
        );
    }
    let _ = write!(text, "\nConfusion table\n{:18}", "label \\ predicted");
    let _ = writeln!(
        text,
        "{} {:>11}",
        Class::ALL
            .map(|class| format!("{:>14}", class.name()))
            .concat(),
        "in interval"
    );
    for class in Class::ALL {
        let counts = scores.confusion[class as usize]
            .map(|count| format!("{count:14}"))
            .concat();
        let _ = writeln!(
            text,
            "{:18}{counts} {:>11}",
            class.name(),
            shown(scores.class_coverage[class as usize])
        );
    }
    if !scores.reliability.is_empty() {
        text += "\nClass probability   cases  stated  observed\n";
    }
    for bin in &scores.reliability {
        let _ = writeln!(
            text,
            "{:.2} to {:.2} {:12} {:7.3} {:9.3}",
            bin.range[0], bin.range[1], bin.count, bin.stated, bin.observed
        );
    }
    text.lines()
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect()
}

pub(super) fn population(population: &Population) -> String {
    let lines = population
        .named()
        .map(|(name, value)| format!("{name:28} {value:9.3}\n"));
    format!(
        "\nPopulation fitted to all labelled rows\n{}",
        lines.collect::<String>()
    )
}

pub(super) fn coefficients(model: &silver::Model) -> String {
    let linear = &model.linear;
    let mut text = format!(
        "\nCoefficients fitted to all rows (rank {} of {})\n{:28} {:+.6e}\n",
        linear.rank,
        model.features.len(),
        "intercept",
        linear.intercept
    );
    for (feature, coefficient) in model.features.iter().zip(&linear.coefficients) {
        let _ = writeln!(text, "{:28} {coefficient:+.6e}", feature.name);
    }
    let _ = writeln!(
        text,
        "90 % of labels lie within {} dex of a prediction in each class",
        model.class_errors.map(|dex| format!("{dex:.2}")).join(", ")
    );
    text
}

/// The 80/20 split of Silver et al., with their K-S and importance tests.
pub(super) fn paper_tests(
    holdout: &silver::Holdout,
    names: &[String],
) -> Result<String, obscuration::Error> {
    let (split, scores) = (&holdout.split, &holdout.scores);
    let mut text = format!(
        "\n80/20 split of the complete rows ({} and {}): Spearman {}, four-class accuracy {}\n\
         dex needed to put 90 % of each class right: {}\n\nK-S test, training against test  p-value\n",
        split.train.len(),
        split.test.len(),
        shown(scores.spearman),
        shown(scores.accuracy),
        holdout
            .classification_errors()
            .map(|dex| format!("{dex:.2}"))
            .join(", "),
    );
    for (name, test) in names.iter().zip(holdout.ks_tests()) {
        let _ = writeln!(
            text,
            "{name:32} {:7.3}{}",
            test.p_value,
            if test.p_value < 0.05 { "  differ" } else { "" }
        );
    }
    for (index, (group, loss)) in holdout.importance()?.into_iter().enumerate() {
        let _ = writeln!(
            text,
            "{}{group:32} {loss:+5.1} %",
            if index == 0 {
                "\nLoss of Spearman without a group\n"
            } else {
                ""
            }
        );
    }
    Ok(text)
}

/// One row for each labelled source: its row in the input, its label, and its held-out estimate.
pub(super) fn write_predictions(
    context: &Context,
    output: &Output,
    sample: &Sample,
    held_out: &[Estimate],
) -> Result<()> {
    let known: [(&str, ArrayRef); 2] = [
        ("row", Arc::new(Int64Array::from(sample.rows.clone()))),
        (
            "log_nh_label",
            Arc::new(Float64Array::from_iter_values(
                sample.labels.iter().map(|label| label.log_nh),
            )),
        ),
    ];
    let known = RecordBatch::try_from_iter(known).expect("each labelled source has a row");
    let columns = columns(false);
    let rows: Vec<_> = held_out
        .iter()
        .map(|&estimate| Obscuration {
            estimate,
            comparison: None,
        })
        .collect();
    let schema: Schema = extended(&known.schema(), columns.fields());
    let mut sink = context.create(output, schema, None)?;
    sink.write_extended(&known, columns.arrays(&rows))?;
    sink.finish().map(drop)
}
