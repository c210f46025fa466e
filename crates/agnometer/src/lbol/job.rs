//! An open table with the luminosity methods made ready for it.

use std::sync::Arc;

use arrow_array::RecordBatch;
use bolometric::{Estimate, Estimator, Method, Model, Settings, Source};
use pipeline::{Job, ResultColumns, Stream, TASK_ROWS};
use status::{Flags, Status};
use survey::Layout;

use super::{
    columns::{Luminosity, columns},
    read::QuasarColumns,
};

/// The map's search for neighbours gains from many rows, since similar ones read the same donors.
const MAP_TASK_ROWS: usize = 1 << 16;

pub(super) struct LbolJob<'a> {
    pub(super) stream: Stream,
    pub(super) layout: Layout,
    pub(super) columns: QuasarColumns,
    pub(super) model: Arc<Model>,
    /// The model in words.
    pub(super) description: String,
    pub(super) settings: &'a Settings,
    pub(super) estimator: Estimator,
    pub(super) method: Method,
    pub(super) compared: &'static [Method],
    /// Whether one of the methods is the self-organising map.
    pub(super) with_map: bool,
}

impl Job for LbolJob<'_> {
    type Row = Luminosity;

    fn stream(&self) -> &Stream {
        &self.stream
    }

    fn estimate(&self, batch: &RecordBatch) -> Vec<Luminosity> {
        let quasars = self.columns.read(batch);
        let rows: Vec<_> = quasars.sources().collect();
        let sources: Vec<Source> = rows.iter().flatten().copied().collect();
        let by = |method| {
            let mut estimates = self.estimator.estimate_all(&sources, method).into_iter();
            rows.iter().filter_map(move |row| match row {
                Ok(_) => estimates.next(),
                Err(flags) => Some(Estimate::missing(*flags)),
            })
        };
        let alone = |estimate, parts| Luminosity {
            estimate,
            parts,
            compared: Vec::new(),
        };
        let mut results: Vec<_> = if self.method == Method::Decompose {
            let mut answers = self.estimator.decompose_all(&sources).into_iter();
            let result = |row: &Result<_, Flags<_>>| match row {
                Ok(_) => answers
                    .next()
                    .map(|it| alone(it.estimate, Some(it.parts.into()))),
                Err(flags) => Some(alone(Estimate::missing(*flags), None)),
            };
            rows.iter().filter_map(result).collect()
        } else {
            by(self.method).map(|it| alone(it, None)).collect()
        };
        for &method in self.compared {
            let mut others = (method != self.method)
                .then(|| by(method))
                .into_iter()
                .flatten();
            for Luminosity {
                estimate, compared, ..
            } in &mut results
            {
                let other = others.next().unwrap_or(*estimate);
                estimate.som_cell = estimate.som_cell.or(other.som_cell);
                compared.push(other.log_lbol);
            }
        }
        results
    }

    fn flags(row: &Luminosity) -> Flags<impl Status> {
        row.estimate.flags
    }

    fn columns(&self) -> ResultColumns<Luminosity> {
        columns(self.method, self.compared, &self.columns, self.with_map)
    }

    fn bad_cells(&self, row: &RecordBatch) -> Vec<String> {
        self.layout.bad_cells(row)
    }

    fn model(&self) -> Option<&str> {
        Some(&self.description)
    }

    fn task_rows(&self) -> usize {
        if self.with_map {
            MAP_TASK_ROWS
        } else {
            TASK_ROWS
        }
    }
}
