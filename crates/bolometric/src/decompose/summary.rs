//! The answer of `decompose`: every hypothesis's numbers, weighted by its evidence.

use std::sync::Arc;

use sed::{Band, Range, exp10, log10};
use simd::{LANES, Lanes};

use super::answer::{Decomposed, Interval, Parts};
use super::dust::{DUST_CELLS, EBV, JET, LN_EBV_SCATTER, NO_NUCLEUS, dimming_dex};
use super::expectation::Nuclei;
use super::luminosity::Integrator;
use super::population::{HOSTS, Population};
use super::quantiles::{Normal, intervals};
use super::response::{
    DUST, HOST, Light, NUCLEUS, ORIGIN, Response, Responses, UNKNOWNS, Unknowns, ebv,
};
use super::solve::{Solution, Solver, solve};
use crate::estimate::LOG_MONOCHROMATIC_AA;
use crate::integral::LOG_5100_AA;
use crate::observation::POSSIBLE_LOG_L;
use crate::{Estimate, Observation, Status};

/// A hypothesis with less than this share of the leader's weight is left out.
const NEGLIGIBLE: f32 = 2e-3;

/// The E(B-V) that stands for none among the logarithms, and the least that is told from it.
const NO_DUST: f32 = 0.005;
const LEAST_DUST: f64 = 0.015;

/// A band is called wild when it lies both this many sigma and this far from the fit.
const WILD_SIGMA: f32 = 6.0;
const WILD_DEX: f32 = 0.6;

/// An interval wider than this either way says little.
const UNINFORMATIVE_DEX: f64 = 0.5;

/// Below the first probability of a nucleus there is only a limit, and below the second a doubt.
const NEEDLESS_NUCLEUS: f64 = 0.2;
const NEEDED_NUCLEUS: f64 = 0.85;

/// A source is flagged when a jet has this probability.
const LIKELY_JET: f32 = 0.35;

/// A misfit widens the intervals as if this many bands of the usual misfit stood beside its own.
const USUAL_BANDS: f32 = 20.0;

/// A screen is only a picture of the dust. Behind a thick one, the nucleus is this much less certain.
const SCREEN_DEX: f32 = 0.1;

/// A mass whose interval keeps more than this share of the prior's width is only a limit.
const UNSEEN_HOST: f64 = 0.7;
/// So is that of a host with less than this share of the light seen at 5100 A, which a nucleus of unusual shape can mimic.
const OUTSHONE_HOST: f64 = 0.35;

/// Decomposes the sources of one catalogue.
#[derive(Debug)]
pub(crate) struct Decomposer {
    pub(super) responses: Responses,
    pub(super) integrator: Integrator,
    monochromatic: [Response; 5],
    /// At each of [`NUCLEUS_AA`], before dust.
    pub(super) nucleus: [Light<f32>; 5],
    pub(super) masses: [Light<f32>; HOSTS],
}

/// A class of host and a lane.
pub(super) type Hypothesis = (usize, usize);

/// The places in a vector of the numbers that describe the nucleus, and the mass's among those of the whole source.
const LBOL: usize = 0;
const LN_EBV: usize = 1;
const CONTRAST: usize = 2;
const L5100: usize = 3;

const MASS: usize = 5;
/// The wavelengths of the numbers from [`L5100`] on.
const NUCLEUS_AA: [f64; 5] = [5100.0, 3000.0, 2500.0, 1350.0, 6e4];

impl Solver {
    /// The likeliest hypothesis among the first `lanes` lanes, and each one's weight over its.
    #[inline(always)]
    pub(super) fn weights(&self, lanes: usize) -> (Hypothesis, [Lanes; HOSTS]) {
        let of = |(host, lane): Hypothesis| self.solutions[host].ln_weight.0[lane];
        let all = (0..HOSTS).flat_map(|host| (0..lanes).map(move |lane| (host, lane)));
        let leader = all.fold(
            (0, 0),
            |best, other| if of(other) > of(best) { other } else { best },
        );
        let counted = Lanes::from_fn(|lane| f32::from(lane < lanes));
        let weights = self
            .solutions
            .each_ref()
            .map(|solution| (solution.ln_weight - of(leader)).max(-60.0).min(0.0).exp() * counted);
        (leader, weights)
    }

    /// One hypothesis's unknowns, from the one at `first` on.
    pub(super) fn unknowns<const N: usize>(
        &self,
        (host, lane): Hypothesis,
        first: usize,
    ) -> [f32; N] {
        std::array::from_fn(|i| self.solutions[host].unknowns[first + i].0[lane])
    }

    /// Whether the detection of this index lies far from the fit.
    #[inline(always)]
    pub(super) fn is_wild(&self, (host, lane): Hypothesis, detection: usize) -> bool {
        let (reading, unknowns) = (&self.readings[detection], &self.solutions[host].unknowns);
        let seen = reading
            .response
            .see(host, self.host_dex, unknowns, ebv(unknowns));
        let residual = (reading.value - seen.value.0[lane]).abs();
        let variance = reading.variance + seen.variance.0[lane] + seen.shared.0[lane].powi(2);
        residual > WILD_DEX && residual > WILD_SIGMA * variance.sqrt()
    }
}

impl Solution {
    /// The mean and the width of a number with these derivatives and this variance of its own.
    #[inline(always)]
    fn normal(&self, mean: Lanes, mut gradient: Unknowns, mut variance: Lanes) -> [Lanes; 2] {
        if let Some(growth) = self.growth {
            let pairs = gradient.iter().zip(&self.with_level);
            let with_level = pairs.fold(Lanes::ZERO, |sum, (&slope, &covariance)| {
                sum + slope * covariance
            });
            variance += growth * with_level * with_level;
        }
        [
            mean,
            (self.factor.quadratic_form(&mut gradient) + variance).map(f32::sqrt),
        ]
    }

    /// The same for one part's light, whose unknowns start at `first`.
    #[inline(always)]
    fn light(&self, light: &Light<f32>, first: usize, gradient: &mut Unknowns, sign: f32) -> Lanes {
        let mut mean = Lanes::all(light.mean);
        for (i, slope) in light.slopes.into_iter().enumerate() {
            mean += self.unknowns[first + i] * slope;
            gradient[first + i] += sign * slope;
        }
        mean * sign
    }

    #[inline(always)]
    fn linear(&self, light: &Light<f32>, first: usize) -> [Lanes; 2] {
        let mut gradient = [Lanes::ZERO; UNKNOWNS];
        let mean = self.light(light, first, &mut gradient, 1.0);
        self.normal(mean, gradient, Lanes::all(light.scatter.powi(2)))
    }

    /// The nucleus behind its dust plus the host.
    #[inline(always)]
    pub(super) fn total(&self, response: &Response, host: usize, host_dex: f32) -> [Lanes; 2] {
        let ebv = ebv(&self.unknowns);
        let seen = response.see(host, host_dex, &self.unknowns, ebv);
        let gradient = response.gradient(
            host,
            ebv,
            seen.nucleus_share,
            Lanes::all(1.0) - seen.nucleus_share,
        );
        self.normal(seen.value, gradient, seen.variance)
    }
}

/// Adds each hypothesis that matters, with one of `numbers` in each lane.
#[inline(always)]
fn gather(normals: &mut Vec<Normal>, weights: Lanes, numbers: &[[Lanes; 2]], widening: f32) {
    for lane in (0..LANES).filter(|&lane| weights.0[lane] > NEGLIGIBLE) {
        let of = |part: usize| Lanes::from_fn(|i| numbers[i.min(numbers.len() - 1)][part].0[lane]);
        normals.push(Normal {
            weight: Lanes::all(weights.0[lane]),
            mean: of(0),
            width: of(1) * widening,
        });
    }
}

#[simd::vectorised]
fn summarise(decomposer: &Decomposer, solver: &Solver, observation: &Observation) -> Decomposed {
    decomposer.summarise(solver, observation)
}

impl Decomposer {
    pub(crate) fn new(population: Arc<Population>, bands: &[Band], range: Range) -> Self {
        Self {
            integrator: Integrator::new(&population, range),
            monochromatic: LOG_MONOCHROMATIC_AA.map(|x| Response::at(&population, x)),
            nucleus: NUCLEUS_AA.map(|aa| population.bare_nucleus(log10(aa))),
            masses: population
                .hosts
                .each_ref()
                .map(|host| Light::new(host, host.mass)),
            responses: Responses::new(population, bands),
        }
    }

    pub(super) fn at_5100(&self) -> &Response {
        &self.monochromatic[3]
    }

    /// Fits one source in the memory of `solver`, which then holds the fit.
    pub(crate) fn solve(
        &self,
        observation: &Observation,
        expected: Option<&Nuclei>,
        solver: &mut Solver,
    ) {
        solve(
            solver,
            &self.responses,
            self.at_5100(),
            observation,
            expected,
        );
    }

    /// The numbers of the fit that `solver` holds.
    pub(crate) fn answer(&self, observation: &Observation, solver: &Solver) -> Decomposed {
        summarise(self, solver, observation)
    }

    pub(crate) fn population(&self) -> &Population {
        &self.responses.population
    }

    #[inline(always)]
    fn summarise(&self, solver: &Solver, observation: &Observation) -> Decomposed {
        let ((nucleus, own_weights), (leader, weights)) =
            (solver.weights(DUST_CELLS), solver.weights(LANES));
        let luminosity = self.integrator.integrate(
            &solver.unknowns(nucleus, NUCLEUS),
            observation.log_l2kev,
            ebv(&solver.solutions[nucleus.0].unknowns).0[nucleus.1],
            observation.log_coverage_aa(),
        );
        let bands = observation.detections.len();
        let misfit = solver.solutions[leader.0].misfit.0[leader.1];
        // A source that is unusual where it was seen is expected to be so elsewhere.
        let widening = ((USUAL_BANDS + misfit) / (USUAL_BANDS + bands as f32))
            .min(9.0)
            .sqrt();
        let (mut own, mut whole) = (
            Vec::with_capacity(HOSTS * LANES),
            Vec::with_capacity(HOSTS * LANES),
        );
        for (host, solution) in solver.solutions.iter().enumerate() {
            let matters = |weights: Lanes| weights.0.iter().any(|&weight| weight > NEGLIGIBLE);
            if matters(own_weights[host]) {
                gather(
                    &mut own,
                    own_weights[host],
                    &self.of_nucleus(solver, host, &luminosity.light),
                    widening,
                );
            }
            if matters(weights[host]) {
                let mut numbers = [solution.linear(&self.masses[host], HOST); MASS + 1];
                for (number, response) in numbers.iter_mut().zip(&self.monochromatic) {
                    *number = solution.total(response, host, solver.host_dex);
                }
                gather(&mut whole, weights[host], &numbers, widening);
            }
        }
        let [own, whole] = [intervals(&own), intervals(&whole)];
        let interval = |[lo, value, hi]: [Lanes; 3], i: usize| Interval {
            value: value.0[i].into(),
            lo: lo.0[i].into(),
            hi: hi.0[i].into(),
        };
        let power = |ends, i| interval(ends, i).map(|dex| ORIGIN + dex);

        let sum = weights.iter().fold(Lanes::ZERO, |sum, host| sum + *host).0;
        let total: f32 = sum.iter().sum();
        let mut lbol = power(own, LBOL);
        let mut parts = Parts {
            p_agn: f64::from(1.0 - sum[NO_NUCLEUS] / total),
            ebv: interval(own, LN_EBV).map(|ln| {
                Some(exp10(ln * std::f64::consts::LOG10_E))
                    .filter(|&ebv| ebv > LEAST_DUST)
                    .unwrap_or(0.0)
            }),
            fraction: interval(own, CONTRAST).map(|dex| 1.0 / (1.0 + exp10(-dex))),
            log_l5100: power(own, L5100),
            log_l3000: power(own, L5100 + 1),
            log_l2500: power(own, L5100 + 2),
            log_l1350: power(own, L5100 + 3),
            log_l6um: power(own, L5100 + 4),
            log_mstar: power(whole, MASS),
            log_monochromatic: std::array::from_fn(|i| power(whole, i)),
        };
        let prior_width = f64::from(self.masses[leader.0].slopes[0]);
        let fraction = parts.fraction.value;
        let through = fraction * exp10(-parts.ebv.value * f64::from(dimming_dex(0, LOG_5100_AA)));
        let is_outshone = 1.0 - fraction < OUTSHONE_HOST * (1.0 - fraction + through);
        let is_unmeasured =
            parts.log_mstar.hi - parts.log_mstar.lo > 2.0 * UNSEEN_HOST * prior_width;
        if solver.host_dex < 0.0 {
            parts.log_mstar = Interval::MISSING;
        } else if is_outshone || (is_unmeasured && fraction > 0.5) {
            parts.log_mstar = parts.log_mstar.as_limit();
        }

        let mut flags = observation.flags;
        if !POSSIBLE_LOG_L.contains(&parts.log_monochromatic[4].value) || lbol.value.is_nan() {
            return Decomposed::missing(flags.with(Status::BadValue));
        }
        flags.raise_if(
            (0..bands).any(|band| solver.is_wild(leader, band)),
            Status::BandRejected,
        );
        // Real photometry has heavier tails than even the model's, hence the wide margin.
        flags.raise_if(misfit > 30.0 + 4.0 * bands as f32, Status::PoorFit);
        flags.raise_if(sum[JET] > LIKELY_JET * total, Status::Jet);
        flags.raise_if(parts.p_agn < NEEDLESS_NUCLEUS, Status::NoAgn);
        if flags.has_value() {
            flags.raise_if(parts.p_agn < NEEDED_NUCLEUS, Status::HostDominated);
            flags.raise_if(
                lbol.hi - lbol.lo > 2.0 * UNINFORMATIVE_DEX,
                Status::LimitedCoverage,
            );
        } else {
            lbol = lbol.as_limit();
            let Parts {
                p_agn,
                log_mstar,
                log_monochromatic,
                ..
            } = parts;
            parts = Parts {
                p_agn,
                log_mstar,
                log_monochromatic,
                ..Decomposed::missing(flags).parts
            };
        }
        let estimate = Estimate {
            log_lbol: lbol.value,
            log_lbol_lo: lbol.lo,
            log_lbol_hi: lbol.hi,
            log_monochromatic: parts.log_monochromatic.map(|interval| interval.value),
            observed_fraction: if flags.has_value() {
                luminosity.observed
            } else {
                f64::NAN
            },
            bands_used: bands.try_into().unwrap_or(u16::MAX),
            ..Estimate::missing(flags)
        };
        Decomposed { estimate, parts }
    }

    /// The numbers that describe the nucleus, under the hypotheses of one host.
    #[inline(always)]
    fn of_nucleus(&self, solver: &Solver, host: usize, lbol: &Light<f32>) -> [[Lanes; 2]; LANES] {
        let solution = &solver.solutions[host];
        let mut numbers = [solution.linear(lbol, NUCLEUS); LANES];
        for (number, light) in numbers[L5100..].iter_mut().zip(&self.nucleus) {
            *number = solution.linear(light, NUCLEUS);
        }

        let screen = EBV / (EBV + 0.3) * SCREEN_DEX;
        for [_, width] in &mut numbers {
            *width = (*width * *width + screen * screen).map(f32::sqrt);
        }

        let mut gradient = [Lanes::ZERO; UNKNOWNS];
        gradient[DUST] = LN_EBV_SCATTER;
        let ln_ebv = EBV.if_below(NO_DUST, NO_DUST, ebv(&solution.unknowns)).ln();
        numbers[LN_EBV] = solution.normal(ln_ebv, gradient, Lanes::ZERO);

        let (mut gradient, stars) = ([Lanes::ZERO; UNKNOWNS], &self.at_5100().hosts[host]);
        let contrast = solution.light(&self.nucleus[0], NUCLEUS, &mut gradient, 1.0)
            + solution.light(stars, HOST, &mut gradient, -1.0)
            - solver.host_dex;
        let variance = self.nucleus[0].scatter.powi(2) + stars.scatter.powi(2);
        numbers[CONTRAST] = solution.normal(contrast, gradient, screen * screen + variance);
        numbers
    }
}
