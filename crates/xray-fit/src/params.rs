//! The settings of a fit.

use xray_model::{Absorber, Band};

use crate::{
    Dataset, Error, Fit, SpectralModel, Table, TableColumn,
    choice::choose,
    model::{HOT_GAS_NORM, Model, Role},
    problem::Problem,
};

/// What to fit to a spectrum.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FitParams {
    /// The model.
    pub model: SpectralModel,
    /// The cross-sections of the source's column and of the Milky Way's.
    pub absorber: Absorber,
    /// Whether the simple and complex models lose light to Compton scattering (`cabs`).
    pub compton_losses: bool,
    /// The tables of a torus or table model. With none, the torus is the built-in one.
    pub tables: Vec<Table>,
    /// Which of their parameters is the column along the line of sight.
    pub table_column: Option<TableColumn>,
    /// Parameters to hold at a value, by name.
    pub fixed: Vec<(String, f64)>,
    /// Parameters to fit that would otherwise be held, by name.
    pub free: Vec<String>,
    /// Measurements to predict from the fitted model.
    pub predict: Vec<Band>,
}

impl FitParams {
    /// The one model to fit, unless the data are to choose.
    fn settled(&self) -> Option<SpectralModel> {
        match self.model {
            SpectralModel::Auto if self.tables.is_empty() => None,
            SpectralModel::Auto => Some(SpectralModel::Torus),
            chosen => Some(chosen),
        }
    }

    /// Checks the settings, and names the parameters that a fit of this many spectra can report,
    /// each with whether it is fitted.
    pub fn parameters(&self, spectra: usize) -> Result<Vec<(String, bool)>, Error> {
        self.check_tables()?;
        let later: Vec<_> = (2..=spectra).collect();
        let kinds = [SpectralModel::Complex, SpectralModel::Torus];
        let models = kinds.map(|kind| Model::new(self, self.settled().unwrap_or(kind), &later));
        let [one, other] = models;
        let (mut one, other) = (one?, other?);
        if self.settled().is_none() && one.may_add_hot_gas() {
            one.parameters[HOT_GAS_NORM].role = Role::Free;
        }
        let parameters: Vec<_> = (one.parameters.into_iter().zip(other.parameters))
            .map(|(one, other)| if one.role == Role::Absent { other } else { one })
            .filter(|parameter| parameter.role != Role::Absent)
            .map(|parameter| (parameter.name, parameter.role == Role::Free))
            .collect();
        let names: Vec<&str> = parameters.iter().map(|(name, _)| name.as_str()).collect();
        let mut chosen = self.fixed.iter().map(|(name, _)| name).chain(&self.free);
        match chosen.find(|name| !names.contains(&name.as_str())) {
            Some(name) => Err(Error::Setting(format!(
                "the model has no parameter `{name}`; it has {}",
                names.join(", ")
            ))),
            None => Ok(parameters),
        }
    }

    fn check_tables(&self) -> Result<(), Error> {
        let fail = |problem: &str| Err(Error::Setting(problem.to_owned()));
        let kind = self.settled().unwrap_or(SpectralModel::Torus);
        let takes_tables = matches!(kind, SpectralModel::Torus | SpectralModel::Table);
        let has = |additive: bool| {
            self.tables
                .iter()
                .any(|table| table.model.additive == additive)
        };
        if !takes_tables && !self.tables.is_empty() {
            return fail("only the torus and table models take table files");
        }
        if kind == SpectralModel::Table && !has(true) {
            return fail("the table model needs an additive table");
        }
        for table in &self.tables {
            let amplifies = || table.model.spectra[0].iter().any(|&factor| factor > 1.1);
            if table.exponential && table.model.additive {
                return Err(Error::unusable(
                    &table.model.path,
                    "this table is additive, not exponential",
                ));
            }
            if !table.exponential && !table.model.additive && amplifies() {
                let problem = "this table would let through more than all the light; if it holds optical depths, give it as an exponential table";
                return Err(Error::unusable(&table.model.path, problem));
            }
        }
        let own = || self.tables.iter().flat_map(|table| &table.model.parameters);
        let names = own()
            .map(|parameter| parameter.name.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let Some(column) = &self.table_column else {
            if kind == SpectralModel::Table || has(false) {
                return fail(&format!(
                    "say which of the tables' parameters ({names}) is N_H, and in what unit, as in table_nh NH:1e24"
                ));
            }
            return Ok(());
        };
        match own().find(|parameter| parameter.name.eq_ignore_ascii_case(&column.name)) {
            None => fail(&format!(
                "no table has a parameter `{}`; they have: {names}",
                column.name
            )),
            Some(parameter)
                if !(1e20..=1e28).contains(&column.unit.to_cm2(parameter.bounds[1])) =>
            {
                fail(&format!(
                    "{column} would make the table end at {:.1e} cm^-2; check the unit",
                    column.unit.to_cm2(parameter.bounds[1])
                ))
            }
            Some(_) => Ok(()),
        }
    }

    /// A table that does not reach over some observed energies, with those that it does cover.
    /// Reflected light may start late.
    pub(crate) fn table_short_of(
        &self,
        [lo, hi]: [f64; 2],
        redshift: f64,
    ) -> Option<(&Table, [f64; 2])> {
        self.tables.iter().find_map(|table| {
            let [min, max] = table
                .range_kev()
                .map(|energy| energy / table.stretch(redshift));
            let may_start_late = table.model.additive && self.model != SpectralModel::Table;
            ((lo < 0.97 * min && !may_start_late) || hi > 1.03 * max).then_some((table, [min, max]))
        })
    }

    /// Fits spectra of one source together. `nh_gal` is the Milky Way's column in cm⁻².
    pub fn fit(&self, datasets: &[Dataset], redshift: f64, nh_gal: f64) -> Result<Fit, Error> {
        if datasets.is_empty()
            || !(-0.02..=20.0).contains(&redshift)
            || !(0.0..=1e25).contains(&nh_gal)
        {
            let problem = format!(
                "a fit needs a spectrum, a redshift up to 20 (not {redshift}) and a Galactic column up to 1e25 (not {nh_gal:e})"
            );
            return Err(Error::Setting(problem));
        }
        for [lo, hi] in datasets.iter().map(Dataset::energy_kev) {
            if let Some((table, [min, max])) = self.table_short_of([lo, hi], redshift) {
                let problem = format!(
                    "the table covers {min:.2}-{max:.2} keV but {lo:.2}-{hi:.2} keV are fitted; narrow the energy range"
                );
                return Err(Error::unusable(&table.model.path, problem));
            }
        }
        let later: Vec<_> = datasets
            .iter()
            .zip(1..)
            .skip(1)
            .map(|(data, position)| data.number.unwrap_or(position))
            .collect();
        let problem = |kind| {
            Model::new(self, kind, &later)
                .map(|model| Problem::new(model, datasets, redshift, nh_gal))
        };
        let Some(kind) = self.settled() else {
            return choose(problem);
        };
        let mut problem = problem(kind)?;
        let search = problem.search(None);
        Ok(Fit::new(problem, search))
    }
}
