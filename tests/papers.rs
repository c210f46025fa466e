//! The two papers' pipelines, as shipped, on simulated survey files with planted faults.

use std::collections::{BTreeSet, HashMap};

use crate::support::{Scratch, Table};

/// The names of the planted sources whose `column` is one of `values`.
fn planted(truth: &Table, column: &str, values: &[&str]) -> BTreeSet<String> {
    let names = truth
        .texts(truth.names()[0])
        .into_iter()
        .zip(truth.texts(column));
    let chosen: BTreeSet<_> = names
        .filter(|(_, value)| values.contains(&value.as_str()))
        .map(|(name, _)| name)
        .collect();
    assert!(!chosen.is_empty(), "nothing was planted as {values:?}");
    chosen
}

fn names(table: &Table, column: &str) -> BTreeSet<String> {
    let names: BTreeSet<_> = table.texts(column).into_iter().collect();
    assert_eq!(names.len(), table.rows(), "a source appears twice");
    names
}

/// The numbers of `column`, by the name in the table's first column.
fn by_name(table: &Table, column: &str) -> HashMap<String, f64> {
    table
        .texts(table.names()[0])
        .into_iter()
        .zip(table.numbers(column))
        .collect()
}

/// The median size of the difference between two columns, over the sources that have both.
fn typical_miss(found: &HashMap<String, f64>, truth: &HashMap<String, f64>) -> f64 {
    let mut misses: Vec<f64> = found
        .iter()
        .map(|(name, value)| (value - truth[name]).abs())
        .filter(|miss| !miss.is_nan())
        .collect();
    misses.sort_by(f64::total_cmp);
    misses[misses.len() / 2]
}

#[test]
fn chen_selects_exactly_the_planted_samples() {
    let scratch = Scratch::new();
    scratch
        .copy("config/chen2025.toml")
        .run("run chen2025.toml --set simulation.n=500 --set map.map_size=8");
    let truth = scratch.table("output/chen2025-simulated/planted.csv");
    let fiducial = scratch.table("output/chen2025/fiducial_luminosities.fits");
    let catalogue = scratch.table("output/chen2025/table6.fits");
    assert_eq!(
        names(&fiducial, "SDSS_NAME"),
        planted(&truth, "sample", &["fiducial"])
    );
    assert_eq!(
        names(&catalogue, "SDSS_NAME"),
        planted(&truth, "sample", &["fiducial", "wider"])
    );

    for (column, true_column, case) in [
        ("GALEX_NUV_MAG", "true_nuv", "NoisyShortGalexExposure"),
        ("UKIRT_J_MAG", "true_j", "TwoNearInfraredSurveys"),
    ] {
        let (found, expected) = (by_name(&catalogue, column), by_name(&truth, true_column));
        assert!(
            planted(&truth, "case", &[case])
                .iter()
                .all(|name| (found[name] - expected[name]).abs() < 1e-4),
            "{case}"
        );
    }
    for (column, case) in [
        ("WISE_W3_MAG", "UpperLimitsInW3AndW4"),
        ("GALEX_FUV_MAG", "WeakFuv"),
        ("UKIRT_Y_MAG", "OneNearInfraredBandFlagged"),
        ("GALEX_NUV_MAG", "Blend"),
    ] {
        let found = by_name(&catalogue, column);
        assert!(
            planted(&truth, "case", &[case])
                .iter()
                .all(|name| found[name].is_nan()),
            "{case}"
        );
    }
    assert!(
        typical_miss(
            &by_name(&fiducial, "log_l2kev"),
            &by_name(&truth, "true_log_l2kev")
        ) < 0.02
    );
    assert!(
        typical_miss(
            &by_name(&catalogue, "logLbol"),
            &by_name(&truth, "true_log_lbol")
        ) < 0.04
    );
    assert!(
        typical_miss(
            &by_name(&catalogue, "logLbol_SOM"),
            &by_name(&truth, "true_log_lbol")
        ) < 0.08
    );
}

#[test]
fn silver_trains_on_the_planted_sample_and_predicts_the_rest() {
    let scratch = Scratch::new();
    scratch
        .copy("config/silver2023.toml")
        .run("run silver2023.toml --set simulation.n=400");
    let truth = scratch.table("output/silver2023-simulated/planted.csv");
    for sample in ["training", "complete", "incomplete"] {
        let table = scratch.table(&format!("output/silver2023/{sample}.fits"));
        assert_eq!(
            names(&table, "BAT_NAME"),
            planted(&truth, "sample", &[sample])
        );
        if sample != "training" {
            // The paper's filling takes an AGN without WISE for a faint one, which these are not.
            let column = if sample == "complete" {
                "log_nh"
            } else {
                "log_nh_posterior"
            };
            let (found, expected) = (by_name(&table, column), by_name(&truth, "true_log_nh"));
            let always_22 = found.keys().map(|name| (name.clone(), 22.0)).collect();
            let [miss, blind_miss] =
                [found, always_22].map(|guess| typical_miss(&guess, &expected));
            assert!(
                miss < 0.7 * blind_miss,
                "{sample}: {miss} against {blind_miss}"
            );
        }
    }
}

#[test]
fn a_users_folder_is_read_and_never_simulated_over() {
    let scratch = Scratch::new();
    scratch
        .copy("config/silver2023.toml")
        .write("downloads/bat.fits", "mine");
    scratch.refuse(
        "run silver2023.toml --set data=downloads",
        &["there is no file downloads/2sxps.fits"],
    );
    assert_eq!(scratch.read("downloads/bat.fits"), "mine");
    assert!(!scratch.path("output").exists());
}
