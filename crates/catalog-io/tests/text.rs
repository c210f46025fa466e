//! Delimited text as people and programs write it.

use catalog_io::{ReadOptions, TableReader, numbers, parse_number};

use crate::support::{bytes, read, refuse, shown, written};

#[test]
fn every_way_of_saving_a_table_gives_the_same_one() {
    let utf16: Vec<u8> = "\u{feff}name\tz\tn\nA b\t0.5\t1\nC\u{e9}\t\t-2\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        "name,z,n\nA b,0.5,1\nC\u{e9},,-2\n",
        "\u{feff}name,z,n\r\nA b,0.5,1\r\nC\u{e9},NaN,-2",
        "name,z,n\rA b,0.5,1\rC\u{e9},N/A,\u{2212}2\r",
        "name;z;n\nA b;0,5;1\n;;\nC\u{e9};--;-2\n",
        "sep=;\nname;z;n\nA b;0,5;1\nC\u{e9};null;-2\n",
        "My quasars\n\nname,z,n\n\nA b,0.5,1\n# checked\nC\u{e9},None,-2\n\n",
        "My quasars,,\nExported today,,\n,,\nname,z,n\nA b,\"0,5\",1\nC\u{e9},#N/A,-2\n",
        "\"name\" , \"z\" , \"n\"\n\"A b\" , \"0.5\" , \"1\"\n\"C\u{e9}\" , \"\" , \"-2\"\n",
        " name , z , n ,\n A b , 0.5 , 1 ,\n C\u{e9} , , -2 ,\n",
        "name,z,n\n,-,-\nA b,0.5,1\nC\u{e9},,-2\n",
        "name,z,n\nA b,0.5,1,\nC\u{e9},,-2,\n",
        "name | z | n\n-----|---|---\nA b | 5.0D-1 | +1\nC\u{e9} | ... | -2\n",
        "# It's \"a note\n#name z n\n\"A b\"   .5\t1\n C\u{e9} nan -2\n",
    ];
    for file in texts.iter().map(|text| text.as_bytes()).chain([&utf16[..]]) {
        let expected = [
            "name Utf8: A b|C\u{e9}",
            "z Float64: 0.5|~",
            "n Int64: 1|-2",
        ];
        assert_eq!(
            shown(&read(file)),
            expected,
            "{}",
            String::from_utf8_lossy(file)
        );
    }
}

#[test]
fn a_column_gets_a_type_only_if_no_value_changes() {
    for (cells, expected) in [
        ("007|8", "Utf8: 007|8"),
        ("1237653651835781245|0.5", "Utf8: 1237653651835781245|0.5"),
        ("12000000000000000001|-1", "Utf8: 12000000000000000001|-1"),
        (
            "123456789012345678901234|1",
            "Utf8: 123456789012345678901234|1",
        ),
        ("1234e567|1e5", "Utf8: 1234e567|1e5"),
        ("-0|12", "Float64: -0.0|12.0"),
        ("-|+", "Utf8: -|+"),
        ("-|-", "Utf8: -|-"),
        ("NA|Sy2", "Utf8: NA|Sy2"),
        ("TRUE|false", "Boolean: True|False"),
        ("T|F", "Utf8: T|F"),
        ("(1)|(2)", "Utf8: (1)|(2)"),
        ("(1, 2.5)|(NaN, 4)", "Array: (1.0, 2.5)|(NaN, 4.0)"),
        ("1,234|5,678", "Utf8: 1,234|5,678"),
        ("1,234|5,6", "Float64: 1.234|5.6"),
        ("1,234|5,6|faint", "Utf8: 1,234|5,6|faint"),
        ("1,2|3,10|4,5,6", "Utf8: 1,2|3,10|4,5,6"),
        ("\"Big\" one|5\" wide", "Utf8: \"Big\" one|5\" wide"),
    ] {
        let rows: String = cells
            .split('|')
            .map(|cell| format!("{cell}\t1\n"))
            .collect();
        assert_eq!(
            shown(&read(format!("x\ty\n{rows}")))[0],
            format!("x {expected}")
        );
    }
}

#[test]
fn a_list_stays_as_it_is_and_makes_no_decimal_mark_of_other_commas() {
    assert_eq!(
        shown(&read("refs,n\n\"3,10\",\"1,234\"\n\"4,5,6\",\"5,678\"\n")),
        ["refs Utf8: 3,10|4,5,6", "n Utf8: 1,234|5,678"]
    );
    assert_eq!(
        shown(&read("refs;z\n3,10;0,5\n4,5,6;1,234\n")),
        ["refs Utf8: 3,10|4,5,6", "z Float64: 0.5|1.234"]
    );
}

#[test]
fn a_late_odd_row_keeps_its_text_and_the_others_their_numbers() {
    let rows = 150_000;
    let table = read(format!("a,b\n{}faint,2.5\n", "19.25,1000\n".repeat(rows)));
    let (a, b) = (
        numbers(table.column(0), None),
        numbers(table.column(1), None),
    );
    assert_eq!((a.values[rows - 1], a.unreadable), (19.25, vec![rows]));
    assert_eq!((b.values[0], b.values[rows]), (1000.0, 2.5));
}

/// After the first block, a column of fractions is only searched for odd cells.
#[test]
fn a_late_cell_decides_the_type_as_an_early_one_does() {
    let rows = "19.25,-0.5,1.5e-13\n".repeat(60_000);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    for (cells, expected) in [
        ("007,1.2.3,1-2", ["Utf8"; 3]),
        ("9007199254740993,1e999,12345678901234567.5", ["Utf8"; 3]),
        ("true,1e,(1 2)", ["Utf8"; 3]),
        ("NA,-12,1.5D+03", ["Float64"; 3]),
        (",x, 2", ["Float64", "Utf8", "Float64"]),
    ] {
        let file = bytes(format!("a,b,c\n{rows}{cells}\n"));
        let schema = pool.install(|| {
            TableReader::open(&file, &ReadOptions::default())
                .unwrap()
                .schema()
        });
        let types: Vec<_> = schema
            .fields()
            .iter()
            .map(|field| field.data_type().to_string())
            .collect();
        assert_eq!(types, expected, "{cells}");
    }
}

#[test]
fn quoted_line_breaks_survive_the_edges_of_blocks() {
    let note = "one\n\"two\",\r\nthree";
    let row = format!("7,\"{}\"\n", note.replace('"', "\"\""));
    let table = read(format!("n,note\n{}", row.repeat(90_000)));
    assert_eq!(table.num_rows(), 90_000);
    assert!((0..90_000).all(|row| catalog_io::text(table.column(1), row).unwrap() == note));
}

#[test]
fn units_are_found_in_headings_and_under_them() {
    let expected = [
        "ra [deg] Float64: 1.5",
        "flux [mJy] Int64: 2",
        "E(B-V) Float64: 0.1",
    ];
    for file in [
        "ra (deg),flux [mJy],E(B-V)\n1.5,2,0.1\n",
        "ra,flux,E(B-V)\ndeg,mJy,\n1.5,2,0.1\n",
        "ra|flux|E(B-V)\n# deg|mJy|\n1.5|2|0.1\n",
        "# ra(deg J2000) flux [mJy] E(B-V)\n1.5 2 0.1\n",
        "# ra flux E(B-V)\n# deg mJy --\n1.5 2 0.1\n",
    ] {
        assert_eq!(shown(&read(file)), expected, "{file}");
    }
    let prefixed = read("a [pJy],b (mmag),c [log(erg/s)]\n1,2,3\n").schema();
    let names: Vec<_> = prefixed.fields().iter().map(|field| field.name()).collect();
    assert_eq!(names, ["a", "b", "c"]);
    let file = "flux [mJy],b\n2,3\n";
    assert_eq!(
        shown(&read(written("csv", &[read(file)]))),
        shown(&read(file))
    );
}

#[test]
fn a_first_row_without_numbers_is_not_taken_for_units() {
    for (file, expected) in [
        ("name,z,flux\nAB Aur,,\nB,0.1,2\n", "name Utf8: AB Aur|B"),
        ("name,z\nKM 12,nan\nB,0.1\n", "name Utf8: KM 12|B"),
        (
            "name,z,note\nA,,counts too low\nB,0.1,ok\n",
            "name Utf8: A|B",
        ),
        ("name,z,note\nA,,counts too low\nB,0.1,\n", "name Utf8: A|B"),
        (
            "name,z,flux\nM 77,,counts too low\nB,0.1,2\n",
            "name Utf8: M 77|B",
        ),
        ("z,flux\n--,--\n0.1,2\n", "z Float64: ~|0.1"),
        ("name,z\nA,\n---,---\nB,1\n", "name Utf8: A|---|B"),
        ("name,z\n# AB Aur,\nB,1\n", "name Utf8: B"),
    ] {
        assert_eq!(shown(&read(file))[0], expected, "{file}");
    }
}

#[test]
fn units_stand_above_figures_of_any_kind() {
    for (file, expected) in [
        ("name,ra\n,h:m:s\nA,00:01:02\n", "ra [h:m:s] Utf8: 00:01:02"),
        ("name,flux\nunits,mJy\nA,2\n", "flux [mJy] Int64: 2"),
        ("z,flux\n,mJy\n0.1,\n", "flux [mJy] Float64: ~"),
        ("name,age\n,yr\n---,---\nA,2\n", "age [yr] Int64: 2"),
    ] {
        assert_eq!(shown(&read(file))[1], expected, "{file}");
    }
    refuse("z flux\n  mJy\n--- ---\n0.1 2\n", "line 2 has 1 cells");
}

#[test]
fn tables_without_a_header_or_without_rows() {
    assert_eq!(
        shown(&read(" 1 2.5\n 3 4\n")),
        ["col1 Int64: 1|3", "col2 Float64: 2.5|4.0"]
    );
    assert_eq!(shown(&read("ra,dec\n")), ["ra Float64: ", "dec Float64: "]);
    assert_eq!(
        shown(&read("# ra dec\n")),
        ["ra Float64: ", "dec Float64: "]
    );
    assert_eq!(
        shown(&read("name\nNGC 1068\nM 31\n")),
        ["name Utf8: NGC 1068|M 31"]
    );
    assert_eq!(
        shown(&read("# a b c\n1 2 3\n4 5")),
        ["a Int64: 1", "b Int64: 2", "c Int64: 3"]
    );
    assert_eq!(shown(&read("z,3.6,4.5\n1,2,3\n"))[1], "3.6 Int64: 2");
    assert_eq!(read("name,z,3.6\n").num_rows(), 0);
    assert_eq!(read("# a b c\n1 2").num_rows(), 0);
    assert_eq!(
        shown(&read("a,b\n-,-\n1,\n")),
        ["a Int64: 1", "b Float64: ~"]
    );
    assert_eq!(
        shown(&read(",z\n0,1.5\n")),
        ["col1 Int64: 0", "z Float64: 1.5"]
    );
}

#[test]
fn a_markdown_table_has_all_its_rows() {
    for rule in ["|------|---|", "| :--- | --: |", "|-|-|"] {
        for rows in 1..=4 {
            let table = read(format!(
                "| name | z |\n{rule}\n{}",
                "| A | 0.1 |\n".repeat(rows)
            ));
            let expected = format!("z Float64: {}", vec!["0.1"; rows].join("|"));
            assert_eq!(shown(&table).last(), Some(&expected), "{rule}");
        }
    }
}

#[test]
fn names_behind_a_hash_need_no_number_in_the_first_row() {
    for file in [
        "#name,ra,dec\nA,00:01:02,+10:00:00\nB,00:02:02,+11:00:00\n",
        "# name ra\n# -- h:m:s\n# ------\nA 00:01:02\nB 00:02:02\n",
        "#name,z\nA,\nB,0.1\n",
        "#name,z,flux\nA,0.1,faint\nB,0.2,3\n",
        "#name,type\nA,blazar\nB,quasar\n",
        // These comments only happen to have as many cells as the table.
        "# My sources\nname z\nA 0.1\nB 0.2\n",
        "# Made today, by me\nname,type\nA,sy1\nB,sy2\n",
        "#SDSS,DR16\nname,z\nA,0.1\nB,0.2\n",
        "#Table1\nname\nA\nB\n",
    ] {
        assert_eq!(shown(&read(file))[0], "name Utf8: A|B", "{file}");
    }
}

#[test]
fn a_header_that_the_rules_leave_open_is_refused() {
    refuse(
        "# name type\nA sy1\nB sy2\n",
        "line 2: either this line or the comment",
    );
    refuse("# My sources\nname type\nA sy1\n", "could name the columns");
    refuse("1,0.1,faint\n2,0.2,3\n3,0.3,4\n", "both names and numbers");
}

#[test]
fn aligned_text_rdb_and_mixed_blanks_give_the_same_table() {
    for file in [
        "name   ra \n      deg\n---- -----\n Q A 150.1\n   B      \n",
        "My sources of today\n====  =====\nname  ra\n      deg\n====  =====\nQ A   150.1\nB\n====  =====\n",
        "# note\nname\tra (deg)\n8S\tN\nQ A\t150.1\nB\t\n",
        "#Column\tname\t(A3)\tx\n#Column\tra\t(F5.1)\tx\nname\tra\n\tdeg\nQ A\t150.1\nB\t\n",
    ] {
        assert_eq!(
            shown(&read(file)),
            ["name Utf8: Q A|B", "ra [deg] Float64: 150.1|~"],
            "{file}"
        );
    }
    for file in [
        "id ra\tz\nA 1.5\t2\nB 3.5\t4\n",
        "id\tra\tz\nA 1.5\t2\nB\t\t3.5 4\n",
        "Title\nid\tra\tz\nA\t1.5\t2\nB 3.5 4\n",
        "id ra z\n---- ----- ----\nA 1.5 2\nB 3.5 4\n",
        "Table 1 sources\nid ra z\nA 1.5 2\nB 3.5 4\n",
        "-------\nid ra z\n-------\nA 1.5 2\nB 3.5 4\n-------\n",
    ] {
        assert_eq!(
            shown(&read(file)),
            ["id Utf8: A|B", "ra Float64: 1.5|3.5", "z Int64: 2|4"],
            "{file}"
        );
    }
    assert_eq!(
        shown(&read("source name\tz\nNGC 1068\t0.1\n"))[0],
        "source name Utf8: NGC 1068"
    );
    let late = format!("a   b\n--- ---\n{}  1-2.5\n", "  1 2.5\n".repeat(100));
    refuse(late, "line 103 does not keep to the columns");
}

#[test]
fn sextractor_numbers_its_columns() {
    let header = "#\u{a0}  1\u{a0}NUMBER  Running number\n#   2 DELTA_J2000  Declination (J2000)  [deg]\n\
        #   3 MAG_APER  Vector  [mag]\n#   5 FLAGS  Extraction flags of it\n";
    assert_eq!(
        shown(&read(format!("{header}  1 +2.2 19.1 18.5 0 7\n"))),
        [
            "NUMBER Int64: 1",
            "DELTA_J2000 [deg] Float64: 2.2",
            "MAG_APER [mag] Float64: 19.1",
            "MAG_APER_1 [mag] Float64: 18.5",
            "FLAGS Int64: 0",
            "FLAGS_1 Int64: 7",
        ]
    );
    assert_eq!(read(header).num_columns(), 5);
    refuse(
        format!("{header}1 2.2 19.1\n"),
        "has 3 cells where the table has 5",
    );
}

#[test]
fn labels_pass_as_typed_and_numbers_stay_numbers() {
    let table = read(
        "arc,mag,objID,image,src_id,centroid,id\n1.1,19.5,1.24E+18,2.30,+5,1.10,3\n\
        1.10,19.50,7,2.4,6,1.1,4\n",
    );
    let expected = [
        "arc Utf8: 1.1|1.10",
        "mag Float64: 19.5|19.5",
        "objID Utf8: 1.24E+18|7",
        "image Utf8: 2.30|2.4",
        "src_id Utf8: +5|6",
        "centroid Float64: 1.1|1.1",
        "id Int64: 3|4",
    ];
    assert_eq!(shown(&table), expected);
    for extension in ["csv", "txt", "ecsv", "fits", "vot", "parquet", "tex"] {
        let copy = read(written(extension, std::slice::from_ref(&table)));
        assert_eq!(shown(&copy), expected, "{extension}");
    }
}

#[test]
fn a_name_that_starts_with_a_hash_is_no_comment() {
    assert_eq!(shown(&read("id,z\n#1,0.5\n#2,0.6\n"))[0], "id Utf8: #1|#2");
}

#[test]
fn a_quotation_mark_in_a_comment_swallows_no_row() {
    for file in [
        "id z\n1 0.1\n# seeing 1.2 \"\n2 0.2\n #seeing 0.8 \"\n3 0.3\n",
        "id z\r\n1 0.1\r\n# seeing 1.2 \"\r\n2 0.2\r\n3 0.3\r\n# \"",
        "id,z\n1,0.1\n# seeing, \"poor\n2,0.2\n# ends here\"\n3,0.3\n",
    ] {
        assert_eq!(shown(&read(file))[0], "id Int64: 1|2|3", "{file}");
    }
    let rows = "# seeing,\"\n7,\"a\n# b\"\n".repeat(120_000);
    let table = read(format!("n,note\n{}{rows}", "1,c\n".repeat(60)));
    assert_eq!(table.num_rows(), 120_060);
    assert_eq!(shown(&read("id,z\n#1,\"a,b\"\n2,c\n"))[1], "z Utf8: a,b|c");
    refuse(
        "id,z\n1,0.1\n#seeing,\"poor\n2,0.2\n#end\"\n",
        "line 3 starts with # and leaves a quotation mark open",
    );
}

#[test]
fn broken_text_is_refused_with_its_line() {
    refuse(
        "a,b,c\n1,2,3\n4,5\n6,7,8\n",
        "line 3 has 2 cells where the table has 3",
    );
    refuse("a,b\r\n1,2\r\n3,4\r\n5,6,7\r\n", "line 4 has 3 cells");
    refuse(
        "a,b\n1,2,3\n4,5,6\n",
        "the header has 2 names, but the rows have 3",
    );
    refuse(
        "a,b\n1,2\n3,\"4\n5,6\n",
        "line 3: a quotation mark is never closed",
    );
    refuse(b"a,b\n1,x\n2,caf\xe9\n", "line 3, column b");
    refuse("a,b\n1,2\n3,\u{0}4\n", "line 3 has a NUL byte");
    refuse(
        format!("a,b\n{}3,\u{0}4\n", "1,2\n".repeat(100)),
        "line 102 has a NUL byte",
    );
    refuse("", "empty");
    refuse(b"PK\x03\x04", "workbook or zip archive");
}

#[test]
fn a_selection_lasts_until_the_table_is_reopened() {
    let mut reader = TableReader::open(&bytes("a,c\n1,2.5\n"), &ReadOptions::default()).unwrap();
    reader.select(&[1]).unwrap();
    assert_eq!(shown(&reader.next().unwrap().unwrap()), ["c Float64: 2.5"]);
    assert_eq!(
        shown(&reader.reopen().next().unwrap().unwrap()),
        ["a Int64: 1", "c Float64: 2.5"]
    );
}

#[test]
fn single_cells_are_numbers_only_when_unambiguous() {
    for (cell, expected) in [
        (" 1,5 ", Some(1.5)),
        ("0,123", Some(0.123)),
        ("1,234", None),
        ("1.5D+02", Some(150.0)),
        ("nan", None),
        ("<2", None),
    ] {
        assert_eq!(parse_number(cell), expected, "{cell}");
    }
}
