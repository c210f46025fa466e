//! Parquet folders, and the Arrow types that other formats lack.

use std::fs;
use std::sync::Arc;

use arrow_array::types::{Int8Type, Int32Type};
use arrow_array::{
    ArrayRef, BinaryArray, Decimal128Array, DictionaryArray, LargeStringArray, ListArray,
    NullArray, RecordBatch, StructArray, TimestampMillisecondArray,
};
use catalog_io::Source;

use crate::support::{read, shown, try_read, write};

#[test]
fn nested_and_encoded_columns_become_plain() {
    let times: ArrayRef = Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>([
        Some([Some(1), None]),
        None,
    ]));
    let columns: [(_, ArrayRef); 7] = [
        (
            "class",
            Arc::new(DictionaryArray::<Int8Type>::from_iter([Some("QSO"), None])),
        ),
        ("name", Arc::new(LargeStringArray::from(vec!["a", "b"]))),
        (
            "raw",
            Arc::new(BinaryArray::from(vec![&b"J01"[..], b"\xff\x00"])),
        ),
        (
            "id",
            Arc::new(
                Decimal128Array::from(vec![10i128.pow(24) + 1, 2])
                    .with_precision_and_scale(25, 0)
                    .unwrap(),
            ),
        ),
        (
            "seen",
            Arc::new(TimestampMillisecondArray::from(vec![
                Some(86_400_500),
                None,
            ])),
        ),
        ("nothing", Arc::new(NullArray::new(2))),
        (
            "curve",
            Arc::new(StructArray::try_from(vec![("t", times)]).unwrap()),
        ),
    ];
    let table =
        RecordBatch::try_from_iter_with_nullable(columns.map(|(name, array)| (name, array, true)))
            .unwrap();
    let mut writer =
        ::parquet::arrow::ArrowWriter::try_new(Vec::new(), table.schema(), None).unwrap();
    writer.write(&table).unwrap();
    assert_eq!(
        shown(&read(writer.into_inner().unwrap())),
        [
            "class Utf8: QSO|~",
            "name Utf8: a|b",
            "raw Utf8: J01|ff00",
            "id Utf8: 1000000000000000000000001|2",
            "seen Utf8: 1970-01-02T00:00:00.500|~",
            "nothing Float64: ~|~",
            "curve.t Array: (1, null)|~",
        ]
    );
}

fn read_folder(files: &[(&str, &str)]) -> catalog_io::Result<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match name.ends_with(".parquet") {
            true => write(&path, &[read(content)]),
            false => fs::write(path, content).unwrap(),
        }
    }
    try_read(&Source::Path(folder.path().into())).map(|table| shown(&table))
}

#[test]
fn a_hats_collection_gives_each_source_once() {
    let table = read_folder(&[
        ("collection.properties", "hats_primary_table_url=main\n"),
        ("main/hats.properties", ""),
        ("main/dataset/_common_metadata", ""),
        ("main/dataset/data_thumbnail.parquet", "id\n1\n"),
        ("main/dataset/Norder=1/Dir=0/Npix=10.parquet", "id\n2\n"),
        ("main/dataset/Norder=1/Dir=0/Npix=9.parquet", "id\n1\n"),
        ("margin/dataset/Norder=1/Dir=0/Npix=9.parquet", "id\n2\n"),
    ]);
    assert_eq!(table.unwrap(), ["id Int64: 1|2"]);
}

#[test]
fn partition_keys_become_columns_and_odd_files_are_named() {
    let table = read_folder(&[
        ("field=A%20b/n=1/0.parquet", "id\n1\n"),
        ("field=Cdfs12/n=2/0.parquet", "id\n2\n"),
    ]);
    assert_eq!(
        table.unwrap(),
        ["id Int64: 1|2", "field Utf8: A b|Cdfs12", "n Int64: 1|2"]
    );
    let message = read_folder(&[("a.parquet", "id\n1\n"), ("b.parquet", "z\n1\n")])
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("b.parquet: its columns differ"),
        "{message}"
    );
}

#[test]
fn brotli_is_read_and_a_line_break_in_a_name_survives() {
    use crate::support::{read, written};
    assert_eq!(
        shown(&read(include_bytes!("data/t_brotli.parquet")))[1],
        "ra Float64: 150.1|150.2"
    );
    let table = read(include_bytes!("data/newline_name.parquet"));
    for extension in ["ecsv", "csv", "fits", "vot"] {
        let copy = read(written(extension, std::slice::from_ref(&table)));
        assert_eq!(shown(&copy)[0], "a\nb Float64: 1.5|2.5", "{extension}");
    }
}
