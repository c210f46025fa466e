//! `match`, from files to files.

use crate::support::{Scratch, assert_close, assert_says};

fn three_and_one() -> Scratch {
    let scratch = Scratch::with("a.csv", "id,ra,dec\nA1,10,0\nA2,10,0.0003\nA3,20,0\n");
    scratch.write("b.csv", "id,ra,dec\nB1,10,0.0001\n");
    scratch
}

#[test]
fn the_mode_and_the_join_decide_the_rows() {
    let scratch = three_and_one();
    let run = |options: &str| {
        scratch.run(&format!(
            "match a.csv b.csv --radius 1arcsec -o out.fits --overwrite {options}"
        ));
        scratch.table("out.fits")
    };
    let per_left = run("--find best1");
    assert_eq!(
        per_left.names(),
        [
            "id",
            "ra",
            "dec",
            "id_right",
            "ra_right",
            "dec_right",
            "separation_arcsec",
            "group_id",
            "group_size"
        ]
    );
    assert_eq!(per_left.texts("id"), ["A1", "A2"]);
    assert_eq!(per_left.numbers("group_size"), [2.0, 2.0]);
    assert_eq!(run("").texts("id"), ["A1"]);
    assert_eq!(run("--join left").texts("id_right"), ["B1", "", ""]);
    let anti = run("--join 1not2");
    assert_eq!(
        (anti.texts("id"), anti.names().len()),
        (vec!["A2".into(), "A3".into()], 3)
    );
}

#[test]
fn positions_are_read_as_people_write_them_and_missing_ones_are_counted() {
    let scratch = Scratch::with(
        "a.csv",
        "ra,dec\n00:40:00,-00:12:14.966\n01 20 00,-00 30 00\nNaN,NaN\n10,89\n359.9999,0\n",
    );
    scratch.write(
        "b.csv",
        "RAJ2000,DEJ2000\nNaN,5\n10,-0.2041572222\n20,-0.5\n20,0.5\n10.01,89\n0.0001,0\n",
    );
    let printed = scratch.run("match a.csv b.csv --radius 1arcsec -o out.csv");
    assert_close(
        &scratch.table("out.csv").numbers("separation_arcsec"),
        &[0.0, 0.0, 0.628287, 0.72],
        1e-6,
    );
    assert_says(
        &printed,
        "4 of 5 (80 %) left rows matched, 0 of 5 (0 %) by chance",
    );
    assert_says(&printed, "skipped 1 left and 1 right rows");
}

#[test]
fn a_position_in_the_name_serves_unless_it_is_too_coarse() {
    let scratch = Scratch::with("fine.csv", "name,z\nSDSS J004000.00-003000.0,1\n");
    scratch.write("coarse.csv", "name,z\nSWIFT J0040.0-0030,1\n");
    scratch.write("b.csv", "ra,dec\n10,-0.5\n");
    scratch.run("match fine.csv b.csv --radius 1arcsec -o out.csv");
    assert_eq!(scratch.table("out.csv").rows(), 1);
    scratch.refuse(
        "match coarse.csv b.csv --radius 1arcsec",
        &["coarse.csv", "--left-position"],
    );
}

#[test]
fn long_identifiers_survive_a_left_join_and_an_empty_table_gives_nulls() {
    let scratch = three_and_one();
    scratch.write(
        "ids.csv",
        "objid,ra,dec\n1237653651835781245,10,0\n1237653651835781244,20,0\n",
    );
    scratch.write("none.csv", "objid,ra,dec\n");
    for format in ["csv", "fits"] {
        scratch.run(&format!(
            "match a.csv ids.csv --radius 1arcsec --join left -o out.{format}"
        ));
        assert_eq!(
            scratch.table(&format!("out.{format}")).texts("objid"),
            ["1237653651835781245", "", "1237653651835781244"]
        );
    }
    scratch.run("match a.csv none.csv --radius 1arcsec --join left -o empty.csv");
    assert_eq!(scratch.table("empty.csv").texts("objid"), ["", "", ""]);
}

#[test]
fn many_files_stream_as_one_table_and_threads_change_nothing() {
    let scratch = Scratch::new();
    let rows = |range: std::ops::Range<u32>| {
        range
            .map(|i| format!("{i},{},0\n", 0.0002 * f64::from(i)))
            .collect::<String>()
    };
    scratch.write("all.csv", format!("id,ra,dec\n{}", rows(0..9000)));
    for tile in 0..3 {
        scratch.write(
            &format!("tiles/{tile}.csv"),
            format!("id,ra,dec\n{}", rows(3000 * tile..3000 * (tile + 1))),
        );
    }
    scratch.write("few.csv", format!("id,ra,dec\n{}", rows(2990..3010)));
    scratch.run(
        "match few.csv all.csv --radius 1arcsec --find all --join outer -o one.csv --threads 1",
    );
    scratch.run("match few.csv tiles/*.csv --radius 1arcsec --find all --join outer -o many.csv --threads 8");
    assert_eq!(scratch.table("one.csv").rows(), 3 * 20 + 9000 - 22);
    assert_eq!(scratch.read("one.csv"), scratch.read("many.csv"));
}

#[test]
fn each_source_is_matched_within_its_own_error() {
    let scratch = Scratch::with(
        "x.csv",
        "id,ra,dec,err\nsharp,10,0,0.5\nblurred,20,0,3\nunknown,30,0,\n",
    );
    scratch.write("o.csv", "ra,dec\n10,0.001\n20,0.001\n30,0\n");
    scratch.run("match x.csv o.csv --sigmas 3 --left-error err --right-error 0.1arcsec --probability -o out.csv");
    let table = scratch.table("out.csv");
    assert_eq!(table.texts("id"), ["blurred"]);
    assert!(table.numbers("p_counterpart")[0] > 0.9);
    scratch.refuse("match x.csv o.csv --sigmas 3", &["--left-error"]);
}

#[test]
fn tables_join_by_name() {
    let scratch = Scratch::with("a.csv", "name,z\nNGC 1068,0.004\nMrk 3,0.01\n,0.2\n");
    scratch.write("b.csv", "source,nh\nngc1068,25\n,20\nMrk 3,24\n");
    scratch.run("match a.csv b.csv --on name=source -o exact.csv");
    scratch.run("match a.csv b.csv --on name=source --loose --join left -o loose.csv");
    assert_eq!(scratch.table("exact.csv").texts("nh"), ["24"]);
    assert_eq!(scratch.table("loose.csv").texts("nh"), ["25", "24", ""]);
}

#[test]
fn a_table_matched_with_itself_gets_groups_that_unique_thins() {
    let scratch = Scratch::with(
        "a.csv",
        "id,ra,dec,exposure\n1,10,0,100\n2,50,0,\n3,10,0.0002,900\n4,10,0.0004,\n",
    );
    scratch.run("match a.csv --radius 1arcsec -o groups.csv");
    assert_eq!(
        scratch.table("groups.csv").numbers("group_size"),
        [3.0, 1.0, 3.0, 3.0]
    );
    scratch.run("unique groups.csv --by group_id --highest exposure -o best.csv");
    assert_eq!(scratch.table("best.csv").texts("id"), ["2", "3"]);
}

/// The quantities `names` of a file, as any step would read them.
fn read_back(scratch: &Scratch, file: &str, names: &[&str]) -> Vec<f64> {
    let keep: Vec<_> = names
        .iter()
        .map(|name| format!("--keep {name}_={name}"))
        .collect();
    scratch.run(&format!(
        "select {file} {} -o back.csv --overwrite",
        keep.join(" ")
    ));
    names
        .iter()
        .map(|name| scratch.table("back.csv").numbers(&format!("{name}_"))[0])
        .collect()
}

#[test]
fn right_columns_never_displace_the_left_tables_position_or_redshift() {
    let scratch = Scratch::with("a.csv", "RAJ2000,DEJ2000,z\n10,0,1.5\n");
    scratch.write("b.csv", "ra,dec,redshift\n10,0.0001,0.2\n");
    scratch.run("match a.csv b.csv --radius 1arcsec -o out.csv");
    assert_eq!(
        read_back(&scratch, "out.csv", &["dec", "redshift"]),
        [0.0, 1.5]
    );
}

#[test]
fn bands_of_two_surveys_with_the_same_names_keep_their_meaning() {
    let scratch = Scratch::with(
        "2mass.csv",
        "ra,dec,Jmag,e_Jmag,Hmag,e_Hmag,Qflg\n10,0,15,0.1,14,0.1,AAA\n",
    );
    scratch.write(
        "ukidss.csv",
        "ra,dec,Jmag1,e_Jmag1,Hmag,e_Hmag,Kmag,e_Kmag\n10,0,15.1,0.01,14.1,0.01,13.1,0.01\n",
    );
    for (left, right) in [("2mass", "ukidss"), ("ukidss", "2mass")] {
        scratch.run(&format!(
            "match {left}.csv {right}.csv --radius 1arcsec -o out.csv --overwrite"
        ));
        assert_eq!(
            read_back(
                &scratch,
                "out.csv",
                &["2mass_h_vega", "ukidss_h_vega", "ukidss_k_vega"]
            ),
            [14.0, 14.1, 13.1]
        );
        scratch.refuse("select out.csv --keep 2mass_ks", &["no column `2mass_ks`"]);
    }
}

#[test]
fn overlapping_surveys_are_averaged_in_flux() {
    let scratch = Scratch::with(
        "a.csv",
        "ra,dec,ukidss_j_ujy,ukidss_j_err\n10,0,100,3\n20,0,,\n30,0,50,5\n",
    );
    scratch.write(
        "b.csv",
        "ra,dec,ukidss_j_mjy,ukidss_j_err\n10,0,0.2,0.004\n20,0,0.07,0.002\n",
    );
    scratch.run("match a.csv b.csv --radius 1arcsec --join left --average -o out.fits");
    let table = scratch.table("out.fits");
    assert_close(&table.numbers("ukidss_j_ujy"), &[136.0, 70.0, 50.0], 1e-9);
    assert_close(&table.numbers("ukidss_j_err"), &[2.4, 2.0, 5.0], 1e-9);
    assert_close(
        &read_back(&scratch, "out.fits", &["ukidss_j_snr"]),
        &[136.0 / 2.4],
        1e-9,
    );
}

#[test]
fn mistakes_are_refused_before_anything_is_written() {
    let scratch = three_and_one();
    scratch
        .write("twice.csv", "ra,dec,ra,dec\n1,2,3,4\n")
        .write("swapped.csv", "dec,ra\n200,10\n210,20\n220,30\n");
    for (arguments, expected) in [
        ("a.csv b.csv", "--radius"),
        ("a.csv b.csv --radius 1", "unit"),
        ("a.csv b.csv --radius 1arcsec --find nearest", "best1"),
        ("a.csv b.csv --radius 1arcsec --on id", "join by name"),
        ("a.csv b.csv --on idd", "did you mean `id`"),
        (
            "a.csv b.csv --radius 1arcsec --left-error 1arcsec",
            "without `sigmas`",
        ),
        ("a.csv b.csv --radius 1arcsec --take mag*", "no column fits"),
        (
            "a.csv --radius 1arcsec --join left",
            "without a right table",
        ),
        ("a.csv twice.csv --radius 1arcsec", "`ra_1` and `ra_2`"),
        ("a.csv swapped.csv --radius 1arcsec", "declination"),
    ] {
        scratch.refuse(&format!("match {arguments} -o out.csv"), &[expected]);
        assert!(!scratch.path("out.csv").exists());
    }
}

#[test]
fn ruined_keys_are_refused_with_their_cause() {
    let scratch = Scratch::with("sound.csv", "objid,y\n1237653651835781245,1\n");
    for (ids, cause) in [
        ("1.24E+18|1.24E+18|1.24E+18", "last digits"),
        ("1.23457E+11|1.23458E+11", "last digits"),
        ("NGC 1|1.24E+18", "last digits"),
        ("1.2376536518357812e+18|7", "last digits"),
        ("1237653651835781120.0|1237653651835781376.0", "last digits"),
        ("1237653651835780000|1237653651835790000", "15 digits"),
        ("3C 273|1-Mar", "a date"),
        ("12-345|2024-03-01", "a date"),
        ("3/1/2024|3/2/2024", "a date"),
    ] {
        scratch.write(
            "in.csv",
            format!("objid,x\n{},1\n", ids.replace('|', ",1\n")),
        );
        for command in [
            "unique in.csv --by objid",
            "match sound.csv in.csv --on objid",
        ] {
            scratch.refuse(command, &["in.csv", "`objid`", cause, "spreadsheet"]);
        }
    }
    scratch.run("simulate quasars -n 30 -o quasars.fits");
    scratch.run("select quasars.fits --compute id=1.24e18*redshift -o rounded.fits");
    scratch.refuse(
        "train lbol rounded.fits -o own.model",
        &["`id`", "last digits", "id=none"],
    );
}

#[test]
fn sound_keys_that_look_odd_are_kept() {
    let scratch = Scratch::new();
    for (name, keys) in [
        ("objid", "1237653651835780000|1237653651835781245"),
        ("objid", "123456789012.0|200000000000.0|123456789013.0"),
        (
            "name",
            "1E 1207+39|1E1207+39|2E+05|Mar-231|0266-51602-0003|1-2-3",
        ),
        ("obs_date", "2024-03-01|1-Mar"),
        ("observed", "2024-03-01|2024-03-02"),
    ] {
        scratch.write(
            "in.csv",
            format!("{name},x\n{},1\n", keys.replace('|', ",1\n")),
        );
        scratch.run(&format!("unique in.csv --by {name} -o out.csv --overwrite"));
        assert_eq!(scratch.table("out.csv").rows(), keys.split('|').count());
    }
}

#[test]
fn a_runaway_join_names_the_shared_key() {
    let scratch = Scratch::with(
        "in.csv",
        format!("name,x\n{}", "unknown,1\n".repeat(10_001)),
    );
    scratch.refuse(
        "match in.csv in.csv --on name",
        &["100000000 pairs", "10001 rows", "`unknown`"],
    );
    scratch.run("match in.csv in.csv --on name --find best1 -o first.fits");
    assert_eq!(scratch.table("first.fits").rows(), 10_001);
}
