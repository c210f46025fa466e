//! Maps points on a curved sheet, and reads a hidden quantity back from the cells.
#![expect(clippy::print_stdout)]

use som::{Error, Lattice, Members, SomParams};

fn main() -> Result<(), Error> {
    let hidden: Vec<f64> = (0..5000).map(|i| f64::from(i) / 5000.0).collect();
    let rows: Vec<[f64; 3]> = hidden
        .iter()
        .map(|&t| [t, (3.0 * t).sin(), (1e4 * t).sin()])
        .collect();
    let rows = rows.as_flattened();

    let lattice = Lattice {
        width: 16,
        height: 10,
    };
    let map = SomParams {
        lattice,
        ..SomParams::default()
    }
    .fit(rows, 3)?;
    println!("{:.3?}", map.quality(rows)?);

    let spreads = Members::new(lattice, map.predict(rows)?).spreads(&hidden);
    if let [Some(cell)] = map.predict(&[0.25, f64::NAN, 0.5])?[..] {
        println!(
            "a row with a gap falls on {:?}: {:.3?}",
            lattice.position(cell),
            spreads[cell]
        );
    }
    Ok(())
}
