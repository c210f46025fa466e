//! The named units and their sizes.

use crate::constants::{
    AB_ZERO_POINT_JY, JANSKY_CGS, KEV_ERG, MPC_CM, SOLAR_LUMINOSITY_ERG_S, SOLAR_MASS_G,
};

/// Powers of g, cm, s and degrees. Counts, photons and atoms are pure numbers.
type Dimension = [i32; 4];

const NUMBER: Dimension = [0; 4];
const MASS: Dimension = [1, 0, 0, 0];
const LENGTH: Dimension = [0, 1, 0, 0];
const TIME: Dimension = [0, 0, 1, 0];
const FREQUENCY: Dimension = [0, 0, -1, 0];
const ANGLE: Dimension = [0, 0, 0, 1];
const ENERGY: Dimension = [1, 2, -2, 0];
const POWER: Dimension = [1, 2, -3, 0];
const FLUX_DENSITY: Dimension = [1, 0, -2, 0];

/// A size in base units, with its dimension.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Measure(f64, Dimension);

pub(super) const HOUR: Measure = Measure(3600.0, TIME);
pub(super) const HOUR_ANGLE: Measure = Measure(15.0, ANGLE);
const MAGGY_CGS: f64 = AB_ZERO_POINT_JY * JANSKY_CGS;

impl Measure {
    pub(super) const ONE: Self = Self(1.0, NUMBER);

    pub(super) fn number(value: f64) -> Self {
        Self(value, NUMBER)
    }

    /// This times a power of `other`; `None` once size or dimension is out of all reason.
    pub(super) fn times(self, other: Self, power: i32) -> Option<Self> {
        let size = self.0 * other.0.powi(power);
        let dimension: Dimension = std::array::from_fn(|i| self.1[i] + other.1[i] * power);
        (size.is_normal() && dimension.iter().all(|d| d.abs() < 100))
            .then_some(Self(size, dimension))
    }

    /// The size in units of `standard`, cleared of rounding so that `mW/m2` is exactly 1 in cgs.
    pub(super) fn in_units_of(self, standard: Self) -> Option<f64> {
        let ratio = self.0 / standard.0;
        let rounded: f64 = format!("{ratio:.5e}").parse().ok()?;
        let is_round = (rounded / ratio - 1.0).abs() < 1e-14;
        (self.1 == standard.1).then_some(if is_round { rounded } else { ratio })
    }

    pub(super) fn is_angle(self) -> bool {
        self.1 == ANGLE
    }
}

/// Symbols that take an SI prefix, matched by case.
const PREFIXABLE: [(&str, Measure); 20] = [
    ("g", Measure(1.0, MASS)),
    ("m", Measure(100.0, LENGTH)),
    ("pc", Measure(MPC_CM / 1e6, LENGTH)),
    ("s", Measure(1.0, TIME)),
    ("Hz", Measure(1.0, FREQUENCY)),
    ("rad", Measure(180.0 / std::f64::consts::PI, ANGLE)),
    ("arcsec", Measure(1.0 / 3600.0, ANGLE)),
    ("J", Measure(1e7, ENERGY)),
    ("eV", Measure(KEV_ERG / 1e3, ENERGY)),
    ("W", Measure(1e7, POWER)),
    ("Jy", Measure(JANSKY_CGS, FLUX_DENSITY)),
    ("jy", Measure(JANSKY_CGS, FLUX_DENSITY)),
    ("mgy", Measure(MAGGY_CGS, FLUX_DENSITY)),
    ("ct", Measure::ONE),
    ("count", Measure::ONE),
    ("erg", Measure(1.0, ENERGY)),
    ("deg", Measure(1.0, ANGLE)),
    ("lyr", Measure(9.460_730_472_580_8e17, LENGTH)),
    ("solMass", Measure(SOLAR_MASS_G, MASS)),
    ("solLum", Measure(SOLAR_LUMINOSITY_ERG_S, POWER)),
];

/// Names matched in any case.
const WORDS: [(&str, Measure); 27] = [
    (
        "count counts ct cts cnt cnts c ph photon photons atom atoms",
        Measure::ONE,
    ),
    ("solmass msun msol", Measure(SOLAR_MASS_G, MASS)),
    ("sollum lsun lsol", Measure(SOLAR_LUMINOSITY_ERG_S, POWER)),
    (
        "a aa å ang angstrom angstroms ångström",
        Measure(1e-8, LENGTH),
    ),
    ("micron microns", Measure(1e-4, LENGTH)),
    ("% percent", Measure(0.01, NUMBER)),
    ("au", Measure(1.495_978_707e13, LENGTH)),
    ("mpc", Measure(MPC_CM, LENGTH)),
    ("uas", Measure(1.0 / 3.6e9, ANGLE)),
    ("cm", Measure(1.0, LENGTH)),
    ("meter meters metre metres", Measure(100.0, LENGTH)),
    ("s sec second seconds", Measure(1.0, TIME)),
    ("min", Measure(60.0, TIME)),
    ("h hr hrs hour hours", HOUR),
    ("hourangle", HOUR_ANGLE),
    ("hz", Measure(1.0, FREQUENCY)),
    ("deg degs degree degrees °", Measure(1.0, ANGLE)),
    (
        "rad radian radians",
        Measure(180.0 / std::f64::consts::PI, ANGLE),
    ),
    (
        "arcmin arcmins arcminute arcminutes amin ' ′",
        Measure(1.0 / 60.0, ANGLE),
    ),
    (
        "arcsec arcsecs arcsecond arcseconds asec \" '' ″",
        Measure(1.0 / 3600.0, ANGLE),
    ),
    ("mas", Measure(1.0 / 3.6e6, ANGLE)),
    ("erg ergs", Measure(1.0, ENERGY)),
    ("kev", Measure(KEV_ERG, ENERGY)),
    ("w watt watts", Measure(1e7, POWER)),
    ("jy jansky janskys", Measure(JANSKY_CGS, FLUX_DENSITY)),
    ("maggy maggie maggies", Measure(MAGGY_CGS, FLUX_DENSITY)),
    ("nmgy", Measure(1e-9 * MAGGY_CGS, FLUX_DENSITY)),
];

/// The SI prefixes, each with its power of ten.
const PREFIXES: &str = "nano:-9 micro:-6 milli:-3 kilo:3 mega:6 q:-30 r:-27 y:-24 z:-21 a:-18 f:-15 \
    p:-12 n:-9 u:-6 µ:-6 μ:-6 mu:-6 m:-3 c:-2 d:-1 da:1 h:2 k:3 M:6 G:9 T:12 P:15 E:18 Z:21 Y:24 \
    R:27 Q:30";

fn prefixes() -> impl Iterator<Item = (&'static str, f64)> {
    PREFIXES.split(' ').filter_map(|entry| {
        let (prefix, power) = entry.split_once(':')?;
        Some((prefix, 10f64.powi(power.parse().ok()?)))
    })
}

/// The factor that an SI prefix stands for.
pub(super) fn prefix(name: &str) -> Option<f64> {
    prefixes().find_map(|(prefix, scale)| (prefix == name).then_some(scale))
}

/// The unit that one run of letters names.
pub(super) fn lookup(name: &str) -> Option<Measure> {
    let symbol = |name: &str| {
        PREFIXABLE
            .iter()
            .find(|(known, _)| *known == name)
            .map(|s| s.1)
    };
    let word = |name: &str| {
        let lower = name.to_lowercase();
        WORDS
            .iter()
            .find(|(names, _)| names.split(' ').any(|n| n == lower))
            .map(|w| w.1)
    };
    symbol(name).or_else(|| word(name)).or_else(|| {
        prefixes().find_map(|(prefix, scale)| {
            let rest = name.strip_prefix(prefix)?;
            let is_spelled_out = prefix.len() > 3;
            let base = symbol(rest).or_else(|| word(rest).filter(|_| is_spelled_out))?;
            Some(Measure(scale * base.0, base.1))
        })
    })
}
