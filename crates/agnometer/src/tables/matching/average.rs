//! The mean of the bands that both tables of a match measure.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch};
use arrow_schema::{Field, Schema, SchemaRef};
use pipeline::{Blame, Result, Stream, with_schema};
use sed::Photometry;
use survey::BandColumn;
use table_ops::{Measurement, weighted_mean};

use super::clashes::RightColumns;
use crate::common;

/// Each shared band's mean goes in the left table's system under our names, which outrank a
/// survey's. It replaces left columns of those names; the right table's stay, with their suffix.
pub(super) struct Averages {
    left_schema: SchemaRef,
    right_schema: SchemaRef,
    bands: Vec<[BandColumn; 2]>,
    /// Value, error and limit of each band in turn.
    fields: Vec<Field>,
}

impl Averages {
    pub(super) fn new(left: &Stream, right: &RightColumns) -> Result<Self> {
        let layout = common::layout(left)?;
        let (mut bands, mut fields) = (Vec::new(), Vec::new());
        for stem in &right.shared_bands {
            let band = |layout: &survey::Layout| BandColumn::new(layout.named(stem)?, &[]);
            let pair = [band(&layout), band(&right.own_layout)];
            let [own, other] = pair.map(|band| band.in_data(left));
            let pair = [own?, other?];
            let view = |layout: &survey::Layout| layout.view(&pair[0].column.name()).in_data(left);
            let value = view(&layout)?;
            let mapped = left
                .mapping
                .columns
                .iter()
                .any(|(ours, _)| spelling::name_key(ours).starts_with(stem));
            if mapped || value.is_dereddened() || view(&right.own_layout)?.is_dereddened() {
                return Err(left.blame(format!(
                    "{stem} cannot be averaged while it is mapped or already corrected for extinction; \
                     first put it under our names with `select`"
                )));
            }
            fields.extend(
                [
                    pair[0].column.name(),
                    format!("{stem}_err"),
                    format!("{stem}_limit"),
                ]
                .map(|name| value.field.clone().with_name(name)),
            );
            bands.push(pair);
        }
        Ok(Self {
            left_schema: left.schema.clone(),
            right_schema: right.own_schema.clone(),
            bands,
            fields,
        })
    }

    pub(super) fn schema(&self, joined: &Schema) -> SchemaRef {
        let mut all = joined.fields().to_vec();
        self.place(joined, &mut all, self.fields.iter().cloned().map(Arc::new));
        Arc::new(Schema::new_with_metadata(all, joined.metadata.clone()))
    }

    pub(super) fn apply(&self, joined: &RecordBatch, schema: &SchemaRef) -> RecordBatch {
        let none = joined.project(&[]).unwrap_or_else(|_| joined.clone());
        let half = |schema: &SchemaRef, first: usize| {
            let nullable: Vec<_> = schema
                .fields()
                .iter()
                .map(|field| field.as_ref().clone().with_nullable(true))
                .collect();
            with_schema(
                &Arc::new(Schema::new(nullable)),
                &none,
                joined.columns()[first..][..schema.fields().len()].to_vec(),
            )
        };
        let (left, right) = (
            half(&self.left_schema, 0),
            half(&self.right_schema, self.left_schema.fields().len()),
        );
        let means = self.bands.iter().flat_map(|[own, other]| {
            let rows = own.fluxes(&left).into_iter().zip(other.fluxes(&right));
            let rows: Vec<_> = rows.map(|(a, b)| own.written(&mean(a, b))).collect();
            [0, 1, 2].map(|part| {
                Arc::new(Float64Array::from_iter_values(
                    rows.iter().map(|row| row[part]),
                )) as ArrayRef
            })
        });
        let mut columns = joined.columns().to_vec();
        self.place(joined.schema_ref(), &mut columns, means);
        with_schema(schema, &none, columns)
    }

    /// Puts what belongs to each of the means in the place of the column of its name, or at the end.
    fn place<T>(&self, joined: &Schema, all: &mut Vec<T>, means: impl Iterator<Item = T>) {
        for (field, mean) in self.fields.iter().zip(means) {
            match joined
                .fields()
                .iter()
                .position(|old| old.name().eq_ignore_ascii_case(field.name()))
            {
                Some(index) => all[index] = mean,
                None => all.push(mean),
            }
        }
    }
}

/// Without a measurement on either side, the deeper limit stays.
fn mean(a: Photometry, b: Photometry) -> Photometry {
    let [first, second] = [a, b].map(|flux| Measurement {
        value: flux.flux_jy,
        error: flux.error_jy,
    });
    let Measurement { value, error } = weighted_mean(first, second);
    Photometry {
        flux_jy: value,
        error_jy: error,
        limit_jy: if value.is_nan() {
            a.limit_jy.min(b.limit_jy)
        } else {
            f64::NAN
        },
    }
}
