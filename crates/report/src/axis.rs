//! Axes: their scale, range and ticks.

use crate::{Text, fixed};

/// One axis of a panel. A string converts to a linear axis with that label.
#[derive(Debug, Clone)]
pub struct Axis {
    pub(crate) label: Text,
    pub(crate) scale: Scale,
    range: [f64; 2],
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Scale {
    Linear,
    Log,
    Categories(Vec<Text>),
}

/// A tick's place on its axis from 0 to 1; major ticks have a label.
pub(crate) struct Tick {
    pub(crate) place: f64,
    pub(crate) label: Option<Text>,
}

impl<T: Into<Text>> From<T> for Axis {
    fn from(label: T) -> Self {
        Self::linear(label)
    }
}

impl Axis {
    /// A linear axis. The label should give the unit.
    pub fn linear(label: impl Into<Text>) -> Self {
        Self {
            label: label.into(),
            scale: Scale::Linear,
            range: [f64::NAN; 2],
        }
    }

    /// A logarithmic axis, for values that are not themselves logarithms.
    pub fn log(label: impl Into<Text>) -> Self {
        Self {
            scale: Scale::Log,
            ..Self::linear(label)
        }
    }

    /// Named places at 0, 1, 2, ... for bars, boxes and heat maps. A y axis lists them downward.
    pub fn categories<T: Into<Text>>(
        label: impl Into<Text>,
        names: impl IntoIterator<Item = T>,
    ) -> Self {
        Self {
            scale: Scale::Categories(names.into_iter().map(Into::into).collect()),
            ..Self::linear(label)
        }
    }

    /// Fixes the ends, which may be reversed. An end that is NaN follows the data.
    pub fn range(self, from: f64, to: f64) -> Self {
        Self {
            range: [from, to],
            ..self
        }
    }

    pub(crate) fn is_categorical(&self) -> bool {
        matches!(self.scale, Scale::Categories(_))
    }

    /// The value on the scale along which the axis is even.
    pub(crate) fn forward(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Log if value <= 0.0 => f64::NEG_INFINITY,
            Scale::Log => value.log10(),
            _ => value,
        }
    }

    pub(crate) fn backward(&self, even: f64) -> f64 {
        if self.scale == Scale::Log {
            10f64.powf(even)
        } else {
            even
        }
    }

    /// The ends on the even scale: those that were fixed, else the data's.
    pub(crate) fn ends(&self, data: Extent) -> [f64; 2] {
        if let Scale::Categories(names) = &self.scale {
            return [-0.5, names.len().max(1) as f64 - 0.5];
        }
        let (fixed, auto) = (self.range.map(|end| self.forward(end)), data.ends());
        let [from, to] = [0, 1].map(|i| {
            if fixed[i].is_finite() {
                fixed[i]
            } else {
                auto[i]
            }
        });
        match fixed.map(f64::is_finite) {
            [true, true] if from != to => [from, to],
            _ if from < to => [from, to],
            [true, _] => [from, from + 1.0],
            _ => [to - 1.0, to],
        }
    }

    /// About `wanted` labelled ticks and the minor ones between; `whole` keeps to integers.
    pub(crate) fn ticks(&self, [from, to]: [f64; 2], wanted: f64, whole: bool) -> Vec<Tick> {
        let (lo, hi) = (from.min(to), from.max(to));
        let ticks = match &self.scale {
            Scale::Categories(names) => (0..)
                .map(f64::from)
                .zip(names.iter().cloned().map(Some))
                .collect(),
            Scale::Log if hi - lo > 0.7 => log_ticks(lo, hi, wanted),
            _ => (linear_ticks(self.backward(lo), self.backward(hi), wanted, whole).into_iter())
                .map(|(value, label)| (self.forward(value), label))
                .collect(),
        };
        (ticks.into_iter().map(|(at, label)| Tick {
            place: (at - from) / (to - from),
            label,
        }))
        .filter(|tick| (-1e-9..=1.0 + 1e-9).contains(&tick.place))
        .collect()
    }
}

/// The span of some values on an axis's even scale.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    /// Values that want a margin around them.
    loose: [f64; 2],
    /// Values that the frame may touch, such as a bar's foot.
    tight: [f64; 2],
}

impl Extent {
    pub(crate) const EMPTY: Self = Self {
        loose: [f64::NAN; 2],
        tight: [f64::NAN; 2],
    };

    pub(crate) fn include(&mut self, value: f64, tight: bool) {
        let span = if tight {
            &mut self.tight
        } else {
            &mut self.loose
        };
        if value.abs() < 1e300 {
            *span = [span[0].min(value), span[1].max(value)];
        }
    }

    fn ends(self) -> [f64; 2] {
        let (lo, hi) = (
            self.loose[0].min(self.tight[0]),
            self.loose[1].max(self.tight[1]),
        );
        if lo.is_nan() {
            return [0.0, 1.0];
        }
        if hi - lo <= 1e-9 * hi.abs() {
            let half = 0.5f64.max(1e-3 * hi.abs());
            return [
                if self.tight[0] == 0.0 { 0.0 } else { lo - half },
                hi + half,
            ];
        }
        let margin = 0.05 * (hi - lo);
        let from = if self.tight[0] == lo { lo } else { lo - margin };
        [from, if self.tight[1] == hi { hi } else { hi + margin }]
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `step`.
pub(crate) fn round_step(step: f64) -> f64 {
    let decade = 10f64.powf(step.log10().floor());
    decade
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|m| m * decade >= step * (1.0 - 1e-9))
            .unwrap_or(10.0)
}

fn linear_ticks(lo: f64, hi: f64, wanted: f64, whole: bool) -> Vec<(f64, Option<Text>)> {
    let step = round_step((hi - lo) / wanted).max(if whole { 1.0 } else { 0.0 });
    let exponent = (step.log10() + 1e-9).floor();
    let parts = match (step / 10f64.powf(exponent)).round() {
        _ if whole && step < 5.0 => 1.0,
        2.0 => 4.0,
        _ => 5.0,
    };
    let is_plain = exponent >= -4.0 && lo.abs().max(hi.abs()) < 1e6;
    let label = |value: f64| match value {
        _ if is_plain => fixed(value, (-exponent).max(0.0) as usize),
        0.0 => "0".to_owned(),
        _ => {
            let power = (value.abs().log10() + 1e-9).floor();
            format!(
                "{}×10^{{{power}}}",
                fixed(value / 10f64.powf(power), (power - exponent) as usize)
            )
        }
    };
    let first = (lo / step * parts).floor();
    (0..200)
        .map(|i| first + f64::from(i))
        .map(|i| (i * step / parts, i % parts == 0.0))
        .take_while(|tick| tick.0 <= hi + step)
        .map(|(value, is_major)| (value, is_major.then(|| label(value).into())))
        .collect()
}

fn log_ticks(lo: f64, hi: f64, wanted: f64) -> Vec<(f64, Option<Text>)> {
    let every = ((hi - lo) / wanted.max(4.0)).ceil() as i32;
    let is_plain = lo >= -3.0 && hi < 5.0;
    let is_roomy = (hi - lo) * 3.0 <= if is_plain { wanted } else { 4.5 };
    let mut ticks = Vec::new();
    for power in lo.floor().max(-320.0) as i32..=hi.min(320.0) as i32 {
        for digit in 1..if hi - lo < 9.0 { 10 } else { 2 } {
            let is_major = (digit == 1 && power % every == 0)
                || (is_roomy && matches!(digit, 2 | 5))
                || (is_plain && hi - lo < 1.3 && digit == 3);
            let label = match digit {
                _ if is_plain => fixed(
                    f64::from(digit) * 10f64.powi(power),
                    (-power).max(0) as usize,
                ),
                1 => format!("10^{{{power}}}"),
                _ => format!("{digit}×10^{{{power}}}"),
            };
            ticks.push((
                f64::from(power) + f64::from(digit).log10(),
                is_major.then(|| label.into()),
            ));
        }
    }
    ticks
}
