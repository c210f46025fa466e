//! The crate as its users call it.

mod formulas;
mod models;
mod posterior;
mod silver;

use obscuration::{
    Catalog, Estimate, Estimator, Measurement, Method, Model, Observable, Settings, Source,
};

fn observables(names: &str) -> Vec<Observable> {
    names
        .split_whitespace()
        .map(|name| Observable::from_name(name).unwrap())
        .collect()
}

/// A value without an error.
fn value(value: f64) -> Measurement {
    Measurement::new(value, f64::NAN)
}

fn one_source(names: &str, redshift: f64, measurements: &[Measurement]) -> Catalog {
    let mut catalog = Catalog::new(observables(names));
    catalog.push(Source {
        redshift,
        nh_gal: 3e20,
        measurements,
    });
    catalog
}

fn estimates(method: Method, catalog: &Catalog) -> Vec<Estimate> {
    Estimator::new(
        method,
        Model::builtin(),
        catalog.observables(),
        &Settings::default(),
    )
    .unwrap()
    .estimate_all(catalog)
}
