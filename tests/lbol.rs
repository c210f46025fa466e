//! `lbol`, from a catalogue to luminosities.

use approx::assert_abs_diff_eq;

use crate::support::{Scratch, Table};

const UGRIZ: &str = "sdss_u_mag,sdss_g_mag,sdss_r_mag,sdss_i_mag,sdss_z_mag";
const QUASAR: &str = "19.3,19.2,18.95,18.9,18.9";

fn lbol(scratch: &Scratch, arguments: &str) -> Table {
    scratch.run(&format!("lbol in.csv -o out.fits --overwrite {arguments}"));
    scratch.table("out.fits")
}

fn posterior(scratch: &Scratch, arguments: &str) -> Table {
    lbol(scratch, &format!("--method posterior {arguments}"))
}

fn one_quasar(redshift: f64) -> Scratch {
    Scratch::with(
        "in.csv",
        format!("redshift,ebv,{UGRIZ}\n{redshift},0.05,{QUASAR}\n"),
    )
}

#[test]
fn simulated_quasars_are_recovered_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.run("simulate quasars -n 3000 --seed 5 -o in.csv");
    let table = posterior(&scratch, "");
    let (ours, truth) = (table.numbers("log_lbol"), table.numbers("true_log_lbol"));
    let close = ours
        .iter()
        .zip(&truth)
        .filter(|(a, b)| (*a - *b).abs() < 0.1);
    assert!(close.count() > 2800);
    let table = lbol(&scratch, "");
    let [lo, hi] = ["log_lbol_lo", "log_lbol_hi"].map(|name| table.numbers(name));
    let held = (0..3000).filter(|&row| (lo[row]..hi[row]).contains(&truth[row]));
    assert!((1950..2450).contains(&held.count()));
    let on_threads = |threads| {
        let mut command = scratch.command("lbol in.csv");
        command
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
            .stdout
    };
    assert!(on_threads("1").len() > 100_000 && on_threads("1") == on_threads("3"));
}

#[test]
fn luminosities_carry_one_plus_z_and_their_units() {
    let scratch = Scratch::with("in.csv", "redshift,b_ab,v_ab,r_ab\n1,20.2,20,19.9\n");
    let own = "--band b=4000A --band v=6000A --band r=8000A";
    let table = posterior(
        &scratch,
        &format!("{own} --already-corrected extinction,igm,lines"),
    );
    assert_abs_diff_eq!(table.numbers("log_l3000")[0], 44.97668, epsilon = 1e-5);
    for field in table.0.schema_ref().fields() {
        if field.name().starts_with("log_l") {
            assert_eq!(field.metadata()["unit"], "log(erg/s)");
        }
    }
}

#[test]
fn every_way_of_stating_a_flux_gives_the_same_answer() {
    let scratch = Scratch::new();
    let with_w1 = |column: &str, value: f64| {
        scratch.write(
            "in.csv",
            format!("redshift,ebv,{UGRIZ},{column}\n1.2,0,{QUASAR},{value}\n"),
        );
        posterior(&scratch, "").numbers("log_lbol")[0]
    };
    let vega = with_w1("wise_w1_vega", 15.0);
    for (column, value) in [
        ("wise_w1_mag", 15.0),
        ("wise_w1_ab", 17.673208),
        ("wise_w1_mjy", 0.30954),
        ("wise_w1_ujy", 309.54),
        ("wise_w1_nmgy", 85.2544),
    ] {
        assert_abs_diff_eq!(with_w1(column, value), vega, epsilon = 1e-5);
    }
    assert!((with_w1("wise_w1_ab", 17.0) - vega).abs() > 0.02);

    scratch.write(
        "in.csv",
        format!("redshift,ebv,{UGRIZ},irac_1_mag\n1.2,0,{QUASAR},15\n"),
    );
    scratch.refuse("lbol in.csv", &["irac_1", "AB", "Vega"]);
}

#[test]
fn non_detections_are_neither_a_crash_nor_a_detection() {
    let scratch = Scratch::new();
    let rows =
        [",,", "-3,10,", "15,10,", ",,30", "60,10,"].map(|nuv| format!("1.2,0,{QUASAR},{nuv}\n"));
    let header = format!("redshift,ebv,{UGRIZ},galex_nuv_ujy,galex_nuv_err,galex_nuv_limit\n");
    scratch.write("in.csv", header + &rows.concat());
    let table = lbol(&scratch, "");
    assert_eq!(table.numbers("lbol_bands_used"), [5.0, 5.0, 5.0, 5.0, 6.0]);
    assert_eq!(table.texts("lbol_status"), ["ok"; 5]);
    let log_lbol = table.numbers("log_lbol");
    assert!(log_lbol[1] < log_lbol[2] && log_lbol[2] < log_lbol[0] && log_lbol[3] < log_lbol[0]);
}

#[test]
fn bad_rows_get_a_status_while_the_others_go_on() {
    let scratch = Scratch::new();
    let rows = [
        (format!("1.2,0.02,{QUASAR}"), "ok"),
        (format!(",0.02,{QUASAR}"), "no_redshift"),
        (format!("19.2,0.02,{QUASAR}"), "bad_redshift"),
        ("1.2,0.02,-99,,18.9,,99".to_owned(), "too_few_bands"),
        (format!("1.2,,{QUASAR}"), "no_extinction"),
        (
            "1.2,0.02,19.3,19.2,15,18.9,18.9".to_owned(),
            "band_rejected",
        ),
        (format!("0.1,0.02,{QUASAR}"), "host_dominated"),
        (format!("1.3,0.02,{QUASAR}"), "ok"),
    ];
    let lines: Vec<_> = rows.iter().map(|(line, _)| line.as_str()).collect();
    scratch.write(
        "in.csv",
        format!("redshift,ebv,{UGRIZ}\n{}\n", lines.join("\n")),
    );
    let mut expected = rows.map(|(_, status)| status);
    let table = posterior(&scratch, "");
    assert_eq!(table.texts("lbol_status"), expected);
    let log_lbol = table.numbers("log_lbol");
    let missing: Vec<_> = (0..8).filter(|&row| log_lbol[row].is_nan()).collect();
    assert_eq!(missing, [1, 2, 3]);
    assert_abs_diff_eq!(log_lbol[5], log_lbol[0], epsilon = 0.02);

    // A faint blue nucleus is no trouble once its host is fitted.
    expected[6] = "ok";
    assert_eq!(lbol(&scratch, "").texts("lbol_status"), expected);
}

#[test]
fn each_correction_and_option_moves_the_answer_its_own_way() {
    let scratch = one_quasar(2.6);
    for method in [lbol, posterior] {
        let default = method(&scratch, "").numbers("log_lbol")[0];
        let change = |arguments| method(&scratch, arguments).numbers("log_lbol")[0] - default;
        assert!((-0.09..-0.03).contains(&change("--already-corrected extinction")));
        assert!((-0.06..-0.003).contains(&change("--already-corrected igm")));
        assert!((0.005..0.06).contains(&change("--already-corrected lines")));
        assert!((-0.2..-0.03).contains(&change("--range 1um:10keV")));
        assert_abs_diff_eq!(change("--anisotropy"), 0.75_f64.log10(), epsilon = 1e-9);
        assert_abs_diff_eq!(change("--h0 35"), 4_f64.log10(), epsilon = 0.06);
    }
    let [with_host, without] =
        ["", "--already-corrected host"].map(|it| posterior(&scratch, it).numbers("log_lbol")[0]);
    assert!((0.0..0.03).contains(&(without - with_host)));
    scratch.refuse(
        "lbol in.csv --method posterior --range 30um:10keV",
        &["range", "4um"],
    );
}

#[test]
fn an_absorber_table_can_replace_the_built_in_one() {
    let scratch = one_quasar(3.0);
    let log_lbol = |arguments| lbol(&scratch, arguments).numbers("log_lbol")[0];
    scratch.copy("crates/sed/data/haardt_madau2012_cddf.csv");
    assert_eq!(log_lbol("--igm haardt_madau2012_cddf.csv"), log_lbol(""));

    let header = "logN_lo,logN_hi,z_lo,z_hi,log10_A,beta,gamma";
    scratch.write("empty.csv", format!("{header}\n12,22,0,,-50,1.5,0\n"));
    let clear = log_lbol("--already-corrected igm");
    assert_abs_diff_eq!(log_lbol("--igm empty.csv"), clear, epsilon = 1e-9);

    scratch.write(
        "bad.csv",
        format!("{header}\n12,15,0,,8,1.5,0\n17,15,0,,8,1.5,0\n"),
    );
    scratch.refuse("lbol in.csv --igm bad.csv", &["bad.csv", "row 2", "log N"]);
    scratch.refuse("lbol in.csv --igm in.csv", &["logN_lo"]);
}

#[test]
fn a_band_by_its_curve_equals_the_built_in_one() {
    let scratch = one_quasar(3.0);
    let options = "--already-corrected extinction --column sdss_u_ab=sdss_u_mag";
    let built_in = lbol(&scratch, options).numbers("log_lbol")[0];
    scratch.copy("crates/sed/data/filters/sdss_u.csv");
    scratch.write(
        "in.csv",
        scratch.read("in.csv").replace("sdss_u_mag", "sdss_mine_ab"),
    );
    let own = lbol(
        &scratch,
        "--already-corrected extinction --band sdss_mine=sdss_u.csv",
    );
    assert_abs_diff_eq!(own.numbers("log_lbol")[0], built_in, epsilon = 1e-9);
}

#[test]
fn a_mass_gives_an_eddington_ratio() {
    let scratch = Scratch::new();
    let header = format!("redshift,ebv,{UGRIZ},log_mbh,log_mbh_err");
    scratch.write(
        "in.csv",
        format!("{header}\n1.2,0,{QUASAR},9,0.4\n1.2,0,{QUASAR},,\n"),
    );
    let table = lbol(&scratch, "");
    let (log_lbol, ratio) = (table.numbers("log_lbol"), table.numbers("log_edd_ratio"));
    assert_abs_diff_eq!(ratio[0], log_lbol[0] - 1.3e47_f64.log10(), epsilon = 1e-9);
    assert!((0.4..0.42).contains(&table.numbers("log_edd_ratio_err")[0]));
    assert!(ratio[1].is_nan() && log_lbol[1] == log_lbol[0]);
}
