//! What `train lbol` tells of its model.

use std::fmt::Write;

use bolometric::{HeldOut, Refitted, Regression, Trained};
use pipeline::{Context, Output, Result, ResultColumns, Summary};

use super::Sample;

/// With fewer held-out labels than this, sigma_f is uncertain by more than a tenth of itself.
const FEW_HELD_OUT: usize = 100;

/// Says how much the priors of `decompose` gained.
pub(super) fn summarise_priors(summary: &mut Summary, refitted: &Refitted, is_mixed: bool) {
    let (gain, rows) = (regress::mean(&refitted.gains), refitted.gains.len());
    summary.note(
        "decompose",
        format!(
            "priors refitted; on {rows} held-out rows ln likelihood changes by {gain:+.2} a row"
        ),
    );
    if is_mixed {
        summary.note(
            "other methods",
            "those of the built-in model, as over a quarter of the sample are not blue quasars",
        );
    }
}

/// Adds the sample's, the map's and the held-out figures to `summary`.
pub(super) fn summarise(
    summary: &mut Summary,
    target: Option<&str>,
    sample: &Sample,
    trained: &Trained,
) {
    let labelled = trained
        .labels
        .iter()
        .filter(|label| label.is_finite())
        .count();
    summary.note("labels", match target {
        Some(name) => format!("{labelled} from `{name}`, for bc, regression and som, which becomes this model's default method"),
        None => format!("{labelled} integrals, of the rows seen from rest 1250 A to 2 um"),
    });
    if sample.duplicates() > 0 {
        summary.note(
            "duplicates",
            format!(
                "{}, each kept with its first row in every split",
                sample.duplicates()
            ),
        );
    }
    if !trained.has_own_prior {
        summary.note(
            "prior",
            "the built-in one, as too few rows are seen from rest 1250 A to 2 um",
        );
    }
    summary.note("map", trained.plan);
    let quality = trained.quality;
    let worst = trained
        .distributions
        .iter()
        .map(|test| test.statistic)
        .fold(0.0, f64::max);
    summary.note("map quality", format!(
        "quantisation error {:.3}, topographic error {:.2}, {:.0} % of cells with over 20 rows, {} empty\nthe cells' and the sample's distributions differ by at most {worst:.3} (K-S)",
        quality.quantisation_error, quality.topographic_error, 100.0 * quality.sampling_rate, quality.empty_cells,
    ));
    let held_out = trained
        .held_out
        .iter()
        .map(|result| result.scores().count)
        .max()
        .unwrap_or(0);
    let advice = if held_out < FEW_HELD_OUT {
        "; so few give rough scores and errors, which --folds 5 steadies"
    } else {
        ""
    };
    summary.note("held out", format!("{held_out} labelled rows{advice}"));
    summary.text = Some(tables(trained));
}

fn tables(trained: &Trained) -> String {
    let mut text = format!(
        "{:38} {:>6} {:>8} {:>8} {:>7} {:>7} {:>7} {:>8} {:>7}\n",
        "Held-out scores",
        "rows",
        "median_f",
        "sigma_f",
        "bias",
        "RMSE",
        "NMAD",
        "outliers",
        "in 68 %"
    );
    for result in &trained.held_out {
        let (scores, coverage) = (result.scores(), result.coverage());
        let coverage = if coverage.is_nan() {
            "-".to_owned()
        } else {
            format!("{coverage:.2}")
        };
        let _ = writeln!(
            text,
            "{:38} {:6} {:+8.3} {:8.3} {:+7.3} {:7.3} {:7.3} {:8.3} {coverage:>7}",
            result.name,
            scores.count,
            scores.median_f,
            scores.sigma_f,
            scores.bias,
            scores.rmse,
            scores.sigma_nmad,
            scores.outlier_fraction
        );
    }
    let relations = trained.model.relations();
    text += "\nRelations fitted to all labelled rows\n";
    for correction in &relations.corrections {
        let _ = writeln!(
            text,
            "sigma_f {:.3}  BC{} = {:.2} +- {:.2}",
            correction.sigma_f, correction.wavelength_aa, correction.factor, correction.spread
        );
    }
    for regression in &relations.regressions {
        let _ = writeln!(
            text,
            "sigma_f {:.3}  {}",
            regression.sigma_f,
            formula(regression)
        );
    }
    text
}

/// With enough decimals that the printed formula gives the model's answer.
fn formula(regression: &Regression) -> String {
    let terms = regression.slopes.iter().zip(&regression.wavelengths_aa);
    let terms = terms.map(|(slope, wavelength)| {
        format!(
            " {} {:.5} log L{wavelength}",
            if *slope < 0.0 { '-' } else { '+' },
            slope.abs()
        )
    });
    format!(
        "log L_bol = {:.4}{}",
        regression.intercept,
        terms.collect::<String>()
    )
}

/// One row for each held-out source: its row in the input, its label, and every prediction.
pub(super) fn write_predictions(
    context: &Context,
    output: &Output,
    sample: &Sample,
    trained: &Trained,
) -> Result<()> {
    const LOG_POWER: &str = "log(erg/s)";
    // Every result lists the same sources in the same order.
    let HeldOut { sources, truth, .. } = trained.held_out.first().cloned().unwrap_or_default();
    let rows: Vec<i64> = sources.iter().map(|&source| sample.rows[source]).collect();
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_key(|&index| rows[index]);

    let mut columns = ResultColumns::<usize>::default();
    columns.integer("row", "row of the training table, from 1", move |&index| {
        Some(rows[index])
    });
    columns.number(
        "log_lbol_label",
        LOG_POWER,
        "log10 of the luminosity to learn",
        move |&index| truth[index],
    );
    for HeldOut {
        name, predicted, ..
    } in trained.held_out.iter().cloned()
    {
        let words: Vec<_> = name
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        columns.number(
            &format!("log_lbol_{}", words.join("_").to_lowercase()),
            LOG_POWER,
            &format!("held-out log10 L_bol by {name}"),
            move |&index| predicted[index],
        );
    }
    context
        .write_whole(output, &columns, &order, None)
        .map(drop)
}
