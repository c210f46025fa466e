//! What `decompose` says of one source.

use status::Flags;

use crate::{Estimate, Status};

/// A median with its 68 % interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    /// The median. It is NaN, as `lo` is, where there is only an upper limit.
    pub value: f64,
    /// The lower end.
    pub lo: f64,
    /// The upper end.
    pub hi: f64,
}

impl Interval {
    /// No number.
    pub const MISSING: Self = Self {
        value: f64::NAN,
        lo: f64::NAN,
        hi: f64::NAN,
    };

    /// A value with a symmetric interval.
    pub fn around(value: f64, error: f64) -> Self {
        Self {
            value,
            lo: value - error,
            hi: value + error,
        }
    }

    /// What a rising function makes of it.
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self {
            value: f(self.value),
            lo: f(self.lo),
            hi: f(self.hi),
        }
    }

    pub(super) fn as_limit(self) -> Self {
        Self {
            hi: self.hi,
            ..Self::MISSING
        }
    }
}

/// How much dust hides a nucleus.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AgnType {
    /// E(B-V) is below 0.1.
    Unobscured,
    /// E(B-V) is from 0.1 to 1.5.
    Reddened,
    /// E(B-V) is above 1.5, so that only the torus is seen.
    Obscured,
}

impl AgnType {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["unobscured", "reddened", "obscured"][self as usize]
    }
}

/// What `decompose` finds beside L_bol. Luminosities are log10 of nu L_nu in erg/s.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Parts {
    /// The probability that the photometry needs a nucleus.
    pub p_agn: f64,
    /// The nucleus's own E(B-V).
    pub ebv: Interval,
    /// The nucleus's share of the light at 5100 A, before dust.
    pub fraction: Interval,
    /// The nucleus at 5100 A, before dust.
    pub log_l5100: Interval,
    /// The same at 3000 A.
    pub log_l3000: Interval,
    /// The same at 2500 A.
    pub log_l2500: Interval,
    /// The same at 1350 A.
    pub log_l1350: Interval,
    /// The nucleus at 6 um, before dust.
    pub log_l6um: Interval,
    /// log of the stars' mass in solar masses; only a limit where the nucleus hides them.
    pub log_mstar: Interval,
    /// The nucleus behind its dust plus the host, at each of [`MONOCHROMATIC_AA`](crate::MONOCHROMATIC_AA).
    pub log_monochromatic: [Interval; 5],
}

impl Parts {
    /// The type that the median E(B-V) implies, if there is a nucleus.
    pub fn agn_type(&self) -> Option<AgnType> {
        match self.ebv.value {
            ..0.1 => Some(AgnType::Unobscured),
            ..1.5 => Some(AgnType::Reddened),
            1.5.. => Some(AgnType::Obscured),
            _ => None,
        }
    }

    pub(crate) fn intervals(&mut self) -> impl Iterator<Item = &mut Interval> {
        let own = [
            &mut self.ebv,
            &mut self.fraction,
            &mut self.log_l5100,
            &mut self.log_l3000,
            &mut self.log_l2500,
            &mut self.log_l1350,
            &mut self.log_l6um,
            &mut self.log_mstar,
        ];
        own.into_iter().chain(&mut self.log_monochromatic)
    }
}

/// One source's answer from `decompose`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Decomposed {
    /// The nucleus's luminosity before dust. With [`Status::NoAgn`] it has only its upper end.
    pub estimate: Estimate,
    /// The rest.
    pub parts: Parts,
}

impl Decomposed {
    /// No numbers, for one reason or several.
    pub fn missing(reasons: impl Into<Flags<Status>>) -> Self {
        let none = Interval::MISSING;
        let parts = Parts {
            p_agn: f64::NAN,
            ebv: none,
            fraction: none,
            log_l5100: none,
            log_l3000: none,
            log_l2500: none,
            log_l1350: none,
            log_l6um: none,
            log_mstar: none,
            log_monochromatic: [none; 5],
        };
        Self {
            estimate: Estimate::missing(reasons),
            parts,
        }
    }
}
