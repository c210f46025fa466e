//! What the methods paragraphs of several jobs share.
//!
//! A paragraph is written from an account of what was done to the rows, and never from the options
//! alone. It names a correction only if that changed a row.

use quantities::Cosmology;
use report::{Text, count};
use status::{Flags, Status};
use survey::ForegroundOrigin;
use xray_model::Absorber;

pub(crate) const LOG_NH: &str = "log *N*_{H} (cm^{-2})";

/// A paragraph being written.
pub(crate) trait Say {
    fn say(&mut self, sentence: impl Into<Text>);

    fn say_if(&mut self, holds: bool, sentence: impl Into<Text>) {
        if holds {
            self.say(sentence);
        }
    }
}

impl Say for Vec<Text> {
    fn say(&mut self, sentence: impl Into<Text>) {
        self.push(sentence.into());
    }
}

/// "1 source" or "1,200 sources".
pub(crate) fn sources(number: usize) -> String {
    format!(
        "{} source{}",
        count(number),
        if number == 1 { "" } else { "s" }
    )
}

/// " for 3 sources", or nothing if that is all of them.
pub(crate) fn among(some: usize, all: usize) -> String {
    if some == all {
        String::new()
    } else {
        format!(" for {}", sources(some))
    }
}

/// "a, b and c".
pub(crate) fn listed(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}

/// A number with all its digits, as markup with a power of ten if it is very large or small.
pub(crate) fn exact(value: f64) -> String {
    match format!("{value:e}").split_once('e') {
        Some((digits, power)) if value != 0.0 && !(1e-3..1e5).contains(&value.abs()) => {
            format!("{digits}×10^{{{power}}}")
        }
        _ => value.to_string(),
    }
}

/// A band of X-rays to three digits: "0.5–7 keV".
pub(crate) fn kev(ends: [f64; 2]) -> String {
    let [lo, hi] = ends.map(|end| format!("{end:.2e}").parse().unwrap_or(end));
    format!("{lo}–{hi} keV")
}

/// How often each thing was met, in the order of first meeting.
pub(crate) struct Counts<T>(pub(crate) Vec<(T, usize)>);

impl<T> Default for Counts<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Counts<T> {
    pub(crate) fn add(&mut self, thing: T) {
        match self.0.iter_mut().find(|known| known.0 == thing) {
            Some(known) => known.1 += 1,
            None => self.0.push((thing, 1)),
        }
    }

    pub(crate) fn of(&self, thing: T) -> usize {
        self.0
            .iter()
            .find(|known| known.0 == thing)
            .map_or(0, |known| known.1)
    }

    /// Each thing that has `words`, with its number of sources unless that is all of them.
    pub(crate) fn in_words(&self, words: impl Fn(&T) -> Option<String>) -> String {
        let all = self.0.iter().map(|known| known.1).sum();
        listed((self.0.iter()).filter_map(|(thing, some)| Some(words(thing)? + &among(*some, all))))
    }
}

/// How many rows got a value, and the doubts about those.
pub(crate) struct Tally<S> {
    rows: usize,
    pub(crate) answered: usize,
    flagged: usize,
    pub(crate) doubts: Counts<S>,
}

impl<S> Default for Tally<S> {
    fn default() -> Self {
        Self {
            rows: 0,
            answered: 0,
            flagged: 0,
            doubts: Counts::default(),
        }
    }
}

impl<S: Status> Tally<S> {
    pub(crate) fn add(&mut self, flags: Flags<S>) {
        self.rows += 1;
        if flags.has_value() {
            self.answered += 1;
            self.flagged += usize::from(flags != Flags::OK);
            flags.iter().for_each(|doubt| self.doubts.add(doubt));
        }
    }

    /// `value` is what a row got, such as "a luminosity".
    pub(crate) fn sentence(&self, value: &str) -> Text {
        let flagged = match self.flagged {
            0 => String::new(),
            some => format!(", and flagged {} of them as doubtful", count(some)),
        };
        format!(
            "We obtained {value} for {} of {}{flagged}.",
            count(self.answered),
            sources(self.rows)
        )
        .into()
    }
}

/// A `rule` that removed rows, and how many it left.
pub(crate) fn kept(rule: &str, summary: &pipeline::Summary) -> Text {
    let [left, all] =
        [summary.rows_out, summary.rows_in].map(|rows| count(rows.unwrap_or(0) as usize));
    Text::literal(format!("{rule}, which left {left} of {all}."))
}

/// What a model was fitted to, in its own words.
pub(crate) fn training_data(header: &model_file::Header) -> Text {
    let sample = header.training.description.trim_end_matches('.');
    Text::literal(format!("The model was trained on {sample}."))
}

/// How a model's scores were measured. `held_out` says which sources were, and in what order.
pub(crate) fn scored(held_out: &str) -> Text {
    Text::literal(format!(
        "Scores are measured on sources that were held out of every part of the fit: {held_out}. The model itself was then fitted to all."
    ))
}

pub(crate) fn cosmology(cosmology: Cosmology) -> Text {
    let (h0, omega_m) = (cosmology.h0(), cosmology.omega_m());
    format!("Distances assume a flat cosmology with *H*_{{0}} = {h0} km s^{{-1}} Mpc^{{-1}} and Ω_{{M}} = {omega_m}.").into()
}

/// Where a Galactic foreground came from, to follow "was". `map` names the built-in one.
pub(crate) fn origin(origin: ForegroundOrigin, map: &str, unit: &str) -> Option<String> {
    match origin {
        ForegroundOrigin::Fixed(value) => Some(format!("set to {} {unit}", exact(value))),
        ForegroundOrigin::Table => Some("taken from the catalogue".to_owned()),
        ForegroundOrigin::Map {
            built_in,
            from_name,
        } => {
            let map = match built_in {
                true => format!("the map of {map} at 0.9° resolution"),
                false => "a map of our own choice".to_owned(),
            };
            let place = if from_name {
                " (at the positions in the sources' names)"
            } else {
                ""
            };
            Some(format!("read from {map}{place}"))
        }
        ForegroundOrigin::Unknown => None,
    }
}

/// Where the rows' Galactic columns came from. `otherwise` is what became of those that had none.
pub(crate) fn galactic_column(origins: &Counts<ForegroundOrigin>, otherwise: &str) -> Text {
    let words = |&from: &ForegroundOrigin| {
        origin(from, "HI4PI Collaboration (2016)", "cm^{-2}")
            .or_else(|| Some(format!("unknown (and {otherwise})")))
    };
    format!("The Galactic column was {}.", origins.in_words(words)).into()
}

pub(crate) fn absorption(absorber: Absorber) -> Text {
    let tables = match absorber {
        Absorber::Phabs => "of Verner et al. (1996) and the abundances of Anders & Grevesse (1989)",
        Absorber::PhabsBcmc => {
            "of Bałucińska-Church & McCammon (1992) and the abundances of Anders & Grevesse (1989)"
        }
        Absorber::Tbabs => "and abundances of Wilms et al. (2000)",
        Absorber::Wabs | Absorber::Mm83 => "of Morrison & McCammon (1983)",
    };
    format!("Absorption uses the cross-sections {tables}.").into()
}

/// How many columns are only limits, if any are.
pub(crate) fn limits(kinds: &Counts<obscuration::Limit>) -> Option<Text> {
    use obscuration::Limit::{Lower, Upper};
    let kinds = [(kinds.of(Upper), "an upper"), (kinds.of(Lower), "a lower")];
    let kinds = kinds.iter().filter(|kind| kind.0 > 0);
    let kinds = listed(kinds.map(|(some, side)| format!("{side} limit for {}", sources(*some))));
    (!kinds.is_empty()).then(|| format!("The data give only {kinds}.").into())
}
