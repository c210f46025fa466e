//! A plan written back as a pipeline, with every default filled in and every path absolute.

use super::Planned;
use crate::{
    Pipeline,
    check::Checker,
    files::{OutputFile, absolute_text},
    tables::Origin,
};

/// Where a pipeline file saves its resolved form: beside its last result.
pub(super) fn file(pipeline: &Pipeline, checker: &Checker) -> Option<OutputFile> {
    let name = pipeline
        .source
        .as_ref()?
        .path
        .with_extension("resolved.toml");
    let result = checker
        .made
        .iter()
        .rfind(|made| made.is_file() || made.is_dir() || !made.exists())?;
    Some(OutputFile {
        path: result.with_file_name(name.file_name().unwrap_or_default()),
        overwrite: true,
    })
}

/// The settings of the step that was just checked.
pub(super) fn settings(requested: &toml::Table, checker: &Checker) -> toml::Table {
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

/// The whole pipeline, once all its `steps` are checked.
pub(super) fn pipeline(pipeline: &Pipeline, steps: &[Planned], checker: &Checker) -> toml::Table {
    let mut tables = toml::Table::new();
    for (name, table) in &pipeline.tables {
        let mut options = toml::Table::try_from(table).unwrap_or_default();
        if let Some(Origin::Files { paths, .. }) =
            checker.tables.get(name).map(|input| &input.origin)
        {
            options.insert(
                "path".into(),
                paths
                    .iter()
                    .map(|path| absolute_text(path))
                    .collect::<Vec<_>>()
                    .into(),
            );
        }
        tables.insert(name.clone(), options.into());
    }
    let steps = steps.iter().map(|step| {
        let head = [
            ("command", Some(step.command)),
            ("name", step.name.as_deref()),
        ];
        let head = head
            .into_iter()
            .filter_map(|(key, text)| Some((key.to_owned(), text?.into())));
        toml::Value::Table(head.chain(step.settings.clone()).collect())
    });
    let mut file = toml::Table::from_iter([("overwrite".to_owned(), pipeline.overwrite.into())]);
    file.extend((!tables.is_empty()).then(|| ("tables".to_owned(), tables.into())));
    file.insert("steps".to_owned(), steps.collect::<Vec<_>>().into());
    file
}

#[cfg(test)]
mod tests {
    use crate::{Plan, Request};

    #[test]
    fn a_second_output_is_made_absolute_too() {
        for command in ["train lbol", "train nh"] {
            let options = toml::toml! {
                input = "-"
                output = "own.model"
                predictions = "held_out.csv"
            };
            let plan = Plan::new(Request::from_table(command, options).unwrap()).unwrap();
            let resolved: toml::Table = plan.to_toml().parse().unwrap();
            assert_eq!(
                resolved["steps"][0]["predictions"].as_str(),
                std::env::current_dir()
                    .unwrap()
                    .join("held_out.csv")
                    .to_str()
            );
        }
    }
}
