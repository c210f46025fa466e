//! The posterior of one class of host near one value of the unknowns.

use std::f32::consts::LN_10;

use impute::Factor;
use simd::Lanes;

use super::expectation::Level;
use super::response::{HOST, NUCLEUS, Response, UNKNOWNS, Unknowns, each_unknown, ebv};

/// Residuals follow Student's distribution with five degrees of freedom, so a wild band pulls little.
const FREEDOM: f32 = 5.0;

/// Luminous nuclei live in luminous hosts.
pub(super) const LEVELS_CORRELATION: f32 = 0.5;

/// One measurement, with the response that it is compared to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub(super) response: Response,
    pub(super) value: f32,
    pub(super) variance: f32,
    pub(super) survey: usize,
    pub(super) kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Detection,
    Limit,
    /// log of the nucleus's light over the host's.
    Contrast,
}

/// The error that one survey's bands share: its value in standard deviations, and its equation.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Survey {
    pub(super) offset: Lanes,
    pub(super) best_offset: Lanes,
    pub(super) coupling: Unknowns,
    pub(super) precision: Lanes,
    pub(super) pull: Lanes,
}

/// The normal equations at one place.
pub(super) struct Equations {
    pub(super) precision: Factor<Lanes, UNKNOWNS>,
    pub(super) pull: Unknowns,
    /// Minus the log posterior.
    pub(super) cost: Lanes,
    pub(super) misfit: Lanes,
    /// The determinant of the surveys' own equations, as a logarithm.
    pub(super) ln_surveys: Lanes,
}

impl Equations {
    /// The equations of the unknowns, with the surveys' offsets taken out. `host_dex` is added to the host.
    #[inline(always)]
    pub(super) fn new(
        readings: &[Reading],
        surveys: &mut [Survey],
        (host, host_dex): (usize, f32),
        level: &Level,
        unknowns: &Unknowns,
    ) -> Self {
        let one = Lanes::all(1.0);
        let mut precision = [[Lanes::ZERO; UNKNOWNS]; UNKNOWNS];
        let (mut pull, mut distance) = ([Lanes::ZERO; UNKNOWNS], Lanes::ZERO);
        for i in 0..UNKNOWNS {
            (precision[i][i], pull[i]) = (one, -unknowns[i]);
            distance += unknowns[i] * unknowns[i];
        }
        let link = LEVELS_CORRELATION;
        let (own, stars) = (unknowns[NUCLEUS], unknowns[HOST]);
        let tight = 1.0 / (1.0 - link * link);
        (pull[NUCLEUS], pull[HOST]) = ((stars * link - own) * tight, (own * link - stars) * tight);
        (precision[NUCLEUS][NUCLEUS], precision[HOST][HOST]) = (tight.into(), tight.into());
        precision[HOST][NUCLEUS] = (-link * tight).into();
        distance -= own * (own + pull[NUCLEUS]) + stars * (stars + pull[HOST]);
        // The level's own prior replaces the standard one. The host's, given the level, stays.
        let offset = own - level.mean;
        precision[NUCLEUS][NUCLEUS] += level.precision - 1.0;
        pull[NUCLEUS] += own - offset * level.precision;
        distance += offset * offset * level.precision - own * own;
        for survey in surveys.iter_mut() {
            (survey.coupling, survey.precision, survey.pull) =
                ([Lanes::ZERO; UNKNOWNS], one, -survey.offset);
            distance += survey.offset * survey.offset;
        }
        let (ebv, mut ln_variances, mut bend) = (ebv(unknowns), Lanes::ZERO, Lanes::ZERO);
        for reading in readings {
            let survey = &mut surveys[reading.survey];
            let mut seen = reading.response.see(host, host_dex, unknowns, ebv);
            let mut shares = (seen.nucleus_share, one - seen.nucleus_share);
            if reading.kind == Kind::Contrast {
                (seen.value, seen.variance, seen.shared, shares) =
                    (seen.contrast, Lanes::ZERO, Lanes::ZERO, (one, -one));
            }
            let variance = seen.variance + reading.variance;
            let mut residual = Lanes::all(reading.value) - seen.value - seen.shared * survey.offset;
            let mut counts = one;
            if reading.kind == Kind::Limit {
                (counts, residual) = (residual.if_below(0.0, 1.0, 0.0), residual.min(0.0));
            } else {
                ln_variances += variance.ln();
            }
            let spread = variance * FREEDOM + residual * residual;
            distance += (spread / (variance * FREEDOM)).ln() * (FREEDOM + 1.0);
            let weight = counts * (FREEDOM + 1.0) / spread;
            bend -= weight * residual * shares.0 * shares.1.max(0.0);

            let gradient = reading.response.gradient(host, ebv, shares.0, shares.1);
            survey.precision += weight * seen.shared * seen.shared;
            survey.pull += weight * seen.shared * residual;
            let mut weighted = gradient;
            each_unknown!(i => {
                weighted[i] = gradient[i] * weight;
                pull[i] += weighted[i] * residual;
                survey.coupling[i] += weighted[i] * seen.shared;
            });
            add_products(&mut precision, &weighted, &gradient);
        }
        let mut ln_surveys = Lanes::ZERO;
        for survey in surveys {
            let (inverse, mut scaled) = (-one / survey.precision, survey.coupling);
            each_unknown!(i => {
                scaled[i] = scaled[i] * inverse;
                pull[i] += scaled[i] * survey.pull;
            });
            add_products(&mut precision, &scaled, &survey.coupling);
            ln_surveys += survey.precision.ln();
        }
        // A part that the data barely allow meets a wall, whose curvature Gauss-Newton misses.
        let first = &readings[0].response;
        let (own, stars) = (first.nucleus.slopes[0], first.hosts[host].slopes[0]);
        let bend = bend.max(0.0) * LN_10;
        precision[NUCLEUS][NUCLEUS] += bend * own * own;
        precision[HOST][HOST] += bend * (stars * stars);
        precision[HOST][NUCLEUS] -= bend * own * stars;
        Self {
            precision: Factor(precision),
            pull,
            cost: (distance + ln_variances) * 0.5,
            misfit: distance,
            ln_surveys,
        }
    }
}

/// Adds the outer product of two vectors to the lower triangle of a matrix.
#[inline(always)]
fn add_products(matrix: &mut [Unknowns; UNKNOWNS], left: &Unknowns, right: &Unknowns) {
    each_unknown!(i => {
        each_unknown!(j => {
            if j <= i {
                matrix[i][j] += left[i] * right[j];
            }
        });
    });
}
