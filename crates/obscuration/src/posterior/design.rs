//! How a catalogue's observables bear on the spectrum and on each other.

use std::sync::Arc;

use xray_model::{Band, Sampling};

use super::tables::BandTable;
use crate::{
    Error, Kev, Kind, MAX_OBSERVABLES, Observable,
    bat::IndexScale,
    noise::Noise,
    observable::{ln_width, overlap},
};

/// One observable, ready to be compared with the model.
#[derive(Debug, Clone, Default)]
pub(super) struct Column {
    /// Indices into [`Design::tables`]: none, one, or the softer and the harder band.
    pub(super) bands: Vec<usize>,
    /// ln of the observable, or of its bands' ratio, when the tables give 1.
    pub(super) ln_unit: f64,
    /// Observables that share this number were measured together.
    pub(super) epoch: usize,
    /// For a flux or rate, ln of its band's middle energy over that of 2-10 keV.
    pub(super) ln_energy: Option<f32>,
    pub(super) is_monitor: bool,
    pub(super) is_archival: bool,
    pub(super) piles_up: bool,
    /// How ln of a ratio moves with the unknown share of each camera in it.
    pub(super) camera_scatter: f32,
    /// Uncertainty of the scale of this epoch's fluxes and rates.
    pub(super) calibration_dex: f64,
    /// Fluxes and rates of the same epoch that count some of the same photons, and take precedence.
    /// Each comes with where it starts and ends, as shares of this band in ln E, softest first.
    pub(super) overlapped_by: Vec<(usize, [f64; 2])>,
    /// For a hardness ratio, the fluxes and rates of the same epoch in its two bands.
    pub(super) same_bands: [Vec<usize>; 2],
}

/// The observables of a catalogue, with the tables of their bands.
#[derive(Debug, Clone)]
pub(super) struct Design {
    /// The catalogue's, and then the [`nucleus`](Self::nucleus).
    pub(super) observables: Vec<Observable>,
    pub(super) columns: Vec<Column>,
    pub(super) tables: Vec<Arc<BandTable>>,
    /// The fluxes and rates in their order of precedence.
    pub(super) narrowest_first: Vec<usize>,
    /// The observable of each WISE band.
    pub(super) wise: [Option<usize>; 4],
    /// The relation of the BAT photon index to the ratio of its two bands.
    pub(super) index_scale: IndexScale,
    /// The errors of measurements that have none.
    pub(super) noise: Noise,
}

impl Design {
    pub(super) fn new(observables: &[Observable]) -> Result<Self, Error> {
        if observables.len() > MAX_OBSERVABLES {
            return Err(Error::TooManyObservables(observables.len()));
        }
        let width = |index: usize| observables[index].kev().map(ln_width);
        let mut narrowest_first: Vec<usize> = (0..observables.len())
            .filter(|&index| width(index).is_some())
            .collect();
        narrowest_first.sort_by(|&a, &b| width(a).partial_cmp(&width(b)).unwrap_or(a.cmp(&b)));
        let mut design = Self {
            narrowest_first,
            observables: observables.to_vec(),
            columns: Vec::new(),
            tables: Vec::new(),
            wise: Observable::wise_bands(observables),
            index_scale: IndexScale::default(),
            noise: Noise::new(observables)?,
        };
        for (index, observable) in observables.iter().enumerate() {
            let bands = observable.bands()?;
            if observable.kind == Kind::BatPhotonIndex {
                design.index_scale = IndexScale::new(&bands[0], &bands[1]);
            }
            let bands: Vec<usize> = bands
                .into_iter()
                .map(|band| design.table_of(band))
                .collect();
            let ln_unit = bands.iter().fold(0.0, |softer, &band| {
                design.tables[band].unit().ln() - softer
            });
            let together = |other: &Observable| observable.shares_epoch(other);
            let levels_where = |wanted: &dyn Fn(usize, Kev) -> bool| -> Vec<usize> {
                let is_wanted = |&other: &usize| {
                    together(&observables[other])
                        && observables[other]
                            .kev()
                            .is_some_and(|kev| wanted(other, kev))
                };
                (0..observables.len()).filter(is_wanted).collect()
            };
            let overlapped_by = levels_where(&|other, kev| {
                // BAT's rates may be on any scale, so its flux is still needed beside them.
                let comparable =
                    !observable.is_bat() || observable.is_rate() == observables[other].is_rate();
                let precedes = |own: Kev| (ln_width(kev), other) < (ln_width(own), index);
                comparable
                    && observable
                        .kev()
                        .is_some_and(|own| precedes(own) && overlap(own, kev) > 0.0)
            });
            let part = |other: usize| {
                let (own, kev) = observable.kev().zip(observables[other].kev())?;
                let share = |edge| (ln_width([own[0], edge]) / ln_width(own)).clamp(0.0, 1.0);
                Some((other, kev.map(share)))
            };
            let mut overlapped_by: Vec<_> = overlapped_by.into_iter().filter_map(part).collect();
            overlapped_by.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
            let same_bands = match observable.kind {
                Kind::Hardness { soft, hard, .. } => {
                    [soft, hard].map(|band| levels_where(&|_, kev| kev == band))
                }
                _ => [Vec::new(), Vec::new()],
            };
            design.columns.push(Column {
                bands,
                ln_unit,
                epoch: observables.iter().position(together).unwrap_or(index),
                ln_energy: (observable.kev()).map(|[lo, hi]| 0.5 * (lo * hi / 20.0).ln() as f32),
                is_monitor: observable.is_bat(),
                is_archival: observable.is_sampled(Sampling::Archival),
                piles_up: observable.piles_up(),
                camera_scatter: observable.camera_scatter() as f32,
                calibration_dex: observable.calibration_dex(),
                overlapped_by,
                same_bands,
            });
        }
        let (name, kind) = ("nucleus at 6 um".to_owned(), Kind::Other);
        design.observables.push(Observable { name, kind });
        design.columns.push(Column {
            epoch: observables.len(),
            ..Column::default()
        });
        Ok(design)
    }

    /// The place of the one observable that is in no row: a nucleus's mid-infrared from a fit of its SED.
    pub(super) fn nucleus(&self) -> usize {
        self.columns.len() - 1
    }

    fn table_of(&mut self, band: Band) -> usize {
        let table = BandTable::of(band);
        self.tables
            .iter()
            .position(|known| Arc::ptr_eq(known, &table))
            .unwrap_or_else(|| {
                self.tables.push(table);
                self.tables.len() - 1
            })
    }
}
