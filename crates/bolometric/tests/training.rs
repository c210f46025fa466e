//! Training on simulated quasars, and the files that it makes.

use std::sync::{Arc, LazyLock};

use bolometric::{
    Error, Estimator, HeldOut, Holdout, Labels, Method, Model, Observer, Settings, SimulatedQuasar,
    TrainParams, Trained, TrainingSource,
};
use model_file::Kind;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sed::{Photometry, Range};
use serde::{Deserialize, Serialize};
use som::Lattice;

use crate::{bands, quasars};

fn sources(sample: &[SimulatedQuasar]) -> Vec<TrainingSource> {
    let observer = Observer::new(&bands(), &Settings::default());
    let source = |(group, quasar): (usize, &SimulatedQuasar)| {
        let observation = observer.observe(&quasar.source()).ok()?;
        Some(TrainingSource {
            observation,
            target: quasar.true_log_lbol,
            group,
        })
    };
    sample.iter().enumerate().filter_map(source).collect()
}

fn params(side: usize) -> TrainParams {
    TrainParams {
        lattice: Some(Lattice::square(side)),
        neighbours: 20,
        ..TrainParams::default()
    }
}

fn result<'a>(trained: &'a Trained, name: &str) -> &'a HeldOut {
    trained
        .held_out
        .iter()
        .find(|result| result.name == name)
        .unwrap()
}

fn answers(model: Arc<Model>, settings: &Settings) -> String {
    let sample = quasars(12, [0.3, 4.0]);
    let sources: Vec<_> = sample.iter().map(SimulatedQuasar::source).collect();
    let estimator = Estimator::new(model, &bands(), settings);
    format!(
        "{:?}",
        Method::ALL
            .iter()
            .map(|&method| estimator.estimate_all(&sources, method))
            .collect::<Vec<_>>()
    )
}

static SAMPLE: LazyLock<Vec<TrainingSource>> = LazyLock::new(|| sources(&quasars(500, [0.9, 2.0])));

#[test]
fn a_saved_model_predicts_as_it_did_in_memory_whatever_the_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let sample = &SAMPLE[..];
        pool.install(|| params(8).fit(sample).unwrap().model)
    });
    assert!(one.to_bytes() == three.to_bytes());
    let loaded = Arc::new(Model::from_bytes(&one.to_bytes()).unwrap());
    assert_eq!(
        answers(loaded, &Settings::default()),
        answers(one, &Settings::default())
    );
}

#[test]
fn only_sources_seen_from_the_peak_to_the_infrared_get_an_integral() {
    let sample = sources(&quasars(700, [0.4, 2.5]));
    let trained = params(12).fit(&sample).unwrap();
    let covered = |source: &TrainingSource| {
        let (blue, red) = source.observation.log_coverage_aa();
        blue <= 1250f64.log10() && red >= 2e4f64.log10()
    };
    assert!(sample.iter().any(|source| !covered(source)));
    assert!(
        sample
            .iter()
            .zip(&trained.labels)
            .all(|(source, label)| covered(source) || label.is_nan())
    );
    let scores = result(&trained, "som, all 11 features").scores();
    assert!(scores.count > 40 && scores.sigma_f < 0.13, "{scores:?}");
}

#[test]
fn targets_are_learnt_from_any_bands_and_noise_is_not() {
    let mut sample = quasars(500, [0.9, 2.0]);
    for quasar in &mut sample {
        quasar.photometry[..2].fill(Photometry::MISSING);
        quasar.photometry[7..].fill(Photometry::MISSING);
        quasar.true_log_lbol += 0.4;
    }
    let mut sample = sources(&sample);
    assert!(matches!(
        params(12).fit(&sample),
        Err(Error::TooFewLabels { labelled: 0, .. })
    ));
    let params = TrainParams {
        labels: Labels::Targets,
        ..params(12)
    };
    let trained = params.fit(&sample).unwrap();
    for name in ["som", "bc", "regression"] {
        let scores = result(&trained, name).scores();
        assert!(
            scores.median.abs() < 0.04 && scores.sigma_f < 0.25,
            "{name}: {scores:?}"
        );
    }

    // Copies with a meaningless target can be recalled only if they fall on both sides of the split.
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    sample.truncate(120);
    sample
        .iter_mut()
        .for_each(|source| source.target = rng.random_range(45.0..47.0));
    let copies: Vec<_> = sample.iter().cycle().take(120 * 20).cloned().collect();
    let trained = TrainParams {
        lattice: Some(Lattice::square(10)),
        holdout: Holdout::Fraction(0.4),
        ..params
    }
    .fit(&copies)
    .unwrap();
    let held_out = result(&trained, "som");
    assert_eq!(held_out.sources.len(), 48 * 20);
    assert!(held_out.scores().rmse > 0.5);
}

#[test]
fn flagged_sources_are_held_out_with_their_duplicates() {
    let mut sample = SAMPLE.clone();
    sample[300].group = sample[0].group;
    let first = |count| {
        TrainParams {
            holdout: Holdout::Flagged((0..sample.len()).map(|row| row < count).collect()),
            ..params(4)
        }
        .fit(&sample)
    };
    assert_eq!(
        result(&first(60).unwrap(), "som").sources,
        (0..60).chain([300]).collect::<Vec<_>>()
    );
    assert!(matches!(
        first(0),
        Err(Error::LopsidedSplit { test: 0, .. })
    ));
    assert!(matches!(
        first(500),
        Err(Error::LopsidedSplit { train: 0, .. })
    ));
}

/// A model file's body, whatever it holds.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Node {
    Nothing,
    Flag(bool),
    Count(u64),
    Number(f64),
    List(Vec<Node>),
    Fields(std::collections::BTreeMap<String, Node>),
    Packed(#[serde(with = "model_file::packed")] Vec<i16>),
}

impl Node {
    /// Replaces or shortens one part, chosen at random.
    fn spoil(&mut self, rng: &mut ChaCha8Rng) {
        let mut pick = |count: usize| rng.random_range(0..count);
        match self {
            Self::Flag(_) | Self::Nothing => {}
            Self::Count(count) => *count = [0, 1, 9, 12, u64::MAX][pick(5)],
            Self::Number(number) => {
                *number = [
                    0.0,
                    -1.0,
                    1e-300,
                    99.0,
                    1e30,
                    1e300,
                    f64::NAN,
                    f64::INFINITY,
                ][pick(8)]
            }
            Self::Packed(values) => match pick(3) {
                0 => values.truncate([0, 5, 13][pick(3)]),
                _ => values.fill([i16::MIN, 0, i16::MAX][pick(3)]),
            },
            Self::List(items) if items.is_empty() || pick(6) == 0 => items.truncate(pick(2)),
            Self::List(items) => {
                let index = pick(items.len());
                items[index].spoil(rng);
            }
            Self::Fields(fields) => {
                let index = pick(fields.len());
                fields.values_mut().nth(index).unwrap().spoil(rng);
            }
        }
    }
}

#[test]
fn no_file_with_a_good_checksum_causes_a_panic() {
    let kind = Kind {
        name: "lbol",
        version: 1,
    };
    let (header, body): (_, Node) =
        model_file::decode(&params(4).fit(&SAMPLE).unwrap().model.to_bytes(), kind).unwrap();
    let settings = [Range::default(), Range::new(1e4, 5.0).unwrap()].map(|range| Settings {
        range,
        ..Settings::default()
    });
    let (mut rng, mut loaded) = (ChaCha8Rng::seed_from_u64(2), 0);
    for round in 0..300 {
        let mut body = body.clone();
        body.spoil(&mut rng);
        if let Ok(model) = Model::from_bytes(&model_file::encode(&header, &body)) {
            answers(Arc::new(model), &settings[usize::from(round % 8 == 0)]);
            loaded += 1;
        }
    }
    assert!((50..250).contains(&loaded), "{loaded}");
}

/// `data/version_1.model` was written by the first release, and is never regenerated.
#[test]
fn a_version_1_file_still_opens_and_answers() {
    let model = Arc::new(Model::from_bytes(include_bytes!("data/version_1.model")).unwrap());
    assert_eq!(
        (model.header().version, model.map().som().lattice()),
        (1, Lattice::square(6))
    );
    let sample = quasars(200, [0.9, 2.0]);
    let sources: Vec<_> = sample.iter().map(SimulatedQuasar::source).collect();
    let truth: Vec<f64> = sample.iter().map(|quasar| quasar.true_log_lbol).collect();
    let estimator = Estimator::new(model, &bands(), &Settings::default());
    for &method in Method::ALL {
        let found: Vec<f64> = estimator
            .estimate_all(&sources, method)
            .iter()
            .map(|estimate| estimate.log_lbol)
            .collect();
        let scores = regress::Scores::of(&truth, &found);
        assert!(
            scores.count > 190 && scores.median.abs() < 0.05 && scores.sigma_f < 0.25,
            "{method}: {scores:?}"
        );
    }
}
