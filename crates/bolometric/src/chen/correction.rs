//! Which bolometric correction the `bc` method applies.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{BolometricCorrection, Relations};
use crate::Error;

/// A choice among bolometric corrections. Where it leaves several, a source gets the tightest that its bands cover.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(try_from = "Spelling", into = "String")]
pub struct CorrectionChoice(usize);

#[derive(Debug, PartialEq)]
enum Origin {
    /// All of the model's.
    Model,
    /// The model's at one wavelength.
    ModelAt(f64),
    /// Another paper's, as wavelength and factor.
    Paper(&'static [(f64, f64)]),
}

/// Richards, Runnoe and Krawczyk are as quoted in Table 1 of Chen et al. 2025.
const CHOICES: [(&str, Origin); 9] = [
    ("best", Origin::Model),
    ("1450", Origin::ModelAt(1450.0)),
    ("3000", Origin::ModelAt(3000.0)),
    ("5100", Origin::ModelAt(5100.0)),
    ("10000", Origin::ModelAt(10000.0)),
    ("wu-shen2022", Origin::Paper(&[(3000.0, 5.15)])),
    (
        "richards2006",
        Origin::Paper(&[(3000.0, 5.62), (5100.0, 10.3)]),
    ),
    (
        "runnoe2012",
        Origin::Paper(&[(1450.0, 4.2), (3000.0, 5.2), (5100.0, 8.1)]),
    ),
    (
        "krawczyk2013",
        Origin::Paper(&[(2500.0, 2.75), (5100.0, 4.33)]),
    ),
];

impl CorrectionChoice {
    /// Whether it is another paper's correction, which has that paper's range and treatment of the host.
    pub fn is_another_papers(self) -> bool {
        matches!(CHOICES[self.0].1, Origin::Paper(_))
    }

    /// The corrections chosen. Another paper's get the scatter that Chen et al. found at the nearest wavelength.
    pub fn among(self, model: &[BolometricCorrection]) -> Vec<BolometricCorrection> {
        let borrowed = |&(wavelength_aa, factor): &(f64, f64)| {
            let distance =
                |other: &BolometricCorrection| (other.wavelength_aa - wavelength_aa).abs();
            let nearest = Relations::published()
                .corrections
                .into_iter()
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            Some(BolometricCorrection {
                wavelength_aa,
                factor,
                spread: factor * nearest.sigma_f,
                sigma_f: nearest.sigma_f,
            })
        };
        match CHOICES[self.0].1 {
            Origin::Model => model.to_vec(),
            Origin::ModelAt(wavelength) => model
                .iter()
                .filter(|correction| correction.wavelength_aa == wavelength)
                .copied()
                .collect(),
            Origin::Paper(factors) => factors.iter().filter_map(borrowed).collect(),
        }
    }

    pub(crate) fn names() -> String {
        CHOICES.map(|(name, _)| name).join(", ")
    }
}

impl FromStr for CorrectionChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' ', '&'], "");
        let wanted = match plain(text).trim_end_matches('a') {
            "5.15" => "wushen2022".to_owned(),
            other => other.to_owned(),
        };
        let index = CHOICES.iter().position(|(name, _)| plain(name) == wanted);
        index
            .map(Self)
            .ok_or_else(|| Error::UnknownCorrection(text.into()))
    }
}

impl fmt::Display for CorrectionChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(CHOICES[self.0].0)
    }
}

/// A configuration file may give a wavelength without quotes.
#[derive(Deserialize)]
#[serde(untagged)]
enum Spelling {
    Number(f64),
    Text(String),
}

impl TryFrom<Spelling> for CorrectionChoice {
    type Error = Error;

    fn try_from(spelling: Spelling) -> Result<Self, Error> {
        match spelling {
            Spelling::Number(number) => number.to_string().parse(),
            Spelling::Text(text) => text.parse(),
        }
    }
}

impl From<CorrectionChoice> for String {
    fn from(choice: CorrectionChoice) -> Self {
        choice.to_string()
    }
}
