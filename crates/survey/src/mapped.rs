//! The claims that the user's own mapping makes.

use spelling::name_key;

use crate::{
    Error, Layout, Mapping, Result,
    claim::Claim,
    mapping::split_factor,
    preset::{Names, Spec},
    vocabulary::{Meaning, Part},
};

impl Layout {
    /// Applies each pair of `mapping`. `own_parts` are the errors and limits that bear our names.
    pub(crate) fn claim_mapped(
        &mut self,
        mapping: &Mapping,
        own_parts: &[(Meaning, String)],
    ) -> Result<()> {
        let mut pairs = Vec::new();
        for (name, theirs) in &mapping.columns {
            pairs.push((mapping.meaning(name)?, name, theirs.as_str()));
        }
        pairs.sort_by_key(|(meaning, ..)| meaning.part != Part::Value);
        for (meaning, ours, theirs) in pairs {
            let literal = self.fields.position(theirs).is_some();
            let (name, scale) = split_factor(theirs)
                .filter(|_| !literal)
                .map_or((theirs, None), |(name, factor)| (name, Some(factor)));
            let name = Some(name).filter(|_| literal || name_key(theirs) != "none");
            name.map(|name| self.fields.require(name)).transpose()?;
            match (meaning.part, name) {
                (Part::Value, None) => drop(self.claims.shift_remove(&meaning.stem)),
                (Part::Value, Some(name)) => {
                    let claim = self.mapped_value(&meaning, name, scale, own_parts);
                    self.claims.insert(meaning.stem, claim);
                }
                _ => self
                    .map_part(&meaning, name, scale)
                    .map_err(|problem| Error::column(theirs, format!("as {ours}, {problem}")))?,
            }
        }
        Ok(())
    }

    /// The claim that column `name` is a value. It keeps what a preset knows of that column, since
    /// without the error and the flags an upper limit would pass for a detection.
    fn mapped_value(
        &self,
        meaning: &Meaning,
        name: &str,
        scale: Option<f64>,
        own_parts: &[(Meaning, String)],
    ) -> Claim {
        let mut claim = Claim::empty(meaning.kind);
        let in_use = self
            .surveys()
            .iter()
            .find_map(|&preset| Some((preset, preset.spec_of(&meaning.stem, name)?)));
        match in_use {
            Some((preset, (kind, spec))) if kind == meaning.kind && scale.is_none() => {
                (claim.spec, claim.survey) = (spec.clone(), Some(preset));
            }
            Some((_, (_, spec))) => {
                claim.spec = Spec {
                    error: spec.error.clone(),
                    keep: spec.keep.clone(),
                    limit_if: spec.limit_if.clone(),
                    ..Spec::default()
                };
            }
            None => {
                claim.spec.error = with_affixes(name, &ERROR_AFFIXES);
                claim.spec.limit = with_affixes(name, &LIMIT_AFFIXES);
            }
        }
        claim.spec.scale = scale.or(claim.spec.scale);
        claim.spec.log |= meaning.log;
        claim.set(Part::Value, name);

        // `<band>_err` belongs to the table's own `<band>_<system>`, if that is another column.
        let is_own_value = |name: &str| {
            Meaning::of(&name_key(name), &self.own_bands)
                .is_some_and(|own| own.stem == meaning.stem && own.part == Part::Value)
        };
        if is_own_value(name) || !self.fields.names().any(is_own_value) {
            for (part, name) in own_parts
                .iter()
                .filter(|(part, _)| part.stem == meaning.stem)
            {
                if claim.takes(part) && part.log == meaning.log {
                    claim.set(part.part, name);
                }
            }
        }
        claim
    }

    /// Makes column `name`, or none, the error or the limit that `meaning` stands for.
    fn map_part(
        &mut self,
        meaning: &Meaning,
        name: Option<&str>,
        scale: Option<f64>,
    ) -> Result<(), String> {
        let stem = &meaning.stem;
        if meaning.part == Part::Limit && name.is_some() {
            self.claims
                .entry(stem.clone())
                .or_insert(Claim::empty(meaning.kind));
        }
        let claim = self
            .claims
            .get_mut(stem)
            .ok_or_else(|| format!("it needs a column that holds {stem} itself"))?;
        if !claim.takes(meaning) || scale.is_some_and(|scale| Some(scale) != claim.spec.scale) {
            return Err(format!("it must have the same system and factor as {stem}"));
        }
        claim.clear(meaning.part).0.extend(name.map(str::to_owned));
        Ok(())
    }
}

/// What catalogues put before and after a column's name to name its error, and its limit or flag.
pub(crate) const ERROR_AFFIXES: [(&str, &str); 10] = [
    ("err", ""),
    ("sigma_", ""),
    ("e_", ""),
    ("err_", ""),
    ("sig_", ""),
    ("", "_err"),
    ("", "err"),
    ("", "_error"),
    ("", "_sigma"),
    ("", "_unc"),
];
const LIMIT_AFFIXES: [(&str, &str); 3] = [("l_", ""), ("", "_limit"), ("", "_ul")];

/// The names that `affixes` make of column `name`, which may be a vector's element.
pub(crate) fn with_affixes(name: &str, affixes: &[(&str, &str)]) -> Names {
    let (name, element) = name.split_at(name.find('[').unwrap_or(name.len()));
    Names(
        affixes
            .iter()
            .map(|(before, after)| format!("{before}{name}{after}{element}"))
            .collect(),
    )
}
