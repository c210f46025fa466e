//! The crate against published tables, other codes and closed forms.

mod igm;
mod photometry;
mod spectrum;

/// The cells of each row of a reference table.
fn rows(csv: &str) -> impl Iterator<Item = Vec<&str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect())
}

/// The same as numbers; text and blanks are NaN.
fn numbers(row: &[&str]) -> Vec<f64> {
    let number = |cell: &&str| cell.parse().unwrap_or(f64::NAN);
    row.iter().map(number).collect()
}
