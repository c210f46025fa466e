//! One photon's way through cold gas: photoabsorption, Klein-Nishina scattering on free
//! electrons at rest, and iron's K fluorescence.
//!
//! A photon has a weight. On every flight the part of it that would escape does so, and the rest
//! is made to interact, so that thin and opaque gas alike give many samples.

use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use xray_model::{
    Absorber, ELECTRON_KEV, compton_cross_section_cm2,
    torus::layout::{IRON_EDGE_KEV, IRON_LINES_KEV},
};

use super::{Cloud, shapes::turned};

/// The share of iron's K vacancies that give a photon (Krause 1979), and Kβ's share of those.
const YIELD: f64 = 0.34;
const K_BETA_SHARE: f64 = 17.0 / 167.0;
/// After three interactions, a photon this much lighter than after its first is ended by lot.
const FAINT: f64 = 0.05;

/// Part of a photon that leaves the gas after at least one interaction.
pub(super) struct Escape {
    pub(super) kev: f64,
    pub(super) cos_inclination: f64,
    pub(super) weight: f64,
    pub(super) fluorescent: bool,
}

/// A K shell's cross-section well above its edge, in the form of Verner & Yakovlev (1995).
fn k_shell_cm2(kev: f64, [scale_kev, megabarns, turn, power]: [f64; 4]) -> f64 {
    let y = kev / scale_kev;
    let ln_shape = (0.5 * power - 5.5) * y.ln() - power * (1.0 + (y / turn).sqrt()).ln();
    1e-18 * megabarns * (y - 1.0).powi(2) * ln_shape.exp()
}

/// That of iron per hydrogen atom, at the abundance of Anders & Grevesse (1989).
fn iron_k_cm2(kev: f64) -> f64 {
    if kev < IRON_EDGE_KEV {
        return 0.0;
    }
    4.68e-5 * k_shell_cm2(kev, [0.8044, 20.55, 36.33, 2.118])
}

/// The cross-section of gas whose hydrogen and helium are ionised, as `pexrav` takes it to be.
/// Their fits are those of Verner et al. (1996).
pub(crate) fn without_hydrogen_and_helium(kev: f64) -> f64 {
    let hydrogen = k_shell_cm2(kev, [4.298e-4, 5.475e4, 32.88, 2.963]);
    let helium = 0.0977 * k_shell_cm2(kev, [0.01361, 949.2, 1.469, 3.188]);
    Absorber::Phabs.cross_section_cm2(kev) - hydrogen - helium
}

/// The cosine of a scattering angle, and the share of its energy that the photon keeps.
fn scatter(kev: f64, random: &mut Xoshiro256PlusPlus) -> (f64, f64) {
    loop {
        let cos = 2.0 * random.random::<f64>() - 1.0;
        let kept = 1.0 / (1.0 + kev / ELECTRON_KEV * (1.0 - cos));
        if 2.0 * random.random::<f64>() < kept * kept * (kept + 1.0 / kept - 1.0 + cos * cos) {
            return (cos, kept);
        }
    }
}

/// Follows a photon of unit weight that is launched into the gas. Returns the weights that pass
/// straight through and that are destroyed.
///
/// Photons of one `path` number meet the same random numbers, flight by flight, whatever their
/// energy and cloud. The noise is then alike in neighbouring bins, and spectra come out smooth.
pub(super) fn follow(
    cloud: Cloud,
    mut kev: f64,
    (path, launch): (u64, f64),
    mut escape: impl FnMut(Escape),
) -> [f64; 2] {
    let (mut at, mut along) = ([0.0; 3], cloud.shape.launch(launch));
    let (mut weight, mut faint, mut fluorescent) = (1.0, 0.0, false);
    let (mut direct, mut destroyed) = (0.0, 0.0);
    for flight in 0.. {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(path << 20 | flight);
        let [depth, fate, azimuth, lot]: [f64; 4] = std::array::from_fn(|_| random.random());
        let scattering = compton_cross_section_cm2(kev);
        let total = scattering + (cloud.absorption_cm2)(kev);
        let (first, [resumes, ends]) = cloud.shape.stretches(at, along);
        let escaping = (-cloud.nh * total * (first + ends - resumes)).exp();
        if flight == 0 {
            direct = escaping;
        } else {
            escape(Escape {
                kev,
                cos_inclination: along[2].abs(),
                weight: weight * escaping,
                fluorescent,
            });
        }
        weight *= 1.0 - escaping;

        let in_gas = -(1.0 - depth * (1.0 - escaping)).ln() / (cloud.nh * total);
        let distance = in_gas + if in_gas > first { resumes - first } else { 0.0 };
        at = std::array::from_fn(|axis| at[axis] + distance * along[axis]);
        let fluorescence = YIELD * iron_k_cm2(kev);
        let surviving = scattering + fluorescence;
        destroyed += weight * (1.0 - surviving / total);
        weight *= surviving / total;
        if flight == 0 {
            faint = FAINT * weight;
        } else if flight >= 3 && weight <= faint {
            if lot * 2.0 * faint >= weight {
                break;
            }
            weight = 2.0 * faint;
        }

        let cos = if fate * surviving < fluorescence {
            kev = IRON_LINES_KEV[usize::from(fate * surviving < K_BETA_SHARE * fluorescence)];
            fluorescent = true;
            random.random_range(-1.0..1.0)
        } else {
            let (cos, kept) = scatter(kev, &mut random);
            kev *= kept;
            cos
        };
        let (sin_phi, cos_phi) = (TAU * azimuth).sin_cos();
        along = turned(along, cos, [cos_phi, sin_phi]);
    }
    [direct, destroyed]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn irons_k_shell_is_the_jump_in_the_cross_section() {
        let [below, above] =
            [-0.01, 0.01].map(|step| Absorber::Phabs.cross_section_cm2(IRON_EDGE_KEV + step));
        assert!((iron_k_cm2(IRON_EDGE_KEV) / (above - below) - 1.0).abs() < 0.03);
    }
}
