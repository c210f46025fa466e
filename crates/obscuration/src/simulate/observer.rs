//! What instruments record of a spectrum, noise included.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Poisson};
use xray_model::{Band, Photons};

use super::normal;
use crate::{Error, Kev, Kind, Measurement, Observable, bat::IndexScale, observable::ln_width};

/// Relative error of a flux that names no instrument.
const FITTED_FLUX_ERROR: f64 = 0.05;
const BAT_KEV: Kev = [14.0, 195.0];

/// How well a source is observed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Depth {
    /// Counts that each focusing instrument collects, over all its bands.
    pub counts: f64,
    /// Signal-to-noise ratio in BAT's 14-195 keV band.
    pub bat_snr: f64,
}

/// A band in which one instrument counts photons, or measures a flux.
#[derive(Debug, Clone)]
struct Channel {
    kev: Kev,
    band: Band,
}

/// One observable.
#[derive(Debug, Clone)]
struct Member {
    index: usize,
    kind: Kind,
    /// Its bands, each with the channel whose noise it shares.
    parts: Vec<(Band, usize)>,
}

/// The observables that one instrument measures together.
#[derive(Debug, Clone)]
pub(super) struct Epoch {
    /// Any one of them.
    pub(super) example: Observable,
    /// The bins of the standard grid to which they respond.
    pub(super) bins: Range<usize>,
    channels: Vec<Channel>,
    members: Vec<Member>,
    index_scale: IndexScale,
}

/// Measures spectra with the instruments of a catalogue.
#[derive(Debug, Clone)]
pub struct Observer {
    pub(super) epochs: Vec<Epoch>,
    width: usize,
}

impl Observer {
    /// Prepares to measure these observables.
    pub fn new(observables: &[Observable]) -> Result<Self, Error> {
        let mut epochs: Vec<Epoch> = Vec::new();
        for (index, observable) in observables.iter().enumerate().filter(|(_, o)| o.is_x_ray()) {
            let bands = observable.bands()?;
            let place = epochs
                .iter()
                .position(|epoch| epoch.example.shares_epoch(observable))
                .unwrap_or_else(|| {
                    let (channels, members, index_scale) =
                        (Vec::new(), Vec::new(), IndexScale::default());
                    epochs.push(Epoch {
                        example: observable.clone(),
                        bins: bands[0].bins(),
                        channels,
                        members,
                        index_scale,
                    });
                    epochs.len() - 1
                });
            epochs[place].add(index, observable, bands);
        }
        Ok(Self {
            epochs,
            width: observables.len(),
        })
    }

    /// One measurement of a spectrum for each observable; those outside X-rays are missing.
    pub fn observe(&self, photons: &Photons, depth: Depth, seed: u64) -> Vec<Measurement> {
        let mut measurements = vec![Measurement::MISSING; self.width];
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        for epoch in &self.epochs {
            epoch.observe(photons, depth, 0.0, rng, &mut measurements);
        }
        measurements
    }
}

impl Epoch {
    fn add(&mut self, index: usize, observable: &Observable, bands: Vec<Band>) {
        let ranges = match observable.kind {
            Kind::Hardness { soft, hard, .. } => vec![soft, hard],
            _ => vec![observable.kev().unwrap_or(BAT_KEV); bands.len()],
        };
        if observable.kind == Kind::BatPhotonIndex {
            self.index_scale = IndexScale::new(&bands[0], &bands[1]);
        }
        let mut parts = Vec::new();
        for (band, kev) in bands.into_iter().zip(ranges) {
            let counted = observable
                .detector()
                .and_then(|detector| detector.band(kev).ok())
                .unwrap_or_else(|| band.clone());
            for bins in [band.bins(), counted.bins()] {
                self.bins = self.bins.start.min(bins.start)..self.bins.end.max(bins.end);
            }
            let channel = self
                .channels
                .iter()
                .position(|channel| channel.kev == kev)
                .unwrap_or_else(|| {
                    self.channels.push(Channel { kev, band: counted });
                    self.channels.len() - 1
                });
            parts.push((band, channel));
        }
        self.members.push(Member {
            index,
            kind: observable.kind.clone(),
            parts,
        });
    }

    /// Fills in this epoch's measurements. Each band also departs from the spectrum by `scatter_dex`.
    pub(super) fn observe(
        &self,
        photons: &Photons,
        depth: Depth,
        scatter_dex: f64,
        rng: &mut impl Rng,
        out: &mut [Measurement],
    ) {
        let rates: Vec<f64> = self
            .channels
            .iter()
            .map(|channel| channel.band.measure(photons))
            .collect();
        let exposure = depth.counts / rates.iter().sum::<f64>();
        // Each channel's measurement and its error, as multiples of the truth.
        let noisy = |(channel, rate): (&Channel, &f64)| {
            let departure = 10f64.powf(scatter_dex * normal(rng));
            let error = match self.example.detector() {
                _ if self.example.is_bat() => {
                    (ln_width(BAT_KEV) / ln_width(channel.kev)).sqrt() / depth.bat_snr
                }
                None => FITTED_FLUX_ERROR,
                Some(_) => {
                    let expected = rate * exposure;
                    let counts = Poisson::new(expected * departure)
                        .map_or(0.0, |poisson| poisson.sample(rng));
                    return (counts / expected, f64::max(counts, 1.0).sqrt() / expected);
                }
            };
            (departure + error * normal(rng), error)
        };
        let noise: Vec<(f64, f64)> = self.channels.iter().zip(&rates).map(noisy).collect();
        for Member { index, kind, parts } in &self.members {
            let truth = |part: usize| parts[part].0.measure(photons);
            let measured = |part: usize| {
                let (truth, (value, error)) = (truth(part), noise[parts[part].1]);
                Measurement::new(truth * value, truth * error)
            };
            out[*index] = match kind {
                Kind::Hardness { .. } => {
                    let (soft, hard) = (measured(0), measured(1));
                    let total = soft.value + hard.value;
                    let error = 2.0 * (hard.value * soft.error).hypot(soft.value * hard.error)
                        / (total * total);
                    Measurement::new((hard.value - soft.value) / total, error)
                }
                Kind::BatPhotonIndex => {
                    let error = crate::bat::INDEX_NOISE / depth.bat_snr;
                    Measurement::new(
                        self.index_scale.photon_index((truth(1) / truth(0)).ln())
                            + error * normal(rng),
                        error,
                    )
                }
                _ => measured(0),
            };
        }
    }
}
