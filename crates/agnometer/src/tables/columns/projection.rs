//! A table's rows with other columns.

use std::{collections::HashSet, sync::Arc};

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{Field, Schema, SchemaRef};
use indexmap::IndexMap;
use rayon::prelude::*;
use spelling::name_key;
use survey::View;

use super::Formula;

enum Source {
    View(View),
    Formula(Formula),
}

/// Columns in order, each copied or computed from an input table.
pub(crate) struct Projection {
    input: SchemaRef,
    columns: IndexMap<String, (Field, Source)>,
}

impl Projection {
    pub(crate) fn none(input: &Schema) -> Self {
        Self {
            input: Arc::new(input.clone()),
            columns: IndexMap::new(),
        }
    }

    pub(crate) fn all(input: &Schema) -> Self {
        let views = input.fields().iter().map(View::stored);
        let columns = views.map(|view| {
            (
                view.field.name().clone(),
                (view.field.clone(), Source::View(view)),
            )
        });
        Self {
            columns: columns.collect(),
            ..Self::none(input)
        }
    }

    /// Adds a column, in the place of any of the same name.
    pub(crate) fn copy(&mut self, view: View) -> Result<(), String> {
        if view.is_dereddened() {
            return Err(format!(
                "`{}` is already corrected for extinction, and under that name it would be corrected again; \
                 keep the survey's own columns instead",
                view.field.name()
            ));
        }
        self.columns.insert(
            view.field.name().clone(),
            (view.field.clone(), Source::View(view)),
        );
        Ok(())
    }

    /// Adds a computed column, in the place of any of the same name in any letter case. A formula
    /// that only names a column keeps its unit.
    pub(crate) fn compute(&mut self, name: &str, formula: Formula) -> table_ops::Result<()> {
        let field = match formula.as_view() {
            Some(view) => view.field.clone(),
            None => Field::new(
                name,
                formula
                    .values(&RecordBatch::new_empty(self.input.clone()))?
                    .data_type()
                    .clone(),
                true,
            ),
        };
        self.compute_as(field.with_name(name), formula);
        Ok(())
    }

    /// As [`Self::compute`], for a formula that is known to give `field`'s type.
    pub(crate) fn compute_as(&mut self, mut field: Field, formula: Formula) {
        field.metadata_mut().remove(catalog_io::keys::REPEATED_NAME);
        let old = self
            .columns
            .keys()
            .find(|old| name_key(old) == name_key(field.name()));
        let key = old
            .filter(|_| !self.columns.contains_key(field.name()))
            .unwrap_or(field.name())
            .clone();
        self.columns.insert(key, (field, Source::Formula(formula)));
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.columns.retain(|_, (field, _)| keep(field.name()));
    }

    /// The input's columns that it reads.
    pub(crate) fn needs(&self) -> HashSet<String> {
        let fields = self.columns.values().flat_map(|(_, source)| match source {
            Source::View(view) => view.fields(),
            Source::Formula(formula) => formula.fields().collect(),
        });
        fields.map(str::to_owned).collect()
    }

    pub(crate) fn schema(&self) -> Schema {
        let fields: Vec<_> = self
            .columns
            .values()
            .map(|(field, _)| field.clone())
            .collect();
        Schema::new_with_metadata(fields, self.input.metadata.clone())
    }

    pub(crate) fn apply(&self, batch: &RecordBatch) -> table_ops::Result<RecordBatch> {
        let sources: Vec<_> = self.columns.values().map(|(_, source)| source).collect();
        let columns = sources.into_par_iter().map(|source| match source {
            Source::View(view) => Ok(view.read(batch)),
            Source::Formula(formula) => formula.values(batch),
        });
        let columns = columns.collect::<table_ops::Result<Vec<ArrayRef>>>()?;
        let options = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
        Ok(RecordBatch::try_new_with_options(
            Arc::new(self.schema()),
            columns,
            &options,
        )?)
    }
}
