//! What a table's columns are taken to be, by the presets and by what the user says.

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use pipeline::{
    Blame, Mapping, Program, ReadingOptions, Request, Result, Stream, Summary, Vocabulary,
};
use survey::{Column, Convention, Layout};

/// The column names of `survey`, for the checks of a plan.
pub(crate) struct Surveys;

impl Vocabulary for Surveys {
    fn check_surveys(&self, surveys: &[String]) -> Result<(), String> {
        let checked = survey::Mapping::default().add_surveys(surveys);
        checked.map_err(|cause| cause.to_string())
    }

    fn check_photometry(&self, system: &str) -> Result<(), String> {
        let checked = system.parse::<Convention>().map(drop);
        checked.map_err(|cause| cause.to_string())
    }

    fn check_names(&self, mapping: &Mapping) -> Result<(), String> {
        let checked = resolved(mapping).and_then(|mapping| mapping.check());
        checked.map_err(|cause| cause.to_string())
    }

    fn check_columns(&self, schema: &Schema, mapping: &Mapping) -> Result<(), String> {
        let checked = layout_of(schema, mapping).map(drop);
        checked.map_err(|cause| cause.to_string())
    }

    fn known_names(&self, mapping: &Mapping) -> Vec<String> {
        resolved(mapping).unwrap_or_default().known_names()
    }

    fn units_that_matter(&self, schema: &Schema, mapping: &Mapping) -> Vec<String> {
        survey::units_that_matter(schema, &resolved(mapping).unwrap_or_default())
    }
}

fn resolved(mapping: &Mapping) -> survey::Result<survey::Mapping> {
    let mut resolved = survey::Mapping {
        columns: mapping.columns.clone(),
        photometry: mapping.photometry.as_deref().map(str::parse).transpose()?,
        own_bands: mapping.own_names.clone(),
        ..Default::default()
    };
    resolved.add_surveys(&mapping.surveys).map(|()| resolved)
}

pub(crate) fn layout_of(schema: &Schema, mapping: &Mapping) -> survey::Result<Layout> {
    Layout::new(schema, &resolved(mapping)?)
}

/// What the columns of an open table are taken to be.
pub(crate) fn layout(stream: &Stream) -> Result<Layout> {
    layout_of(&stream.schema, &stream.mapping).in_data(stream)
}

/// Notes which presets give the columns their meaning, and which band each other name is taken for.
pub(crate) fn note_surveys(summary: &mut Summary, layout: &Layout) {
    for preset in layout.surveys() {
        summary.note("survey", format!("{}: {}", preset.name, preset.title));
    }
    let bands = layout.understood_bands();
    let bands: Vec<_> = bands
        .iter()
        .map(|(theirs, ours)| format!("{theirs} = {ours}"))
        .collect();
    if !bands.is_empty() {
        let lines: Vec<_> = bands.chunks(5).map(|line| line.join(", ")).collect();
        summary.note("taken for", lines.join(",\n"));
    }
}

/// Fails if the first rows show a slip in a column that is `used`. If the user vouches for the
/// units, the slip is only noted.
pub(crate) fn check_slips(
    stream: &Stream,
    layout: &Layout,
    sample: &RecordBatch,
    used: impl Fn(&Column) -> bool,
    summary: &mut Summary,
) -> Result<()> {
    match layout.slip(sample, used) {
        Some(slip) if stream.mapping.trust_units => summary.note("trusted", slip),
        Some(slip) => {
            return Err(stream.blame(format!("{slip}. If the table is right, add --trust-units")));
        }
        None => {}
    }
    Ok(())
}

/// Notes the columns that look like bands of a kind that is `wanted`, but are not read.
pub(crate) fn note_unread_bands(
    summary: &mut Summary,
    layout: &Layout,
    wanted: impl Fn(&str) -> bool,
) {
    let mut names = layout.unread_bands();
    names.retain(|name| wanted(&spelling::name_key(name)));
    if !names.is_empty() {
        let advice = "if these are bands, give their system with --photometry, or map them as in --column wise_w3_vega=THEIRS";
        summary.note("not used", format!("{} ({advice})", names.join(", ")));
    }
}

/// Which of the columns `names` of its input a request could read. It errs
/// towards yes.
pub fn may_read(request: &Request<impl Program>, names: &[String]) -> Vec<bool> {
    let settings = &request.settings;
    let reading: ReadingOptions = settings.clone().try_into().unwrap_or_default();
    let bands = settings.get("band").and_then(toml::Value::as_table);
    let bands = bands.into_iter().flat_map(|bands| bands.keys());
    let mapping = Mapping {
        surveys: reading.survey,
        columns: reading.column,
        photometry: reading.photometry,
        trust_units: reading.trust_units,
        own_names: bands.map(|name| spelling::name_key(name)).collect(),
    };
    let field = |name| Field::new(name, DataType::Null, true);
    let schema = Schema::new(names.iter().map(field).collect::<Vec<_>>());
    layout_of(&schema, &mapping).map_or_else(|_| vec![true; names.len()], |layout| layout.claimed())
}

/// Each row's value in a column that the table may lack, or else NaN.
pub(crate) fn values_or_nan(column: Option<&survey::Column>, batch: &RecordBatch) -> Vec<f64> {
    column.map_or_else(
        || vec![f64::NAN; batch.num_rows()],
        |column| column.read(batch).value,
    )
}
