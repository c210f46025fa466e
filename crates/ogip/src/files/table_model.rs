//! Reading XSPEC table models.

use std::path::Path;

use super::fits::File;
use crate::{Error, TableModel, TableParameter};

impl TableModel {
    /// The column that holds one of the lists in [`spectra`](Self::spectra).
    pub(super) fn spectrum_column(index: usize) -> String {
        if index == 0 {
            "INTPSPEC".to_owned()
        } else {
            format!("ADDSP{index:03}")
        }
    }

    /// Reads a table model.
    pub fn open(path: &Path) -> Result<Self, Error> {
        const KIND: &str = "an XSPEC table model";
        let file = File::open(path)?;
        let parameters = read_parameters(&file)?;
        let energies = file.only(&["ENERGIES"], KIND)?.energies()?;
        let table = file.only(&["SPECTRA"], KIND)?;

        let axes: Vec<_> = parameters
            .iter()
            .map(|p| &p.values)
            .filter(|axis| !axis.is_empty())
            .collect();
        let points = axes
            .iter()
            .fold(1usize, |points, axis| points.saturating_mul(axis.len()));
        if table.rows != points {
            let rows = table.rows;
            return Err(file.invalid(format!(
                "there are {rows} spectra for {points} sets of parameters"
            )));
        }
        let listed = table.doubles("PARAMVAL")?;
        for row in 0..points {
            let mut rest = row;
            let in_place = axes.iter().zip(listed.row(row)).rev().all(|(axis, value)| {
                let expected = axis[rest % axis.len()];
                rest /= axis.len();
                (value - expected).abs()
                    <= 1e-4 * expected.abs() + 1e-6 * (axis[axis.len() - 1] - axis[0])
            });
            if !in_place {
                return Err(
                    file.invalid(format!("spectrum {} is out of the grid's order", row + 1))
                );
            }
        }

        let read = |column: String| {
            let values = table.vectors(&column)?.values;
            if values.len() == points * energies.bins_kev().len()
                && values.iter().all(|v| v.is_finite())
            {
                Ok(values)
            } else {
                Err(file.invalid(format!(
                    "{column} does not have one finite value per energy bin"
                )))
            }
        };
        let spectra = (0..=parameters.len() - axes.len())
            .map(Self::spectrum_column)
            .map(read)
            .collect::<Result<_, _>>()?;
        let header = file.primary();
        Ok(Self {
            path: path.to_owned(),
            additive: header
                .flag("ADDMODEL")
                .ok_or_else(|| file.invalid("ADDMODEL is missing"))?,
            redshifted: header.flag("REDSHIFT").unwrap_or(false),
            outside: [header.number("LOELIMIT"), header.number("HIELIMIT")],
            parameters,
            energies,
            spectra,
        })
    }
}

fn read_parameters(file: &File) -> Result<Vec<TableParameter>, Error> {
    let table = file.only(&["PARAMETERS"], "an XSPEC table model")?;
    let interpolated = table
        .keywords
        .number("NINTPARM")
        .map_or(table.rows, |count| count as usize);
    let (methods, counts) = (table.doubles("METHOD")?, table.doubles("NUMBVALS")?);
    let (starts, limits) = (
        table.pairs("INITIAL", "DELTA")?,
        table.pairs("MINIMUM", "MAXIMUM")?,
    );
    let grids = table.doubles("VALUE")?;
    let parameter = |(row, name): (usize, String)| {
        let count = counts.row(row).first().map_or(0, |&count| count as usize);
        let values = grids
            .row(row)
            .iter()
            .take(if row < interpolated { count } else { 0 });
        let values: Vec<f64> = values.copied().collect();
        let logarithmic = row < interpolated && methods.row(row) == [1.0];
        let mut bounds = limits[row];
        if row < interpolated {
            let rises =
                values.array_windows().all(|[a, b]| a < b) && values.iter().all(|v| v.is_finite());
            if values.is_empty() || !rises || (logarithmic && values[0] < 0.0) {
                return Err(file.invalid(format!(
                    "the values of parameter {name} are not a rising grid"
                )));
            }
            bounds = bounds.map(|bound| bound.clamp(values[0], values[values.len() - 1]));
        }
        if bounds[0] > bounds[1] {
            return Err(file.invalid(format!(
                "the minimum of parameter {name} is above its maximum"
            )));
        }
        let [initial, step] = starts[row];
        let frozen = step <= 0.0 || bounds[0] == bounds[1];
        Ok(TableParameter {
            name,
            logarithmic,
            initial: initial.clamp(bounds[0], bounds[1]),
            frozen,
            bounds,
            values,
        })
    };
    table
        .strings("NAME")?
        .into_iter()
        .enumerate()
        .map(parameter)
        .collect()
}
