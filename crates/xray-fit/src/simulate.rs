//! Simulated observations, for tests, benchmarks and checks of the intervals' coverage.

use std::{f64::consts::SQRT_2, sync::Arc};

use ogip::{Area, Matrix, Response, Spectrum};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Poisson, StandardNormal};
use xray_model::{Band, EnergyGrid, Instrument, Torus};

/// A simulated CCD with Swift-XRT's area, 1024 channels of 10 eV, and a Gaussian resolution of
/// 140 eV (FWHM) at 6 keV.
pub fn ccd() -> (Matrix, Area) {
    let step = |index: usize| [index, index + 1].map(|edge| 0.01 * edge as f64);
    let energies = EnergyGrid::new((10..1100).map(step).collect()).expect("the bins rise");
    let centres: Vec<f64> = energies.centres_kev().collect();
    let matrix = Matrix::from_rows(energies.clone(), (0..1024).map(step).collect(), |bin| {
        let (centre, sigma) = (centres[bin], 0.02 + 0.016 * centres[bin].sqrt());
        let [first, end] = [-5.0, 5.0].map(|side: f64| (100.0 * (centre + side * sigma)) as usize);
        let below = |energy: f64| 0.5 * libm::erf((energy - centre) / (SQRT_2 * sigma));
        (
            first,
            (first..=end)
                .map(step)
                .map(|[lo, hi]| (below(hi) - below(lo)) as f32)
                .collect(),
        )
    });
    let xrt = Instrument::SwiftXrt
        .band(0.2, 10.0)
        .expect("the band is the instrument's own");
    let area =
        |&energy: &f64| xrt.weight(EnergyGrid::standard().covering(energy, f64::INFINITY).start);
    let area_cm2 = centres.iter().map(area).collect();
    (
        matrix,
        Area {
            path: Default::default(),
            telescope: String::new(),
            setup: Default::default(),
            energies,
            area_cm2,
        },
    )
}

/// Swift-BAT's eight survey channels, from the built-in band responses.
pub fn bat() -> Matrix {
    let channels: Vec<[f64; 2]> = Instrument::BAT_NASA_EDGES_KEV
        .array_windows()
        .copied()
        .collect();
    let band = |&[lo, hi]: &[f64; 2]| {
        Instrument::SwiftBat
            .band(lo, hi)
            .expect("the band is the instrument's own")
    };
    let bands: Vec<Band> = channels.iter().map(band).collect();
    let row = |bin| {
        (
            0,
            bands.iter().map(|band| band.weight(bin) as f32).collect(),
        )
    };
    let mut matrix = Matrix::from_rows(EnergyGrid::standard().clone(), channels, row);
    (matrix.includes_area, matrix.telescope) = (true, "SWIFT".into());
    matrix
}

/// The responses of [`ccd`] and [`bat`].
pub fn responses() -> [Response; 2] {
    let (matrix, area) = ccd();
    [(matrix, Some(area)), (bat(), None)].map(|(matrix, area)| {
        Response::new(Arc::new(matrix), area).expect("the parts were made to match")
    })
}

/// A seeded source of simulated AGN and spectra.
#[derive(Debug)]
pub struct Simulator(ChaCha8Rng);

impl Simulator {
    /// The same seed gives the same draws.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn log_uniform(&mut self, lo: f64, hi: f64) -> f64 {
        self.0.random_range(lo.ln()..hi.ln()).exp()
    }

    fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    fn poisson(&mut self, mean: f64) -> f64 {
        Poisson::new(mean).map_or(0.0, |poisson| poisson.sample(&mut self.0))
    }

    /// A local AGN with log N_H uniform over 20-24.5, Γ = 1.8 ± 0.2 and z up to 0.1. Above
    /// 10²² cm⁻² it is [`obscured`](Self::obscured).
    pub fn source(&mut self) -> xray_model::Spectrum {
        let source = xray_model::Spectrum {
            nh: self.log_uniform(1e20, 10f64.powf(24.5)),
            norm: self.log_uniform(1e-3, 1e-2),
            redshift: self.0.random_range(0.005..0.1),
            nh_gal: self.log_uniform(1e20, 1e21),
            ..xray_model::Spectrum::power_law(1.8 + 0.2 * self.normal())
        };
        if source.nh > 1e22 {
            self.obscured(source)
        } else {
            source
        }
    }

    /// The source as seen in a random direction through a torus of its own column, which covers
    /// 30-90 % of its sky. Of its light, 0.3-5 % is scattered round.
    pub fn obscured(&mut self, source: xray_model::Spectrum) -> xray_model::Spectrum {
        let covering_factor = self.0.random_range(0.3..0.9);
        xray_model::Spectrum {
            torus: Some(Torus {
                nh: source.nh,
                covering_factor,
                cos_inclination: self.0.random_range(0.0..covering_factor),
            }),
            compton_losses: true,
            scattered_fraction: self.log_uniform(0.003, 0.05),
            ..source
        }
    }

    /// Poisson counts of a source, exposed until 200-5000 of them are expected, and of a flat
    /// background that is measured in a region ten times as large.
    pub fn exposure(
        &mut self,
        source: &xray_model::Spectrum,
        response: &Response,
    ) -> [Spectrum; 2] {
        self.expose(&source.photons_on(response.matrix().energies()), response)
    }

    /// The same for any photons/cm²/s in the response's bins of energy.
    pub fn expose(&mut self, photons: &[f64], response: &Response) -> [Spectrum; 2] {
        const BACKGROUND_PER_S_PER_KEV: f64 = 5e-5;
        let rates = response.fold(photons);
        let exposure_s = self.log_uniform(200.0, 5000.0) / rates.iter().sum::<f64>();
        [(1.0, 1.0), (0.0, 10.0)].map(|(source_share, region)| {
            let mean = |(rate, [lo, hi]): (&f64, &[f64; 2])| {
                exposure_s * (source_share * rate + region * BACKGROUND_PER_S_PER_KEV * (hi - lo))
            };
            let means = rates.iter().zip(response.matrix().channels_kev()).map(mean);
            let mut spectrum =
                Spectrum::new(means.map(|mean| self.poisson(mean)).collect(), exposure_s);
            spectrum.region_scale.fill(region);
            spectrum.telescope.clone_from(&response.matrix().telescope);
            spectrum
        })
    }

    /// Net rates with Gaussian errors, as a coded mask gives, at a total signal-to-noise ratio
    /// of 6-40. The source has varied by 0.1 dex since its other spectrum was taken.
    pub fn survey(&mut self, source: &xray_model::Spectrum, response: &Response) -> Spectrum {
        self.scan(&source.photons_on(response.matrix().energies()), response)
    }

    /// The same for any photons/cm²/s in the response's bins of energy.
    pub fn scan(&mut self, photons: &[f64], response: &Response) -> Spectrum {
        let rates = response.fold(photons);
        let varied = 10f64.powf(0.1 * self.normal());
        let total = varied * rates.iter().sum::<f64>();
        let error = total / self.log_uniform(6.0, 40.0) / (rates.len() as f64).sqrt();
        let mut spectrum = Spectrum::new(
            rates
                .iter()
                .map(|rate| varied * rate + error * self.normal())
                .collect(),
            1.0,
        );
        spectrum.errors = Some(vec![error; rates.len()]);
        spectrum.is_net = true;
        spectrum.telescope.clone_from(&response.matrix().telescope);
        spectrum
    }
}
