//! Reading and writing a simulated catalogue of 40 columns, beside astropy and polars.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arrow_array::{
    ArrayRef, Float32Array, Float64Array, Int32Array, Int64Array, RecordBatch, StringArray,
};
use catalog_io::{Destination, ReadOptions, Source, TableReader, TableWriter, WriteOptions};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::harness::{Bench, Row};
use crate::product::Table;

const COLUMNS: usize = 40;
const BATCH_ROWS: usize = 20_000;

/// The longest that writing gzip may take, in units of a plain write.
const MOST_FOR_GZIP: f64 = 3.0;

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    let rows = bench.size(1_000_000);
    for (numbers, is_rounded) in [("rounded", true), ("full-precision", false)] {
        let table = format!("{} rows of {numbers} numbers", report::count(rows));
        simulate(bench, rows, is_rounded)?;
        bench.prepare("convert in.fits -o in.csv --overwrite")?;
        read(bench, &table)?;
        convert(bench, &table)?;
    }
    Ok(())
}

/// We read as the commands do: every row of every column is typed, whichever are selected.
fn read(bench: &mut Bench, table: &str) -> Result<()> {
    for (file, every, peer, least_ratio) in [
        ("in.fits", 4, "astropy", 2.0),
        ("in.csv", 4, "polars", 1.0),
        ("in.csv", 1, "polars", 1.0),
    ] {
        let columns: Vec<_> = (0..COLUMNS).step_by(every).collect();
        let wanted: Vec<_> = columns.iter().copied().map(name).collect();
        let arguments = format!("{file} {}", wanted.join(" "));
        let source = Source::Path(bench.path(file));
        let (ours, batches) = bench.time(|| {
            let mut reader = TableReader::open(&source, &ReadOptions::default())?;
            reader.select(&columns)?;
            Ok(reader.collect::<Result<Vec<_>, _>>()?)
        })?;
        let (theirs, answer) = bench.python("read_table.py", &["astropy", "polars"], &arguments)?;

        let last = batches.iter().flat_map(|batch| {
            catalog_io::numbers(batch.column(batch.num_columns() - 1), None).values
        });
        let sum: f64 = last.filter(|value| !value.is_nan()).sum();
        let their_sum = answer["last_sum"].as_f64().context("no sum")?;
        ensure!(
            (sum / their_sum - 1.0).abs() < 1e-9,
            "{peer} sums the last column to {their_sum}, we to {sum}"
        );
        let task = format!(
            "read {} of {COLUMNS} columns of {file}, {table}",
            columns.len()
        );
        bench.record(Row::new(task, ours).against(peer, theirs, least_ratio));
    }
    Ok(())
}

fn convert(bench: &mut Bench, table: &str) -> Result<()> {
    let timed = |bench: &Bench, from: &str, to: &str| -> Result<_> {
        let ours = bench.agnometer(&format!("convert in.{from} -o out.{to} --overwrite"))?;
        let megabytes = bench.path(&format!("out.{to}")).metadata()?.len() as f64 / 1e6;
        let task = format!("convert {table}, {from} to {megabytes:.0} MB of {to}");
        Ok((Row::new(task, ours), ours))
    };
    for plain in ["fits", "csv"] {
        let (row, timing) = timed(bench, "fits", plain)?;
        bench.record(row);
        let (gzipped, _) = timed(bench, "fits", &format!("{plain}.gz"))?;
        bench.record(gzipped.within_seconds(MOST_FOR_GZIP * timing.seconds));
    }
    for (from, to) in [("fits", "parquet"), ("csv", "fits")] {
        let (row, _) = timed(bench, from, to)?;
        bench.record(row);
    }
    let (row, _) = timed(bench, "csv", "csv")?;
    let (theirs, _) = bench.python("copy_csv.py", &["polars"], "in.csv theirs.csv")?;
    let read = |name| Table::read(&bench.path(name)).map(|table| table.0);
    ensure!(
        read("out.csv")? == read("theirs.csv")?,
        "polars wrote other values"
    );
    bench.record(row.beside("polars", theirs));
    Ok(())
}

fn name(column: usize) -> String {
    format!("c{column}")
}

/// An id, a name, a position, and then counts and magnitudes, of which a tenth are missing.
fn simulate(bench: &Bench, rows: usize, is_rounded: bool) -> Result<()> {
    let round = |value: f64| if is_rounded { value.round() } else { value };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut batch = |first: usize| {
        let rows = first..rows.min(first + BATCH_ROWS);
        let mut column = |column: usize| -> ArrayRef {
            let draws = rows.clone().map(|_| random.random::<f64>());
            let magnitude = |draw: f64| {
                if draw < 0.1 {
                    f64::NAN
                } else {
                    round(14e4 + 9e4 * draw) / 1e4
                }
            };
            match column {
                0 => Arc::new(Int64Array::from_iter_values(
                    rows.clone()
                        .map(|row| 1_237_653_651_835_781_245 + row as i64),
                )),
                1 => Arc::new(StringArray::from_iter_values(
                    rows.clone().map(|row| format!("J{row:08}")),
                )),
                2 | 3 => Arc::new(Float64Array::from_iter_values(
                    draws.map(|draw| round(18e8 * draw - 9e8) / 1e7),
                )),
                _ if column % 6 == 4 => Arc::new(Int32Array::from_iter_values(
                    draws.map(|draw| (5e3 * draw) as i32),
                )),
                _ if column % 2 == 1 => Arc::new(Float32Array::from_iter_values(
                    draws.map(|draw| magnitude(draw) as f32),
                )),
                _ => Arc::new(Float64Array::from_iter_values(draws.map(magnitude))),
            }
        };
        RecordBatch::try_from_iter((0..COLUMNS).map(|index| (name(index), column(index))))
    };
    let destination = Destination::Path(bench.path("in.fits"));
    let mut writer = TableWriter::create(
        &destination,
        batch(rows)?.schema(),
        &WriteOptions {
            overwrite: true,
            ..WriteOptions::default()
        },
    )?;
    for first in (0..rows).step_by(BATCH_ROWS) {
        writer.write(&batch(first)?)?;
    }
    Ok(writer.finish()?)
}
