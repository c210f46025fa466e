//! Sources in, answers out.

use bolometric::{
    DUST_CELLS, Decomposed, Decomposition, Interval, Nuclei, Solved, SourceSed, Workspace,
};
use obscuration::{
    Class, Estimate,
    grid::{self, Lanes},
    posterior::{Fit, Given, Infrared, Predictor, Scratch},
};
use quantities::constants::MPC_CM;
use status::Flags;

use crate::{
    Answer, Status,
    link::{DUST, LOG_L2KEV_OVER_LX},
    mixture::{Mixture, ORIGIN},
};

/// ln of the odds, before the data, that a source's two sides do not belong together: 3 %.
const LN_ODDS_OF_DISAGREEING: f32 = -3.5;
/// The ranges of dust that leave a nucleus blue.
const BLUE: usize = 2;
/// The first range of dust that hides a nucleus.
const HIDDEN: usize = 4;

/// One source as catalogued. A side that cannot be read has the reasons why.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// Its photometry. One without bands may still give a distance, a mass and lines.
    pub photometry: Result<bolometric::Source<'a>, Flags<bolometric::Status>>,
    /// Its X-rays.
    pub xrays: Result<obscuration::Source<'a>, Flags<obscuration::Status>>,
}

/// Memory that serves one source after another. It holds the posterior of the latest.
#[derive(Debug, Default)]
pub struct Memory {
    workspace: Workspace,
    scratch: Scratch,
    pub(crate) fit: Option<Fit>,
    /// If both luminosities are of one posterior.
    pub(crate) mixture: Option<Mixture>,
}

impl Memory {
    /// The latest source's posterior over the column, if it has one.
    pub fn fit(&self) -> Option<&Fit> {
        self.fit.as_ref()
    }
}

/// Estimates one catalogue's sources. Threads can share it.
#[derive(Debug)]
pub struct Estimator {
    photometry: bolometric::Estimator,
    pub(crate) xrays: Predictor,
}

impl Estimator {
    /// Joins two estimators that have the same cosmology. Either may be for no measurements at all.
    pub fn new(photometry: bolometric::Estimator, xrays: Predictor) -> Self {
        Self { photometry, xrays }
    }

    /// The estimator of the photometry.
    pub fn decomposer(&self) -> &bolometric::Estimator {
        &self.photometry
    }

    /// The estimator of the X-rays.
    pub fn predictor(&self) -> &Predictor {
        &self.xrays
    }

    /// One source's numbers.
    pub fn estimate(&self, source: &Source, memory: &mut Memory) -> Answer {
        let moved = |redshift| Source {
            photometry: source
                .photometry
                .map(|it| bolometric::Source { redshift, ..it }),
            xrays: source
                .xrays
                .map(|it| obscuration::Source { redshift, ..it }),
        };
        let ends = source.photometry.ok().and_then(|it| it.redshift_ends());
        let others =
            ends.map(|ends| ends.map(|end| self.at_its_redshift(&moved(end), memory, None)));
        let mut answer = self.at_its_redshift(source, memory, None);
        if let Some(others) = &others {
            answer.widen(others);
        }
        if let Ok(source) = &source.photometry {
            self.photometry.finish(&mut answer.photometry, source);
        }
        answer.gather_doubts();
        answer
    }

    /// The SED behind one source's answer, if it has photometry.
    pub fn sed(&self, source: &Source, memory: &mut Memory) -> Option<SourceSed> {
        let mut sed = None;
        self.at_its_redshift(source, memory, Some(&mut sed));
        sed
    }

    fn at_its_redshift(
        &self,
        source: &Source,
        memory: &mut Memory,
        sed: Option<&mut Option<SourceSed>>,
    ) -> Answer {
        let Memory {
            workspace,
            scratch,
            fit,
            mixture,
        } = memory;
        (*fit, *mixture) = (None, None);
        let distance_cm = source
            .photometry
            .map_or(f64::NAN, |it| it.distance_mpc * MPC_CM);
        let log_area_cm2 =
            (distance_cm > 0.0).then(|| (4.0 * std::f64::consts::PI * distance_cm.powi(2)).log10());
        let mut fit_with = |infrared| {
            self.xrays.fit(
                source.xrays?,
                Given {
                    infrared,
                    log_area_cm2,
                    always_answers: true,
                },
                scratch,
            )
        };
        let photometry = source
            .photometry
            .and_then(|it| Ok((self.photometry.decomposition(&it, workspace)?, it)));
        let (mut decomposition, photometry) = match photometry {
            Ok(ready) => ready,
            Err(flags) => {
                return self.without_photometry(flags, fit_with(Infrared::Wise), fit, mixture);
            }
        };
        let mut answer = match fit_with(Infrared::Elsewhere) {
            Ok(found) if found.has_flux() => {
                self.together(&mut decomposition, fit.insert(found), mixture)
            }
            _ => {
                // Limits and ratios say nothing of the luminosity, but the nucleus helps to read them.
                let dust = decomposition.solve(None).nuclei;
                let photometry = decomposition.answer();
                let Interval { value, lo, hi } = photometry.parts.log_l6um;
                let has_nucleus = photometry.estimate.flags.has_value();
                let infrared = if has_nucleus {
                    Infrared::Nucleus(value, 0.5 * (hi - lo))
                } else {
                    Infrared::Elsewhere
                };
                let xrays = fit_with(infrared).map_or_else(Estimate::missing, |found| {
                    let found = fit.insert(found);
                    if has_nucleus {
                        self.xrays.revise(found, gain_of_dust(&dust), None);
                    }
                    self.xrays.summarise(found)
                });
                Answer::new(photometry, xrays)
            }
        };
        if self.photometry.settings().anisotropy {
            answer.log_kx = answer
                .log_kx
                .map(|dex| dex + bolometric::ANISOTROPY.log10());
        }
        if let Some(sed) = sed {
            *sed = Some(decomposition.sed(&photometry, answer.photometry.estimate));
        }
        answer
    }

    fn without_photometry(
        &self,
        flags: Flags<bolometric::Status>,
        found: Result<Fit, Flags<obscuration::Status>>,
        fit: &mut Option<Fit>,
        kept: &mut Option<Mixture>,
    ) -> Answer {
        let mut photometry = Decomposed::missing(flags);
        let found = match found {
            Ok(found) => fit.insert(found),
            Err(flags) => return Answer::new(photometry, Estimate::missing(flags)),
        };
        let mut answer = Answer::new(photometry, self.xrays.summarise(found));
        let cellwise = self.xrays.cellwise(found);
        // The correction is for the usual range alone.
        let is_usual = self.photometry.settings().range == sed::Range::default();
        if let Some(luminosities) = cellwise.luminosities.filter(|_| is_usual) {
            let cells = kept
                .insert(Mixture::new(cellwise.probability, luminosities))
                .cells();
            let Interval { value, lo, hi } =
                interval(cells.weight, cells.level + ORIGIN, cells.level_variance);
            photometry.estimate.flags = bolometric::Status::NoPhotometry.into();
            (
                photometry.estimate.log_lbol,
                photometry.estimate.log_lbol_lo,
                photometry.estimate.log_lbol_hi,
            ) = (value, lo, hi);
            answer.flags.raise_if(
                flags.contains(bolometric::Status::BadValue),
                Status::BadValue,
            );
            answer.photometry = photometry;
        }
        answer
    }

    fn together(
        &self,
        decomposition: &mut Decomposition,
        fit: &mut Fit,
        kept: &mut Option<Mixture>,
    ) -> Answer {
        match join(&self.xrays, decomposition, fit) {
            Some((mixture, level, correction)) => {
                let mut answer = Answer::new(decomposition.answer(), self.xrays.summarise(fit));
                let usual = correction.value + answer.log_lbol().value - level;
                // The part of L_bol from 0.2 to 10 keV does not follow the level.
                let follows = (1.0 - 50f64.ln() * 10f64.powf(LOG_L2KEV_OVER_LX - usual)).max(0.5);
                answer.set_correction(
                    correction.map(|dex| usual + (dex - correction.value) * follows),
                );
                *kept = Some(mixture);
                answer
            }
            None => {
                let mut answer = Answer::new(decomposition.answer(), self.xrays.summarise(fit));
                let (lbol, lx) = (answer.log_lbol(), answer.log_lx());
                let value = lbol.value - lx.value;
                answer.set_correction(Interval {
                    value,
                    lo: value - (lbol.value - lbol.lo).hypot(lx.hi - lx.value),
                    hi: value + (lbol.hi - lbol.value).hypot(lx.value - lx.lo),
                });
                answer.flags.raise(Status::SidesDisagree);
                answer
            }
        }
    }
}

/// Brings both fits to the joint posterior. Returns that, with the median of the SED's level, and the
/// level less the X-ray luminosity. If the sides disagree, each fit is left with its own answer.
#[simd::vectorised]
fn join(
    predictor: &Predictor,
    decomposition: &mut Decomposition,
    fit: &mut Fit,
) -> Option<(Mixture, f64, Interval)> {
    let cellwise = predictor.cellwise(fit);
    let mut mixture = Mixture::new(cellwise.probability, cellwise.luminosities?);
    let prior = mixture.nuclei();
    let solved = decomposition.solve(Some(&prior));
    mixture.update(&prior, &solved.nuclei);
    // Gas that dims a blue nucleus tenfold is more likely an X-ray-weak quasar or a changed look.
    let heavy = Class::ComptonThin.cells().start..;
    let blue_and_buried: f32 = mixture.parts[..BLUE]
        .iter()
        .flat_map(|part| &part.weight.0[heavy.clone()])
        .sum();
    // Dust can hide a nucleus of any luminosity, so X-rays that are far too bright strain nothing.
    let hidden_and_bare: f32 = mixture.parts[HIDDEN..]
        .iter()
        .flat_map(|part| &part.weight.0[Class::Unobscured.cells()])
        .sum();
    if blue_and_buried > 0.5 || hidden_and_bare > 0.5 || is_strained(&prior, &solved) {
        decomposition.swap_fits();
        let alone = decomposition.solve(None);
        let ln_odds = alone.ln_evidence - solved.ln_evidence + LN_ODDS_OF_DISAGREEING;
        let is_overturned =
            hidden_and_bare > 0.5 && alone.nuclei.shares.0[..HIDDEN].iter().sum::<f32>() > 0.9;
        if blue_and_buried > 0.5 || is_overturned || ln_odds > 0.0 {
            return None;
        }
        decomposition.swap_fits();
    }
    let cells = mixture.cells();
    let luminosities = mixture.luminosities(&cells);
    let log_l2kev = f64::from((cells.weight * luminosities.means).sum()) + LOG_L2KEV_OVER_LX;
    decomposition.revise(&solved.nuclei, &mixture.nuclei(), log_l2kev);
    predictor.revise(fit, cells.weight / cellwise.probability, Some(luminosities));
    let (means, variances) = mixture.corrections(&cells);
    let level = interval(cells.weight, cells.level + ORIGIN, cells.level_variance).value;
    Some((mixture, level, interval(cells.weight, means, variances)))
}

/// Whether a fit shows any sign that the photometry alone would do much better.
#[inline(always)]
fn is_strained(prior: &Nuclei, solved: &Solved) -> bool {
    let Nuclei {
        shares,
        means,
        variances,
    } = solved.nuclei;
    let shift = means - prior.means;
    let tension =
        (shares * shift * shift / (prior.variances - variances).max(prior.variances * 0.2)).sum();
    tension > 4.0 || solved.jet > 0.2 || solved.misfit > 8.0 + 1.3 * solved.bands as f32
}

/// The likelihood of each column, from the dust that the photometry finds.
fn gain_of_dust(found: &Nuclei) -> Lanes {
    let of = |dust: usize| DUST[dust] * (found.shares.0[dust] / DUST[dust].sum());
    (0..DUST_CELLS)
        .map(of)
        .fold(Lanes::ZERO, |sum, gain| sum + gain)
}

#[inline(always)]
pub(crate) fn interval(weights: Lanes, means: Lanes, variances: Lanes) -> Interval {
    let [lo, value, hi] = grid::interval(weights, means, variances);
    Interval {
        value: value.into(),
        lo: lo.into(),
        hi: hi.into(),
    }
}
