//! Files of numbered positions, for the checks and benchmarks of `match`.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use arrow_array::{ArrayRef, Float32Array, Float64Array, Int64Array, RecordBatch};
use catalog_io::{Destination, TableWriter, WriteOptions};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

pub(crate) type Position = (f64, f64);

/// Writes each position with its row number in `row_column`, and a magnitude to carry along.
pub(crate) fn write(
    path: &Path,
    row_column: &str,
    mut positions: impl Iterator<Item = Position>,
) -> Result<()> {
    let batch = |first: i64, (ra, dec): (Vec<f64>, Vec<f64>)| {
        let rows = first..first + ra.len() as i64;
        RecordBatch::try_from_iter([
            (
                row_column,
                Arc::new(Int64Array::from_iter_values(rows.clone())) as ArrayRef,
            ),
            ("ra", Arc::new(Float64Array::from(ra))),
            ("dec", Arc::new(Float64Array::from(dec))),
            (
                "mag",
                Arc::new(Float32Array::from_iter_values(
                    rows.map(|row| 15.0 + (row % 700) as f32 / 100.0),
                )),
            ),
        ])
    };
    let options = WriteOptions {
        format: None,
        overwrite: true,
    };
    let mut writer = TableWriter::create(
        &Destination::Path(path.to_owned()),
        batch(0, Default::default())?.schema(),
        &options,
    )?;
    let mut written = 0;
    loop {
        let rows = batch(written, positions.by_ref().take(1 << 18).unzip())?;
        if rows.num_rows() == 0 {
            return Ok(writer.finish()?);
        }
        writer.write(&rows)?;
        written += rows.num_rows() as i64;
    }
}

/// A position drawn evenly from the whole sky.
pub(crate) fn anywhere(rng: &mut impl Rng) -> Position {
    (
        rng.random_range(0.0..360.0),
        rng.random_range(-1.0..1.0f64).asin().to_degrees(),
    )
}

/// A position drawn from a circular Gaussian.
pub(crate) fn around(centre: Position, sigma_arcsec: f64, rng: &mut impl Rng) -> Position {
    let [east, north] = [(); 2].map(|()| sigma_arcsec * rng.sample::<f64, _>(StandardNormal));
    crossmatch::displaced(centre, east, north)
}
