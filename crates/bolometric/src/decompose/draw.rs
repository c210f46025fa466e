//! Sources drawn from the priors, for the simulator.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use sed::exp10;
use simd::Lanes;

use super::Decomposer;
use super::dust::DUST_CELLS;
use super::equations::LEVELS_CORRELATION;
use super::response::{DUST, HOST, NUCLEUS, ORIGIN, UNKNOWNS, ebv};
use crate::SimulatedNucleus;
use crate::integral::LOG_5100_AA;

/// A source drawn from the priors.
pub(crate) struct Drawn {
    /// In each band: log nu L_nu without noise, the scatter of the band's own, and its survey's.
    pub(crate) bands: Vec<[f64; 3]>,
    pub(crate) log_lbol: f64,
    pub(crate) ebv: f64,
    pub(crate) fraction: f64,
    pub(crate) log_mstar: f64,
    /// The nucleus at 5100, 3000, 2500 and 1350 A and at 6 um.
    pub(crate) log_nucleus: [f64; 5],
}

impl Decomposer {
    /// A nucleus with its dust and host, in bands whose emission lines add `lines_dex` to it.
    pub(crate) fn draw(
        &self,
        rng: &mut impl Rng,
        log_stretch: f64,
        nucleus: SimulatedNucleus,
        lines_dex: &[f64],
    ) -> Drawn {
        let population = &self.responses.population;
        let all = || {
            (0..population.shares.len())
                .flat_map(|host| (0..DUST_CELLS).map(move |lane| (host, lane)))
                .filter(|&(_, lane)| nucleus.dust.is_none_or(|dust| dust == lane))
        };
        let share = |(host, lane): (usize, usize)| population.shares[host][lane];
        let mut left = rng.random::<f32>() * all().map(share).sum::<f32>();
        let (host, lane) = all()
            .find(|&hypothesis| {
                left -= share(hypothesis);
                left < 0.0
            })
            .unwrap_or_default();

        let mut numbers: [f32; UNKNOWNS] = std::array::from_fn(|_| rng.sample(StandardNormal));
        let [level, width] = population.nucleus.level;
        numbers[NUCLEUS] = (nucleus.log_lbol as f32 - level) / width;
        numbers[HOST] = LEVELS_CORRELATION * numbers[NUCLEUS]
            + (1.0 - LEVELS_CORRELATION.powi(2)).sqrt() * numbers[HOST];
        let unknowns = numbers.map(Lanes::all);
        let ebv = ebv(&unknowns);
        let band = |(band, &lines_dex): (usize, &f64)| {
            let mut response = self.responses.of(band, log_stretch);
            response.nucleus.mean += lines_dex as f32;
            let seen = response.see(host, 0.0, &unknowns, ebv);
            let [value, variance, shared] =
                [seen.value, seen.variance, seen.shared].map(|lanes| f64::from(lanes.0[lane]));
            [ORIGIN + value, variance.sqrt(), shared]
        };
        let (own, stars) = (
            numbers
                .first_chunk::<DUST>()
                .expect("the nucleus comes first"),
            &numbers[HOST..],
        );
        let contrast =
            population.bare_nucleus(LOG_5100_AA).at(own) - self.at_5100().hosts[host].at(stars);
        let luminosity = self
            .integrator
            .integrate(own, nucleus.log_l2kev, 0.0, (0.0, 0.0))
            .light;
        Drawn {
            bands: lines_dex.iter().enumerate().map(band).collect(),
            log_lbol: ORIGIN + f64::from(luminosity.at(own)),
            ebv: ebv.0[lane].into(),
            fraction: 1.0 / (1.0 + exp10(-f64::from(contrast))),
            log_mstar: ORIGIN + f64::from(self.masses[host].at(stars)),
            log_nucleus: self
                .nucleus
                .each_ref()
                .map(|light| ORIGIN + f64::from(light.at(own))),
        }
    }
}
