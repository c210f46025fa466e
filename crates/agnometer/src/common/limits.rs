//! Columns drawn so that a limit cannot be taken for a measurement.

use obscuration::{Class, Limit};
use pipeline::{Distribution, pairs};
use report::{Colour, Layer, Marker, fixed};

/// More arrows than this would hide each other.
const MOST_ARROWS: usize = 400;

pub(crate) const CLASS_NAMES: [&str; 4] =
    ["Unobscured", "Obscured", "Compton-thin", "Compton-thick"];

/// A log N_H as a paper quotes it: a measurement, or the one end that the data set.
#[derive(Clone, Copy)]
pub(crate) struct Quoted {
    pub(crate) log_nh: f64,
    pub(crate) limit: Limit,
}

impl Quoted {
    /// The number in the place of its kind: measured, an upper limit or a lower limit.
    pub(crate) fn by_kind(self) -> [f64; 3] {
        [Limit::None, Limit::Upper, Limit::Lower].map(|kind| {
            if kind == self.limit {
                self.log_nh
            } else {
                f64::NAN
            }
        })
    }

    /// The class that it lies in, unless it is a limit that leaves several open.
    pub(crate) fn class(self) -> Option<Class> {
        Class::of(self.log_nh).filter(|&class| match self.limit {
            Limit::None => true,
            Limit::Upper => class == Class::ALL[0],
            Limit::Lower => class == Class::ComptonThick,
        })
    }

    /// The name of its class, or else of its kind of limit.
    pub(crate) fn kind(self) -> Option<&'static str> {
        let open = match self.limit {
            Limit::Upper => Some("upper limit"),
            Limit::None => None,
            Limit::Lower => Some("lower limit"),
        };
        self.class()
            .map(|class| CLASS_NAMES[class as usize])
            .or(open)
    }

    /// The number, unless it is a limit of this kind.
    pub(crate) fn unless(self, limit: Limit) -> f64 {
        if self.limit == limit {
            f64::NAN
        } else {
            self.log_nh
        }
    }

    /// The number with the sign of its limit.
    pub(crate) fn text(self) -> String {
        ["< ", "", "> "][(self.limit as i8 + 1) as usize].to_owned() + &fixed(self.log_nh, 2)
    }
}

/// The columns of a sample, in the order of [`Quoted::by_kind`].
pub(crate) struct Kinds(pub(crate) [Distribution; 3]);

impl Kinds {
    fn limits(&self) -> impl Iterator<Item = (&Distribution, &'static str, Marker, Colour)> {
        let [_, upper, lower] = &self.0;
        [
            (upper, "Upper limits", Marker::UpperLimit, Colour::Orange),
            (lower, "Lower limits", Marker::LowerLimit, Colour::Red),
        ]
        .into_iter()
        .filter(|kind| kind.0.has_any())
    }

    /// A histogram of each kind.
    pub(crate) fn histograms(&self) -> Vec<Layer> {
        let (measured, bins) = (&self.0[0], Distribution::bins(&self.0.each_ref()));
        let measured = measured
            .has_any()
            .then(|| measured.histogram(bins).label("Measured"));
        let limits = (self.limits()).map(|(values, name, _, colour)| {
            values.histogram(bins).open().colour(colour).label(name)
        });
        measured.into_iter().chain(limits).collect()
    }

    /// The columns up the panel, against `x`. Limits are arrows.
    pub(crate) fn against(&self, x: &Distribution) -> Vec<Layer> {
        let measured = Layer::sample(pairs(x.sample(), self.0[0].sample()));
        let arrows = self.limits().map(|(values, name, marker, colour)| {
            let all: Vec<_> = pairs(x.sample(), values.sample())
                .filter(|at| !at[1].is_nan())
                .collect();
            let step = all.len().div_ceil(MOST_ARROWS).max(1);
            let label = if step > 1 {
                format!("{name}, one in {step}")
            } else {
                name.to_owned()
            };
            let points = Layer::points(all.into_iter().step_by(step));
            points
                .marker(marker)
                .open()
                .size(2.25)
                .colour(colour)
                .label(label)
        });
        let measured = self.0[0]
            .has_any()
            .then(|| measured.colour(Colour::Blue).label("Measured"));
        measured.into_iter().chain(arrows).collect()
    }
}
