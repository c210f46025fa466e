//! `agn`: both sides in one posterior.

use crate::support::{Scratch, assert_says};

/// A blue quasar at z = 1, with 10^46.0 erg/s.
const BANDS: &str =
    "redshift,ebv,nh_gal,sdss_u_ab,sdss_g_ab,sdss_r_ab,sdss_i_ab,sdss_z_ab,wise_w1_ab,wise_w2_ab";
const QUASAR: &str = "1,0,1e20,19.0,18.9,18.7,18.7,18.65,17.5,16.9";

pub(crate) fn survey(rows: usize) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!(
        "simulate agn -n {rows} --bands --measurements xmm --max-redshift 1 -o in.fits"
    ));
    scratch
}

#[test]
fn simulated_truths_lie_in_the_intervals() {
    let scratch = survey(600);
    scratch.run("agn in.fits -o out.fits");
    let table = scratch.table("out.fits");
    for (name, least, most) in [
        ("log_lbol", 0.6, 0.78),
        ("log_lx", 0.56, 0.78),
        ("log_nh", 0.8, 0.97),
    ] {
        let [lo, hi, truth] = [
            format!("{name}_lo"),
            format!("{name}_hi"),
            format!("true_{name}"),
        ]
        .map(|it| table.numbers(&it));
        let held = (0..600).filter(|&row| {
            (lo[row]..=hi[row])
                .contains(&truth[row].clamp(20.0, if name == "log_nh" { 25.0 } else { 99.0 }))
        });
        let share = held.count() as f64 / 600.0;
        assert!((least..most).contains(&share), "{name}: {share}");
    }
}

#[test]
fn sides_that_disagree_keep_their_own_answers_and_either_may_be_missing() {
    let rows = [
        format!("{QUASAR},6e-14,9e-14"),
        format!("{QUASAR},6e-12,9e-12"),
        format!("{QUASAR},,"),
        "1,0,1e20,,,,,,,,6e-14,9e-14".to_owned(),
        "1,0,1e20,,,,,,,,,".to_owned(),
    ];
    let scratch = Scratch::with(
        "in.csv",
        format!("{BANDS},flux_0p5_2,flux_2_10\n{}\n", rows.join("\n")),
    );
    scratch.run("agn in.csv -o agn.csv");
    scratch.run("lbol in.csv -o lbol.csv");
    let table = scratch.table("agn.csv");
    assert_eq!(
        table.texts("agn_status"),
        [
            "ok",
            "sides_disagree",
            "no_xrays",
            "no_photometry",
            "too_few_measurements"
        ]
    );
    let [lbol, lx, kx] = ["log_lbol", "log_lx", "log_kx"].map(|name| table.numbers(name));
    let alone = scratch.table("lbol.csv").numbers("log_lbol")[0];
    assert!(
        (lbol[1] - alone).abs() < 1e-3 && (lbol[2] - alone).abs() < 1e-3,
        "{lbol:?} {alone}"
    );
    // At z = 1, D_L is 6608 Mpc: with a photon index of 1.85, 9e-14 erg/s/cm^2 is 10^44.63 erg/s.
    assert!((lx[0] - 44.63).abs() < 0.15, "{lx:?}");
    assert!(
        (kx[0] - (lbol[0] - lx[0])).abs() < 0.05 && kx[2].is_nan() && kx[3].is_nan(),
        "{kx:?}"
    );
    // Duras et al. 2020 give a correction of 23 there.
    assert!(
        (lbol[3] - lx[3] - 23f64.log10()).abs() < 0.15,
        "{lbol:?} {lx:?}"
    );
}

#[test]
fn draws_follow_the_posterior_and_do_not_depend_on_threads() {
    let scratch = survey(40);
    scratch.run("agn in.fits --samples 400 --likelihood -o a.csv");
    scratch.run("agn in.fits --samples 400 --likelihood -o b.csv --threads 1");
    assert!(scratch.read("a.csv") == scratch.read("b.csv"));
    let table = scratch.table("a.csv");
    let cells = |name: &str| -> Vec<Vec<f64>> {
        let numbers = |cell: &String| {
            cell.split(['(', ',', ')'])
                .filter_map(|it| it.trim().parse().ok())
                .collect()
        };
        table.texts(name).iter().map(numbers).collect()
    };
    for name in ["log_lbol", "log_lx"] {
        let (draws, [lo, hi]) = (
            cells(&format!("{name}_samples")),
            ["lo", "hi"].map(|end| table.numbers(&format!("{name}_{end}"))),
        );
        let rows = || (0..40).filter(|&row| lo[row].is_finite());
        let held = rows().map(|row| {
            draws[row]
                .iter()
                .filter(|draw| (lo[row]..=hi[row]).contains(draw))
                .count()
        });
        let share = held.sum::<usize>() as f64 / (400 * rows().count()) as f64;
        assert!((share - 0.68).abs() < 0.04, "{name}: {share}");
    }
    let likelihood = &cells("nh_likelihood")[0];
    assert_eq!(likelihood.len(), 32);
    assert!((likelihood.iter().copied().fold(0.0, f64::max) - 1.0).abs() < 1e-6);
    scratch.refuse("agn in.fits --samples 10001", &["samples", "10000"]);
}

#[test]
fn the_page_shows_both_sides_of_a_source() {
    let scratch = survey(30);
    scratch.run("agn in.fits -o out.fits --report page.html");
    let page = scratch.read("page.html");
    for part in ["Both sides", "Rest wavelength", "Posterior", "Duras"] {
        assert_says(&page, part);
    }
}

#[test]
fn a_table_with_neither_side_is_refused() {
    Scratch::with("in.csv", "redshift,sdss_g_ab\n1,19\n")
        .refuse("agn in.csv", &["in.csv", "X-ray flux"]);
}

#[test]
fn a_table_for_a_paper_has_limits_as_limits_and_rounded_numbers() {
    let rows =
        "x,x_lo,x_hi,x_censored,p\n21,20,22.5,-1,0.4801\n23,22.5,23.5,0,0.126\n24.5,23.25,25,1,\n";
    let scratch = Scratch::with("in.csv", rows);
    scratch.run("select in.csv --compute q=round(p,2) -o out.tex");
    for row in [
        "$<22.5$ & -1 & 0.4801 & 0.48 ",
        "$23.00^{+0.50}_{-0.50}$ & 0 & 0.126 & 0.13 ",
        "$>23.25$ & 1 &  &  ",
    ] {
        assert_says(&scratch.read("out.tex"), row);
    }
}
