//! The AGN population over which the likelihood is marginalised.

use std::f64::consts::{LN_10, SQRT_2};

use serde::{Deserialize, Serialize};

use super::{linear::Nucleus, space_density::LOG_UNIT, tables::REST_2_10};
use crate::{
    Error,
    grid::{self, Lanes},
    spectrum,
};

/// What is believed of a parameter before a fit: a Gaussian, cut off at two bounds.
#[derive(Debug, Clone, Copy)]
pub(super) struct Belief {
    pub(super) name: &'static str,
    pub(super) mean: f64,
    pub(super) sigma: f64,
    pub(super) bounds: [f64; 2],
}

macro_rules! population {
    ($($(#[$doc:meta])* $name:ident = $mean:literal +- $sigma:literal in $bounds:expr,)*) => {
        /// The spectra of AGN and their spread. Scatters are one sigma.
        ///
        /// The default holds round values from the literature, which a fit starts from and is
        /// drawn towards.
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
        pub struct Population {
            $($(#[$doc])* pub $name: f64,)*
        }

        pub(super) const BELIEFS: &[Belief] =
            &[$(Belief { name: stringify!($name), mean: $mean, sigma: $sigma, bounds: $bounds },)*];

        impl Population {
            pub(super) fn to_array(self) -> [f64; PARAMETERS] {
                [$(self.$name,)*]
            }

            pub(super) fn from_array([$($name,)*]: [f64; PARAMETERS]) -> Self {
                Self { $($name,)* }
            }
        }
    };
}

pub(super) const PARAMETERS: usize = BELIEFS.len();

population! {
    /// Mean photon index of unobscured AGN.
    photon_index = 1.85 +- 0.05 in [1.2, 2.6],
    /// Mean photon index of obscured AGN.
    photon_index_obscured = 1.8 +- 0.05 in [1.2, 2.6],
    /// Scatter of the photon index between sources.
    photon_index_scatter = 0.18 +- 0.03 in [0.02, 0.6],
    /// log of the reflector's solid angle over 2 pi, up to log N_H = 22.
    log_reflection = -0.2 +- 0.2 in [-2.5, 0.7],
    /// The same from log N_H = 24.
    log_reflection_thick = -1.2 +- 0.3 in [-2.5, 0.7],
    /// Share of the reflected light that reaches us unabsorbed.
    reflection_in_view = 0.4 +- 0.15 in [0.02, 1.0],
    /// The light that the torus reprocesses, over that of a smooth one. It is 0 in a model file of
    /// version 1.
    #[serde(default)]
    torus = 0.5 +- 0.1 in [0.0, 4.0],
    /// Scatter of the reflection, in dex.
    reflection_scatter = 0.3 +- 0.08 in [0.02, 1.0],
    /// log of the share of light scattered round the absorber, up to log N_H = 22.
    log_scattered = -1.6 +- 0.2 in [-4.0, -0.3],
    /// The same from log N_H = 24.
    log_scattered_thick = -2.2 +- 0.2 in [-4.0, -0.3],
    /// Scatter of the scattered share, in dex.
    scattered_scatter = 0.45 +- 0.08 in [0.05, 1.0],
    /// Share of sources whose absorber covers them only in part.
    leaky_share = 0.08 +- 0.03 in [0.005, 0.5],
    /// How many dex more light gets round such an absorber.
    leak_dex = 1.0 +- 0.15 in [0.0, 1.6],
    /// log of the soft excess over the continuum at 0.5 keV.
    log_soft_excess = -0.3 +- 0.2 in [-2.0, 1.0],
    /// Scatter of the soft excess, in dex.
    soft_excess_scatter = 0.4 +- 0.1 in [0.02, 1.2],
    /// log of the ionised gas's light over the scattered continuum at 0.75 keV.
    log_plasma = 0.0 +- 0.3 in [-2.0, 1.5],
    /// log of the host's own 2-10 keV luminosity in erg/s, from X-ray binaries. It is 0, which
    /// leaves the host out, in a model file of version 1.
    #[serde(default)]
    log_host_lx = 40.3 +- 0.1 in [0.0, 42.0],
    /// log of the host's hot gas over its binaries' continuum at 0.75 keV.
    #[serde(default)]
    log_host_gas = 0.4 +- 0.2 in [-1.0, 1.5],
    /// Change of flux between instruments' epochs, with their calibration, in dex.
    variability = 0.2 +- 0.05 in [0.02, 0.8],
    /// Change of the photon index between epochs.
    photon_index_variability = 0.15 +- 0.05 in [0.02, 0.5],
    /// Change of the column between epochs, and between spectral models, in dex.
    column_variability = 0.15 +- 0.05 in [0.1, 0.6],
    /// Share of sources whose column changes far more, by 0.3-0.8 dex.
    changing_share = 0.05 +- 0.03 in [0.002, 0.5],
    /// What the model misses in any band, in dex.
    band_scatter = 0.04 +- 0.01 in [0.03, 0.3],
    /// What it misses besides below rest 1 keV, such as warm absorbers, in dex.
    soft_band_scatter = 0.08 +- 0.03 in [0.0, 0.4],
    /// BAT's fluxes over the model's, in dex.
    bat_offset = 0.0 +- 0.08 in [-0.5, 0.5],
    /// BAT's photon indices minus the model's.
    bat_index_offset = 0.0 +- 0.1 in [-0.6, 0.6],
    /// ROSAT's count rates over the model's, in dex.
    rosat_offset = 0.0 +- 0.08 in [-0.5, 0.5],
    /// Further scatter of ROSAT's rates, which are snapshots from decades before, in dex.
    rosat_variability = 0.2 +- 0.1 in [0.0, 0.8],
    /// How much pile-up lowers the photon index that Chandra sees in a bright source.
    pile_up = 0.3 +- 0.3 in [0.0, 1.5],
    /// Share of catalogued non-detections that say nothing, as when a counterpart was missed.
    missed_share = 0.03 +- 0.02 in [0.001, 0.3],
    /// log of the slab's column that dims as much as a torus of log N_H = 24, minus 24. A torus
    /// scatters some light back into the line of sight.
    torus_offset = 0.0 +- 0.1 in [-0.3, 0.3],
    /// How many dex brighter a Compton-thick nucleus is than this spectrum implies. Published
    /// luminosities of such sources come from tori that hide more of their light.
    #[serde(default)]
    burial = 0.3 +- 0.15 in [-0.5, 1.0],
    /// Scatter of that, in dex.
    #[serde(default)]
    burial_scatter = 0.2 +- 0.1 in [0.0, 0.6],
    /// For the population's prior, log of the number of nearby AGN above log N_H = 24 for each one
    /// from 22 to 24.
    #[serde(default)]
    log_thick_ratio = 0.0 +- 0.2 in [-0.7, 0.7],
    /// For that prior, the absorbed share of nearby AGN minus the published one, at log L_X = 43.75.
    #[serde(default)]
    absorbed_offset = 0.0 +- 0.1 in [-0.4, 0.4],
    /// How much that difference grows for each dex of luminosity.
    #[serde(default)]
    absorbed_tilt = 0.0 +- 0.08 in [-0.2, 0.24],
    /// X-ray luminosity that the mid-infrared implies over the true one, in dex.
    mid_infrared_offset = 0.0 +- 0.15 in [-1.0, 1.0],
    /// Scatter of that relation, in dex.
    mid_infrared_scatter = 0.3 +- 0.05 in [0.05, 1.0],
    /// Degrees of freedom of the Student distribution of all departures from the mean spectrum.
    tail_freedom = 8.0 +- 2.0 in [3.0, 50.0],
}

impl Default for Population {
    fn default() -> Self {
        Self::from_array(std::array::from_fn(|index| BELIEFS[index].mean))
    }
}

/// 0 up to one log N_H, rising evenly to 1 at another.
fn ramp(log_nh: f64, from: f64, to: f64) -> f64 {
    ((log_nh - from) / (to - from)).clamp(0.0, 1.0)
}

/// How far a column is on the way from unobscured (0) to Compton-thick (1).
pub(crate) fn thickness(log_nh: f64) -> f64 {
    ramp(log_nh, 22.0, 24.0)
}

/// How much of [`Population::burial`] holds at a column.
pub(crate) fn burial(log_nh: f64) -> f64 {
    ramp(log_nh, 23.7, 24.1)
}

/// The scatter of a large change of column. A passing cloud, or another spectral model, changes a
/// small column by the larger factor.
pub(crate) fn large_change_dex(log_nh: f64) -> f64 {
    0.8 - 0.5 * thickness(log_nh)
}

impl Population {
    /// Each parameter with its name.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, f64)> {
        BELIEFS
            .iter()
            .map(|belief| belief.name)
            .zip(self.to_array())
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        for (belief, value) in BELIEFS.iter().zip(self.to_array()) {
            if !(belief.bounds[0]..=belief.bounds[1]).contains(&value) {
                return Err(Error::DamagedModel(belief.name));
            }
        }
        Ok(())
    }

    pub(crate) fn mean_photon_index(&self, log_nh: f64) -> f64 {
        self.photon_index
            + (self.photon_index_obscured - self.photon_index) * ramp(log_nh, 21.0, 22.5)
    }

    /// log of the intrinsic 2-10 keV luminosity over the bare continuum's. As in a spectral fit, it
    /// holds the scattered and reflected light.
    pub(crate) fn log_unabsorbed(&self, log_nh: f64, scattered: f64, reflection: f64) -> f64 {
        let [slab, torus] = [REST_2_10.reflected.light, REST_2_10.torus.0[0]].map(f64::from);
        (1.0 + scattered + reflection * slab + self.torus * torus).log10()
            + self.burial * burial(log_nh)
    }

    pub(crate) fn torus_shift(&self, log_nh: f64) -> f64 {
        self.torus_offset * ramp(log_nh, 23.0, 24.0)
    }

    pub(crate) fn mean_log_reflection(&self, log_nh: f64) -> f64 {
        self.log_reflection + (self.log_reflection_thick - self.log_reflection) * thickness(log_nh)
    }

    pub(crate) fn mean_log_scattered(&self, log_nh: f64) -> f64 {
        self.log_scattered + (self.log_scattered_thick - self.log_scattered) * thickness(log_nh)
    }
}

/// Scatter of the hosts' X-ray luminosities, from quiet discs to merging starbursts.
const HOST_SCATTER_DEX: f64 = 0.8;
/// Scatter of a host's hot gas at a given luminosity of its binaries.
const HOST_GAS_SCATTER_DEX: f64 = 0.35;
/// The host's branches: log of its 2-10 keV light over what is seen of the nucleus.
const HOST_RATIOS_DEX: [f64; 2] = [-0.1, 0.8];
/// Half the range of that ratio which one branch stands for.
const HOST_REACH_DEX: f64 = 0.45;

/// One range of the light from outside the absorber, narrow enough for the spectrum to be linear
/// across it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Branch {
    /// For a branch without a host, ln of its share of such sources.
    pub(super) ln_weight: f32,
    /// The continuum that is scattered, that of the host's binaries, and the scatter of both.
    pub(super) scattered: Lanes,
    pub(super) binaries: Lanes,
    pub(super) scatter: f32,
    /// The hump of ionised and hot gas, and the scatter that it has of its own.
    pub(super) gas: Lanes,
    pub(super) gas_scatter: f32,
    /// ln of the light in rest 2-10 keV: all that is seen, and the nucleus's without the absorber.
    pub(super) ln_observed: Lanes,
    pub(super) ln_unabsorbed: Lanes,
}

/// A population laid out over the cells, with scatters in natural logarithms.
#[derive(Debug, Clone)]
pub(super) struct Cells {
    pub(super) population: Population,
    pub(super) index_shift: Lanes,
    pub(super) reflection: Lanes,
    pub(super) thickness: Lanes,
    /// The shift of ln N_H that turns a slab into a torus.
    pub(super) column_shift: Lanes,
    /// The variance that the torus adds to ln of the intrinsic luminosity.
    pub(super) burial_variance: Lanes,
    /// Variance of ln N_H within each cell.
    pub(super) column_variance: Lanes,
    pub(super) branches: Vec<Branch>,
    /// Branches in which the host rivals, and outshines, what is seen of the nucleus.
    pub(super) hosts: Vec<Branch>,
    pub(super) soft_excess: f32,
    pub(super) ln_monitor_offset: f32,
    pub(super) is_for_census: bool,
}

/// Dex as a natural logarithm.
pub(super) fn ln(dex: f64) -> f32 {
    (dex * LN_10) as f32
}

impl Cells {
    pub(super) fn new(population: Population) -> Self {
        let over_cells =
            |value: &dyn Fn(f64) -> f64| grid::lanes(|cell| value(grid::typical_log_nh(cell)));
        let scattered = over_cells(&|log_nh| LN_10 * population.mean_log_scattered(log_nh));
        // Two branches at +-0.7 sigma, each 0.71 sigma wide, make up one Gaussian.
        let (half, step) = (
            0.5 * (1.0 - population.leaky_share),
            0.7 * population.scattered_scatter,
        );
        let buried = over_cells(&burial);
        let mut cells = Self {
            population,
            index_shift: over_cells(&|log_nh| {
                population.mean_photon_index(log_nh) - spectrum::PHOTON_INDEX
            }),
            reflection: over_cells(&|log_nh| LN_10 * population.mean_log_reflection(log_nh))
                .floored_exp(),
            thickness: over_cells(&thickness),
            column_shift: over_cells(&|log_nh| LN_10 * population.torus_shift(log_nh)),
            burial_variance: buried * buried * ln(population.burial_scatter).powi(2),
            column_variance: grid::lanes(|cell| (LN_10 * grid::width(cell)).powi(2) / 12.0),
            branches: Vec::new(),
            hosts: Vec::new(),
            soft_excess: ln(population.log_soft_excess).exp(),
            ln_monitor_offset: ln(population.bat_offset),
            is_for_census: false,
        };
        let branch = |weight: f64, dex: f64| {
            let scattered = (scattered + ln(dex)).floored_exp().min(1.0);
            cells.completed(Branch {
                ln_weight: weight.ln() as f32,
                scattered,
                binaries: Lanes::ZERO,
                scatter: ln(0.714 * population.scattered_scatter),
                gas: scattered * ln(population.log_plasma).exp(),
                gas_scatter: 0.0,
                ln_observed: Lanes::ZERO,
                ln_unabsorbed: grid::lanes(|cell| {
                    let (scattered, reflection) =
                        (scattered.0[cell].into(), cells.reflection.0[cell].into());
                    LN_10
                        * population.log_unabsorbed(
                            grid::typical_log_nh(cell),
                            scattered,
                            reflection,
                        )
                }),
            })
        };
        let nucleus = branch(1.0, 0.0);
        let host = |ratio_dex: f64| {
            let binaries = (nucleus.ln_observed + ln(ratio_dex)).floored_exp();
            cells.completed(Branch {
                binaries,
                scatter: ln(0.6 * HOST_REACH_DEX),
                gas: nucleus.gas + binaries * ln(population.log_host_gas).exp(),
                gas_scatter: ln(HOST_GAS_SCATTER_DEX),
                ..nucleus
            })
        };
        let branches = vec![
            branch(half, -step),
            branch(half, step),
            branch(population.leaky_share, population.leak_dex),
        ];
        (cells.branches, cells.hosts) = (branches, HOST_RATIOS_DEX.map(host).to_vec());
        cells
    }

    fn completed(&self, branch: Branch) -> Branch {
        Branch {
            ln_observed: Nucleus::new(&REST_2_10, self).in_branch(self, &branch).mean,
            ..branch
        }
    }

    /// The chance of each of [`hosts`](Self::hosts) for a source with this ln of its observed
    /// luminosity over 1e44 erg/s.
    pub(super) fn host_chances(&self, ln_observed: f32) -> [f32; 2] {
        /// Rarer hosts than this are not worth their time.
        const NEGLIGIBLE: f64 = 0.003;
        let excess_dex = LOG_UNIT + f64::from(ln_observed) / LN_10 - self.population.log_host_lx;
        if excess_dex > 3.0 * HOST_SCATTER_DEX - HOST_RATIOS_DEX[0] + HOST_REACH_DEX {
            return [0.0; 2];
        }
        let [rivals, outshines] = HOST_RATIOS_DEX.map(|ratio_dex| {
            let sigmas = (excess_dex + ratio_dex - HOST_REACH_DEX) / HOST_SCATTER_DEX;
            (0.5 * libm::erfc(sigmas / SQRT_2) - NEGLIGIBLE).max(0.0) as f32
        });
        [rivals - outshines, outshines]
    }
}
