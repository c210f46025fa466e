//! `nh` and `l2kev` on X-ray catalogues as their archives serve them. All rows are simulated.

use crate::support::{Scratch, Table, assert_close, assert_says};

/// The result and the summary of `nh` on a file of `tests/data`.
fn nh(name: &str, options: &str) -> (Table, String) {
    let scratch = Scratch::new();
    scratch.copy(&format!("tests/data/{name}"));
    let summary = scratch.run(&format!("nh {name} -o out.csv {options}"));
    (scratch.table("out.csv"), summary)
}

/// The same for any command and the text of a table.
fn run(command: &str, table: &str) -> (Table, String) {
    let scratch = Scratch::with("in.csv", table);
    let summary = scratch.run(&format!("{command} in.csv -o out.csv"));
    (scratch.table("out.csv"), summary)
}

#[test]
fn faint_unobscured_sources_without_flux_errors_stay_unobscured() {
    let no_errors = ["0p2_2p3", "0p2_0p5", "0p5_1", "1_2", "2_5", "5_8"]
        .map(|band| format!("--column erosita_flux_{band}_err=none"));
    for (options, origin) in [
        ("", "from the counts"),
        (&no_errors.join(" "), "usual depth"),
    ] {
        let (out, summary) = nh("erass1_vizier_default.csv", options);
        assert_says(&summary, origin);
        let log_nh = out.numbers("log_nh");
        let count = |from: f64| log_nh.iter().filter(|&&value| value >= from).count();
        assert!(
            count(22.0) < 20 && count(20.0) > 150,
            "{origin}: {} of {}",
            count(22.0),
            count(20.0)
        );
    }
}

#[test]
fn summed_bands_and_mos_ratios_hold_the_true_column() {
    for name in ["xmm_flux8_w3_sum.csv", "xmm_vizier_sum_mos.csv"] {
        let (out, summary) = nh(name, "");
        assert_says(&summary, "EPIC-pn");
        let [truth, lo, hi] = ["true", "log_nh_lo", "log_nh_hi"].map(|name| out.numbers(name));
        for (row, truth) in truth.iter().enumerate() {
            assert!(
                (lo[row]..=hi[row]).contains(truth),
                "{name}: {truth} in row {row} is not {}-{}",
                lo[row],
                hi[row]
            );
        }
    }
}

#[test]
fn a_detection_likelihood_sets_the_errors_and_an_extent_is_flagged() {
    let (out, summary) = run(
        "nh",
        "redshift,nh_gal,SC_HR2,SC_HR3,SC_DET_ML,SC_EXTENT\n\
         0.1,2e20,0.75,0,5000,0\n0.1,2e20,0.75,0,10,0\n0.1,2e20,0.75,0,5000,12\n",
    );
    assert_says(&summary, "from the detection likelihood");
    let [lo, hi] = ["log_nh_lo", "log_nh_hi"].map(|name| out.numbers(name));
    assert!(hi[1] - lo[1] > 1.5 * (hi[0] - lo[0]), "{lo:?} {hi:?}");
    let status = out.texts("nh_status");
    assert_eq!([&status[0], &status[2]], ["ok", "extended"]);
}

#[test]
fn the_same_ratio_means_less_absorption_in_acis_i() {
    let table = |prefix| {
        format!(
            "redshift,nh_gal,{prefix}_hr_0p5_2_7,{prefix}_hr_0p5_2_7_err\n1.5,2e20,-0.25,0.02\n"
        )
    };
    let (back, summary) = run("nh", &table("chandra"));
    assert_says(&summary, "ACIS-S3");
    let (front, summary) = run("nh", &table("acisi"));
    assert_says(&summary, "ACIS-I of");
    let (named, _) = run("nh --response chandra=acis-i", &table("chandra"));
    assert_eq!(named.numbers("log_nh"), front.numbers("log_nh"));
    assert!(front.numbers("log_nh")[0] < back.numbers("log_nh")[0] - 0.1);
}

#[test]
fn nustar_needs_no_response_file() {
    let table = "redshift,nh_gal,nustar_hr_3_8_24,nustar_hr_3_8_24_err\n0.02,2e20,-0.3,0.02\n0.02,2e20,0.4,0.02\n";
    let log_nh = run("nh", table).0.numbers("log_nh");
    assert!(log_nh[0] < 23.0 && log_nh[1] > 23.5, "{log_nh:?}");
}

#[test]
fn limits_units_and_viziers_default_columns_are_read() {
    let log_nh = nh("limx.csv", "").0.numbers("log_nh");
    assert_close(&log_nh[..1], &log_nh[1..2], 1e-6);
    assert!(log_nh[1] > log_nh[2] + 0.5, "{log_nh:?}");
    let (plain, _) = run(
        "nh",
        "redshift,nh_gal,flux_0p5_2,flux_2_10\n0.05,1e20,5e-14,1e-12\n",
    );
    assert_close(
        &nh("fw.ecsv", "").0.numbers("log_nh"),
        &plain.numbers("log_nh"),
        1e-6,
    );
    let (out, summary) = nh("2sxps_vizier_default.csv", "");
    assert_says(&summary, "from the error of xrt_rate_0p3_10");
    assert!(out.numbers("log_nh_hi")[0] < 22.0);
}

#[test]
fn l2kev_doubts_what_may_be_scattered_light() {
    // A quasar; a hard source with a trace of soft light; and a soft one too faint for a nucleus.
    let table = "redshift,nh_gal,chandra_flux_0p5_1p2,chandra_flux_2_7\n\
                 1,2e20,4e-14,1e-13\n0.05,2e20,2e-14,2e-12\n0.005,2e20,4e-14,1e-13\n";
    let status = run("l2kev", table).0.texts("l2kev_status");
    assert_eq!(status, ["ok", "may_be_obscured", "may_be_obscured"]);
    // A buried nucleus shows only above the paper's two bands.
    let table = "redshift,nh_gal,xmm_flux_0p5_1,xmm_flux_2_4p5,xmm_flux_4p5_12\n\
                 0.2,2e20,5e-14,1e-13,1.5e-13\n0.2,2e20,5e-14,1e-13,2e-12\n";
    let status = run("l2kev", table).0.texts("l2kev_status");
    assert_eq!(status, ["ok", "may_be_obscured"]);
}

#[test]
fn silver_gives_no_number_without_wise_and_bat() {
    let table = "redshift,xrt_hr1,xrt_hr2,flux_2_10,wise_w1_vega,wise_w2_vega,wise_w3_vega,wise_w4_vega\n\
                 0.03,0.3,0.5,2e-12,10.5,9.6,6.6,4.1\n0.03,0.3,0.5,2e-12,,,,\n";
    let (out, _) = run("nh --method silver", table);
    assert_eq!(out.texts("nh_status"), ["filled_in", "mostly_filled_in"]);
    assert!(out.numbers("log_nh")[1].is_nan());
}
