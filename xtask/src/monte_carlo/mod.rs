//! X-rays in cold gas, by Monte Carlo. One run gives what becomes of photons of every energy,
//! and so serves every spectrum of the source.

mod photon;
mod shapes;

use xray_model::{
    Absorber, EnergyGrid, Spectrum,
    components::power_law,
    torus::layout::{ENTRY, IRON_LINES_KEV, LINE_BINS_KEV, continuum_bins},
};

pub(crate) use self::{photon::without_hydrogen_and_helium, shapes::Shape};

/// A body of gas with its column in cm⁻².
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cloud {
    pub(crate) shape: Shape,
    pub(crate) nh: f64,
    /// The photoelectric cross-section per hydrogen atom at an energy in keV.
    pub(crate) absorption_cm2: fn(f64) -> f64,
}

/// What a cloud does to the source's photons.
pub(crate) struct Transfer {
    /// The bins of the source's energy: the table's, continued to 2 MeV.
    sources: EnergyGrid,
    /// For each of those and each view, the share of the photons that leaves in each bin.
    escaped: Vec<Vec<[f64; ENTRY]>>,
    /// For each of those, the share of the launched photons that escaped or was destroyed.
    pub(crate) accounted: Vec<f64>,
}

impl Cloud {
    /// Neutral gas with the default cross-sections.
    pub(crate) fn cold(shape: Shape, nh: f64) -> Self {
        Self {
            shape,
            nh,
            absorption_cm2: |kev| Absorber::Phabs.cross_section_cm2(kev),
        }
    }

    /// Launches `paths` photons in each bin of energy. Those that leave are sorted into views
    /// by the rising `edges` of |cos i|.
    pub(crate) fn shine(self, paths: u64, edges: &[f64]) -> Transfer {
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let table = continuum_bins().bins_kev();
        let beyond = EnergyGrid::logarithmic(table[table.len() - 1][1], 2000.0, 6);
        let sources = EnergyGrid::new([table, beyond.bins_kev()].concat()).expect("the bins rise");
        let one_bin = |&[lo, hi]: &[f64; 2]| {
            let mut escaped = vec![[0.0; ENTRY]; edges.len() - 1];
            let (mut reprocessed, mut others) = (0.0, 0.0);
            for path in 0..paths {
                // Within the bin, energies follow E^-2.
                let kev = lo * hi / (hi - (GOLDEN * (path as f64 + 0.5)).fract() * (hi - lo));
                let launch = (path as f64 + 0.5) / paths as f64;
                let [direct, destroyed] = photon::follow(self, kev, (path, launch), |escape| {
                    reprocessed += escape.weight;
                    let view = edges.partition_point(|&edge| edge < escape.cos_inclination);
                    let view = view.checked_sub(1).and_then(|view| escaped.get_mut(view));
                    if let Some((view, bin)) = view.zip(bin_of(&escape)) {
                        view[bin] += escape.weight;
                    }
                });
                others += direct + destroyed;
            }
            for (view, [from, to]) in escaped.iter_mut().zip(edges.array_windows()) {
                // A slab shines to one side, and a torus to both.
                let sky = (to - from)
                    * if let Shape::Slab = self.shape {
                        0.5
                    } else {
                        1.0
                    };
                let unit = self.shape.covering_factor() / sky / paths as f64;
                view.iter_mut().for_each(|share| *share *= unit);
            }
            (escaped, (reprocessed + others) / paths as f64)
        };
        let (escaped, accounted) = sources.bins_kev().iter().map(one_bin).unzip();
        Transfer {
            sources,
            escaped,
            accounted,
        }
    }
}

/// The bin of a table's entry in which light is counted. The few fluorescent photons that fall
/// between the line bins go to the next one up.
fn bin_of(escape: &photon::Escape) -> Option<usize> {
    let bins = continuum_bins().bins_kev();
    let within = |bins: &[[f64; 2]]| bins.partition_point(|bin| bin[1] <= escape.kev);
    if escape.fluorescent {
        Some(bins.len() + within(&LINE_BINS_KEV))
    } else {
        Some(within(bins)).filter(|&bin| bin < bins.len() && escape.kev >= bins[0][0])
    }
}

impl Transfer {
    /// The reprocessed light in one view, as an entry of the torus table: in each continuum bin a
    /// multiple of the source's light there, and in each line bin an equivalent width in keV
    /// against the source's light at Kα.
    pub(crate) fn entry(&self, view: usize, photon_index: f64, cutoff_kev: f64) -> [f64; ENTRY] {
        let source = Spectrum {
            cutoff_kev,
            ..Spectrum::power_law(photon_index)
        };
        let emitted = source.photons_on(&self.sources);
        std::array::from_fn(|bin| {
            let arriving = emitted.iter().zip(&self.escaped);
            let photons: f64 = arriving.map(|(n, escaped)| n * escaped[view][bin]).sum();
            if bin < continuum_bins().bins_kev().len() {
                photons / emitted[bin]
            } else {
                photons / power_law(IRON_LINES_KEV[0], photon_index, cutoff_kev)
            }
        })
    }
}
