//! Joins, duplicates and averages.

use std::sync::Arc;

use arrow_array::*;
use arrow_schema::DataType::{Int64, Utf8};
use crossmatch::{Find, Pair, Side};
use table_ops::*;

fn table(ids: &[i64]) -> RecordBatch {
    RecordBatch::try_from_iter([("id", Arc::new(Int64Array::from(ids.to_vec())) as ArrayRef)])
        .unwrap()
}

/// The joined table as lines of text, with the inputs arriving two rows at a time.
fn joined(kind: JoinKind, left: &RecordBatch, right: &RecordBatch, rows: &[(u64, u64)]) -> String {
    let pairs: Vec<_> = rows
        .iter()
        .map(|&(left, right)| Pair {
            left,
            right,
            separation_arcsec: 0.0,
        })
        .collect();
    let join = Join::new(
        kind,
        &pairs,
        [&left.schema(), &right.schema()],
        "_right",
        Vec::new(),
    );
    let mut lines = vec![
        join.schema()
            .fields()
            .iter()
            .map(|field| field.name().as_str())
            .collect::<Vec<_>>()
            .join(","),
    ];
    let open = |side| {
        let table = if side == Side::Left { left } else { right };
        Ok::<_, Error>(
            (0..table.num_rows())
                .step_by(2)
                .map(|row| Ok(table.slice(row, 2.min(table.num_rows() - row)))),
        )
    };
    let emit = |batch: RecordBatch| {
        let line = |row| {
            batch
                .columns()
                .iter()
                .map(|column| catalog_io::text(column, row).unwrap_or_default())
                .collect::<Vec<_>>()
                .join(",")
        };
        lines.extend((0..batch.num_rows()).map(line));
        Ok(())
    };
    join.run(open, emit).unwrap();
    lines.join(" ")
}

#[test]
fn each_join_gives_its_rows_in_left_order() {
    let (left, right) = (table(&[1, 2, 3, 4]), table(&[10, 20, 30]));
    for (kind, expected) in [
        (JoinKind::Inner, "id,id_right 1,30 1,10 4,30"),
        (JoinKind::Left, "id,id_right 1,30 1,10 2, 3, 4,30"),
        (JoinKind::Right, "id,id_right 1,30 1,10 4,30 ,20"),
        (JoinKind::Outer, "id,id_right 1,30 1,10 2, 3, 4,30 ,20"),
        (JoinKind::Anti, "id 2 3"),
        (JoinKind::RightAnti, "id 20"),
        (JoinKind::Unmatched, "id,id_right 2, 3, ,20"),
    ] {
        assert_eq!(
            joined(kind, &left, &right, &[(0, 2), (0, 0), (3, 2)]),
            expected
        );
    }
    assert_eq!(
        joined(JoinKind::Left, &left, &table(&[]), &[]),
        "id,id_right 1, 2, 3, 4,"
    );
}

fn texts(cells: &[&str]) -> Vec<ArrayRef> {
    vec![Arc::new(StringArray::from(cells.to_vec()))]
}

fn key_pairs(
    rules: &KeyRules,
    find: Find,
    left: &[ArrayRef],
    right: &[ArrayRef],
) -> Vec<(u64, u64)> {
    let [a, b] = [Side::Left, Side::Right].map(|indexed| {
        let mut matcher = KeyMatcher::new(rules.clone(), find, indexed);
        for side in [indexed, indexed.other()] {
            matcher
                .push(side, if side == Side::Left { left } else { right })
                .unwrap();
        }
        let found = matcher.finish();
        (
            found
                .pairs
                .iter()
                .map(|pair| (pair.left, pair.right))
                .collect::<Vec<_>>(),
            found.left,
            found.right,
        )
    });
    assert_eq!(a, b);
    a.0
}

#[test]
fn names_pair_up_whichever_side_is_held() {
    let (left, right) = (
        texts(&["a", "", "a ", "NGC 1"]),
        texts(&["ngc1", "a", "", "a"]),
    );
    let (exact, loose) = (
        KeyRules::new([(&Utf8, &Utf8)], false),
        KeyRules::new([(&Utf8, &Utf8)], true),
    );
    assert_eq!(
        key_pairs(&exact, Find::All, &left, &right),
        [(0, 1), (0, 3), (2, 1), (2, 3)]
    );
    assert_eq!(
        key_pairs(&exact, Find::BestPerLeft, &left, &right),
        [(0, 1), (2, 1)]
    );
    assert_eq!(
        key_pairs(&exact, Find::BestPerRight, &left, &right),
        [(0, 1), (0, 3)]
    );
    assert_eq!(
        key_pairs(&loose, Find::Best, &left, &right),
        [(0, 1), (3, 0)]
    );
}

#[test]
fn numeric_keys_are_exact_and_ignore_their_spelling() {
    let left = table(&[1237653651835781245, 1237653651835781244, 7, 8]);
    let right = texts(&["007", "1237653651835781244", "8.0"]);
    let pairs = key_pairs(
        &KeyRules::new([(&Int64, &Utf8)], false),
        Find::All,
        left.columns(),
        &right,
    );
    assert_eq!(pairs, [(1, 1), (2, 0), (3, 2)]);
}

#[test]
fn the_best_duplicate_is_kept_and_rows_without_a_key_all_stay() {
    let mut best = BestRows::new(KeyRules::new([(&Utf8, &Utf8)], false));
    best.push(&texts(&["a", "b", "", "a"]), &[f64::NAN, 5.0, 1.0, -3.0]);
    best.push(&texts(&["b", "", "a"]), &[5.0, 1.0, f64::NAN]);
    assert_eq!(best.finish(), [false, true, true, true, false, true, false]);
}

#[test]
fn the_weighted_mean_has_the_textbook_value_and_error() {
    let measured = |value, error| Measurement { value, error };
    let mean = weighted_mean(measured(10.0, 3.0), measured(20.0, 4.0));
    assert!((mean.value - 13.6).abs() < 1e-12 && (mean.error - 2.4).abs() < 1e-12);
    assert_eq!(
        weighted_mean(measured(f64::NAN, 1.0), measured(20.0, 4.0)).value,
        20.0
    );
    assert_eq!(
        weighted_mean(measured(10.0, f64::NAN), measured(20.0, f64::NAN)).value,
        15.0
    );
}
