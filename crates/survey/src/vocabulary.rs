//! Our column names, and the values that each can hold.

use std::ops::RangeInclusive;

use quantities::{Kind as Dimension, XrayName, XrayQuantity};

/// How a band's brightness is written: the suffix of its column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    /// `_ab`: AB magnitudes.
    Ab,
    /// `_vega`: Vega magnitudes.
    Vega,
    /// `_mag`: magnitudes in the survey's own system.
    Mag,
    /// `_jy`: jansky.
    Jy,
    /// `_mjy`: millijansky.
    MilliJy,
    /// `_ujy`: microjansky.
    MicroJy,
    /// `_njy`: nanojansky.
    NanoJy,
    /// `_nmgy`: nanomaggies.
    Nanomaggy,
}

impl System {
    pub(crate) const SUFFIXES: [(&str, Self); 8] = [
        ("ab", Self::Ab),
        ("vega", Self::Vega),
        ("mag", Self::Mag),
        ("jy", Self::Jy),
        ("mjy", Self::MilliJy),
        ("ujy", Self::MicroJy),
        ("njy", Self::NanoJy),
        ("nmgy", Self::Nanomaggy),
    ];

    /// The end of a column's name, without its underscore.
    pub fn suffix(self) -> &'static str {
        Self::SUFFIXES
            .iter()
            .find(|(_, system)| *system == self)
            .map_or("", |(suffix, _)| suffix)
    }

    /// The size of the unit in jansky, or `None` for a magnitude.
    pub(crate) fn jansky(self) -> Option<f64> {
        match self {
            Self::Ab | Self::Vega | Self::Mag => None,
            Self::Jy => Some(1.0),
            Self::MilliJy => Some(1e-3),
            Self::MicroJy => Some(1e-6),
            Self::NanoJy => Some(1e-9),
            Self::Nanomaggy => Some(quantities::constants::AB_ZERO_POINT_JY * 1e-9),
        }
    }
}

/// What a column holds, in the unit in which it is handed on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// `id` and `name`.
    Label,
    /// Right ascension in degrees.
    Ra,
    /// Declination in degrees.
    Dec,
    /// `pos_err`: the one-sigma error of each coordinate, in arcsec.
    PositionError,
    /// A redshift.
    Redshift,
    /// A luminosity distance in Mpc.
    Distance,
    /// E(B-V) on the scale of Schlegel et al. 1998.
    Reddening,
    /// A column density in cm^-2.
    ColumnDensity,
    /// A band's brightness; the system is `None` until a suffix or a unit gives it.
    Band(Option<System>),
    /// An X-ray flux in erg/s/cm^2.
    EnergyFlux,
    /// A count rate in count/s.
    CountRate,
    /// A hardness ratio.
    Hardness,
    /// An X-ray quantity whose name does not say which. Asking for it is an error.
    UnclearXray,
    /// A photon index or a spectral slope.
    Slope,
    /// log10 of a luminosity in erg/s.
    LogLuminosity,
    /// log10 of a mass in solar masses.
    LogMass,
    /// A rest-frame equivalent width in Angstrom.
    EquivalentWidth,
    /// A line's width or a velocity dispersion, in km/s.
    Speed,
    /// A share from 0 to 1.
    Fraction,
    /// Any other number.
    Plain,
}

/// Names that stand alone.
pub(crate) const NAMES: [(&str, Kind); 24] = [
    ("id", Kind::Label),
    ("name", Kind::Label),
    ("ra", Kind::Ra),
    ("dec", Kind::Dec),
    ("pos_err", Kind::PositionError),
    ("redshift", Kind::Redshift),
    ("distance_mpc", Kind::Distance),
    ("ebv", Kind::Reddening),
    ("nh_gal", Kind::ColumnDensity),
    ("log_l2kev", Kind::LogLuminosity),
    ("log_mbh", Kind::LogMass),
    ("mgii_ew", Kind::EquivalentWidth),
    ("halpha_fwhm", Kind::Speed),
    ("hbeta_fwhm", Kind::Speed),
    ("mgii_fwhm", Kind::Speed),
    ("civ_fwhm", Kind::Speed),
    ("sigma_star", Kind::Speed),
    ("log_lhalpha", Kind::LogLuminosity),
    ("log_l5100_cont", Kind::LogLuminosity),
    ("log_l3000_cont", Kind::LogLuminosity),
    ("log_l1350_cont", Kind::LogLuminosity),
    ("alpha_nu", Kind::Slope),
    ("host_fraction", Kind::Fraction),
    ("bat_photon_index", Kind::Slope),
];

/// Which part of a measurement a name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Value,
    Error,
    Ivar,
    Limit,
}

/// One of our names, taken apart: `sdss_u_ab_err` is the error of stem `sdss_u`, in AB.
#[derive(Debug, Clone)]
pub(crate) struct Meaning {
    pub(crate) stem: String,
    pub(crate) kind: Kind,
    pub(crate) part: Part,
    /// Whether it is a flux's logarithm, as in `log_flux_2_10`.
    pub(crate) log: bool,
}

impl Meaning {
    /// What `key` (see [`spelling::name_key`]) means, if it is one of our names.
    pub(crate) fn of(key: &str, own_bands: &[String]) -> Option<Self> {
        // VizieR's prefixes come first, or they would pass for the name of an instrument.
        const PARTS: [(&str, &str, Part); 8] = [
            ("e_", "", Part::Error),
            ("l_", "", Part::Limit),
            ("", "", Part::Value),
            ("", "_err", Part::Error),
            ("", "_error", Part::Error),
            ("", "_ivar", Part::Ivar),
            ("", "_limit", Part::Limit),
            ("", "_ul", Part::Limit),
        ];
        PARTS.iter().find_map(|&(prefix, suffix, part)| {
            let name = key.strip_prefix(prefix)?.strip_suffix(suffix)?;
            let of_flux = name
                .strip_prefix("log_")
                .and_then(|name| stem_and_kind(name, own_bands));
            let of_flux = of_flux.filter(|(_, kind)| kind.is_flux());
            let log = of_flux.is_some();
            let (stem, kind) = of_flux.or_else(|| stem_and_kind(name, own_bands))?;
            Some(Self {
                stem,
                kind,
                part,
                log,
            })
        })
    }
}

fn stem_and_kind(name: &str, own_bands: &[String]) -> Option<(String, Kind)> {
    if let Some(&(_, kind)) = NAMES.iter().find(|(known, _)| *known == name) {
        return Some((name.to_owned(), kind));
    }
    let is_band = |stem: &str| {
        own_bands.iter().any(|own| own == stem) || sed::Band::names().any(|band| band == stem)
    };
    if is_band(name) {
        return Some((name.to_owned(), Kind::Band(None)));
    }
    let (stem, suffix) = name.rsplit_once('_')?;
    if is_band(stem) {
        let system = System::SUFFIXES
            .iter()
            .find(|(known, _)| *known == suffix)
            .map(|&(_, system)| system);
        return (system.is_some() || suffix == "flux")
            .then(|| (stem.to_owned(), Kind::Band(system)));
    }
    let kind = match XrayName::parse(name)?.map(|name| name.quantity) {
        Ok(XrayQuantity::Flux(_)) => Kind::EnergyFlux,
        Ok(XrayQuantity::Rate(_)) => Kind::CountRate,
        Ok(XrayQuantity::Hardness { .. }) => Kind::Hardness,
        Err(_) => Kind::UnclearXray,
    };
    Some((name.replace('.', "p"), kind))
}

impl Kind {
    /// What a unit in the file must measure, and the size of our unit in that dimension's base.
    pub(crate) fn dimension(self) -> Option<(Dimension, f64)> {
        Some(match self {
            Self::Ra | Self::Dec => (Dimension::Angle, 1.0),
            Self::PositionError => (Dimension::Angle, 1.0 / 3600.0),
            Self::ColumnDensity => (Dimension::ColumnDensity, 1.0),
            Self::Band(system) => (Dimension::FluxDensity, system?.jansky()?),
            Self::EnergyFlux => (Dimension::EnergyFlux, 1.0),
            Self::CountRate => (Dimension::CountRate, 1.0),
            Self::LogLuminosity => (Dimension::Luminosity, 1.0),
            Self::LogMass => (Dimension::Mass, 1.0),
            Self::Distance => (Dimension::Distance, 1.0),
            Self::EquivalentWidth => (Dimension::Wavelength, 1.0),
            Self::Speed => (Dimension::Speed, 1.0),
            Self::Fraction => (Dimension::Number, 1.0),
            _ => return None,
        })
    }

    /// Whether the value is a flux or a rate, which noise can make zero or negative.
    pub(crate) fn is_flux(self) -> bool {
        matches!(self, Self::EnergyFlux | Self::CountRate)
            || matches!(self, Self::Band(Some(system)) if system.jansky().is_some())
    }

    pub(crate) fn is_magnitude(self) -> bool {
        self == Self::Reddening || (matches!(self, Self::Band(_)) && !self.is_flux())
    }

    /// Whether the value says how bright a source is, and so may be an upper limit.
    pub(crate) fn is_brightness(self) -> bool {
        self.is_flux() || matches!(self, Self::Band(_) | Self::LogLuminosity)
    }

    pub(crate) fn is_logarithm(self) -> bool {
        matches!(self, Self::LogLuminosity | Self::LogMass)
    }

    /// What the column is, in words, and the values that any real source has.
    pub(crate) fn plausible(self) -> (&'static str, RangeInclusive<f64>) {
        match self {
            Self::Label | Self::Plain | Self::UnclearXray => ("a number", f64::MIN..=f64::MAX),
            Self::Ra => ("a right ascension in degrees", quantities::RA_RANGE_DEG),
            Self::Dec => ("a declination in degrees", -90.0..=90.0),
            Self::PositionError => ("a position error in arcsec", 0.0..=36_000.0),
            Self::Redshift => ("a redshift", -0.02..=sed::MAX_REDSHIFT),
            Self::Distance => ("a luminosity distance in Mpc", 0.01..=3e5),
            Self::Reddening => ("an E(B-V)", -0.05..=10.0),
            Self::ColumnDensity => ("a column density in cm^-2", 1e17..=1e25),
            Self::Band(system) => match system.and_then(System::jansky) {
                Some(jansky) => ("a flux density", -1e5 / jansky..=1e5 / jansky),
                None => ("a magnitude", -5.0..=40.0),
            },
            Self::EnergyFlux => ("a flux in erg/s/cm^2", -1e-6..=1e-6),
            Self::CountRate => ("a count rate", -1e6..=1e6),
            Self::Hardness => ("a hardness ratio", -2.0..=2.0),
            Self::Slope => ("a spectral slope", -10.0..=10.0),
            Self::LogLuminosity => ("log10 of a luminosity in erg/s", 36.0..=50.0),
            Self::LogMass => ("log10 of a mass in solar masses", 3.0..=12.5),
            Self::EquivalentWidth => ("an equivalent width in Angstrom", 0.0..=1e5),
            Self::Speed => ("a width in km/s", 5.0..=1e5),
            Self::Fraction => ("a fraction from 0 to 1", 0.0..=1.0),
        }
    }
}
