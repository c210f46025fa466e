//! Matching within 1 arcsec, against scipy's cKDTree in memory and STILTS from file to file.

use anyhow::{Result, ensure};
use crossmatch::{Find, Params, Positions, crossmatch};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::harness::{Bench, Row, Timing};
use crate::{
    positions::{self, Position},
    product::Table,
    stilts,
};

const COMMAND: &str = "match left.fits right.fits --radius 1arcsec -o ours.fits --overwrite";
const MEMORY_MB: f64 = 500.0;

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    let [left, right] = [1_000_000, 10_000_000].map(|rows| bench.size(rows));
    let mut uniform: Option<[Timing; 2]> = None;
    for (sky, clustered) in [("uniform", false), ("clustered", true)] {
        write_catalogues(bench, left, right, clustered)?;
        let task = format!("{left} x {right}, {sky} sky");
        let timings = [in_memory(bench, &task)?, between_files(bench, &task)?];
        let seconds = uniform.map(|timings| timings.map(|timing| 2.0 * timing.seconds));
        uniform.get_or_insert([timings[0].0, timings[1].0]);
        for (index, (_, row)) in timings.into_iter().enumerate() {
            bench.record(if let Some(seconds) = seconds {
                row.within_seconds(seconds[index])
            } else {
                row
            });
        }
    }

    write_catalogues(bench, left, 10 * right, false)?;
    let row = Row::new(
        format!("{left} x {}, FITS to FITS", 10 * right),
        bench.agnometer(COMMAND)?,
    );
    bench.record(
        row.within_seconds(12.0 * uniform.map_or(0.0, |[_, files]| files.seconds))
            .within_mb(MEMORY_MB),
    );

    write_catalogues(bench, 1_000, 10_000, false)?;
    let (_, row) = between_files(bench, "1000 x 10000")?;
    bench.record(row);
    Ok(())
}

/// Half of the left rows have a counterpart, at a random place in the right file. A clustered sky
/// has every source in one of 200 Gaussian clumps of 0.2 degrees, 2,000 times the uniform density.
fn write_catalogues(
    bench: &Bench,
    left_rows: usize,
    right_rows: usize,
    clustered: bool,
) -> Result<()> {
    let rng = &mut ChaCha8Rng::seed_from_u64(6);
    let clumps: Vec<Position> = (0..200).map(|_| positions::anywhere(rng)).collect();
    let draw = |rng: &mut ChaCha8Rng| match clustered {
        true => positions::around(clumps[rng.random_range(0..clumps.len())], 720.0, rng),
        false => positions::anywhere(rng),
    };
    let left: Vec<Position> = (0..left_rows).map(|_| draw(rng)).collect();
    positions::write(&bench.path("left.fits"), "left_row", left.iter().copied())?;
    let mut counterparts: Vec<Position> = left.into_iter().step_by(2).collect();
    let right = (1..=right_rows)
        .rev()
        .map(|remaining| match rng.random_range(0..remaining) {
            index if index < counterparts.len() => {
                positions::around(counterparts.swap_remove(index), 0.2, rng)
            }
            _ => draw(rng),
        });
    positions::write(&bench.path("right.fits"), "right_row", right)
}

fn in_memory(bench: &Bench, task: &str) -> Result<(Timing, Row)> {
    let read = |name| -> Result<_> {
        let table = Table::read(&bench.path(name))?;
        Ok((table.numbers("ra")?, table.numbers("dec")?))
    };
    let (left, right) = (read("left.fits")?, read("right.fits")?);
    let params = Params::within_arcsec(1.0).find(Find::BestPerLeft);
    let (ours, matches) = bench.time(|| {
        Ok(crossmatch(
            Positions::new(&left.0, &left.1),
            Positions::new(&right.0, &right.1),
            &params,
        )?)
    })?;
    let (theirs, answer) = bench.python(
        "ckdtree_match.py",
        &["numpy", "scipy", "astropy"],
        "left.fits right.fits 1",
    )?;
    let row_sum: u64 = matches.pairs.iter().map(|pair| pair.right).sum();
    ensure!(
        answer["pairs"] == matches.pairs.len() && answer["row_sum"] == row_sum,
        "cKDTree found other pairs: {answer}"
    );
    let peer = format!(
        "cKDTree, tuned and presorted ({:.2} s of it in the tree)",
        answer["tree_seconds"].as_f64().unwrap_or(f64::NAN)
    );
    Ok((
        ours,
        Row::new(format!("{task}, in memory"), ours).against(peer, theirs, 4.0),
    ))
}

fn between_files(bench: &Bench, task: &str) -> Result<(Timing, Row)> {
    let ours = bench.agnometer(COMMAND)?;
    let (theirs, _) = bench.program(
        "stilts",
        stilts::match_arguments(["left.fits", "right.fits", "theirs.fits"], 1.0, "best"),
    )?;
    let pairs = |name| stilts::pairs(&Table::read(&bench.path(name))?);
    ensure!(
        pairs("ours.fits")? == pairs("theirs.fits")?,
        "STILTS found other pairs"
    );
    Ok((
        ours,
        Row::new(format!("{task}, FITS to FITS"), ours)
            .against("STILTS tmatch2", theirs, 10.0)
            .within_mb(MEMORY_MB),
    ))
}
