//! `select`, `reject-blends` and the cut flow.

use crate::support::Scratch;

const QUASARS: &str = "id,redshift,flags,wise_w1_vega,wise_w1_err,wise_w3_vega,wise_w3_err
007,1.0,0,15,0.03,12,0.5
008,-99,0,15,0.03,12,0.1
009,1.2,4,15,0.03,12,0.1
010,1.4,1,17,,12,0.1
011,2.0,1,15,0.03,11,0.1
";

const PIPELINE: &str = r#"
[[steps]]
command = "select"
name = "sample"
input = "quasars.csv"
output = "out/sample.csv"
use_band = { wise_w3 = "wise_w3_snr >= 3" }
where = ["redshift <= 2", "flags & 6 == 0", "known(wise_w1_vega)"]
keep = ["id", "wise_w3", "w1_mjy = wise_w1_mjy"]
"#;

#[test]
fn rules_cut_in_order_and_neither_marks_nor_limits_pass_for_values() {
    let scratch = Scratch::with("quasars.csv", QUASARS);
    scratch.write("study.toml", PIPELINE);
    scratch.run("run study.toml");
    let table = scratch.table("out/sample.csv");
    assert_eq!(
        table.names(),
        [
            "id",
            "wise_w3_vega",
            "wise_w3_err",
            "wise_w3_limit",
            "w1_mjy"
        ]
    );
    assert_eq!(table.texts("id"), ["007", "011"]);
    assert_eq!(table.texts("wise_w3_vega")[0], "");
    assert!((table.numbers("w1_mjy")[0] - 0.30954).abs() < 1e-6);
    let cuts = scratch.table("out/study.cutflow.csv");
    assert_eq!(
        cuts.texts("rule"),
        ["", "redshift <= 2", "flags & 6 == 0", "known(wise_w1_vega)"]
    );
    assert_eq!(cuts.numbers("rows_in"), [5.0, 5.0, 4.0, 3.0]);
    assert_eq!(cuts.numbers("rows_out"), [2.0, 4.0, 3.0, 2.0]);
}

#[test]
fn a_failed_pipeline_keeps_its_finished_output_and_cut_flow() {
    let scratch = Scratch::new();
    let failing = "[[steps]]\ncommand = 'select'\nwhere = 'idd > 1'\noutput = 'out/second.csv'";
    scratch
        .write("quasars.csv", QUASARS)
        .write("study.toml", format!("{PIPELINE}{failing}"));
    scratch.refuse("run study.toml", &["table `sample`", "did you mean `id`"]);
    assert_eq!(scratch.table("out/sample.csv").rows(), 2);
    assert_eq!(scratch.table("out/study.cutflow.csv").rows(), 4);
    assert!(
        scratch.path("out/study.resolved.toml").exists()
            && !scratch.path("out/second.csv").exists()
    );
}

#[test]
fn computed_columns_build_on_each_other_and_replace_their_namesakes() {
    let scratch = Scratch::with("a.csv", "X,y\n1,10\n2,20\n");
    scratch
        .run("select a.csv --compute x=x*3 --compute sum=x+y --where sum>20 --drop y -o out.csv");
    assert_eq!(scratch.read("out.csv"), "x,sum\n6,26\n");
}

#[test]
fn a_mapping_follows_its_column_through_a_pipeline() {
    let scratch = Scratch::with("a.csv", "ZZ,mass,other\n1,8,a\n3,9,b\n");
    let steps = "[[steps]]\ncommand = 'select'\ninput = 'a.csv'\ncolumn = { redshift = 'ZZ', log_mbh = 'mass' }\nkeep = 'ZZ, other'\n\
                 [[steps]]\ncommand = 'select'\nwhere = 'redshift > 2'\noutput = 'out.csv'";
    assert!(
        scratch
            .write("study.toml", steps)
            .run("run study.toml")
            .contains("rows in  rows out")
    );
    assert_eq!(scratch.read("out.csv"), "ZZ,other\n3,b\n");
}

#[test]
fn only_a_bright_neighbour_that_is_not_the_source_itself_makes_a_blend() {
    let scratch = Scratch::with(
        "a.csv",
        "id,ra,dec,sdss_u_mag\nalone,10,0,19\nbright,20,0,19\nfaint,30,0,19\nfar,40,0,19\n",
    );
    scratch.write(
        "b.csv",
        "ra,dec,psfMag_u\n10,0.00001,19\n20,0.0005,19.9\n30,0.0005,20.1\n40,0.001,15\n",
    );
    scratch
        .run("reject-blends a.csv --neighbours b.csv --radius 2.6arcsec --band sdss_u -o out.csv");
    assert_eq!(
        scratch.table("out.csv").texts("id"),
        ["alone", "faint", "far"]
    );
}

#[test]
fn mistakes_name_their_cause() {
    let scratch = Scratch::with("quasars.csv", QUASARS);
    for (options, expected) in [
        ("--where redshift>", "--where: in `redshift>`"),
        ("--where redshfit>1", "did you mean `redshift`"),
        ("--where flags", "a condition is needed"),
        ("--use-band wise_w4=flags==0", "no band `wise_w4`"),
        ("--drop flag", "did you mean `flags`"),
        ("--drop *", "no column is left"),
    ] {
        scratch.refuse(&format!("select quasars.csv {options}"), &[expected]);
    }
}

#[test]
fn sorting_is_stable_and_puts_missing_values_last() {
    let scratch = Scratch::with(
        "in.csv",
        "id,redshift,class,big\na,2,QSO,9007199254740993\nb,-99,10,9007199254740992\nc,0.5,,1\nd,2,9,\ne,,QSO,2\nf,1,BLL,3\n",
    );
    let order = |options: &[&str]| {
        let mut command = scratch.command("select in.csv --keep id -o out.csv --overwrite");
        assert!(command.args(options).status().unwrap().success());
        scratch.table("out.csv").texts("id").concat()
    };
    for (sort, expected) in [
        ("redshift", "cfadbe"),
        ("-redshift", "adfcbe"),
        ("class", "dbfaec"),
        ("redshift DESC, class", "dafcbe"),
        ("max(redshift, 1.5) desc,-id", "dafecb"),
        ("big desc", "abfecd"),
    ] {
        assert_eq!(order(&["-q", "--sort", sort]), expected, "{sort}");
        assert_eq!(
            order(&["-q", "--sort", sort, "--top", "2"]),
            expected[..2],
            "{sort}"
        );
    }
    assert_eq!(order(&["-q", "--where", "redshift < 2", "--top", "1"]), "c");
    assert_eq!(order(&["-q", "--sort", "redshift", "--top", "0"]), "");
    scratch.refuse("select in.csv --sort redshfit", &["redshfit", "redshift"]);
}

#[test]
fn the_top_rows_are_gathered_across_files() {
    let scratch = Scratch::with(
        "top.toml",
        "[[steps]]\ncommand = 'select'\ninput = 'part*.csv'\nsort = ['x desc']\ntop = 7\noutput = 'top.csv'\n",
    );
    let x = |row: u32| row * 37 % 41;
    for part in 0..6 {
        let rows = (30 * part..30 * part + 30).map(|row| format!("{row},{}\n", x(row)));
        scratch.write(
            &format!("part{part}.csv"),
            "row,x\n".to_owned() + &rows.collect::<String>(),
        );
    }
    scratch.prints("run top.toml", "top 7");
    let mut expected: Vec<u32> = (0..180).collect();
    expected.sort_by_key(|&row| std::cmp::Reverse(x(row)));
    let expected: Vec<f64> = expected[..7].iter().map(|&row| row.into()).collect();
    assert_eq!(scratch.table("top.csv").numbers("row"), expected);
}
