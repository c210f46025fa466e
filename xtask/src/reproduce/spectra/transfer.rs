//! The Monte Carlo behind the torus table, against conservation and XSPEC's models.

use xray_model::{
    Absorber, EnergyGrid, Spectrum,
    torus::layout::{ENTRY, IRON_LINES_KEV, continuum_bins},
};

use super::reference::worst;
use crate::{
    monte_carlo::{Cloud, Shape, without_hydrogen_and_helium},
    reproduce::{Finding, Origin, Study},
};

/// For each of the table's bins over 2-100 keV: its index, then as multiples of a power law of
/// index 1.9, `pexrav`'s reflection (cut-off 300 keV) at cos i = 0.45 and 0.85, and `plcabs` for
/// each of `SPHERES`. They were computed with XSPEC's model library (Arnaud 1996; HEASoft 6.35.1).
const XSPEC: &str = include_str!("xspec_transfer.csv");
/// Columns, each with the energy up to which `plcabs` holds: it leaves out the electrons' recoil
/// (Yaqoob 1997), which matters only in thick gas.
const SPHERES: [(f64, f64); 3] = [(1e23, 100.0), (5e23, 15.0), (1e24, 15.0)];
/// Where less than this gets through, a comparison would test the cross-sections and little else.
const OPAQUE: f64 = 0.02;

fn xspec(column: usize) -> impl Iterator<Item = (usize, f64)> {
    XSPEC.lines().skip(1).map(move |line| {
        let cell = |index| {
            line.split(',')
                .nth(index)
                .and_then(|cell| cell.parse::<f64>().ok())
        };
        let [bin, value] = [0, column].map(|index| cell(index).expect("the table is whole"));
        (bin as usize, value)
    })
}

/// Iron Kα's equivalent width in keV against the reflected continuum.
fn line_width_kev(entry: &[f64; ENTRY]) -> f64 {
    let bins = continuum_bins();
    let k_alpha: f64 = entry[bins.bins_kev().len()..][..3].iter().sum();
    k_alpha / entry[bins.covering(IRON_LINES_KEV[0], f64::INFINITY).start]
}

/// The share of a power law that crosses a column unscattered, within a bin.
fn unscattered(nh: f64, [lo, hi]: [f64; 2]) -> f64 {
    let fine = EnergyGrid::logarithmic(lo, hi, 20);
    let [through, all] = [nh, 0.0].map(|nh| {
        let source = Spectrum {
            nh,
            absorber: Absorber::Mm83,
            compton_losses: true,
            ..Spectrum::power_law(1.9)
        };
        source.photons_on(&fine).iter().sum::<f64>()
    });
    through / all
}

pub(super) fn run(study: &mut Study) {
    let mut record = |what: &str, values: Vec<f64>, allowed| {
        let count = values.len();
        study.record(
            Finding::new(what.to_owned(), worst(values), count, Origin::Simulated)
                .decimals(4)
                .expect(allowed),
        );
    };
    let torus = Cloud::cold(Shape::Torus(0.6), 3e24).shine(3000, &[0.0, 1.0]);
    let lost = torus.accounted.iter().map(|share| share - 1.0).collect();
    record(
        "Monte Carlo: worst share of photons lost or gained",
        lost,
        0.0..=0.005,
    );

    // Each of XSPEC's models is met with its own opacity.
    let slab = Cloud {
        absorption_cm2: without_hydrogen_and_helium,
        ..Cloud::cold(Shape::Slab, 1e27)
    };
    let slab = slab.shine(20_000, &[0.35, 0.55, 0.75, 0.95]);
    let mut differences = Vec::new();
    for (view, column) in [(0, 1), (2, 2)] {
        let ours = slab.entry(view, 1.9, 300.0);
        differences.extend(xspec(column).map(|(bin, theirs)| ours[bin] / theirs - 1.0));
    }
    record(
        "A slab against pexrav, 2-100 keV: worst relative difference",
        differences,
        0.0..=0.1,
    );
    let width = line_width_kev(&slab.entry(0, 1.9, 300.0));
    record(
        "Iron Kα on the slab's reflection: equivalent width in keV",
        vec![width],
        0.8..=2.0,
    );

    let mut differences = Vec::new();
    for ((nh, valid_kev), column) in SPHERES.into_iter().zip(3..) {
        let sphere = Cloud {
            absorption_cm2: |kev| Absorber::Mm83.cross_section_cm2(kev),
            ..Cloud::cold(Shape::Torus(1.0), nh)
        };
        let scattered = sphere.shine(3000, &[0.0, 1.0]).entry(0, 1.9, f64::INFINITY);
        for (bin, theirs) in xspec(column) {
            let kev = continuum_bins().bins_kev()[bin];
            if kev[0] < valid_kev && theirs > OPAQUE {
                differences.push((scattered[bin] + unscattered(nh, kev)) / theirs - 1.0);
            }
        }
    }
    record(
        "Spheres against plcabs where it holds: worst relative difference",
        differences,
        0.0..=0.1,
    );
}
