//! Our reading of each sample against astropy's, which expected.json records.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use arrow_array::{ArrayRef, cast::AsArray};
use serde_json::{Map, Value};

use super::Sample;
use crate::product::Table;

pub(super) fn check(folder: &Path) -> Result<Vec<Sample>> {
    let json = fs::read_to_string(folder.join("expected.json"))
        .with_context(|| format!("no expected.json in {}", folder.display()))?;
    let files: Map<String, Value> = serde_json::from_str(&json)?;
    let sample = |(name, expected): (&String, &Value)| {
        let hdus = expected["table_hdus"].as_array().into_iter().flatten();
        let number = 1 + hdus.take_while(|hdu| **hdu != expected["hdu"]).count();
        let path = folder.join(name);
        let table = super::read(&path, Some(number))?;
        compare(&table, expected).with_context(|| format!("in {name}"))?;
        Ok(Sample {
            path,
            number,
            table,
        })
    };
    files.iter().map(sample).collect()
}

fn compare(table: &Table, expected: &Value) -> Result<()> {
    ensure!(
        expected["rows"] == table.rows(),
        "{} rows, not {}",
        table.rows(),
        expected["rows"]
    );
    let names: Value = table
        .0
        .schema()
        .fields()
        .iter()
        .map(|field| field.name().as_str())
        .collect();
    ensure!(names == expected["columns"], "the columns are {names}");
    for (name, expected) in expected["numeric"]
        .as_object()
        .context("no numeric columns")?
    {
        let column = table.0.column_by_name(name).context("no such column")?;
        compare_column(&elements(column), expected).with_context(|| format!("in column {name}"))?;
    }
    let positions = &expected["positions_deg"];
    for (axis, parse) in [
        ("ra", quantities::parse_ra as fn(&str) -> _),
        ("dec", quantities::parse_dec),
    ] {
        if let Some(name) = positions[axis].as_str() {
            let sum = table
                .texts(name)?
                .iter()
                .map(|text| parse(text))
                .sum::<Result<f64, _>>()?;
            agree(sum, &positions[format!("sum_{axis}")], 1e-12)?;
        }
    }
    Ok(())
}

/// A column's values, with those of its array cells one after another.
pub(super) fn elements(column: &ArrayRef) -> ArrayRef {
    let fixed = column.as_fixed_size_list_opt().map(|list| list.values());
    let variable = column.as_list_opt::<i32>().map(|list| list.values());
    fixed.or(variable).unwrap_or(column).clone()
}

fn compare_column(column: &ArrayRef, expected: &Value) -> Result<()> {
    ensure!(
        column.data_type().is_numeric(),
        "its type is {}",
        column.data_type()
    );
    let (missing, present): (Vec<f64>, Vec<f64>) = catalog_io::numbers(column, None)
        .values
        .iter()
        .partition(|value| value.is_nan());
    ensure!(
        expected["nulls"] == missing.len(),
        "{} nulls, not {}",
        missing.len(),
        expected["nulls"]
    );
    ensure!(
        expected
            .get("elements")
            .is_none_or(|count| *count == column.len()),
        "{} elements",
        column.len()
    );
    agree(
        present.iter().sum(),
        &expected["sum"],
        if expected["dtype"] == "float32" {
            1e-6
        } else {
            1e-12
        },
    )?;
    if let Some(exact) = expected["sum_exact"].as_str() {
        let integers = (0..column.len()).filter_map(|row| catalog_io::text(column, row));
        let sum = integers
            .map(|text| text.parse::<i128>())
            .sum::<Result<i128, _>>()?;
        ensure!(
            sum.to_string() == exact,
            "the exact sum is {sum}, not {exact}"
        );
    }
    Ok(())
}

fn agree(sum: f64, expected: &Value, tolerance: f64) -> Result<()> {
    let expected = expected.as_f64().context("no expected sum")?;
    ensure!(
        (sum - expected).abs() <= tolerance * expected.abs(),
        "the sum is {sum}, not {expected}"
    );
    Ok(())
}
