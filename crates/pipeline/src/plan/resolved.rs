//! A plan written back as a pipeline, with every default filled in and every path absolute.

use super::step::Planned;
use crate::{
    Pipeline,
    check::Checker,
    files::{OutputFile, absolute_text},
    tables::Origin,
};

/// Where a pipeline file saves its resolved form: beside its last result.
pub(super) fn file<P>(pipeline: &Pipeline<P>, checker: &Checker) -> Option<OutputFile> {
    let name = pipeline
        .written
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

/// The whole pipeline, once all its `steps` are checked.
pub(super) fn pipeline<P>(
    pipeline: &Pipeline<P>,
    steps: &[Planned],
    checker: &Checker,
) -> toml::Table {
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
