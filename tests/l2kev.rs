//! `agnometer l2kev`: X-ray band fluxes to the luminosity at rest 2 keV.

use approx::assert_relative_eq;

use crate::support::Scratch;

/// XSPEC's fluxes of phabs(3e20) × zphabs × zpowerlw(Γ = 1.7, K = 1e-4) at z = 1, for no column
/// and for 1e22 cm⁻². Then νF_ν(2 keV) = K × 2^0.3 keV / 4, and D_L = 6607.658 Mpc.
const LOG_L2KEV: f64 = 44.4110;

#[test]
fn band_fluxes_give_the_unabsorbed_luminosity() {
    let scratch = Scratch::with(
        "in.csv",
        "redshift,nh_gal,chandra_flux_0p5_1p2,chandra_flux_0p5_1p2_err,chandra_flux_2_7,chandra_flux_2_7_err,flux_14_195\n\
         1,3e20,3.5193e-14,,9.2001e-14,,\n\
         1,3e20,1.6186e-14,1e-15,9.0075e-14,1e-14,\n\
         1,3e20,1e-15,1e-15,9.2001e-14,9.2e-15,\n\
         1,3e20,3.5193e-14,,,,\n\
         1,3e20,,,0,,1e-11\n\
         ,3e20,3.5193e-14,,9.2001e-14,,\n\
         1,,3.5193e-14,,9.2001e-14,,\n",
    );
    scratch.run("l2kev in.csv -o out.csv");
    let out = scratch.table("out.csv");
    assert_eq!(
        out.texts("l2kev_status"),
        [
            "ok",
            "ok",
            "one_band",
            "one_band",
            "no_xrays",
            "no_redshift",
            "no_galactic_column"
        ]
    );
    assert_eq!(
        out.texts("l2kev_bands")[1..3],
        ["chandra_flux_0p5_1p2+chandra_flux_2_7", "chandra_flux_2_7"]
    );
    let (log_l2kev, error) = (out.numbers("log_l2kev"), out.numbers("log_l2kev_err"));
    for value in &log_l2kev[..4] {
        assert_relative_eq!(*value, LOG_L2KEV, epsilon = 0.003);
    }
    assert!(log_l2kev[4..].iter().all(|value| value.is_nan()));
    assert_relative_eq!(out.numbers("l2kev_nh")[1], 1e22, max_relative = 0.02);
    assert!(error[0] > error[1] && error[1] > error[2]);
    assert_relative_eq!(error[2], 0.0434, max_relative = 0.01);
}

#[test]
fn lbol_uses_it_in_place_of_the_steffen_relation() {
    let scratch = Scratch::with(
        "in.csv",
        "redshift,sdss_u_ab,sdss_g_ab,sdss_r_ab,sdss_i_ab,sdss_z_ab,xmm_flux_0p5_1,xmm_flux_2_4p5\n\
         1,19.4,19.2,19,19,18.9,,\n\
         1,19.4,19.2,19,19,18.9,1e-13,2e-13\n",
    );
    scratch.run("l2kev in.csv --nh-gal 2e20 -o xray.csv");
    scratch.run("lbol xray.csv --ebv 0 --method integrate -o out.csv");
    let log_lbol = scratch.table("out.csv").numbers("log_lbol");
    assert!(log_lbol[1] > log_lbol[0] + 0.05, "{log_lbol:?}");
    scratch
        .write("optical.csv", "redshift,sdss_g_ab\n1,19\n")
        .refuse("l2kev optical.csv", &["X-ray flux"]);
}
