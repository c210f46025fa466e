//! The infrared files of Chen et al. 2025.

use sed::{FluxUnit, Photometry};

use super::{
    cases::Case::*,
    chen::Quasar,
    files::{Files, Table},
};

/// The WFCAM and VISTA archives' mark for a missing number.
const UNFILLED: f64 = -9.999_995e8;

/// A survey's file, and each of its bands with the prefix of that band's columns.
type Survey = (&'static str, &'static [(&'static str, &'static str)]);

const LAS: Survey = (
    "ukidss_las.fits",
    &[
        ("ukidss_y", "y"),
        ("ukidss_j", "j_1"),
        ("ukidss_h", "h"),
        ("ukidss_k", "k"),
    ],
);
const GCS: Survey = (
    "ukidss_gcs.fits",
    &[
        ("ukidss_y", "y"),
        ("ukidss_j", "j"),
        ("ukidss_h", "h"),
        ("ukidss_k", "k_1"),
    ],
);
const UHS: Survey = ("uhs.fits", &[("ukidss_j", "j"), ("ukidss_k", "k")]);
const VHS: Survey = (
    "vhs.fits",
    &[
        ("vista_y", "y"),
        ("vista_j", "j"),
        ("vista_h", "h"),
        ("vista_ks", "ks"),
    ],
);

pub(super) fn near(quasar: &Quasar, files: &mut Files) {
    let case = quasar.case;
    let mut detection = |(file, bands): Survey, arcsec: f64, factor: f64, secondary: bool| {
        let frame_set = 1 + quasar.number as i64;
        let table = files.table(file).pair(["ra", "dec"], quasar.seen(arcsec));
        table.integer("frameSetID", frame_set).integer(
            "priOrSec",
            if secondary {
                frame_set + 1
            } else {
                case.pick(&[NearerSecondaryDetection], frame_set, 0)
            },
        );
        for (index, &(band, prefix)) in bands.iter().enumerate() {
            let flux = quasar.flux(
                band,
                (case == OneNearInfraredBand && index == 2).then_some(4.5),
            );
            let listed = quasar.listed(
                band,
                Photometry::new(factor * flux.flux_jy, flux.error_jy),
                FluxUnit::Vega,
            );
            let unseen = case == OneNearInfraredBand && index < 2;
            let flagged = secondary
                || (case == NearInfraredFlagged && index > 0)
                || (case == OneNearInfraredBandFlagged && index == 0);
            table
                .pair(
                    [
                        &format!("{prefix}AperMag3"),
                        &format!("{prefix}AperMag3Err"),
                    ],
                    if unseen { (UNFILLED, UNFILLED) } else { listed },
                )
                .integer(&format!("{prefix}ErrBits"), i64::from(flagged))
                .integer(&format!("{prefix}ppErrBits"), 0);
        }
    };
    match case {
        OnlyInGcs => detection(GCS, 0.2, 1.0, false),
        OnlyInVhs => detection(VHS, 0.2, 1.0, false),
        TwoNearInfraredSurveys => [(LAS, 1.05), (UHS, 0.95)]
            .into_iter()
            .for_each(|(survey, factor)| detection(survey, 0.2, factor, false)),
        _ => detection(LAS, case.pick(&[NearInfraredTooFar], 1.1, 0.2), 1.0, false),
    }
    detection(
        LAS,
        case.pick(&[NearerSecondaryDetection], 0.05, 8.0),
        3.0,
        case == NearerSecondaryDetection,
    );
}

pub(super) fn middle(quasar: &Quasar, files: &mut Files) {
    let case = quasar.case;
    let listed = |band: &str, snr, unit| quasar.listed(band, quasar.flux(band, snr), unit);
    let magnitudes = [1, 2, 3, 4].map(|number| {
        let snr = (case == NoisyW2 && number == 2).then_some(4.5);
        let (magnitude, error) = listed(&format!("wise_w{number}"), snr, FluxUnit::Vega);
        if case == UpperLimitsInW3AndW4 && number > 2 {
            (magnitude - 1.0, f64::NAN)
        } else {
            (magnitude, error)
        }
    });
    let position = quasar.seen(case.pick(&[WiseTooFar], 1.1, 0.3));
    allwise_row(
        files.table("allwise.fits"),
        position,
        magnitudes,
        case.pick(&[WiseContaminated], "0d00", "0000"),
    );

    let fluxes = ["wise_w1", "wise_w2"].map(|band| listed(band, None, FluxUnit::VegaNanomaggy));
    (files
        .table("unwise.fits")
        .text("unwise_objid", &format!("1800p000o{:07}", quasar.number)))
    .pair(["ra", "dec"], quasar.seen(0.2))
    .vector("flux", &fluxes.map(|band| band.0))
    .vector("dflux", &fluxes.map(|band| band.1))
    .integer("primary", 1);
}

/// Appends an AllWISE source. A magnitude without an error is an upper limit.
pub(super) fn allwise_row(
    table: &mut Table,
    position: (f64, f64),
    magnitudes: [(f64, f64); 4],
    flags: &str,
) {
    table.pair(["ra", "dec"], position);
    for (number, magnitude) in (1..).zip(magnitudes) {
        table.pair(
            [&format!("w{number}mpro"), &format!("w{number}sigmpro")],
            magnitude,
        );
    }
    let quality: String = magnitudes
        .iter()
        .map(|(_, error)| if error.is_nan() { 'U' } else { 'A' })
        .collect();
    table.text("cc_flags", flags).text("ph_qual", &quality);
}
