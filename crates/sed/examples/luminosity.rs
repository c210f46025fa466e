//! Corrects one quasar's SDSS magnitudes and integrates them.
#![allow(clippy::print_stdout)]

use sed::{Band, Corrections, Corrector, FluxUnit, Igm, Point, Range, Sed, Sightline};

fn main() -> Result<(), sed::Error> {
    let (redshift, ebv) = (2.5, 0.03);
    let log_sphere_cm2 = 58.697; // log10(4 pi D_L^2)
    let sightline = Sightline::new(redshift, ebv);
    let mut points = Vec::new();
    for (name, magnitude) in [("sdss_u", 19.9), ("sdss_g", 19.2), ("sdss_i", 18.9)] {
        let band = Band::named(name).expect("a built-in band");
        let flux = (band.calibration(FluxUnit::Magnitude)?).photometry(magnitude, 0.02);
        let rest_aa = band.wavelength_aa() / (1.0 + redshift);
        let corrector = Corrector::new(band, Corrections::default(), Igm::default());
        let correction = corrector.correction(&sightline);
        let log_luminosity = correction.log_luminosity(flux.flux_jy, log_sphere_cm2);
        let transmission = correction.transmission;
        println!(
            "{name}: {rest_aa:.0} A, T = {transmission:.2}, log nu L_nu = {log_luminosity:.3}"
        );
        points.push(Point {
            log_wavelength_aa: rest_aa.log10(),
            log_luminosity,
        });
    }
    let observed = Sed::new(points).integrate(&Range::default());
    println!("between these bands: {observed:.3e} erg/s");
    Ok(())
}
