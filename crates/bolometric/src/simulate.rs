//! Simulated quasars, as a set of surveys would observe them.
//!
//! SED shapes are drawn from the model's own prior, so the simulation tests the corrections and the
//! plumbing, and says nothing of how well the prior fits real quasars.

use std::f64::consts::LN_10;
use std::sync::Arc;

use quantities::constants::AB_ZERO_POINT_JY;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sed::{Band, Photometry, Point, Sed, exp10, lines, log10};
use xray_model::steffen;

use crate::completion::GAP_DEX;
use crate::decompose::Decomposer;
use crate::integral::{Integral, LOG_2500_AA, STEFFEN_SCATTER_DEX};
use crate::observation::{Frame, MIN_TRANSMISSION};
use crate::prior::{GRID, NODES};
use crate::{Model, Observer, Settings, Source};

/// Five-sigma AB depths by the start of a band's name; the first match counts.
#[rustfmt::skip]
const DEPTHS: [(&str, f64); 16] = [
    ("galex_fuv", 20.6), ("galex", 21.6),
    ("sdss_u", 22.2), ("sdss_i", 22.3), ("sdss_z", 20.9), ("sdss", 22.9),
    ("ps1", 22.5), ("ukidss", 20.5), ("vista", 20.8), ("2mass", 17.2), ("wise_w1", 20.2),
    ("wise_w2", 19.6), ("wise_w3", 16.8), ("wise_w4", 14.6), ("irac", 21.8), ("", 24.0),
];

/// The calibration error that no flux escapes.
const FLUX_ERROR_FLOOR: f64 = 0.018;

/// The share of quasars with a measured 2 keV luminosity.
const XRAY_SHARE: f64 = 0.15;

/// Settings of a [`Simulator`].
#[derive(Debug, Clone, PartialEq)]
pub struct SimulatorParams {
    /// Together with a quasar's number, this fixes everything about it.
    pub seed: u64,
    /// The lowest and highest redshift, held within 0.01 to 15. The default is 0.4 to 4.5.
    pub redshift: [f64; 2],
    /// The chance that a UV or near-infrared survey covers a quasar. The default is 0.8.
    pub survey_coverage: f64,
    /// Whether nuclei get the hosts and the dust of `decompose`. Otherwise all are blue quasars.
    pub hosts: bool,
}

impl Default for SimulatorParams {
    fn default() -> Self {
        Self {
            seed: 0,
            redshift: [0.4, 4.5],
            survey_coverage: 0.8,
            hosts: false,
        }
    }
}

/// One simulated quasar.
#[derive(Debug, Clone, PartialEq)]
pub struct SimulatedQuasar {
    /// Right ascension in degrees, around the north Galactic cap.
    pub ra: f64,
    /// Declination in degrees.
    pub dec: f64,
    /// Redshift.
    pub redshift: f64,
    /// The Galactic reddening that was applied.
    pub ebv: f64,
    /// Each band after lines, absorption, extinction and noise. Faint fluxes may be negative.
    pub photometry: Vec<Photometry>,
    /// log nu L_nu at rest 2 keV. It is NaN for most, which lie on the Steffen relation.
    pub log_l2kev: f64,
    /// log of the black-hole mass in solar masses.
    pub log_mbh: f64,
    /// Rest equivalent width of Mg II in angstroms.
    pub mgii_ew: f64,
    /// The integral of the noiseless SED from 4 um to 10 keV, without the host.
    pub true_log_lbol: f64,
    /// With hosts: the nucleus's own E(B-V).
    pub true_ebv: f64,
    /// With hosts: the nucleus's share at 5100 A, before dust.
    pub true_fraction: f64,
    /// With hosts: log of the stars' mass in solar masses.
    pub true_log_mstar: f64,
    /// With hosts: log nu L_nu of the nucleus before dust, at 5100, 3000, 2500 and 1350 A and at 6 um.
    pub true_log_nucleus: [f64; 5],
}

impl SimulatedQuasar {
    /// What a catalogue would say of it.
    pub fn source(&self) -> Source<'_> {
        Source {
            ebv: self.ebv,
            log_l2kev: self.log_l2kev,
            log_mbh: self.log_mbh,
            mgii_ew: self.mgii_ew,
            ..Source::new(self.redshift, &self.photometry)
        }
    }
}

/// What is fixed of a nucleus before its SED is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SimulatedNucleus {
    /// The level of its SED: log L_bol if the X-rays are the usual ones.
    pub log_lbol: f64,
    /// Its range of dust, below [`DUST_CELLS`](crate::DUST_CELLS); drawn from the prior if None.
    pub dust: Option<usize>,
    /// log nu L_nu at rest 2 keV, or NaN for the usual.
    pub log_l2kev: f64,
}

/// Makes quasars by number, so that any part of a catalogue can be made on any thread.
#[derive(Debug)]
pub struct Simulator {
    model: Arc<Model>,

    observer: Observer,
    settings: Settings,
    integral: Integral,
    params: SimulatorParams,
    /// The one-sigma noise of each band.
    noise_jy: Vec<f64>,
    decomposer: Option<Decomposer>,
}

/// The random numbers of one quasar.
struct Dice(ChaCha8Rng);

impl Dice {
    fn normal(&mut self, sigma: f64) -> f64 {
        sigma * self.0.sample::<f64, _>(StandardNormal)
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }
}

impl Simulator {
    /// A simulator whose photometry follows the order of `bands`.
    pub fn new(model: Arc<Model>, bands: &[Band], params: &SimulatorParams) -> Self {
        let settings = Settings::default();
        let noise_jy = |band: &Band| {
            let depth = DEPTHS
                .iter()
                .find(|(start, _)| band.name().starts_with(start));
            depth.map_or(0.0, |(_, depth)| {
                AB_ZERO_POINT_JY * exp10(-0.4 * depth) / 5.0
            })
        };
        Self {
            decomposer: params
                .hosts
                .then(|| Decomposer::new(model.population(), bands, settings.range)),
            model,
            observer: Observer::new(bands, &settings),
            integral: Integral::new(settings.range),
            settings,
            params: params.clone(),
            noise_jy: bands.iter().map(noise_jy).collect(),
        }
    }

    /// The quasar of this number.
    pub fn quasar(&self, number: u64) -> SimulatedQuasar {
        let mut dice = self.dice(number);
        let [low, high] =
            (self.params.redshift).map(|z| log10(1.0 + z.clamp(0.01, sed::MAX_REDSHIFT)));
        let log_stretch = 0.5 * (dice.between(low, high) + dice.between(low, high));
        self.shine(log_stretch, None, dice)
    }

    /// The source of this number, at a given redshift. A simulator with hosts gives it this nucleus.
    pub fn galaxy(&self, number: u64, redshift: f64, nucleus: SimulatedNucleus) -> SimulatedQuasar {
        self.shine(log10(1.0 + redshift), Some(nucleus), self.dice(number))
    }

    fn dice(&self, number: u64) -> Dice {
        let mut dice = Dice(ChaCha8Rng::seed_from_u64(self.params.seed));
        dice.0.set_stream(number);
        dice
    }

    fn shine(
        &self,
        log_stretch: f64,
        nucleus: Option<SimulatedNucleus>,
        mut dice: Dice,
    ) -> SimulatedQuasar {
        let mut quasar = SimulatedQuasar {
            ra: dice.between(130.0, 240.0),
            dec: dice.between(0.0, 0.85).asin().to_degrees(),
            redshift: (exp10(log_stretch) - 1.0).min(sed::MAX_REDSHIFT),
            ebv: 0.025 * exp10(dice.normal(0.25)),
            photometry: vec![Photometry::MISSING; self.noise_jy.len()],
            log_l2kev: f64::NAN,
            log_mbh: f64::NAN,
            mgii_ew: lines::MEAN_MGII_EW_AA * exp10(dice.normal(0.2)),
            true_log_lbol: f64::NAN,
            true_ebv: f64::NAN,
            true_fraction: f64::NAN,
            true_log_mstar: f64::NAN,
            true_log_nucleus: [f64::NAN; 5],
        };
        let frame = self.observer.frame(&quasar.source());
        match &self.decomposer {
            Some(decomposer) => {
                // More distant nuclei are more luminous, as in a survey.
                let nucleus = nucleus.unwrap_or_else(|| SimulatedNucleus {
                    log_lbol: 45.3 + 0.55 * (frame.log_sphere_cm2 - 57.0) + dice.normal(0.4),
                    dust: None,
                    log_l2kev: f64::NAN,
                });
                self.shine_in_host(
                    decomposer,
                    (log_stretch, nucleus),
                    &frame,
                    &mut quasar,
                    &mut dice,
                )
            }
            None => self.shine_alone(log_stretch, &frame, &mut quasar, &mut dice),
        }
        // Eddington ratios near 0.1.
        quasar.log_mbh = quasar.true_log_lbol - 37.1 + dice.normal(0.35);
        quasar
    }

    /// Gives it the photometry and the luminosity of a blue quasar.
    fn shine_alone(
        &self,
        log_stretch: f64,
        frame: &Frame,
        quasar: &mut SimulatedQuasar,
        dice: &mut Dice,
    ) {
        let prior = self.model.prior();
        let trained = prior.nearest_trained(log_stretch);
        let smooth = self.smooth_sed(trained, frame.log_sphere_cm2, dice);
        let anchor = prior.log_anchor_aa(trained);
        let light = |_, log_wavelength_aa, sightline_dex: f64| {
            let probe = prior.probe(log_wavelength_aa);
            let scatter = (probe.variance - sightline_dex.powi(2)).max(0.2 * sightline_dex.powi(2));
            [probe.read(&smooth), scatter.sqrt(), probe.shared_error]
        };
        let points = self.observe(light, anchor, frame, &mut quasar.photometry, dice);
        let sed = self.fill(points, &smooth, anchor, dice);
        if dice.between(0.0, 1.0) < XRAY_SHARE {
            quasar.log_l2kev =
                steffen::log_l2kev(sed.at(LOG_2500_AA)) + dice.normal(STEFFEN_SCATTER_DEX);
        }
        quasar.true_log_lbol = self.integral.log_lbol(sed, quasar.log_l2kev, f64::NAN);
    }

    /// The same for a nucleus with dust and a host.
    fn shine_in_host(
        &self,
        decomposer: &Decomposer,
        (log_stretch, nucleus): (f64, SimulatedNucleus),
        frame: &Frame,
        quasar: &mut SimulatedQuasar,
        dice: &mut Dice,
    ) {
        let mut lines_dex = vec![0.0; quasar.photometry.len()];
        for channel in self.observer.channels() {
            let share = channel.seen_in(frame).1.line_share();
            lines_dex[channel.band] = -log10(1.0 - share.clamp(0.0, 0.99));
        }
        let drawn = decomposer.draw(&mut dice.0, log_stretch, nucleus, &lines_dex);
        let light = |band: usize, _, _| {
            let [value, scatter, shared] = drawn.bands[band];
            [value - lines_dex[band], scatter, shared]
        };
        self.observe(light, 0.0, frame, &mut quasar.photometry, dice);
        (quasar.true_log_lbol, quasar.true_ebv) = (drawn.log_lbol, drawn.ebv);
        (quasar.true_fraction, quasar.true_log_mstar) = (drawn.fraction, drawn.log_mstar);
        quasar.true_log_nucleus = drawn.log_nucleus;
    }

    /// Node luminosities. Beyond the trained redshifts they follow a survey's flux limit.
    fn smooth_sed(&self, trained: f64, log_sphere_cm2: f64, dice: &mut Dice) -> [f64; NODES] {
        let prior = self.model.prior();
        let row = prior.mixture.sample(&mut dice.0);
        let (drawn, wanted) = (prior.mean_sed(row[NODES]), prior.mean_sed(trained));
        let trained_sphere =
            (self.settings.cosmology).log_luminosity_area_cm2(exp10(trained) - 1.0);
        let shift = 0.8 * (log_sphere_cm2 - trained_sphere);
        std::array::from_fn(|node| row[node] - drawn[node] + wanted[node] + shift)
    }

    /// Writes the photometry, and returns the true luminosity in each band that the IGM spares.
    /// Given a band's index, log rest wavelength and sight line's error, `light` gives its smooth
    /// luminosity, its own scatter and its survey's.
    fn observe(
        &self,
        light: impl Fn(usize, f64, f64) -> [f64; 3],
        anchor: f64,
        frame: &Frame,
        photometry: &mut [Photometry],
        dice: &mut Dice,
    ) -> Vec<Point> {
        let mut surveys = vec![None; photometry.len()];
        let mut points = Vec::with_capacity(photometry.len() + NODES + 3);
        for channel in self.observer.channels() {
            let (epoch, covered) = *surveys[channel.survey].get_or_insert_with(|| {
                let wavelength_aa = channel.corrector.band().wavelength_aa();
                let patchy = wavelength_aa < 3000.0 || (1e4..3e4).contains(&wavelength_aa);
                let covered = !patchy || dice.between(0.0, 1.0) < self.params.survey_coverage;
                (dice.normal(1.0), covered)
            });
            let (log_wavelength_aa, mut correction) = channel.seen_in(frame);
            let sightline_dex = correction.sightline_error_dex();
            let [smooth, scatter, shared] = light(channel.band, log_wavelength_aa, sightline_dex);
            let log_luminosity = smooth + epoch * shared + dice.normal(scatter);
            let spared = correction.transmission >= MIN_TRANSMISSION;
            if covered {
                let spread = (LN_10 * sightline_dex).min(2.0);
                let luck = (dice.normal(spread) - 0.5 * spread * spread).exp();
                correction.transmission = (correction.transmission * luck).min(1.0);
                let flux_jy =
                    exp10(log_luminosity - correction.log_luminosity(1.0, frame.log_sphere_cm2));
                let error_jy = self.noise_jy[channel.band].hypot(FLUX_ERROR_FLOOR * flux_jy);
                photometry[channel.band] =
                    Photometry::new(flux_jy + dice.normal(error_jy), error_jy);
            }
            // As in the paper, the line to the X-rays starts at a bluer band only if it is detected.
            if spared
                && (log_wavelength_aa > anchor - 0.01 || photometry[channel.band].is_detection())
            {
                points.push(Point {
                    log_wavelength_aa,
                    log_luminosity,
                });
            }
        }
        points
    }

    /// Adds the parts of the true SED that no band sees.
    fn fill(&self, mut points: Vec<Point>, smooth: &[f64], anchor: f64, dice: &mut Dice) -> Sed {
        let clear = |x: &f64| {
            let far = |point: &Point| (point.log_wavelength_aa - x).abs() > GAP_DEX;
            *x > anchor && points.iter().all(far)
        };
        let mut unseen: Vec<_> = GRID.log_aa.into_iter().filter(clear).collect();
        if points
            .first()
            .is_none_or(|bluest| bluest.log_wavelength_aa > anchor + 0.01)
        {
            unseen.push(anchor);
        }
        for log_wavelength_aa in unseen {
            let probe = self.model.prior().probe(log_wavelength_aa);
            let scatter = probe.variance.sqrt().hypot(probe.shared_error);
            points.push(Point {
                log_wavelength_aa,
                log_luminosity: probe.read(smooth) + dice.normal(scatter),
            });
        }
        Sed::new(points)
    }
}
