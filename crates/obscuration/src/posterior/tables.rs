//! What each band receives from each part of the spectrum, by column, redshift and Galactic column.
//!
//! Energy bins have one width in ln E, so a redshift is a shift of bins and the rest-frame
//! spectrum is computed once. A band's table is filled node by node, as sources ask for it. No
//! fitted parameter enters, so tables are shared by every model.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use xray_model::{
    Absorber, Band, EnergyGrid,
    components::{soft_excess, transmission},
    compton_cross_section_cm2,
};

use crate::{
    grid::{self, Lanes},
    spectrum::{self, LN_BIN_WIDTH},
};

/// The highest redshift in the tables.
pub(crate) const MAX_REDSHIFT: f64 = 10.0;
const BINS_PER_REDSHIFT_NODE: usize = 2;
const REDSHIFT_NODES: usize = 136;
const LOWEST_LOG_NH_GAL: f64 = 19.0;
const GALACTIC_STEP_DEX: f64 = 0.125;
const GALACTIC_NODES: usize = 33;
/// Tables kept for later catalogues; each takes at most 3 MB.
const CACHED_TABLES: usize = 64;

/// One part of the spectrum as a band receives it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Part {
    pub(super) light: f32,
    /// Derivative of `light` with respect to the photon index.
    pub(super) by_index: f32,
}

/// A band's view of the spectrum at one redshift and Galactic column.
#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    /// The continuum through each cell's column.
    pub(super) direct: Lanes,
    /// Derivative of `direct` with respect to the photon index.
    pub(super) direct_by_index: Lanes,
    /// Derivative of `direct` with respect to ln N_H.
    pub(super) direct_by_column: Lanes,
    /// The soft excess through each cell's column.
    pub(super) excess: Lanes,
    /// Reflected light that crosses part of each cell's column on its way out.
    pub(super) veiled: Lanes,
    /// What each cell's torus reprocesses.
    pub(super) torus: Lanes,
    /// The continuum round the column.
    pub(super) scattered: Part,
    pub(super) reflected: Part,
    pub(super) plasma: f32,
    pub(super) binaries: f32,
}

impl Node {
    pub(super) const ZERO: Self = Self {
        direct: Lanes::ZERO,
        direct_by_index: Lanes::ZERO,
        direct_by_column: Lanes::ZERO,
        excess: Lanes::ZERO,
        veiled: Lanes::ZERO,
        torus: Lanes::ZERO,
        scattered: Part {
            light: 0.0,
            by_index: 0.0,
        },
        reflected: Part {
            light: 0.0,
            by_index: 0.0,
        },
        plasma: 0.0,
        binaries: 0.0,
    };

    #[inline(always)]
    fn add(&mut self, other: &Self, weight: f32) {
        self.direct += other.direct * weight;
        self.direct_by_index += other.direct_by_index * weight;
        self.direct_by_column += other.direct_by_column * weight;
        self.excess += other.excess * weight;
        self.veiled += other.veiled * weight;
        self.torus += other.torus * weight;
        self.scattered.light += other.scattered.light * weight;
        self.scattered.by_index += other.scattered.by_index * weight;
        self.reflected.light += other.reflected.light * weight;
        self.reflected.by_index += other.reflected.by_index * weight;
        self.plasma += other.plasma * weight;
        self.binaries += other.binaries * weight;
    }
}

/// A rest-frame bin: its continuum photons per unit 2-10 keV flux, and the parts as multiples.
struct RestBin {
    photons: f64,
    parts: Node,
}

static REST_FRAME: LazyLock<Vec<RestBin>> = LazyLock::new(|| {
    let columns = grid::lanes(|cell| 10f64.powf(grid::typical_log_nh(cell) - 22.0));
    let veils: [f64; grid::CELLS] =
        std::array::from_fn(|cell| spectrum::veil_column(10f64.powf(grid::typical_log_nh(cell))));
    let count = EnergyGrid::standard().bins_kev().len() + BINS_PER_REDSHIFT_NODE * REDSHIFT_NODES;
    let bin = |index: usize| {
        let kev = spectrum::bin_kev(index);
        let photoelectric = Absorber::default().cross_section_cm2(kev);
        let cross_section = photoelectric + compton_cross_section_cm2(kev);
        let depth = (columns * (1e22 * cross_section) as f32).min(25.0);
        let direct = (depth * -1.0).floored_exp();
        let by_index = -(kev / spectrum::PIVOT_KEV).ln() as f32;
        let part = |light: f64| Part {
            light: light as f32,
            by_index: light as f32 * by_index,
        };
        // Shares this small add nothing, and would lead to slow subnormal numbers.
        let share = |share: f64| if share < 1e-6 { 0.0 } else { share as f32 };
        RestBin {
            photons: spectrum::continuum(kev) * kev * *LN_BIN_WIDTH,
            parts: Node {
                direct,
                direct_by_index: direct * by_index,
                direct_by_column: direct * depth * -1.0,
                excess: direct * share(soft_excess(kev)),
                veiled: grid::lanes(|cell| (-veils[cell] * photoelectric).max(-25.0)).floored_exp()
                    * spectrum::reflection(kev) as f32,
                torus: grid::lanes(|cell| share(spectrum::torus(cell, kev)).into()),
                scattered: part(1.0),
                reflected: part(spectrum::reflection(kev)),
                plasma: share(spectrum::plasma(kev)),
                binaries: share(spectrum::binaries(kev)),
            },
        }
    };
    (0..count).map(bin).collect()
});

/// The spectrum's parts in rest 2-10 keV.
pub(super) static REST_2_10: LazyLock<Node> = LazyLock::new(|| {
    let band = Band::energy_flux(2.0, 10.0).expect("the band lies on the grid");
    *BandTable::of(band).fold(0, 0)
});

/// The Milky Way's transmission in each observed bin.
fn galactic_transmission(node: usize) -> &'static [f64] {
    static NODES: [OnceLock<Vec<f64>>; GALACTIC_NODES] =
        [const { OnceLock::new() }; GALACTIC_NODES];
    NODES[node].get_or_init(|| {
        let nh = 10f64.powf(LOWEST_LOG_NH_GAL + GALACTIC_STEP_DEX * node as f64);
        let through = |kev| transmission(nh, Absorber::default().cross_section_cm2(kev));
        EnergyGrid::standard().centres_kev().map(through).collect()
    })
}

/// A source's place between the nodes: the node below, and the share of the way to the next.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    redshift: (usize, f32),
    galactic: (usize, f32),
}

impl Place {
    pub(super) fn new(redshift: f64, nh_gal: f64) -> Self {
        let between = |position: f64, nodes: usize| {
            let node = (position as usize).min(nodes - 2);
            (node, (position - node as f64).clamp(0.0, 1.0) as f32)
        };
        let step = BINS_PER_REDSHIFT_NODE as f64 * *LN_BIN_WIDTH;
        Self {
            redshift: between(redshift.ln_1p() / step, REDSHIFT_NODES),
            galactic: between(
                (nh_gal.log10() - LOWEST_LOG_NH_GAL) / GALACTIC_STEP_DEX,
                GALACTIC_NODES,
            ),
        }
    }
}

/// One band's nodes, in units of what it measures of the bare continuum at redshift zero.
#[derive(Debug)]
pub(super) struct BandTable {
    band: Band,
    unit: f64,
    nodes: Vec<OnceLock<Box<Node>>>,
}

impl BandTable {
    /// The table of a band, from the cache if it is there.
    pub(super) fn of(band: Band) -> Arc<Self> {
        static CACHE: Mutex<Vec<Arc<BandTable>>> = Mutex::new(Vec::new());
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = cache.iter().find(|table| table.band == band) {
            return Arc::clone(table);
        }
        let unit = band
            .weights()
            .iter()
            .zip(&REST_FRAME[band.bins()])
            .map(|(w, bin)| w * bin.photons)
            .sum();
        let nodes = (0..REDSHIFT_NODES * GALACTIC_NODES)
            .map(|_| OnceLock::new())
            .collect();
        let table = Arc::new(Self { band, unit, nodes });
        if cache.len() == CACHED_TABLES {
            cache.remove(0);
        }
        cache.push(Arc::clone(&table));
        table
    }

    /// The band's value for the bare continuum with a 2-10 keV flux of 1 erg/s/cm^2.
    pub(super) fn unit(&self) -> f64 {
        self.unit
    }

    /// The interpolated node, and d ln(light) / d ln(Galactic column) of the bare continuum.
    #[inline(always)]
    pub(super) fn at(&self, place: Place) -> (Node, f32) {
        let ((z, z_share), (g, g_share)) = (place.redshift, place.galactic);
        let mut sum = Node::ZERO;
        let mut bare = [1e-12; 2];
        for (z, z_weight) in [(z, 1.0 - z_share), (z + 1, z_share)] {
            for (step, g_weight) in [(0, 1.0 - g_share), (1, g_share)] {
                let node = self.nodes[z * GALACTIC_NODES + g + step]
                    .get_or_init(|| self.fold(z, g + step));
                sum.add(node, z_weight * g_weight);
                bare[step] += z_weight * node.scattered.light;
            }
        }
        let step = (GALACTIC_STEP_DEX * std::f64::consts::LN_10) as f32;
        (sum, 2.0 * (bare[1] - bare[0]) / (bare[1] + bare[0]) / step)
    }

    #[cold]
    fn fold(&self, redshift_node: usize, galactic_node: usize) -> Box<Node> {
        let shift = redshift_node * BINS_PER_REDSHIFT_NODE;
        // Fluxes are luminosities over 4 pi D_L^2, which counts energy: photons gain 1 + z.
        let scale = (shift as f64 * *LN_BIN_WIDTH).exp() / self.unit;
        let through = galactic_transmission(galactic_node);
        let mut node = Node::ZERO;
        for (bin, area) in self.band.bins().zip(self.band.weights()) {
            let rest = &REST_FRAME[bin + shift];
            let weight = area * through[bin] * rest.photons * scale;
            if weight > 1e-12 {
                node.add(&rest.parts, weight as f32);
            }
        }
        Box::new(node)
    }
}
