//! Predicts Swift-XRT's hardness for an obscured Seyfert galaxy, then recovers its column.
#![expect(clippy::print_stdout, reason = "an example shows its results")]

use xray_model::{Error, HardnessCurve, Instrument, Spectrum, hardness_ratio};

fn main() -> Result<(), Error> {
    let seyfert = Spectrum {
        redshift: 0.03,
        norm: 1e-3,
        nh: 3e22,
        nh_gal: 3e20,
        scattered_fraction: 0.01,
        ..Spectrum::power_law(1.8)
    };
    let medium = Instrument::SwiftXrt.band(1.0, 2.0)?;
    let hard = Instrument::SwiftXrt.band(2.0, 10.0)?;

    let photons = seyfert.photons();
    let hardness = hardness_ratio(medium.measure(&photons), hard.measure(&photons));
    println!(
        "2-10 keV flux {:.3e} erg/s/cm2",
        seyfert.energy_flux(2.0, 10.0)
    );
    println!("hardness {hardness:.3}");

    let curve = HardnessCurve::new(&medium, &hard, &seyfert);
    println!("log N_H {:.2?}", curve.columns(hardness));
    Ok(())
}
