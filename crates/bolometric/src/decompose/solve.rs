//! The best fit and the evidence of every hypothesis about one source.

use impute::Factor;
use sed::log10;
use simd::{LANES, Lanes};

use super::dust::{DUST_CELLS, EBV, NO_NUCLEUS};
use super::equations::{Equations, Kind, Reading, Survey};
use super::expectation::{Level, Nuclei};
use super::population::HOSTS;
use super::response::{
    ABSENT_DEX, DUST, HOST, NUCLEUS, ORIGIN, Response, Responses, UNKNOWNS, Unknowns,
};
use crate::Observation;
use crate::observation::Datum;

const MOST_STEPS: usize = 14;
/// A fit has settled when its next step would raise the log posterior by less than this.
const SETTLED: f32 = 0.04;
/// A hypothesis is given up when its log evidence lags this far, even with three times the gain of its next step.
const HOPELESS: f32 = 7.0;
/// No step is longer than this in any unknown, nor changes a level by more dex.
const LONGEST_STEP: f32 = 1.2;
const LONGEST_STEP_DEX: f32 = 0.6;

/// The error of a host's share that the user gives, as log of the ratio to the nucleus.
const GIVEN_SHARE_DEX: f32 = 0.05;

/// The hypotheses of one class of host, each at its best fit so far.
#[derive(Debug, Clone)]
pub(super) struct Solution {
    pub(super) unknowns: Unknowns,
    /// Of the inverse of their covariance.
    pub(super) factor: Factor<Lanes, UNKNOWNS>,
    /// ln of the prior probability times the Laplace evidence.
    pub(super) ln_weight: Lanes,
    /// Like chi-square, with the unknowns' distance from their prior.
    pub(super) misfit: Lanes,
    /// The covariance of each unknown with the nucleus's level, once an expectation has needed it.
    pub(super) with_level: Unknowns,
    /// After a revision, the factor on the square of that by which any variance has grown.
    pub(super) growth: Option<Lanes>,
}

/// One source's fit. Its memory serves one source after another.
#[derive(Debug)]
pub(crate) struct Solver {
    /// The detections come first, in their order.
    pub(super) readings: Vec<Reading>,
    surveys: Vec<Survey>,
    /// Added to the host, to remove it where the photometry has none.
    pub(super) host_dex: f32,
    level: Level,
    pub(super) solutions: [Solution; HOSTS],
}

impl Default for Solver {
    fn default() -> Self {
        let solution = Solution {
            unknowns: [Lanes::ZERO; UNKNOWNS],
            factor: Factor([[Lanes::ZERO; UNKNOWNS]; UNKNOWNS]),
            ln_weight: Lanes::ZERO,
            misfit: Lanes::ZERO,
            with_level: [Lanes::ZERO; UNKNOWNS],
            growth: None,
        };
        Self {
            readings: Vec::new(),
            surveys: Vec::new(),
            host_dex: 0.0,
            level: Level::USUAL,
            solutions: std::array::from_fn(|_| solution.clone()),
        }
    }
}

/// Fits every hypothesis to one source. `at_5100` is the response at that rest wavelength.
#[simd::vectorised]
pub(super) fn solve(
    solver: &mut Solver,
    responses: &Responses,
    at_5100: &Response,
    observation: &Observation,
    expected: Option<&Nuclei>,
) {
    solver.read(responses, at_5100, observation);
    let population = &*responses.population;
    solver.level = expected.map_or(Level::USUAL, |expected| Level::new(population, expected));
    let mut to_beat = f32::MIN;
    // The commonest class first, so that the others can be given up early.
    for host in [1, 0, 2] {
        let mut ln_prior = match expected {
            Some(expected) => solver.level.ln_prior(population, expected, host),
            None => Lanes::new(population.shares[host]).ln(),
        };
        solver.solutions[host].growth = None;
        ln_prior.0[NO_NUCLEUS] += 100.0 * solver.host_dex;
        to_beat = solver.fit(host, ln_prior, to_beat);
    }
}

impl Solver {
    #[inline(always)]
    fn read(&mut self, responses: &Responses, at_5100: &Response, observation: &Observation) {
        self.readings.clear();
        let lists = [
            (&observation.detections, Kind::Detection),
            (&observation.limits, Kind::Limit),
        ];
        for (data, kind) in lists {
            for datum in data {
                let Datum {
                    point,
                    error_dex,
                    sightline_dex,
                    ..
                } = datum;
                // Only the nucleus has broad lines, so they go back into the datum and into the model.
                let lines_dex = datum.lines_dex();
                let mut response = responses.of(datum.band, observation.log_stretch);
                response.nucleus.mean += lines_dex as f32;
                self.readings.push(Reading {
                    response,
                    value: (point.log_luminosity + lines_dex - ORIGIN) as f32,
                    variance: (error_dex.powi(2) + sightline_dex.powi(2)) as f32,
                    survey: datum.survey,
                    kind,
                });
            }
        }
        let share = observation.host_fraction;
        self.host_dex = if share == 0.0 { ABSENT_DEX } else { 0.0 };
        if share > 0.0 {
            let share = share.clamp(0.005, 0.995);
            self.readings.push(Reading {
                response: *at_5100,
                value: log10((1.0 - share) / share) as f32,
                variance: GIVEN_SHARE_DEX.powi(2),
                survey: 0,
                kind: Kind::Contrast,
            });
        }
        // Only the surveys that saw this source get an equation.
        let mut seen = Vec::with_capacity(8);
        for reading in &mut self.readings {
            reading.survey = seen
                .iter()
                .position(|&known| known == reading.survey)
                .unwrap_or_else(|| {
                    seen.push(reading.survey);
                    seen.len() - 1
                });
        }
        self.surveys.resize(seen.len(), Survey::default());
    }

    /// Mean shapes, each at half of the level at which it would alone just touch the data.
    #[inline(always)]
    fn start(&self, host: usize) -> Unknowns {
        let (mut nucleus, mut stars) = (Lanes::all(30.0), 30f32);
        for Reading {
            response,
            value,
            variance,
            kind,
            ..
        } in &self.readings
        {
            if *kind != Kind::Contrast {
                let (own, host) = (&response.nucleus, &response.hosts[host]);
                let dust = own.slopes[DUST] * EBV * -0.3;
                let room = value + variance.sqrt();
                nucleus = nucleus.min(own.scatter + dust + (room + 0.05) - own.mean);
                let shapes = host.slopes[1..]
                    .iter()
                    .map(|slope| slope * slope)
                    .sum::<f32>();
                stars = stars.min(room + host.scatter + shapes.sqrt() - host.mean);
            }
        }
        let first = &self.readings[0].response;
        let mut unknowns = [Lanes::ZERO; UNKNOWNS];
        unknowns[NUCLEUS] = ((nucleus - 0.3) / first.nucleus.slopes[0])
            .min(self.level.mean + self.level.precision.sqrt().recip() * 4.0);
        unknowns[NUCLEUS].0[NO_NUCLEUS] = 0.0;
        let width = first.hosts[host].slopes[0];
        if self.host_dex == 0.0 {
            unknowns[HOST] = Lanes::all(((stars - 0.25) / width).min(1.5));
            unknowns[HOST].0[NO_NUCLEUS] = stars / width;
        }
        unknowns
    }

    /// Solves one class of host. Returns the highest log weight so far of a nucleus behind any dust.
    #[inline(always)]
    fn fit(&mut self, host: usize, ln_prior: Lanes, mut to_beat: f32) -> f32 {
        let mut unknowns = self.start(host);
        self.surveys.fill(Survey::default());
        let first = &self.readings[0].response;
        let widths = (first.nucleus.slopes[0], first.hosts[host].slopes[0]);
        let (mut least_cost, mut gain) = (Lanes::all(f32::MAX), Lanes::ZERO);
        for _ in 0..MOST_STEPS {
            let Equations {
                precision: mut factor,
                pull: mut step,
                cost,
                misfit,
                ln_surveys,
            } = Equations::new(
                &self.readings,
                &mut self.surveys,
                (host, self.host_dex),
                &self.level,
                &unknowns,
            );
            factor.factorise(Lanes::all(1.0));
            let mut ln_weight = ln_prior - cost - ln_surveys * 0.5;
            for four in (0..UNKNOWNS).step_by(4) {
                let pivot = |i: usize| factor.0[four + i][four + i];
                ln_weight += (pivot(0) * pivot(1) * pivot(2) * pivot(3)).ln() * 0.5;
            }
            let expected = factor.quadratic_form(&mut step) * 0.5;
            factor.finish_solving(&mut step);

            let mut length = (step[NUCLEUS] * widths.0)
                .abs()
                .max((step[HOST] * widths.1).abs())
                * (LONGEST_STEP / LONGEST_STEP_DEX);
            for change in &step {
                length = length.max(change.abs());
            }
            let scale = Lanes::all(LONGEST_STEP) / length.max(LONGEST_STEP);

            // A lane that has improved keeps this fit and steps on. Any other goes most of the way back.
            let best = &mut self.solutions[host];
            // `black_box` keeps this from becoming a masked store, which is slow on AMD processors.
            let choose = |better: Lanes, worse: Lanes| {
                cost.if_below(least_cost, better, std::hint::black_box(worse))
            };
            let advance = |now: &mut Lanes, best: &mut Lanes, change: Lanes| {
                let back = *best + (*now - *best) * 0.3;
                *best = choose(*now, *best);
                *now = choose(*now + change * scale, back);
            };
            for survey in &mut self.surveys {
                let mut pull = survey.pull;
                for (&coupling, &change) in survey.coupling.iter().zip(&step) {
                    pull -= coupling * change;
                }
                advance(
                    &mut survey.offset,
                    &mut survey.best_offset,
                    pull / survey.precision,
                );
            }
            for i in 0..UNKNOWNS {
                advance(&mut unknowns[i], &mut best.unknowns[i], step[i]);
                for j in 0..=i {
                    best.factor.0[i][j] = choose(factor.0[i][j], best.factor.0[i][j]);
                }
            }
            best.ln_weight = choose(ln_weight, best.ln_weight);
            best.misfit = choose(misfit, best.misfit);
            gain = choose(expected, gain * 0.3);
            least_cost = cost.min(least_cost);

            let weights = best.ln_weight.0;
            let leader = weights[..DUST_CELLS]
                .iter()
                .fold(to_beat, |most, &weight| most.max(weight));
            let is_open = |lane: usize| {
                gain.0[lane] > SETTLED && weights[lane] + 3.0 * gain.0[lane] > leader - HOPELESS
            };
            if !(0..LANES).any(is_open) {
                break;
            }
        }
        for &weight in &self.solutions[host].ln_weight.0[..DUST_CELLS] {
            to_beat = to_beat.max(weight);
        }
        to_beat
    }
}
