//! An open table with the column-density methods made ready for it.

use std::sync::Arc;

use arrow_array::RecordBatch;
use obscuration::{Estimator, Method, Model, Prior, Settings, silver::Features};
use pipeline::{Job, ResultColumns, Stream};
use status::{Flags, Status};
use survey::Layout;

use super::{
    columns::{Comparison, Obscuration, columns},
    read::AgnColumns,
};

pub(super) struct NhJob<'a> {
    pub(super) stream: Stream,
    pub(super) layout: Layout,
    pub(super) columns: AgnColumns,
    pub(super) model: Arc<Model>,
    /// The model in words.
    pub(super) description: String,
    pub(super) settings: &'a Settings,
    pub(super) prior: Prior,
    pub(super) estimator: Estimator,
    pub(super) method: Method,
    /// Every method, and what gives the spectral curvature, if they are to be compared.
    pub(super) compared: Vec<Estimator>,
    pub(super) curvature: Option<Features>,
}

impl Job for NhJob<'_> {
    type Row = Obscuration;

    fn stream(&self) -> &Stream {
        &self.stream
    }

    fn estimate(&self, batch: &RecordBatch) -> Vec<Obscuration> {
        let agns = self.columns.read(batch);
        let others: Vec<_> = self.compared.iter().map(|by| agns.estimate(by)).collect();
        let comparison = |row: usize| {
            let derived = self.curvature.as_ref()?.derive(agns.catalog.source(row));
            Some(Comparison {
                spectral_curvature: derived.spectral_curvature,
                log_nh: std::array::from_fn(|method| others[method][row].log_nh),
                limits: std::array::from_fn(|method| others[method][row].limit),
                statuses: std::array::from_fn(|method| others[method][row].status()),
            })
        };
        let rows = agns.estimate(&self.estimator).into_iter().enumerate();
        rows.map(|(row, estimate)| Obscuration {
            estimate,
            comparison: comparison(row),
        })
        .collect()
    }

    fn flags(row: &Obscuration) -> Flags<impl Status> {
        row.estimate.flags
    }

    fn columns(&self) -> ResultColumns<Obscuration> {
        columns(self.curvature.is_some())
    }

    fn bad_cells(&self, row: &RecordBatch) -> Vec<String> {
        self.layout.bad_cells(row)
    }

    fn model(&self) -> Option<&str> {
        Some(&self.description)
    }
}
