//! The names of X-ray columns, such as `flux_2_10`, `xmm_rate_0p5_2` and `xrt_hr1`.

/// Catalogues' own names, spelt out.
const SHORT_NAMES: [(&str, &str); 13] = [
    ("xrt_rate", "rate_0p3_10"),
    ("xrt_hr1", "hr_0p3_1_2"),
    ("xrt_hr2", "hr_1_2_10"),
    ("rosat_rate", "rate_0p11_2p36"),
    ("rosat_hr1", "hr_0p11_0p42_0p52_2p02"),
    ("rosat_hr2", "hr_0p52_0p91_2p02"),
    ("chandra_hr_ms", "hr_0p5_1p2_2"),
    ("chandra_hr_hm", "hr_1p2_2_7"),
    ("chandra_hr_hs", "hr_0p5_1p2_2_7"),
    ("xmm_hr1", "hr_0p2_0p5_1"),
    ("xmm_hr2", "hr_0p5_1_2"),
    ("xmm_hr3", "hr_1_2_4p5"),
    ("xmm_hr4", "hr_2_4p5_12"),
];

/// What an X-ray column measures. Each band is its two edges in keV, as observed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum XrayQuantity {
    /// A flux in erg/s/cm^2.
    Flux([f64; 2]),
    /// A rate in count/s.
    Rate([f64; 2]),
    /// (hard − soft) / (hard + soft).
    Hardness {
        /// The softer band.
        soft: [f64; 2],
        /// The harder band.
        hard: [f64; 2],
    },
}

/// An X-ray column's name, taken apart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct XrayName<'a> {
    /// The first word, which only a flux may lack.
    pub instrument: Option<&'a str>,
    /// What is measured.
    pub quantity: XrayQuantity,
    /// Whether a hardness ratio is of photon fluxes, as in the Chandra Source Catalog.
    pub photon_fluxes: bool,
}

/// Why a name of an X-ray column's form does not say what the column measures.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum UnclearName {
    /// An energy starts with a zero and has no point.
    #[error("`{0}` may or may not mean 0.{digits} keV", digits = &.0[1..])]
    Energy(String),
    /// It gives no bands, or their edges do not rise.
    #[error("its name must give its bands' edges in rising keV, as in {0}")]
    Bands(String),
}

impl<'a> XrayName<'a> {
    /// Reads a name in lower case. It is `None` if the name is not of an X-ray column at all.
    pub fn parse(name: &'a str) -> Option<Result<Self, UnclearName>> {
        let (instrument, rest) = match name.split_once('_')? {
            // VizieR's `e_HR1`, `b_HR1` and `l_HR1` are the error, a bound and a flag of another column.
            ("e" | "b" | "l", _) => return None,
            ("flux", _) => (None, name),
            (instrument, rest) => (Some(instrument), rest),
        };
        let spelt_out = SHORT_NAMES.iter().find(|short| short.0 == name);
        let words: Vec<_> = spelt_out.map_or(rest, |short| short.1).split('_').collect();
        let unclear = |example: &str| {
            let example = instrument.into_iter().chain([example]).collect::<Vec<_>>();
            Some(Err(UnclearName::Bands(example.join("_"))))
        };
        let (word, energies) = match words[..] {
            ["rate"] => return unclear("rate_0p5_2"),
            ["hr" | "hr1" | "hr2" | "hr3" | "hr4"] | ["hr", "ms" | "hm" | "hs"] => {
                return unclear("hr_0p5_1_2");
            }
            _ => words.split_first()?,
        };
        let edges: Vec<f64> = energies
            .iter()
            .map(|word| kev(word))
            .collect::<Option<_>>()?;
        let (quantity, example) = match (*word, &edges[..]) {
            ("flux", &[lo, hi]) => (XrayQuantity::Flux([lo, hi]), "flux_0p5_2"),
            ("rate", &[lo, hi]) => (XrayQuantity::Rate([lo, hi]), "rate_0p5_2"),
            ("hr", &[a, b, d]) => (
                XrayQuantity::Hardness {
                    soft: [a, b],
                    hard: [b, d],
                },
                "hr_0p5_1_2",
            ),
            ("hr", &[a, b, c, d]) => (
                XrayQuantity::Hardness {
                    soft: [a, b],
                    hard: [c, d],
                },
                "hr_0p5_1_2_7",
            ),
            _ => return None,
        };
        let lacks_point =
            |word: &&&str| word.len() > 1 && word.starts_with('0') && !word.contains(['p', '.']);
        if let Some(word) = energies.iter().find(lacks_point) {
            return Some(Err(UnclearName::Energy(word.to_string())));
        }
        if !edges.is_sorted_by(|a, b| a < b) {
            return unclear(example);
        }
        let photon_fluxes = instrument == Some("chandra") && spelt_out.is_some();
        Some(Ok(Self {
            instrument,
            quantity,
            photon_fluxes,
        }))
    }

    /// The names that stand for a catalogue's own bands, such as `xrt_hr1`.
    pub fn short_names() -> [&'static str; SHORT_NAMES.len()] {
        SHORT_NAMES.map(|short| short.0)
    }
}

/// An energy such as `0p5` or `0.5`.
fn kev(word: &str) -> Option<f64> {
    let is_plain = word
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b"p.".contains(&byte));
    word.replace('p', ".").parse().ok().filter(|_| is_plain)
}
