//! What the user says about a table's columns.

use spelling::{name_key, nearest};

use crate::{
    Convention, Error, Kind, Preset, Result,
    preset::COMMON,
    vocabulary::{Meaning, NAMES},
};

/// What the user says about a table's columns. The default says nothing.
#[derive(Debug, Default, Clone)]
pub struct Mapping {
    /// Presets to use. With none, surveys are recognised from their columns.
    pub surveys: Vec<&'static Preset>,
    /// Use no preset but those in `surveys`, even if that is none.
    pub no_recognition: bool,
    /// Our name and the table's, which may be `NAME[2]`, `NAME*1e-14`, `NAME/4.239` or `none`.
    /// A later pair overrides an earlier one.
    pub columns: Vec<(String, String)>,
    /// The system of bands that state none.
    pub photometry: Option<Convention>,
    /// Lower-case names of bands that are not built in.
    pub own_bands: Vec<String>,
}

impl Mapping {
    /// Adds the presets named; `none` turns recognition off.
    pub fn add_surveys(&mut self, names: &[String]) -> Result<()> {
        for name in names {
            self.no_recognition = true;
            if name_key(name) != "none" {
                self.surveys.push(Preset::named(name)?);
            }
        }
        Ok(())
    }

    /// Fails if the left side of a pair is not one of our names.
    pub fn check(&self) -> Result<()> {
        self.columns
            .iter()
            .try_for_each(|(name, _)| self.meaning(name).map(drop))
    }

    /// Names that a table worth reading is likely to have, for choosing among a file's tables.
    pub fn known_names(&self) -> Vec<String> {
        let presets = Preset::all()
            .iter()
            .chain([&*COMMON])
            .flat_map(|preset| &preset.columns);
        let theirs = presets
            .flat_map(|(ours, spec)| spec.from.0.iter().chain([ours]))
            .chain(self.columns.iter().map(|(_, theirs)| theirs));
        let mut names: Vec<_> = theirs
            .map(|name| name.split(['[', '*']).next().unwrap_or(name).to_lowercase())
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub(crate) fn meaning(&self, name: &str) -> Result<Meaning> {
        let key = name_key(name);
        let in_presets = || {
            Preset::all()
                .iter()
                .flat_map(|preset| preset.columns.keys())
                .map(String::as_str)
        };
        let plain = || {
            in_presets()
                .any(|known| known == key)
                .then(|| Meaning::plain(&key))
        };
        Meaning::of(&key, &self.own_bands).or_else(plain).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name);
            let hint = match nearest(name, names.into_iter().chain(in_presets())) {
                Some(other) => format!("did you mean `{other}`?"),
                None => format!(
                    "the left side is our name: {}, a band such as sdss_u_mag or wise_w1_ujy (declare your own with --band), \
                     flux_2_10, xrt_hr1, or one of these with _err or _limit",
                    names.join(", ")
                ),
            };
            Error::UnknownName { name: name.to_owned(), hint }
        })
    }
}

impl Meaning {
    /// What a name in a preset means: one of ours, or else a plain number.
    pub(crate) fn of_preset(name: &str) -> Self {
        Self::of(name, &[]).unwrap_or_else(|| Self::plain(name))
    }

    pub(crate) fn plain(stem: &str) -> Self {
        Self {
            stem: stem.to_owned(),
            kind: Kind::Plain,
            part: crate::vocabulary::Part::Value,
            log: false,
        }
    }
}

/// Splits `NAME*FACTOR` or `NAME/DIVISOR` into the name and a factor.
pub(crate) fn split_factor(text: &str) -> Option<(&str, f64)> {
    let at = text.rfind(['*', '/'])?;
    let number: f64 = text[at + 1..]
        .trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_normal())?;
    Some((
        text[..at].trim(),
        if text[at..].starts_with('/') {
            number.recip()
        } else {
            number
        },
    ))
}
