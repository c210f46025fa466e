//! `posterior`, cross-validated through `train lbol` and `lbol` with columns removed.

use anyhow::Result;
use regress::{Folds, median};
use report::{Axis, Figure, Layer, Panel};
use toml::toml;

use super::lbol_sample::{Answers, Sample, share, with_bands};
use super::{Finding, Origin, Study};
use crate::product;

const FOLDS: usize = 5;

/// A name, the starts of the bands that are kept, and the largest sigma_f allowed.
const PATTERNS: [(&str, &[&str], f64); 6] = [
    ("all bands", &[""], 0.025),
    ("NUV + ugriz", &["galex_nuv", "sdss"], 0.10),
    ("GALEX + W1, W2", &["galex", "wise_w1", "wise_w2"], 0.12),
    ("no GALEX", &["sdss", "ukidss", "vista", "wise"], 0.14),
    ("ugriz + W1, W2", &["sdss", "wise_w1", "wise_w2"], 0.14),
    ("ugriz", &["sdss"], 0.16),
];

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("The method `posterior`, which is not in the paper");
    study.note(
        "Each fifth of the sample is predicted by a model trained on the rest. The published values are integrals of \
         the same photometry, so agreement with all bands shows consistency, not accuracy.",
    );
    let sample = Sample::fiducial(study)?;
    let (known, answers, by_map) = cross_validate(study, &sample)?;
    let (rows, origin) = (known.len(), sample.origin);
    for (index, ((name, _, limit), answers)) in PATTERNS.iter().zip(&answers).enumerate() {
        let finding =
            |what: &str, value| Finding::new(format!("{name}: {what}"), value, rows, origin);
        let scores = answers.scores(&known);
        // The limits were set for the published values; simulated truths have no noise in common.
        let (limit, coverage) = match origin {
            Origin::Real => (*limit, 0.62..=0.76),
            _ => (limit + 0.04, 0.55..=0.85),
        };
        study.record(finding("σ_{f}", scores.sigma_f).expect(..=limit));
        study.record(finding("median residual (dex)", scores.median).expect(-0.025..=0.025));
        study.record(finding(
            "median half-interval (dex)",
            median(&answers.error),
        ));
        study.record(match index {
            0 => finding("share flagged", share(answers.flagged.iter().copied())).expect(..=0.03),
            _ => {
                finding("share inside the 68 % interval", answers.coverage(&known)).expect(coverage)
            }
        });
    }
    let what = format!("{}: σ_{{f}} of `som` on the same columns", PATTERNS[1].0);
    study.record(Finding::new(
        what,
        by_map.scores(&known).sigma_f,
        rows,
        origin,
    ));
    if origin == Origin::Real {
        let residuals = PATTERNS
            .iter()
            .zip(&answers)
            .map(|(pattern, answers)| (pattern.0, answers.residuals(&known)));
        study.figure(super::readme::luminosities(
            &known,
            &residuals.collect::<Vec<_>>(),
        ));
    }
    let fractional = |answers: &Answers| -> Vec<f64> {
        (answers.residuals(&known).iter())
            .map(|dex| sed::exp10(*dex) - 1.0)
            .collect()
    };
    let names = Axis::categories("Bands given", PATTERNS.map(|(name, ..)| name));
    let panel = Panel::new(names, "Fractional residual *f*")
        .with(Layer::horizontal(0.0))
        .with(Layer::boxes(answers.iter().map(fractional)));
    let caption = format!(
        "Residuals of `posterior` on {rows} held-out {} quasars.",
        origin.label()
    );
    study.figure(
        Figure::new("posterior-residuals", caption)
            .panel(panel)
            .panel_size(640.0, 280.0),
    );
    Ok(())
}

/// The known values in the order of the folds, and the answers for each pattern in that order.
/// Last are those of the map, for the second pattern.
fn cross_validate(
    study: &Study,
    sample: &Sample,
) -> Result<(Vec<f64>, [Answers; PATTERNS.len()], Answers)> {
    let mut by_map = Answers::default();
    let (mut known, mut answers) = (Vec::new(), <[Answers; PATTERNS.len()]>::default());
    for (fold, split) in Folds::random(0..sample.known.len(), FOLDS, 0)?
        .splits()
        .enumerate()
    {
        let held_out = |row| split.test.contains(&row);
        let model = study
            .scratch(&format!("fold{fold}.model"))
            .display()
            .to_string();
        let options = toml! { input = "sample"  output = (model.clone()) };
        let training = sample.table.filter(|row| !held_out(row))?;
        product::run(
            "train lbol",
            sample.options(options),
            &[("sample", &training)],
        )?;
        let test = sample.table.filter(held_out)?;
        known.extend(
            (0..sample.known.len())
                .filter(|&row| held_out(row))
                .map(|row| sample.known[row]),
        );
        let options = sample.options(toml! { model = (model.clone())  method = "som" });
        by_map.append(Answers::of(&with_bands(&test, PATTERNS[1].1)?, options)?);
        for ((_, bands, _), answers) in PATTERNS.iter().zip(&mut answers) {
            let options = sample.options(toml! { model = (model.clone()) });
            answers.append(Answers::of(&with_bands(&test, bands)?, options)?);
        }
    }
    Ok((known, answers, by_map))
}
