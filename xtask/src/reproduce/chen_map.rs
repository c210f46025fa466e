//! Chen et al. 2025: how well the map does (Table 4, Figures 9, 10 and 12).

use anyhow::Result;
use bolometric::{MapReader, RELATION_AA, TABLE_4_PATTERNS};
use regress::Scores;
use report::{Axis, Colour, Figure, Layer, Panel};
use toml::toml;

use super::chen_cells::Cells;
use super::chen_relations::{Luminosities, regression_on};
use super::chen_sample::quasars;
use super::chen_training::{Training, fractional, if_real};
use super::lbol_sample::{Sample, share};
use super::{Finding, Origin, Study};

/// Table 4's sigma_f, in the order of [`TABLE_4_PATTERNS`].
const TABLE_4: [f64; 5] = [0.129, 0.137, 0.143, 0.159, 0.160];
const ALL_FEATURES: &str = "som_all_11_features";
const FRACTIONAL_RESIDUAL: &str = "Fractional residual *f*";

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("The self-organising map (sections 4.1 and 4.2)");
    study.note(
        "The sample cannot fill 45 × 45 cells, so the map is trained on 63,330 simulated SEDs, drawn from a mixture fitted to it. \
         Held-out scores are from five folds, each with its own mixture and map.",
    );
    let sample = Sample::fiducial(study)?;
    let training = Training::run(
        study,
        &sample,
        toml! { map_size = 45  folds = 5  keep_published = true },
    )?;
    let reader = MapReader::new(training.model.map(), sed::Range::default());
    let cells = Cells::new(&training)?;
    cells.describe(study)?;
    cells.project_masses(study, &sample)?;

    study.section("The map's accuracy (sections 4.2 to 4.4)");
    let read: Vec<f64> = reader
        .read(&cells.features, true)
        .iter()
        .map(|reading| reading.map_or(f64::NAN, |reading| reading.log_lbol))
        .collect();
    let on_training_rows = Scores::of(&cells.log_lbol, &read);
    study.note("Table 4. The limited patterns hide features of held-out quasars, and the gaps are filled from the 100 nearest training rows.");
    study.record(
        Finding::new(
            "*σ*_{f}, all 11 features, training rows",
            on_training_rows.sigma_f,
            on_training_rows.count,
            Origin::Simulated,
        )
        .paper(0.048),
    );
    table_4(study, &training, sample.origin)?;
    intervals(study, &sample, &training)?;
    selection_test(study, &sample)?;

    study.figure(one_to_one(
        &cells.log_lbol,
        &read,
        &training,
        sample.origin,
    )?);
    study.figure(by_method(&sample, &training)?);
    study.figure(cells.recovery(&reader, &sample)?);
    study.figure(by_pattern(&training, sample.origin)?);
    Ok(())
}

fn column(pattern: &str) -> String {
    format!("som_{}", pattern.to_lowercase().replace('-', "_"))
}

fn table_4(study: &mut Study, training: &Training, origin: Origin) -> Result<()> {
    let all = training.scores(ALL_FEATURES)?;
    let finding = |what: &str, value| {
        Finding::new(
            format!("{what}, all 11 features, held out"),
            value,
            all.count,
            origin,
        )
    };
    study.record(if_real(
        finding("*σ*_{f}", all.sigma_f).paper(0.052),
        origin,
        ..=0.06,
    ));
    study.record(if_real(
        finding("Median *f*", all.median_f).paper(0.001),
        origin,
        -0.02..=0.02,
    ));
    study.record(finding("*σ*_{NMAD} (dex)", all.sigma_nmad).paper(0.02));
    study.record(finding("RMSE (dex)", all.rmse).paper(0.03));
    study.record(finding("Outlier fraction", all.outlier_fraction));
    let as_observed = training.scores("som")?;
    study.record(Finding::new(
        "*σ*_{f}, every row with the features that it has",
        as_observed.sigma_f,
        as_observed.count,
        origin,
    ));

    let mut growth = Vec::new();
    for ((name, _), paper) in TABLE_4_PATTERNS.into_iter().zip(TABLE_4) {
        let (filled, plain) = (
            training.scores(&column(name))?,
            training.scores(&(column(name) + "_not_imputed"))?,
        );
        let finding = Finding::new(
            format!("*σ*_{{f}}, {name}"),
            filled.sigma_f,
            filled.count,
            origin,
        );
        study.record(if_real(finding.paper(paper), origin, ..=paper + 0.01));
        study.record(Finding::new(
            format!("*σ*_{{f}}, {name}, without imputation"),
            plain.sigma_f,
            plain.count,
            origin,
        ));
        growth.push(plain.sigma_f - filled.sigma_f);
    }
    let finding = Finding::new(
        "Mean growth of *σ*_{f} without imputation",
        regress::mean(&growth),
        training.known.len(),
        origin,
    );
    study.record(finding.paper(0.05).expect(0.0..));
    Ok(())
}

/// Most rows have all features and so their cell's spread, which is not tuned on them. The errors of limited patterns are.
fn intervals(study: &mut Study, sample: &Sample, training: &Training) -> Result<()> {
    let model = training.path.clone();
    let stated = sample
        .answers(toml! { method = "som"  model = model })?
        .error;
    let (rows, predicted) = (&training.rows, training.predicted("som")?);
    let inside = rows
        .iter()
        .zip(&predicted)
        .map(|(&row, predicted)| (predicted - sample.known[row]).abs() <= stated[row]);
    let finding = Finding::new(
        "Held-out residuals within the stated error",
        share(inside),
        rows.len(),
        sample.origin,
    );
    study.record(if_real(finding.decimals(2), sample.origin, 0.62..=0.76));
    Ok(())
}

/// The paper holds out quasars selected by WISE or in X-rays. The public rows lack those flags, so X-ray detections stand in.
fn selection_test(study: &mut Study, sample: &Sample) -> Result<()> {
    let training = Training::run(
        study,
        sample,
        toml! { map_size = 45  split_by = "log_l2kev" },
    )?;
    let scores = training.scores(ALL_FEATURES)?;
    let what = "*σ*_{NMAD} (dex), X-ray detections held out from all the rest";
    study.record(Finding::new(what, scores.sigma_nmad, scores.count, sample.origin).paper(0.02));
    study.unavailable(
        "The test on WISE-selected quasars",
        "The public rows have no targeting flags.",
    );
    Ok(())
}

fn one_to_one(labels: &[f64], read: &[f64], training: &Training, origin: Origin) -> Result<Figure> {
    let panel = |title: &str,
                 origin,
                 known: &[f64],
                 predicted: &[f64],
                 layer: fn(Vec<[f64; 2]>) -> Layer| {
        let scores = Scores::of(known, predicted);
        let axis = |name: &str| {
            Axis::linear(format!("{name} log *L*_{{bol}} (erg s^{{-1}})")).range(44.5, 47.5)
        };
        Panel::new(axis("True"), axis("Map's"))
            .title(format!("{title}: {}", quasars(scores.count, origin)))
            .with(layer(
                known.iter().zip(predicted).map(|(&x, &y)| [x, y]).collect(),
            ))
            .with(Layer::diagonal(0.0).colour(Colour::Red).size(0.8))
            .with(Layer::note(
                45.45,
                47.2,
                format!(
                    "*σ*_{{NMAD}} = {:.3}, RMSE = {:.3}",
                    scores.sigma_nmad, scores.rmse
                ),
            ))
            .with(Layer::note(
                45.45,
                46.95,
                format!(
                    "*η* = {:.3}, bias = {}",
                    scores.outlier_fraction,
                    report::fixed(scores.bias, 3)
                ),
            ))
    };
    Ok(Figure::new("map-accuracy", "Figure 9. The map's luminosities against the true ones, with all 11 features. The line is equality.")
        .panel(panel("Training", Origin::Simulated, labels, read, Layer::density))
        .panel(panel("Held out", origin, &training.known, &training.predicted(ALL_FEATURES)?, |points| Layer::sample(points).size(1.8).opacity(0.6)))
        .columns(2))
}

fn boxes(name: &str, caption: String, groups: Vec<(String, Vec<f64>)>) -> Figure {
    let (names, residuals): (Vec<_>, Vec<_>) = groups.into_iter().unzip();
    let panel = Panel::new(Axis::categories("", names), FRACTIONAL_RESIDUAL)
        .with(Layer::horizontal(0.0))
        .with(Layer::boxes(&residuals));
    let caption = caption + " Boxes are the quartiles, and whiskers the 5th and 95th percentiles.";
    Figure::new(name, caption)
        .panel(panel)
        .panel_size(680.0, 300.0)
}

fn by_method(sample: &Sample, training: &Training) -> Result<Figure> {
    let (luminosities, relations) = (Luminosities::of(sample)?, training.model.relations());
    let residuals = |relation: &_| fractional(&sample.known, &luminosities.through(relation));
    let mut groups = Vec::new();
    for correction in relations.corrections.iter().take(3) {
        groups.push((
            format!("BC {}", correction.wavelength_aa),
            residuals(&correction.as_regression()),
        ));
    }
    for wavelength in &RELATION_AA[..3] {
        groups.push((
            format!("Line {wavelength}"),
            residuals(regression_on(relations, &[*wavelength])?),
        ));
    }
    groups.push((
        "All three".to_owned(),
        residuals(regression_on(relations, &RELATION_AA[..3])?),
    ));
    groups.push((
        "Map".to_owned(),
        fractional(&training.known, &training.predicted(ALL_FEATURES)?),
    ));
    let caption = format!(
        "Figure 10. Residuals of {} by method: corrections and regressions refitted at the wavelengths named (Å), and the map on held-out rows with all 11 features.",
        quasars(sample.known.len(), sample.origin),
    );
    Ok(boxes("residuals-by-method", caption, groups))
}

fn by_pattern(training: &Training, origin: Origin) -> Result<Figure> {
    let limited = TABLE_4_PATTERNS.map(|(name, _)| (name.to_owned(), column(name)));
    let patterns = [("All 11".to_owned(), ALL_FEATURES.to_owned())]
        .into_iter()
        .chain(limited);
    let groups = patterns.map(|(name, column)| {
        Ok((
            name,
            fractional(&training.known, &training.predicted(&column)?),
        ))
    });
    let caption = format!(
        "Figure 12. The map's residuals on {}, held out, by the features that it is given.",
        quasars(training.known.len(), origin)
    );
    Ok(boxes(
        "residuals-by-pattern",
        caption,
        groups.collect::<Result<_>>()?,
    ))
}
