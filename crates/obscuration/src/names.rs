//! Column names, read as kinds of measurement.

use std::sync::Arc;

use quantities::{XrayName, XrayQuantity};
use xray_model::Instrument;

use crate::{AssumedSpectrum, Detector, Kind, Response};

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
        _ => {}
    }
    let XrayName {
        instrument,
        quantity,
        photon_fluxes,
    } = XrayName::parse(name)?.ok()?;
    if let (None, XrayQuantity::Flux(kev)) = (instrument, quantity) {
        return Some(Kind::Flux {
            detector: None,
            kev,
            assumed: None,
        });
    }
    let detector = match own
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(prefix))
    {
        Some((_, response)) => Detector::Own(Arc::clone(response)),
        None => Detector::Builtin(Instrument::with_prefix(prefix)?),
    };
    Some(match quantity {
        XrayQuantity::Flux(kev) => Kind::Flux {
            detector: Some(detector),
            kev,
            assumed: AssumedSpectrum::usual(prefix),
        },
        XrayQuantity::Rate(kev) => Kind::Rate { detector, kev },
        XrayQuantity::Hardness { soft, hard } => Kind::Hardness {
            detector,
            soft,
            hard,
            photon_fluxes,
        },
    })
}

#[cfg(test)]
mod tests {

    use super::XrayName;
    use crate::Observable;

    #[test]
    fn names_give_bands() {
        let kev = |name| Observable::from_name(name).and_then(|found| found.kev());
        assert_eq!(kev("FLUX_0p5_2"), Some([0.5, 2.0]));
        assert_eq!(kev("erosita_rate_0.2_2.3"), Some([0.2, 2.3]));
        assert_eq!(kev("rosat_rate"), Some([0.11, 2.36]));
        for name in XrayName::short_names() {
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
            "suzaku_rate_3_8",
            "wise_w5",
            "flux",
            "",
        ] {
            assert_eq!(Observable::from_name(name), None, "{name}");
        }
    }
}
