//! What each column of a table is taken to be.

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use indexmap::IndexMap;
use spelling::name_key;

use crate::{
    Column, Error, Kind, Mapping, Preset, Result,
    claim::Claim,
    fields::{Cell, Fields},
    marks::summary_rows,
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
        let mut surveys = mapping.surveys.clone();
        if !mapping.no_recognition {
            surveys = recognise(&fields);
            // The user's word on the system outranks a likeness to another tool's input.
            surveys.retain(|survey| survey.photometry.and(mapping.photometry).is_none());
        }
        let mut layout = Self {
            fields,
            claims: IndexMap::new(),
            surveys,
            own_bands: mapping.own_bands.clone(),
        };
        let own_parts = layout.claim_own_names();
        for survey in layout.surveys.clone() {
            layout
                .claims
                .retain(|stem, _| !survey.ignore.contains(stem));
            layout.claim_preset(survey, Some(survey));
        }
        layout.claim_preset(&COMMON, None);
        layout.claim_coordinates();
        layout.claim_unnamed_redshift(mapping);
        layout.claim_band_names(mapping);
        layout.claim_mapped(mapping, &own_parts)?;
        layout.apply_convention(mapping);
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
        let claim = self.claims.get(stem);
        claim.map(|claim| self.bind(stem, claim)).transpose()
    }

    /// Every quantity whose kind passes `wanted`.
    pub fn columns(&self, wanted: impl Fn(Kind) -> bool) -> Result<Vec<Column>> {
        let claims = self.claims.iter().filter(|(_, claim)| wanted(claim.kind));
        claims.map(|(stem, claim)| self.bind(stem, claim)).collect()
    }

    /// A claim's column, with the other columns that bear on its cells.
    fn bind(&self, stem: &str, claim: &Claim) -> Result<Column> {
        let mut column = claim.bind(stem, &self.fields)?;
        let is_band = |kind| matches!(kind, Kind::Band(_));
        if is_band(column.kind) && column.kind.is_flux() && !column.has_error() {
            let others = self
                .claims
                .iter()
                .filter(|(other, of)| *other != stem && of.kind == claim.kind);
            column.peers = others
                .filter_map(|(_, of)| self.fields.first(&of.spec.from).ok()?)
                .collect();
        } else if matches!(
            column.kind,
            Kind::Redshift | Kind::EnergyFlux | Kind::CountRate | Kind::Hardness
        ) {
            column.labels = self.label_cells();
        }
        Ok(column)
    }

    /// The first column, and those of the names and ids.
    fn label_cells(&self) -> Vec<Cell> {
        let claims = ["name", "id"]
            .into_iter()
            .filter_map(|stem| self.claims.get(stem));
        let first = self
            .fields
            .names()
            .take(1)
            .map(|name| self.fields.find(name));
        let cells = first.chain(claims.map(|claim| self.fields.first(&claim.spec.from)));
        let mut cells: Vec<_> = cells.filter_map(|cell| cell.ok()?).collect();
        cells.dedup_by(|a, b| a.field == b.field);
        cells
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
        let first = self.fields.names().take(1);
        let galactic = crate::coordinates::galactic(&self.fields);
        let others = self.fields.marks(
            first
                .chain(self.fields.names().filter(|name| Self::may_be_band(name)))
                .chain(galactic.iter().flatten().map(String::as_str))
                .chain(crate::positions::SPLIT.into_iter().flatten())
                .chain([crate::positions::SPLIT_SIGN, "mbh_route"]),
        );
        let named = self.named_by_claims().into_iter();
        named
            .zip(others)
            .map(|(named, other)| named || other)
            .collect()
    }

    /// For each of the table's columns, whether a claim names it.
    pub(crate) fn named_by_claims(&self) -> Vec<bool> {
        let names = self.claims.values().flat_map(|claim| claim.spec.names());
        self.fields
            .marks(names.flat_map(|names| &names.0).map(String::as_str))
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
            .chain(self.label_cells().iter().filter_map(|cell| {
                let (_, text) = summary_rows(cell, row).next()?;
                Some(format!("{text:?} in `{cell}` is not a source"))
            }))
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
        let (mut values, parts): (Vec<_>, Vec<_>) =
            named.partition(|(meaning, _)| meaning.part == Part::Value);
        values.sort_by_key(|(meaning, _)| meaning.log);
        for (meaning, name) in &values {
            let stem = &meaning.stem;
            if let Some(first) = self.claims.get_mut(stem) {
                let shared_error = parts
                    .iter()
                    .any(|(part, _)| part.stem == *stem && part.kind == Kind::Band(None));
                if (shared_error || first.kind == meaning.kind) && first.spec.log == meaning.log {
                    let other = &first.spec.from.0[0];
                    let problem = format!(
                        "it and `{other}` both hold {stem}; say which to use with --column {}={name}",
                        name_key(name)
                    );
                    first.fault = Some(Error::column(name, problem));
                }
                continue;
            }
            let claim = self.claims.entry(stem.clone());
            let claim = claim.or_insert(Claim::empty(meaning.kind));
            claim.set(Part::Value, name);
            claim.spec.log = meaning.log;
        }
        for (meaning, name) in &parts {
            if meaning.part == Part::Limit {
                let mut claim = Claim::empty(meaning.kind);
                claim.spec.log = meaning.log;
                self.claims.entry(meaning.stem.clone()).or_insert(claim);
            }
            if let Some(claim) = self
                .claims
                .get_mut(&meaning.stem)
                .filter(|claim| claim.takes(meaning) && claim.spec.log == meaning.log)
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
                spec: spec.clone(),
                survey,
                ..Claim::empty(kind)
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
                // `sc_hr1` has the form of one of our names, but the preset knows what it is.
                self.claims.retain(|own, held| {
                    let is_known = || spec.from.0.iter().any(|name| name_key(name) == *own);
                    held.kind != Kind::UnclearXray || !is_known()
                });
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
