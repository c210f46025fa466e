//! Made-up rows in the layouts of the surveys.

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

#[test]
fn an_unwise_file_of_one_band_says_which() {
    let table = "X,Y,FLUX,DFLUX,BAND,UNWISE_DETID\n1,1,1000,10,1,a\n1,1,100,5,2,b\n";
    reads("unwise_band", table, "wise_w1_vega", &[15.0, NONE]);
    reads("unwise_band", table, "wise_w2_vega", &[NONE, 17.5]);
}

#[test]
fn cosmos_legacy_marks_limits_and_extrapolates_its_hard_band() {
    let table =
        "id_x,RA_x,DEC_x,flux_S,flux_S_err,flux_H,flux_H_err\na,150,2,4e-16,-99,1e-14,1e-15\n";
    reads(
        "cosmos_legacy",
        table,
        "1e16*acisi_flux_0p5_2_limit",
        &[4.0],
    );
    // A photon index of 1.4 gives E^0.6.
    let share = (7f64.powf(0.6) - 2f64.powf(0.6)) / (10f64.powf(0.6) - 2f64.powf(0.6));
    reads(
        "cosmos_legacy",
        table,
        "1e13*acisi_flux_2_7",
        &[0.1 * share],
    );
    reads("cosmos_legacy", table, "ra", &[150.0]);
}

#[test]
fn x_ray_catalogues_are_read_as_their_archives_serve_them() {
    let xrt = "2SXPS,RAJ2000,DEJ2000,CR0,E_CR0,e_CR0,HR1,HR2,NHg,redshift\n9,153.75,5.17,0.412,0.0061,-0.0061,0.071,-0.102,2e20,0.21\n";
    reads("2sxps", xrt, "xrt_rate_0p3_10_err", &[0.0061]);
    reads("2sxps", xrt, "nh_gal/1e20", &[2.0]);
    let scratch = Scratch::with("in.csv", xrt);
    scratch.run("nh in.csv -o out.csv");
    assert!(scratch.table("out.csv").numbers("log_nh")[0] < 22.0);

    let csc = "flux_aper_h,nh_gal\n1e-14,2.5\n1e-14,2.5e20\n1e-14,-99\n";
    reads("csc2", csc, "nh_gal/1e20", &[2.5, 2.5, NONE]);
    reads(
        "csc2",
        "_2CXO,Fluxb,HRhm\na,1e-14,0.2\n",
        "chandra_hr_hm",
        &[0.2],
    );
    reads(
        "4xmm",
        "_4XMM,Flux8,e_Flux8,HR2\na,1e-14,1e-15,0.2\n",
        "xmm_hr2",
        &[0.2],
    );
    reads(
        "1rxs",
        "_1RXS,Count,e_Count,HR1\na,0.1,0.01,0.2\n",
        "rosat_rate",
        &[0.1],
    );
    let erass = "MLFlux1,MLctsP2,s_MLctsP2,MLFluxP2\n8e-14,6.5,2.8,3e-14\n";
    reads("erass1", erass, "1e14*erosita_flux_0p5_1", &[3.0]);
    let stripe = "CATALOG,XRAY_RA,CTP_RA,JUK,SOFT_FLUX,FULL_FLUX\nAO13,1,1,19,0,2e-14\nchandra,1,1,19,0,3e-14\n";
    reads("stripe82x", stripe, "1e14*xmm_flux_0p5_10", &[2.0, NONE]);
    reads("stripe82x", stripe, "1e14*chandra_flux_0p5_7", &[NONE, 3.0]);

    let lower_case = "redshift,nh_gal,sc_hr1,sc_hr2\n0.1,2e20,0.3,0.2\n";
    let printed = Scratch::with("in.csv", lower_case).run("nh in.csv");
    assert!(
        printed.contains("xmm_hr1") && !printed.contains("not used"),
        "{printed}"
    );
}

#[test]
fn dr16q_leaves_its_gaia_magnitudes_unread() {
    let scratch = Scratch::with(
        "in.csv",
        "IS_QSO_FINAL,Z,PSFMAG_G,PSFMAG_R,GAIA_G_MAG\n1,1,19,19,18\n",
    );
    scratch.prints("inspect in.csv", "with 2 bands");
    scratch.prints(
        "inspect in.csv --column gaia_g_mag=GAIA_G_MAG",
        "with 3 bands",
    );
}
