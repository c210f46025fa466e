//! Reading XSPEC table models.

use std::path::Path;

use xray_model::EnergyGrid;

use super::{
    fits::{Class, File},
    keywords::is_true,
};
use crate::{Error, TableModel, TableParameter};

const fn class(names: &'static [&'static str]) -> Class {
    Class {
        names,
        mark: None,
        of: "an XSPEC table model",
    }
}

impl TableModel {
    /// The grids of the interpolated parameters.
    pub(super) fn axes(parameters: &[TableParameter]) -> Vec<&[f64]> {
        let grids = parameters.iter().map(|parameter| &parameter.values[..]);
        grids.filter(|axis| !axis.is_empty()).collect()
    }

    /// The parameters of one row of the spectra; the last varies fastest.
    pub(super) fn point(axes: &[&[f64]], mut row: usize) -> Vec<f64> {
        let mut point = vec![0.0; axes.len()];
        for (value, axis) in point.iter_mut().zip(axes).rev() {
            (*value, row) = (axis[row % axis.len()], row / axis.len());
        }
        point
    }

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
        let file = File::open(path)?;
        let header = file.keywords(0);
        if file.name.file != path {
            return Err(file.invalid("a table model has no extension or row to choose"));
        }
        if header.number("NXFLTEXP")?.is_some_and(|count| count > 1.0) {
            let problem = "tables with several spectra at each grid point (NXFLTEXP) are not read";
            return Err(file.invalid(problem));
        }
        let parameters = read_parameters(&file)?;
        let bins = file
            .only(&class(&["ENERGIES"]))?
            .pairs_kev("ENERG_LO", "ENERG_HI")?;
        let energies = EnergyGrid::new(bins).map_err(|error| file.invalid(error))?;
        let table = file.only(&class(&["SPECTRA"]))?;

        let axes = Self::axes(&parameters);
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
            let mut expected = Self::point(&axes, row).into_iter().zip(&axes).enumerate();
            let in_place = expected.all(|(index, (expected, axis))| {
                let slack = 1e-4 * expected.abs() + 1e-6 * (axis[axis.len() - 1] - axis[0]);
                let value = listed.row(row).get(index);
                value.is_some_and(|value| (value - expected).abs() <= slack)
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
        let flag = |key| header.text(key).map(|text| is_true(&text));
        Ok(Self {
            path: path.to_owned(),
            additive: flag("ADDMODEL").ok_or_else(|| file.invalid("ADDMODEL is missing"))?,
            redshifted: flag("REDSHIFT").unwrap_or(false),
            outside: [header.number("LOELIMIT")?, header.number("HIELIMIT")?],
            parameters,
            energies,
            spectra,
        })
    }
}

fn read_parameters(file: &File) -> Result<Vec<TableParameter>, Error> {
    let table = file.only(&class(&["PARAMETERS"]))?;
    let (rows, count) = (table.rows as f64, |key| table.keywords.number(key));
    let additional = count("NADDPARM")?;
    let interpolated = count("NINTPARM")?.unwrap_or(rows - additional.unwrap_or(0.0));
    if additional.is_some_and(|additional| interpolated + additional != rows) {
        return Err(file.invalid("NINTPARM and NADDPARM do not add up to the parameters listed"));
    }
    let interpolated = interpolated as usize;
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
            if !matches!(methods.row(row), [0.0 | 1.0]) {
                return Err(file.invalid(format!("the METHOD of parameter {name} is not 0 or 1")));
            }
            let rises =
                values.array_windows().all(|[a, b]| a < b) && values.iter().all(|v| v.is_finite());
            if values.len() != count.max(1) || !rises || (logarithmic && values[0] < 0.0) {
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
