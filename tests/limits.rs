//! What errors say: limits, placeholders, missing errors and errors in units of their own.

use crate::support::{Scratch, Table, assert_close, assert_says};

/// The result of a command on a table with these columns and rows, each after the same `start`.
/// A name may be followed by a unit in brackets.
fn run(command: &str, (names, start): (&str, &str), rows: &[&str]) -> Table {
    let rows: String = rows.iter().map(|row| format!("{start}{row}\n")).collect();
    let columns = names.split(',').map(|heading| {
        let (name, unit) = heading.split_once(" [").unwrap_or((heading, "]"));
        (name, &unit[..unit.len() - 1])
    });
    let (mut header, mut plain) = (String::new(), Vec::new());
    for (name, unit) in columns {
        header += &format!("# - {{name: {name}, unit: '{unit}', datatype: float64}}\n");
        plain.push(name);
    }
    let names = plain.join(",");
    let table =
        format!("# %ECSV 1.0\n# ---\n# delimiter: ','\n# datatype:\n{header}{names}\n{rows}");
    let scratch = Scratch::with("in.ecsv", table);
    scratch.run(&format!("{command} in.ecsv -o out.fits"));
    scratch.table("out.fits")
}

/// What our name `ours` is in each row.
fn read(names: &str, rows: &[&str], ours: &str) -> Vec<String> {
    let table = run(&format!("select --compute value={ours}"), (names, ""), rows);
    let short = |value: &f64| format!("{:.3e}", value).replace("NaN", "");
    table.numbers("value").iter().map(short).collect()
}

#[test]
fn a_negative_or_placeholder_error_marks_a_limit() {
    let quasar = (
        "redshift,ebv,sdss_g_mjy,sdss_r_mjy,sdss_i_mjy,wise_w3_mjy,wise_w3_err,wise_w3_limit",
        "1,0,0.09,0.1,0.1,",
    );
    let rows = ["6,,1", "6,-2,", "6,-9999,", "6,-99,", "6,9999,", "6,0.3,"];
    let found = run("lbol --method posterior", quasar, &rows).numbers("log_lbol");
    assert_eq!(found[1..5], [found[0]; 4]);
    assert!(found[5] > found[0] + 0.05);

    let agn = (
        "redshift,nh_gal,flux_2_10,flux_2_10_err,flux_0p5_2,flux_0p5_2_err,flux_0p5_2_limit",
        "0.05,1e20,1e-13,1e-14,",
    );
    let rows = [
        "5e-14,,1",
        "5e-14,-5e-14,",
        "5e-14,-99,",
        "5e-14,99,",
        "5e-14,5e-15,",
    ];
    let found = run("nh", agn, &rows).numbers("log_nh");
    assert_eq!(found[1..4], [found[0]; 3]);
    assert!(found[4] < found[0] - 1.0);

    let rows = ["25,-1", "25,99", "25,99.99", "25,0.1", "99,99"];
    let limits = read("sdss_u_ab,sdss_u_err", &rows, "sdss_u_limit");
    assert_eq!(limits, ["2.500e1", "2.500e1", "2.500e1", "", ""]);
}

#[test]
fn errors_of_99_and_lower_errors_can_be_real() {
    assert_eq!(
        read("sdss_u_ujy,sdss_u_err", &["990,99"], "sdss_u_snr"),
        ["1.000e1"]
    );
    assert_eq!(
        read("sdss_u_ab,sdss_u_err [mmag]", &["20,99"], "sdss_u_err"),
        ["9.900e-2"]
    );
    let both = "flux_2_10,e_flux_2_10,E_flux_2_10";
    assert_eq!(
        read(both, &["1e-13,-1e-14,3e-14"], "flux_2_10_err"),
        ["2.000e-14"]
    );
}

#[test]
fn a_value_without_its_error_is_the_weakest_of_detections() {
    let quasar = (
        "redshift,ebv,sdss_g_mjy,sdss_r_mjy,sdss_i_mjy,wise_w3_mjy,wise_w3_err",
        "1,0,0.09,0.1,0.1,",
    );
    let rows = ["6,1.8", "6,", "6,0", "6,0.12"];
    let found = run("lbol --method posterior", quasar, &rows).numbers("log_lbol");
    assert_close(&found[1..3], &[found[0]; 2], 1e-6);
    assert!(found[3] > found[0] + 0.02);

    let agn = (
        "redshift,nh_gal,flux_2_10,flux_0p5_2,flux_0p5_2_err",
        "0.05,1e20,1e-13,",
    );
    let found = run("nh", agn, &["1e-14,3e-15", "1e-14,", "1e-14,7e-16"]).numbers("log_nh_lo");
    assert_close(&found[1..2], &found[..1], 1e-6);
    assert!(found[0] < found[2]);
}

#[test]
fn values_and_errors_each_follow_their_own_unit() {
    // Each is 1e-13 with an error of a tenth.
    let fluxes = [
        ("flux_2_10 [fW/m2],flux_2_10_err [aW/m2]", "0.1,10"),
        ("flux_2_10,flux_2_10_err [%]", "1e-13,10"),
        ("flux_2_10,flux_2_10_err [dex]", "1e-13,0.0434294"),
        ("flux_2_10 [log(W/m2)],flux_2_10_err", "-16,0.0434294"),
        (
            "flux_2_10 [log(mW/m2)],flux_2_10_err [fW/m2]",
            "\u{2212}13,0.01",
        ),
        ("flux_2_10 [dex],flux_2_10_err [dex]", "-13,0.0434294"),
    ];
    for (names, row) in fluxes {
        assert_eq!(read(names, &[row], "flux_2_10"), ["1.000e-13"], "{names}");
        assert_eq!(
            read(names, &[row], "flux_2_10_err"),
            ["1.000e-14"],
            "{names}"
        );
    }
    assert_eq!(
        read("flux_2_10 [log(mW/m2)]", &["-13"], "flux_2_10"),
        ["1.000e-13"]
    );
    assert_eq!(
        read("ps1_g_mjy [log(mJy)]", &["-1", "0"], "ps1_g_mjy"),
        ["1.000e-1", "1.000e0"]
    );
    assert_eq!(
        read("ps1_g_ab,ps1_g_err [mmag]", &["19,20"], "ps1_g_err"),
        ["2.000e-2"]
    );
    assert_eq!(
        read("ps1_g_ujy,ps1_g_err [mag]", &["10,0.108574"], "ps1_g_err"),
        ["1.000e0"]
    );
    assert_eq!(read("ebv [mmag]", &["25"], "ebv"), ["2.500e-2"]);
    assert_eq!(
        read("host_fraction [%]", &["0.5"], "host_fraction"),
        ["5.000e-3"]
    );
    assert_eq!(read("mgii_ew [nm]", &["4"], "mgii_ew"), ["4.000e1"]);
    assert_eq!(
        read("lumdist [kpc]", &["4200"], "distance_mpc"),
        ["4.200e0"]
    );
}

#[test]
fn a_redshifts_error_is_found_under_its_usual_names() {
    let forms = [
        ("z,z_err", "1,0.1"),
        ("z,e_z", "1,0.1"),
        ("z,e_z,E_z", "1,0.05,0.15"),
        ("redshift,zerr", "1,0.1"),
        ("zspec,e_zspec", "1,0.1"),
        ("z,z_lo,z_hi", "1,0.95,1.15"),
        ("redshift,redshift_l68,redshift_u68", "1,0.95,1.15"),
    ];
    for (names, row) in forms {
        assert_eq!(read(names, &[row], "redshift_err"), ["1.000e-1"], "{names}");
    }
    assert_eq!(
        read("z,z_err", &["1,-99", "1,99"], "redshift"),
        ["1.000e0"; 2]
    );
    assert_eq!(read("z,z_err", &["1,-99", "1,99"], "redshift_err"), [""; 2]);
    // Here `z_err` belongs to a band.
    for names in ["redshift,z,z_err", "redshift,i_err,z_err"] {
        let scratch = Scratch::with("in.csv", format!("{names}\n1,0.1,0.1\n"));
        assert_says(&scratch.run("inspect in.csv"), "redshift: in 1 of");
    }
}
