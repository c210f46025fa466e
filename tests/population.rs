//! `population`: the shares of the classes.

use crate::{
    agn::survey,
    support::{Scratch, assert_says},
};

const ONE_BIN: &str = "population in.csv --lx-bins 41,47 --z-bins 0,1 --nh-gal 1e20 -o out.csv";

/// 150 sources that are plainly unobscured, and 50 whose soft X-rays are gone.
fn two_kinds() -> Scratch {
    let rows =
        "0.05,3e-12,2.5e-12,3.5e-12\n".repeat(150) + &"0.05,3e-14,1.2e-12,3.5e-12\n".repeat(50);
    Scratch::with(
        "in.csv",
        format!("redshift,xmm_flux_0p5_2,xmm_flux_2_4p5,xmm_flux_4p5_12\n{rows}"),
    )
}

#[test]
fn plain_sources_give_their_own_share_whatever_the_prior() {
    let scratch = two_kinds();
    for prior in ["population", "0.1,0.3,0.3,0.3"] {
        scratch.run(&format!("{ONE_BIN} --prior {prior} --overwrite"));
        let table = scratch.table("out.csv");
        let [lo, share, hi] =
            ["_lo", "", "_hi"].map(|end| table.numbers(&format!("obscured_fraction{end}"))[0]);
        // The binomial error is 0.03.
        assert!(
            (share - 0.25).abs() < 0.04 && (0.06..0.12).contains(&(hi - lo)),
            "{lo} {share} {hi}"
        );
    }
}

#[test]
fn an_area_adds_the_sources_that_absorption_hid() {
    let scratch = two_kinds();
    scratch.write("area.csv", "xmm_flux_4p5_12,area\n1e-12,0\n3e-12,100\n");
    scratch.run(&format!("{ONE_BIN} --area area.csv --report page.html"));
    let table = scratch.table("out.csv");
    assert_eq!(table.texts("shares_of"), ["all"]);
    assert!(table.numbers("obscured_fraction")[0] > 0.28);
    assert_says(&scratch.read("page.html"), "data-name=\"obscured_fraction");
}

#[test]
fn sources_that_the_area_could_not_detect_are_left_out() {
    let scratch = two_kinds();
    scratch.write(
        "area.csv",
        "xmm_flux_4p5_12,area\n1e-13,0\n1e-12,0\n3e-12,100\n",
    );
    scratch.run(&format!("{ONE_BIN} --area area.csv"));
    let clean = scratch.read("out.csv");
    scratch.write(
        "in.csv",
        scratch.read("in.csv") + "0.05,3e-13,2e-13,\n0.05,3e-13,2e-13,5e-13\n",
    );
    scratch.prints(
        &format!("{ONE_BIN} --area area.csv --overwrite"),
        "2 not detected within --area",
    );
    assert_eq!(scratch.read("out.csv"), clean);
}

#[test]
fn an_empty_bin_has_no_shares_and_threads_change_nothing() {
    let scratch = survey(200);
    scratch.run("population in.fits -o a.csv");
    scratch.run("population in.fits -o b.csv --threads 1");
    assert!(scratch.read("a.csv") == scratch.read("b.csv"));
    let table = scratch.table("a.csv");
    assert_eq!(table.texts("population_status")[15], "too_few_sources");
    assert!(
        table.numbers("sources")[15].is_sign_positive()
            && table.numbers("obscured_fraction")[15].is_nan()
    );
}

#[test]
fn bad_bins_and_curves_are_refused() {
    let scratch = two_kinds();
    for (curve, message) in [
        ("flux,area\n1e-12,1\n", "xmm_flux_4p5_12"),
        ("xmm_flux_4p5_12,area\n1e-12,9\n1e-11,0\n", "must rise"),
        ("xmm_flux_4p5_12,area\n1e-12,1\n1e-11,\n", "row 2"),
    ] {
        scratch.write("area.csv", curve).refuse(
            &format!("{ONE_BIN} --area area.csv"),
            &["area.csv", message],
        );
    }
    scratch.refuse("population in.csv --lx-bins 44,43", &["lx-bins"]);
    scratch.refuse("population in.csv --z-bins 2,3", &["outside --z-bins"]);
    scratch.refuse(
        "population in.csv --selected-by flux_2_10",
        &["xmm_flux_0p5_2"],
    );
}
