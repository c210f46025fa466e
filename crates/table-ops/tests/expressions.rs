//! Conditions and formulas on a small table.

use std::sync::Arc;

use arrow_array::{types::Float32Type, *};
use table_ops::Expression;

fn column(name: &str) -> Result<ArrayRef, String> {
    let vector = |values: [f32; 2]| Some(values.map(Some));
    Ok(match name {
        "z" => Arc::new(Float32Array::from(vec![
            Some(0.1),
            Some(0.5),
            Some(2.5),
            None,
        ])),
        "2mass_j" | "E(B-V)" => Arc::new(Float64Array::from(vec![1.0, f64::NAN, 0.0, 4.0])),
        "id" => Arc::new(UInt64Array::from(vec![u64::MAX, u64::MAX - 1, 1, 2])),
        "flags" => Arc::new(Int64Array::from(vec![
            Some(1 << 62 | 1),
            Some(2),
            Some(5),
            None,
        ])),
        "ccf" => Arc::new(StringArray::from(vec![
            Some("0000"),
            Some("0d00"),
            Some("0 "),
            None,
        ])),
        "mags" => Arc::new(
            FixedSizeListArray::from_iter_primitive::<Float32Type, _, _>(
                [
                    vector([1.0, 20.4]),
                    vector([2.0, 20.5]),
                    None,
                    vector([4.0, 19.0]),
                ],
                2,
            ),
        ),
        _ => return Err(format!("no column `{name}`")),
    })
}

fn kept(text: &str) -> table_ops::Result<Vec<usize>> {
    let holds = text.parse::<Expression>()?.holds(4, &column)?;
    Ok((0..4).filter(|&row| holds[row]).collect())
}

#[test]
fn conditions_keep_the_rows_they_describe() {
    let cases: [(&str, &[usize]); 23] = [
        ("0.1 <= z <= 0.5", &[0, 1]),
        ("z ≤ 0.1", &[0]),
        ("not z > 1", &[0, 1]),
        ("z > 1 OR not known(z)", &[2, 3]),
        ("(z > 0.2) & (id < 5)", &[2]),
        ("id == 18446744073709551614", &[1]),
        ("flags & 6 == 0", &[0]),
        ("flags & 0x1 != 0", &[0, 2]),
        ("flags % 2 = 1", &[0, 2]),
        ("ccf == '0000'", &[0]),
        ("ccf == 0", &[0, 2]),
        ("ccf != 0", &[1]),
        ("ccf[1] not in ['d', 'D']", &[0]),
        ("contains(ccf, \"d\")", &[1]),
        ("concat('J', ccf, id) == 'J01'", &[2]),
        ("mags[1] <= 20.4", &[0, 3]),
        ("count(z > 0.2, 2mass_j > 0.5, mags[0] > 1.5) >= 2", &[1, 3]),
        ("1 / `E(B-V)` > 0.5", &[0]),
        (
            "-2**2 == -4 and 2**-1 == 0.5 and 1e-1+1 == 1.1 and 8 - 2 - 1 == 5",
            &[0, 1, 2, 3],
        ),
        ("mean(z, 2mass_j) == 0.5", &[1]),
        ("first(2mass_j, z) < 1", &[1, 2]),
        ("known(if(z > 0.3, id))", &[1, 2]),
        ("max(z, 2mass_j) > 2", &[2, 3]),
    ];
    for (text, expected) in cases {
        assert_eq!(kept(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn mistakes_are_explained() {
    let deep = format!("{}1{}", "(".repeat(5000), ")".repeat(5000));
    let cases = [
        ("", "it ends where a column"),
        ("z >", "it ends where"),
        ("z > 1 2", "`2` stands where an operator"),
        ("z > 0 & id < 5", "join conditions with `and`"),
        ("z", "a condition is needed"),
        ("mags > 1", "as in mags[0]"),
        ("mags[2] > 1", "has 2 elements"),
        ("ccf == '0", "never closed"),
        ("ccf != ''", "known(column)"),
        ("log(z) > 1", "log10"),
        ("zz > 1", "no column `zz`"),
        (&deep, "split it"),
    ];
    for (text, expected) in cases {
        let message = kept(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_longest_expressions_fit_a_thread_stack() {
    assert_eq!(kept(&format!("{}z > 1", "not ".repeat(198))).unwrap(), [2]);
    assert_eq!(
        kept(&format!("{}z{} > 1", "abs(".repeat(99), ")".repeat(99))).unwrap(),
        [2]
    );
}
