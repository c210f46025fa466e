//! A claim that some of a table's columns hold one of our quantities, and its binding to them.

use quantities::{UnclearName, XrayName};

use crate::{
    Column, Error, Kind, Preset, Result,
    band_names::Naming,
    column::{ErrorUnit, Uncertainty},
    fields::{Cell, Fields},
    preset::{Names, Spec},
    rule::Rule,
    scale::{Scale, Scaled, band_system},
    vocabulary::{Meaning, Part},
};

/// One source of a quantity: the user's mapping, our own names in the file, or a preset.
#[derive(Debug, Clone)]
pub(crate) struct Claim {
    pub(crate) kind: Kind,
    pub(crate) spec: Spec,
    pub(crate) survey: Option<&'static Preset>,
    pub(crate) naming: Naming,
    /// Why the claim cannot be used, if that is already known.
    pub(crate) fault: Option<Error>,
}

impl Claim {
    pub(crate) fn empty(kind: Kind) -> Self {
        Self {
            kind,
            spec: Spec::default(),
            survey: None,
            naming: Naming::Known,
            fault: None,
        }
    }

    /// Says that the table's column `name` holds `part` of the quantity.
    pub(crate) fn set(&mut self, part: Part, name: &str) {
        self.clear(part).0.push(name.to_owned());
    }

    /// Forgets where `part` comes from, and returns its empty list of names.
    pub(crate) fn clear(&mut self, part: Part) -> &mut Names {
        let spec = &mut self.spec;
        if matches!(part, Part::Error | Part::Ivar) {
            (spec.error, spec.ivar, spec.snr) = Default::default();
            (spec.bounds, spec.errors, spec.counts, spec.error_scale) = Default::default();
        }
        let names = match part {
            Part::Value => &mut spec.from,
            Part::Error => &mut spec.error,
            Part::Ivar => &mut spec.ivar,
            Part::Limit => &mut spec.limit,
        };
        names.0.clear();
        names
    }

    pub(crate) fn has_error(&self, fields: &Fields) -> bool {
        let spec = &self.spec;
        let pairs = spec.bounds.iter().chain(&spec.errors).flatten();
        let mut names = [&spec.error, &spec.ivar, &spec.snr]
            .into_iter()
            .chain(pairs);
        names.any(|names| !matches!(fields.first(names), Ok(None)))
    }

    /// Whether an error or a limit can belong to it: it names no system, or the same one.
    pub(crate) fn takes(&self, part: &Meaning) -> bool {
        part.kind == self.kind || part.kind == Kind::Band(None)
    }

    /// Whether the table has the value or the limit. An ambiguous name counts, and fails later.
    pub(crate) fn applies(&self, fields: &Fields) -> bool {
        let has = |names| !matches!(fields.first(names), Ok(None));
        (has(&self.spec.from) || has(&self.spec.limit))
            && self.spec.plus.iter().all(|(names, _)| has(names))
    }

    pub(crate) fn bind(&self, stem: &str, fields: &Fields) -> Result<Column> {
        self.fault.clone().map_or(Ok(()), Err)?;
        if let (Kind::UnclearXray, Some(Err(cause))) = (self.kind, XrayName::parse(stem)) {
            let problem = match &cause {
                UnclearName::Energy(energy) => {
                    let clear = stem.replace(energy, &format!("0p{}", &energy[1..]));
                    format!("{cause}; if it does, use --column {clear}={stem} --column {stem}=none")
                }
                _ => format!("{cause}; rename it with --column NAME={stem} --column {stem}=none"),
            };
            return Err(Error::column(stem, problem));
        }
        let spec = &self.spec;
        let (value, limit) = (fields.first(&spec.from)?, fields.first(&spec.limit)?);
        let kind = match (self.kind, value.as_ref().or(limit.as_ref())) {
            (Kind::Band(named), Some(cell)) => {
                Kind::Band(Some(band_system(stem, named, cell, spec)?))
            }
            (kind, _) => kind,
        };
        let scaled = |cell: Cell, scale: Scale| match spec.scale {
            Some(_) => Ok(Scaled { cell, scale }),
            None => Scaled::new(cell, kind, scale, self.survey.is_some()),
        };
        let unstated = Scale::of_spec(spec, kind);
        let value = value.map(|cell| scaled(cell, unstated)).transpose()?;
        // An error or a limit without a unit has the value's.
        let unstated = value.as_ref().map_or(unstated, |value| value.scale);
        let both = |pair: &Option<[Names; 2]>| -> Result<Option<[Cell; 2]>> {
            let Some([below, above]) = pair else {
                return Ok(None);
            };
            Ok(fields
                .first(below)?
                .zip(fields.first(above)?)
                .map(Into::into))
        };
        let error = if let Some(cell) = fields.first(&spec.error)? {
            Some(match fields.upper_twin(&cell) {
                Some(above) => Uncertainty::BothSides([cell, above]),
                None => Uncertainty::Sigma(cell),
            })
        } else if let Some(cell) = fields.first(&spec.ivar)? {
            Some(Uncertainty::Ivar(cell))
        } else if let Some(cell) = fields.first(&spec.snr)? {
            Some(Uncertainty::MagnitudeSnr(cell))
        } else {
            both(&spec.bounds)?
                .map(Uncertainty::Bounds)
                .or(both(&spec.errors)?.map(Uncertainty::BothSides))
                .or(both(&spec.counts)?.map(Uncertainty::Counts))
        };
        let error_unit = match &error {
            Some(Uncertainty::Sigma(cell) | Uncertainty::BothSides([cell, _])) => {
                match ErrorUnit::relative(cell, kind)? {
                    Some(relative) => relative,
                    None => ErrorUnit::Absolute(scaled(cell.clone(), unstated)?.scale),
                }
            }
            Some(Uncertainty::Counts(_)) => ErrorUnit::Relative(1.0),
            _ => ErrorUnit::Absolute(unstated),
        };
        let rules = |rules: &[Rule]| -> Result<Vec<_>> {
            rules
                .iter()
                .filter_map(|rule| rule.bind(stem, fields).transpose())
                .collect()
        };
        Ok(Column {
            stem: stem.to_owned(),
            kind,
            assumes: spec.assumes,
            survey: self.survey,
            value,
            plus: spec
                .plus
                .iter()
                .find_map(|(names, weight)| Some((fields.first(names).ok()??, *weight))),
            offset: spec.offset,
            small_scale: spec.small_scale,
            labels: Vec::new(),
            peers: Vec::new(),
            error,
            error_unit,
            error_scale: spec.error_scale.unwrap_or(1.0),
            limit: limit.map(|cell| scaled(cell, unstated)).transpose()?,
            nulls: spec
                .nulls
                .iter()
                .chain(self.survey.iter().flat_map(|survey| &survey.nulls))
                .copied()
                .collect(),
            keep: rules(&spec.keep)?,
            limit_if: rules(&spec.limit_if)?,
        })
    }
}
