//! `match` against STILTS, against published counterparts, and on fields whose true pairs are known.

use std::{path::Path, process::Command};

use anyhow::{Context, Result};
use crossmatch::{Find, Params, Positions, Probability, crossmatch, separation_arcsec};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use report::{Figure, Layer, Panel};
use toml::toml;

use super::{Finding, Origin, Study};
use crate::{
    positions::{self, Position},
    product::{self, Table},
    shell, stilts,
};

const STRIPE82X: &str = "quasars/s82x_ananna17_z_lt_1.fits";
const TIMLIN: &str = "quasars/s82_sdss_spitzer_timlin18.fits";

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Matching (section 2)");
    if Command::new("stilts").arg("-version").output().is_ok() {
        against_stilts(study)?;
    } else {
        study.unavailable(
            "The comparison with STILTS",
            "It needs the `stilts` program.",
        );
    }
    match study.data().map(Path::to_owned) {
        Some(data) => published_counterparts(study, &data)?,
        None => study.unavailable("The Stripe 82X counterparts", "They need the real files."),
    }
    calibration(study)
}

fn matched(left: &Path, right: &Path, mut options: toml::Table) -> Result<Table> {
    options.extend(
        [("left", left), ("right", right)]
            .map(|(key, path)| (key.to_owned(), path.to_string_lossy().as_ref().into())),
    );
    product::run("match", options, &[])?
        .0
        .context("match makes a table")
}

fn read_positions(table: &Table, [ra, dec]: [&str; 2]) -> Result<Vec<Position>> {
    let keep = vec![format!("x = {ra}"), format!("y = {dec}")];
    let table = table.through("select", toml! { keep = keep })?;
    Ok(table
        .numbers("x")?
        .into_iter()
        .zip(table.numbers("y")?)
        .collect())
}

fn against_stilts(study: &mut Study) -> Result<()> {
    if let Some(data) = study.data().map(Path::to_owned) {
        let read = |file: &str, columns| read_positions(&Table::read(&data.join(file))?, columns);
        let usual = |file| read(file, ["ra", "dec"]);
        let (xrays, timlin, dr5q) = (
            read(STRIPE82X, ["XRAY_RA", "XRAY_DEC"])?,
            usual(TIMLIN)?,
            usual("quasars/dr5q_schneider07.tab.gz")?,
        );
        let (rosat, bat) = (usual("agn/rosat_1rxs_bsc.csv")?, usual("agn/bat105.txt")?);
        for (what, left, right, radius) in [
            ("Stripe 82X x Timlin", &xrays, &timlin, 7.0),
            ("Stripe 82X x DR5Q", &xrays, &dr5q, 7.0),
            ("DR5Q x Timlin", &dr5q, &timlin, 1.0),
            ("DR5Q x Timlin", &dr5q, &timlin, 120.0),
            ("ROSAT x BAT", &rosat, &bat, 60.0),
            ("ROSAT x BAT", &rosat, &bat, 1800.0),
        ] {
            compare(study, what, [left, right], radius, Origin::Real)?;
        }
    }
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let mut field = |rows: usize| -> Vec<Position> {
        (0..rows)
            .map(|row| positions::around([(0.0, 0.0), (0.0, 90.0)][row % 2], 60.0, rng))
            .collect()
    };
    let (few, many) = (field(12_000), field(20_000));
    compare(
        study,
        "crowded fields on RA 0 and the pole",
        [&few, &many],
        2.0,
        Origin::Simulated,
    )?;
    compare(
        study,
        "the same, longer table first",
        [&many, &few],
        2.0,
        Origin::Simulated,
    )
}

/// Records how many pairs one program has and the other lacks, over all four modes.
fn compare(
    study: &mut Study,
    what: &str,
    [left, right]: [&[Position]; 2],
    radius_arcsec: f64,
    origin: Origin,
) -> Result<()> {
    let paths = ["left.fits", "right.fits", "stilts.fits"].map(|name| study.scratch(name));
    positions::write(&paths[0], "left_row", left.iter().copied())?;
    positions::write(&paths[1], "right_row", right.iter().copied())?;
    let names = paths.each_ref().map(|path| path.to_string_lossy());
    let (mut compared, mut different) = (0, 0);
    for find in ["all", "best", "best1", "best2"] {
        shell::output(Command::new("stilts").args(stilts::match_arguments(
            names.each_ref().map(|name| &**name),
            radius_arcsec,
            find,
        )))?;
        let radius = format!("{radius_arcsec}arcsec");
        let ours = stilts::pairs(&matched(
            &paths[0],
            &paths[1],
            toml! { radius = radius find = find },
        )?)?;
        let theirs = stilts::pairs(&Table::read(&paths[2])?)?;
        compared += theirs.len();
        different += ours.symmetric_difference(&theirs).count();
    }
    let what =
        format!("Pairs that differ from STILTS's in four modes: {what}, {radius_arcsec} arcsec");
    study.record(
        Finding::new(what, different as f64, compared, origin)
            .expect(..=0.0)
            .decimals(0),
    );
    Ok(())
}

fn published_counterparts(study: &mut Study, data: &Path) -> Result<()> {
    let options = toml! { radius = "7arcsec" find = "best1" left_position = "XRAY_RA,XRAY_DEC" take = ["x = ra", "y = dec"] };
    let table = matched(&data.join(STRIPE82X), &data.join(TIMLIN), options)?;
    let places = read_positions(&table, ["CTP_RA", "CTP_DEC"])?
        .into_iter()
        .zip(read_positions(&table, ["x", "y"])?);
    let same = places
        .filter(|&(published, ours)| separation_arcsec(published, ours) <= 1.0)
        .count();
    let what = "Stripe 82X matches within 7 arcsec that are the published counterpart";
    study.record(
        Finding::new(
            what,
            same as f64 / table.rows() as f64,
            table.rows(),
            Origin::Real,
        )
        .expect(0.98..),
    );
    Ok(())
}

/// X-ray positions with errors of 1 to 6 arcsec, in fields of 5,000 to 160,000 sources a square degree.
fn calibration(study: &mut Study) -> Result<()> {
    const SHARE: f64 = 0.75;
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    let (mut xrays, mut errors, mut optical, mut truth) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for field in 0..24 {
        let anywhere = |rng: &mut ChaCha8Rng, margin: f64| {
            (
                2.0 * f64::from(field) + rng.random_range(margin..1.0 - margin),
                rng.random_range(margin..1.0 - margin),
            )
        };
        optical.extend((0..5000 << (field % 6)).map(|_| anywhere(rng, 0.0)));
        for _ in 0..1000 {
            let (source, error) = (anywhere(rng, 0.01), rng.random_range(1.0..6.0));
            xrays.push(positions::around(source, error, rng));
            errors.push(error);
            truth.push(rng.random_bool(SHARE).then(|| {
                optical.push(source);
                optical.len() as u64 - 1
            }));
        }
    }
    let [left, right]: [(Vec<f64>, Vec<f64>); 2] =
        [xrays, optical].map(|all| all.into_iter().unzip());
    let params = Params::within_arcsec(25.0)
        .find(Find::All)
        .probability(Probability::default());
    let matches = crossmatch(
        Positions::new(&left.0, &left.1).with_errors(&errors),
        Positions::new(&right.0, &right.1),
        &params,
    )?;

    // In each tenth of probability: pairs, the sum of their probabilities, and the true ones.
    let mut bins = [[0.0; 3]; 10];
    for (pair, &p) in matches
        .pairs
        .iter()
        .zip(matches.probabilities.iter().flatten())
    {
        let bin = &mut bins[((10.0 * p) as usize).min(9)];
        *bin = [
            bin[0] + 1.0,
            bin[1] + p,
            bin[2] + f64::from(truth[pair.left as usize] == Some(pair.right)),
        ];
    }
    let curve = bins.map(|[pairs, stated, real]| [stated / pairs, real / pairs]);
    let worst = curve
        .iter()
        .map(|[stated, real]| (stated - real).abs())
        .fold(0.0, f64::max);
    let what = "Largest gap between stated probability and share of true pairs, over ten bins";
    study.record(Finding::new(what, worst, matches.pairs.len(), Origin::Simulated).expect(..=0.04));
    let fitted = matches.summary.counterpart_share.unwrap_or(f64::NAN);
    study.record(
        Finding::new(
            "Fitted share with a counterpart, of a true 0.75",
            fitted,
            truth.len(),
            Origin::Simulated,
        )
        .expect(SHARE - 0.02..=SHARE + 0.02),
    );
    let panel = Panel::new("stated probability", "share of true pairs")
        .with(Layer::diagonal(0.0).dashed())
        .with(Layer::points(curve));
    study.figure(
        Figure::new(
            "counterpart-calibration",
            "Counterpart probabilities in simulated crowded fields.",
        )
        .panel(panel),
    );
    Ok(())
}
