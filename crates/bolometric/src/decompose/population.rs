//! All that `decompose` assumes of a source before it sees the bands.

use std::sync::{Arc, LazyLock};

use model_file::{Header, Kind, TrainingData};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};
use sed::{Point, Range, Sed, exp10, host, log10};
use serde::{Deserialize, Serialize};
use simd::LANES;

use super::dust::JET;
use super::family::{AXES, CELLS, Draw, Family, log_aa};
use crate::integral::{Integral, LOG_5100_AA};
use crate::{Error, Prior};

/// Classes of host: passive, star-forming and starburst.
pub(super) const HOSTS: usize = 3;

/// The rest wavelength to which a nucleus is always predicted: the Lyman limit.
pub(super) const LOG_ANCHOR_AA: f64 = 2.959_994_838_328_416;

/// Examples from which a nucleus's axes are found.
const DRAWS: usize = 3000;

/// Beyond 6 um most of the training quasars are undetected, so their mean is too bright there.
const LOG_TRUSTED_AA: f64 = 4.778;
/// The mean and the standard deviation of the slope that stands in for them.
const WARM_SLOPE: [f64; 2] = [0.2, 0.35];

/// The usual host would outshine a few of the drawn quasars near 1 um. It gets this share at most.
const MOST_HOST: f64 = 0.45;

/// The shares of unreddened nuclei, of five ranges of dust, of jets and of galaxies alone.
const LANE_SHARES: [f32; LANES] = [0.28, 0.06, 0.08, 0.04, 0.15, 0.12, 0.04, 0.23];
/// The shares of the classes of host, and those among jets, which come from giant ellipticals.
const HOST_SHARES: [[f32; HOSTS]; 2] = [[0.22, 0.48, 0.3], [0.8, 0.15, 0.05]];
/// The mean and the standard deviation of a nucleus's log L_bol.
const LOG_LBOL: [f32; 2] = [45.2, 0.95];

/// The priors of `decompose`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Population {
    /// At a level of log L_bol.
    pub(super) nucleus: Family,
    /// These are at a level of log nu L_nu at 1 um.
    pub(super) jet: Family,
    pub(super) hosts: [Family; HOSTS],
    /// The probability of each hypothesis.
    pub(super) shares: [[f32; LANES]; HOSTS],
}

impl Population {
    const KIND: Kind = Kind {
        name: "population",
        version: 1,
    };

    /// The embedded priors.
    pub fn builtin() -> Arc<Self> {
        static BUILTIN: LazyLock<Arc<Population>> = LazyLock::new(|| {
            let decoded = model_file::decode(
                include_bytes!("../../data/population.model"),
                Population::KIND,
            );
            Arc::new(decoded.expect("a test loads the embedded priors").1)
        });
        BUILTIN.clone()
    }

    /// Priors whose nuclei are the quasars of `prior`.
    pub fn new(prior: &Prior, jet: Family, hosts: [Family; HOSTS]) -> Result<Self, Error> {
        let share =
            |host: usize, lane| LANE_SHARES[lane] * HOST_SHARES[usize::from(lane == JET)][host];
        let shares = std::array::from_fn(|host| std::array::from_fn(|lane| share(host, lane)));
        let population = Self {
            nucleus: nuclei(prior)?,
            jet,
            hosts,
            shares,
        };
        population.validate().map(|()| population)
    }

    /// The same with the nuclei of other quasars.
    pub fn with_quasars(&self, prior: &Prior) -> Result<Self, Error> {
        let nucleus = Family {
            level: self.nucleus.level,
            ..nuclei(prior)?
        };
        Ok(Self {
            nucleus,
            ..self.clone()
        })
    }

    /// The bytes of the file that [`Self::builtin`] embeds.
    pub fn to_bytes(&self, training: TrainingData) -> Vec<u8> {
        model_file::encode(&Header::new(Self::KIND, training), self)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let mut families = self.hosts.iter().chain([&self.nucleus, &self.jet]);
        let is_share = |share: &f32| (1e-9..=1.0).contains(share);
        let sound =
            families.all(Family::is_sound) && self.shares.as_flattened().iter().all(is_share);
        sound.then_some(()).ok_or(Error::DamagedPrior)
    }
}

/// The quasars of `prior` without their usual host, each over its own L_bol.
fn nuclei(prior: &Prior) -> Result<Family, Error> {
    let (mut rng, spiral) = (ChaCha8Rng::seed_from_u64(0), host::spiral());
    let integral = Integral::new(Range::default());
    let draw = |_| {
        let row = prior.mixture.sample(&mut rng);
        let total = |x: f64| prior.probe(x.min(LOG_TRUSTED_AA)).read(&row);
        let log_l5100 = total(LOG_5100_AA);
        let log_host = log_l5100 + log10(host::fraction(log_l5100).max(1e-9));
        let tilt: f64 = StandardNormal.sample(&mut rng);
        let tilt = WARM_SLOPE[0] + WARM_SLOPE[1] * tilt;
        let own = |x: f64| {
            let near = x.min(LOG_TRUSTED_AA);
            let host_share = exp10(log_host + spiral.at(near) - total(x)).min(MOST_HOST);
            total(x) + log10(1.0 - host_share) + tilt * (x - near)
        };
        let points = (0..=33).map(|step| LOG_ANCHOR_AA + 0.05 * f64::from(step));
        let points = points.map(|x| Point {
            log_wavelength_aa: x,
            log_luminosity: own(x),
        });
        let log_lbol = integral.log_lbol(Sed::new(points.collect()), f64::NAN, 0.0);
        Draw {
            log_luminosities: (0..CELLS)
                .map(|cell| own(log_aa(cell)) - log_lbol)
                .collect(),
            log_mass: 0.0,
        }
    };
    let draws: Vec<_> = (0..DRAWS).map(draw).collect();
    Family::fit(&draws, AXES - 1, LOG_LBOL, |aa| {
        let probe = prior.probe(log10(aa).min(LOG_TRUSTED_AA));
        // Silicates emit or absorb near 10 and 18 um.
        let floor = if aa > 7e4 { 0.1 } else { 0.025 };
        [probe.variance.sqrt().max(floor), probe.shared_error]
    })
}
