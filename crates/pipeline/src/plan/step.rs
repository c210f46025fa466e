//! One checked step of a plan.

use crate::{Checker, Mistake, Pipeline, Step, page::PagePlace, refuse};

pub(super) struct Planned {
    pub(super) command: &'static str,
    pub(super) name: Option<String>,
    pub(super) settings: toml::Table,
    pub(super) step: Box<dyn Step>,
    /// The slot of the table that it makes.
    pub(super) slot: Option<usize>,
    pub(super) report: Option<PagePlace>,
    pub(super) report_sources: Vec<String>,
}

pub(super) fn check_step<P>(
    pipeline: &Pipeline<P>,
    index: usize,
    checker: &mut Checker,
) -> Result<Planned, Mistake> {
    let (name, request) = &pipeline.steps[index];
    let slots_before = checker.slots;
    checker.paths.clear();
    let step = (request.check)(checker)?;
    let (report, report_sources) = std::mem::take(&mut checker.report);
    let slot = (checker.slots > slots_before).then_some(checker.slots);
    if let Some(name) = name {
        if checker.tables.contains_key(name)
            || pipeline.steps[..index]
                .iter()
                .any(|(other, _)| other.as_ref() == Some(name))
        {
            refuse!("name", "`{name}` is already the name of a table or step");
        }
        if let Some(table) = checker.latest.as_mut().filter(|_| slot.is_some()) {
            table.label = format!("table `{name}`");
            checker.tables.insert(name.clone(), table.clone());
        }
    }
    Ok(Planned {
        command: request.command,
        name: name.clone(),
        settings: settings(&request.settings, checker),
        step,
        slot,
        report,
        report_sources,
    })
}

/// The settings of the step that was just checked.
fn settings(requested: &toml::Table, checker: &Checker) -> toml::Table {
    let mut settings = requested.clone();
    for (key, written, absolute) in &checker.paths {
        if let Some(value) = settings.get_mut(key) {
            replace_text(value, written, absolute);
        }
    }
    settings
}

/// Replaces each text within `value` that is `old`.
fn replace_text(value: &mut toml::Value, old: &str, new: &str) {
    match value {
        toml::Value::String(text) if text == old => new.clone_into(text),
        toml::Value::Array(items) => items
            .iter_mut()
            .for_each(|item| replace_text(item, old, new)),
        toml::Value::Table(table) => table
            .iter_mut()
            .for_each(|(_, item)| replace_text(item, old, new)),
        _ => {}
    }
}
