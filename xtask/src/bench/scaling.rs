//! Every command at one row, at a usual size and at ten times that, and on one thread and two.

use anyhow::{Result, ensure};

use super::harness::{Bench, Row};

/// Growth at ten times the size that still counts as linear: caches and sorting add a little.
const MOST_GROWTH: f64 = 14.0;

const QUASARS: usize = 100_000;

/// What is timed, and its arguments on `quasars.*` and `agn.fits`. Each writes the file after `-o`.
const JOBS: &[(&str, &str)] = &[
    ("simulate quasars", "simulate quasars -n {n} -o out.fits"),
    ("simulate agn", "simulate agn -n {n} -o out.fits"),
    ("lbol", "lbol quasars.fits --method posterior -o out.fits"),
    (
        "lbol, CSV to CSV",
        "lbol quasars.csv --method posterior -o out.csv",
    ),
    (
        "lbol, gzipped CSV to Parquet",
        "lbol quasars.csv.gz --method posterior -o out.parquet",
    ),
    (
        "lbol --method som",
        "lbol quasars.fits --method som -o out.fits",
    ),
    ("lbol --compare", "lbol quasars.fits --compare -o out.fits"),
    (
        "lbol --report",
        "lbol quasars.fits --method posterior --report out.html -o out.fits",
    ),
    ("nh", "nh agn.fits -o out.fits"),
    (
        "nh --compare --report",
        "nh agn.fits --compare --report out.html -o out.fits",
    ),
    (
        "match",
        "match quasars.fits agn.fits --radius 30arcsec -o out.fits",
    ),
    (
        "select",
        "select quasars.fits --where redshift<2 -o out.fits",
    ),
    ("unique", "unique quasars.fits --by id -o out.fits"),
    ("convert to VOTable", "convert quasars.fits -o out.vot"),
];

/// Inputs unlike those that the code was tuned on.
const ODD_SHAPES: &[(&str, &str)] = &[
    (
        "lbol, half of the bands missing at random",
        "lbol patterns.fits --method posterior -o out.fits",
    ),
    (
        "the same with --method som",
        "lbol patterns.fits --method som -o out.fits",
    ),
    (
        "lbol, 647 columns",
        "lbol wide.fits --method posterior -o out.fits",
    ),
    (
        "lbol, Parquet to gzipped FITS",
        "lbol quasars.parquet --method posterior -o out.fits.gz",
    ),
];
const REAL_ROWS: (&str, &str) = (
    "lbol, copies of real DR16Q rows",
    "lbol real.fits --method posterior -o out.fits",
);

/// Training needs more than one row, and samples are smaller than catalogues.
const TRAINING: &[(&str, &str)] = &[
    ("train lbol", "train lbol quasars.fits -o out.model"),
    ("train nh", "train nh agn.fits -o out.model"),
];

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    let usual = bench.size(QUASARS);
    prepare(bench, 1)?;
    for (name, arguments) in JOBS {
        let one = bench.agnometer(&command(arguments, 1))?;
        bench.record(Row::new(format!("`{name}`, 1 row"), one).within_seconds(0.1));
    }
    tenfold(bench, JOBS, usual, prepare)?;
    let real = bench.data().map(|_| REAL_ROWS);
    let odd: Vec<_> = ODD_SHAPES.iter().copied().chain(real).collect();
    tenfold(bench, &odd, (usual / 2).max(1), prepare_odd_shapes)?;
    tenfold(bench, TRAINING, (usual / 20).max(500), prepare)
}

fn tenfold(
    bench: &mut Bench,
    jobs: &[(&str, &str)],
    rows: usize,
    prepare: fn(&Bench, usize) -> Result<()>,
) -> Result<()> {
    prepare(bench, rows)?;
    let mut usual = Vec::new();
    for (name, arguments) in jobs {
        let output = bench.path(arguments.rsplit(' ').next().unwrap_or_default());
        bench.prepare(&format!("{} --threads 1", command(arguments, rows)))?;
        let alone = std::fs::read(&output)?;
        usual.push(bench.agnometer(&format!("{} --threads 2", command(arguments, rows)))?);
        ensure!(
            alone == std::fs::read(&output)?,
            "{name} writes other bytes on two threads than on one"
        );
    }
    prepare(bench, 10 * rows)?;
    for ((name, arguments), usual) in jobs.iter().zip(usual) {
        let large = bench.agnometer(&format!("{} --threads 2", command(arguments, 10 * rows)))?;
        bench.record(Row::new(
            format!("`{name}`, {} rows", report::count(rows)),
            usual,
        ));
        bench.record(
            Row::new(
                format!("`{name}`, {} rows", report::count(10 * rows)),
                large,
            )
            .within_seconds(MOST_GROWTH * usual.seconds),
        );
    }
    Ok(())
}

fn command(arguments: &str, rows: usize) -> String {
    format!(
        "{} --overwrite",
        arguments.replace("{n}", &rows.to_string())
    )
}

fn prepare(bench: &Bench, rows: usize) -> Result<()> {
    let inputs = [
        "simulate quasars -n {n} --seed 7 -o quasars.fits",
        "simulate agn -n {n} --seed 7 -o agn.fits",
        "convert quasars.fits -o quasars.csv",
        "convert quasars.fits -o quasars.csv.gz",
    ];
    inputs
        .iter()
        .try_for_each(|arguments| bench.prepare(&command(arguments, rows)))
}

fn prepare_odd_shapes(bench: &Bench, rows: usize) -> Result<()> {
    bench.prepare(&command(
        "simulate quasars -n {n} --seed 8 -o quasars.fits",
        rows,
    ))?;
    bench.prepare(&command("convert quasars.fits -o quasars.parquet", rows))?;
    let mut arguments = "quasars.fits".to_owned();
    if let Some(data) = bench.data() {
        std::fs::write(
            bench.path("dr16q.fits"),
            std::fs::read(data.join("quasars/dr16q_13rows.fits"))?,
        )?;
        arguments += " dr16q.fits";
    }
    bench
        .python("odd_tables.py", &["astropy", "numpy"], &arguments)
        .map(drop)
}
