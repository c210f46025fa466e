//! Column names, read as kinds of measurement.

use std::sync::Arc;

use crate::{AssumedSpectrum, Detector, Kind, Response};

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

/// What a name in lower case stands for.
pub(crate) fn parse(name: &str, own: &[(String, Arc<dyn Response>)]) -> Option<Kind> {
    let (prefix, rest) = name.split_once('_')?;
    match (prefix, rest) {
        ("bat", "photon_index") => return Some(Kind::BatPhotonIndex),
        ("wise", _) => {
            return ["w1", "w2", "w3", "w4"]
                .iter()
                .position(|&band| band == rest)
                .map(Kind::Wise);
        }
        ("flux", _) => {
            let kev = edges(rest)?.try_into().ok()?;
            return Some(Kind::Flux {
                detector: None,
                kev,
                assumed: None,
            });
        }
        _ => {}
    }
    let detector = match own
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(prefix))
    {
        Some((_, response)) => Detector::Own(Arc::clone(response)),
        None => Detector::Builtin(Detector::PREFIXES.iter().find(|known| known.0 == prefix)?.1),
    };
    let spelt_out = SHORT_NAMES
        .iter()
        .find(|short| short.0 == name)
        .map(|short| short.1);
    let photon_fluxes = prefix == "chandra" && spelt_out.is_some();
    let (quantity, energies) = spelt_out.unwrap_or(rest).split_once('_')?;
    let (soft, hard) = match (quantity, edges(energies)?.as_slice()) {
        ("flux", &[lo, hi]) => {
            let assumed = AssumedSpectrum::usual(prefix);
            return Some(Kind::Flux {
                detector: Some(detector),
                kev: [lo, hi],
                assumed,
            });
        }
        ("rate", &[lo, hi]) => {
            return Some(Kind::Rate {
                detector,
                kev: [lo, hi],
            });
        }
        ("hr", &[a, b, c]) => ([a, b], [b, c]),
        ("hr", &[a, b, c, d]) => ([a, b], [c, d]),
        _ => return None,
    };
    Some(Kind::Hardness {
        detector,
        soft,
        hard,
        photon_fluxes,
    })
}

/// Rising energies, from text such as `0p5_2`.
fn edges(text: &str) -> Option<Vec<f64>> {
    let number = |word: &str| {
        let plain = word
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"p.".contains(&byte));
        word.replace('p', ".").parse().ok().filter(|_| plain)
    };
    let edges: Vec<f64> = text.split('_').map(number).collect::<Option<_>>()?;
    edges.is_sorted_by(|a, b| a < b).then_some(edges)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Observable;

    #[test]
    fn names_give_bands() {
        let kev = |name| Observable::from_name(name).and_then(|found| found.kev());
        assert_eq!(kev("FLUX_0p5_2"), Some([0.5, 2.0]));
        assert_eq!(kev("erosita_rate_0.2_2.3"), Some([0.2, 2.3]));
        assert_eq!(kev("rosat_rate"), Some([0.11, 2.36]));
        for (name, _) in SHORT_NAMES {
            assert!(
                Observable::from_name(name).unwrap().bands().is_ok(),
                "{name}"
            );
        }
    }

    #[test]
    fn errors_limits_and_intrinsic_fluxes_are_not_observables() {
        for name in [
            "flux_2_10_err",
            "flux_2_10_intrinsic",
            "flux_10_2",
            "flux_2_inf",
            "xrt_hr1_limit",
            "nustar_rate_3_8",
            "wise_w5",
            "flux",
            "",
        ] {
            assert_eq!(Observable::from_name(name), None, "{name}");
        }
    }
}
