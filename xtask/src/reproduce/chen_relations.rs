//! Chen et al. 2025: bolometric corrections and regressions (Tables 1-3, Figures 4 and 5).

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use bolometric::{RELATION_AA, Regression, Relations};
use regress::{Scores, Spread};
use report::{Axis, Colour, Figure, Layer, Panel, fixed};
use toml::toml;

use super::chen_sample::quasars;
use super::chen_training::{LOG_LBOL, Training, if_real};
use super::lbol_sample::Sample;
use super::{Finding, Study};

/// Table 1 from 1 um to 10 keV.
const FROM_1UM: [(f64, f64); 3] = [(1450.0, 2.27), (3000.0, 2.86), (5100.0, 4.98)];

/// The monochromatic luminosities that `lbol` gives each row of a sample.
pub(super) struct Luminosities(BTreeMap<u32, Vec<f64>>);

impl Luminosities {
    pub(super) fn of(sample: &Sample) -> Result<Self> {
        let output = sample
            .table
            .through("lbol", sample.options(toml! { method = "bc" }))?;
        let column = |&wavelength: &f64| {
            Ok((
                wavelength as u32,
                output.numbers(&format!("log_l{wavelength}"))?,
            ))
        };
        RELATION_AA
            .iter()
            .map(column)
            .collect::<Result<_>>()
            .map(Self)
    }

    fn at(&self, wavelength_aa: f64) -> &[f64] {
        &self.0[&(wavelength_aa as u32)]
    }

    pub(super) fn through(&self, relation: &Regression) -> Vec<f64> {
        (0..self.at(RELATION_AA[0]).len())
            .map(|row| relation.predict(|wavelength| self.at(wavelength)[row]))
            .collect()
    }
}

/// The regression on exactly these wavelengths.
pub(super) fn regression_on<'r>(
    relations: &'r Relations,
    wavelengths_aa: &[f64],
) -> Result<&'r Regression> {
    let found = relations
        .regressions
        .iter()
        .find(|regression| regression.wavelengths_aa == wavelengths_aa);
    found.with_context(|| format!("no regression on {wavelengths_aa:?}"))
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Bolometric corrections and regressions (section 3.7)");
    let sample = Sample::fiducial(study)?;
    let training = Training::run(study, &sample, toml! { map_size = 4  folds = 5 })?;
    let (ours, paper) = (training.model.relations(), Relations::published());
    let luminosities = Luminosities::of(&sample)?;
    let (origin, labelled) = (sample.origin, training.scores("label")?.count);

    study.note("Table 1. `train lbol` refits the relations to its own integrals of the rows seen from rest 1250 Å to 2 µm.");
    for (ours, paper) in ours.corrections.iter().zip(&paper.corrections) {
        let finding = Finding::new(
            format!("BC_{{{}}}, 4 µm to 10 keV", ours.wavelength_aa),
            ours.factor,
            labelled,
            origin,
        );
        study.record(if_real(
            finding.paper(paper.factor).decimals(2),
            origin,
            0.95 * paper.factor..=1.05 * paper.factor,
        ));
    }
    let from_1um = sample
        .answers(toml! { method = "integrate"  range = "1um:10keV" })?
        .log_lbol;
    for (wavelength, paper) in FROM_1UM {
        let factor = Spread::of(&ratios(&from_1um, luminosities.at(wavelength))).median;
        study.record(
            Finding::new(
                format!("BC_{{{wavelength}}}, 1 µm to 10 keV"),
                factor,
                from_1um.len(),
                origin,
            )
            .paper(paper)
            .decimals(2),
        );
    }
    let three = regression_on(ours, &RELATION_AA[..3])?;
    let finding = Finding::new(
        "*σ*_{f} of the regression on 1450, 3000 and 5100 Å",
        three.sigma_f,
        labelled,
        origin,
    );
    study.record(if_real(finding.paper(0.132), origin, ..=0.13));
    let best = training.scores("regression")?;
    let finding = Finding::new(
        "*σ*_{f} of the best regression, held out",
        best.sigma_f,
        best.count,
        origin,
    );
    study.record(if_real(finding.paper(0.121), origin, ..=0.13));

    study.table(tables_2_and_3(&sample, &luminosities, ours, &paper));
    study.unavailable(
        "The test with SDSS spectra in place of ugriz photometry",
        "It needs the spectra, which are not among the data.",
    );
    study.figure(against_lbol(&sample, &luminosities, ours)?);
    study.figure(against_luminosity(&sample, &luminosities, ours));
    Ok(())
}

fn ratios(log_lbol: &[f64], log_luminosity: &[f64]) -> Vec<f64> {
    log_lbol
        .iter()
        .zip(log_luminosity)
        .map(|(total, part)| 10f64.powf(total - part))
        .collect()
}

fn tables_2_and_3(
    sample: &Sample,
    luminosities: &Luminosities,
    ours: &Relations,
    paper: &Relations,
) -> report::Table {
    let caption = format!(
        "Tables 2 and 3. log *L*_{{bol}} = *A* + Σ *B* log *λL*_{{λ}}, refitted and as printed; a correction has *B* = 1. The last column applies the printed coefficients to {}.",
        quasars(sample.known.len(), sample.origin),
    );
    let headings = [
        "Wavelengths (Å)",
        "*A*",
        "*B*",
        "*σ*_{f}",
        "Paper's *A*",
        "Paper's *B*",
        "Paper's *σ*_{f}",
        "Median *f* as printed",
    ];
    let all = |relations: &Relations| -> Vec<Regression> {
        let corrections = relations
            .corrections
            .iter()
            .map(|correction| correction.as_regression());
        corrections
            .chain(relations.regressions.iter().cloned())
            .collect()
    };
    let numbers = |values: &[f64], errors: &[f64], decimals| {
        let number = |(i, &value)| {
            fixed(value, decimals)
                + &errors.get(i).map_or(String::new(), |&error| {
                    format!(" ± {}", fixed(error, decimals))
                })
        };
        values
            .iter()
            .enumerate()
            .map(number)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let rows = all(ours).into_iter().zip(all(paper)).map(|(ours, paper)| {
        let (intercept_error, slope_errors) = ours.errors.split_at(ours.errors.len().min(1));
        let wavelengths: Vec<String> = ours.wavelengths_aa.iter().map(f64::to_string).collect();
        [
            wavelengths.join(", "),
            numbers(&[ours.intercept], intercept_error, 2),
            numbers(&ours.slopes, slope_errors, 3),
            fixed(ours.sigma_f, 3),
            fixed(paper.intercept, 3),
            numbers(&paper.slopes, &[], 3),
            fixed(paper.sigma_f, 3),
            fixed(
                Scores::of(&sample.known, &luminosities.through(&paper)).median_f,
                3,
            ),
        ]
    });
    report::Table::new(caption, headings).rows(rows)
}

fn against_lbol(
    sample: &Sample,
    luminosities: &Luminosities,
    relations: &Relations,
) -> Result<Figure> {
    let caption = format!(
        "Figure 4. Bolometric against monochromatic luminosity for {}, with the refitted correction and line.",
        quasars(sample.known.len(), sample.origin)
    );
    let mut figure = Figure::new("luminosity-relations", caption).columns(2);
    for (index, correction) in relations.corrections.iter().enumerate() {
        let wavelength = correction.wavelength_aa;
        let line = |relation: &Regression, label: &str| {
            let line = Layer::line([44.0, 47.0].map(|x| [x, relation.predict(|_| x)]));
            if index == 0 { line.label(label) } else { line }
        };
        let points = luminosities
            .at(wavelength)
            .iter()
            .zip(&sample.known)
            .map(|(&x, &y)| [x, y]);
        let x = Axis::linear(format!("log *L*_{{{wavelength}}} (erg s^{{-1}})")).range(44.0, 47.0);
        figure = figure.panel(
            Panel::new(x, Axis::linear(LOG_LBOL).range(44.5, 47.6))
                .with(
                    Layer::sample(points)
                        .size(1.6)
                        .opacity(0.5)
                        .colour(Colour::Sky),
                )
                .with(line(&correction.as_regression(), "Correction").colour(Colour::Black))
                .with(
                    line(regression_on(relations, &[wavelength])?, "Regression")
                        .colour(Colour::Red)
                        .dashed(),
                ),
        );
    }
    Ok(figure)
}

fn against_luminosity(
    sample: &Sample,
    luminosities: &Luminosities,
    relations: &Relations,
) -> Figure {
    let panel = |correction: &bolometric::BolometricCorrection| {
        let wavelength = correction.wavelength_aa;
        let points = sample
            .known
            .iter()
            .zip(ratios(&sample.known, luminosities.at(wavelength)))
            .map(|(&x, y)| [x, y]);
        Panel::new(
            LOG_LBOL,
            Axis::log(format!("BC_{{{wavelength}}}"))
                .range(correction.factor / 4.0, correction.factor * 4.0),
        )
        .with(
            Layer::sample(points)
                .size(1.6)
                .opacity(0.5)
                .colour(Colour::Sky),
        )
        .with(
            Layer::horizontal(correction.factor)
                .colour(Colour::Black)
                .dashed(),
        )
    };
    let caption = format!(
        "Figure 5. Bolometric corrections against luminosity for {}. Dashed lines are the refitted medians.",
        quasars(sample.known.len(), sample.origin)
    );
    Figure::new("corrections", caption)
        .panels(relations.corrections.iter().map(panel))
        .columns(2)
}
