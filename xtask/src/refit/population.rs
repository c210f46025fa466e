//! The built-in priors of `decompose`: hosts from stellar populations, and jets.
//!
//! The round numbers here were chosen on half of each real sample that `reproduce` scores.

use std::path::Path;

use anyhow::{Context, Result};
use bolometric::{Draw, Family, Model, Population, grid_aa};
use model_file::TrainingData;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{product::Table, shell};

const DRAWS: usize = 2000;
const LOG_SUN_ERG_S: f64 = 33.583;

/// For passive, star-forming and starburst hosts: the range of log of the young stars' share at 1 um.
const YOUNG_SHARES: [[f64; 2]; 3] = [[-3.8, -2.1], [-2.2, -0.6], [-0.7, -0.02]];

/// One stellar population with its dust.
struct Stars {
    /// nu L_nu on the grid, over that at 1 um.
    light: Vec<f64>,
    /// Solar masses for a nu L_nu at 1 um of one solar luminosity.
    mass: f64,
    /// 0 for young stars, 1 for those of a few hundred million years, 2 for old ones.
    age: usize,
    /// Which of the set's three redshifts it is for.
    epoch: String,
    a_v: f64,
}

fn normal(rng: &mut impl Rng, sigma: f64) -> f64 {
    sigma * rng.sample::<f64, _>(StandardNormal)
}

/// The mean of `values` within `half_dex` of a wavelength.
fn mean_near(wavelengths_aa: &[f64], values: &[f64], aa: f64, half_dex: f64) -> f64 {
    let weights = || {
        wavelengths_aa
            .iter()
            .map(|other| (1.0 - (other / aa).log10().abs() / half_dex).max(0.0))
    };
    weights()
        .zip(values)
        .map(|(weight, value)| weight * value)
        .sum::<f64>()
        / weights().sum::<f64>()
}

fn populations(data: &Path) -> Result<Vec<Stars>> {
    let spectra = Table::read(&data.join("templates/stellar_populations.csv"))?;
    let listed = Table::read(&data.join("templates/stellar_populations_parameters.csv"))?;
    let wavelengths_aa = spectra.numbers("wavelength_A")?;
    let (ages, dust) = (listed.numbers("age_gyr")?, listed.numbers("a_v")?);
    let stars = |(row, name): (usize, &String)| {
        let values = spectra.numbers(name)?;
        let at = |aa: f64, half_dex| mean_near(&wavelengths_aa, &values, aa.max(800.0), half_dex);
        let at_1um = at(1e4, 0.04);
        Ok(Stars {
            light: grid_aa().iter().map(|&aa| at(aa, 0.03) / at_1um).collect(),
            mass: 1.0 / at_1um,
            age: [0.05, 0.4].iter().filter(|&&edge| ages[row] > edge).count(),
            epoch: name
                .split_once('_')
                .context("a name lacks its redshift")?
                .1
                .to_owned(),
            a_v: dust[row],
        })
    };
    listed
        .texts("template")?
        .iter()
        .enumerate()
        .map(stars)
        .collect()
}

/// A random sum of the populations of one epoch.
fn galaxy(rng: &mut impl Rng, populations: &[Stars], [least, most]: [f64; 2]) -> Draw {
    let epoch = ["z0.2", "z0.2", "z0.2", "z1.2", "z1.2", "z3.1"][rng.random_range(0..6)];
    let young = 10f64.powf(rng.random_range(least..most));
    let middle = (1.0 - young) * (young.sqrt() * 10f64.powf(normal(rng, 0.5) + 0.1)).min(0.9);
    // Galaxies that form stars are dustier.
    let dust = (young.powf(0.25) * 1.6 * 10f64.powf(normal(rng, 0.55))).min(4.0);
    let (grid, mut mass) = (grid_aa(), 0.0);
    let mut light = vec![1e-7; grid.len()];
    for (age, share) in [young, middle, 1.0 - young - middle]
        .into_iter()
        .enumerate()
    {
        let own = populations
            .iter()
            .filter(|stars| stars.age == age && stars.epoch == epoch);
        let usual = dust * [1.6, 1.0, 0.5][age];
        let weigh = |stars: &Stars| {
            (-((stars.a_v - usual) / (0.35 + 0.5 * usual)).powi(2) / 2.0 + normal(rng, 1.0)).exp()
        };
        let weights: Vec<f64> = own.clone().map(weigh).collect();
        let total: f64 = weights.iter().sum();
        for (stars, weight) in own.zip(weights) {
            light
                .iter_mut()
                .zip(&stars.light)
                .for_each(|(sum, own)| *sum += share * weight / total * own);
            mass += share * weight / total * stars.mass;
        }
    }
    // The populations share one shape of dust emission. Real galaxies differ in its strength and in
    // their warm dust, and a little in their stars.
    let stars_at_2um = mean_near(&grid, &light, 2.2e4, 0.04);
    let starlight = |aa: f64| stars_at_2um * (aa / 2.2e4).powf(-2.45);
    let emitted = (mean_near(&grid, &light, 1.2e5, 0.15) - starlight(1.2e5)).max(0.0);
    let strength = 10f64.powf(0.05 + normal(rng, 0.18));
    let warm = emitted * 10f64.powf(-0.8 + young * 0.8 + normal(rng, 0.4));
    let steepness = 2.3 + normal(rng, 0.4);
    let waves: [f64; 3] = std::array::from_fn(|_| normal(rng, 0.035));
    let shape = |(&aa, &own): (&f64, &f64)| {
        let dust = if aa > 2.8e4 {
            (own - starlight(aa)).max(0.0)
        } else {
            0.0
        };
        let x = (aa / 1e4).log10();
        let wave: f64 = (1..)
            .zip(waves)
            .map(|(n, size)| size * (2.2 * f64::from(n) * x).sin())
            .sum();
        (own + (strength - 1.0) * dust + warm * (aa / 2.4e5).powf(steepness) * (-1.5e4 / aa).exp())
            .log10()
            + wave
    };
    Draw {
        log_luminosities: grid.iter().zip(&light).map(shape).collect(),
        log_mass: mass.log10() - LOG_SUN_ERG_S + normal(rng, 0.08),
    }
}

/// A synchrotron spectrum: a slope and a bend about 1 um.
fn jet(rng: &mut impl Rng) -> Draw {
    let (slope, bend) = (0.1 + normal(rng, 0.35), -0.28 + normal(rng, 0.12));
    let at = |aa: &f64| {
        let x = (aa / 1e4).log10();
        x * (slope + bend * x)
    };
    Draw {
        log_luminosities: grid_aa().iter().map(at).collect(),
        log_mass: 0.0,
    }
}

pub(super) fn run(data: &Path) -> Result<()> {
    let (mut rng, populations) = (ChaCha8Rng::seed_from_u64(0), populations(data)?);
    let mut host = |young| {
        let draws: Vec<_> = (0..DRAWS)
            .map(|_| galaxy(&mut rng, &populations, young))
            .collect();
        Family::fit(&draws, 7, [44.15, 0.55], |aa| {
            // Ultraviolet light and dust features vary in ways that no sum of populations follows.
            let own = match aa {
                ..1200.0 => 0.3,
                ..3000.0 => 0.09,
                ..5e4 => 0.03,
                _ => 0.06,
            };
            [own, 0.045]
        })
    };
    let [passive, forming, bursting] = YOUNG_SHARES.map(&mut host);
    let draws: Vec<_> = (0..DRAWS).map(|_| jet(&mut rng)).collect();
    let jets = Family::fit(&draws, 2, [44.7, 0.9], |_| [0.015, 0.1])?;
    // Read from its file, which an earlier part may just have rewritten.
    let quasars = std::fs::read(shell::root().join("crates/bolometric/data/lbol.model"))?;
    let hosts = [passive?, forming?, bursting?];
    let population = Population::new(Model::from_bytes(&quasars)?.prior(), jets, hosts)?;
    let training = TrainingData {
        description:
            "stellar populations of Conroy et al. 2009, and the quasars of the built-in model"
                .into(),
        rows: populations.len() as u64,
        sha256: model_file::checksum(populations.iter().flat_map(|stars| stars.light.clone())),
    };
    let path = shell::root().join("crates/bolometric/data/population.model");
    Ok(std::fs::write(path, population.to_bytes(training))?)
}
