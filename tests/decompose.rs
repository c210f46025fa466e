//! `lbol`'s default method, on SEDs that are written down here and owe nothing to the model.

use std::fmt::Write;

use approx::assert_abs_diff_eq;

use crate::support::{Scratch, Table, assert_says};

const BANDS: [(&str, f64); 14] = [
    ("galex_fuv", 1535.0),
    ("galex_nuv", 2301.0),
    ("sdss_u", 3557.0),
    ("sdss_g", 4702.0),
    ("sdss_r", 6175.0),
    ("sdss_i", 7491.0),
    ("sdss_z", 8946.0),
    ("ukidss_j", 12483.0),
    ("ukidss_h", 16313.0),
    ("ukidss_k", 22010.0),
    ("wise_w1", 33680.0),
    ("wise_w2", 46180.0),
    ("wise_w3", 120700.0),
    ("wise_w4", 221900.0),
];

/// Rest Angstrom and log nu L_nu, much as in the mean SED of Richards et al. 2006.
const QUASAR: [(f64, f64); 8] = [
    (900.0, 46.02),
    (1200.0, 46.12),
    (3000.0, 45.95),
    (5100.0, 45.73),
    (1e4, 45.55),
    (1.3e4, 45.55),
    (3e4, 45.70),
    (3e5, 45.70),
];

fn quasar(aa: f64) -> f64 {
    let after = QUASAR.iter().position(|knot| knot.0 > aa).unwrap();
    let ((a, from), (b, to)) = (QUASAR[after - 1], QUASAR[after]);
    10f64.powf(from + (to - from) * (aa / a).ln() / (b / a).ln())
}

/// Its integral from 4 um: a line from the Lyman limit to 0.2 keV, then flat to 10 keV as in Steffen et al. 2006.
fn quasar_log_lbol() -> f64 {
    let xrays = 10f64.powf(0.721 * (quasar(2500.0) / 1.199e15).log10() + 4.531) * 4.836e17;
    let step = (4e4 / 912.0_f64).ln() / 1000.0;
    let at = |n: u32| quasar(912.0 * (step * (f64::from(n) + 0.5)).exp());
    let seen = step * (0..1000).map(at).sum::<f64>();
    let line = (quasar(912.0) - xrays) / (quasar(912.0) / xrays).ln() * (912.0 / 61.99_f64).ln();
    (seen + line + xrays * 50_f64.ln()).log10()
}

/// The quasar behind dust like the Small Magellanic Cloud's (Prevot et al. 1984).
fn reddened(aa: f64, ebv: f64) -> f64 {
    quasar(aa) * 10f64.powf(-0.4 * ebv * 1.39 * (aa / 1e4).powf(-1.2))
}

/// A passive galaxy of about 1e11 solar masses: cool stars, a few warmer ones, and a little dust.
fn galaxy(aa: f64) -> f64 {
    let stars = |kelvin: f64| {
        let x = 1.4388e8 / (aa * kelvin);
        x.powi(4) / x.exp_m1() / 4.78
    };
    1.5e44 * (stars(4200.0) + 0.006 * stars(20_000.0) + 0.005 * stars(250.0))
}

/// The luminosity distance in Mpc for H0 = 70 and Omega_m = 0.3, by the midpoint rule.
fn distance_mpc(z: f64) -> f64 {
    let inverse = |step: u32| {
        let at = (f64::from(step) + 0.5) * z / 2000.0;
        (0.3 * (1.0 + at).powi(3) + 0.7).powf(-0.5)
    };
    (1.0 + z) * 4282.75 * z / 2000.0 * (0..2000).map(inverse).sum::<f64>()
}

/// The cells of one source, with errors of 3 %. Bands that the IGM would absorb are empty.
fn row(z: f64, sed: impl Fn(f64) -> f64) -> String {
    let area = 4.0 * std::f64::consts::PI * (distance_mpc(z) * 3.0857e24).powi(2);
    let mut cells = z.to_string();
    for (_, aa) in BANDS {
        let rest = aa / (1.0 + z);
        if rest < 1250.0 {
            cells.push_str(",,");
        } else {
            let ujy = sed(rest) / area * aa / 2.9979e18 * 1e29;
            write!(cells, ",{ujy},{}", 0.03 * ujy).unwrap();
        }
    }
    cells
}

/// A folder with these rows, which end in the cells of the columns `more`.
fn catalogue(more: &str, rows: &[String]) -> Scratch {
    let bands = BANDS.map(|(band, _)| format!("{band}_ujy,{band}_ujy_err"));
    let text = format!("redshift,{}{more}\n{}\n", bands.join(","), rows.join("\n"));
    Scratch::with("in.csv", text)
}

fn lbol(scratch: &Scratch, options: &str) -> Table {
    let fixed = "--already-corrected extinction,igm,lines --overwrite";
    scratch.run(&format!("lbol in.csv -o out.fits {fixed} {options}"));
    scratch.table("out.fits")
}

fn half_widths(table: &Table) -> Vec<f64> {
    let ends = ["log_lbol_lo", "log_lbol_hi"].map(|name| table.numbers(name));
    let pairs = ends[0].iter().zip(&ends[1]);
    pairs.map(|(lo, hi)| (hi - lo) / 2.0).collect()
}

#[test]
fn one_sed_gives_one_answer_at_any_redshift() {
    let rows = [0.05, 0.2, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0].map(|z| row(z, quasar));
    let scratch = catalogue("", &rows);
    let table = lbol(&scratch, "");

    let ours = table.numbers("log_lbol");
    let mean = ours.iter().sum::<f64>() / 10.0;
    assert!(ours.iter().all(|x| (x - mean).abs() < 0.03), "{ours:?}");
    assert_abs_diff_eq!(mean, quasar_log_lbol(), epsilon = 0.05);
    assert_eq!(table.texts("lbol_status"), ["ok"; 10]);
}

#[test]
fn dust_and_a_host_leave_the_nucleus_as_it_was() {
    let rows = [
        row(0.5, quasar),
        row(0.5, |aa| reddened(aa, 0.2) + galaxy(aa)),
        row(0.5, |aa| 0.03 * quasar(aa) + galaxy(aa)),
        row(0.5, |aa| 0.1 * reddened(aa, 6.0) + galaxy(aa)),
    ];
    let table = lbol(&catalogue("", &rows), "");
    let ours = table.numbers("log_lbol");
    assert_abs_diff_eq!(ours[1], ours[0], epsilon = 0.12);
    assert_abs_diff_eq!(ours[2], ours[0] + 0.03_f64.log10(), epsilon = 0.1);
    assert_abs_diff_eq!(ours[3], ours[0] - 1.0, epsilon = 0.3);
    assert_abs_diff_eq!(table.numbers("agn_ebv")[1], 0.2, epsilon = 0.06);
    let types = ["unobscured", "reddened", "unobscured", "obscured"];
    assert_eq!(table.texts("agn_type"), types);
    // These SEDs are schematic, so the parts are known less well than the whole.
    let (found, nucleus) = (table.numbers("log_l5100_agn")[2], 0.03 * quasar(5100.0));
    assert_abs_diff_eq!(found, nucleus.log10(), epsilon = 0.2);
    let fractions = table.numbers("agn_fraction");
    assert!(fractions[2] < fractions[3] && fractions[3] < fractions[1]);
    assert_abs_diff_eq!(table.numbers("log_mstar")[2], 11.0, epsilon = 0.3);
    // The bare quasar hides its stars.
    assert!(table.numbers("log_mstar")[0].is_nan() && table.numbers("log_mstar_hi")[0] > 9.0);
}

#[test]
fn a_galaxy_alone_gets_an_upper_limit() {
    let table = lbol(&catalogue("", &[row(0.1, galaxy)]), "");
    assert_eq!(table.texts("lbol_status"), ["no_agn"]);
    assert!(table.numbers("log_lbol")[0].is_nan() && table.numbers("p_agn")[0] < 0.2);
    assert!((41.0..44.0).contains(&table.numbers("log_lbol_hi")[0]));
}

#[test]
fn a_jet_is_flagged() {
    let synchrotron = |aa: f64| 10f64.powf(46.0 - 0.3 * (aa / 3e4).log10().powi(2));
    let table = lbol(&catalogue("", &[row(0.4, synchrotron)]), "");
    assert_eq!(table.texts("lbol_status"), ["jet"]);
}

#[test]
fn a_blended_bluest_band_is_rejected_or_covered() {
    let blended = |aa: f64| quasar(aa) * if aa < 1300.0 { 8.0 } else { 1.0 };
    let table = lbol(&catalogue("", &[row(0.8, quasar), row(0.8, blended)]), "");
    let ours = table.numbers("log_lbol");
    assert_abs_diff_eq!(ours[1], ours[0], epsilon = half_widths(&table)[1]);
    assert_eq!(table.texts("lbol_status"), ["ok", "band_rejected"]);
}

#[test]
fn errors_of_the_redshift_and_the_xrays_widen_the_interval() {
    let cells = [",0,45.5,", ",0.25,45.5,", ",0,45.5,0.5"];
    let rows = cells.map(|more| row(1.0, quasar) + more);
    let scratch = catalogue(",redshift_err,log_l2kev,log_l2kev_err", &rows);
    let by_distance = (distance_mpc(1.25) / distance_mpc(0.75)).log10();
    for method in ["decompose", "posterior"] {
        let widths = half_widths(&lbol(&scratch, &format!("--method {method}")));
        assert!(widths[0] < 0.08 && widths[2] > 0.12, "{widths:?}");
        assert_abs_diff_eq!(widths[1], by_distance, epsilon = 0.05);
    }
}

#[test]
fn a_distance_replaces_that_of_the_redshift() {
    let seyfert = row(0.004, |aa| 0.003 * quasar(aa) + 0.1 * galaxy(aa));
    let own = distance_mpc(0.004);
    let rows = [",".into(), format!(",{own}"), format!(",{}", 1.5 * own)];
    let rows = rows.map(|more| format!("{seyfert}{more}"));
    let ours = lbol(&catalogue(",distance_mpc", &rows), "").numbers("log_lbol");
    assert_abs_diff_eq!(ours[1], ours[0], epsilon = 1e-3);
    assert_abs_diff_eq!(ours[2], ours[0] + 2.25_f64.log10(), epsilon = 0.04);
}

#[test]
fn a_wider_range_adds_the_torus_and_the_hard_xrays() {
    let scratch = catalogue(",log_l2kev", &[row(0.1, quasar) + ",45"]);
    let power =
        |range| 10f64.powf(lbol(&scratch, &format!("--range {range}")).numbers("log_lbol")[0]);
    let [torus, hard] = [power("30um:4um"), power("10keV:100keV")];
    // Both ends are flat in nu L_nu.
    assert_abs_diff_eq!(torus / quasar(1e5) / 7.5_f64.ln(), 1.0, epsilon = 0.15);
    assert_abs_diff_eq!(hard / 1e45 / 10_f64.ln(), 1.0, epsilon = 0.01);
    let sum = torus + power("4um:10keV") + hard;
    assert_abs_diff_eq!(sum / power("30um:100keV"), 1.0, epsilon = 0.01);
    scratch.refuse(
        "lbol in.csv --method posterior --range 30um:10keV",
        &["decompose"],
    );
    scratch.refuse("lbol in.csv --range 100um:10keV", &["30"]);
}

#[test]
fn a_known_host_is_believed() {
    let rows = [",0", ",0.5"].map(|more| row(0.5, |aa| 0.05 * quasar(aa) + galaxy(aa)) + more);
    let table = lbol(&catalogue(",host_fraction", &rows), "");
    let fractions = table.numbers("agn_fraction");
    assert!(fractions[0] > 0.999 && table.numbers("log_mstar_hi")[0].is_nan());
    assert_abs_diff_eq!(fractions[1], 0.5, epsilon = 0.1);
}

#[test]
fn an_impossible_mass_is_flagged() {
    let rows = [",9", ",5"].map(|more| row(1.0, quasar) + more);
    let table = lbol(&catalogue(",log_mbh", &rows), "");
    assert_eq!(table.texts("lbol_status"), ["ok", "doubtful_mass"]);
}

#[test]
fn simulated_hosts_and_dust_are_recovered_and_can_be_trained_on() {
    let scratch = Scratch::new();
    scratch.run("simulate quasars --hosts -n 600 --seed 3 -o in.fits");
    assert_says(&scratch.run("train lbol in.fits -o own.model"), "priors");
    for options in ["", "--model own.model"] {
        scratch.run(&format!("lbol in.fits -o out.fits --overwrite {options}"));
        let table = scratch.table("out.fits");
        let [lo, hi, truth, ebv] = ["log_lbol_lo", "log_lbol_hi", "true_log_lbol", "agn_ebv"]
            .map(|name| table.numbers(name));
        let answered: Vec<_> = (0..600).filter(|&row| ebv[row] >= 0.0).collect();
        let is_held = |row: &&usize| (lo[**row]..hi[**row]).contains(&truth[**row]);
        let held = answered.iter().filter(is_held).count() as f64 / answered.len() as f64;
        assert!(answered.len() > 400 && (0.6..0.8).contains(&held), "{held}");
    }
}
