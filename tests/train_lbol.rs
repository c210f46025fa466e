//! `train lbol`, model files, and the published methods of `lbol`.

use std::fs;

use crate::support::{Scratch, assert_says};

const TRAIN: &str = "train lbol sample.csv --map-size 10x8 --neighbours 20";

/// A folder with `sample.csv`, of simulated quasars.
fn sample(rows: usize, more: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!(
        "simulate quasars -n {rows} --min-redshift 0.9 --max-redshift 2 {more} -o sample.csv"
    ));
    scratch
}

/// Rewrites `sample.csv` with one more column.
fn add_column(scratch: &Scratch, name: &str, cell: impl Fn(usize) -> String) {
    let text = scratch.read("sample.csv");
    let line = |(row, line): (usize, &str)| {
        format!(
            "{line},{}\n",
            if row == 0 { name.to_owned() } else { cell(row) }
        )
    };
    scratch.write(
        "sample.csv",
        text.lines().enumerate().map(line).collect::<String>(),
    );
}

fn median_difference(a: &[f64], b: &[f64]) -> f64 {
    let mut differences: Vec<f64> = a
        .iter()
        .zip(b)
        .map(|(a, b)| a - b)
        .filter(|d| d.is_finite())
        .collect();
    differences.sort_by(f64::total_cmp);
    differences[differences.len() / 2]
}

#[test]
fn a_trained_model_recovers_other_quasars_and_is_the_same_on_any_threads() {
    let scratch = sample(700, "");
    let printed = scratch.run(&format!("{TRAIN} -o own.model"));
    for expected in [
        "som, all 11 features",
        "som, u-NIR, not imputed",
        "BC3000",
        "too small to fill the cells",
    ] {
        assert_says(&printed, expected);
    }
    let again = scratch
        .command(&format!("{TRAIN} -o again.model"))
        .env("RAYON_NUM_THREADS", "1")
        .output()
        .unwrap();
    assert!(again.status.success());
    assert!(
        fs::read(scratch.path("own.model")).unwrap()
            == fs::read(scratch.path("again.model")).unwrap()
    );

    scratch
        .run("simulate quasars -n 300 --seed 5 --min-redshift 0.9 --max-redshift 2 -o other.csv");
    let printed = scratch.run("lbol other.csv --model own.model --compare -o out.fits");
    assert_says(
        &printed,
        "own.model, trained on the simulated sources of sample.csv",
    );
    let out = scratch.table("out.fits");
    for method in ["posterior", "som", "bc", "regression"] {
        let offset = median_difference(
            &out.numbers(&format!("log_lbol_{method}")),
            &out.numbers("true_log_lbol"),
        );
        assert!(offset.abs() < 0.05, "{method}: {offset}");
    }
}

#[test]
fn optical_photometry_needs_a_target_and_learns_it() {
    let scratch = sample(300, "--bands sdss_u,sdss_g,sdss_r,sdss_i,sdss_z");
    scratch.refuse(
        &format!("{TRAIN} -o own.model"),
        &["too small", "1250 A", "--target"],
    );
    let truth = scratch.table("sample.csv").numbers("true_log_lbol");
    add_column(&scratch, "Doubled", |row| {
        (truth[row - 1] + 0.3).to_string()
    });
    add_column(&scratch, "linear", |_| "1e46".to_owned());
    scratch.refuse(
        &format!("{TRAIN} --target dubled -o own.model"),
        &["Doubled"],
    );
    scratch.refuse(
        &format!("{TRAIN} --target linear -o own.model"),
        &["`linear`", "log10"],
    );
    assert!(!scratch.path("own.model").exists());

    scratch.run(&format!("{TRAIN} --target doubled -o own.model"));
    scratch.run("lbol sample.csv --model own.model --compare -o out.csv");
    for method in ["som", "bc", "regression"] {
        let offset = median_difference(
            &scratch
                .table("out.csv")
                .numbers(&format!("log_lbol_{method}")),
            &truth,
        );
        assert!((offset - 0.3).abs() < 0.03, "{method}: {offset}");
    }

    // The target is what the model is for, and ugriz teaches nothing of the far UV or the infrared.
    scratch.run("lbol sample.csv --method posterior -o built_in.csv");
    let (out, built_in) = (scratch.table("out.csv"), scratch.table("built_in.csv"));
    assert_eq!(out.texts("log_lbol"), out.texts("log_lbol_som"));
    assert_eq!(out.texts("log_lbol_posterior"), built_in.texts("log_lbol"));
    scratch.refuse(
        "lbol sample.csv --model own.model --refitted",
        &["no effect on `som`"],
    );
}

#[test]
fn a_column_chooses_the_held_out_rows_and_copies_follow() {
    let scratch = sample(250, "--bands sdss_g,sdss_r,sdss_i");
    let text = scratch.read("sample.csv");
    scratch.write(
        "sample.csv",
        format!("{text}{}\n", text.lines().nth(1).unwrap()),
    );
    add_column(&scratch, "chosen_by", |row| {
        if row <= 40 { "WISE" } else { "colour" }.to_owned()
    });
    let train = format!("{TRAIN} --target true_log_lbol -o own.model --split-by chosen_by");
    scratch.refuse(&train, &["neither true nor false", "chosen_by=WISE"]);
    scratch.refuse(&format!("{train}=radio"), &["0 to test"]);
    scratch.run(&format!("{train}=wise --predictions held_out.csv"));
    let rows = scratch.table("held_out.csv").numbers("row");
    assert_eq!(
        rows,
        (1..=40).chain([251]).map(f64::from).collect::<Vec<_>>()
    );
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let scratch = sample(30, "");
    scratch.write("kept.model", "mine");
    for (options, expected) in [
        ("-o kept.model", "--overwrite"),
        ("-o kept.model --overwrite", "the sample is too small"),
        ("-o sample.csv --overwrite", "is an input"),
        ("-o m --map-size 45by45", "like 45 or 40x30"),
        ("-o m --map-size 0", "from 4 to 10000 cells"),
        ("-o m --neighbours 0", "from 1 to 1000"),
        ("-o m --folds 1", "from 2 to 20"),
        ("-o m --test-fraction 20", "between 0 and 1"),
        ("-o m --folds 5 --split-by id", "only one of"),
        ("-o m --split-by nothing", "no column `nothing`"),
        ("-o m --range 1um:10keV", "every range"),
    ] {
        scratch.refuse(&format!("train lbol sample.csv {options}"), &[expected]);
    }
    assert_eq!(scratch.read("kept.model"), "mine");
    scratch.refuse("lbol sample.csv --bc 3000", &["no effect", "--method bc"]);
    scratch.refuse(
        "lbol sample.csv --method bc --bc 5.15 --range 1um:10keV",
        &["own range"],
    );
    scratch.refuse("lbol sample.csv --method bc --bc 2000", &["wu-shen2022"]);
}

#[test]
fn a_pipeline_trains_and_then_uses_its_model() {
    let scratch = sample(200, "");
    scratch.write(
        "study.toml",
        r#"
        [[steps]]
        command = "train lbol"
        input = "sample.csv"
        target = "true_log_lbol"
        map_size = 3
        output = "models/own.model"

        [[steps]]
        command = "lbol"
        input = "sample.csv"
        model = "models/own.model"
        method = "bc"
        bc = 3000
        output = "out.csv"
    "#,
    );
    scratch.prints("run study.toml", "3x3, trained on the sample's own SEDs");
    assert_eq!(scratch.table("out.csv").rows(), 200);
}

#[test]
fn damaged_newer_and_foreign_files_are_named() {
    let scratch = sample(3, "");
    scratch.copy("crates/bolometric/data/lbol.model");
    let bytes = fs::read(scratch.path("lbol.model")).unwrap();
    scratch
        .write("cut.model", &bytes[..bytes.len() / 2])
        .write("newer.model", "agnometer model 2\n")
        .write("empty.model", "");
    for (file, expected) in [
        ("cut.model", "damaged"),
        ("newer.model", "newer release"),
        ("empty.model", "not an agnometer model"),
        ("sample.csv", "not an agnometer model"),
    ] {
        scratch.refuse(
            &format!("lbol sample.csv --model {file} -o out.csv"),
            &[file, expected],
        );
    }
    assert!(!scratch.path("out.csv").exists());
}

#[test]
fn compared_columns_equal_each_method_run_alone() {
    let scratch = sample(60, "");
    let text = scratch.read("sample.csv");
    let commas = text.lines().next().unwrap().matches(',').count();
    scratch.write(
        "sample.csv",
        text.replacen('\n', &format!("\n0{}\n", ",".repeat(commas)), 1),
    );
    scratch.run("lbol sample.csv --compare --anisotropy -o all.csv");
    let all = scratch.table("all.csv");
    for method in ["som", "bc", "regression"] {
        scratch.run(&format!(
            "lbol sample.csv --method {method} --anisotropy -o {method}.csv"
        ));
        assert_eq!(
            scratch.table(&format!("{method}.csv")).texts("log_lbol"),
            all.texts(&format!("log_lbol_{method}"))
        );
    }
    assert_eq!(
        scratch.table("som.csv").texts("som_scale_factor"),
        all.texts("som_scale_factor")
    );
    assert!(all.numbers("log_lbol_som")[0].is_nan() && all.numbers("log_lbol_som")[1] > 44.0);

    scratch.run("lbol sample.csv --method bc --bc wu-shen2022 -o wu.csv");
    let wu = scratch.table("wu.csv");
    assert!(
        (median_difference(&wu.numbers("log_lbol"), &wu.numbers("log_l3000")) - 5.15f64.log10())
            .abs()
            < 1e-9
    );
}
