//! Fills the gaps of two rows from their nearest donors.
#![expect(clippy::print_stdout)]

use impute::{Error, KnnParams};

fn main() -> Result<(), Error> {
    let donors: Vec<f64> = (0..1000)
        .map(|i| f64::from(i) / 100.0)
        .flat_map(|x| [x, x * x, x.sin()])
        .collect();
    let knn = KnnParams { neighbours: 5 }.fit(&donors, 3)?;
    for row in knn
        .predict(&[3.0, f64::NAN, f64::NAN, f64::NAN, 25.0, -0.96])?
        .chunks(3)
    {
        println!("{row:.2?}");
    }
    Ok(())
}
