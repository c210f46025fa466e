//! Bands under names that are neither ours nor a preset's, as in a table typed from a paper.

mod candidates;
mod parse;
mod system;

use spelling::name_key;

pub use self::system::Convention;
use self::{
    candidates::Candidates,
    parse::{BandName, Role},
};
use crate::{
    Error, Kind, Layout, Mapping, Preset, System,
    claim::Claim,
    scale::stated_system,
    vocabulary::{Meaning, Part},
};

/// The filter of one of our bands, with K and Ks as one.
fn letter(band: &str) -> &str {
    match band.split_once('_').map_or(band, |(_, filter)| filter) {
        "ks" => "k",
        filter => filter,
    }
}

impl Layout {
    /// Every column that is named like a band, but for those that `taken` marks.
    fn candidates(&self, taken: &[bool]) -> Candidates {
        let free = self.fields.names().zip(taken).filter(|(_, taken)| !**taken);
        let named = free.filter_map(|(column, _)| {
            let by_ucd = || {
                let filter = self
                    .fields
                    .ucd(column)?
                    .strip_prefix("phot.mag;em.ir.")?
                    .to_owned();
                BandName::parse(&filter).filter(|_| matches!(&*filter, "j" | "h" | "k"))
            };
            Some((column.to_owned(), BandName::parse(column).or_else(by_ucd)?))
        });
        let mut named: Vec<_> = named.collect();
        // `Ks` goes with the other bands, rather than `Ks_tot`.
        named.sort_by_key(|(_, name)| !name.manner.is_empty());
        // Beside `x`, a bare `y` is a place on an image.
        if self.fields.position("x").is_some() {
            named.retain(|(column, _)| name_key(column) != "y");
        }
        Candidates(named)
    }

    /// Whether a column could be read as a band, given a unit or a flag.
    pub(crate) fn may_be_band(name: &str) -> bool {
        BandName::parse(name).is_some()
    }

    /// Whether the table has a `z`, and another column that holds the band of that name.
    pub(crate) fn has_other_z_band(&self) -> bool {
        let mut others = self.fields.names().filter(|name| *name != "z");
        self.fields.names().any(|name| name == "z")
            && others.any(|name| {
                BandName::parse(name).is_some_and(|name| name.filter == "z" && name.role.is_none())
            })
    }

    /// The system of bands that state none, and the preset that says so unless the user does.
    fn convention(&self, mapping: &Mapping) -> Option<(Convention, Option<&'static Preset>)> {
        let mut presets = self.surveys().iter();
        let by_preset = presets.find_map(|&preset| Some((preset.photometry?, Some(preset))));
        mapping.photometry.map(|said| (said, None)).or(by_preset)
    }

    /// Claims the unread columns that are named like a band, where their system is known.
    pub(crate) fn claim_band_names(&mut self, mapping: &Mapping) {
        let mut taken = self.named_by_claims();
        for (ours, theirs) in &mapping.columns {
            let is_value = mapping
                .meaning(ours)
                .is_ok_and(|ours| ours.part == Part::Value);
            let theirs = crate::mapping::split_factor(theirs).map_or(&**theirs, |(name, _)| name);
            if let Some(index) = self.fields.index(theirs).filter(|_| is_value) {
                taken[index] = true;
            }
        }
        let (candidates, convention) = (self.candidates(&taken), self.convention(mapping));
        let has_ugri = candidates.has_ugri()
            || self
                .claims
                .keys()
                .filter(|stem| matches!(letter(stem), "u" | "g" | "r" | "i"))
                .count()
                >= 2;
        let mapped = mapping
            .columns
            .iter()
            .filter_map(|(ours, _)| mapping.meaning(ours).ok());
        let mapped = mapped
            .filter(|ours| ours.part == Part::Value)
            .map(|ours| ours.stem);
        let held: Vec<String> = self.claims.keys().cloned().chain(mapped).collect();
        for (column, name) in candidates.values() {
            let Some(band) = candidates.band(*name) else {
                continue;
            };
            let is_stand_in = name.instrument.is_none() && name.bands().nth(1).is_some();
            let error = candidates.part(*name, Role::Part(Part::Error));
            let unit = self
                .fields
                .find(column)
                .ok()
                .flatten()
                .and_then(|cell| stated_system(&cell));
            let said = convention
                .filter(|(_, preset)| preset.is_none() || !is_stand_in || error.is_some());
            let by_convention = said.map(|(said, _)| match said.system(band, has_ugri) {
                system if name.is_native && system.jansky().is_none() => System::Mag,
                system => system,
            });
            let is_magnitude = name
                .is_magnitude
                .or(unit.map(|unit| unit.jansky().is_none()));
            let by_convention = by_convention
                .filter(|system| is_magnitude.is_none_or(|is| is == system.jansky().is_none()));
            let system = name
                .system
                .or(unit.filter(|unit| *unit != System::Mag))
                .or(by_convention);
            let is_held = self.claims.contains_key(band)
                || (is_stand_in
                    && held
                        .iter()
                        .any(|stem| letter(stem) == letter(band) && !stem.starts_with("gaia")));
            let Some(system) = system.filter(|_| !is_held) else {
                continue;
            };
            let mut claim = Claim::empty(Kind::Band(Some(system)));
            claim.set(Part::Value, column);
            for part in [Part::Ivar, Part::Error, Part::Limit] {
                if let Some(column) = candidates.part(*name, Role::Part(part)) {
                    claim.set(part, column);
                }
            }
            let snr = candidates.part(*name, Role::SignalToNoise);
            claim
                .spec
                .snr
                .0
                .extend(snr.filter(|_| system.jansky().is_none()).map(str::to_owned));
            if name.system.is_none() && unit.is_none() {
                claim.spec.scale = said.and_then(|(said, _)| said.janskys());
            }
            claim.survey = said.and_then(|(_, preset)| preset);
            claim.naming = if is_stand_in {
                Naming::StandIn
            } else {
                Naming::Understood
            };
            self.claims.insert(band.to_owned(), claim);
        }
    }

    /// Gives the convention's system to the bands that bear our names and still lack one.
    pub(crate) fn apply_convention(&mut self, mapping: &Mapping) {
        let Some((convention, preset)) = self.convention(mapping) else {
            return;
        };
        let sloan = self
            .claims
            .keys()
            .filter(|stem| matches!(letter(stem), "u" | "g" | "r" | "i"));
        let has_ugri = sloan.count() >= 2;
        for (stem, claim) in &mut self.claims {
            let system = convention.system(stem, has_ugri);
            let unit = self.fields.first(&claim.spec.from).ok().flatten();
            let unit = unit.and_then(|cell| stated_system(&cell));
            let has_own = || {
                sed::Band::named(stem)
                    .is_some_and(|band| band.system() != sed::MagnitudeSystem::Unstated)
            };
            let lacks = match (claim.kind, unit) {
                (Kind::Band(None), None) => true,
                (Kind::Band(None), Some(System::Mag)) => system.jansky().is_none(),
                (Kind::Band(Some(System::Mag)), None | Some(System::Mag)) => {
                    system.jansky().is_none() && !has_own()
                }
                _ => false,
            };
            if lacks {
                claim.spec.scale = claim.spec.scale.or(convention.janskys());
                (claim.kind, claim.survey) = (Kind::Band(Some(system)), claim.survey.or(preset));
            }
        }
    }

    /// Each band that was known neither by our name nor by a preset's: its column, and our name.
    pub fn understood_bands(&self) -> Vec<(String, String)> {
        let claims = self.claims.iter();
        let claims = claims.filter(|(_, claim)| claim.naming != Naming::Known);
        claims
            .filter_map(|(stem, claim)| {
                let ours = self.column(stem).ok()??.name();
                Some((claim.spec.from.0.first()?.clone(), ours))
            })
            .collect()
    }

    /// The columns that nothing reads, though they are named like a band that the table lacks.
    pub fn unread_bands(&self) -> Vec<&str> {
        let taken = self.named_by_claims();
        let candidates = self.candidates(&taken);
        let is_read = |name: &BandName| {
            let mut bands = name.bands();
            bands.any(|band| {
                self.claims.keys().any(|stem| {
                    stem == band || (name.instrument.is_none() && letter(stem) == letter(band))
                })
            })
        };
        let unread: Vec<_> = candidates
            .values()
            .filter(|(_, name)| !is_read(name))
            .collect();
        // One letter alone is as often a redshift, a coordinate or an index.
        let letters = candidates
            .values()
            .filter(|(column, _)| column.len() == 1)
            .count();
        let looks_like_a_band = |name: &str| {
            let key = name_key(name);
            let stem = key.rsplit_once('_').map_or("", |(stem, _)| stem);
            let is_misspelt = sed::Band::names().any(|band| band == stem)
                && !self.claims.contains_key(stem)
                && Meaning::of(&key, &self.own_bands).is_none();
            is_misspelt
                || (unread.iter().any(|(column, _)| column == name)
                    && (name.len() > 1 || letters > 1))
        };
        let free = self.fields.names().zip(taken);
        free.filter(|(name, taken)| !taken && looks_like_a_band(name))
            .map(|(name, _)| name)
            .collect()
    }

    /// The error for a table that has no band but unread ones, if it has those.
    pub(crate) fn only_unread_bands(&self) -> Option<Error> {
        let names = self.unread_bands();
        (!names.is_empty()).then(|| {
            Error::Missing(format!(
                "{} look like bands, but nothing says in which system; say it with --photometry ab, \
                 vega (ugriz and GALEX stay AB) or wise-vega (the rest is AB), or for fluxes with a \
                 unit such as --photometry ujy",
                names.join(", ")
            ))
        })
    }
}

/// How a claim's column got its meaning.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Naming {
    /// From our name for it, a preset or the user.
    Known,
    /// From the words in its name.
    Understood,
    /// From a filter's name that several instruments share.
    StandIn,
}
