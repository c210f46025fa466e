//! The `--igm` option: a built-in model, or a user's table of absorbers.

use std::{path::Path, sync::Arc};

use catalog_io::{ReadOptions, Source, TableReader};
use pipeline::{Blame, Checker, Error, Mistake, Result, values::choose};
use sed::{
    Igm,
    igm::{AbsorberClass, Absorbers},
};
use spelling::name_key;

pub(super) const MODELS: [&str; 2] = ["haardt-madau", "inoue"];

const COLUMNS: [&str; 7] = [
    "logN_lo", "logN_hi", "z_lo", "z_hi", "log10_A", "beta", "gamma",
];

/// Far above any published table, and quick to integrate.
const MAX_CLASSES: usize = 5000;

/// The model that `choice` names. A choice with an extension is a file.
pub(super) fn model(choice: &str, checker: &mut Checker) -> Result<Igm, Mistake> {
    if Path::new(choice).extension().is_some() {
        let path = checker.input_file("igm", Path::new(choice))?;
        let absorbers = read(&path).in_option("igm")?;
        return Ok(Igm::Custom(Arc::new(absorbers)));
    }
    match choose(choice, &MODELS, |name| name).in_option("igm")? {
        "inoue" => Ok(Igm::Inoue2014),
        _ => Ok(Igm::HaardtMadau2012),
    }
}

fn read(path: &Path) -> Result<Absorbers> {
    let fail = |problem: String| Error::data(path.display(), problem);
    let reader = TableReader::open(&Source::Path(path.to_owned()), &ReadOptions::default())?;
    let schema = reader.schema();
    let mut places = [0; COLUMNS.len()];
    for (place, name) in places.iter_mut().zip(COLUMNS) {
        let found =
            (schema.fields().iter()).position(|field| name_key(field.name()) == name_key(name));
        *place = found.ok_or_else(|| {
            fail(format!(
                "it has no column {name}; an absorber table needs {}",
                COLUMNS.join(", ")
            ))
        })?;
    }
    let mut classes = Vec::new();
    for batch in reader {
        let batch = batch?;
        let columns = places.map(|place| catalog_io::numbers(batch.column(place), None));
        for (column, name) in columns.iter().zip(COLUMNS) {
            if let Some(row) = column.unreadable.first() {
                return Err(fail(format!(
                    "{name} in row {} is not a number",
                    classes.len() + row + 1
                )));
            }
        }
        classes.extend((0..batch.num_rows()).map(|row| {
            let [n_low, n_high, z_low, z_high, log_amplitude, beta, gamma] =
                columns.each_ref().map(|column| column.values[row]);
            AbsorberClass {
                log_column: [n_low, n_high],
                // A blank leaves the range open.
                redshift: [z_low, z_high.min(f64::INFINITY)],
                log_amplitude,
                beta,
                gamma,
            }
        }));
        if classes.len() > MAX_CLASSES {
            return Err(fail(format!(
                "an absorber table has at most {MAX_CLASSES} rows"
            )));
        }
    }
    Absorbers::new(classes).map_err(|cause| fail(cause.to_string()))
}
