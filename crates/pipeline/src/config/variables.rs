//! A pipeline file's values, with `--set` and `${name}` variables filled in.

use std::{collections::HashSet, path::PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::{
    Mistake, Result, refuse,
    source::{Place, SourceText},
    values::option_key,
};

/// The top level of a pipeline file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct File {
    pub(super) overwrite: bool,
    pub(super) report: Option<PathBuf>,
    #[serde(deserialize_with = "crate::values::words")]
    pub(super) report_source: Vec<String>,
    pub(super) vars: Table,
    pub(super) tables: IndexMap<String, Table>,
    pub(super) steps: Vec<Table>,
}

/// Applies `--set`, then fills in variables. Returns the options whose start came from `--set`.
pub(super) fn apply(
    file: &mut File,
    set: &[(String, String)],
    source: &SourceText,
) -> Result<HashSet<(Place, String)>> {
    let mut typed_in = HashSet::new();
    let mut typed_vars = Vec::new();
    for (target, text) in set {
        let name = target.strip_prefix("vars.").unwrap_or(target);
        if let Some(value) = file.vars.get_mut(name) {
            *value = if value.is_str() {
                Value::from(text.as_str())
            } else {
                parse_value(text)
            };
            typed_vars.push(format!("${{{name}}}"));
        } else {
            typed_in.insert(set_option(file, target, text)?);
        }
    }

    let mut top = Table::from_iter(
        file.report
            .iter()
            .map(|path| ("report".to_owned(), Value::from(&*path.to_string_lossy()))),
    );
    let tables = file
        .tables
        .iter_mut()
        .map(|(name, options)| (Place::Table(name.clone()), options));
    let steps = file
        .steps
        .iter_mut()
        .enumerate()
        .map(|(index, options)| (Place::Step(index), options));
    for (place, options) in tables.chain(steps).chain([(Place::Top, &mut top)]) {
        for (name, value) in options.iter_mut() {
            let key = option_key(name);
            if starts_with_any(value, &typed_vars) {
                typed_in.insert((place.clone(), key.clone()));
            }
            fill(value, &file.vars)
                .map_err(|problem| source.blame(&place, &Mistake::new(&key, problem)))?;
        }
    }
    file.report = top.get("report").and_then(Value::as_str).map(PathBuf::from);
    Ok(typed_in)
}

/// Sets `overwrite`, `report`, or `NAME.OPTION` where NAME is a table, a step's name or its number.
fn set_option(file: &mut File, target: &str, text: &str) -> Result<(Place, String), Mistake> {
    match (target, parse_value(text)) {
        ("overwrite", Value::Boolean(overwrite)) => file.overwrite = overwrite,
        ("report", _) => file.report = Some(text.into()),
        (_, value) => {
            let path = ["steps.", "tables."]
                .iter()
                .find_map(|part| target.strip_prefix(part))
                .unwrap_or(target);
            let (owner, option) = path.split_once('.').unwrap_or((path, ""));
            let Some((place, options)) = options_of(file, owner).filter(|_| !option.is_empty())
            else {
                let vars = file.vars.keys().map(String::as_str);
                let names = vars
                    .chain(file.tables.keys().map(String::as_str))
                    .chain(file.steps.iter().filter_map(step_name));
                let hint = spelling::suggest(owner, names);
                refuse!(
                    "set",
                    "`{target}` is neither a variable nor NAME.OPTION of a table or step; {hint}"
                );
            };
            let (option, inner) = option
                .split_once('.')
                .map_or((option, None), |(option, inner)| (option, Some(inner)));
            let key = option_key(option);
            let name = options
                .keys()
                .find(|name| option_key(name) == key)
                .cloned()
                .unwrap_or(key.clone());
            match (inner, options.entry(name).or_insert(Table::new().into())) {
                (Some(inner), Value::Table(table)) => drop(table.insert(inner.to_owned(), value)),
                (Some(_), _) => {
                    refuse!("set", "`{option}` is not a table, so it has no parts");
                }
                (None, old) => *old = value,
            }
            return Ok((place, key));
        }
    }
    Ok((Place::Top, target.to_owned()))
}

fn step_name(options: &Table) -> Option<&str> {
    options.get("name")?.as_str()
}

fn options_of<'f>(file: &'f mut File, owner: &str) -> Option<(Place, &'f mut Table)> {
    if let Some(options) = file.tables.get_mut(owner) {
        return Some((Place::Table(owner.to_owned()), options));
    }
    let by_name = file
        .steps
        .iter()
        .position(|options| step_name(options) == Some(owner));
    let index = by_name.or_else(|| owner.parse::<usize>().ok()?.checked_sub(1))?;
    Some((Place::Step(index), file.steps.get_mut(index)?))
}

/// A TOML value if `text` is one, and otherwise the text itself, so that it needs no quotes.
fn parse_value(text: &str) -> Value {
    text.parse().unwrap_or_else(|_| text.into())
}

fn starts_with_any(value: &Value, starts: &[String]) -> bool {
    match value {
        Value::String(text) => starts.iter().any(|start| text.starts_with(start)),
        Value::Array(items) => items.iter().any(|item| starts_with_any(item, starts)),
        _ => false,
    }
}

/// Replaces each `${name}`. A value that is one variable and nothing else takes its type too.
fn fill(value: &mut Value, vars: &Table) -> Result<(), String> {
    let text = match value {
        Value::Array(items) => return items.iter_mut().try_for_each(|item| fill(item, vars)),
        Value::Table(table) => return table.iter_mut().try_for_each(|(_, item)| fill(item, vars)),
        Value::String(text) => text.clone(),
        _ => return Ok(()),
    };
    let (mut filled, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once("${") {
        let (name, after) = after.split_once('}').ok_or("`${` lacks its closing `}`")?;
        let found = vars.get(name).ok_or_else(|| {
            format!(
                "[vars] has no `{name}`; {}",
                spelling::suggest(name, vars.keys().map(String::as_str))
            )
        })?;
        if text.len() == name.len() + "${}".len() {
            *value = found.clone();
            return Ok(());
        }
        filled += before;
        filled += &found
            .as_str()
            .map_or_else(|| found.to_string(), str::to_owned);
        rest = after;
    }
    *value = (filled + rest).into();
    Ok(())
}
