//! Which filter a bare name is taken for, and which columns belong together.

use super::parse::{BandName, Role};

/// The columns that are named like a band or like a part of one.
pub(super) struct Candidates(pub(super) Vec<(String, BandName)>);

impl Candidates {
    pub(super) fn values(&self) -> impl Iterator<Item = &(String, BandName)> {
        self.0.iter().filter(|(_, name)| name.role.is_none())
    }

    fn has(&self, filters: &[&str]) -> bool {
        (self.values()).any(|(_, name)| filters.contains(&name.filter))
    }

    pub(super) fn has_ugri(&self) -> bool {
        let found = ["u", "g", "r", "i"].into_iter();
        found.filter(|filter| self.has(&[filter])).count() >= 2
    }

    /// The band that a name is taken for. Without an instrument, the company that it keeps decides.
    pub(super) fn band(&self, name: BandName) -> Option<&'static str> {
        if name.instrument.is_some() {
            return name.bands().next();
        }
        let is_johnson = self.has(&["v"]) || !self.has(&["g"]) || self.has(&["bp", "rp"]);
        let is_ps1 = self.has_ugri()
            && !self.has(&["u"])
            && (self.values()).any(|(_, name)| name.filter == "y" && !name.capital);
        let instrument = match name.filter {
            "u" | "r" | "i" if name.capital && is_johnson => return None,
            "b" | "v" if !(name.capital && self.has(&["v"]) && self.has(&["b"])) => return None,
            "rp" if !name.capital && !self.has(&["bp"]) => return Some("sdss_r"),
            "g" if name.capital && (self.has(&["bp", "rp"]) || !self.has_ugri()) => "gaia",
            "g" | "r" | "i" | "z" | "y" if is_ps1 && !name.capital => "ps1",
            "j" | "h" | "k" | "ks" if is_ps1 || !self.has(&["y"]) => "2mass",
            "y" | "j" | "h" | "k" | "ks" if self.has(&["ks"]) => "vista",
            "y" | "j" | "h" | "k" => "ukidss",
            _ => "",
        };
        let preferred = name.bands().find(|band| band.starts_with(instrument));
        // Of F150W and F150M, the wide one.
        let wide = name.bands().find(|band| band.ends_with('w'));
        wide.or(preferred)
    }

    /// The column that plays `role` for the value named `value`, the nearest in name first.
    pub(super) fn part(&self, value: BandName, role: Role) -> Option<&str> {
        let siblings = self.values().filter(|(_, other)| {
            (other.filter, other.instrument, other.capital)
                == (value.filter, value.instrument, value.capital)
        });
        let is_alone = siblings.count() == 1;
        let fits = |part: &BandName| {
            part.role == Some(role)
                && part.filter == value.filter
                && (part.manner == value.manner || is_alone)
                && part
                    .instrument
                    .is_none_or(|own| Some(own) == value.instrument)
                && part.system.is_none_or(|own| Some(own) == value.system)
                && match (part.is_magnitude, value.is_magnitude) {
                    (Some(part), Some(value)) => part == value,
                    (None, None) => true,
                    _ => is_alone || role == Role::SignalToNoise,
                }
        };
        let is_other_case = |part: &BandName| part.capital != value.capital;
        let has_twin =
            (self.values()).any(|(_, other)| other.filter == value.filter && is_other_case(other));
        let parts = self
            .0
            .iter()
            .filter(|(_, part)| fits(part) && !(has_twin && is_other_case(part)));
        let nearest = parts.min_by_key(|(_, part)| part.instrument != value.instrument);
        nearest.map(|(column, _)| column.as_str())
    }
}
