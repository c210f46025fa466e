//! The call behind `QSOLbol.calculate`.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, Float64Array, RecordBatch, StringArray, cast::AsArray, types::Float64Type,
};
use arrow_pyarrow::PyArrowType;
use bolometric::{Estimate, ListedSource, Method, Model, Settings};
use pyo3::prelude::*;
use quantities::Spectral;
use sed::Range;

use crate::{DataError, OptionError, worker};

/// Sources estimated between two looks at Ctrl-C.
const CHUNK: usize = 1 << 15;

/// `log_lbol`, `error` and `status` by the `som` method. `points` has the columns wavelength,
/// magnitude and error, with the same number of rows for each of `redshifts`.
#[pyfunction]
pub(crate) fn estimate_listed(
    py: Python<'_>,
    points: PyArrowType<RecordBatch>,
    redshifts: Vec<f64>,
    anisotropy: bool,
    rescale: bool,
    range_hz: Option<(f64, f64)>,
) -> PyResult<PyArrowType<RecordBatch>> {
    let angstrom = |hz| Spectral::from_hz(hz).angstrom();
    let range = range_hz
        .map(|(a, b)| Range::new(angstrom(a), angstrom(b)))
        .transpose();
    let range = range
        .map_err(|cause| OptionError::new_err(format!("wave_range, in Hz: {cause}")))?
        .unwrap_or_default();
    let settings = Settings {
        range,
        anisotropy,
        no_rescale: !rescale,
        ..Settings::default()
    };

    let columns: Vec<&[f64]> = points
        .0
        .columns()
        .iter()
        .filter_map(|column| Some(&column.as_primitive_opt::<Float64Type>()?.values()[..]))
        .collect();
    let [wavelengths, magnitudes, errors] = columns[..] else {
        return Err(DataError::new_err("three columns of numbers are needed"));
    };
    let width = wavelengths.len() / redshifts.len().max(1);
    let source = |(row, &redshift): (usize, &f64)| {
        let [wavelengths_aa, magnitudes, errors] =
            [wavelengths, magnitudes, errors].map(|all| &all[row * width..][..width]);
        ListedSource {
            redshift,
            wavelengths_aa,
            magnitudes,
            errors,
        }
    };
    let sources: Vec<_> = redshifts.iter().enumerate().map(source).collect();
    let estimates: Vec<Estimate> = worker::interruptible(py, |observer| {
        let chunks = sources.chunks(CHUNK).take_while(|_| !observer.cancelled());
        chunks
            .flat_map(|chunk| Model::builtin().estimate_listed(chunk, &settings, Method::Som))
            .collect()
    })?;

    let numbers = |get: fn(&Estimate) -> f64| {
        Arc::new(Float64Array::from_iter_values(estimates.iter().map(get))) as ArrayRef
    };
    let statuses = Arc::new(StringArray::from_iter_values(
        estimates.iter().map(|estimate| estimate.status().name()),
    ));
    let columns = [
        ("log_lbol", numbers(|estimate| estimate.log_lbol)),
        ("error", numbers(Estimate::error)),
        ("status", statuses),
    ];
    RecordBatch::try_from_iter(columns)
        .map(PyArrowType)
        .map_err(|cause| DataError::new_err(cause.to_string()))
}
