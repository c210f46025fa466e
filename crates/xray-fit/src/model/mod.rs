//! The spectral models and their parameters.

mod evaluator;
mod parameter;
mod standard;
mod table;

use xray_model::{Torus, torus::layout};

pub use self::table::{ColumnUnit, Table, TableColumn};
pub(crate) use self::{
    evaluator::Evaluator,
    parameter::{Parameter, Role, Scale},
    standard::*,
};
use crate::{Error, FitParams};

/// The spectrum that is fitted. Each is seen through the Milky Way's column, and every
/// spectrum of a joint fit after the first has a constant factor of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum SpectralModel {
    /// `Simple`, unless the data demand `Complex` or `Torus`; `Torus` if there are tables.
    #[default]
    Auto,
    /// An absorbed power law: `zphabs × zpowerlw`.
    Simple,
    /// The same, plus an iron line and a scattered share of the power law.
    Complex,
    /// An absorbed power law, plus reprocessed and scattered light. The reprocessed light is the
    /// built-in torus's, unless there are tables. Multiplicative tables absorb the power law if
    /// there are any, and `zphabs × cabs` if not.
    Torus,
    /// Additive tables that hold the whole spectrum, times any multiplicative ones.
    Table,
}

impl SpectralModel {
    /// Every choice.
    pub const ALL: [Self; 5] = [
        Self::Auto,
        Self::Simple,
        Self::Complex,
        Self::Torus,
        Self::Table,
    ];

    /// The name that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Simple => "simple",
            Self::Complex => "complex",
            Self::Torus => "torus",
            Self::Table => "table",
        }
    }
}

/// The names that published tables give to the continuum's parameters.
const ALIASES: [(usize, &[&str]); 2] = [
    (
        PHOTON_INDEX,
        &[
            "phoindex",
            "phoindx",
            "photonindex",
            "photon_index",
            "gamma",
        ],
    ),
    (CUTOFF, &["ecut", "e_cut", "highecut"]),
];

/// One spectral model, laid out for a number of spectra.
#[derive(Debug, Clone)]
pub(crate) struct Model<'a> {
    pub(crate) settings: &'a FitParams,
    pub(crate) kind: SpectralModel,
    pub(crate) parameters: Vec<Parameter>,
    /// For each table, the index in `parameters` of each of its own.
    links: Vec<Vec<usize>>,
    /// The index in `parameters` of the second spectrum's constant.
    first_constant: usize,
}

impl<'a> Model<'a> {
    /// `later_spectra` numbers the spectra after the first.
    pub(crate) fn new(
        settings: &'a FitParams,
        kind: SpectralModel,
        later_spectra: &[usize],
    ) -> Result<Self, Error> {
        let mut model = Self {
            settings,
            kind,
            parameters: standard::parameters(kind, settings.tables.is_empty()),
            links: Vec::new(),
            first_constant: 0,
        };
        for table in &settings.tables {
            let links = table
                .model
                .parameters
                .iter()
                .map(|own| model.link(own))
                .collect();
            model.links.push(links);
        }
        if let Some(empty) = model.parameters.iter().find(|p| p.bounds[0] > p.bounds[1]) {
            return Err(Error::Setting(format!(
                "the tables leave no value of {} to fit",
                empty.name
            )));
        }
        model.first_constant = model.parameters.len();
        let constant = |number| {
            Parameter::new(
                format!("constant_{number}"),
                1.0,
                [0.1, 10.0],
                Scale::Log,
                Role::Free,
            )
        };
        model.parameters.extend(later_spectra.iter().map(constant));
        model.apply_choices()?;
        if model.has_built_in_torus() {
            let ranges = [
                (NH, [0.0, 10f64.powf(layout::LOG_COLUMNS[10])]),
                (CUTOFF, [layout::CUTOFFS_KEV[3], layout::CUTOFFS_KEV[0]]),
            ];
            for (index, range) in ranges {
                if model.parameters[index].role == Role::Free {
                    model.parameters[index].narrow(range);
                }
            }
        }
        Ok(model)
    }

    /// The parameter behind one of a table's. Parameters of one name are one, in every table.
    fn link(&mut self, own: &ogip::TableParameter) -> usize {
        let key = own.name.to_ascii_lowercase();
        let column = self
            .settings
            .table_column
            .as_ref()
            .filter(|column| column.name.eq_ignore_ascii_case(&key));
        let name = format!(
            "table_{}",
            key.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        );
        let alias = ALIASES
            .iter()
            .find(|(_, names)| names.contains(&key.as_str()))
            .map(|(index, _)| *index);
        let known = || {
            self.parameters
                .iter()
                .position(|parameter| parameter.name == name)
        };
        let role = if own.frozen { Role::Fixed } else { Role::Free };
        let index = column
            .map(|_| NH)
            .or(alias)
            .or_else(known)
            .unwrap_or_else(|| {
                let span = (own.bounds[1] - own.bounds[0]).max(f64::MIN_POSITIVE);
                let scale = match own.values.iter().find(|&&value| value > 0.0) {
                    Some(&least) if own.logarithmic => Scale::Soft(least),
                    _ => Scale::Linear(span / 8.0),
                };
                self.parameters
                    .push(Parameter::new(name, own.initial, own.bounds, scale, role));
                self.parameters.len() - 1
            });
        let parameter = &mut self.parameters[index];
        if index == CUTOFF {
            (parameter.start, parameter.role) = (own.initial, Role::Fixed);
        } else if parameter.role == Role::Absent {
            parameter.role = role;
        }
        parameter.narrow(
            own.bounds
                .map(|bound| column.map_or(bound, |column| column.unit.to_cm2(bound))),
        );
        index
    }

    /// Fixes and frees parameters as the user asked.
    fn apply_choices(&mut self) -> Result<(), Error> {
        for parameter in self
            .parameters
            .iter_mut()
            .filter(|parameter| parameter.role != Role::Absent)
        {
            let [lo, hi] = parameter.bounds;
            if self.settings.free.contains(&parameter.name) {
                parameter.role = Role::Free;
                // These two start beyond their bounds while they are held, and else as in Seyferts.
                match parameter.name.as_str() {
                    "cutoff_kev" if parameter.start > hi => parameter.start = 200.0,
                    "torus_nh" => parameter.start = 1e24,
                    _ => {}
                }
            }
            if let Some(&(_, value)) = self
                .settings
                .fixed
                .iter()
                .rfind(|(name, _)| *name == parameter.name)
            {
                let column_in_wrong_unit = parameter.name == "nh" && value > 0.0 && value < 1e15;
                if !(lo..=hi).contains(&value) || column_in_wrong_unit {
                    let unit =
                        if parameter.name.ends_with("nh") && !parameter.name.starts_with("table") {
                            " cm^-2, as in 3e22"
                        } else {
                            ""
                        };
                    return Err(Error::Setting(format!(
                        "{} cannot be {value:?}; it runs from {lo:?} to {hi:?}{unit}",
                        parameter.name
                    )));
                }
                (parameter.start, parameter.role) = (value, Role::Fixed);
            }
        }
        Ok(())
    }

    /// The indices of the parameters that are fitted.
    pub(crate) fn free(&self) -> Vec<usize> {
        (0..self.parameters.len())
            .filter(|&index| self.parameters[index].role == Role::Free)
            .collect()
    }

    pub(crate) fn values(&self, coordinates: &[f64]) -> Vec<f64> {
        let parameters = self.parameters.iter().zip(coordinates);
        let mut values: Vec<f64> = parameters
            .map(|(parameter, &at)| parameter.value(at))
            .collect();
        if values[TORUS_NH].is_infinite() {
            values[TORUS_NH] = values[NH];
        }
        values
    }

    pub(crate) fn has_built_in_torus(&self) -> bool {
        self.parameters[TORUS_NH].role != Role::Absent
    }

    /// The built-in torus, if it is part of this model.
    pub(crate) fn torus(&self, values: &[f64]) -> Option<Torus> {
        self.has_built_in_torus().then(|| Torus {
            nh: values[TORUS_NH],
            covering_factor: values[COVERING_FACTOR],
            cos_inclination: values[COS_INCLINATION],
        })
    }

    /// Whether hot gas is off only because nobody has said otherwise.
    pub(crate) fn may_add_hot_gas(&self) -> bool {
        let gas = &self.parameters[HOT_GAS_NORM];
        gas.role == Role::Fixed
            && self
                .settings
                .fixed
                .iter()
                .all(|(name, _)| *name != gas.name)
    }

    pub(crate) fn start(&self) -> Vec<f64> {
        self.parameters
            .iter()
            .map(|parameter| parameter.scale.coordinate(parameter.start))
            .collect()
    }

    /// Whether the "scattered" light is too strong, or too strong for so steep a spectrum, to be
    /// that. An unobscured source's soft excess is fitted in this way, with a spurious column.
    pub(crate) fn mimics_soft_excess(&self, values: &[f64]) -> bool {
        let most = if values[PHOTON_INDEX] > 2.4 {
            0.08
        } else {
            0.2
        };
        self.parameters[SCATTERED].role == Role::Free
            && values[NH] > 1e22
            && values[SCATTERED] > most
    }

    /// The factor on the spectrum of this index.
    pub(crate) fn constant(&self, spectrum: usize, values: &[f64]) -> f64 {
        spectrum
            .checked_sub(1)
            .map_or(1.0, |later| values[self.first_constant + later])
    }

    /// The values of one table's own parameters.
    fn table_values(&self, table: usize, values: &[f64]) -> Vec<f64> {
        let value = |&index: &usize| match &self.settings.table_column {
            Some(column) if index == NH => column.unit.to_table(values[NH]),
            _ => values[index],
        };
        self.links[table].iter().map(value).collect()
    }
}
