//! What one band sees under each hypothesis.

use std::f32::consts::{LN_10, LOG10_E};
use std::sync::{Arc, OnceLock};

use sed::{Band, exp10, log10};
use simd::{LANES, Lanes};

use super::dust::{EBV, JET, LN_EBV_SCATTER, NO_NUCLEUS, dimming_dex};
use super::family::{AXES, CELLS, Cell, Family, STEP_DEX, between, log_aa};
use super::population::{HOSTS, Population};

/// The places of the unknowns, each in standard deviations from its prior's mean. A level is
/// followed by its shape.
pub(super) const NUCLEUS: usize = 0;
pub(super) const DUST: usize = AXES;
pub(super) const HOST: usize = DUST + 1;
pub(crate) const UNKNOWNS: usize = HOST + 1 + AXES;

pub(super) type Unknowns = [Lanes; UNKNOWNS];

/// Repeats some statements for each unknown. As a loop they would be vectorised across the unknowns
/// too, with more shuffling than arithmetic.
macro_rules! each_unknown {
    ($i:ident => $body:block) => {
        const { assert!(UNKNOWNS == 16) };
        each_unknown!($i => $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($i:ident => $body:block $($n:literal)+) => {{$({
        let $i: usize = $n;
        $body
    })+}};
}
pub(super) use each_unknown;

/// Luminosities are in dex above this, so that single precision is enough.
pub(super) const ORIGIN: f64 = 45.0;

/// So faint a part adds nothing to any band.
pub(super) const ABSENT_DEX: f32 = -25.0;

/// One part's log nu L_nu, as a function of its unknowns.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Light<T> {
    pub(super) mean: T,
    /// By the level, and along each axis. A nucleus's last is by E(B-V).
    pub(super) slopes: [T; 1 + AXES],
    pub(super) scatter: T,
    pub(super) shared: T,
}

impl Light<f32> {
    pub(super) fn new(family: &Family, cell: Cell) -> Self {
        let [level, width] = family.level;
        Self {
            mean: cell.mean + (level - ORIGIN as f32),
            slopes: std::array::from_fn(|i| if i == 0 { width } else { cell.axes[i - 1] }),
            scatter: cell.scatter,
            shared: cell.shared,
        }
    }

    /// The light through a filter, given as cells and their weights, behind a lane's median dust.
    /// Its mean dimming for E(B-V) = 1 follows.
    fn through(family: &Family, filter: &[(usize, f32)], lane: usize) -> (Self, f32) {
        let ebv = EBV.0[lane];
        let dimmed =
            |&(cell, weight): &(usize, f32)| (cell, weight, dimming_dex(lane, log_aa(cell)));
        let filter: Vec<_> = filter.iter().map(dimmed).collect();
        let flux = |&(cell, weight, dimming): &(usize, f32, f32)| {
            f64::from(weight) * exp10(f64::from(family.cells[cell].mean - ebv * dimming))
        };
        let fluxes: Vec<f64> = filter.iter().map(flux).collect();
        let total: f64 = fluxes.iter().sum();
        let shares = || {
            filter
                .iter()
                .zip(&fluxes)
                .map(|(at, flux)| (at, (flux / total) as f32))
        };
        let cell = Cell::average(shares().map(|(at, share)| (family.cells[at.0], share)));
        let light = Self::new(
            family,
            Cell {
                mean: log10(total) as f32,
                ..cell
            },
        );
        (light, shares().map(|(at, share)| at.2 * share).sum())
    }
}

impl<T: impute::Number + From<f32>> Light<T> {
    #[inline(always)]
    fn towards(&mut self, other: &Self, along: f32) {
        let blend = |from: T, to: T| from + (to - from) * T::from(along);
        self.mean = blend(self.mean, other.mean);
        for i in 0..=AXES {
            self.slopes[i] = blend(self.slopes[i], other.slopes[i]);
        }
        self.scatter = blend(self.scatter, other.scatter);
        self.shared = blend(self.shared, other.shared);
    }
}

/// The nucleus of each lane and the host of each class, in one band at one redshift.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Response {
    pub(super) nucleus: Light<Lanes>,
    pub(super) hosts: [Light<f32>; HOSTS],
}

/// The model's value in a band, with what its error and its derivatives need.
pub(super) struct Seen {
    pub(super) value: Lanes,
    /// log of the nucleus's light over the host's.
    pub(super) contrast: Lanes,
    pub(super) nucleus_share: Lanes,
    pub(super) variance: Lanes,
    pub(super) shared: Lanes,
}

/// The E(B-V) of each lane.
#[inline(always)]
pub(super) fn ebv(unknowns: &Unknowns) -> Lanes {
    EBV * (unknowns[DUST] * LN_EBV_SCATTER).exp()
}

impl Response {
    /// For a filter given as cells of rest wavelength and their weights.
    fn new(population: &Population, filter: impl Iterator<Item = (isize, f32)>) -> Self {
        let within =
            |(cell, weight): (isize, f32)| (cell.clamp(0, CELLS as isize - 1) as usize, weight);
        let filter: Vec<_> = filter.map(within).collect();
        let lanes: [Light<f32>; LANES] = std::array::from_fn(|lane| {
            let family = if lane == JET {
                &population.jet
            } else {
                &population.nucleus
            };
            let (mut light, dimming) = Light::through(family, &filter, lane);
            light.slopes[DUST] = -dimming;
            light.mean += if lane == NO_NUCLEUS { ABSENT_DEX } else { 0.0 };
            light
        });
        Self {
            nucleus: Light {
                mean: Lanes::from_fn(|lane| lanes[lane].mean),
                slopes: std::array::from_fn(|i| Lanes::from_fn(|lane| lanes[lane].slopes[i])),
                scatter: Lanes::from_fn(|lane| lanes[lane].scatter),
                shared: Lanes::from_fn(|lane| lanes[lane].shared),
            },
            hosts: (population.hosts.each_ref())
                .map(|host| Light::through(host, &filter, NO_NUCLEUS).0),
        }
    }

    /// For one rest wavelength.
    pub(super) fn at(population: &Population, log_wavelength_aa: f64) -> Self {
        Self::new(population, between(log_wavelength_aa).into_iter())
    }

    /// The sum of the nucleus and a host, whose light is moved by `host_dex`.
    #[inline(always)]
    pub(super) fn see(&self, host: usize, host_dex: f32, unknowns: &Unknowns, ebv: Lanes) -> Seen {
        let (own, host) = (&self.nucleus, &self.hosts[host]);
        let mut nucleus = own.mean + own.slopes[DUST] * (ebv - EBV);
        for i in 0..DUST {
            nucleus += own.slopes[i] * unknowns[NUCLEUS + i];
        }
        let mut stars = Lanes::all(host.mean + host_dex);
        for i in 0..=AXES {
            stars += unknowns[HOST + i] * host.slopes[i];
        }
        let contrast = nucleus - stars;
        let fainter = (contrast.abs().min(8.0) * -LN_10).exp();
        let nucleus_share = contrast.if_below(0.0, fainter, 1.0) / (fainter + 1.0);
        let host_share = Lanes::all(1.0) - nucleus_share;
        let (scatter, host_scatter) = (nucleus_share * own.scatter, host_share * host.scatter);
        Seen {
            value: nucleus.max(stars) + (fainter + 1.0).ln() * LOG10_E,
            contrast,
            nucleus_share,
            variance: scatter * scatter + host_scatter * host_scatter,
            shared: nucleus_share * own.shared + host_share * host.shared,
        }
    }

    /// The derivatives of `nucleus` times the nucleus's log light plus `stars` times the host's.
    #[inline(always)]
    pub(super) fn gradient(
        &self,
        host: usize,
        ebv: Lanes,
        nucleus: Lanes,
        stars: Lanes,
    ) -> Unknowns {
        let mut gradient = [Lanes::ZERO; UNKNOWNS];
        each_unknown!(i => {
            gradient[i] = match i.checked_sub(HOST) {
                Some(axis) => stars * self.hosts[host].slopes[axis],
                None => self.nucleus.slopes[i % HOST] * nucleus,
            };
        });
        gradient[DUST] = gradient[DUST] * ebv * LN_EBV_SCATTER;
        gradient
    }
}

/// The responses of a catalogue's bands, each made when a redshift first needs it.
#[derive(Debug)]
pub(crate) struct Responses {
    pub(super) population: Arc<Population>,
    bands: Vec<Filter>,
}

#[derive(Debug)]
struct Filter {
    /// Cells of observed wavelength, and each one's part in the band's nu L_nu.
    cells: Vec<(isize, f32)>,
    /// At each step of log(1 + z).
    responses: Vec<OnceLock<Box<Response>>>,
}

impl Responses {
    pub(crate) fn new(population: Arc<Population>, bands: &[Band]) -> Self {
        let steps = (log10(1.0 + sed::MAX_REDSHIFT) / STEP_DEX) as usize + 2;
        let filter = |band: &Band| {
            let mut cells = std::collections::BTreeMap::new();
            for (aa, weight) in band.samples() {
                for (cell, share) in between(log10(aa)) {
                    *cells.entry(cell).or_default() +=
                        share * (weight * aa / band.wavelength_aa()) as f32;
                }
            }
            Filter {
                cells: cells.into_iter().collect(),
                responses: vec![OnceLock::new(); steps],
            }
        };
        Self {
            population,
            bands: bands.iter().map(filter).collect(),
        }
    }

    /// The response of the band of this index, at a log10(1 + z).
    #[inline(always)]
    pub(super) fn of(&self, band: usize, log_stretch: f64) -> Response {
        let steps = log_stretch / STEP_DEX;
        let (below, along) = (steps as usize, steps.fract() as f32);
        let (mut response, next) = (*self.at_step(band, below), self.at_step(band, below + 1));
        response.nucleus.towards(&next.nucleus, along);
        for host in 0..HOSTS {
            response.hosts[host].towards(&next.hosts[host], along);
        }
        response
    }

    fn at_step(&self, band: usize, step: usize) -> &Response {
        let Filter { cells, responses } = &self.bands[band];
        responses[step].get_or_init(|| {
            let at_rest = cells
                .iter()
                .map(|&(cell, part)| (cell - step as isize, part));
            Box::new(Response::new(&self.population, at_rest))
        })
    }
}
