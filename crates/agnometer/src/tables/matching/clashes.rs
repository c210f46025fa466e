//! The right table's columns, named so that the joined table is read as its halves were.
//!
//! Names give columns their meaning, and a join mixes two tables' names. A right `redshift` must
//! not displace the left `z`, nor a 2MASS `Hmag` be taken for UKIDSS's. So the joined header is read
//! as any later step would read it, and right columns are renamed until nothing is misread. A
//! quantity that loses its meaning on the way is added under our own name.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema, SchemaRef};
use crossmatch::Side;
use pipeline::{Blame, Mapping, Result, Stream, Summary, with_schema};
use survey::{Kind, Layout, Positions, View};
use table_ops::renamed;

use super::Match;
use crate::{common, tables::columns::Projection};

pub(super) struct RightColumns {
    taken: Projection,
    /// The columns taken, under their own names, and their meaning.
    pub(super) own_schema: SchemaRef,
    pub(super) own_layout: Layout,
    /// Quantities under our names, which follow the columns taken.
    added: Vec<View>,
    /// The columns as they appear in the result.
    pub(super) schema: SchemaRef,
    /// Bands that both tables have.
    pub(super) shared_bands: Vec<String>,
}

/// How a quantity is read: its preset, its formula, and the numbers of its columns.
#[derive(PartialEq)]
struct Reading {
    how: String,
    columns: Vec<usize>,
}

/// The reading of each measured quantity and of the position, with columns counted from `first`.
fn readings(schema: &Schema, layout: &Layout, first: usize) -> HashMap<String, Reading> {
    let index: HashMap<&str, usize> = schema
        .fields()
        .iter()
        .map(|field| field.name().as_str())
        .zip(first..)
        .collect();
    let reading = |how: String, fields: Vec<&str>| Reading {
        how,
        columns: fields.iter().map(|name| index[name]).collect(),
    };
    let stems = layout
        .stems()
        .filter(|(_, kind)| !matches!(kind, Kind::Ra | Kind::Dec));
    let mut all: HashMap<_, _> = stems
        .filter_map(|(stem, _)| {
            let column = layout.column(stem).ok()??;
            let how = format!(
                "{} {:?} {column}",
                column.name(),
                column.survey.map(|survey| survey.name)
            );
            Some((stem.to_owned(), reading(how, column.fields().collect())))
        })
        .collect();
    if let Ok(Some(positions)) = Positions::find(layout) {
        let fields = if positions.from_names() {
            positions.fields()[..1].to_vec()
        } else {
            positions.fields()
        };
        all.insert(POSITION.to_owned(), reading(String::new(), fields));
    }
    all
}

const POSITION: &str = "position";

/// What describes one table's own rows, and so is never carried over to the other's.
fn is_identity(stem: &str) -> bool {
    [POSITION, "pos_err", "id", "name"].contains(&stem)
}

fn fields(schema: &Schema) -> Vec<Field> {
    schema
        .fields()
        .iter()
        .map(|field| field.as_ref().clone())
        .collect()
}

/// A column whose name was repeated in its file answers to that name too, unless this is undone.
fn under_one_name(mut field: Field) -> Field {
    field.metadata_mut().remove(catalog_io::keys::REPEATED_NAME);
    field
}

/// The two headers, and what each means alone.
struct Halves<'a> {
    left: Vec<Field>,
    right: Vec<Field>,
    mapping: &'a Mapping,
    right_layout: &'a Layout,
    left_readings: HashMap<String, Reading>,
    right_readings: HashMap<String, Reading>,
    suffix: &'a str,
}

impl Halves<'_> {
    /// The right columns and the quantities to add, if renaming those that `rename` picks is enough.
    fn attempt(&self, rename: impl Fn(usize) -> bool) -> Option<(Vec<Field>, Vec<View>)> {
        let mut reserved = self.left.clone();
        reserved.extend(
            (self.left.len()..)
                .zip(&self.right)
                .filter(|(index, _)| rename(*index))
                .map(|(_, field)| field.clone()),
        );
        let joined = self.read(&renamed(&self.right, &reserved, self.suffix))?;
        let lost = |stem: &str| {
            let only_right = !is_identity(stem) && !self.left_readings.contains_key(stem);
            only_right && joined.get(stem) != self.right_readings.get(stem)
        };
        let names = self.right_layout.our_names(lost);
        let added: Vec<View> = names
            .iter()
            .filter_map(|name| self.right_layout.view(name).ok())
            .collect();
        reserved.extend(added.iter().map(|view| view.field.clone()));
        let mut right = renamed(&self.right, &reserved, self.suffix);
        right.extend(renamed(
            &added
                .iter()
                .map(|view| view.field.clone())
                .collect::<Vec<_>>(),
            &self.left,
            self.suffix,
        ));

        let joined = self.read(&right)?;
        let left_stands = self
            .left_readings
            .iter()
            .all(|(stem, reading)| joined.get(stem) == Some(reading));
        let nothing_new = joined.keys().all(|stem| {
            self.left_readings.contains_key(stem) || self.right_readings.contains_key(stem)
        });
        (left_stands && nothing_new && !added.iter().any(View::is_dereddened))
            .then_some((right, added))
    }

    fn read(&self, right: &[Field]) -> Option<HashMap<String, Reading>> {
        let schema = Schema::new([&self.left, right].concat());
        Some(readings(
            &schema,
            &common::layout_of(&schema, self.mapping).ok()?,
            0,
        ))
    }

    /// Tries renaming only equal names, then the rivals of left quantities too, then everything.
    fn settle(&self) -> Option<(Vec<Field>, Vec<View>)> {
        let rivals = self
            .right_readings
            .iter()
            .filter(|(stem, _)| self.left_readings.contains_key(*stem));
        let rivals: HashSet<usize> = rivals
            .flat_map(|(_, reading)| reading.columns.iter().copied())
            .collect();
        self.attempt(|_| false)
            .or_else(|| self.attempt(|index| rivals.contains(&index)))
            .or_else(|| self.attempt(|_| true))
    }

    /// The same without the descriptors that make a right column a position under any name.
    fn settle_undescribed(&mut self) -> Option<(Vec<Field>, Vec<View>)> {
        for field in &mut self.right {
            let ucd = field.metadata().get(catalog_io::keys::UCD);
            if ucd.is_some_and(|ucd| ucd.to_lowercase().starts_with("pos")) {
                field.metadata_mut().remove(catalog_io::keys::UCD);
            }
        }
        self.settle()
    }
}

impl RightColumns {
    pub(super) fn new(step: &Match, left: &Stream, right: &Stream, suffix: &str) -> Result<Self> {
        let taken = step
            .take
            .projection(&right.schema, &common::layout(right)?)
            .in_data(right)?;
        let own_schema = Arc::new(taken.schema());
        let own_layout = common::layout_of(&own_schema, &step.take.narrow(&step.right).mapping)
            .in_data(right)?;
        let left_layout = common::layout(left)?;
        let mut halves = Halves {
            left: fields(&left.schema),
            right: fields(&own_schema)
                .into_iter()
                .map(under_one_name)
                .collect(),
            mapping: &left.mapping,
            right_layout: &own_layout,
            left_readings: readings(&left.schema, &left_layout, 0),
            right_readings: readings(&own_schema, &own_layout, left.schema.fields().len()),
            suffix,
        };
        let (columns, added) = match step.kind.has_columns(Side::Left) && step.kind.has_columns(Side::Right) {
            true => halves.settle().or_else(|| halves.settle_undescribed()).ok_or_else(|| {
                right.blame(format!("beside those of {}, its columns would be misread; choose fewer with --take, or another --suffix", left.label))
            })?,
            false => (halves.right.clone(), Vec::new()),
        };
        let bands = left_layout.stems().filter(|(stem, kind)| {
            matches!(kind, Kind::Band(_)) && halves.right_readings.contains_key(*stem)
        });
        let shared_bands = bands
            .filter(|_| step.kind.has_pairs())
            .map(|(stem, _)| stem.to_owned())
            .collect();
        let schema = Arc::new(Schema::new_with_metadata(
            columns,
            own_schema.metadata.clone(),
        ));
        Ok(Self {
            taken,
            own_schema,
            own_layout,
            added,
            schema,
            shared_bands,
        })
    }

    /// The right table's columns that must be read.
    pub(super) fn needs(&self) -> HashSet<String> {
        self.taken.needs()
    }

    pub(super) fn apply(&self, batch: &RecordBatch) -> Result<RecordBatch> {
        let taken = self.taken.apply(batch)?;
        Ok(with_schema(
            &self.schema,
            &taken,
            self.added.iter().map(|view| view.read(&taken)).collect(),
        ))
    }

    pub(super) fn describe(&self, averaged: bool, summary: &mut Summary) {
        const LISTED: usize = 8;
        let mut list = |label, names: Vec<&str>, remark: &str| {
            let more = if names.len() > LISTED {
                format!(" and {} more", names.len() - LISTED)
            } else {
                String::new()
            };
            if !names.is_empty() {
                summary.note(
                    label,
                    format!(
                        "{}{more}{remark}",
                        names[..names.len().min(LISTED)].join(", ")
                    ),
                );
            }
        };
        let changed = self
            .schema
            .fields()
            .iter()
            .zip(self.own_schema.fields())
            .filter(|(new, old)| new.name() != old.name());
        list(
            "renamed",
            changed.map(|(new, _)| new.name().as_str()).collect(),
            "",
        );
        list(
            "added",
            self.added
                .iter()
                .map(|view| view.field.name().as_str())
                .collect(),
            ", to keep their meaning",
        );
        let remark = if averaged {
            "; averaged"
        } else {
            "; later steps use the left table's (see --average)"
        };
        list(
            "in both",
            self.shared_bands.iter().map(String::as_str).collect(),
            remark,
        );
    }
}
