//! A model's photons on one grid of energies, recomputing only the components that changed.

use xray_model::{EnergyGrid, Frame, HotGas, Line};

use super::{
    CUTOFF, HOT_GAS_NORM, HOT_GAS_PEAK, LINE_ENERGY, LINE_NORM, LINE_SIGMA, Model, NH, NORM,
    PHOTON_INDEX, SCATTERED, SpectralModel, TABLE_SCALE, table::Rebinning,
};

/// A component's last few results: in a fit, that at the current point and those a step away.
#[derive(Debug, Default)]
struct Memo([(Vec<f64>, Vec<f64>); 6]);

impl Memo {
    fn get(&mut self, parameters: &[f64], compute: impl FnOnce() -> Vec<f64>) -> &[f64] {
        let holds = |(key, result): &(Vec<f64>, Vec<f64>)| key == parameters && !result.is_empty();
        if let Some(found) = self.0.iter().position(holds) {
            self.0[..=found].rotate_right(1);
        } else {
            self.0.rotate_right(1);
            self.0[0] = (parameters.to_vec(), compute());
        }
        &self.0[0].1
    }
}

#[derive(Debug)]
pub(crate) struct Evaluator<'a> {
    energies: &'a EnergyGrid,
    redshift: f64,
    frame: Frame<'a>,
    /// The share that passes through the Milky Way.
    galactic: Vec<f64>,
    continuum: Memo,
    transmission: Memo,
    torus: Memo,
    hot_gas: Memo,
    tables: Vec<(Rebinning, Memo)>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(model: &Model, energies: &'a EnergyGrid, redshift: f64, nh_gal: f64) -> Self {
        let settings = model.settings;
        let frame = Frame::on(energies, redshift, settings.absorber);
        Self {
            energies,
            redshift,
            galactic: frame.galactic(nh_gal),
            frame,
            continuum: Memo::default(),
            transmission: Memo::default(),
            torus: Memo::default(),
            hot_gas: Memo::default(),
            tables: settings
                .tables
                .iter()
                .map(|table| (table.rebinning(redshift, energies), Memo::default()))
                .collect(),
        }
    }

    /// The power law's photons/cm²/s in each bin, with no absorption.
    pub(crate) fn power_law(&self, values: &[f64]) -> Vec<f64> {
        let continuum = self.frame.continuum(values[PHOTON_INDEX], values[CUTOFF]);
        continuum.iter().map(|n| values[NORM] * n).collect()
    }

    /// Photons/cm²/s in each bin, times `constant`.
    pub(crate) fn photons(&mut self, model: &Model, values: &[f64], constant: f64) -> Vec<f64> {
        let (mut emitted, mut absorbed) = (None::<Vec<f64>>, None::<Vec<f64>>);
        for (index, (rebinning, memo)) in self.tables.iter_mut().enumerate() {
            let (table, own) = (
                &model.settings.tables[index],
                model.table_values(index, values),
            );
            let result = memo.get(&own, || table.rebinned(&own, rebinning));
            if table.model.additive {
                combine(&mut emitted, result, |a, b| a + b);
            } else {
                combine(&mut absorbed, result, |a, b| a * b);
            }
        }

        let mut photons: Vec<f64> = match emitted {
            Some(mut emitted) if model.kind == SpectralModel::Table => {
                emitted
                    .iter_mut()
                    .zip(absorbed.iter().flatten())
                    .for_each(|(n, share)| *n *= share);
                emitted
            }
            _ => {
                let (index, cutoff) = (values[PHOTON_INDEX], values[CUTOFF]);
                let continuum = self
                    .continuum
                    .get(&[index, cutoff], || self.frame.continuum(index, cutoff));
                let compton = model.settings.compton_losses || model.kind == SpectralModel::Torus;
                let transmission = absorbed.as_deref().unwrap_or_else(|| {
                    let shares = || self.frame.transmission(values[NH], compton);
                    self.transmission.get(&[values[NH]], shares)
                });
                let torus = model.torus(values).map(|torus| {
                    let key = [
                        index,
                        cutoff,
                        torus.nh,
                        torus.covering_factor,
                        torus.cos_inclination,
                    ];
                    self.torus.get(&key, || {
                        self.frame.torus(&torus.reprocess(index, cutoff), continuum)
                    })
                });
                let direct = continuum.iter().zip(transmission);
                let mut photons: Vec<f64> = direct
                    .map(|(n, share)| n * (share + values[SCATTERED]))
                    .collect();
                for (n, more) in photons
                    .iter_mut()
                    .zip(torus.or(emitted.as_deref()).unwrap_or_default())
                {
                    *n += values[TABLE_SCALE] * more;
                }
                photons
            }
        };

        let norm = constant * values[NORM];
        photons
            .iter_mut()
            .zip(&self.galactic)
            .for_each(|(n, share)| *n *= norm * share);
        if values[HOT_GAS_NORM] > 0.0 {
            let peak_kev = values[HOT_GAS_PEAK];
            let shape = || {
                self.frame.hot_gas(HotGas {
                    peak_kev,
                    norm: 1.0,
                })
            };
            let shape = self.hot_gas.get(&[peak_kev], shape);
            for ((n, gas), share) in photons.iter_mut().zip(shape).zip(&self.galactic) {
                *n += constant * values[HOT_GAS_NORM] * gas * share;
            }
        }
        if values[LINE_NORM] > 0.0 {
            let line = Line {
                energy_kev: values[LINE_ENERGY],
                sigma_kev: values[LINE_SIGMA],
                norm: constant * values[LINE_NORM],
            };
            for (bin, n) in line.photons(self.energies, self.redshift) {
                photons[bin] += n * self.galactic[bin];
            }
        }
        photons
    }
}

fn combine(so_far: &mut Option<Vec<f64>>, next: &[f64], operation: fn(f64, f64) -> f64) {
    match so_far {
        Some(values) => values
            .iter_mut()
            .zip(next)
            .for_each(|(a, &b)| *a = operation(*a, b)),
        None => *so_far = Some(next.to_vec()),
    }
}
