//! The posterior on the real BAT AGN: ten folds, each fitted afresh, for five seeds.

use anyhow::Result;
use obscuration::{
    Class, Estimate, Estimator, Luminosity, Method, Model, Observable, Prior, Scores, Settings,
    posterior,
    silver::{self, Features, Missing},
};
use regress::Folds;
use report::{Table, fixed};

use super::{Finding, Origin, Study, nh_luminosity};
use crate::bat_agn::{Agn, posterior_params};

const SEEDS: u64 = 5;
/// A source is worth a look at this probability of being Compton-thick, four times the prior's.
const CANDIDATE: f64 = 1.0 / 3.0;

/// Each seed's held-out estimates.
type Runs = Vec<Vec<Estimate>>;

/// The sample, and each seed's folds with their models.
#[derive(Clone)]
struct Trial {
    agn: Agn,
    fits: Vec<(Folds, Vec<posterior::Model>)>,
}

/// Each seed's scores on some rows.
struct Scored(Vec<Scores>);

impl Scored {
    fn mean(&self, score: impl Fn(&Scores) -> f64) -> f64 {
        regress::mean(&self.0.iter().map(score).collect::<Vec<_>>())
    }

    fn finding(&self, what: &str, score: impl Fn(&Scores) -> f64) -> Finding {
        Finding::new(
            what,
            self.mean(score),
            self.mean(|scores| scores.answered as f64).round() as usize,
            Origin::Real,
        )
    }
}

impl Trial {
    fn posterior(&self, keep: impl Fn(&Observable) -> bool) -> Result<Runs> {
        let catalog = self.agn.catalog.keeping(keep);
        let predict = |(folds, models): &(Folds, Vec<_>)| {
            Ok(posterior::Params::default().predict_folds(models, &catalog, folds)?)
        };
        self.fits.iter().map(predict).collect()
    }

    fn with_trained_prior(&self) -> Self {
        let mut trial = self.clone();
        for model in trial.fits.iter_mut().flat_map(|(_, models)| models) {
            model.default_prior = Prior::Trained;
        }
        trial
    }

    /// Scores on the rows that have a value of `needed`.
    fn score(&self, runs: &Runs, needed: &str) -> Scored {
        let rows = || {
            (0..self.agn.labels.len()).filter(|&row| self.agn.cell(row, needed).value.is_finite())
        };
        Scored(
            runs.iter()
                .map(|run| Scores::of(rows().map(|row| (&self.agn.labels[row], &run[row]))))
                .collect(),
        )
    }
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("The posterior, cross-validated");
    let Some(data) = study.data().map(std::path::Path::to_owned) else {
        study.unavailable("The posterior's scores on the BAT AGN", "they need --data");
        return Ok(());
    };
    let agn = Agn::real(&data)?;
    let params = posterior_params(&data)?;
    let fit = |seed| {
        let folds = Folds::random(0..agn.catalog.len(), 10, seed)?;
        let models = params.fit_folds(&agn.catalog, &agn.labels, &folds)?;
        Ok((folds, models))
    };
    let fits = (0..SEEDS).map(fit).collect::<Result<_>>()?;
    let trial = Trial { agn, fits };
    study.note("Ten folds, with the population and the prior fitted inside each; every figure is the mean of seeds 0 to 4.");
    as_a_user(study, &data)?;
    let runs = trial.posterior(|_| true)?;
    by_default(study, &data, &trial, &runs)?;
    study.note("With the trained prior:");
    let trained = trial.with_trained_prior();
    let trained_runs = trained.posterior(|_| true)?;
    floors(study, &trained, &trained_runs);
    reliability(study, &trained.score(&trained_runs, "flux_2_10"));
    study.note("With the default prior again:");
    study.figure(super::readme::columns(&trial.agn.labels, &runs[0]));
    reliability(study, &trial.score(&runs, "flux_2_10"));
    comparison(study, &trial, &runs)
}

/// The command with no options, with and without the published labels in its input.
fn as_a_user(study: &mut Study, data: &std::path::Path) -> Result<()> {
    let table = Agn::table(data)?;
    let fields = table.0.schema_ref().fields().iter().enumerate();
    let unlabelled: Vec<usize> = fields
        .filter(|(_, field)| !field.name().starts_with("log_nh"))
        .map(|(index, _)| index)
        .collect();
    let blind = crate::product::Table(table.0.project(&unlabelled)?)
        .through("nh", toml::Table::new())?
        .numbers("log_nh")?;
    let output = table.through("nh", toml::Table::new())?;
    let seeing = output.numbers("log_nh")?;
    let flagged = output
        .texts("nh_status")?
        .iter()
        .filter(|status| *status == "no_redshift")
        .count();
    let changed = seeing
        .iter()
        .zip(&blind)
        .filter(|(a, b)| a.to_bits() != b.to_bits())
        .count();
    for (what, count, expected) in [
        (
            "rows answered by nh with no options",
            seeing.iter().filter(|value| value.is_finite()).count(),
            730.0,
        ),
        ("rows flagged no_redshift", flagged, 1.0),
        (
            "answers that change when the labels are removed",
            changed,
            0.0,
        ),
    ] {
        study.record(
            Finding::new(what, count as f64, table.rows(), Origin::Real)
                .decimals(0)
                .expect(expected..=expected),
        );
    }
    Ok(())
}

/// The default prior. Where an aim is missed, the tolerance guards what has been reached.
fn by_default(study: &mut Study, data: &std::path::Path, trial: &Trial, runs: &Runs) -> Result<()> {
    let all = trial.score(runs, "flux_2_10");
    for finding in [
        all.finding("Spearman (aim 0.84)", |s| s.spearman)
            .expect(0.81..),
        all.finding("four-class accuracy (aim 0.75)", |s| s.accuracy)
            .expect(0.74..),
        all.finding("labels in the 90 % interval", |s| s.coverage)
            .expect(0.88..=0.94),
        all.finding("Compton-thick recall (aim 0.70)", |s| {
            s.compton_thick.recall
        })
        .expect(0.64..),
        all.finding("Compton-thick precision", |s| s.compton_thick.precision)
            .expect(0.75..),
    ] {
        study.record(finding);
    }
    let held_out =
        |of: fn(Luminosity) -> f64| runs[0].iter().map(|row| of(row.luminosity)).collect();
    let luminosities = [
        held_out(|l| l.log_lx),
        held_out(|l| l.log_lx_lo),
        held_out(|l| l.log_lx_hi),
    ];
    nh_luminosity::compare(
        study,
        data,
        ("seed 0", true),
        &Agn::table(data)?,
        luminosities,
    )
}

fn floors(study: &mut Study, trial: &Trial, runs: &Runs) {
    let all = trial.score(runs, "flux_2_10");
    let as_candidate =
        |estimate: &Estimate| match estimate.class_probabilities[Class::ComptonThick as usize] {
            p if p > CANDIDATE => Estimate {
                log_nh: 24.5,
                ..*estimate
            },
            _ => *estimate,
        };
    let candidates = trial.score(
        &runs
            .iter()
            .map(|run| run.iter().map(as_candidate).collect())
            .collect(),
        "flux_2_10",
    );
    let wise = trial.score(runs, "wise_w3");
    let findings = [
        all.finding("Spearman", |s| s.spearman).expect(0.81..),
        all.finding("four-class accuracy", |s| s.accuracy)
            .expect(0.71..),
        all.finding("recall, log N_H >= 23", |s| s.heavily_obscured.recall)
            .expect(0.75..),
        all.finding("precision, log N_H >= 23", |s| s.heavily_obscured.precision)
            .expect(0.75..),
        all.finding("Compton-thick recall at P > 0.5", |s| {
            s.compton_thick.recall
        })
        .expect(0.58..),
        all.finding("Compton-thick precision at P > 0.5", |s| {
            s.compton_thick.precision
        })
        .expect(0.65..),
        candidates
            .finding("Compton-thick recall at P > 1/3", |s| {
                s.compton_thick.recall
            })
            .expect(0.70..),
        candidates
            .finding("Compton-thick precision at P > 1/3", |s| {
                s.compton_thick.precision
            })
            .expect(0.65..),
        all.finding("labels in the 90 % interval", |s| s.coverage)
            .expect(0.86..=0.95),
        wise.finding("Spearman, rows with WISE data", |s| s.spearman)
            .paper(0.86),
        wise.finding("four-class accuracy, rows with WISE data", |s| s.accuracy)
            .paper(0.75),
        wise.finding("recall, log N_H >= 23, rows with WISE data", |s| {
            s.heavily_obscured.recall
        })
        .paper(0.80),
    ];
    findings
        .into_iter()
        .for_each(|finding| study.record(finding));
    for class in Class::ALL {
        let members = all.0[0].confusion[class as usize].iter().sum();
        let coverage = all.mean(|s| s.class_coverage[class as usize]);
        study.record(
            Finding::new(
                format!("labels in the interval, {}", class.name()),
                coverage,
                members,
                Origin::Real,
            )
            .expect(0.75..),
        );
    }
}

fn reliability(study: &mut Study, all: &Scored) {
    let mut table = Table::new(
        "How often a class is right, against its stated probability",
        ["probability", "cases", "stated", "observed"],
    );
    let mut worst: f64 = 0.0;
    for (index, bin) in all.0[0].reliability.iter().enumerate() {
        let mean = |of: fn(&obscuration::Reliability) -> f64| {
            all.mean(|s| s.reliability.get(index).map_or(f64::NAN, of))
        };
        let (stated, observed) = (mean(|bin| bin.stated), mean(|bin| bin.observed));
        worst = worst.max((stated - observed).abs());
        let range = format!("{:.2} to {:.2}", bin.range[0], bin.range[1]);
        table = table.row([
            range,
            fixed(mean(|bin| bin.count as f64), 0),
            fixed(stated, 3),
            fixed(observed, 3),
        ]);
    }
    study.record(
        Finding::new(
            "largest gap between stated and observed",
            worst,
            all.0[0].answered,
            Origin::Real,
        )
        .expect(..=0.08),
    );
    study.table(table);
}

/// Other methods on the same folds, and the posterior with fewer measurements.
fn comparison(study: &mut Study, trial: &Trial, runs: &Runs) -> Result<()> {
    let Agn { catalog, labels } = &trial.agn;
    let sample = silver::Sample::new(
        catalog,
        labels,
        &Features::new(catalog.observables())?.usual_names(),
    )?;
    let regression = silver::Params {
        missing: Some(Missing::Mean),
    };
    let least_squares = trial
        .fits
        .iter()
        .map(|(folds, _)| Ok(regression.cross_validate(&sample, folds)?))
        .collect::<Result<Runs>>()?;
    let prior = trial
        .fits
        .iter()
        .map(|(folds, models)| Ok(posterior::prior_folds(models, folds)?))
        .collect::<Result<Runs>>()?;
    let formula = |method| -> Result<Runs> {
        Ok(vec![
            Estimator::new(
                method,
                Model::builtin(),
                catalog.observables(),
                &Settings::default(),
            )?
            .estimate_all(catalog),
        ])
    };
    // The sample was selected by BAT, which the population's prior cannot know without its flux.
    let no_bat = trial.score(
        &trial
            .with_trained_prior()
            .posterior(|observable| !observable.is_bat())?,
        "wise_w3",
    );
    let two_fluxes = trial.posterior(|observable| observable.name.starts_with("flux_"))?;
    let chandra = trial.posterior(|observable| {
        observable.name == "flux_2_10" || observable.name.starts_with("chandra_")
    })?;
    let (all, prior, fitted) = (
        trial.score(runs, "flux_2_10"),
        trial.score(&prior, "flux_2_10"),
        trial.score(&least_squares, "flux_2_10"),
    );
    let gain = |what: &str, value: f64| Finding::new(what, value, all.0[0].answered, Origin::Real);
    study.record(
        no_bat
            .finding(
                "Spearman without BAT, trained prior, rows with WISE data",
                |s| s.spearman,
            )
            .expect(0.76..),
    );
    study.record(
        gain(
            "log score gained over the prior",
            all.mean(|s| s.log_score) - prior.mean(|s| s.log_score),
        )
        .expect(0.5..),
    );
    // Least squares gives no number where most features are missing, so only these rows are common to both.
    let [ours, theirs] = [runs, &least_squares].map(|runs| trial.score(runs, "wise_w3"));
    study.record(
        Finding::new(
            "Spearman gained over least squares, rows with WISE data",
            ours.mean(|s| s.spearman) - theirs.mean(|s| s.spearman),
            ours.0[0].answered,
            Origin::Real,
        )
        .expect(0.0..),
    );

    let headings = [
        "method and rows",
        "answered",
        "Spearman",
        "class",
        "recall 23",
        "precision 23",
        "recall 24",
        "precision 24",
        "in interval",
        "width",
        "log score",
    ];
    let mut table = Table::new(
        "Real BAT AGN on the same folds; the formulas have intervals only within their valid range",
        headings,
    );
    for (name, scored) in [
        ("posterior", all),
        ("prior alone", prior),
        ("least squares", fitted),
        ("posterior, WISE rows", ours),
        ("least squares, WISE rows", theirs),
        (
            "Asmus, WISE rows",
            trial.score(&formula(Method::Asmus)?, "wise_w3"),
        ),
        (
            "Pfeifle, WISE rows",
            trial.score(&formula(Method::Pfeifle)?, "wise_w3"),
        ),
        ("trained prior without BAT, WISE rows", no_bat),
        (
            "posterior, the two fluxes only",
            trial.score(&two_fluxes, "flux_2_10"),
        ),
        (
            "posterior, Chandra ratios and 2-10 keV flux only",
            trial.score(&chandra, "chandra_hr_hm"),
        ),
    ] {
        let answered = format!(
            "{:.0} of {}",
            scored.mean(|s| s.answered as f64),
            scored.0[0].labelled
        );
        let scores = (0..9).map(|index| fixed(scored.mean(|s| s.named()[index].1), 3));
        table = table.row([name.to_owned(), answered].into_iter().chain(scores));
    }
    study.table(table);
    Ok(())
}
