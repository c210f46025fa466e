//! Tables as people type them from a paper: signs in cells, scaled units and slips in names.

use crate::support::{Scratch, Table, assert_close, assert_says};

const QUASAR: (&str, &str) = ("redshift,ebv,sdss_g_mag,sdss_r_mag", "1.2,0,19.1,18.9");
const AGN: (&str, &str) = ("redshift,nh_gal,flux_14_195", "0.03,2e20,2e-11");

/// Runs a command on one source with some more columns, once for each of `rows`.
fn run(command: &str, (names, cells): (&str, &str), more: &str, rows: &[&str]) -> (Table, String) {
    let scratch = Scratch::new();
    let rows: String = rows.iter().map(|row| format!("{cells},{row}\n")).collect();
    let printed = scratch
        .write("in.csv", format!("{names},{more}\n{rows}"))
        .run(&format!("{command} in.csv -o out.fits"));
    (scratch.table("out.fits"), printed)
}

#[test]
fn an_error_is_read_or_else_costs_its_row() {
    let rows = [
        "3e-13,3e-12",
        "3e-13,\u{b1}3e-12",
        "3e-13,+/- 3e-12",
        "3e-13,300%",
        ",n.d. yet",
    ];
    for names in ["flux_2_10,flux_2_10_err", "flux_2_10,e_flux_2_10"] {
        let (out, printed) = run("nh", AGN, names, &rows);
        let thick = out.numbers("p_compton_thick");
        assert!(thick[0] < 0.5, "a flux of 0.1 sigma is no evidence");
        assert_eq!(thick[1..3], [thick[0]; 2]);
        assert_eq!(
            out.texts("nh_status")[3..],
            ["bad_value", "too_few_measurements"]
        );
        assert!(
            printed.contains("\"300%\" in `") && printed.contains("one-sigma error"),
            "{printed}"
        );
    }
    let (out, _) = run(
        "lbol",
        QUASAR,
        "wise_w1_vega,wise_w1_err",
        &["14.3,\u{b1}0.03", "14.3,0.03", "14.3,small"],
    );
    assert_eq!(out.numbers("lbol_bands_used")[..2], [3.0; 2]);
    assert_eq!(out.texts("lbol_status")[2], "bad_value");
}

#[test]
fn a_column_of_unreadable_errors_is_refused() {
    let scratch = Scratch::new();
    let table =
        format!("{},flux_2_10,flux_2_10_err\n", AGN.0) + &format!("{},3e-13,5%\n", AGN.1).repeat(3);
    scratch
        .write("in.csv", table)
        .refuse("nh in.csv", &["`5%`", "--column flux_2_10_err=none"]);
}

#[test]
fn a_lower_limit_on_a_flux_is_not_taken_for_an_upper_one() {
    let (out, printed) = run(
        "nh",
        AGN,
        "flux_2_10,l_flux_2_10",
        &["1e-13,<", "1e-13,", "1e-13,>"],
    );
    assert_eq!(out.texts("nh_status")[2], "bad_value");
    assert!(printed.contains("\">\" in `l_flux_2_10`"), "{printed}");
}

#[test]
fn a_mass_in_a_scaled_unit_is_no_logarithm() {
    let forms = [
        ("", "log_mbh", "8.47712"),
        ("", "log_mbh", "3e8"),
        ("--column log_mbh=M", "M [1e8 Msun]", "3"),
        ("--column log_mbh=M*1e8", "M", "3"),
    ];
    for (options, name, cell) in forms {
        let (out, _) = run(&format!("lbol {options}"), QUASAR, name, &[cell]);
        let expected = out.numbers("log_lbol")[0] - (1.3e38_f64 * 3e8).log10();
        assert_close(&out.numbers("log_edd_ratio"), &[expected], 1e-5);
    }
}

#[test]
fn columns_that_look_like_bands_are_named_when_they_are_not_read() {
    let (_, printed) = run(
        "lbol",
        QUASAR,
        "W1,NUVmag,wise_w2_vga,y,gmag,note",
        &["14,20,13,1,19,x"],
    );
    assert_says(&printed, "W1, NUVmag, wise_w2_vga (if these are bands");
}

#[test]
fn an_energy_without_its_point_is_refused_whatever_the_band() {
    let scratch = Scratch::with(
        "in.csv",
        format!("{},flux_2_10,flux_05_2\n{},1e-12,1e-14\n", AGN.0, AGN.1),
    );
    scratch.refuse("nh in.csv", &["may or may not mean 0.5 keV"]);
}

#[test]
fn labels_with_a_sign_are_limits() {
    let scratch = Scratch::new();
    scratch.run("simulate agn -n 60 --measurements flux_2_10,flux_14_195 -o agn.csv");
    let (text, truth) = (
        scratch.read("agn.csv"),
        scratch.table("agn.csv").numbers("true_log_nh"),
    );
    let model = |names: &str, [low, high, plain]: [&str; 3]| {
        let label = |&log_nh: &f64| match log_nh {
            ..21.0 => low.to_owned(),
            24.0.. => high.to_owned(),
            _ => format!("{log_nh}{plain}"),
        };
        let more = std::iter::once(names.to_owned()).chain(truth.iter().map(label));
        let table: String = text
            .lines()
            .zip(more)
            .map(|(line, more)| format!("{line},{more}\n"))
            .collect();
        scratch
            .write("in.csv", table)
            .run("train nh in.csv --target NH --folds 2 -o own.model --overwrite");
        std::fs::read(scratch.path("own.model")).unwrap()
    };
    let expected = model("NH,NH_censored", ["21,-1", "24,1", ",0"]);
    assert!(model("NH", ["<21", ">= 24", ""]) == expected);
    assert!(model("NH,l_NH", ["21,<", "24,>", ","]) == expected);
    assert!(model("NH", ["21", "24", ""]) != expected);
}

#[test]
fn a_plot_says_when_its_table_was_made_otherwise() {
    let scratch = Scratch::with("in.csv", format!("{},flux_2_10\n{},1e-12\n", AGN.0, AGN.1));
    scratch.run("nh in.csv --prior flat -o flat.csv");
    scratch.prints("show posterior flat.csv", "give the options that made it");
    assert!(
        !scratch
            .run("show posterior flat.csv --prior flat")
            .contains("give the options")
    );
}

#[test]
fn a_non_breaking_space_in_a_pipeline_is_named() {
    let scratch = Scratch::with("run.toml", "[[step]]\ncommand\u{a0}= \"lbol\"\n");
    scratch.refuse("run run.toml", &["non-breaking space"]);
}

#[test]
fn flags_hold_every_doubt_and_the_status_the_gravest() {
    let source = ("redshift,xrt_hr1,xrt_hr2", "0,0.1,0.1");
    let (out, _) = run("nh", source, "nh_gal", &["", "2e20"]);
    let (flags, statuses) = (out.texts("nh_flags"), out.texts("nh_status"));
    assert!(
        flags[0].ends_with("zero_redshift+no_galactic_column")
            && flags[1].ends_with("zero_redshift"),
        "{flags:?}"
    );
    assert_eq!(flags[0].split('+').next().unwrap(), statuses[0]);
}

#[test]
fn every_spelling_of_a_limit_is_one() {
    let rows = ["<3e-13", "<=3e-13", "\u{2264} 3e-13", "3e-13"];
    let (out, _) = run("nh", AGN, "flux_2_10", &rows);
    let log_nh = out.numbers("log_nh");
    assert_eq!(log_nh[1..3], [log_nh[0]; 2]);
    let (limit, _) = run("nh", AGN, "flux_2_10_limit", &["3e-13"]);
    assert_eq!(log_nh[0], limit.numbers("log_nh")[0]);
    assert_ne!(log_nh[0], log_nh[3]);
}

#[test]
fn a_ratio_of_unknown_bands_is_named_by_every_command() {
    let scratch = Scratch::with(
        "in.csv",
        format!("{},flux_2_10,erosita_hr1\n{},1e-12,0.2\n", AGN.0, AGN.1),
    );
    for command in ["nh", "inspect"] {
        let printed = scratch.run(&format!("{command} in.csv"));
        assert_says(&printed, "as in erosita_hr_0p5_1_2");
    }
}

#[test]
fn every_dash_is_a_minus_and_alone_is_missing() {
    let dashes = [
        '-', '\u{2010}', '\u{2011}', '\u{2013}', '\u{2014}', '\u{2212}', '\u{fe63}', '\u{ff0d}',
    ];
    let rows = dashes.map(|dash| format!("{dash}0.4,3e{dash}12,{dash}"));
    let rows = rows.each_ref().map(String::as_str);
    let (out, _) = run("nh", AGN, "xrt_hr2,flux_2_10,xrt_hr1", &rows);
    assert_eq!(out.numbers("xrt_hr2"), [-0.4; 8]);
    assert_eq!(out.numbers("log_nh"), [out.numbers("log_nh")[0]; 8]);
}

#[test]
fn a_row_of_totals_is_not_a_source() {
    let rows = ["A", "Total", "MEAN:", "Totally odd"]
        .map(|name| format!("{name},0.03,0,2e20,2e-11,5e-12,15,14.8\n"));
    let names = "Target,redshift,ebv,nh_gal,flux_14_195,flux_2_10,sdss_g_ab,sdss_r_ab\n";
    let scratch = Scratch::with("in.csv", format!("{names}{}", rows.concat()));
    for (command, result) in [
        ("lbol --method posterior", "log_lbol"),
        ("nh", "log_nh"),
        ("l2kev", "log_l2kev"),
    ] {
        let printed = scratch.run(&format!("{command} in.csv -o out.csv --overwrite"));
        assert_says(&printed, "\"Total\" in `Target` is not a source");
        let found = scratch.table("out.csv").numbers(result);
        assert_eq!(
            found.iter().map(|value| value.is_nan()).collect::<Vec<_>>(),
            [false, true, true, false]
        );
    }
}

#[test]
fn an_error_that_nothing_uses_is_not_claimed() {
    let (_, printed) = run(
        "lbol",
        QUASAR,
        "mgii_ew,mgii_ew_err,log_mbh,log_mbh_err",
        &["40,5,9,0.1"],
    );
    assert!(
        printed.contains("log_mbh_err") && !printed.contains("mgii_ew_err"),
        "{printed}"
    );
}
