//! How an instrument was set up, as far as files must agree on it.

/// The facts that are compared, each with the values that are told apart. Headers spell them in
/// many ways, so only two known values that differ count as a mismatch.
const FACTS: [(&str, &[&str]); 5] = [
    (
        "INSTRUME",
        &[
            "ACIS", "HRC", "PN", "MOS", "RGS", "XRT", "BAT", "XIS", "HXD", "SIS", "GIS", "PSPC",
            "HRI", "RESOLVE", "XTEND",
        ],
    ),
    ("CHANTYPE", &["PI", "PHA"]),
    ("grating", &["HEG", "MEG", "LEG"]),
    ("order", &["1", "2", "3"]),
    ("FILTER", &["THIN", "MEDIUM", "THICK"]),
];

const MISSIONS: [&str; 10] = [
    "ASCA", "CHANDRA", "EROSITA", "NICER", "NUSTAR", "ROSAT", "SUZAKU", "SWIFT", "XMM", "XRISM",
];

/// The detector, kind of channels, grating, order and filter that a file states.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Setup([Option<&'static str>; 5]);

impl Setup {
    /// From the values of a file's keywords.
    #[cfg(feature = "files")]
    pub(crate) fn new(text: impl Fn(&str) -> Option<String>) -> Self {
        let number = |key: &str| Some(text(key)?.parse::<f64>().ok()?.abs());
        let part =
            number("TG_PART").and_then(|part| FACTS[2].1.get((part as usize).checked_sub(1)?));
        let order = ["TG_M", "RFLORDER", "ORDER"].into_iter().find_map(number);
        let stated = [
            text("INSTRUME"),
            text("CHANTYPE"),
            part.map(|&part| part.to_owned()).or(text("GRATTYPE")),
            order.filter(|&order| order < 4.0).map(|n| n.to_string()),
            text("FILTER"),
        ];
        Self(std::array::from_fn(|fact| {
            known(FACTS[fact].1, stated[fact].as_ref()?)
        }))
    }

    #[cfg(feature = "files")]
    pub(crate) fn channel_type(&self) -> &str {
        self.0[1].unwrap_or("PI")
    }

    /// Without the filter, which changes the effective area alone.
    pub(crate) fn unfiltered(mut self) -> Self {
        self.0[4] = None;
        self
    }
}

fn known(values: &[&'static str], stated: &str) -> Option<&'static str> {
    let stated = stated.to_ascii_uppercase().replace("AXAF", "CHANDRA");
    values.iter().copied().find(|value| stated.contains(value))
}

/// Fails if two files, each given by its `TELESCOP` and its setup, contradict each other.
pub(crate) fn agree(first: (&str, Setup), second: (&str, Setup)) -> Result<(), String> {
    let missions = [first.0, second.0].map(|name| known(&MISSIONS, name));
    let facts = (0..FACTS.len()).map(|fact| (FACTS[fact].0, [first.1.0[fact], second.1.0[fact]]));
    for (fact, values) in [("TELESCOP", missions)].into_iter().chain(facts) {
        if let [Some(one), Some(other)] = values
            && one != other
        {
            return Err(format!(
                "the {fact} is {one} in one and {other} in the other"
            ));
        }
    }
    Ok(())
}
