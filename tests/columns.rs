//! What the columns of a table are taken to be: names, units, sentinels and impossible values.

use approx::assert_abs_diff_eq;

use crate::support::{Scratch, Table, assert_says};

const RAW: &str = "--already-corrected extinction,igm,lines,host --method integrate";

/// log nu L_nu at rest 3000 A of AB 20 at z = 1, from D_L = 6607.658 Mpc.
const LOG_L3000_AB20: f64 = 44.97668;

/// `lbol` on `table`, with AB 20 in any band giving [`LOG_L3000_AB20`] at z = 1.
fn lbol(table: &str, options: &str) -> Table {
    let scratch = Scratch::with("in.csv", table);
    scratch.run(&format!("lbol in.csv -o out.csv {options}"));
    scratch.table("out.csv")
}

fn refuse(table: &str, options: &str, expected: &[&str]) {
    let scratch = Scratch::with("in.csv", table);
    scratch.refuse(&format!("lbol in.csv -o out.csv {options}"), expected);
    assert!(!scratch.path("out.csv").exists());
}

#[test]
fn every_unit_of_one_flux_gives_the_closed_form_luminosity() {
    // AB 20 is 36.30781 microjansky and 10 nanomaggies.
    let forms = [
        ("ps1_g_ab,ps1_i_ab", "20,20", ""),
        ("PS1_G_MAG, Ps1_I_Mag ", "20,20", ""),
        ("ps1_g_ujy,ps1_i_mjy", "36.30781,0.03630781", ""),
        ("ps1_g_nmgy,ps1_i_jy", "10,3.630781e-5", ""),
        ("ps1_g [mJy],ps1_i_flux [uJy]", "0.03630781,36.30781", ""),
        (
            "g [mJy],i [mJy]",
            "0.03630781,0.03630781",
            "--column ps1_g_jy=g --column ps1_i_ujy=i",
        ),
        (
            "g,i",
            "3.630781,363.0781",
            "--column ps1_g_ujy=g*10 --column ps1_i_ujy=i/10",
        ),
        (
            "blue_ab,red_ab",
            "20,20",
            "--band blue=5000A --band red=0.7um",
        ),
    ];
    for (names, values, options) in forms {
        let table = lbol(
            &format!("redshift,{names}\n1,{values}\n"),
            &format!("{RAW} {options}"),
        );
        assert_abs_diff_eq!(
            table.numbers("log_l3000")[0],
            LOG_L3000_AB20,
            epsilon = 2e-5
        );
    }
}

#[test]
fn wise_magnitudes_are_vega_unless_called_ab() {
    // W1 = 15 Vega is 0.30954 mJy.
    let with = |name, value| {
        lbol(
            &format!("redshift,ps1_g_ab,ps1_i_ab,{name}\n1,18,18,{value}\n"),
            RAW,
        )
        .numbers("log_l10000")[0]
    };
    assert_abs_diff_eq!(
        with("wise_w1_mag", "15"),
        with("wise_w1_mjy", "0.30954"),
        epsilon = 1e-6
    );
    assert_abs_diff_eq!(
        with("wise_w1_ab", "17.673208"),
        with("wise_w1_vega", "15"),
        epsilon = 1e-6
    );
}

#[test]
fn a_band_without_a_system_or_with_a_contrary_unit_is_refused() {
    refuse(
        "redshift,sdss_g,sdss_r\n1,20,20\n",
        "",
        &["`sdss_g`", "sdss_g_ab="],
    );
    refuse(
        "redshift,sdss_g_ab [mJy],sdss_r_ab\n1,20,20\n",
        "",
        &["sdss_g_ab", "mJy"],
    );
    refuse(
        "redshift,sdss_g_ujy [km/s],sdss_r_ab\n1,20,20\n",
        "",
        &["km/s", "*1"],
    );
    refuse(
        "redshift,a_mag,b_mag\n1,20,20\n",
        "--band a=5000A --band b=7000A",
        &["a_mag"],
    );
}

#[test]
fn sentinels_are_missing_and_pass_through_unchanged() {
    let marks = [
        "",
        "-99",
        "-999",
        "-9999",
        "99",
        "99.99",
        "0",
        "-1",
        "-9.999995e8",
        "NaN",
    ];
    let rows: String = marks
        .iter()
        .map(|mark| format!("1,0.02,19,19,19,{mark}\n"))
        .collect();
    let table = lbol(
        &format!("redshift,ebv,sdss_g_mag,sdss_r_mag,sdss_i_mag,galex_nuv_mag\n{rows}"),
        "",
    );
    let luminosities = table.numbers("log_lbol");
    assert!(
        luminosities.iter().all(|&value| value == luminosities[0]),
        "{luminosities:?}"
    );
    assert_eq!(table.numbers("lbol_bands_used"), vec![3.0; marks.len()]);
    assert_eq!(
        table.numbers("galex_nuv_mag")[1..5],
        [-99.0, -999.0, -9999.0, 99.0]
    );
}

#[test]
fn a_flux_of_99_with_an_error_is_a_measurement() {
    let table = lbol(
        "redshift,ebv,ps1_g_ujy,ps1_r_ujy,ps1_i_ujy,ps1_i_err\n1,0,95,97,99,2\n1,0,95,97,99,99\n1,0,95,97,-1,-1\n",
        "",
    );
    assert_eq!(table.numbers("lbol_bands_used"), [3.0, 2.0, 2.0]);
}

#[test]
fn a_bare_flux_of_99_is_a_measurement_beside_others_of_its_size() {
    let table = lbol(
        "redshift,ebv,ps1_g_ujy,ps1_r_ujy,ps1_i_ujy\n1,0,95,97,99\n1,0,4,5,99\n",
        "",
    );
    assert_eq!(table.numbers("lbol_bands_used"), [3.0, 2.0]);
}

#[test]
fn a_wise_magnitude_without_its_error_is_no_detection() {
    let table = lbol(
        "redshift,ebv,sdss_g_mag,sdss_r_mag,wise_w3_mag,wise_w3_err\n1,0,19,19,11.3,0.1\n1,0,19,19,11.3,\n1,0,19,19,11.3,-99\n",
        "",
    );
    assert_eq!(table.numbers("lbol_bands_used"), [3.0, 2.0, 2.0]);
}

#[test]
fn a_bad_row_is_flagged_and_the_others_go_on() {
    let good = "1,0.02,19,19\n";
    let bad = "19.2,0.02,19,19\n,0.02,19,19\nunknown,0.02,19,19\n1,0.02,bright,19\n1,0.02,1900,19\n1,55,19,19\n1,0.02,,19\n";
    let table = lbol(
        &format!("redshift,ebv,sdss_g_mag,sdss_r_mag\n{good}{bad}"),
        "",
    );
    let statuses = [
        "ok",
        "bad_redshift",
        "no_redshift",
        "bad_redshift",
        "bad_value",
        "bad_value",
        "bad_value",
        "too_few_bands",
    ];
    assert_eq!(table.texts("lbol_status"), statuses);
    let luminosities = table.numbers("log_lbol");
    assert!(luminosities[0].is_finite() && luminosities[1..].iter().all(|value| value.is_nan()));
}

#[test]
fn a_magnitude_is_never_taken_for_the_redshift() {
    let bands = "sdss_g_mag,sdss_r_mag";
    refuse(
        &format!("z,{bands}\n19.1,19,19\n18.7,19,19\n1.2,19,19\n"),
        "",
        &["column `z`", "cannot be a redshift", "19.1"],
    );
    // Fluxes in the z band can look just like redshifts.
    refuse(
        &format!("r,i,z,{bands}\n1.0,1.1,1.2,19,19\n"),
        "",
        &["redshift", "beside other bands"],
    );
    assert!(lbol(&format!("Z,{bands}\n1.2,19,19\n"), "--ebv 0").numbers("log_lbol")[0].is_finite());
}

#[test]
fn positions_in_any_form_find_the_same_dust() {
    // The SFD map has E(B-V) = 0.01916 at 3C 273.
    let luminosity = |names: &str, cells: &str| {
        lbol(
            &format!("{names},redshift,galex_nuv_ab,ps1_g_ab,ps1_r_ab\n{cells},1,19,19,19\n"),
            "",
        )
        .numbers("log_lbol")[0]
    };
    let expected = luminosity("ebv", "0.01916");
    assert!(expected - luminosity("ebv", "0") > 0.02);
    let forms = [
        ("ra,dec", "187.2779,2.0524"),
        ("RAJ2000,DEJ2000", "12:29:06.7,+02:03:09"),
        ("ra [h],dec [deg]", "12.485193,2.0524"),
        ("ra [rad],dec [rad]", "3.268616,0.035821"),
        ("RAh,RAm,RAs,DE-,DEd,DEm,DEs", "12,29,6.7,+,2,3,9"),
        ("name", "SDSS J122906.69+020308.5"),
        ("ebv,ra,dec", "-99,187.2779,2.0524"),
    ];
    for (names, cells) in forms {
        assert_abs_diff_eq!(luminosity(names, cells), expected, epsilon = 2e-5);
    }
}

#[test]
fn without_dust_or_a_position_the_row_is_flagged() {
    assert_eq!(
        lbol("redshift,ps1_g_ab,ps1_r_ab\n1,19,19\n", "").texts("lbol_status"),
        ["no_extinction"]
    );
}

#[test]
fn a_repeated_name_must_be_told_apart() {
    let table = "ra,dec,ra,dec,redshift,ps1_g_ab,ps1_r_ab\n187,2,3,4,1,19,19\n";
    refuse(table, "", &["`ra`", "ra_1", "ra_2"]);
    refuse(
        "redshift,ebv,ps1_g_ab,ps1_r_ab,ps1_i_ab,ps1_i_ab\n1,0,19,19,19,20\n",
        "",
        &["ps1_i_ab_1", "ps1_i_ab_2"],
    );
    assert_eq!(
        lbol(table, "--column ra=ra_1 --column dec=dec_1").numbers("ra_2"),
        [3.0]
    );
}

#[test]
fn an_input_column_with_an_outputs_name_is_kept() {
    let table = lbol(
        "id,LOG_LBOL,redshift,ebv,ps1_g_ab,ps1_r_ab\n007,12.5,1,0,19,19\n",
        "",
    );
    assert_eq!(table.texts("id"), ["007"]);
    assert_eq!(table.numbers("LOG_LBOL_in"), [12.5]);
    assert!(table.numbers("log_lbol")[0] > 45.0);
}

#[test]
fn outputs_state_their_units_and_logarithms() {
    let scratch = Scratch::new();
    scratch.run("simulate quasars -n 3 -o in.fits");
    scratch.run("lbol in.fits -o out.ecsv --compare");
    let table = scratch.table("out.ecsv");
    let logarithms: Vec<_> = table
        .0
        .schema_ref()
        .fields()
        .iter()
        .filter(|field| field.name().starts_with("log_l"))
        .collect();
    assert!(logarithms.len() > 10);
    assert!(logarithms.iter().all(|field| {
        field
            .metadata()
            .get("unit")
            .is_some_and(|unit| unit.contains("erg"))
    }));
    assert!(
        table
            .0
            .schema_ref()
            .metadata
            .get("STEP2")
            .is_some_and(|record| record.contains("method = \"decompose\""))
    );
}

#[test]
fn mistyped_mappings_get_a_suggestion() {
    let table = "zbest1,ps1_g_ab,ps1_r_ab\n1,19,19\n";
    refuse(
        table,
        "--column redshfit=zbest1",
        &["did you mean `redshift`"],
    );
    refuse(
        table,
        "--column redshift=zbest2",
        &["did you mean `zbest1`"],
    );
    refuse(table, "--survey dr16", &["did you mean `dr16q`"]);
}

#[test]
fn dr16q_gives_the_same_reddening_on_both_of_its_scales() {
    let names = "IS_QSO_FINAL,Z,EXTINCTION,PSFFLUX,PSFFLUX_IVAR";
    let row = |extinction| {
        format!("1,1.5,\"({extinction},0,0,0)\",\"(10,11,12,13,14)\",\"(9,9,9,9,9)\"\n")
    };
    let table = format!("{names}\n{}{}", row("0.4239,0.3303"), row("0.5155,0.3793"));
    let expected = lbol(&table, "--ebv 0.1").numbers("log_lbol")[0];
    for luminosity in lbol(&table, "").numbers("log_lbol") {
        assert_abs_diff_eq!(luminosity, expected, epsilon = 1e-4);
    }
}

#[test]
fn inspect_names_each_columns_meaning_and_what_is_missing() {
    let report = Scratch::new()
        .write(
            "in.csv",
            "RAJ2000,DEJ2000,sdss_g_mag,sdss_g_err,note\n10,20,19.5,0.1,x\n",
        )
        .run("inspect in.csv");
    for expected in [
        "RAJ2000",
        "sdss_g_mag, error from sdss_g_err",
        "note",
        "not ready: no column is known to hold the redshift",
    ] {
        assert_says(&report, expected);
    }
}

#[test]
fn every_way_of_marking_a_limit_keeps_it_from_being_a_detection() {
    let forms = [
        ("wise_w3_vega,wise_w3_limit", "11.3,false", "11.3,true", ""),
        ("wise_w3_vega,wise_w3_limit", "11.3,0", "11.3,1", ""),
        ("wise_w3_vega,wise_w3_limit", "11.3,", "11.3,<", ""),
        ("wise_w3_vega,wise_w3_limit", "11.3,12.5", "11.3,11.3", ""),
        (
            "wise_w3_mjy,wise_w3_err,wise_w3_limit",
            "1.2,0.1,1",
            "1.2,,1",
            "",
        ),
        ("wise_w3_vega", "11.3", ">11.3", ""),
        ("wise_w3_vega,l_wise_w3_vega", "11.3,:", "11.3,>", ""),
        ("wise_w3_vega,wise_w3_ul", "11.3,0", "11.3,1", ""),
        ("F12,l_F12", "1.2,", "1.2,<", "--column wise_w3_mjy=F12"),
        ("wise_w3_mjy", "1.2", "< 1.2", ""),
        (
            "w3mpro,w3sigmpro",
            "11.3,0.1",
            "11.3,",
            "--column wise_w3_vega=w3mpro",
        ),
        (
            "m12,e_m12",
            "11.3,0.1",
            "11.3,",
            "--column wise_w3_vega=m12",
        ),
    ];
    for (names, detection, limit, options) in forms {
        let table = format!(
            "redshift,ebv,sdss_g_mag,sdss_r_mag,{names}\n1,0,19,19,{detection}\n1,0,19,19,{limit}\n"
        );
        assert_eq!(
            lbol(&table, options).numbers("lbol_bands_used"),
            [3.0, 2.0],
            "{limit}"
        );
    }
}

#[test]
fn a_limit_does_not_become_a_detection_when_its_error_is_not_kept() {
    let scratch = Scratch::with("in.csv", "wise_w3_vega,wise_w3_err\n11.3,0.1\n12.3,\n");
    scratch.run("select in.csv --keep wise_w3_vega -o out.fits");
    assert_eq!(
        scratch.table("out.fits").texts("wise_w3_vega"),
        ["11.3", ""]
    );
}

#[test]
fn csv_keeps_the_units_that_change_a_columns_meaning() {
    let scratch = Scratch::new();
    let columns = [
        ("redshift", ""),
        ("ebv", "mag"),
        ("sdss_g_mag", "mag"),
        ("sdss_r_jy", "mJy"),
        ("wise_w1_mag", "mag(AB)"),
    ];
    let header: String = columns
        .iter()
        .map(|(name, unit)| format!("# - {{name: {name}, unit: '{unit}', datatype: float64}}\n"))
        .collect();
    let names = columns.map(|(name, _)| name).join(" ");
    scratch.write(
        "in.ecsv",
        format!("# %ECSV 1.0\n# ---\n# datatype:\n{header}{names}\n1 0 19 0.09 17.6\n"),
    );
    scratch.run("lbol in.ecsv -o first.csv");
    assert!(
        scratch
            .read("first.csv")
            .starts_with("redshift,ebv,sdss_g_mag,\"sdss_r_jy [mJy]\",")
    );
    scratch.run("lbol first.csv -o second.csv");
    let table = scratch.table("second.csv");
    assert_eq!(table.numbers("log_lbol"), table.numbers("log_lbol_in"));
}

#[test]
fn the_summary_names_an_impossible_cell() {
    let scratch = Scratch::with(
        "in.csv",
        "redshift,ra,dec,sdss_g_mag,sdss_r_mag\n1,187,2,19,19\n1,187,2,bright,19\n1,187,2-,19,19\n",
    );
    let summary = scratch.run("lbol in.csv -o out.csv");
    assert!(
        summary.contains("row 2: \"bright\" in `sdss_g_mag`")
            && summary.contains("row 3: \"2-\" in `dec`"),
        "{summary}"
    );
}

#[test]
fn xrays_far_brighter_than_the_quasar_are_flagged() {
    let table = lbol(
        "redshift,ebv,sdss_g_mag,sdss_r_mag,log_l2kev\n1,0,19,19,44.3\n1,0,19,19,47\n",
        "",
    );
    assert_eq!(table.texts("lbol_status"), ["ok", "unlike_quasar"]);
}

#[test]
fn xray_columns_that_could_be_misread_are_refused() {
    let scratch = Scratch::with(
        "zero.csv",
        "redshift,flux_05_10,flux_2_10\n0.02,8e-12,5e-12\n",
    );
    scratch.refuse("nh zero.csv", &["`05`", "flux_0p5_10=flux_05_10"]);
    scratch.run("nh zero.csv --column flux_0p5_10=flux_05_10 --column flux_05_10=none");
    scratch
        .write(
            "logs.csv",
            "redshift,flux_2_10,flux_14_195\n0.02,-11.5,-10.9\n0.03,-11.7,-11.1\n",
        )
        .refuse("nh logs.csv", &["cannot be a flux", "-10.9"]);
    let without_mission =
        "XRAY_RA,CTP_RA,CTP_DEC,JUK,REDSHIFT,SOFT_FLUX,HARD_FLUX\n10,10,0,19,0.5,1e-14,3e-14\n";
    scratch
        .write("s82.csv", without_mission)
        .refuse("nh s82.csv", &["CATALOG"]);
}

#[test]
fn a_deep_limit_on_the_true_flux_singles_out_a_compton_thick_source() {
    // An unobscured source has about a third of its 14-195 keV flux in 2-10 keV; this one has under 1/250.
    let scratch = Scratch::with(
        "in.csv",
        "redshift,nh_gal,flux_14_195,flux_2_10_limit\n0.02,2e20,2.5e-11,1e-13\n",
    );
    scratch.run("nh in.csv -o out.csv");
    assert!(scratch.table("out.csv").numbers("p_compton_thick")[0] > 0.5);
}
