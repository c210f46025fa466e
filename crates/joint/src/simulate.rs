//! Simulated AGN with both photometry and X-rays, tied together as the estimator assumes.

use bolometric::{DUST_CELLS, SimulatedNucleus, SimulatedQuasar, SimulatorParams};
use obscuration::{
    Error, Observable,
    grid::Lanes,
    simulate::{self, Params},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sed::Band;

use crate::{draws::normal, link};

/// One simulated source.
#[derive(Debug, Clone, PartialEq)]
pub struct Agn {
    /// Its X-rays, with its true column and X-ray luminosity.
    pub xrays: simulate::Agn,
    /// Its photometry, with the truth behind that.
    pub photometry: SimulatedQuasar,
}

/// Draws sources from the built-in models. Each depends only on the seed and its own number.
#[derive(Debug)]
pub struct Simulator {
    xrays: simulate::Simulator,
    photometry: bolometric::Simulator,
    seed: u64,
}

impl Simulator {
    /// Prepares to observe these bands and these X-ray observables.
    pub fn new(bands: &[Band], observables: &[Observable], params: &Params) -> Result<Self, Error> {
        // Each of the three parts has its own random numbers.
        let hosts = SimulatorParams {
            seed: params.seed ^ (1 << 62),
            hosts: true,
            ..SimulatorParams::default()
        };
        Ok(Self {
            xrays: simulate::Simulator::new(
                obscuration::Model::builtin_posterior(),
                observables,
                params,
            )?,
            photometry: bolometric::Simulator::new(bolometric::Model::builtin(), bands, &hosts),
            seed: params.seed ^ (1 << 63),
        })
    }

    /// The source of this number.
    pub fn agn(&self, number: u64) -> Agn {
        let (xrays, rng) = (
            self.xrays.agn(number),
            &mut ChaCha8Rng::seed_from_u64(self.seed),
        );
        rng.set_stream(number);
        let usual = f64::from(link::log_lbol(Lanes::all(xrays.log_lx as f32)).0.0[0]);
        let mut left: f64 = rng.random();
        let dust = link::dust_at(xrays.log_nh).iter().position(|share| {
            left -= share;
            left < 0.0
        });
        let nucleus = SimulatedNucleus {
            log_lbol: usual + f64::from(link::SCATTER_DEX) * normal(rng),
            dust: Some(dust.unwrap_or(DUST_CELLS - 1)),
            log_l2kev: xrays.log_l2kev(),
        };
        Agn {
            photometry: self.photometry.galaxy(number, xrays.redshift, nucleus),
            xrays,
        }
    }
}
