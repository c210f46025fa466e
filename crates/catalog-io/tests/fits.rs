//! FITS, read from bytes laid out by the standard, and written as rows arrive.

use std::io::Read;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, Int16Array, Int32Array, RecordBatch, StringArray, UInt8Array, UInt64Array,
};
use catalog_io::fits::FitsFile;

use crate::support::{bytes, fits_file, read, refuse, shown, written};

const BINARY: &str = "XTENSION='BINTABLE';BITPIX=8;NAXIS=2;GCOUNT=1";

#[test]
fn scaled_unsigned_and_packed_columns() {
    let cards = format!(
        "{BINARY};NAXIS1=15;NAXIS2=2;PCOUNT=0;TFIELDS=5;TTYPE1='scaled';TFORM1='I';TSCAL1=5D-1;TZERO1=10;TNULL1=-1;TUNIT1='mag';\
         TTYPE2='unsigned';TFORM2='I';TZERO2=32768;TNULL2=-32768;TTYPE3='bits';TFORM3='9X';\
         TTYPE4='words';TFORM4='8A';TDIM4='(4,2)';TTYPE5='signed';TFORM5='B';TZERO5=-128"
    );
    let data = b"\0\x04\x7f\xff\xa0\x80ab  c\0xy\0\xff\xff\x80\0\0\0\xe9       \xff";
    assert_eq!(
        shown(&read(fits_file(&cards, data))),
        [
            "scaled [mag] Float64: 12.0|~",
            "unsigned UInt16: 65535|~",
            "bits Array: (true, false, true, false, false, false, false, false, true)|(false, false, false, false, false, false, false, false, false)",
            "words Array: (\"ab\", \"c\")|(\"\u{e9}\", null)",
            "signed Int8: -128|127",
        ]
    );
}

#[test]
fn variable_length_cells_stay_inside_the_heap() {
    let cards = format!(
        "{BINARY};NAXIS1=8;NAXIS2=2;PCOUNT=8;THEAP=18;TFIELDS=1;TTYPE1='v';TFORM1='1PI(3)'"
    );
    let data = |offset| {
        [
            &[0, 0, 0, 2, 0, 0, 0, offset][..],
            &[0; 8],
            &[9, 9, 0, 1, 0, 2, 0, 3],
        ]
        .concat()
    };
    assert_eq!(
        shown(&read(fits_file(&cards, &data(2)))),
        ["v Array: (2, 3)|()"]
    );
    refuse(
        fits_file(&cards, &data(3)),
        "row 1: a variable-length cell points outside the heap",
    );
    refuse(
        fits_file(&cards.replace("1PI(3)", "J"), &data(2)),
        "add up to 4 bytes a row",
    );
}

#[test]
fn keywords_are_unquoted_joined_and_typed() {
    let cards = format!(
        "{BINARY};NAXIS1=1;NAXIS2=0;PCOUNT=0;TFIELDS=1;TFORM1='B';EXTNAME='MATRIX  ';TLMIN1=0;EXPOSURE=1.5D3 / seconds;\
         RESPFILE='it''s a &';CONTINUE  'long/name';CHECKSUM='x';HISTORY one;HISTORY two"
    );
    let file = FitsFile::open(&bytes(fits_file(&cards, &[]))).unwrap();
    let (hdu, header) = (&file.hdus()[1], file.hdus()[1].header());
    assert_eq!(
        (hdu.name(), hdu.is_table(), file.hdus()[0].is_table()),
        ("MATRIX", true, false)
    );
    assert_eq!(
        (header.number("exposure"), header.integer("TLMIN1")),
        (Some(1500.0), Some(0))
    );
    assert_eq!(
        (header.text("RESPFILE"), header.text("HISTORY")),
        (Some("it's a long/name"), Some("one\ntwo"))
    );
    let schema = file.table(1).unwrap().schema();
    assert_eq!(
        schema.metadata().keys().collect::<Vec<_>>(),
        ["EXPOSURE", "EXTNAME", "HISTORY", "RESPFILE"]
    );
}

#[test]
fn nulls_never_take_a_value_that_is_in_use() {
    let columns: [(_, ArrayRef); 3] = [
        (
            "byte",
            Arc::new(UInt8Array::from(vec![Some(0), Some(255), None])),
        ),
        (
            "short",
            Arc::new(Int16Array::from(vec![Some(i16::MIN), Some(5), None])),
        ),
        (
            "id",
            Arc::new(UInt64Array::from(vec![Some(u64::MAX), Some(0), None])),
        ),
    ];
    let back = read(written(
        "fits",
        &[RecordBatch::try_from_iter(columns).unwrap()],
    ));
    assert_eq!(
        shown(&back),
        [
            "byte Int16: 0|255|~",
            "short Int16: -32768|5|~",
            "id Utf8: 18446744073709551615|0|~"
        ]
    );
}

/// More rows than the writer holds in memory, so the file is under way when the last one comes.
#[test]
fn a_late_row_may_change_the_layout() {
    let batch = |text: &str, number, rows| {
        let columns: [(_, ArrayRef, _); 2] = [
            ("text", Arc::new(StringArray::from(vec![text; rows])), true),
            (
                "number",
                Arc::new(Int32Array::from(vec![number; rows])),
                true,
            ),
        ];
        RecordBatch::try_from_iter_with_nullable(columns).unwrap()
    };
    let (usual, longer) = ("a".repeat(4000), "\u{e9}".repeat(2500));
    for (text, number) in [
        ("b", None),
        ("b", Some(i32::MIN)),
        (longer.as_str(), Some(7)),
    ] {
        let mut batches = vec![batch(&usual, Some(1), 1000); 10];
        batches.extend([batch("c", None, 1), batch(text, number, 1)]);
        let file = written("fits", &batches);
        assert_eq!(
            read(&file).columns(),
            arrow_select::concat::concat_batches(&batches[0].schema(), &batches)
                .unwrap()
                .columns()
        );
        assert_eq!(file.len() % 2880, 0);
        let (gzipped, mut inflated) = (written("fits.gz", &batches), Vec::new());
        flate2::read::GzDecoder::new(&gzipped[..])
            .read_to_end(&mut inflated)
            .unwrap();
        assert!(inflated == file);
    }
}

#[test]
fn a_list_of_strings_fits_its_cell_however_it_is_escaped() {
    let mut lists =
        arrow_array::builder::ListBuilder::new(arrow_array::builder::StringBuilder::new());
    lists.append_value([Some("\u{1a}\u{1b}"), Some("\"")]);
    let batch =
        RecordBatch::try_from_iter([("tags", Arc::new(lists.finish()) as ArrayRef)]).unwrap();
    let table = read(written("fits", &[batch]));
    assert_eq!(
        catalog_io::text(table.column(0), 0).unwrap(),
        r#"["\u001a\u001b","\""]"#
    );
}

/// The rule is that of the FITS Standard, section 7.2.5.
#[test]
fn an_ascii_real_without_a_point_has_the_one_that_its_format_implies() {
    let cards = "XTENSION='TABLE';BITPIX=8;NAXIS=2;NAXIS1=15;NAXIS2=4;PCOUNT=0;GCOUNT=1;TFIELDS=3;\
        TTYPE1='f';TFORM1='F6.3';TBCOL1=1;TNULL1='-999';TTYPE2='e';TFORM2='E7.2';TBCOL2=7;\
        TTYPE3='whole';TFORM3='F2.0';TBCOL3=14";
    let rows = [
        "  1234 125E+112",
        " 1.234  -5D-1 3",
        "-5        1.5 4",
        "  -999        5",
    ];
    assert_eq!(
        shown(&read(fits_file(cards, rows.concat().as_bytes()))),
        [
            "f Float64: 1.234|1.234|-0.005|~",
            "e Float64: 12.5|-0.005|1.5|~",
            "whole Float64: 12.0|3.0|4.0|5.0"
        ]
    );
}

#[test]
fn an_exponent_needs_no_letter_in_an_ascii_table() {
    let cards = "XTENSION='TABLE';BITPIX=8;NAXIS=2;NAXIS1=8;NAXIS2=4;TFIELDS=1;TTYPE1='e';TBCOL1=1;TFORM1='E8.2'";
    let file = fits_file(cards, b"  1.5+03  1.5D-2   15E+1 -2.5-01");
    assert_eq!(shown(&read(file)), ["e Float64: 1500.0|0.015|1.5|-0.25"]);
}

#[test]
fn primary_keywords_and_display_formats_are_kept() {
    let copy = crate::support::written("fits", &[read(include_bytes!("data/tiles.fits.fz.gz"))]);
    let copy = catalog_io::fits::FitsFile::open(&crate::support::bytes(copy)).unwrap();
    assert_eq!(copy.hdus()[0].header().text("TELESCOP"), Some("X"));
    assert_eq!(copy.hdus()[1].header().text("TDISP5"), Some("F8.2"));
}
