//! `select`: the rows that pass some rules, with chosen and computed columns.

use std::collections::HashSet;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Schema;
use pipeline::{
    Blame, Chapter, Checker, Context, Input, InputOptions, Mapping, Mistake, Output, OutputOptions,
    Result, Step, StepOptions, Summary, refuse,
    values::{one_or_many, pair, pairs},
};
use report::{Text, count};
use serde::{Deserialize, Serialize};
use spelling::name_key;
use survey::{Kind, Layout};
use table_ops::{Expression, Sorter};

use super::columns::{Choice, Formula, Projection, SortKey, expression};
use crate::common::{
    self,
    sentences::{listed, sources},
};

/// Keep the rows that pass some rules, sort them, and choose or compute columns
#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// Add or replace a column first: 'colour=sdss_g_ab - sdss_r_ab'
    #[arg(long, value_name = "NAME=FORMULA", value_parser = pair)]
    #[serde(with = "pairs")]
    compute: Vec<(String, String)>,
    /// Blank a band in the rows that fail a condition, and keep the rows: 'wise_w3=wise_w3_snr >= 3'
    #[arg(long, value_name = "BAND=CONDITION", value_parser = pair)]
    #[serde(with = "pairs")]
    use_band: Vec<(String, String)>,
    /// Keep the rows where this holds: '0.5 <= redshift <= 2', 'flags & 6 == 0'; repeat for more
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    #[serde(rename = "where", deserialize_with = "one_or_many")]
    conditions: Vec<String>,
    /// Sort by these columns or formulas, missing values last: 'redshift', 'class, log_lbol desc'
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    #[serde(deserialize_with = "one_or_many")]
    sort: Vec<String>,
    /// Keep only the first N rows, after any sorting
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// The columns to write, in order: names, patterns such as 'wise_*', or 'NAME=FORMULA' [default: all]
    #[arg(long, value_name = "LIST")]
    #[serde(deserialize_with = "one_or_many")]
    keep: Vec<String>,
    /// Columns to leave out: names or patterns
    #[arg(long, value_name = "LIST")]
    #[serde(deserialize_with = "one_or_many")]
    drop: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
}

struct Select {
    input: Input,
    computed: Vec<(String, Expression)>,
    band_conditions: Vec<(String, Expression)>,
    conditions: Vec<Expression>,
    sort: Vec<SortKey>,
    top: Option<usize>,
    keep: Choice,
    drop: Choice,
    output: Output,
}

enum Stage {
    Columns(Projection),
    Rows {
        condition: Formula,
        rows_in: u64,
        rows_out: u64,
    },
    /// The keys to sort by, each with whether it descends.
    Keys(Vec<(Formula, bool)>),
}

/// Whether our name `ours` is the quantity `name`, or its error or system.
fn is_part_of(ours: &str, name: &str) -> bool {
    format!("{}_", name_key(ours)).starts_with(&format!("{}_", name_key(name)))
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let named = |key, pairs: &[(String, String)]| -> Result<Vec<_>, Mistake> {
            pairs
                .iter()
                .map(|(name, text)| Ok((name.clone(), expression(key, text)?)))
                .collect()
        };
        let (computed, band_conditions) = (
            named("compute", &self.compute)?,
            named("use_band", &self.use_band)?,
        );
        let conditions = self
            .conditions
            .iter()
            .map(|text| expression("where", text))
            .collect::<Result<_, _>>()?;
        let (keep, drop) = (
            Choice::new("keep", &self.keep)?,
            Choice::new("drop", &self.drop)?,
        );
        if self.drop.iter().any(|item| item.contains('=')) {
            refuse!("drop", "it takes names and patterns, not formulas");
        }
        let sort = SortKey::list("sort", &self.sort)?;
        let input = checker.input(&self.input)?;
        let result = keep.narrow(&input).with_mapping_of(|ours, theirs| {
            let replaced = computed
                .iter()
                .any(|(name, _)| name_key(name) == name_key(ours));
            !replaced
                && !drop.lists(theirs)
                && !band_conditions
                    .iter()
                    .any(|(band, _)| is_part_of(ours, band))
        });
        let output = checker.output(&self.output, Some(&result))?;
        Ok(Box::new(Select {
            input,
            computed,
            band_conditions,
            conditions,
            sort,
            top: self.top,
            keep,
            drop,
            output,
        }))
    }
}

impl Select {
    /// The stages for a table with these columns, and the columns that come out of the last.
    fn stages(
        &self,
        mut schema: Schema,
        mut mapping: Mapping,
    ) -> Result<(Vec<Stage>, Schema), Box<dyn std::error::Error>> {
        let mut stages = Vec::new();
        for (name, expression) in &self.computed {
            let mut projection = Projection::all(&schema);
            projection.compute(
                name,
                Formula::new(expression, &common::layout_of(&schema, &mapping)?)?,
            )?;
            mapping
                .columns
                .retain(|(ours, _)| name_key(ours) != name_key(name));
            schema = projection.schema();
            stages.push(Stage::Columns(projection));
        }
        if !self.band_conditions.is_empty() {
            let projection = self.blanked_bands(&schema, &common::layout_of(&schema, &mapping)?)?;
            mapping.columns.retain(|(ours, _)| {
                !self
                    .band_conditions
                    .iter()
                    .any(|(band, _)| is_part_of(ours, band))
            });
            schema = projection.schema();
            stages.push(Stage::Columns(projection));
        }
        let layout = common::layout_of(&schema, &mapping)?;
        for condition in &self.conditions {
            let condition = Formula::new(condition, &layout)?;
            condition.holds(&RecordBatch::new_empty(schema.clone().into()))?;
            stages.push(Stage::Rows {
                condition,
                rows_in: 0,
                rows_out: 0,
            });
        }
        let mut keys = Vec::new();
        for key in &self.sort {
            let formula = Formula::new(&key.expression, &layout)?;
            formula.values(&RecordBatch::new_empty(schema.clone().into()))?;
            keys.push((formula, key.descends));
        }
        stages.push(Stage::Keys(keys));
        let mut projection = self.keep.projection(&schema, &layout)?;
        self.drop.projection(&schema, &layout)?;
        projection.retain(|name| !self.drop.lists(name));
        schema = projection.schema();
        if schema.fields().is_empty() {
            return Err("no column is left".into());
        }
        stages.push(Stage::Columns(projection));
        Ok((stages, schema))
    }

    /// What was computed, blanked and cut in `table`. Choosing columns is no part of a method.
    fn sentences(&self, table: &str, summary: &Summary) -> Vec<Text> {
        let mut text = Vec::new();
        if !self.computed.is_empty() {
            let formulas = self
                .computed
                .iter()
                .map(|(name, formula)| format!("“{name} = {formula}”"));
            text.push(format!("For {table} we computed {}.", listed(formulas)));
        }
        if !self.band_conditions.is_empty() {
            let bands = (self.band_conditions.iter())
                .map(|(band, condition)| format!("“{band}” only where “{condition}”"));
            text.push(format!("In {table} we used the band {}.", listed(bands)));
        }
        let (cuts, top) = summary.rules.split_at(self.conditions.len());
        if let [(_, all, _), ..] = cuts {
            let rules = cuts
                .iter()
                .map(|(rule, _, passed)| format!("“{rule}” (leaving {})", count(*passed as usize)));
            text.push(format!(
                "Of {} in {table}, we required {}.",
                sources(*all as usize),
                listed(rules)
            ));
        }
        if let [(_, all, kept)] = top {
            let keys = (self.sort.iter()).map(|key| {
                format!(
                    "{} “{}”",
                    if key.descends { "falling" } else { "rising" },
                    key.expression
                )
            });
            let order = if self.sort.is_empty() {
                "the table's order".to_owned()
            } else {
                format!("order of {}", listed(keys))
            };
            text.push(format!(
                "Of {} in {table}, we kept the first {} in {order}.",
                sources(*all as usize),
                count(*kept as usize)
            ));
        }
        text.iter().map(Text::literal).collect()
    }

    /// All columns, and each band of `use_band` under our names, which outrank a survey's.
    fn blanked_bands(
        &self,
        schema: &Schema,
        layout: &Layout,
    ) -> Result<Projection, Box<dyn std::error::Error>> {
        let mut projection = Projection::all(schema);
        for (band, condition) in &self.band_conditions {
            Formula::new(condition, layout)?
                .holds(&RecordBatch::new_empty(schema.clone().into()))?;
            let names = layout.our_names(|stem| stem == name_key(band));
            if names.is_empty() {
                let bands = layout
                    .stems()
                    .filter(|(_, kind)| matches!(kind, Kind::Band(_)))
                    .map(|(stem, _)| stem);
                return Err(format!(
                    "it has no band `{band}`; {}",
                    spelling::suggest(band, bands)
                )
                .into());
            }
            for name in names {
                let view = layout.view(&name)?;
                let field = view.field.clone();
                Projection::none(schema).copy(view)?;
                projection.compute_as(
                    field,
                    Formula::new(&format!("if({condition}, `{name}`)").parse()?, layout)?,
                );
            }
        }
        Ok(projection)
    }
}

/// Drops the columns that no later stage reads, and returns those that the input must give.
fn prune(stages: &mut [Stage], result: &Schema) -> HashSet<String> {
    let mut needed: HashSet<String> = result
        .fields()
        .iter()
        .map(|field| field.name().clone())
        .collect();
    for stage in stages.iter_mut().rev() {
        match stage {
            Stage::Rows { condition, .. } => needed.extend(condition.fields().map(str::to_owned)),
            Stage::Keys(keys) => {
                needed.extend(
                    keys.iter()
                        .flat_map(|key| key.0.fields())
                        .map(str::to_owned),
                );
            }
            Stage::Columns(projection) => {
                projection.retain(|name| needed.contains(name));
                needed = projection.needs();
            }
        }
    }
    needed
}

impl Stage {
    /// The rows that come out. The stage of keys leaves theirs in `sort_keys`.
    fn apply(
        &mut self,
        batch: &RecordBatch,
        sort_keys: &mut Vec<(ArrayRef, bool)>,
    ) -> table_ops::Result<RecordBatch> {
        match self {
            Self::Keys(keys) => {
                for (formula, descends) in keys {
                    sort_keys.push((formula.values(batch)?, *descends));
                }
                Ok(batch.clone())
            }
            Self::Columns(projection) => projection.apply(batch),
            Self::Rows {
                condition,
                rows_in,
                rows_out,
            } => {
                let passed = arrow_select::filter::filter_record_batch(
                    batch,
                    &condition.holds(batch)?.into(),
                )?;
                *rows_in += batch.num_rows() as u64;
                *rows_out += passed.num_rows() as u64;
                Ok(passed)
            }
        }
    }
}

impl Step for Select {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let stream = context.open(&self.input)?;
        common::note_surveys(summary, &common::layout(&stream)?);
        let planned = self.stages(stream.schema.as_ref().clone(), stream.mapping.clone());
        let (mut stages, schema) = planned.in_data(&stream)?;
        let needed = prune(&mut stages, &schema);

        let mut sink = context.create(&self.output, schema, None)?;
        let mut sorter = (!self.sort.is_empty()).then(|| Sorter::new(self.top));
        let (mut rows_in, mut passed) = (0, 0);
        context.scan(&stream, needed.iter().map(String::as_str), |batch| {
            let mut keys = Vec::new();
            let rows = (stages.iter_mut())
                .try_fold(batch.clone(), |batch, stage| stage.apply(&batch, &mut keys))?;
            let room = self.top.unwrap_or(usize::MAX).saturating_sub(passed);
            rows_in += batch.num_rows() as u64;
            passed += rows.num_rows();
            match &mut sorter {
                Some(sorter) => Ok(sorter.push(rows, &keys)?),
                None => sink.write(&rows.slice(0, rows.num_rows().min(room))),
            }
        })?;
        if let Some(sorter) = sorter {
            sorter.finish(|rows| sink.write(rows))?;
        }
        for stage in stages {
            if let Stage::Rows {
                condition,
                rows_in,
                rows_out,
            } = stage
            {
                summary
                    .rules
                    .push((condition.expression.to_string(), rows_in, rows_out));
            }
        }
        if let Some(top) = self.top {
            let rule = (format!("top {top}"), passed as u64, passed.min(top) as u64);
            summary.rules.push(rule);
        }
        summary.set_rows(rows_in, sink.finish()?);
        context.report(|_| Chapter::new(self.sentences(&stream.description, summary)));
        Ok(())
    }
}
