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

const COLUMNS: usize = 40;
const BATCH_ROWS: usize = 20_000;

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    let rows = bench.size(1_000_000);
    simulate(bench, rows)?;
    bench.prepare("convert in.fits -o in.csv")?;
    for (file, every, peer, least_ratio) in [
        ("in.fits", 4, "astropy", 2.0),
        ("in.csv", 4, "polars", 0.7),
        ("in.csv", 1, "polars", 0.7),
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
            "read {} of {COLUMNS} columns, {rows} rows of {file}",
            columns.len()
        );
        bench.record(Row::new(task, ours).against(peer, theirs, least_ratio));
    }
    for (from, to) in [
        ("fits", "fits"),
        ("csv", "fits"),
        ("fits", "csv"),
        ("fits", "parquet"),
    ] {
        let ours = bench.agnometer(&format!("convert in.{from} -o out.{to} --overwrite"))?;
        bench.record(Row::new(
            format!("convert {rows} rows, {from} to {to}"),
            ours,
        ));
    }
    Ok(())
}

fn name(column: usize) -> String {
    format!("c{column}")
}

/// An id, a name, a position, and then counts and magnitudes, of which a tenth are missing.
fn simulate(bench: &Bench, rows: usize) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut batch = |first: usize| {
        let rows = first..rows.min(first + BATCH_ROWS);
        let mut column = |column: usize| -> ArrayRef {
            let draws = rows.clone().map(|_| random.random::<f64>());
            let magnitude = |draw: f64| {
                if draw < 0.1 {
                    f64::NAN
                } else {
                    (14e4 + 9e4 * draw).round() / 1e4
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
                    draws.map(|draw| (18e8 * draw - 9e8).round() / 1e7),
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
        &WriteOptions::default(),
    )?;
    for first in (0..rows).step_by(BATCH_ROWS) {
        writer.write(&batch(first)?)?;
    }
    Ok(writer.finish()?)
}
