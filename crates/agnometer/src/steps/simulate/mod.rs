//! `simulate`: catalogues with known answers.

pub(super) mod agn;
pub(super) mod quasars;
pub(super) mod surveys;

use arrow_schema::Schema;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use survey::ResultColumns;

use crate::{
    Mistake, Result, Summary,
    check::Checker,
    context::Context,
    tables::{Output, OutputOptions},
};

const MAX_ROWS: u64 = 10_000_000_000;
const BATCH_ROWS: u64 = 1 << 15;

/// The options of every simulator.
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
struct CatalogueOptions {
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

impl Default for CatalogueOptions {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

/// A checked catalogue to be simulated.
struct Catalogue {
    rows: u64,
    seed: u64,
    output: Output,
}

impl CatalogueOptions {
    fn check(&self, checker: &mut Checker) -> Result<Catalogue, Mistake> {
        if self.n > MAX_ROWS {
            return Err(Mistake::new(
                "n",
                format!("at most {MAX_ROWS} sources can be made"),
            ));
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
    fn write<T: Send + Sync>(
        &self,
        context: &Context,
        columns: &ResultColumns<T>,
        make: impl Fn(u64) -> T + Sync,
    ) -> Result<Summary> {
        let mut sink = context.create(
            &self.output,
            Schema::new_with_metadata(columns.fields().to_vec(), header()),
            None,
        )?;
        context.observer.start(&context.title(), Some(self.rows));
        for start in (0..self.rows).step_by(BATCH_ROWS as usize) {
            let rows: Vec<T> = (start..self.rows.min(start + BATCH_ROWS))
                .into_par_iter()
                .map(&make)
                .collect();
            sink.write_rows(columns, &rows)?;
            context.observer.advance(rows.len() as u64);
        }
        Ok(Summary {
            rows_out: Some(sink.finish()?),
            ..Summary::default()
        })
    }
}

/// The header of every simulated file.
fn header() -> std::collections::HashMap<String, String> {
    [("ORIGIN".to_owned(), "simulated by agnometer".to_owned())].into()
}
