//! Simulates an obscured AGN in a CCD and in Swift-BAT, then fits the two spectra together.
#![expect(clippy::print_stdout, reason = "an example shows its results")]

use xray_fit::{Error, FitParams, Selection, simulate};

fn main() -> Result<(), Error> {
    let [ccd, bat] = simulate::responses();
    let mut simulator = simulate::Simulator::new(1);
    let source = xray_model::Spectrum {
        nh: 3e23,
        scattered_fraction: 0.02,
        ..simulator.source()
    };
    let [soft, background] = simulator.exposure(&source, &ccd);
    let hard = simulator.survey(&source, &bat);

    let selection = Selection::default();
    let datasets = [
        selection.dataset(&soft, &ccd, Some(&background))?,
        selection.dataset(&hard, &bat, None)?,
    ];
    let fit = FitParams::default().fit(&datasets, source.redshift, source.nh_gal)?;

    println!("{} model, {}", fit.model.name(), fit.status().name());
    for parameter in &fit.parameters {
        let [lo, hi] = parameter.interval;
        println!(
            "{:20} {:10.3e} ({lo:.3e} to {hi:.3e})",
            parameter.name, parameter.value
        );
    }
    Ok(())
}
