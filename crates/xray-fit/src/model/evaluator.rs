//! A model's photons on one grid of energies, recomputing only the components that changed.

use xray_model::{EnergyGrid, Line, components::power_law_integral, compton_cross_section_cm2};

use super::{
    CUTOFF, LINE_ENERGY, LINE_NORM, LINE_SIGMA, Model, NH, NORM, PHOTON_INDEX, SCATTERED,
    SpectralModel, TABLE_SCALE, table::Rebinning,
};

/// A component's last two results: in a fit, that at the current point and that a step away.
#[derive(Debug, Default)]
struct Memo([(Vec<f64>, Vec<f64>); 2]);

impl Memo {
    fn get(&mut self, parameters: &[f64], compute: impl FnOnce() -> Vec<f64>) -> &[f64] {
        let holds = |(key, result): &(Vec<f64>, Vec<f64>)| key == parameters && !result.is_empty();
        if !holds(&self.0[0]) {
            self.0.swap(0, 1);
            if !holds(&self.0[0]) {
                self.0[0] = (parameters.to_vec(), compute());
            }
        }
        &self.0[0].1
    }
}

#[derive(Debug)]
pub(crate) struct Evaluator<'a> {
    energies: &'a EnergyGrid,
    redshift: f64,
    /// For each bin: the logarithm of its rest-frame centre, its width in ln E, its rest energy.
    bins: Vec<[f64; 3]>,
    /// The share that passes through the Milky Way.
    galactic: Vec<f64>,
    /// The cross-section of the source's own column.
    opacity_cm2: Vec<f64>,
    continuum: Memo,
    transmission: Memo,
    tables: Vec<(Rebinning, Memo)>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(model: &Model, energies: &'a EnergyGrid, redshift: f64, nh_gal: f64) -> Self {
        let settings = model.settings;
        let stretch = 1.0 + redshift;
        let compton = settings.compton_losses || model.kind == SpectralModel::Torus;
        let bin = |&[lo, hi]: &[f64; 2]| {
            // No power law can be integrated from zero, and no detector responds there.
            let start = if lo > 0.0 { lo } else { hi };
            [
                ((start * hi).sqrt() * stretch).ln(),
                (hi / start).ln(),
                0.5 * (lo + hi) * stretch,
            ]
        };
        let photoelectric = |edges| settings.absorber.bin_cross_section_cm2(edges);
        let opacity = |edges: &[f64; 2]| {
            let [lo, hi] = edges.map(|edge| edge * stretch);
            photoelectric([lo, hi])
                + if compton {
                    compton_cross_section_cm2(0.5 * (lo + hi))
                } else {
                    0.0
                }
        };
        let galactic = |&edges| (-nh_gal * photoelectric(edges)).exp();
        Self {
            energies,
            redshift,
            bins: energies.bins_kev().iter().map(bin).collect(),
            galactic: energies.bins_kev().iter().map(galactic).collect(),
            opacity_cm2: energies.bins_kev().iter().map(opacity).collect(),
            continuum: Memo::default(),
            transmission: Memo::default(),
            tables: settings
                .tables
                .iter()
                .map(|table| (table.rebinning(redshift, energies), Memo::default()))
                .collect(),
        }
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
                let continuum = self.continuum.get(&[index, cutoff], || {
                    let bin = |&[ln_centre, ln_width, energy]: &[f64; 3]| {
                        let decay = if cutoff.is_finite() {
                            (-energy / cutoff).exp()
                        } else {
                            1.0
                        };
                        decay * power_law_integral(index, ln_centre, ln_width)
                            / (1.0 + self.redshift)
                    };
                    self.bins.iter().map(bin).collect()
                });
                let transmission = absorbed.as_deref().unwrap_or_else(|| {
                    let share = |sigma: &f64| (-(values[NH] * sigma).min(200.0)).exp();
                    self.transmission.get(&[values[NH]], || {
                        self.opacity_cm2.iter().map(share).collect()
                    })
                });
                let direct = continuum.iter().zip(transmission);
                let mut photons: Vec<f64> = direct
                    .map(|(n, share)| n * (share + values[SCATTERED]))
                    .collect();
                for (n, more) in photons.iter_mut().zip(emitted.iter().flatten()) {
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
