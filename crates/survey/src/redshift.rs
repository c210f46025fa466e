//! The redshift and its error, under the names that tables give them.

use spelling::name_key;

use crate::{
    Kind, Layout, Mapping,
    claim::Claim,
    mapped::{ERROR_AFFIXES, with_affixes},
    preset::Names,
    vocabulary::Part,
};

/// What follows a redshift's name in those of its interval's ends.
const BOUNDS: [[&str; 2]; 9] = [
    ["_lo", "_hi"],
    ["_low", "_high"],
    ["_lower", "_upper"],
    ["_l68", "_u68"],
    ["_16", "_84"],
    ["_p16", "_p84"],
    ["16", "84"],
    ["lo", "hi"],
    ["_lo", "_up"],
];

impl Layout {
    /// Takes the column that a UCD calls the redshift, or else `z`, unless that stands beside `r`
    /// or `i` and so may be a band.
    pub(crate) fn claim_unnamed_redshift(&mut self, mapping: &Mapping) {
        let has = |name| self.fields.position(name).is_some();
        let is_plain_z = has("z") && (!(has("r") || has("i")) || self.has_other_z_band());
        let name = self
            .fields
            .with_ucd("src.redshift")
            .or(is_plain_z.then_some("z"));
        let name = name.or_else(|| self.fields.with_ucd("src.redshift.phot"));
        let is_mapped = mapping
            .columns
            .iter()
            .any(|(ours, _)| name_key(ours) == "redshift");
        let name = name.filter(|_| !is_mapped && !self.claims.contains_key("redshift"));
        if let Some(name) = name.map(str::to_owned) {
            let mut claim = Claim::empty(Kind::Redshift);
            claim.set(Part::Value, &name);
            self.claims.insert("redshift".to_owned(), claim);
        }
    }

    /// Looks for the error of a redshift that has none yet, unless the user has spoken of it.
    pub(crate) fn claim_redshift_error(&mut self, mapping: &Mapping) {
        let is_mapped = mapping.columns.iter().any(|(ours, _)| {
            (mapping.meaning(ours))
                .is_ok_and(|ours| ours.stem == "redshift" && ours.part != Part::Value)
        });
        let fields = &self.fields;
        let claim = self.claims.get_mut("redshift");
        let Some(claim) = claim.filter(|claim| !is_mapped && !claim.has_error(fields)) else {
            return;
        };
        let Ok(Some(cell)) = fields.first(&claim.spec.from) else {
            return;
        };
        let has = |names: &Names| !matches!(fields.first(names), Ok(None));
        // `z_err` beside `i_err` is the error of a band.
        let has_bands = ["r", "i", "y"]
            .iter()
            .any(|band| has(&with_affixes(band, &ERROR_AFFIXES)));
        let own = name_key(cell.field.name());
        let mut stems = vec![own.strip_suffix("_med").unwrap_or(&own)];
        if own == "redshift" && fields.position("z").is_none() {
            stems.push("z");
        }
        stems.retain(|stem| *stem != "z" || !has_bands);
        if let Some(name) = fields
            .with_ucd("stat.error;src.redshift")
            .filter(|_| fields.with_ucd("src.redshift") == Some(cell.field.name()))
        {
            return claim.set(Part::Error, name);
        }
        for stem in stems {
            let errors = with_affixes(stem, &ERROR_AFFIXES);
            let mut bounds = BOUNDS
                .iter()
                .map(|ends| ends.map(|end| Names(vec![format!("{stem}{end}")])));
            if has(&errors) {
                claim.spec.error = errors;
            } else {
                claim.spec.bounds = bounds.find(|ends| ends.iter().all(has));
            }
            if claim.has_error(fields) {
                return;
            }
        }
    }
}
