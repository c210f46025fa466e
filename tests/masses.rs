//! Black-hole masses from the widths of lines.

use crate::support::{Scratch, Table, assert_close};

fn lbol(names: &str, rows: &[&str]) -> Table {
    let rows: Vec<_> = rows
        .iter()
        .map(|row| format!("0.5,0,18.1,18.0,17.9,17.9,17.8,{row}\n"))
        .collect();
    let content = format!(
        "redshift,ebv,sdss_u_ab,sdss_g_ab,sdss_r_ab,sdss_i_ab,sdss_z_ab,{names}\n{}",
        rows.concat()
    );
    let scratch = Scratch::with("in.csv", content);
    scratch.run("lbol in.csv -o out.csv");
    scratch.table("out.csv")
}

#[test]
fn each_route_gives_its_papers_mass() {
    for (route, names, row, expected) in [
        // 2.0e6 (L / 1e42)^0.55 (FWHM / 1000)^2.06
        ("halpha", "halpha_fwhm,log_lhalpha", "4000,43", 8.0913),
        // 6.91 + 0.5 log(L / 1e44) + 2 log(FWHM / 1000)
        ("hbeta", "hbeta_fwhm,log_l5100_cont", "4000,45", 8.6141),
        // 0.74 + 0.62 log(L / 1e44) + 2 log FWHM
        ("mgii", "mgii_fwhm,log_l3000_cont", "4000,45", 8.5641),
        // 0.66 + 0.53 log(L / 1e44) + 2 log FWHM
        ("civ", "civ_fwhm,log_l1350_cont", "4000,45", 8.3941),
        // 0.309e9 (sigma / 200)^4.38
        ("sigma_star", "sigma_star", "250", 8.9144),
    ] {
        let table = lbol(names, &[row]);
        assert_eq!(table.texts("mbh_route"), [route]);
        assert_close(&table.numbers("log_mbh"), &[expected], 1e-3);
        assert_close(&table.numbers("log_mbh_hi"), &[expected + 0.4], 1e-3);
        let ratio = table.numbers("log_lbol")[0] - 1.3e38f64.log10() - expected;
        assert_close(&table.numbers("log_edd_ratio"), &[ratio], 1e-3);
    }
}

#[test]
fn a_given_mass_wins_and_an_impossible_width_is_flagged() {
    let table = lbol(
        "log_mbh,hbeta_fwhm,mgii_fwhm",
        &["8.5,4000,4000", ",4000,4000", ",40,4000"],
    );
    assert_eq!(table.texts("mbh_route"), ["given", "hbeta", "mgii"]);
    assert_eq!(table.texts("lbol_status")[2], "doubtful_mass");
    let from_continuum =
        6.91 + 0.5 * (table.numbers("log_l5100_agn")[1] - 44.0) + 2.0 * 4f64.log10();
    assert_close(&table.numbers("log_mbh")[..2], &[8.5, from_continuum], 1e-3);
}

#[test]
fn a_mass_of_an_earlier_run_is_derived_afresh() {
    let table = lbol(
        "log_mbh,mbh_route,hbeta_fwhm,log_l5100_cont",
        &["7,hbeta,4000,45", "7,given,4000,45"],
    );
    assert_eq!(table.texts("mbh_route"), ["hbeta", "given"]);
    assert_close(&table.numbers("log_mbh"), &[8.6141, 7.0], 1e-3);
}
