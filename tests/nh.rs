//! `nh`, `train nh`, `simulate agn` and the X-ray presets.

use crate::support::{Scratch, Table, assert_close, assert_says};

fn nh(content: &str, options: &str) -> Table {
    let scratch = Scratch::with("in.csv", content);
    scratch.run(&format!("nh in.csv -o out.csv {options}"));
    scratch.table("out.csv")
}

#[test]
fn simulated_columns_are_recovered_without_reading_them() {
    let scratch = Scratch::new();
    scratch.run("simulate agn -n 1000 --seed 3 -o agn.fits");
    scratch.run("nh agn.fits -o out.fits --compare");
    let table = scratch.table("out.fits");
    let [truth, median, lo, hi] =
        ["true_log_nh", "log_nh", "log_nh_lo", "log_nh_hi"].map(|name| table.numbers(name));
    let inside = (0..1000)
        .filter(|&row| (lo[row]..=hi[row]).contains(&truth[row]))
        .count();
    let near = (0..1000)
        .filter(|&row| (median[row] - truth[row]).abs() < 0.5)
        .count();
    assert!(
        (860..950).contains(&inside) && near > 650,
        "{inside} inside, {near} near"
    );
    let classes = [
        "p_unobscured",
        "p_obscured",
        "p_compton_thin",
        "p_compton_thick",
    ]
    .map(|name| table.numbers(name));
    assert!(
        (0..1000)
            .filter(|&row| median[row].is_finite())
            .all(|row| (classes.iter().map(|p| p[row]).sum::<f64>() - 1.0).abs() < 1e-9)
    );
    for name in [
        "log_nh_posterior",
        "log_nh_silver",
        "log_nh_asmus",
        "log_nh_pfeifle",
        "spectral_curvature",
    ] {
        assert!(
            table
                .numbers(name)
                .iter()
                .filter(|value| value.is_finite())
                .count()
                > 800,
            "{name}"
        );
    }
}

#[test]
fn a_bad_row_gets_a_status_and_the_rest_go_on() {
    let table = nh(
        "id,redshift,flux_2_10,flux_14_195,log_nh\n007,0.02,2e-13,2e-11,1\nb,,2e-13,2e-11,2\nc,0.02,7.3,2e-11,3\n\
         d,0.02,2e-13,,4\ne,55,2e-13,2e-11,5\nf,0.02,8e-12,2e-11,6\ng,0,2e-13,2e-11,7\n",
        "",
    );
    assert_eq!(
        table.texts("nh_status"),
        [
            "ok",
            "no_redshift",
            "bad_value",
            "too_few_measurements",
            "bad_redshift",
            "ok",
            "zero_redshift"
        ]
    );
    assert_eq!(
        table.texts("nh_class"),
        [
            "compton_thick",
            "",
            "",
            "",
            "",
            "unobscured",
            "compton_thick"
        ]
    );
    assert_eq!(
        (table.texts("id")[0].as_str(), table.numbers("log_nh_in")[5]),
        ("007", 6.0)
    );
    assert_eq!(table.numbers("log_nh_censored")[5], -1.0);
}

#[test]
fn the_galactic_column_is_used_or_its_lack_is_flagged() {
    let rows = "redshift,xrt_hr1,xrt_hr2\n0.02,0.62,0.15\n";
    assert_eq!(nh(rows, "").texts("nh_status"), ["no_galactic_column"]);
    let unobscured = |options| nh(rows, options).numbers("p_unobscured")[0];
    assert!(
        nh(rows, "--nh-gal 1e20").numbers("log_nh")[0] > 21.3
            && nh(rows, "--nh-gal 6e21").numbers("log_nh")[0] < 21.0
    );
    assert!(unobscured("--nh-gal 1e20 --prior 0.1,0.5,0.2,0.2") < unobscured("--nh-gal 1e20"));
}

#[test]
fn the_formulas_need_no_redshift() {
    // W3 = 5 is 316.74 mJy.
    let table = nh(
        "flux_2_10,wise_w3_vega\n1e-12,5\n1e-10,5\n",
        "--method asmus",
    );
    assert_close(&table.numbers("log_nh"), &[24.0855, 22.7455], 1e-3);
    assert_eq!(table.texts("nh_status"), ["ok", "outside_valid_range"]);
}

#[test]
fn each_catalogue_as_served_equals_its_numbers_under_our_names() {
    let xmm = "xmm_flux_0p5_1,xmm_flux_0p5_1_err,xmm_flux_1_2,xmm_flux_1_2_err,xmm_flux_2_4p5,xmm_flux_2_4p5_err\n1e-15,2e-16,6e-15,5e-16,4e-14,3e-15";
    let xrt = "xrt_hr1,xrt_hr1_err,xrt_hr2,xrt_hr2_err\n0.7,0.05,0.5,0.04";
    let chandra = "chandra_flux_0p5_1p2_limit,chandra_flux_1p2_2,chandra_flux_1p2_2_err,chandra_flux_2_7,chandra_flux_2_7_err\n4e-16,3e-15,5e-16,5e-14,4e-15";
    let erosita = "erosita_flux_0p5_1,erosita_flux_0p5_1_err,erosita_flux_1_2,erosita_flux_1_2_err\n1e-14,3e-15,9e-14,1e-14";
    let bat = "flux_2_10,flux_14_195,flux_14_195_err\n1e-12,2e-11,1.216e-12";
    for (survey, theirs, ours) in [
        (
            "4xmm",
            "SC_EP_2_FLUX,SC_EP_2_FLUX_ERR,SC_EP_3_FLUX,SC_EP_3_FLUX_ERR,SC_EP_4_FLUX,SC_EP_4_FLUX_ERR\n1e-15,2e-16,6e-15,5e-16,4e-14,3e-15",
            xmm,
        ),
        (
            "4xmm",
            "4XMM,Flux8,Flux2,e_Flux2,Flux3,e_Flux3,Flux4,e_Flux4\nx,,1e-15,2e-16,6e-15,5e-16,4e-14,3e-15",
            xmm,
        ),
        (
            "2sxps",
            "Rate_band0,HR1,HR1_pos,HR1_neg,HR2,HR2_pos,HR2_neg\n0.01,0.7,0.04,-0.06,0.5,0.04,-0.04",
            "xrt_rate,xrt_hr1,xrt_hr1_err,xrt_hr2,xrt_hr2_err\n0.01,0.7,0.05,0.5,0.04",
        ),
        (
            "2sxps",
            "Err90,HR1,E_HR1,e_HR1,HR2,E_HR2,e_HR2\n3,0.7,0.04,0.06,0.5,0.04,0.04",
            xrt,
        ),
        (
            "csc2",
            "flux_aper_s,flux_aper_lolim_s,flux_aper_hilim_s,flux_aper_m,flux_aper_lolim_m,flux_aper_hilim_m,flux_aper_h,flux_aper_lolim_h,flux_aper_hilim_h\n\
             0,,4e-16,3e-15,2.5e-15,3.5e-15,5e-14,4.6e-14,5.4e-14",
            chandra,
        ),
        (
            "erass1",
            "ML_FLUX_P2,ML_FLUX_ERR_P2,ML_FLUX_P3,ML_FLUX_ERR_P3\n1e-14,3e-15,9e-14,1e-14",
            erosita,
        ),
        (
            "bat",
            "flux_2_10,BAT_NAME,FLUX,FLUX_LO,FLUX_HI\n1e-12,x,20,18,22",
            bat,
        ),
        (
            "bat_heasarc",
            "flux_2_10,ctrpart_name,flux,flux_lower,flux_upper\n1e-12,x,2e-11,1.8e-11,2.2e-11",
            bat,
        ),
    ] {
        let scratch = Scratch::new();
        let at_redshift = |table: &str| table.replacen('\n', ",redshift\n", 1) + ",0.1\n";
        scratch
            .write("theirs.csv", at_redshift(theirs))
            .write("ours.csv", at_redshift(ours));
        assert!(
            scratch
                .run("nh theirs.csv --nh-gal 2e20 -o a.csv")
                .contains(&format!("{survey}: ")),
            "{theirs}"
        );
        scratch.run("nh ours.csv --nh-gal 2e20 -o b.csv");
        for name in ["log_nh", "log_nh_lo"] {
            assert_close(
                &scratch.table("a.csv").numbers(name),
                &scratch.table("b.csv").numbers(name),
                1e-4,
            );
        }
    }
}

#[test]
fn a_flux_is_read_with_the_spectrum_that_the_user_names() {
    let rows = |prefix: &str| {
        format!("redshift,nh_gal,{prefix}flux_0p5_2,{prefix}flux_2_10\n0.5,2e20,4e-15,4e-14\n")
    };
    let median = |prefix, options| nh(&rows(prefix), options).numbers("p_compton_thin")[0];
    assert!((median("xmm_", "") - median("xmm_", "--flux-spectrum xmm=2.5,1e20")).abs() > 0.01);
    assert_eq!(
        median("xmm_", ""),
        median("xmm_", "--flux-spectrum xmm=1.7")
    );
}

#[test]
fn a_users_own_response_recovers_the_column() {
    let scratch = Scratch::new();
    let (matrix, area) = xray_fit::simulate::ccd();
    matrix.write(&scratch.path("ccd.rmf")).unwrap();
    area.write(&scratch.path("ccd.arf")).unwrap();
    let [ccd, _] = xray_fit::simulate::responses();
    let spectrum = xray_model::Spectrum {
        redshift: 0.3,
        nh: 4e22,
        nh_gal: 3e20,
        norm: 1e-4,
        ..xray_model::Spectrum::power_law(1.8)
    };
    let [soft, medium, hard] = [(0.5, 1.5), (1.5, 3.0), (3.0, 8.0)]
        .map(|(lo, hi)| ccd.band(lo, hi).unwrap().measure(&spectrum.photons()));
    scratch.write("in.csv", format!("redshift,nh_gal,ccd_rate_0p5_1p5,ccd_rate_1p5_3,ccd_rate_3_8\n0.3,3e20,{soft},{medium},{hard}\n"));
    for (files, output) in [("ccd.rmf+ccd.arf", "a.csv"), ("ccd.arf", "b.csv")] {
        scratch.run(&format!("nh in.csv --response ccd={files} -o {output}"));
        assert_close(&scratch.table(output).numbers("log_nh"), &[22.6], 0.15);
    }
}

#[test]
fn what_is_missing_or_wrong_is_named() {
    let scratch = Scratch::with(
        "one.csv",
        "redshift,flux_2_10,suzaku_rate_8_24\n0.1,1e-12,0.2\n",
    );
    scratch.write("noz.csv", "xrt_hr1,xrt_hr2\n0.1,0.2\n");
    scratch.write(
        "unit.csv",
        "redshift,flux_2_10,flux_14_195\n0.1,7.3,13\n0.1,3.2,10\n",
    );
    scratch.refuse(
        "nh one.csv",
        &[
            "one.csv",
            "hardness ratio",
            "suzaku_rate_8_24",
            "--response",
        ],
    );
    scratch.refuse("nh noz.csv", &["redshift", "--column"]);
    scratch.refuse("nh unit.csv", &["flux_", "erg/s/cm^2", "FACTOR"]);
    scratch.refuse("nh noz.csv --method silver", &["log_f12_over_f2_10"]);
    scratch.refuse("nh noz.csv --method silvr", &["silver"]);
    scratch.refuse("nh noz.csv --prior 1,2", &["four positive shares"]);
    scratch.refuse(
        "nh noz.csv --method asmus --prior flat",
        &["only the posterior"],
    );
    scratch.refuse("nh noz.csv --response suzaku=none.rsp", &["none.rsp"]);
    scratch.refuse("nh noz.csv --model one.csv", &["one.csv", "model"]);
    scratch.refuse("simulate agn --max-redshift 40", &["max", "10"]);
    scratch.refuse("simulate agn --measurements chandr", &["chandra"]);
    scratch.prints("inspect one.csv", "not ready: the posterior method needs");
}

#[test]
fn one_posterior_sums_to_one_and_names_its_measurements() {
    let scratch = Scratch::with(
        "in.csv",
        "redshift,flux_2_10,flux_14_195\n0.02,2e-13,2e-11\n",
    );
    scratch.run("show posterior in.csv -o out.csv");
    let table = scratch.table("out.csv");
    assert_close(&[table.numbers("posterior").iter().sum()], &[1.0], 1e-9);
    assert_close(
        &table.numbers("likelihood_flux_2_10"),
        &table.numbers("likelihood"),
        1e-6,
    );
}

#[test]
fn a_trained_posterior_is_scored_saved_and_used() {
    let scratch = Scratch::new();
    scratch.run("simulate agn -n 150 --measurements xrt,flux_14_195 -o agn.fits");
    let printed = scratch.run("train nh agn.fits --folds 3 -o own.model --predictions held.csv");
    for part in [
        "Spearman",
        "prior alone",
        "Confusion table",
        "150 from `true_log_nh`",
    ] {
        assert_says(&printed, part);
    }
    assert_eq!(
        scratch.table("held.csv").numbers("log_nh_label"),
        scratch.table("agn.fits").numbers("true_log_nh")
    );
    scratch.prints(
        "nh agn.fits --model own.model --compare -o out.csv",
        "silver from the built-in model",
    );
    scratch.refuse(
        "nh agn.fits --model own.model --method silver",
        &["not trained for the `silver`"],
    );
    scratch.refuse(
        "train nh agn.fits -o x.model --target redshift",
        &["cannot be log10 of N_H"],
    );
    scratch.refuse(
        "train nh agn.fits -o x.model --features xrt_hr1",
        &["only the silver"],
    );
}

#[test]
fn a_regression_takes_any_features_but_only_measurements_by_default() {
    let row = |row: i32| {
        let (hardness, other) = (
            (f64::from(row) * 0.7).sin() * 0.9,
            (f64::from(row) * 1.3).cos() + 2.0,
        );
        format!(
            "{hardness},{other},{},{}\n",
            1e-12 * other,
            22.0 + hardness + 0.5 * other.log10()
        )
    };
    let scratch = Scratch::with(
        "in.csv",
        format!(
            "xrt_hr2,balmer,intrinsic_flux_2_10,log_nh_published\n{}",
            (0..60).map(row).collect::<String>()
        ),
    );
    scratch.run("train nh in.csv --method silver -o usual.model");
    let model =
        String::from_utf8_lossy(&std::fs::read(scratch.path("usual.model")).unwrap()).into_owned();
    assert!(model.contains("xrt_hr2") && !model.contains("intrinsic") && !model.contains("balmer"));
    scratch.run("train nh in.csv --method silver --features xrt_hr2,log_balmer -o own.model");
    scratch.run("nh in.csv --model own.model -o out.csv");
    let table = scratch.table("out.csv");
    assert_close(
        &table.numbers("log_nh"),
        &table.numbers("log_nh_published"),
        1e-9,
    );
    scratch.refuse(
        "train nh in.csv --method silver --features balmr -o x.model",
        &["balmr", "balmer"],
    );
    scratch.refuse(
        "train nh in.csv --method silver --features log_nh_published -o x.model",
        &["label itself"],
    );
}

/// `data/nh_version_1.model` was written by the first release, and is never regenerated.
#[test]
fn a_version_1_model_still_opens_and_answers_by_both_its_methods() {
    let scratch = Scratch::new();
    scratch.copy("tests/data/nh_version_1.model");
    scratch.run("simulate agn -n 400 --seed 5 -o agn.fits");
    scratch.run("nh agn.fits --model nh_version_1.model --compare -o out.fits");
    let table = scratch.table("out.fits");
    let truth = table.numbers("true_log_nh");
    for method in ["log_nh_posterior", "log_nh_silver"] {
        let found = table.numbers(method).into_iter().zip(&truth);
        let near = found.filter(|(found, truth)| (found - *truth).abs() < 1.0);
        assert!(near.count() > 260, "{method}");
    }
}
