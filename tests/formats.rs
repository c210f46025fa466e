//! Tables through `convert`: nothing is lost or garbled, and no file is harmed.

use std::{
    fs,
    io::{Read, Write},
    process::Stdio,
};

use crate::support::Scratch;

const OUTPUTS: [&str; 7] = ["fits", "csv", "tsv", "ecsv", "vot", "parquet", "csv.gz"];

/// A FITS file with one table, from `KEY=value` cards separated by semicolons.
fn fits(kind: &str, cards: &str, data: &[u8]) -> Vec<u8> {
    let table = format!("XTENSION='{kind}';BITPIX=8;NAXIS=2;GCOUNT=1;{cards}");
    let header = |cards: &str| {
        let cards = cards.split(';').filter_map(|card| card.split_once('='));
        let text: String = cards
            .map(|(key, value)| format!("{key:8}= {value:70}"))
            .collect();
        format!("{:2880}", text + "END")
    };
    let headers = header("SIMPLE=T;BITPIX=8;NAXIS=0") + &header(&table);
    [headers.as_bytes(), data, &vec![0; 2880 - data.len()]].concat()
}

/// Converts `input` to every format, and checks these columns in each; a missing cell is empty.
#[track_caller]
fn survives(scratch: &Scratch, input: &str, columns: &[(&str, &[&str])]) {
    for extension in OUTPUTS {
        scratch.run(&format!("convert {input} -o out.{extension}"));
        let table = scratch.table(&format!("out.{extension}"));
        for (name, cells) in columns {
            assert_eq!(table.texts(name), *cells, "{name} in {extension}");
        }
    }
}

fn files(scratch: &Scratch) -> Vec<String> {
    let entries = fs::read_dir(scratch.path("")).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
        .collect();
    names.sort();
    names
}

#[test]
fn ids_keep_every_digit() {
    let scratch = Scratch::new();
    let text = "#Table1\nspecobjid,z,objid,code\n845594848269461504,0.05,1237653651835781245,007\n\
        12000000000000000001,1.2,1237653651835781244,010\n3,2.5,,11\n";
    scratch.write("in.csv", text);
    survives(
        &scratch,
        "in.csv",
        &[
            (
                "specobjid",
                &["845594848269461504", "12000000000000000001", "3"],
            ),
            ("objid", &["1237653651835781245", "1237653651835781244", ""]),
            ("code", &["007", "010", "11"]),
        ],
    );
}

#[test]
fn blank_numbers_in_an_ascii_fits_table_are_null() {
    let cards = "NAXIS1=14;NAXIS2=3;PCOUNT=0;TFIELDS=2;TTYPE1='n';TFORM1='I8';TBCOL1=1;TNULL1=' ';\
        TTYPE2='x';TFORM2='F6.3';TBCOL2=9;TNULL2='NaN'";
    let scratch = Scratch::with(
        "in.fits",
        fits(
            "TABLE",
            cards,
            b"       112.500           NaN       313.000",
        ),
    );
    survives(
        &scratch,
        "in.fits",
        &[("n", &["1", "", "3"]), ("x", &["12.5", "", "13.0"])],
    );
}

#[test]
fn odd_fits_columns_stop_nothing_and_logicals_can_be_null() {
    let cards = "NAXIS1=17;NAXIS2=3;PCOUNT=4;TFIELDS=4;TTYPE1='none';TFORM1='0D';TTYPE2='list';TFORM2='PI(2)';\
        TTYPE3='complex';TFORM3='C';TTYPE4='flag';TFORM4='L'";
    let row = |flag| {
        [
            &[0, 0, 0, 2, 0, 0, 0, 0][..],
            &1.5f32.to_be_bytes(),
            &[0; 4],
            &[flag],
        ]
        .concat()
    };
    let scratch = Scratch::with(
        "in.fits",
        fits(
            "BINTABLE",
            cards,
            &[row(b'T'), row(0), row(b'F'), vec![0, 7, 0, 8]].concat(),
        ),
    );
    survives(
        &scratch,
        "in.fits",
        &[
            ("flag", &["True", "", "False"]),
            ("list", &["(7, 8)"; 3]),
            ("complex", &["(1.5, 0.0)"; 3]),
        ],
    );
}

#[test]
fn a_table_without_rows_keeps_its_columns_types_and_units() {
    let cards = "NAXIS1=13;NAXIS2=0;PCOUNT=0;TFIELDS=3;TTYPE1='id';TFORM1='K';TTYPE2='f';TFORM2='E';TUNIT2='mJy';TTYPE3='s';TFORM3='A'";
    let scratch = Scratch::with("in.fits", fits("BINTABLE", cards, &[]));
    survives(&scratch, "in.fits", &[("id", &[]), ("f", &[]), ("s", &[])]);
    for output in ["out.fits", "out.ecsv", "out.vot", "out.parquet"] {
        assert_eq!(
            scratch.table(output).0.schema().fields(),
            scratch.table("in.fits").0.schema().fields()
        );
    }
}

#[test]
fn dashes_in_a_cds_table_are_null() {
    let rule = "-".repeat(80);
    let scratch = Scratch::with("cds/table1.dat", " 12\n --\n---\n -5\n");
    scratch.write(
        "cds/ReadMe",
        format!("File Summary:\nByte-by-byte Description of file: table[12].dat\n{rule}\n   1-  3  I3  ---  n  ?=- Count\n{rule}\n"),
    );
    survives(&scratch, "cds/table1.dat", &[("n", &["12", "", "", "-5"])]);
    scratch.refuse("convert cds/ReadMe", &["name a data file"]);
}

#[test]
fn the_null_row_of_an_ipac_table_counts() {
    let scratch = Scratch::with("in.tbl", "|   n|\n| int|\n|    |\n|-999|\n -999\n    4\n");
    survives(&scratch, "in.tbl", &[("n", &["", "4"])]);
}

#[test]
fn repeated_names_all_survive() {
    let scratch = Scratch::with("in.csv", "ra,dec,ra,dec\n1,2,3,4\n");
    survives(
        &scratch,
        "in.csv",
        &[
            ("ra_1", &["1"]),
            ("dec_1", &["2"]),
            ("ra_2", &["3"]),
            ("dec_2", &["4"]),
        ],
    );
}

#[test]
fn one_of_several_tables_is_asked_for() {
    let scratch = Scratch::with("in.csv", "#Table1\na,b\n1,2\n#Table2\nc,d\n3,4\n");
    scratch.refuse(
        "convert in.csv",
        &["--table", "1: Table1 (2 columns: a, b)", "2: Table2"],
    );
    scratch.refuse("convert in.csv --table 3", &["no table 3"]);
    assert!(
        scratch
            .run("convert in.csv --table 2")
            .starts_with("c,d\n3,4\n")
    );
}

#[test]
fn formulas_stay_text_and_numbers_stay_as_they_are() {
    let cells = [
        "=1+2",
        "@SUM(A1)",
        "-2+3",
        "+cmd|x",
        "-00:12:14.9",
        "+12 30 00",
        "-5",
        "-",
    ];
    let scratch = Scratch::with(
        "in.csv",
        format!(
            "=note,x\n{}",
            cells.map(|cell| format!("{cell},-1.5\n")).concat()
        ),
    );
    survives(&scratch, "in.csv", &[("=note", &cells)]);
    let written = scratch.read("out.csv").replace(",-1.5\n", "/");
    assert_eq!(
        written,
        "'=note,x\n'=1+2/'@SUM(A1)/'-2+3/'+cmd|x/-00:12:14.9/+12 30 00/-5/-/"
    );
}

#[test]
fn a_file_cut_short_gives_its_whole_rows_and_a_warning() {
    let scratch = Scratch::with("in.csv", "a,b,c\n1,2,3\n4,5,6\n7,8");
    scratch.prints("convert in.csv -o out.fits", "unterminated");
    assert_eq!(scratch.table("out.fits").texts("a"), ["1", "4"]);
}

#[test]
fn a_sound_file_needs_no_last_line_break() {
    let rows = format!("a,b\n{}", "1,0.25\n".repeat(6));
    let scratch = Scratch::with("in.csv", format!("{rows}2,0.75"));
    assert!(!scratch.run("convert in.csv").contains("unterminated"));
    scratch.write("cut.csv", format!("{rows}2,0.7"));
    scratch.prints("convert cut.csv", "cut short");
}

#[test]
fn the_table_that_was_taken_is_named() {
    let text = "#Table1\na,b\n1,2\n#Table2\nra,dec\n3,4\n";
    Scratch::with("in.csv", text)
        .prints("match in.csv in.csv --radius 1arcsec", "is read: 2: Table2");
}

#[test]
fn labels_that_are_one_number_stay_two_sources() {
    let scratch = Scratch::with("in.csv", "z,id\n1.1,1.1\n1.5,1.10\n");
    survives(&scratch, "in.csv", &[("id", &["1.1", "1.10"])]);
    scratch.run("unique in.csv --by id -o unique.fits");
    assert_eq!(scratch.table("unique.fits").texts("id"), ["1.1", "1.10"]);
}

#[cfg(unix)]
#[test]
fn file_names_are_only_file_names() {
    let scratch = Scratch::with("in.csv", "a\n1\n");
    scratch.write("x.fits", "precious");
    for name in [
        "!x.fits",
        "a.fits(x.fits).fits",
        "cat[1].fits",
        "only.fits.gz",
    ] {
        scratch.run(&format!("convert in.csv -o {name}"));
        assert!(
            scratch
                .run(&format!("convert {name}"))
                .starts_with("a\n1\n")
        );
    }
    scratch.refuse("convert only.fits", &["only.fits"]);
    scratch.refuse("convert cat[1].fits(b.fits)", &["cat[1].fits(b.fits)"]);
    assert_eq!(
        (scratch.read("x.fits").as_str(), files(&scratch).len()),
        ("precious", 6)
    );
}

#[test]
fn standard_input_takes_any_format() {
    let scratch = Scratch::with("in.csv", "a,b\n1,x\n");
    for extension in OUTPUTS {
        scratch.run(&format!("convert in.csv -o out.{extension}"));
        let mut child = scratch
            .command("convert - --quiet")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let content = fs::read(scratch.path(&format!("out.{extension}"))).unwrap();
        child.stdin.take().unwrap().write_all(&content).unwrap();
        assert_eq!(
            child.wait_with_output().unwrap().stdout,
            b"a,b\n1,x\n",
            "{extension}"
        );
    }
}

/// Enough rows to fill a pipe, and to keep a writer busy for a moment.
fn many_rows() -> String {
    format!("a,b\n{}", "123456,caf\u{e9}\n".repeat(300_000))
}

#[test]
fn a_closed_pipe_is_quiet() {
    let scratch = Scratch::with("in.csv", many_rows());
    let mut child = scratch
        .command("convert in.csv")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 4])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (
            output.status.code(),
            String::from_utf8_lossy(&output.stderr)
        ),
        (Some(0), "".into())
    );
}

#[test]
fn an_error_in_the_last_row_leaves_the_old_output() {
    let scratch = Scratch::with("in.csv", [many_rows().as_bytes(), b"1,caf\xe9\n"].concat());
    scratch.write("out.csv", "precious");
    scratch.refuse("convert in.csv -o out.csv", &["--overwrite"]);
    scratch.refuse(
        "convert in.csv -o out.csv --overwrite",
        &["in.csv", "line 300002, column b", "UTF-8"],
    );
    assert_eq!(
        (scratch.read("out.csv"), files(&scratch)),
        ("precious".into(), vec!["in.csv".into(), "out.csv".into()])
    );
}

/// A limit on file size stands for a full disk if its signal is ignored, and for a kill if not.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_output() {
    let scratch = Scratch::with(
        "in.csv",
        format!(
            "a\n{}",
            (0..40_000)
                .map(|row| format!("{row}\n"))
                .collect::<String>()
        ),
    );
    for extension in ["csv", "fits", "parquet"] {
        let output = format!("out.{extension}");
        scratch.write(&output, "precious");
        for (trap, code) in [("trap '' XFSZ;", Some(1)), ("", None)] {
            let script = format!(
                "{trap} ulimit -c 0; ulimit -f 16; exec \"$0\" convert in.csv -o {output} --overwrite"
            );
            let mut shell = std::process::Command::new("sh");
            let ended = shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_agnometer")])
                .current_dir(scratch.path(""))
                .output()
                .unwrap();
            assert_eq!(
                ended.status.code(),
                code,
                "{}",
                String::from_utf8_lossy(&ended.stderr)
            );
            assert_eq!(scratch.read(&output), "precious");
        }
    }
    let visible: Vec<_> = files(&scratch)
        .into_iter()
        .filter(|name| !name.ends_with(".partial"))
        .collect();
    assert_eq!(visible, ["in.csv", "out.csv", "out.fits", "out.parquet"]);
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_link_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::with("in.csv", "a\n1\n");
    scratch.write("real.csv", "old");
    fs::set_permissions(scratch.path("real.csv"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real.csv", scratch.path("link.csv")).unwrap();
    scratch.run("convert in.csv -o link.csv --overwrite");
    assert!(scratch.path("link.csv").is_symlink());
    assert_eq!(scratch.read("real.csv"), "a\n1\n");
    assert_eq!(
        fs::metadata(scratch.path("real.csv"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}
