//! The population's prior, X-ray luminosities and the host's X-rays in `nh`.

use crate::support::{Scratch, Table};

fn nh(content: &str, options: &str) -> Table {
    let scratch = Scratch::with("in.csv", content);
    scratch.copy("tests/data/nh_version_1.model");
    scratch.run(&format!("nh in.csv -o out.csv --nh-gal 1e20 {options}"));
    scratch.table("out.csv")
}

/// One ratio of fluxes, for a Seyfert galaxy and for a quasar.
const FAINT_BELOW_10_KEV: &str =
    "redshift,flux_2_10,flux_14_195\n0.015,5e-13,2e-11\n0.4,5e-13,2e-11\n";

#[test]
fn a_column_that_implies_a_rare_luminosity_is_less_likely() {
    let thick = |options| nh(FAINT_BELOW_10_KEV, options).numbers("p_compton_thick");
    let (default, trained) = (thick(""), thick("--prior trained"));
    assert_eq!(default, thick("--prior population"));
    assert!(
        default[0] > 0.5 && default[0] > trained[0] && default[1] < 0.7 * trained[1],
        "{default:?} {trained:?}"
    );
}

#[test]
fn a_model_of_version_1_keeps_its_prior_and_its_numbers() {
    let table = nh(FAINT_BELOW_10_KEV, "--model nh_version_1.model");
    // From the release that wrote such models.
    for (found, expected) in table.numbers("log_nh").iter().zip([24.1395, 24.2866]) {
        assert!((found - expected).abs() < 1e-3, "{found}");
    }
}

#[test]
fn a_row_without_a_flux_has_the_trained_prior_and_no_luminosity() {
    let ratios = "redshift,xrt_hr1,xrt_hr2\n0.05,0.7,0.4\n";
    let table = nh(ratios, "");
    assert_eq!(
        table.numbers("log_nh"),
        nh(ratios, "--prior trained").numbers("log_nh")
    );
    assert!(table.numbers("log_lx")[0].is_nan());
}

#[test]
fn an_unobscured_source_has_the_luminosity_of_its_flux() {
    // At z = 0.1, D_L is 460 Mpc: 1e-11 erg/s/cm^2 is 10^44.40 erg/s.
    let table = nh("redshift,flux_0p5_2,flux_2_10\n0.1,8e-12,1e-11\n", "");
    for name in ["log_lx", "log_lx_observed"] {
        let found = table.numbers(name)[0];
        assert!((found - 44.40).abs() < 0.05, "{name}: {found}");
    }
}

#[test]
fn simulated_luminosities_are_recovered_behind_the_absorber() {
    let scratch = Scratch::new();
    scratch.run("simulate agn -n 600 --seed 2 -o agn.fits");
    scratch.run("nh agn.fits --prior trained -o out.fits");
    let table = scratch.table("out.fits");
    let [log_nh, truth, lo, found, hi, observed] = [
        "true_log_nh",
        "true_log_lx",
        "log_lx_lo",
        "log_lx",
        "log_lx_hi",
        "log_lx_observed",
    ]
    .map(|name| table.numbers(name));
    let rows: Vec<usize> = (0..600)
        .filter(|&row| (23.0..24.0).contains(&log_nh[row]) && found[row].is_finite())
        .collect();
    let bias =
        |of: &[f64]| rows.iter().map(|&row| of[row] - truth[row]).sum::<f64>() / rows.len() as f64;
    assert!(
        bias(&found).abs() < 0.15 && bias(&observed) < -0.4,
        "{} {}",
        bias(&found),
        bias(&observed)
    );
    assert!(
        rows.iter()
            .all(|&row| lo[row] < found[row] && found[row] < hi[row])
    );
}

#[test]
fn a_source_as_faint_as_a_starburst_is_flagged_and_may_hide_a_nucleus() {
    // The same spectrum at 10^40.3 and 10^43.3 erg/s.
    let table = nh(
        "redshift,flux_2_10,flux_10_24\n0.01,1e-13,1.1e-13\n0.01,1e-10,1.1e-10\n",
        "",
    );
    assert!(table.texts("nh_flags")[0].contains("maybe_star_formation"));
    assert_eq!(table.texts("nh_status")[1], "ok");
    let thick = table.numbers("compton_thick_bayes_factor");
    assert!(thick[0] > 3.0 * thick[1], "{thick:?}");
}

#[test]
fn a_prior_that_suits_a_good_row_does_not_dominate_it() {
    let table = nh(
        "redshift,flux_0p5_2,flux_2_10\n0.1,8e-12,1e-11\n",
        "--prior 0.97,0.01,0.01,0.01",
    );
    assert_eq!(table.texts("nh_status"), ["ok"]);
}

#[test]
fn the_token_error_of_an_empty_band_is_not_believed() {
    let table = nh(
        "redshift,chandra_flux_0p5_1p2,chandra_flux_0p5_1p2_err,chandra_flux_2_7,chandra_flux_2_7_err\n\
         1,8e-18,6e-18,2e-14,8e-15\n1,8e-20,6e-20,2e-14,8e-15\n",
        "",
    );
    let lo = table.numbers("log_nh_lo");
    assert!((lo[0] - lo[1]).abs() < 0.05 && lo[0] < 22.5, "{lo:?}");
}

#[test]
fn absorption_never_adds_light() {
    let table = nh(
        "redshift,flux_0p2_0p5,flux_0p5_2\n0.3,4e-13,1e-13\n0.3,1e-13,1e-13\n",
        "",
    );
    for (observed, intrinsic) in table
        .numbers("log_lx_observed")
        .iter()
        .zip(table.numbers("log_lx"))
    {
        assert!(*observed <= intrinsic, "{observed} {intrinsic}");
    }
}
