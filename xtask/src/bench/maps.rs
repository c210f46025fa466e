//! The map and nearest-neighbour imputation, on simulated SEDs at the sizes of Chen et al. 2025.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use bolometric::{FEATURES, Features, Model, Pattern};
use impute::{KnnParams, MixtureParams};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use som::{Som, SomParams};

use super::harness::{Bench, Row, Timing};
use crate::shell;

const SCRIPT: &str = "maps.py";
const PACKAGES: &[&str] = &["numpy", "scipy"];
const NEIGHBOURS: usize = 100;
/// Table 4's runs of features, and five more that surveys give.
const RUNS: [(usize, usize); 10] = [
    (0, 7),
    (3, 7),
    (4, 7),
    (0, 6),
    (2, 6),
    (2, 8),
    (1, 9),
    (5, 8),
    (0, 9),
    (3, 9),
];

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    let builtin = Model::builtin().map().training_rows().0;
    let mixture = MixtureParams::default().fit(&builtin[..5000])?;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut draw =
        |rows: usize| -> Vec<f64> { (0..rows).flat_map(|_| mixture.sample(&mut rng)).collect() };
    let (training, mut queries) = (
        draw(bench.size(79_163).max(2025)),
        draw(bench.size(633_373)),
    );
    write(&bench.path("training.f64"), &training)?;

    let map = train(bench, &training)?;
    best_cells(bench, &map, &queries)?;
    for row in queries.as_chunks_mut::<FEATURES>().0 {
        let (red, blue) = RUNS[rng.random_range(0..RUNS.len())];
        *row = Pattern {
            red,
            blue,
            xrays: false,
        }
        .keep(row as &Features);
    }
    fill_gaps(bench, &training, &queries)
}

fn train(bench: &mut Bench, rows: &[f64]) -> Result<Som> {
    let (ours, map) = bench.time(|| Ok(SomParams::default().fit(rows, FEATURES)?))?;
    let error = map.quality(rows)?.quantisation_error;
    // Its build script imports NumPy without declaring it.
    shell::python(&["numpy", "setuptools", "wheel"])?;
    shell::python(&["--no-build-isolation", "somoclu"])?;
    for (task, peer, least_ratio) in [("batch", "NumPy batch", 2.0), ("somoclu", "somoclu", 50.0)] {
        let (theirs, answer) = bench.python(SCRIPT, PACKAGES, task)?;
        let their_error = answer["error"].as_f64().context("no quantisation error")?;
        // The NumPy version is the same algorithm, and differs by rounding alone.
        ensure!(
            error <= 1.002 * their_error,
            "our quantisation error {error} is worse than {peer}'s {their_error}"
        );
        let task = format!(
            "train 45 x 45 on {} x 11, error {error:.3}",
            rows.len() / FEATURES
        );
        bench.record(Row::new(task, ours).against(
            format!("{peer}, error {their_error:.3}"),
            theirs,
            least_ratio,
        ));
    }
    Ok(map)
}

fn best_cells(bench: &mut Bench, map: &Som, rows: &[f64]) -> Result<()> {
    write(&bench.path("weights.f64"), &map.weights())?;
    write(&bench.path("queries.f64"), rows)?;
    let (ours, cells) = bench.time(|| Ok(map.predict(rows)?))?;
    for (task, peer) in [("blas", "BLAS, single precision"), ("tree", "cKDTree")] {
        let (theirs, _) = bench.python(SCRIPT, PACKAGES, task)?;
        for ((row, ours), theirs) in rows
            .chunks(FEATURES)
            .zip(&cells)
            .zip(read(&bench.path("answer.f64"), cells.len())?)
        {
            let (ours, theirs) = (
                map.distance(row, ours.context("no best cell")?),
                map.distance(row, theirs as usize),
            );
            ensure!(
                (ours - theirs).abs() < 1e-3,
                "{peer} finds a cell at {theirs}, and we at {ours}"
            );
        }
        bench.record(
            Row::new(format!("best cell for {} rows", cells.len()), ours)
                .against(peer, theirs, 2.0),
        );
    }
    Ok(())
}

fn fill_gaps(bench: &mut Bench, donors: &[f64], rows: &[f64]) -> Result<()> {
    write(&bench.path("queries.f64"), rows)?;
    let fill = || {
        Ok(KnnParams {
            neighbours: NEIGHBOURS,
        }
        .fit(donors, FEATURES)?
        .predict(rows)?)
    };
    let peak_mb = peak_mb_during(fill)?;
    let (ours, filled) = bench.time(fill)?;
    let (theirs, _) = bench.python(SCRIPT, PACKAGES, "impute")?;
    let expected = read(&bench.path("answer.f64"), filled.len())?;
    ensure!(
        filled
            .iter()
            .zip(expected)
            .all(|(ours, theirs)| (ours - theirs).abs() < 1e-9),
        "the filled values differ from cKDTree's"
    );
    let task = format!(
        "fill {} rows of 10 patterns from {} donors, k = {NEIGHBOURS}",
        rows.len() / FEATURES,
        donors.len() / FEATURES
    );
    bench.record(
        Row::new(task, Timing { peak_mb, ..ours })
            .against("a cKDTree for each pattern", theirs, 4.0)
            .within_mb(500.0),
    );
    Ok(())
}

/// This whole process's peak memory while `work` runs, where Linux tells it.
fn peak_mb_during<T>(work: impl Fn() -> Result<T>) -> Result<Option<f64>> {
    let reset = fs::write("/proc/self/clear_refs", "5");
    work()?;
    let status = reset
        .and_then(|()| fs::read_to_string("/proc/self/status"))
        .unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim_end_matches("kB")
            .trim()
            .parse::<f64>()
            .ok()
    });
    Ok(kibibytes.map(|peak| peak * 1024.0 / 1e6))
}

fn write(path: &Path, values: &[f64]) -> Result<()> {
    Ok(fs::write(
        path,
        values
            .iter()
            .flat_map(|value| value.to_ne_bytes())
            .collect::<Vec<_>>(),
    )?)
}

fn read(path: &Path, count: usize) -> Result<Vec<f64>> {
    let values: Vec<f64> = fs::read(path)?
        .as_chunks()
        .0
        .iter()
        .map(|bytes| f64::from_ne_bytes(*bytes))
        .collect();
    ensure!(
        values.len() == count,
        "the peer gave {} values, not {count}",
        values.len()
    );
    Ok(values)
}
