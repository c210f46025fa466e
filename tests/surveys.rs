//! Made-up rows in the layouts of the ultraviolet, optical and infrared surveys.

use crate::support::{Scratch, assert_says};

const NONE: f64 = f64::NAN;

/// Checks that a table is taken for `survey`, and what `name` is in each row.
#[track_caller]
fn reads(survey: &str, table: &str, name: &str, expected: &[f64]) {
    let scratch = Scratch::new();
    let printed = scratch
        .write("in.csv", table)
        .run(&format!("select in.csv --keep value={name} -o out.fits"));
    assert_says(&printed, &format!("{survey}: "));
    let found = scratch.table("out.fits").numbers("value");
    let same = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-4 || (a.is_nan() && b.is_nan());
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(same),
        "{name}: {found:?}"
    );
}

#[test]
fn galex_drops_reflections_and_unfilled_values() {
    let rows = "20,0.1,0\n20,0.1,1\n20,0.1,2\n20,0.1,260\n-999,-999,0\n";
    for header in ["nuv_mag,nuv_magerr,nuv_artifact", "NUVmag,e_NUVmag,Nafl"] {
        reads(
            "galex",
            &format!("{header}\n{rows}"),
            "galex_nuv_ab",
            &[20.0, 20.0, NONE, NONE, NONE],
        );
    }
}

#[test]
fn near_infrared_surveys_are_vega_and_told_apart() {
    let rows = "17,0.05,16,0\n-9.999995e8,-9.999995e8,16,0\n17,0.05,16,65536\n";
    let expected = |offset: f64| [17.0 + offset, NONE, NONE];
    reads(
        "ukidss",
        &format!("j_1AperMag3,j_1AperMag3Err,kAperMag3,j_1ppErrBits\n{rows}"),
        "ukidss_j_ab",
        &expected(0.938),
    );
    reads(
        "uhs",
        &format!("jAperMag3,jAperMag3Err,kAperMag3,jppErrBits\n{rows}"),
        "ukidss_j_ab",
        &expected(0.938),
    );
    reads(
        "vhs",
        &format!("jAperMag3,jAperMag3Err,ksAperMag3,jppErrBits\n{rows}"),
        "vista_j_ab",
        &expected(0.916),
    );
    reads(
        "vhs",
        &format!("Jap3,e_Jap3,Ksap3,Jperrbits\n{rows}"),
        "vista_j_ab",
        &expected(0.916),
    );
}

#[test]
fn an_upper_limit_is_never_a_detection() {
    let rows = "15,0.03,12,0.2,AAB,0000\n15,0.03,12,null,AAU,0000\n15,0.03,12,0.2,AAB,00D0\n15,0.03,12,0.2,AAB,00h0\n";
    for header in [
        "w1mpro,w1sigmpro,w3mpro,w3sigmpro,ph_qual,cc_flags",
        "W1mag,e_W1mag,W3mag,e_W3mag,qph,ccf",
    ] {
        reads(
            "allwise",
            &format!("{header}\n{rows}"),
            "wise_w3_vega",
            &[12.0, NONE, NONE, 12.0],
        );
        reads(
            "allwise",
            &format!("{header}\n{rows}"),
            "wise_w3_limit",
            &[NONE, 12.0, NONE, NONE],
        );
    }
    reads(
        "allwise",
        "w3mpro,w3sigmpro,w3mag\n12,0.1,11\n",
        "wise_w3_vega",
        &[12.0],
    );
    reads(
        "2mass",
        "j_m,j_msigcom,ph_qual\n15,0.1,AAA\n17,,UAA\n15,0.2,EAA\n",
        "2mass_j_vega",
        &[15.0, NONE, NONE],
    );
}

#[test]
fn unwise_fluxes_are_vega_nanomaggies_and_the_legacy_surveys_ab() {
    let rows = "a,1000,10\nb,0,0\n";
    reads(
        "unwise",
        &format!("unwise_objid,flux_w1,dflux_w1\n{rows}"),
        "wise_w1_vega",
        &[15.0, NONE],
    );
    reads(
        "unwise",
        "FW1,e_FW1,FW2,e_FW2\n1,1,100,5\n",
        "wise_w2_vega",
        &[17.5],
    );
    reads(
        "legacy",
        "flux_g,flux_ivar_g,flux_w1,flux_ivar_w1\n1,1,1000,1\n",
        "wise_w1_ab",
        &[15.0],
    );
}

#[test]
fn wu_and_shen_give_slope_width_and_unscaled_reddening() {
    let table = "Z_DR16Q,Z_SYS,EBV,CONTI_FIT,MGII_BR\n1,1,0.043,\"(3, -1.56, 0, 0, 0)\",\"(2800, 2800, 9, 43, 4500, 40)\"\n\
                 3,3,0.086,\"(0, 0, 0, 0, 0)\",\"(0, 0, 0, 0, 0, 0)\"\n";
    reads("wushen2022", table, "alpha_nu", &[-0.44, NONE]);
    reads("wushen2022", table, "mgii_ew", &[40.0, NONE]);
    reads("wushen2022", table, "mgii_fwhm", &[4500.0, NONE]);
    reads("wushen2022", table, "ebv", &[0.05, 0.1]);
}
