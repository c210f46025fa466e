//! Seeded random tables come back from every format with their values and nulls.

use std::sync::Arc;

use arrow_array::types::{self, ArrowPrimitiveType};
use arrow_array::{
    Array, ArrayRef, BooleanArray, FixedSizeListArray, ListArray, PrimitiveArray, RecordBatch,
    StringArray,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{DataType, Field, Schema};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{bytes, read, shown, try_read, written};

const FORMATS: [&str; 8] = [
    "fits", "csv", "tsv", "txt", "ecsv", "vot", "parquet", "fits.gz",
];

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    }
}

fn primitives<T: ArrowPrimitiveType>(
    count: usize,
    values: impl Strategy<Value = T::Native> + 'static,
) -> BoxedStrategy<ArrayRef> {
    vec(weighted(0.8, values), count)
        .prop_map(|values| Arc::new(PrimitiveArray::<T>::from_iter(values)) as _)
        .boxed()
}

fn strings(count: usize, pattern: &'static str) -> BoxedStrategy<ArrayRef> {
    vec(weighted(0.8, pattern), count)
        .prop_map(|values| Arc::new(StringArray::from(values)) as _)
        .boxed()
}

fn elements(count: usize) -> BoxedStrategy<ArrayRef> {
    macro_rules! integers {
        ($type:ident, $native:ty) => {
            primitives::<types::$type>(
                count,
                prop_oneof![any::<$native>(), 0..9 as $native, Just(<$native>::MAX)],
            )
        };
    }
    prop_oneof![
        integers!(Int8Type, i8),
        integers!(Int16Type, i16),
        integers!(Int32Type, i32),
        integers!(Int64Type, i64),
        integers!(UInt8Type, u8),
        integers!(UInt16Type, u16),
        integers!(UInt32Type, u32),
        integers!(UInt64Type, u64),
        primitives::<types::Float32Type>(count, proptest::num::f32::ANY),
        primitives::<types::Float64Type>(count, proptest::num::f64::ANY),
        vec(weighted(0.8, any::<bool>()), count)
            .prop_map(|flags| Arc::new(BooleanArray::from(flags)) as _),
        strings(count, "x[a-z]{0,6}"),
    ]
    .boxed()
}

fn column(rows: usize) -> impl Strategy<Value = ArrayRef> {
    let item =
        |values: &ArrayRef| Arc::new(Field::new_list_field(values.data_type().clone(), true));
    let fixed = elements(3 * rows).prop_map(move |values| {
        Arc::new(FixedSizeListArray::new(item(&values), 3, values, None)) as ArrayRef
    });
    let variable = vec(0..4usize, rows)
        .prop_flat_map(|lengths| (elements(lengths.iter().sum()), Just(lengths)))
        .prop_map(move |(values, lengths)| {
            Arc::new(ListArray::new(
                item(&values),
                OffsetBuffer::from_lengths(lengths),
                values,
                None,
            )) as ArrayRef
        });
    prop_oneof![5 => elements(rows), 3 => strings(rows, "[-=+@#'\"x][a-c ,;|\t\n\"'<&\\\\\u{e9}\u{661f}]{0,9}z"), 1 => fixed, 1 => variable]
}

fn table() -> impl Strategy<Value = RecordBatch> {
    let described = |rows| {
        (
            column(rows),
            "[a-zA-Z#=][a-z ,;'\"<\u{e9}]{0,80}",
            "[a-zA-Z\u{b5}][ a-z/'\":<]{0,90}[a-z]",
        )
    };
    (0..7usize)
        .prop_flat_map(move |rows| vec(described(rows), 1..6))
        .prop_map(|columns| {
            let fields = columns
                .iter()
                .enumerate()
                .map(|(index, (values, name, unit))| {
                    Field::new(format!("{name}_{index}"), values.data_type().clone(), true)
                        .with_metadata([("unit", unit), ("description", unit)])
                });
            let schema = Schema::new(fields.collect::<Vec<_>>())
                .with_metadata([("long key", &columns[0].2), ("NOTE", &columns[0].2)]);
            RecordBatch::try_new(
                Arc::new(schema),
                columns.into_iter().map(|(values, ..)| values).collect(),
            )
            .unwrap()
        })
}

/// A cell's values, spelled the same whichever type a format gave them. Missing ones at the end are
/// dropped, since formats differ on whether an empty array is a missing one.
fn values(column: &dyn Array, row: usize, original: &DataType) -> Vec<String> {
    let text = catalog_io::text(column, row).unwrap_or_default();
    let (words, element): (Vec<_>, _) = match original {
        DataType::List(item) | DataType::FixedSizeList(item, _) => (
            text.trim_matches(['(', ')', '[', ']'])
                .split(',')
                .map(|word| word.trim().trim_matches('"'))
                .collect(),
            item.data_type(),
        ),
        scalar => (vec![&text], scalar),
    };
    let spell = |word: &str| match (word, element) {
        ("" | "null" | "NaN", _) => String::new(),
        (_, DataType::Float32) => word.parse::<f32>().unwrap().to_bits().to_string(),
        _ => word.to_owned(),
    };
    let mut values: Vec<_> = words.into_iter().map(spell).collect();
    values.truncate(
        values
            .iter()
            .rposition(|value| !value.is_empty())
            .map_or(0, |last| last + 1),
    );
    values
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn tables_come_back(table in table()) {
        let half = table.num_rows() / 2;
        for format in FORMATS {
            let file = written(format, &[table.slice(0, half), table.slice(half, table.num_rows() - half)]);
            let context = format!("{format}:\n{}", String::from_utf8_lossy(&file));
            let back = try_read(&bytes(&file)).expect(&context);
            prop_assert_eq!((back.num_rows(), back.num_columns()), (table.num_rows(), table.num_columns()), "{}", context);
            let has_notes = !["csv", "tsv", "txt"].contains(&format);
            prop_assert!(!has_notes || back.schema().metadata() == table.schema().metadata(), "{}", context);
            for (index, field) in table.schema().fields().iter().enumerate() {
                prop_assert_eq!(back.schema_ref().field(index).name(), field.name(), "{}", context);
                prop_assert!(!has_notes || back.schema().field(index).metadata() == field.metadata(), "{}", context);
                prop_assert!(!["ecsv", "parquet"].contains(&format) || back.column(index).data_type() == field.data_type());
                for row in 0..table.num_rows() {
                    let cell = |table: &RecordBatch| values(table.column(index), row, field.data_type());
                    prop_assert_eq!(cell(&back), cell(&table), "{}", context);
                }
            }
        }
    }

    /// The fast paths for numbers agree with the standard library, and quotes, which turn the fast
    /// splitter off, change nothing.
    #[test]
    fn decimals_are_read_exactly(cells in vec("-?(0|[1-9][0-9]{0,9})\\.[0-9]{0,12}(e[-+][0-9]{2})?", 1..60)) {
        let expected: Vec<_> = cells.iter().map(|cell| cell.parse::<f64>().unwrap().to_bits()).collect();
        for other in ["1", "\"1\""] {
            let table = read(format!("x,y\n{}", cells.iter().map(|cell| format!("{cell},{other}\n")).collect::<String>()));
            prop_assert_eq!(table.column(0).data_type(), &DataType::Float64);
            let found = catalog_io::numbers(table.column(0), None).values;
            prop_assert_eq!(found.iter().map(|value| value.to_bits()).collect::<Vec<_>>(), &expected[..]);
        }
    }

    /// Whatever a column is typed as, each cell is still the number or the text that was written.
    #[test]
    fn typing_changes_no_value(cells in vec("[-+]?[0-9]{0,3}[.e-]?[0-9]{1,3}|[1-9][0-9]{15,20}", 1..4)) {
        let table = read(format!("x,y\n{}", cells.iter().map(|cell| format!("{cell},1\n")).collect::<String>()));
        for (row, cell) in cells.iter().enumerate() {
            let found = catalog_io::text(table.column(0), row).unwrap();
            match (cell.parse::<i128>(), table.column(0).data_type()) {
                (_, DataType::Utf8) => prop_assert_eq!(&found, cell),
                (Ok(integer), DataType::Float64) => prop_assert_eq!(found.parse::<f64>().unwrap() as i128, integer),
                (Ok(integer), _) => prop_assert_eq!(found.parse(), Ok(integer)),
                _ => prop_assert_eq!(found.parse::<f64>(), cell.parse()),
            }
        }
    }
}

#[test]
fn no_cut_of_a_self_describing_file_invents_a_value() {
    let table = read("id,name,flux\n1,NGC 1068,12.25\n22,3C 273,345.125\n333,Mrk 421,\n");
    for format in ["fits", "vot", "parquet", "csv.gz"] {
        let file = written(format, std::slice::from_ref(&table));
        for cut in (0..file.len()).step_by(if format == "fits" { 7 } else { 1 }) {
            if let Ok(part) = try_read(&bytes(&file[..cut])) {
                assert!(
                    part.num_rows() == 0 && cut < 16 || shown(&part) == shown(&table),
                    "{format} cut at {cut}"
                );
            }
        }
    }
}
