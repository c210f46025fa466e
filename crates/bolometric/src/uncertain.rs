//! The errors of a source's redshift and X-rays, which widen any method's intervals.

use quantities::Cosmology;

use crate::{Decomposed, Estimate, Interval, Source};

/// A redshift whose error is below this share of it moves no luminosity by 0.001 dex.
const SHARP_REDSHIFT: f64 = 1e-3;

/// An answer with intervals.
pub trait Answer: Copy {
    /// Widens each interval by how far its value moves in two other answers.
    fn widen(&mut self, others: [Self; 2]);
}

impl Interval {
    /// Widens it by how far its value moves in two other answers.
    pub fn widen(&mut self, others: [Self; 2]) {
        if self.value.is_nan() {
            self.hi = others.iter().fold(
                self.hi,
                |hi, other| if other.hi > hi { other.hi } else { hi },
            );
            return;
        }
        // Where one side has no answer, it mirrors the other.
        let [a, b] = others.map(|other| other.value - self.value);
        let (a, b) = (
            if a.is_nan() { -b } else { a },
            if b.is_nan() { -a } else { b },
        );
        self.lo = self.value - (self.value - self.lo).hypot(a.min(b).min(0.0));
        self.hi = self.value + (self.hi - self.value).hypot(a.max(b).max(0.0));
    }
}

impl Answer for Estimate {
    fn widen(&mut self, others: [Self; 2]) {
        let of = |estimate: Self| Interval {
            value: estimate.log_lbol,
            lo: estimate.log_lbol_lo,
            hi: estimate.log_lbol_hi,
        };
        let mut interval = of(*self);
        interval.widen(others.map(of));
        (self.log_lbol_lo, self.log_lbol_hi) = (interval.lo, interval.hi);
    }
}

impl Answer for Decomposed {
    fn widen(&mut self, [mut a, mut b]: [Self; 2]) {
        self.estimate.widen([a.estimate, b.estimate]);
        let others = a.parts.intervals().zip(b.parts.intervals());
        for (interval, (a, b)) in self.parts.intervals().zip(others) {
            interval.widen([*a, *b]);
        }
        self.parts.ebv = self.parts.ebv.map(|ebv| ebv.clamp(0.0, f64::MAX));
        self.parts.fraction = self.parts.fraction.map(|share| share.clamp(0.0, 1.0));
    }
}

impl Source<'_> {
    /// The redshifts one sigma either side, if its error matters.
    pub fn redshift_ends(&self) -> Option<[f64; 2]> {
        let (redshift, error) = (self.redshift, self.redshift_error);
        // An error as large as the redshift leaves the source near, but not at, zero distance.
        let ends = [
            (redshift - error).max(0.1 * redshift),
            (redshift + error).min(sed::MAX_REDSHIFT),
        ];
        (error > SHARP_REDSHIFT * redshift).then_some(ends)
    }
}

/// What `run` answers, widened by running it again one sigma either side of each uncertain input.
pub(crate) fn with_errors<A: Answer>(
    sources: &[Source],
    cosmology: &Cosmology,
    run: impl Fn(&[Source]) -> Vec<A>,
) -> Vec<A> {
    let mut answers = run(sources);
    let (mut rows, mut moved) = (Vec::new(), Vec::new());
    for (row, source) in sources.iter().enumerate() {
        let Source {
            redshift,
            log_l2kev,
            log_l2kev_error,
            ..
        } = *source;
        if let Some(ends) = source.redshift_ends() {
            rows.push(row);
            // The X-ray luminosity came from a flux and this same redshift.
            let area = |redshift| match source.distance_mpc.is_nan() {
                true => cosmology.log_luminosity_area_cm2(redshift),
                false => 0.0,
            };
            moved.extend(ends.map(|end| Source {
                redshift: end,
                log_l2kev: log_l2kev + area(end) - area(redshift),
                ..*source
            }));
        }
        if log_l2kev_error > 0.0 && !log_l2kev.is_nan() {
            let ends = [log_l2kev - log_l2kev_error, log_l2kev + log_l2kev_error];
            rows.push(row);
            moved.extend(ends.map(|log_l2kev| Source {
                log_l2kev,
                ..*source
            }));
        }
    }
    if !rows.is_empty() {
        for (row, others) in rows.into_iter().zip(run(&moved).as_chunks().0) {
            answers[row].widen(*others);
        }
    }
    answers
}
