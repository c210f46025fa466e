//! What each column of a table is taken to be.

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use indexmap::IndexMap;
use spelling::name_key;

use crate::{
    Column, Error, Kind, Mapping, Preset, Result,
    claim::Claim,
    fields::Fields,
    preset::COMMON,
    vocabulary::{Meaning, Part},
};

/// The quantities that a table holds, found from its header alone.
///
/// Each comes from the first of: the user's mapping, our own names in the table, the surveys'
/// presets, and names that many catalogues share. A fault in one quantity shows only when that
/// quantity is asked for, so a job is never stopped by a column that it does not use.
#[derive(Debug)]
pub struct Layout {
    pub(crate) fields: Fields,
    pub(crate) claims: IndexMap<String, Claim>,
    surveys: Vec<&'static Preset>,
    pub(crate) own_bands: Vec<String>,
}

impl Layout {
    /// Finds the quantities of a table. Fails if `mapping` names a column that the table lacks.
    pub fn new(schema: &Schema, mapping: &Mapping) -> Result<Self> {
        let fields = Fields::new(schema);
        let surveys = if mapping.no_recognition {
            mapping.surveys.clone()
        } else {
            recognise(&fields)
        };
        let mut layout = Self {
            fields,
            claims: IndexMap::new(),
            surveys,
            own_bands: mapping.own_bands.clone(),
        };
        let own_parts = layout.claim_own_names();
        for survey in layout.surveys.clone() {
            layout.claim_preset(survey, Some(survey));
        }
        layout.claim_preset(&COMMON, None);
        layout.claim_unnamed_redshift();
        layout.claim_mapped(mapping, &own_parts)?;
        layout.claim_redshift_error(mapping);
        Ok(layout)
    }

    /// The presets in use, named or recognised.
    pub fn surveys(&self) -> &[&'static Preset] {
        &self.surveys
    }

    /// The stem and kind of every quantity in the table.
    pub fn stems(&self) -> impl Iterator<Item = (&str, Kind)> {
        self.claims
            .iter()
            .map(|(stem, claim)| (stem.as_str(), claim.kind))
    }

    /// The quantity with this stem (`redshift`, `wise_w3`, `flux_2_10`), if the table has it.
    pub fn column(&self, stem: &str) -> Result<Option<Column>> {
        self.claims
            .get(stem)
            .map(|claim| claim.bind(stem, &self.fields))
            .transpose()
    }

    /// Every quantity whose kind passes `wanted`.
    pub fn columns(&self, wanted: impl Fn(Kind) -> bool) -> Result<Vec<Column>> {
        let claims = self.claims.iter().filter(|(_, claim)| wanted(claim.kind));
        claims
            .map(|(stem, claim)| claim.bind(stem, &self.fields))
            .collect()
    }

    /// A column that the user named: one of our quantities, or else any numeric column of the table.
    pub fn named(&self, name: &str) -> Result<Column> {
        let key = name_key(name);
        if let Some(column) = self.column(&key)? {
            return Ok(column);
        }
        self.fields.require(name)?;
        let mut claim = Claim::empty(Kind::Plain);
        claim.set(Part::Value, name);
        claim.bind(name, &self.fields)
    }

    /// For each of the table's columns, whether any quantity or the positions could come from it.
    pub fn claimed(&self) -> Vec<bool> {
        let named = self
            .claims
            .values()
            .flat_map(|claim| claim.spec.names())
            .flat_map(|names| &names.0)
            .map(String::as_str);
        let first = self.fields.names().take(1);
        self.fields.marks(
            named
                .chain(first)
                .chain(crate::positions::SPLIT.into_iter().flatten())
                .chain([crate::positions::SPLIT_SIGN]),
        )
    }

    /// The presets that are not in use, though the table has two or more of their bands.
    pub fn likely_surveys(&self) -> Vec<&'static str> {
        let bands = |preset: &Preset| {
            let bands = preset
                .columns
                .iter()
                .filter(|(name, _)| matches!(Meaning::of_preset(name).kind, Kind::Band(_)));
            bands
                .filter(|(_, spec)| matches!(self.fields.first(&spec.from), Ok(Some(_))))
                .count()
        };
        Preset::all()
            .iter()
            .filter(|preset| bands(preset) >= 2)
            .map(|preset| preset.name)
            .collect()
    }

    /// The columns that nothing reads, though they are named like a band that the table lacks.
    pub fn unread_bands(&self) -> Vec<&str> {
        let (read, lacking): (Vec<_>, Vec<_>) =
            sed::Band::names().partition(|band| self.claims.contains_key(*band));
        let letter = |band: &'static str| band.split_once('_').map_or(band, |(_, letter)| letter);
        let looks_like_a_band = |name: &&str| {
            let key = name_key(name);
            let short = key
                .strip_suffix("mag")
                .unwrap_or(&key)
                .trim_end_matches('_');
            // One letter alone is as often a redshift, a coordinate or an index.
            let is_short_name = (short.len() > 1 || short != key)
                && short.len() <= 3
                && lacking.iter().any(|band| letter(band) == short)
                && !read.iter().any(|band| letter(band) == short);
            let is_misspelt = key
                .rsplit_once('_')
                .is_some_and(|(stem, _)| lacking.contains(&stem));
            (is_short_name || is_misspelt) && Meaning::of(&key, &self.own_bands).is_none()
        };
        let mut names: Vec<_> = self
            .fields
            .names()
            .enumerate()
            .filter(|(_, name)| looks_like_a_band(name))
            .collect();
        if !names.is_empty() {
            let claimed = self.claimed();
            names.retain(|(index, _)| !claimed[*index]);
        }
        names.into_iter().map(|(_, name)| name).collect()
    }

    /// The columns that hold the table's names and ids.
    pub fn label_columns(&self) -> Vec<String> {
        let columns = ["name", "id"]
            .into_iter()
            .filter_map(|stem| self.column(stem).ok().flatten());
        columns
            .filter_map(|column| column.fields().next().map(str::to_owned))
            .collect()
    }

    /// What is wrong with each impossible cell of a batch's first row.
    pub fn bad_cells(&self, row: &RecordBatch) -> Vec<String> {
        let columns = self
            .stems()
            .filter(|(_, kind)| *kind != Kind::Label)
            .filter_map(|(stem, _)| self.column(stem).ok()?);
        columns
            .filter_map(|column| {
                let (cell, part) = column.culprit(row)?;
                let what = part.map_or(column.kind.plausible().0, |(_, what)| what);
                let text = catalog_io::text(cell.array(row), 0)?;
                Some(format!("{text:?} in `{cell}` cannot be {what}"))
            })
            .collect()
    }

    /// The error for a table without the quantity `stem`, which the job needs.
    pub fn missing(&self, stem: &str) -> Error {
        let hint = spelling::suggest(stem, self.fields.names());
        let z_is_band = stem == "redshift" && self.fields.position("z").is_some();
        let note = if z_is_band {
            " (`z` stands beside other bands, so it is not taken for one)"
        } else {
            ""
        };
        Error::Missing(format!(
            "no column is known to hold the {stem}{note}; name it with --column {stem}=THEIRS; {hint}"
        ))
    }

    /// Claims the columns that bear our names, and returns their errors and limits.
    fn claim_own_names(&mut self) -> Vec<(Meaning, String)> {
        let named = self.fields.written_names().filter_map(|name| {
            Some((
                Meaning::of(&name_key(name), &self.own_bands)?,
                name.to_owned(),
            ))
        });
        let (values, parts): (Vec<_>, Vec<_>) =
            named.partition(|(meaning, _)| meaning.part == Part::Value);
        for (meaning, name) in &values {
            let stem = &meaning.stem;
            if let Some(first) = self.claims.get_mut(stem) {
                let shared_error = parts
                    .iter()
                    .any(|(part, _)| part.stem == *stem && part.kind == Kind::Band(None));
                if shared_error || first.kind == meaning.kind {
                    let other = &first.spec.from.0[0];
                    let problem = format!(
                        "it and `{other}` both hold {stem}; say which to use with --column {}={name}",
                        name_key(name)
                    );
                    first.fault = Some(Error::column(name, problem));
                }
                continue;
            }
            self.claims
                .entry(stem.clone())
                .or_insert(Claim::empty(meaning.kind))
                .set(Part::Value, name);
        }
        for (meaning, name) in &parts {
            if meaning.part == Part::Limit {
                self.claims
                    .entry(meaning.stem.clone())
                    .or_insert(Claim::empty(meaning.kind));
            }
            if let Some(claim) = self
                .claims
                .get_mut(&meaning.stem)
                .filter(|claim| claim.takes(meaning))
            {
                claim.set(meaning.part, name);
            }
        }
        parts
    }

    fn claim_preset(&mut self, preset: &'static Preset, survey: Option<&'static Preset>) {
        for (name, spec) in &preset.columns {
            let Meaning { stem, kind, .. } = Meaning::of_preset(name);
            let claim = Claim {
                kind,
                spec: spec.clone(),
                survey,
                fault: None,
            };
            // A preset also brings its nulls and rules to a column that happens to bear our name.
            let yields = |held: &Claim| {
                let same = held.spec.from.0.first().is_some_and(|own| {
                    spec.from
                        .0
                        .iter()
                        .any(|name| name_key(name) == name_key(own))
                });
                held.survey.is_none()
                    && held.fault.is_none()
                    && survey.is_some()
                    && (spec.prefer || same)
            };
            if self.claims.get(&stem).is_none_or(yields) && claim.applies(&self.fields) {
                self.claims.insert(stem, claim);
            }
        }
    }
}

/// The surveys whose columns the table has, in the order in which they stand in it.
fn recognise(fields: &Fields) -> Vec<&'static Preset> {
    let first_column = |names: &Vec<String>| {
        names
            .iter()
            .map(|name| fields.position(name))
            .min()
            .flatten()
    };
    let mut found: Vec<_> = Preset::all()
        .iter()
        .filter_map(|preset| Some((preset.recognise.iter().find_map(first_column)?, preset)))
        .collect();
    found.sort_by_key(|(position, _)| *position);
    found.into_iter().map(|(_, preset)| preset).collect()
}
