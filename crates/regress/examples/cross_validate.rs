//! Fits a plane through three columns, of which the third is the sum of the others, and scores it out of fold.
#![expect(clippy::print_stdout)]

use regress::{Error, Folds, LinearParams, Scores};

fn main() -> Result<(), Error> {
    let rows: Vec<[f64; 3]> = (0..200)
        .map(f64::from)
        .map(|i| [i.sin(), i.cos(), i.sin() + i.cos()])
        .collect();
    let y: Vec<f64> = rows
        .iter()
        .map(|[a, b, _]| 1.0 + 2.0 * a - b + 0.05 * (99.0 * a).sin())
        .collect();

    let model = LinearParams::default().fit(rows.as_flattened(), 3, &y)?;
    println!(
        "rank {}, slopes {:.3?} +- {:.3?}",
        model.rank, model.coefficients, model.coefficient_errors
    );

    let predicted = Folds::random(0..rows.len(), 5, 1)?.predict(|split| {
        let x: Vec<f64> = split.train.iter().flat_map(|&i| rows[i]).collect();
        let y: Vec<f64> = split.train.iter().map(|&i| y[i]).collect();
        let model = LinearParams::default().fit(&x, 3, &y)?;
        Ok::<_, Error>(
            split
                .test
                .iter()
                .map(|&i| model.predict(&rows[i]))
                .collect(),
        )
    })?;
    println!("out-of-fold RMSE {:.3}", Scores::of(&y, &predicted).rmse);
    Ok(())
}
