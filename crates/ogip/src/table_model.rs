//! XSPEC table models: spectra tabulated over a grid of parameters.

use std::path::PathBuf;

use xray_model::EnergyGrid;

/// One parameter of a table model.
#[derive(Debug, Clone, PartialEq)]
pub struct TableParameter {
    /// Its name in the file.
    pub name: String,
    /// Whether spectra are interpolated in the logarithm of the parameter.
    pub logarithmic: bool,
    /// The value to start from.
    pub initial: f64,
    /// Whether the file asks for it to be held at that value.
    pub frozen: bool,
    /// Its lowest and highest value.
    pub bounds: [f64; 2],
    /// The rising values at which spectra are tabulated. An additional parameter has none: it
    /// is the weight of a spectrum of its own.
    pub values: Vec<f64>,
}

/// A table model, the form in which torus models such as MYTorus and borus02 are distributed.
#[derive(Debug, Clone, PartialEq)]
pub struct TableModel {
    /// The file, for messages.
    pub path: PathBuf,
    /// Whether the table holds photons/cm²/s in each bin, rather than a factor on a spectrum.
    pub additive: bool,
    /// Whether the table is in the source's rest frame.
    pub redshifted: bool,
    /// A factor's value below and above the tabulated energies, where the file states it.
    pub outside: [Option<f64>; 2],
    /// The interpolated parameters, then the additional ones.
    pub parameters: Vec<TableParameter>,
    /// The bins of energy.
    pub energies: EnergyGrid,
    /// The main spectra, then those of each additional parameter: each list holds one spectrum
    /// per point of the grid, the last parameter varying fastest.
    pub spectra: Vec<Vec<f32>>,
}
