//! Joint answers as columns of a table.

use bolometric::{Estimate, Method, Parts};
use joint::Answer;
use obscuration::grid::CELLS;
use pipeline::ResultColumns;

use crate::{
    lbol::{
        self,
        columns::{Luminous, add_interval},
    },
    nh,
};

/// What `agn` finds for one row.
#[derive(Clone)]
pub(super) struct Whole {
    pub(super) answer: Answer,
    /// If they were asked for: the draws of each of [`DRAWN`], and the likelihood of each cell.
    pub(super) draws: [Vec<f32>; DRAWN.len()],
    pub(super) likelihood: Vec<f32>,
}

/// The numbers that are drawn, with their units.
const DRAWN: [(&str, &str); 3] = [
    ("log_lbol", "log(erg/s)"),
    ("log_lx", "log(erg/s)"),
    ("log_nh", "log(cm-2)"),
];

impl Luminous for Whole {
    fn estimate(&self) -> &Estimate {
        &self.answer.photometry.estimate
    }

    fn parts(&self) -> Option<&Parts> {
        Some(&self.answer.photometry.parts)
    }
}

impl AsRef<obscuration::Estimate> for Whole {
    fn as_ref(&self) -> &obscuration::Estimate {
        &self.answer.xrays
    }
}

pub(super) fn columns(samples: usize, likelihood: bool) -> ResultColumns<Whole> {
    let mut columns = ResultColumns::<Whole>::default();
    lbol::columns::add_luminosities(&mut columns, Method::Decompose);
    nh::columns::add_estimate(&mut columns);
    let correction = [
        "log_kx",
        "dex",
        "log10 of L_bol over the 2-10 keV luminosity before absorption",
    ];
    add_interval(&mut columns, correction, |row| row.answer.log_kx);
    let slope = [
        "alpha_ox",
        "",
        "slope of the nucleus's f_nu from 2500 A to 2 keV, before dust and gas",
    ];
    add_interval(&mut columns, slope, |row| row.answer.alpha_ox);
    lbol::columns::add_masses(&mut columns, true);
    for (index, (name, unit)) in DRAWN.into_iter().enumerate().filter(|_| samples > 0) {
        let description = format!("draws of {name} from the joint posterior");
        columns.numbers(
            (&format!("{name}_samples"), samples),
            unit,
            &description,
            move |row| &row.draws[index],
        );
    }
    if likelihood {
        let description = "likelihood of each cell of log N_H, as a share of the best";
        columns.numbers(("nh_likelihood", CELLS), "", description, |row| {
            &row.likelihood
        });
    }
    lbol::columns::add_status(&mut columns);
    nh::columns::add_status(&mut columns);
    columns.status("agn", "the row", |row| row.answer.flags);
    columns
}
