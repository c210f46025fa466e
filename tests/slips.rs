//! Slips that affect a whole sample, and special samples that must not be taken for one.

use crate::support::{Scratch, assert_says};

/// Made-up sources: the columns, the values of a typical one, and its redshift.
type Kind = (&'static str, &'static [f64], f64);

const WISE: &str = "wise_w1_vega,wise_w2_vega,wise_w3_vega,wise_w4_vega";
const SEYFERT: Kind = (
    "flux_2_10,flux_14_195,WISE",
    &[5e-12, 2e-11, 10.5, 9.6, 6.8, 4.4],
    0.035,
);
const QUASAR: Kind = (
    "sdss_g_ab,sdss_i_ab,ukidss_j_vega,ukidss_k_vega,WISE",
    &[19.2, 18.9, 17.8, 16.6, 15.3, 14.0, 11.1, 8.7],
    1.5,
);
const QUASAR_MJY: Kind = (
    "sdss_g_mjy,sdss_i_mjy,wise_w1_mjy,wise_w3_mjy",
    &[0.08, 0.1, 0.24, 1.2],
    1.5,
);

/// A table of sources that differ in brightness, after `change` to the header and to each value.
fn table(
    (names, typical, redshift): Kind,
    rows: usize,
    rename: (&str, &str),
    change: impl Fn(&str, f64) -> f64,
) -> Scratch {
    let names = names.replace("WISE", WISE);
    let mut text = format!(
        "redshift,ebv,nh_gal,{}\n",
        names.replace(rename.0, rename.1)
    );
    for row in 0..rows {
        let fainter = ((row + 2) % 5) as f64 * 0.5 - 1.0;
        let cells = names.split(',').zip(typical).map(|(name, value)| {
            let is_magnitude = name.ends_with("_ab") || name.ends_with("_vega");
            let value = if is_magnitude {
                value + fainter
            } else {
                value * 10f64.powf(-0.4 * fainter)
            };
            format!(",{:e}", change(name, value))
        });
        text += &format!("{redshift},0,2e20{}\n", cells.collect::<String>());
    }
    Scratch::with("in.csv", text)
}

const SAME: (&str, &str) = (",", ",");

fn times(start: &str, factor: f64) -> impl Fn(&str, f64) -> f64 {
    move |name, value| {
        if name.starts_with(start) {
            value * factor
        } else {
            value
        }
    }
}

#[test]
fn the_wrong_magnitude_system_is_named() {
    for rows in [1, 30] {
        let vega_as_ab = table(SEYFERT, rows, ("_vega", "_ab"), |_, value| value);
        vega_as_ab.refuse(
            "nh in.csv",
            &[
                "are Vega magnitudes, not AB",
                "--column wise_w1_vega=wise_w1_ab",
            ],
        );
        vega_as_ab.prints("inspect in.csv", "likely slip");
        table(QUASAR, rows, ("_vega", "_ab"), |_, value| value)
            .refuse("lbol in.csv", &["Vega magnitudes, not AB"]);
        let offsets = [("w1", 2.7), ("w2", 3.3), ("w3", 5.2), ("w4", 6.6)];
        let to_ab = |name: &str, value| {
            value
                + offsets
                    .iter()
                    .find(|(band, _)| name.contains(band))
                    .map_or(0.0, |band| band.1)
        };
        table(QUASAR, rows, SAME, to_ab).refuse(
            "lbol in.csv",
            &["`wise_w4_vega` are AB magnitudes, not Vega"],
        );
    }
    table(
        QUASAR,
        30,
        ("j_vega,ukidss_k_vega", "j_ab,ukidss_k_ab"),
        |_, value| value,
    )
    .refuse("lbol in.csv", &["`ukidss_j_ab`, `ukidss_k_ab` are Vega"]);
}

#[test]
fn the_wrong_unit_is_named_with_a_remedy_that_works() {
    for rows in [1, 30] {
        let watts = table(SEYFERT, rows, SAME, times("flux_2_10", 1e-3));
        for command in ["nh in.csv", "l2kev in.csv"] {
            watts.refuse(command, &["W/m2", "--column 'flux_2_10=flux_2_10*1e3'"]);
        }
        watts.run("nh in.csv --column flux_2_10=flux_2_10*1e3");
        // A column that the job does not use cannot stop it.
        watts.run("lbol in.csv");
        table(QUASAR_MJY, rows, ("_mjy", "_jy"), |_, value| value)
            .refuse("lbol in.csv", &["as mJy is for Jy"]);
        table(QUASAR_MJY, rows, SAME, times("", 1e-3)).refuse("lbol in.csv", &["as Jy is for mJy"]);
        table(QUASAR_MJY, rows, SAME, times("wise", 1e3)).refuse(
            "lbol in.csv",
            &["`wise_w1_mjy`, `wise_w3_mjy` are in a unit"],
        );
    }
}

#[test]
fn a_deep_field_in_nanojanskys_is_not_taken_for_microjanskys() {
    let galaxies = (
        "nircam_f150w_njy,nircam_f444w_njy",
        &[400.0, 900.0][..],
        2.0,
    );
    table(galaxies, 120, ("_njy", "_ujy"), |_, value| value).refuse("lbol in.csv", &["1e-3 times"]);
}

#[test]
fn logarithms_and_magnitudes_are_not_taken_for_fluxes() {
    let logarithms = table(QUASAR_MJY, 30, SAME, |_, value| value.log10());
    logarithms.refuse(
        "lbol in.csv",
        &["logarithms", "--column log_sdss_g_mjy=sdss_g_mjy"],
    );
    table(QUASAR_MJY, 30, SAME, |_, value| 16.4 - 2.5 * value.log10())
        .refuse("lbol in.csv", &["they are magnitudes"]);

    let like_cigale = "id,redshift,WISE1,WISE1_err,WISE2,WISE2_err\na,0.5,14.2,0.03,13.1,0.03\n";
    let typed = Scratch::with("in.csv", like_cigale);
    typed.refuse("lbol in.csv", &["they are magnitudes"]);
    typed.prints("lbol in.csv --photometry vega", "WISE1 = wise_w1_vega");

    let log_of_x_rays = |name: &str, value: f64| {
        if name == "flux_2_10" {
            value.log10()
        } else {
            value
        }
    };
    let log_nh = |scratch: Scratch, options: &str| {
        scratch.run(&format!("nh in.csv -o out.csv {options}"));
        scratch.table("out.csv").numbers("log_nh")
    };
    let slipped = table(SEYFERT, 3, SAME, log_of_x_rays);
    slipped.refuse("nh in.csv", &["--column log_flux_2_10=flux_2_10"]);
    let expected = log_nh(table(SEYFERT, 3, SAME, |_, value| value), "");
    crate::support::assert_close(
        &log_nh(slipped, "--column log_flux_2_10=flux_2_10"),
        &expected,
        1e-6,
    );
    let named = table(SEYFERT, 3, ("flux_2_10", "log_flux_2_10"), log_of_x_rays);
    crate::support::assert_close(&log_nh(named, ""), &expected, 1e-6);
}

#[test]
fn the_user_can_vouch_for_the_units() {
    let scratch = table(SEYFERT, 3, SAME, times("flux_2_10", 1e-3));
    scratch.refuse("nh in.csv", &["--trust-units"]);
    assert_says(&scratch.run("nh in.csv --trust-units"), "trusted");
    let step = "[[steps]]\ncommand = \"nh\"\ninput = \"in.csv\"\noutput = \"out.csv\"\n";
    scratch.write("p.toml", format!("{step}trust_units = true\n"));
    assert_says(&scratch.run("run p.toml"), "trusted");
}

#[test]
fn special_samples_raise_no_alarm() {
    let hot_dog = (
        "flux_2_10,sdss_g_ab,sdss_i_ab,ukidss_k_vega,WISE",
        &[2e-15, 23.4, 22.6, 18.8, 17.6, 15.7, 10.2, 6.9][..],
        2.5,
    );
    let compton_thick = (
        "flux_0p5_2,flux_2_10,flux_14_195,WISE",
        &[8e-14, 2.5e-13, 2e-11, 10.0, 8.8, 5.5, 2.8][..],
        0.015,
    );
    let ulirg = (
        "flux_2_10,sdss_i_ab,2mass_ks_vega,WISE",
        &[3e-14, 15.8, 13.0, 12.2, 11.1, 6.6, 2.9][..],
        0.1,
    );
    let elliptical = (
        "flux_2_10,sdss_u_ab,sdss_i_ab,2mass_ks_vega,WISE",
        &[2e-14, 15.3, 12.2, 9.8, 10.5, 10.55, 9.8, 8.5][..],
        0.02,
    );
    let red_quasar = (
        "sdss_g_ab,sdss_i_ab,2mass_ks_vega,WISE",
        &[21.5, 19.3, 14.6, 13.0, 11.7, 8.6, 6.2][..],
        0.7,
    );
    let red_dot = (
        "acs_f814w_ab,nircam_f150w_ab,nircam_f277w_ab,nircam_f356w_ab,nircam_f444w_ab,miri_f770w_ab",
        &[29.5, 29.0, 28.4, 26.3, 25.5, 24.8][..],
        7.0,
    );
    let brightest = (
        "flux_2_10,sdss_g_ab,sdss_i_ab,WISE",
        &[6e-14, 17.3, 17.0, 14.0, 13.0, 9.4, 7.2][..],
        3.0,
    );
    for kind in [
        SEYFERT,
        QUASAR,
        hot_dog,
        compton_thick,
        ulirg,
        elliptical,
        red_quasar,
        red_dot,
        brightest,
    ] {
        for rows in [1, 120] {
            let printed = table(kind, rows, SAME, |_, value| value).run("inspect in.csv");
            assert!(!printed.contains("slip"), "{printed}");
        }
    }
}
