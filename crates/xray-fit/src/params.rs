//! The settings of a fit, and the choice between models.

use xray_model::Absorber;

use crate::{
    Dataset, Error, Fit, SpectralModel, Status, Table, TableColumn,
    fit::FLATTEST_INDEX,
    model::{LINE_NORM, Model, NH, PHOTON_INDEX, Role, SCATTERED},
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
    /// The tables of a torus or table model.
    pub tables: Vec<Table>,
    /// Which of their parameters is the column along the line of sight.
    pub table_column: Option<TableColumn>,
    /// Parameters to hold at a value, by name.
    pub fixed: Vec<(String, f64)>,
    /// Parameters to fit that would otherwise be held, by name.
    pub free: Vec<String>,
}

/// The fall in the statistic at which two more parameters are wanted with 99 % confidence.
const DEMANDED: f64 = 9.21;
/// A source seen through this column (cm⁻²) nearly always shows scattered light, and leaving it
/// out biases N_H low. So there it is enough for the complex model to fall by `SUGGESTED`.
const OBSCURED: f64 = 1e22;
const SUGGESTED: f64 = 2.706;

impl FitParams {
    /// The model, or the larger of the two that `Auto` chooses between.
    fn fullest(&self) -> SpectralModel {
        match self.model {
            SpectralModel::Auto if self.tables.is_empty() => SpectralModel::Complex,
            SpectralModel::Auto => SpectralModel::Torus,
            chosen => chosen,
        }
    }

    /// Checks the settings, and names the parameters that a fit of this many spectra can report,
    /// each with whether it is fitted.
    pub fn parameters(&self, spectra: usize) -> Result<Vec<(String, bool)>, Error> {
        self.check_tables()?;
        let model = Model::new(self, self.fullest(), &(2..=spectra).collect::<Vec<_>>())?;
        let present = model
            .parameters
            .into_iter()
            .filter(|parameter| parameter.role != Role::Absent);
        let parameters: Vec<_> = present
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
        let kind = self.fullest();
        let takes_tables = matches!(kind, SpectralModel::Torus | SpectralModel::Table);
        let has = |additive: bool| {
            self.tables
                .iter()
                .any(|table| table.model.additive == additive)
        };
        if takes_tables == self.tables.is_empty() {
            return fail(
                "the torus and table models need table files, and the other models take none",
            );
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

    /// Tables must reach over the fitted energies, save that reflected light may start late.
    fn check_coverage(&self, datasets: &[Dataset], redshift: f64) -> Result<(), Error> {
        for table in &self.tables {
            let [min, max] = table
                .range_kev()
                .map(|energy| energy / table.stretch(redshift));
            let may_start_late = table.model.additive && self.fullest() == SpectralModel::Torus;
            for [lo, hi] in datasets.iter().map(Dataset::energy_kev) {
                if (lo < 0.97 * min && !may_start_late) || hi > 1.03 * max {
                    let problem = format!(
                        "the table covers {min:.2}-{max:.2} keV but {lo:.2}-{hi:.2} keV are fitted; narrow the energy range"
                    );
                    return Err(Error::unusable(&table.model.path, problem));
                }
            }
        }
        Ok(())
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
        self.check_coverage(datasets, redshift)?;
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
        let mut full = problem(self.fullest())?;
        if self.model != SpectralModel::Auto || !self.tables.is_empty() {
            let search = full.search(None);
            return Ok(Fit::new(full, search, redshift, nh_gal));
        }

        let mut simple = problem(SpectralModel::Simple)?;
        let plain = simple.search(None);
        let mut lead = plain.best.at.clone();
        (lead[SCATTERED], lead[LINE_NORM]) = (0.0, 0.0);
        let rich = full.search(Some(lead));
        let values = simple.model.values(&plain.best.at);
        let obscured = values[NH] >= OBSCURED;
        let gain = plain.best.statistic - rich.best.statistic;
        let wanted = gain > if obscured { SUGGESTED } else { DEMANDED };
        let looks_bare = !obscured && values[PHOTON_INDEX] > FLATTEST_INDEX;
        let mimics = looks_bare
            && full
                .model
                .mimics_soft_excess(&full.model.values(&rich.best.at));
        if wanted && !mimics {
            return Ok(Fit::new(full, rich, redshift, nh_gal));
        }
        let mut fit = Fit::new(simple, plain, redshift, nh_gal);
        if wanted && fit.status() != Status::NotDetected {
            // The excess is the cause of what else is gravely wrong with a bare power law.
            let milder = fit.flags.iter().filter(|&doubt| doubt < Status::SoftExcess);
            fit.flags = milder.chain([Status::SoftExcess]).collect();
        }
        Ok(fit)
    }
}
