//! Text formats that declare their columns: ECSV, IPAC, AAS and VizieR.

use catalog_io::{ReadOptions, TableReader};

use crate::support::{bytes, read, refuse, shown, written};

#[test]
fn ecsv_keeps_its_types_and_applies_mask_columns() {
    let file = "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: id, datatype: string}\n\
        # - {name: f, unit: mJy, datatype: float32}\n# - {name: f.mask, datatype: bool}\n\
        # - {name: v, datatype: string, subtype: 'int16[2,2]'}\n# meta: !!omap\n# - {SURVEY: mock}\n\
        id f f.mask v\n12 1.5 False [[1,2],[3,null]]\n\"\" 99 True \"\"\n";
    let table = read(file);
    assert_eq!(
        shown(&table),
        [
            "id Utf8: 12|~",
            "f [mJy] Float32: 1.5|~",
            "v Array: (1, 2, 3, null)|~"
        ]
    );
    assert_eq!(table.schema().metadata()["SURVEY"], "mock");
    assert_eq!(
        read(file.replace("- {SURVEY: mock}", "  QUERY:\n#   |\n#    SELECT\n#   A: 1")).num_rows(),
        2
    );
    refuse(
        file.replace("id f f.mask v", "id f"),
        "describes 4 columns, but 2 are named",
    );
    refuse(file.replace("[3,null]", "[3]"), "line 11, column v");
}

#[test]
fn ecsv_arrays_are_written_in_their_shape() {
    for (subtype, cell) in [
        ("int64[2,3]", "[[1,2,3],[4,null,6]]"),
        ("int64[2,1,2]", "[[[1,2]],[[3,4]]]"),
        ("int64[2,1]", "[[1],[2]]"),
        ("int64[2]", "[1,2]"),
    ] {
        let file = format!(
            "# %ECSV 1.0\n# ---\n# datatype:\n# - {{name: a, datatype: string, subtype: '{subtype}'}}\na\n{cell}\n"
        );
        let copy = String::from_utf8(written("ecsv", &[read(file)])).unwrap();
        assert!(
            copy.contains(subtype) && copy.ends_with(&format!("\"{cell}\"\n")),
            "{copy}"
        );
    }
}

#[test]
fn ipac_reads_by_position() {
    let file = "\\EQUINOX = 'J2000'\n\\ a comment\n|name    |   ra|  n|\n|char    |doubl|  i|\n|        |  deg|   |\n|null    | null|-99|\n \
        M 3\u{e9}      10.5   1\n null      null -99\n A        350.510000\n";
    let table = read(file);
    assert_eq!(
        shown(&table),
        [
            "name Utf8: M 3\u{e9}|~|A",
            "ra [deg] Float64: 10.5|~|350.5",
            "n Int64: 1|~|10000"
        ]
    );
    assert_eq!(table.schema().metadata()["EQUINOX"], "J2000");
    let cut_below_a_word = format!("{file} B          ??    2\n C");
    assert_eq!(read(cut_below_a_word).num_rows(), 4);
    refuse(&file[..45], "IPAC header");
}

#[test]
fn aas_tables_describe_themselves() {
    let rule = "-".repeat(80);
    let file = format!(
        "Title: Mock\nAuthors: none\n{rule}\nByte-by-byte Description of file: t.txt\n{rule}\n   Bytes Format Units Label Explanations\n{rule}\n\
         \x20      1 A1 --- DE- Sign\n   2-  3 I2 deg DEd Degrees,\n        2 digits\n   5-9 F5.1 mJy S [0/900]?=-99 Flux (1)\n{rule}\nNote (1): Text.\n{rule}\n\
         -00 -99.0\n+05  12.5\n-07\n"
    );
    let table = read(&file);
    assert_eq!(
        shown(&table),
        [
            "DE- Utf8: -|+|-",
            "DEd [deg] Int64: 0|5|7",
            "S [mJy] Float64: ~|12.5|~"
        ]
    );
    assert_eq!(
        table.schema().field(1).metadata()["description"],
        "Degrees, 2 digits"
    );
    assert_eq!(read(file.strip_suffix(".5\n-07\n").unwrap()).num_rows(), 1);
    refuse(
        &file[..file.find("Text").unwrap()],
        "ends before the end of the notes",
    );
}

#[test]
fn vizier_answers_hold_several_tables() {
    let file = "#INFO\tx\n#Table\tone:\n#Column\tid\t(A3)\tName\t[ucd=meta.id]\n#Column\tRAJ2000\t(A8)\tRA\nid|RAJ2000\n |\"h:m:s\"\n---|--------\n 12|01 02 03\n\n\
        #Table\ttwo:\n#Column\tn\t(I3)\tCount\n#Column\tz\t(F4.2)\tRedshift\nn|z\n | \n---|----\n007|    \n  8|1.50\n";
    refuse(file, "2: Table two (2 columns: n, z)");
    let open = |table, wanted: &str| {
        let options = ReadOptions {
            table,
            wanted: vec![wanted.into()],
        };
        shown(
            &TableReader::open(&bytes(file), &options)
                .unwrap()
                .next()
                .unwrap()
                .unwrap(),
        )
    };
    assert_eq!(
        open(Some(1), "z"),
        ["id Utf8: 12", "RAJ2000 [h:m:s] Utf8: 01 02 03"]
    );
    assert_eq!(open(None, "Z"), ["n Int64: 7|8", "z Float64: ~|1.5"]);
    refuse(&file[..file.find("---|").unwrap()], "row of dashes");
}
