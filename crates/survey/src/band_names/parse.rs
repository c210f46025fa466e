//! A band's column as people name it, taken apart: `e_Jmag`, `F115W_ab`, `wise.W1`, `m814`.

use std::sync::LazyLock;

use sed::Band;

use crate::{System, vocabulary::Part};

/// What a column's name says.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct BandName {
    /// As our names of bands start.
    pub(super) instrument: Option<&'static str>,
    /// As they end, or only the three digits of an HST or JWST filter.
    pub(super) filter: &'static str,
    /// Whether the filter starts with a capital letter.
    pub(super) capital: bool,
    /// Whether it says "magnitude" (true) or "flux".
    pub(super) is_magnitude: Option<bool>,
    pub(super) system: Option<System>,
    /// `None` for the value itself.
    pub(super) role: Option<Role>,
    /// Whether it is a survey's own name for its magnitudes, such as `w1mpro`.
    pub(super) is_native: bool,
    /// The last word that says no more than how it was measured, such as `auto`.
    pub(super) manner: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Part(Part),
    SignalToNoise,
}

#[derive(Clone, Copy)]
enum Word {
    Instrument(&'static str),
    Native(&'static str),
    Filter(&'static str),
    Magnitude(bool),
    System(System),
    Role(Role),
    Manner(&'static str),
    Filler,
}

/// No name of a band is longer, and the bound limits the search.
const LONGEST_NAME: usize = 40;

const ERROR: Word = Word::Role(Role::Part(Part::Error));
const LIMIT: Word = Word::Role(Role::Part(Part::Limit));

/// Words that count only at the start of a name.
const INITIALS: [(&str, Word); 5] = [
    ("e", ERROR),
    ("d", ERROR),
    ("l", LIMIT),
    ("m", Word::Magnitude(true)),
    ("f", Word::Magnitude(false)),
];

/// The words that our own names of bands lack.
const OTHER_WORDS: &[(&str, Word)] = &[
    ("err error errs unc sig sigma", ERROR),
    ("lim limit ul", LIMIT),
    ("ivar", Word::Role(Role::Part(Part::Ivar))),
    ("snr sn", Word::Role(Role::SignalToNoise)),
    ("mag magnitude", Word::Magnitude(true)),
    ("flux fnu", Word::Magnitude(false)),
    ("mpro un unwise", Word::Native("wise")),
    ("phot", Word::Native("gaia")),
    ("sloan prime", Word::Instrument("sdss")),
    ("ps panstarrs starrs", Word::Instrument("ps1")),
    ("des", Word::Instrument("decam")),
    ("megacam wircam", Word::Instrument("cfht")),
    ("ukirt wfcam", Word::Instrument("ukidss")),
    ("vircam vhs uvista", Word::Instrument("vista")),
    ("tmass twomass", Word::Instrument("2mass")),
    ("allwise catwise", Word::Instrument("wise")),
    ("wfc", Word::Instrument("acs")),
    ("nisp", Word::Instrument("euclid")),
    ("up", Word::Filter("u")),
    ("gp", Word::Filter("g")),
    ("ip", Word::Filter("i")),
    ("zp", Word::Filter("z")),
    ("ch1", Word::Filter("ch1")),
    ("ch2", Word::Filter("ch2")),
    ("ch3", Word::Filter("ch3")),
    ("ch4", Word::Filter("ch4")),
    (
        "hst jwst spitzer swift subaru ctio paranal pan wfi uvis ir band mean obs",
        Word::Filler,
    ),
];

/// Every word, the longest first.
static WORDS: LazyLock<Vec<(&str, Word)>> = LazyLock::new(|| {
    let mut words = Vec::new();
    for (instrument, filter) in Band::names().filter_map(|band| band.split_once('_')) {
        words.push((instrument, Word::Instrument(instrument)));
        words.push((filter, Word::Filter(filter)));
        words.extend(digits(filter).map(|digits| (digits, Word::Filter(digits))));
    }
    for (spellings, word) in OTHER_WORDS {
        words.extend(spellings.split(' ').map(|spelling| (spelling, *word)));
    }
    let manners = "psf auto aper model cmodel petro kron total tot".split(' ');
    words.extend(manners.map(|manner| (manner, Word::Manner(manner))));
    let systems = System::SUFFIXES.into_iter();
    let systems = systems.filter(|(_, system)| *system != System::Mag);
    words.extend(systems.map(|(suffix, system)| (suffix, Word::System(system))));
    words.sort_by_key(|(spelling, _)| (std::cmp::Reverse(spelling.len()), *spelling));
    words.dedup_by_key(|(spelling, _)| *spelling);
    words
});

/// The 814 of `f814w`.
fn digits(filter: &str) -> Option<&str> {
    let digits = filter.strip_prefix('f')?.strip_suffix(['w', 'm'])?;
    (digits.len() == 3).then_some(digits)
}

impl BandName {
    /// What `name` says, if all of it is words that we know, and one of them a filter.
    pub(super) fn parse(name: &str) -> Option<Self> {
        let mut name = (name.len() <= LONGEST_NAME).then(|| name.to_owned())?;
        for (microns, channel) in [
            ("3.6", "ch1"),
            ("4.5", "ch2"),
            ("5.8", "ch3"),
            ("8.0", "ch4"),
        ] {
            if name.contains(microns) {
                name = name.replace(microns, channel);
            }
        }
        let start = Self::default();
        // `M_i` is an absolute magnitude, and `mu` is no magnitude in u.
        let by_initial = || {
            let (first, rest) = name.split_at_checked(1)?;
            let (_, word) = INITIALS
                .iter()
                .find(|(letter, _)| first.eq_ignore_ascii_case(letter))?;
            let is_other_word = first == "m" && rest.starts_with(char::is_lowercase);
            (first != "M" && !is_other_word).then(|| start.with(*word, false)?.and(rest))?
        };
        start.and(&name).or_else(by_initial)
    }

    /// This and the words of `rest`.
    fn and(self, rest: &str) -> Option<Self> {
        let rest = rest.trim_start_matches(|c| " _.-'[]()".contains(c));
        if rest.is_empty() {
            return self.bands().next().map(|_| self);
        }
        WORDS.iter().find_map(|&(spelling, word)| {
            let (head, tail) = rest.split_at_checked(spelling.len())?;
            let capital = || head.starts_with(char::is_uppercase);
            head.eq_ignore_ascii_case(spelling)
                .then(|| self.with(word, capital())?.and(tail))?
        })
    }

    /// This and one more word, unless the two disagree.
    fn with(mut self, word: Word, capital: bool) -> Option<Self> {
        fn set<T: PartialEq + Copy>(place: &mut Option<T>, value: T) -> Option<()> {
            (*place.get_or_insert(value) == value).then_some(())
        }
        match word {
            Word::Instrument(name) => set(&mut self.instrument, name)?,
            Word::Native(name) => {
                set(&mut self.instrument, name)?;
                set(&mut self.is_magnitude, true)?;
                self.is_native = true;
            }
            Word::Filter(_) if !self.filter.is_empty() => return None,
            Word::Filter(filter) => (self.filter, self.capital) = (filter, capital),
            Word::Magnitude(is_magnitude) => set(&mut self.is_magnitude, is_magnitude)?,
            Word::System(system) => {
                set(&mut self.system, system)?;
                set(&mut self.is_magnitude, system.jansky().is_none())?;
            }
            Word::Role(role) => set(&mut self.role, role)?,
            Word::Manner(manner) => self.manner = manner,
            Word::Filler => {}
        }
        Some(self)
    }

    /// The built-in bands that the name could mean.
    pub(super) fn bands(self) -> impl Iterator<Item = &'static str> {
        Band::names().filter(move |band| {
            let (instrument, filter) = band.split_once('_').unwrap_or_default();
            let is_named = self.instrument == Some(instrument);
            let fits = match (instrument, self.filter) {
                ("irac", channel) if channel.strip_prefix("ch") == Some(filter) => true,
                ("wise", "1" | "2" | "3" | "4") => is_named && filter[1..] == *self.filter,
                ("mips", "1") => is_named,
                ("sdss", "rp") => is_named && filter == "r",
                ("irac" | "mips" | "roman", _) if !is_named => {
                    instrument == "roman" && self.capital && filter == self.filter
                }
                (_, "k" | "ks") => matches!(filter, "k" | "ks"),
                // A bare `f250` is as often a flux at 250 microns.
                (_, number) if digits(filter) == Some(number) => {
                    self.is_magnitude == Some(true) || self.role.is_some()
                }
                _ => filter == self.filter,
            };
            fits && (is_named || self.instrument.is_none())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_bands_are_told_from_other_names() {
        let bands = "F115W:nircam_f115w m814:acs_f814w hst.wfc3.F160W:wfc3_f160w WISE3:wise_w3 \
            sdss.rp:sdss_r Ks_2mass:2mass_ks spitzer.irac.ch2:irac_2 [3.6]:irac_1 MIPS1:mips_24 \
            PAN-STARRS_y:ps1_y unW1mag:wise_w1 MAG_AUTO_F444W:nircam_f444w RPmag:gaia_rp \
            f_f770w:miri_f770w F106:roman_f106 ukirt.wfcam.K:ukidss_k";
        for (name, band) in bands.split(' ').filter_map(|pair| pair.split_once(':')) {
            let parsed = BandName::parse(name).unwrap_or_else(|| panic!("{name}"));
            assert_eq!((parsed.bands().next(), parsed.role), (Some(band), None));
        }
        let others = "ra dec id mu M_i M1450 m1450 f250 g_r W1_1 HR1 flux mag 1 A_g re f_Jmag \
            MIPS2 dered_g z_phot subaru.suprime.r";
        for name in others.split(' ') {
            assert_eq!(BandName::parse(name), None, "{name}");
        }
    }
}
