//! A list of columns to keep: names, patterns and `NEW = FORMULA`.

use arrow_schema::Schema;
use glob::{MatchOptions, Pattern};
use pipeline::{Blame, Input, Mistake, Result, refuse};
use spelling::name_key;
use survey::{Layout, View};
use table_ops::Expression;

use super::{Formula, Projection, expression};

#[derive(Clone)]
enum Entry {
    Name(String),
    Pattern(Pattern),
    Formula(String, Expression),
}

/// The checked entries of an option that lists columns.
#[derive(Clone, Default)]
pub(crate) struct Choice(Vec<Entry>);

impl Choice {
    /// Reads option `key`. An item without a formula may list several names, with commas.
    pub(crate) fn new(key: &str, items: &[String]) -> Result<Self, Mistake> {
        let mut entries = Vec::new();
        for item in items {
            if let Some((name, formula)) = item.split_once('=') {
                if name.trim().is_empty() || name.contains(',') {
                    refuse!(
                        key,
                        "write `{item}` as NAME = FORMULA, in an item of its own"
                    );
                }
                entries.push(Entry::Formula(
                    name.trim().to_owned(),
                    expression(key, formula)?,
                ));
                continue;
            }
            for name in item
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty())
            {
                let pieces: Vec<_> = name.split('*').map(Pattern::escape).collect();
                entries.push(match pieces.len() {
                    1 => Entry::Name(name.to_owned()),
                    _ => Entry::Pattern(Pattern::new(&pieces.join("*")).in_option(key)?),
                });
            }
        }
        Ok(Self(entries))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a stored column of this name is among the entries.
    pub(crate) fn lists(&self, column: &str) -> bool {
        self.0.iter().any(|entry| match entry {
            Entry::Name(name) => name_key(name) == name_key(column),
            Entry::Pattern(pattern) => fits(pattern, column),
            Entry::Formula(..) => false,
        })
    }

    /// `input`, without the mappings of columns that are not kept.
    pub(crate) fn narrow(&self, input: &Input) -> Input {
        input.with_mapping_of(|_, theirs| self.is_empty() || self.lists(theirs))
    }

    /// The listed columns of a table; all of them if none is listed.
    pub(crate) fn projection(
        &self,
        schema: &Schema,
        layout: &Layout,
    ) -> Result<Projection, String> {
        if self.is_empty() {
            return Ok(Projection::all(schema));
        }
        let mut projection = Projection::none(schema);
        for entry in &self.0 {
            let views = match entry {
                Entry::Formula(name, expression) => {
                    let formula =
                        Formula::new(expression, layout).map_err(|cause| cause.to_string())?;
                    projection
                        .compute(name, formula)
                        .map_err(|cause| cause.to_string())?;
                    continue;
                }
                Entry::Name(name) => named(name, layout)?,
                Entry::Pattern(pattern) => matching(pattern, schema, layout)?,
            };
            views
                .into_iter()
                .try_for_each(|view| projection.copy(view))?;
        }
        Ok(projection)
    }
}

fn fits(pattern: &Pattern, name: &str) -> bool {
    pattern.matches_with(
        name,
        MatchOptions {
            case_sensitive: false,
            ..MatchOptions::new()
        },
    )
}

/// The column `name`; for a quantity's stem, such as `wise_w1`, its error and limit too.
fn named(name: &str, layout: &Layout) -> Result<Vec<View>, String> {
    let mut names = layout.our_names(|stem| stem == name_key(name));
    if names.is_empty() {
        names.push(name.to_owned());
    }
    names
        .iter()
        .map(|name| layout.copy(name).map_err(|cause| cause.to_string()))
        .collect()
}

/// The stored columns that fit, and unless that is all of them, the quantities whose names fit.
fn matching(pattern: &Pattern, schema: &Schema, layout: &Layout) -> Result<Vec<View>, String> {
    let mut views: Vec<_> = schema
        .fields()
        .iter()
        .filter(|field| fits(pattern, field.name()))
        .map(View::stored)
        .collect();
    if pattern.as_str() != "*" {
        for name in layout
            .our_names(|_| true)
            .iter()
            .filter(|name| fits(pattern, name))
        {
            views.push(layout.copy(name).map_err(|cause| cause.to_string())?);
        }
    }
    if views.is_empty() {
        Err(format!("no column fits `{pattern}`"))
    } else {
        Ok(views)
    }
}
