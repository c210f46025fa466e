//! Tables in workbooks, JSON and LaTeX.

use std::io::{Cursor, Write};

use crate::support::{read, refuse, shown, written};

#[test]
fn a_workbook_has_titles_units_labels_and_angles_that_became_times() {
    // Written by openpyxl, from cell B1 on and with an empty second sheet.
    assert_eq!(
        shown(&read(include_bytes!("data/sources.xlsx"))),
        [
            "id Utf8: 1.10|007",
            "ra [h:m:s] Utf8: 10:00:24.5|45:30:00",
            "z Float64: 0.158|~",
            "objid Utf8: 1.237653651835781E+18|1.237653651835781E+18",
            "seen Utf8: 2020-01-02|~",
            "ok Boolean: True|False",
        ]
    );
    refuse(&include_bytes!("data/sources.xlsx")[..3000], "cut short");
}

#[test]
fn an_archive_is_measured_before_it_is_unpacked() {
    let archive = |part: &str| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(part, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&[b' '; 5000]).unwrap();
        zip.finish().unwrap().into_inner()
    };
    refuse(archive("a.csv"), "a zip archive, but not a workbook");
    refuse(archive("content.xml"), "OpenDocument");
    for (size, expected) in [(1u32 << 30, "250-fold"), (10, "damaged")] {
        let mut file = archive("xl/workbook.xml");
        let entry = file
            .windows(4)
            .rposition(|mark| mark == b"PK\x01\x02")
            .unwrap();
        file[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        refuse(file, expected);
    }
}

#[test]
fn json_records_keep_their_digits_and_strings() {
    let first = r#"{"n": 12000000000000000001, "code": "1.50", "at": {"ra": 1.5}, "f": NaN}"#;
    let second = r#"{"f": -Infinity, "code": "NaN", "n": 3, "v": [1, 2]}"#;
    for file in [
        format!("[\n {first},\n {second}\n]"),
        format!("{first}\n{second}\n"),
        format!(r#"{{"count": 2, "data": [{first}, {second}]}}"#),
    ] {
        let expected = [
            "n UInt64: 12000000000000000001|3",
            "code Utf8: 1.50|NaN",
            "at.ra Float64: 1.5|~",
            "f Float64: ~|-Infinity",
            "v Array: ~|(1, 2)",
        ];
        assert_eq!(shown(&read(file)), expected);
    }
    for file in [
        r#"{"ra": [1, 2]}"#,
        r#"{"ra": {"0": 1}}"#,
        "[[1, 2]]",
        r#"{"data": [[1]]}"#,
    ] {
        refuse(file, "JSON, but not a list of records");
    }
    refuse("// mine\n[{\"a\": 1, \"b\": 2}]", "the JSON is damaged");
    refuse(r#"[{"a": 1}, {"a""#, "cut short");
}

#[test]
fn a_table_from_a_paper() {
    let rows = r"
        3C~273\tablenotemark{a} & $-$0.158$^{b}$ & $1.20\pm0.03$ & $44.1^{+0.2}_{-0.15}$ \\[2pt] % a & b \\
        \multicolumn{4}{c}{Faint} \\
        \textbf{A\&B} & \nodata & $<0.5$ & $(2.0_{-0.5}^{+1})\times10^{-3}$ \\
        C & $1.5\times 10^{3}$ & \ldots & 3 $\pm$ 1";
    let head = r"Name & $z$ & Flux & $\log L_{\rm X}$ \\ & & (mJy) & (erg s$^{-1}$) \\ (1) & (2) & (3) & (4)";
    for file in [
        format!(
            r"\begin{{table}}\caption{{A}}\begin{{tabular}}{{l*{{3}}{{c}}}}\toprule {head} \\ \midrule {rows} \\ \bottomrule\end{{tabular}}\end{{table}}"
        ),
        format!(
            r"\begin{{deluxetable*}}{{lccc}}\tablehead{{{head}}}\startdata {rows} \enddata\tablecomments{{x}}\end{{deluxetable*}}"
        ),
        format!(
            r"\begin{{longtable}}{{lccc}}{head} \\ \endfirsthead {head} \\ \endhead {rows} \end{{longtable}}"
        ),
    ] {
        let expected = [
            "Name Utf8: 3C 273|A&B|C",
            "z Float64: -0.158|~|1500.0",
            "Flux [mJy] Utf8: 1.20|<0.5|~",
            "Flux_err [mJy] Float64: 0.03|~|~",
            "log L_X [erg s^-1] Float64: 44.1|0.002|3.0",
            "log L_X_lo [erg s^-1] Float64: 43.95|0.0015|2.0",
            "log L_X_hi [erg s^-1] Float64: 44.3|0.003|4.0",
        ];
        assert_eq!(shown(&read(&file)), expected, "{file}");
        refuse(&file[..file.find("Faint").unwrap()], "cut short");
    }
    let grouped = r"\begin{tabular}{lcc} & \multicolumn{2}{c}{W1} \\ id & mag & err \\ \hline 7 & 1 & 2 \end{tabular}";
    assert_eq!(
        shown(&read(grouped)),
        ["id Int64: 7", "W1 mag Int64: 1", "W1 err Int64: 2"]
    );
    refuse(r"\documentclass{article}", "LaTeX without a tabular");
}

#[test]
fn latex_is_read_back_with_its_intervals_and_its_text() {
    let table = read(
        "name,x [erg/s],x_lo,x_hi,n\na_b & $c%,44.1234,43.9,44.25,1e-13\n\
        \\input{x}^~<|>#,2.5e44,2e44,3.7e44,-2\n[a] --\"b,,,45.5,\n*\u{3b1}\u{e9},,,,\n",
    );
    let tabular = String::from_utf8(written("tex", std::slice::from_ref(&table))).unwrap();
    assert!(tabular.contains(r"a\_b \symbol{38} \$c\% & $44.12^{+0.13}_{-0.22}$ & 1e-13 \\"));
    for extension in ["tex", "aastex"] {
        assert_eq!(
            shown(&read(written(extension, std::slice::from_ref(&table)))),
            [
                "name Utf8: a_b & $c%|\\input{x}^~<|>#|[a] --\"b|*\u{3b1}\u{e9}",
                "x [erg/s] Utf8: 44.12|2.50e44|<45.5|~",
                "x_lo [erg/s] Float64: 43.9|2e+44|~|~",
                "x_hi [erg/s] Float64: 44.25|3.7e+44|45.5|~",
                "n Float64: 1e-13|-2.0|~|~",
            ]
        );
    }
}

#[test]
fn other_formats_are_named() {
    for (start, name) in [
        (&b"\x89HDF\r\n"[..], "HDF5"),
        (b"\xd0\xcf\x11\xe0", ".xls"),
        (b"ARROW1\0\0", "Feather"),
        (b"\x93NUMPY", "NumPy"),
        (b"SQLite format 3\0", "SQLite"),
        (b"%PDF-1.5", "PDF"),
        (b"<table><tr></tr></table>", "HTML"),
    ] {
        refuse(start, name);
    }
}
