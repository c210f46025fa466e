//! The absorbed power law that gives the values of one band or two.

use crate::{
    Absorber, Band, ERG_PER_KEV, EnergyGrid,
    components::{power_law, transmission},
};

/// The photon index that Chen et al. assume.
pub const PHOTON_INDEX: f64 = 1.7;
/// Beyond this column in cm⁻² an absorbed power law no longer describes a source.
const MAX_NH: f64 = 1e24;

/// A band's response to a power law, on energy bins coarse enough for millions of sources.
#[derive(Debug, Clone, PartialEq)]
pub struct Probe {
    photon_index: f64,
    absorber: Absorber,
    bins: Vec<ProbeBin>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct ProbeBin {
    energy_kev: f64,
    /// What this bin adds to the measurement of E^-Γ.
    signal: f64,
    galactic_cm2: f64,
}

/// A power law that explains a source's band fluxes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Continuum {
    /// The source's own column in cm⁻².
    pub nh: f64,
    /// νF_ν in erg/s/cm² at rest 2 keV, without absorption. Times 4π D_L² it is νL_ν.
    pub flux_2kev: f64,
}

impl Probe {
    /// Prepares a band for a power law of this index.
    pub fn new(band: &Band, photon_index: f64, absorber: Absorber) -> Self {
        let edges = EnergyGrid::standard().bins_kev()[band.bins()].chunks(3);
        let merge = |(edges, weights): (&[[f64; 2]], &[f64])| {
            let (mut signal, mut moment, mut galactic) = (0.0, 0.0, 0.0);
            for (&[lo, hi], weight) in edges.iter().zip(weights) {
                let energy = (lo * hi).sqrt();
                let part = weight * (hi - lo) * power_law(energy, photon_index, f64::INFINITY);
                signal += part;
                moment += part * energy;
                galactic += part * absorber.bin_cross_section_cm2([lo, hi]);
            }
            (signal > 0.0).then(|| ProbeBin {
                energy_kev: moment / signal,
                signal,
                galactic_cm2: galactic / signal,
            })
        };
        Self {
            photon_index,
            absorber,
            bins: edges
                .zip(band.weights().chunks(3))
                .filter_map(merge)
                .collect(),
        }
    }

    fn signal(&self, redshift: f64, nh_gal: f64) -> Signal {
        let bin = |bin: &ProbeBin| {
            let own_cm2 = self
                .absorber
                .cross_section_cm2(bin.energy_kev * (1.0 + redshift));
            (bin.signal * transmission(nh_gal, bin.galactic_cm2), own_cm2)
        };
        Signal(self.bins.iter().map(bin).collect())
    }

    fn continuum(&self, norm: f64, nh: f64, redshift: f64) -> Continuum {
        Continuum {
            nh,
            flux_2kev: ERG_PER_KEV * norm * (2.0 / (1.0 + redshift)).powf(2.0 - self.photon_index),
        }
    }
}

/// The power law, absorbed by the Milky Way alone, that gives one band's value.
///
/// ```
/// use xray_model::{Absorber, Band, two_kev};
///
/// // For Γ = 2, the 2-10 keV flux is νF_ν × ln 5.
/// let band = two_kev::Probe::new(&Band::energy_flux(2.0, 10.0)?, 2.0, Absorber::Phabs);
/// let flux = two_kev::from_band((&band, 1e-13), 1.0, 0.0).flux_2kev;
/// assert!((flux * 5f64.ln() / 1e-13 - 1.0).abs() < 1e-3);
/// # Ok::<(), xray_model::Error>(())
/// ```
pub fn from_band((band, value): (&Probe, f64), redshift: f64, nh_gal: f64) -> Continuum {
    band.continuum(
        value / band.signal(redshift, nh_gal).behind(0.0),
        0.0,
        redshift,
    )
}

/// One source's signal in each of a probe's bins, and the cross-section of its own column there.
#[derive(Debug)]
struct Signal(Vec<(f64, f64)>);

impl Signal {
    /// The measurement of E^-Γ behind the source's own column.
    fn behind(&self, nh: f64) -> f64 {
        self.0
            .iter()
            .map(|&(signal, sigma)| signal * transmission(nh, sigma))
            .sum()
    }
}

/// A soft and a hard band, for a source at one redshift behind one Galactic column.
#[derive(Debug)]
pub struct Pair<'a> {
    hard_band: &'a Probe,
    redshift: f64,
    soft: Signal,
    hard: Signal,
}

impl<'a> Pair<'a> {
    /// Takes the soft band first.
    pub fn new([soft, hard]: [&'a Probe; 2], redshift: f64, nh_gal: f64) -> Self {
        Self {
            hard_band: hard,
            redshift,
            soft: soft.signal(redshift, nh_gal),
            hard: hard.signal(redshift, nh_gal),
        }
    }

    /// The least absorbed power law that gives these positive values.
    ///
    /// A source softer than the bare power law has no column, and is scaled to its hard band.
    /// One that no column up to 10²⁴ cm⁻² makes hard enough gives `None`.
    pub fn continuum(&self, soft: f64, hard: f64) -> Option<Continuum> {
        let too_hard = |nh: f64| (hard / soft * self.soft.behind(nh) / self.hard.behind(nh)).ln();
        let (mut below, mut above) = ((0.0, too_hard(0.0)), None);
        // Climb in short steps, because hardness turns over; then close in by false position.
        for _ in 0..60 {
            if below.1 <= 1e-4 {
                let nh = below.0;
                return Some(self.hard_band.continuum(
                    hard / self.hard.behind(nh),
                    nh,
                    self.redshift,
                ));
            }
            let nh = match above {
                Some((nh, excess)) => below.0 + (nh - below.0) * below.1 / (below.1 - excess),
                None if below.0 < MAX_NH => (1.8 * below.0).clamp(1e21, MAX_NH),
                None => break,
            };
            match too_hard(nh) {
                excess if excess < -1e-4 => above = Some((nh, excess)),
                excess => below = (nh, excess),
            }
        }
        None
    }

    /// The ratio of the soft to the hard band behind a column, over that behind none.
    pub(super) fn softness(&self, nh: f64) -> f64 {
        let ratio = |nh| self.soft.behind(nh) / self.hard.behind(nh);
        ratio(nh) / ratio(0.0)
    }

    /// The one-sigma error of log10 `best.flux_2kev`, given each band's value and error: the
    /// changes when either band moves by its error towards a smaller column. NaN without errors.
    pub fn error_dex(&self, best: Continuum, soft: (f64, f64), hard: (f64, f64)) -> f64 {
        if soft.1.is_nan() || hard.1.is_nan() {
            return f64::NAN;
        }
        let change = |soft, hard| {
            self.continuum(soft, hard)
                .map_or(f64::NAN, |other| (other.flux_2kev / best.flux_2kev).log10())
        };
        change(soft.0 + soft.1, hard.0).hypot(change(soft.0, hard.0 / (1.0 + hard.1 / hard.0)))
    }
}
