//! Matches 1,000 targets against a million-row survey that arrives in batches.

use std::io::Write;

use crossmatch::{Matcher, Params, Positions, Side};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target_ra: Vec<f64> = (0..1000).map(|i| 0.2 * f64::from(i)).collect();
    let target_dec = vec![5.0001; target_ra.len()];
    let targets = Positions::new(&target_ra, &target_dec);
    let mut matcher = Matcher::new(targets, Side::Left, &Params::within_arcsec(1.0))?;

    let ra: Vec<f64> = (0..1000).map(|i| 0.1 * f64::from(i)).collect();
    for strip in 0..1000 {
        let dec = vec![0.01 * f64::from(strip); ra.len()];
        matcher.push(Positions::new(&ra, &dec))?;
    }

    writeln!(std::io::stdout(), "{}", matcher.finish()?.summary)?;
    Ok(())
}
