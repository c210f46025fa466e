//! One source's data beside the model: their departures from it, and the covariance of those.

use super::{
    design::Design,
    evidence::{Evidence, Scale},
    factor::at,
    linear::{Linear, Nucleus},
    population::{Branch, Cells, ln},
};
use crate::{Kind, grid::Lanes, pile_up};

/// What holds for one datum in every branch.
#[derive(Debug, Clone, Copy)]
struct Term {
    /// Its softer band, if it is a ratio, and its harder or only band.
    bands: [Option<usize>; 2],
    /// The place of its model.
    model: usize,
    /// The datum without its instrument's offset.
    ln_value: f32,
    /// How much pile-up lowers its photon index.
    hardening: f32,
    /// Its change for one sigma of the Galactic column.
    galactic: f32,
    /// None for a monitor, which averages over years.
    epoch: Option<usize>,
    /// The scatters that its epoch adds to the photon index, to ln N_H, to a ratio and to a flux.
    changes: [f32; 4],
}

/// The covariance of two data, apart from the model's derivatives.
#[derive(Debug, Clone, Copy)]
struct Pair {
    index: f32,
    column: f32,
    constant: f32,
    /// The models whose own variance both hold, each with its sign.
    common: [Option<(usize, f32)>; 2],
}

/// Its memory serves one source after another.
#[derive(Debug, Default)]
pub(super) struct Comparison {
    /// The tables that the source needs, each with its light and its change with the Galactic column.
    tables: Vec<(usize, f32)>,
    nuclei: Vec<Nucleus>,
    terms: Vec<Term>,
    pairs: Vec<Pair>,
    /// One for each table, and then those of the ratios and the mid-infrared.
    models: Vec<Linear>,
    /// The covariance of each datum with the intrinsic flux, and then that flux's variance.
    with_flux: Vec<f32>,
    /// One for each datum. One more is that of the intrinsic flux, as a datum of 1.
    pub(super) departures: Vec<Lanes>,
    /// Lower triangle, row by row.
    pub(super) covariance: Vec<Lanes>,
}

impl Comparison {
    /// Takes up a source.
    #[inline(always)]
    pub(super) fn prepare(&mut self, design: &Design, cells: &Cells, evidence: &Evidence) {
        let population = &cells.population;
        self.tables.clear();
        self.terms.clear();
        for datum in &evidence.data {
            let mut bands = [None; 2];
            let tables = design.columns[datum.observable].bands.iter();
            for (slot, &table) in bands.iter_mut().rev().zip(tables.rev()) {
                *slot = Some(self.look_up(table, design, cells, evidence));
            }
            self.terms.push(Term::new(
                bands,
                datum.observable,
                datum.ln_value,
                design,
                cells,
                evidence,
            ));
        }
        let (mut models, count) = (self.tables.len(), self.terms.len());
        self.pairs.clear();
        self.with_flux.clear();
        let variability = ln(population.variability).powi(2);
        let sought = evidence.distance.and_then(|at| at.epoch);
        for (i, datum) in evidence.data.iter().enumerate() {
            let term = &mut self.terms[i];
            let by_galactic = |band: Option<usize>| band.map_or(0.0, |band| self.tables[band].1);
            term.galactic = by_galactic(term.bands[1]) - by_galactic(term.bands[0]);
            term.model = match term.bands {
                [None, Some(band)] => band,
                _ => {
                    models += 1;
                    models - 1
                }
            };
            let term = *term;
            let index = (population.photon_index_scatter as f32).powi(2);
            for other in &self.terms[..i] {
                self.pairs.push(term.with(other, index));
            }
            let own = term.with(&term, index);
            self.pairs.push(Pair {
                constant: own.constant + datum.variance,
                common: [Some((term.model, 1.0)), None],
                ..own
            });
            let varies = datum.scale == Scale::Flux && sought.is_some() && term.epoch == sought;
            self.with_flux.push(if varies { variability } else { 0.0 });
        }
        self.with_flux.push(variability);
        if self.models.len() < models {
            self.models.resize(models, Linear::default());
        }
        for term in self.terms.iter().filter(|term| term.bands[1].is_none()) {
            self.models[term.model] = Linear::mid_infrared(cells, evidence.ln_blueness);
        }
        self.departures.resize(count + 1, Lanes::ZERO);
        self.covariance.resize(at(count + 1, 0), Lanes::ZERO);
    }

    /// The place of a table among this source's.
    #[inline(always)]
    fn look_up(
        &mut self,
        table: usize,
        design: &Design,
        cells: &Cells,
        evidence: &Evidence,
    ) -> usize {
        if let Some(place) = self.tables.iter().position(|known| known.0 == table) {
            return place;
        }
        let (place, (node, by_galactic)) =
            (self.tables.len(), design.tables[table].at(evidence.place));
        self.tables
            .push((table, by_galactic * evidence.galactic_scatter));
        if place == self.nuclei.len() {
            self.nuclei.push(Nucleus::default());
        }
        self.nuclei[place] = Nucleus::new(&node, cells);
        place
    }

    /// Fills in the departures and their covariance for one branch.
    #[inline(always)]
    pub(super) fn fill(&mut self, cells: &Cells, branch: &Branch) {
        for (model, nucleus) in self
            .models
            .iter_mut()
            .zip(&self.nuclei[..self.tables.len()])
        {
            *model = nucleus.in_branch(cells, branch);
        }
        for (i, term) in self.terms.iter().enumerate() {
            if let [Some(softer), Some(harder)] = term.bands {
                self.models[term.model] = self.models[harder].over(&self.models[softer]);
            }
            let model = &self.models[term.model];
            self.departures[i] = model.by_index * term.hardening - model.mean + term.ln_value;
            let row = at(i, 0)..=at(i, i);
            let entries = self.covariance[row.clone()]
                .iter_mut()
                .zip(&self.pairs[row]);
            for ((entry, pair), other) in entries.zip(&self.terms) {
                let column = cells.column_variance + pair.column;
                let mut sum =
                    model.covariance(&self.models[other.model], pair.index, column) + pair.constant;
                for &(common, sign) in pair.common.iter().flatten() {
                    sum += self.models[common].own * sign;
                }
                *entry = sum;
            }
        }
        let last = self.terms.len();
        self.departures[last] = Lanes::ZERO;
        for (entry, &value) in self.covariance[at(last, 0)..]
            .iter_mut()
            .zip(&self.with_flux)
        {
            *entry = Lanes::all(value);
        }
    }
}

impl Term {
    #[inline(always)]
    fn new(
        bands: [Option<usize>; 2],
        observable: usize,
        ln_value: f32,
        design: &Design,
        cells: &Cells,
        evidence: &Evidence,
    ) -> Self {
        let (population, column) = (&cells.population, &design.columns[observable]);
        let observable = &design.observables[observable];
        let pile_up = if column.piles_up {
            evidence.pile_up
        } else {
            0.0
        };
        let (lost, hardening) = (
            ln(pile_up::loss_dex(pile_up)),
            pile_up * population.pile_up as f32,
        );
        let is_level = matches!(bands, [None, Some(_)]);
        let (offset, level_variance) = match observable.kind {
            Kind::BatPhotonIndex => (
                (population.bat_index_offset * design.index_scale.slope) as f32,
                0.0,
            ),
            _ if !is_level => (0.0, 0.0),
            _ if column.is_monitor => (cells.ln_monitor_offset, 0.0),
            _ if column.is_archival => (
                ln(population.rosat_offset),
                ln(population.rosat_variability).powi(2),
            ),
            _ => (-lost, ln(column.calibration_dex).powi(2) + lost * lost),
        };
        // A flux without an instrument comes from a spectral fit, whose column is the one sought.
        let is_counted = observable.detector().is_some();
        Self {
            bands,
            model: 0,
            ln_value: ln_value - offset,
            hardening,
            galactic: 0.0,
            epoch: (!column.is_monitor).then_some(column.epoch),
            changes: [
                // The hardening is as uncertain as it is large.
                ((population.photon_index_variability as f32).powi(2) + hardening * hardening)
                    .sqrt(),
                ln(population.column_variability) * f32::from(is_counted),
                column.camera_scatter,
                (ln(population.variability).powi(2) + level_variance).sqrt() * f32::from(is_level),
            ],
        }
    }

    /// `index` is the variance of the photon index between sources.
    #[inline(always)]
    fn with(&self, other: &Self, index: f32) -> Pair {
        let together = f32::from(self.epoch.is_some() && self.epoch == other.epoch);
        let both = |change: usize| together * self.changes[change] * other.changes[change];
        // Two data that have a band in common share what the model misses in it.
        let common = |own: usize| {
            let band = self.bands[own]?;
            let theirs = other.bands.iter().position(|&it| it == Some(band))?;
            Some((band, if theirs == own { 1.0 } else { -1.0 }))
        };
        Pair {
            index: index + both(0),
            column: both(1),
            constant: self.galactic * other.galactic + both(2) + both(3),
            common: [common(0), common(1)],
        }
    }
}
