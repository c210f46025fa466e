//! What the `simulate` commands share: writing a catalogue with known answers.

use arrow_schema::Schema;
use pipeline::{
    Checker, Context, Mistake, Output, OutputOptions, Result, ResultColumns, Summary, refuse,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const MAX_ROWS: u64 = 10_000_000_000;
const BATCH_ROWS: u64 = 1 << 15;

/// The options of every simulator.
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct CatalogueOptions {
    /// How many sources
    #[arg(short, long, default_value_t = 1000)]
    n: u64,
    /// The same seed gives the same sources
    #[arg(long, default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
}

pipeline::default_from_flags!(CatalogueOptions);

/// A simulated source, with its row from 1.
pub(crate) struct Simulated<T> {
    pub(crate) id: i64,
    pub(crate) source: T,
}

/// A checked catalogue to be simulated.
pub(crate) struct Catalogue {
    rows: u64,
    pub(crate) seed: u64,
    output: Output,
}

impl CatalogueOptions {
    pub(crate) fn check(&self, checker: &mut Checker) -> Result<Catalogue, Mistake> {
        if self.n > MAX_ROWS {
            refuse!("n", "at most {MAX_ROWS} sources can be made");
        }
        Ok(Catalogue {
            rows: self.n,
            seed: self.seed.into(),
            output: checker.output(&self.output, None)?,
        })
    }
}

impl Catalogue {
    /// Writes the sources that `make` gives for the numbers from 0.
    pub(crate) fn write<T: Send + Sync>(
        &self,
        context: &Context,
        summary: &mut Summary,
        columns: &ResultColumns<Simulated<T>>,
        make: impl Fn(u64) -> T + Sync,
    ) -> Result<()> {
        let mut sink = context.create(
            &self.output,
            Schema::new_with_metadata(columns.fields().to_vec(), header()),
            None,
        )?;
        context.observer.start(&context.title, Some(self.rows));
        for start in (0..self.rows).step_by(BATCH_ROWS as usize) {
            let rows: Vec<_> = (start..self.rows.min(start + BATCH_ROWS))
                .into_par_iter()
                .map(|number| Simulated {
                    id: number as i64 + 1,
                    source: make(number),
                })
                .collect();
            sink.write_rows(columns, &rows)?;
            context.observer.advance(rows.len() as u64);
        }
        summary.rows_out = Some(sink.finish()?);
        Ok(())
    }
}

/// The header of every simulated file.
pub(crate) fn header() -> std::collections::HashMap<String, String> {
    [("ORIGIN".to_owned(), "simulated by agnometer".to_owned())].into()
}
