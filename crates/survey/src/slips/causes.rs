//! The usual slips, and which of them would account for what a table shows.

use super::{Place, Series, signs::Sign};
use crate::{Kind, System};

/// One slip in some columns.
pub(super) struct Cause {
    pub(super) columns: Vec<usize>,
    slip: Slip,
}

#[derive(Clone, Copy)]
enum Slip {
    /// The magnitudes are in this system, and were taken for the other.
    System(System),
    /// The fluxes must be multiplied by this power of ten.
    Power(i32),
}

/// The likeliest first.
const SLIPS: [Slip; 10] = [
    Slip::System(System::Vega),
    Slip::System(System::Ab),
    Slip::Power(3),
    Slip::Power(-3),
    Slip::Power(6),
    Slip::Power(-6),
    Slip::Power(9),
    Slip::Power(-9),
    Slip::Power(23),
    Slip::Power(26),
];

impl Slip {
    /// What undoing it adds to a column's log fluxes, if that column can have it.
    fn shift(self, series: &Series) -> Option<f64> {
        let kind = series.column.kind;
        match (self, &series.place) {
            (Self::Power(power), _) => kind.is_flux().then_some(power.into()),
            (Self::System(system), Place::Band(band, _)) if !kind.is_flux() => {
                let is_vega = kind == Kind::Band(Some(System::Vega))
                    || (kind == Kind::Band(Some(System::Mag))
                        && band.system() == sed::MagnitudeSystem::Vega);
                let dex = 0.4 * band.vega_offset()?;
                (is_vega == (system == System::Ab)).then_some(if is_vega { dex } else { -dex })
            }
            _ => None,
        }
    }
}

/// The sets of columns that share a slip: an instrument's, the infrared, all of a kind, or one alone.
fn groups(series: &[Series]) -> Vec<Vec<usize>> {
    let such = |test: &dyn Fn(&Series) -> bool| {
        (0..series.len())
            .filter(|&index| test(&series[index]))
            .collect::<Vec<_>>()
    };
    let beyond = |wavelength_aa: f64| {
        such(
            &|one| matches!(&one.place, Place::Band(band, _) if band.wavelength_aa() > wavelength_aa),
        )
    };
    let mut groups: Vec<_> = series
        .iter()
        .map(|one| such(&|other| other.instrument() == one.instrument()))
        .collect();
    groups.extend([
        beyond(3e4),
        beyond(1e4),
        beyond(0.0),
        such(&|one| matches!(one.place, Place::Kev(_))),
    ]);
    groups.extend((0..series.len()).map(|index| vec![index]));
    groups
}

/// The one or two slips whose undoing leaves least that is impossible, if any removes most of it.
pub(super) fn likeliest(series: &[Series], signs: &[Sign]) -> Vec<Cause> {
    let left = |shifts: &[f64]| signs.iter().map(|sign| sign.excess(shifts)).sum::<f64>();
    let (groups, mut tried) = (groups(series), Vec::new());
    for slip in SLIPS {
        for group in &groups {
            let (mut shifts, mut columns) = (vec![0.0; series.len()], group.clone());
            columns.retain(|&index| {
                slip.shift(&series[index])
                    .map(|shift| shifts[index] = shift)
                    .is_some()
            });
            tried.push((left(&shifts), Cause { columns, slip }));
        }
    }
    let least = tried
        .iter()
        .map(|(left, _)| *left)
        .fold(0.3 * left(&vec![0.0; series.len()]), f64::min);
    let mut causes: Vec<Cause> = Vec::new();
    for (_, cause) in tried.into_iter().filter(|(left, _)| *left <= least + 1e-9) {
        let shares_a_column = |other: &Cause| {
            other
                .columns
                .iter()
                .any(|index| cause.columns.contains(index))
        };
        if causes.len() < 2 && !causes.iter().any(shares_a_column) {
            causes.push(cause);
        }
    }
    causes
}

impl Cause {
    /// The slip and its remedy, in words.
    pub(super) fn describe(&self, series: &[Series]) -> String {
        let mut names: Vec<_> = self
            .columns
            .iter()
            .map(|&index| series[index].name())
            .collect();
        let (column, name) = (&series[self.columns[0]].column, names[0].clone());
        let more = match names.drain(names.len().min(4)..).count() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let (what, remedy) = match self.slip {
            Slip::System(system) => (
                if system == System::Vega {
                    "Vega magnitudes, not AB"
                } else {
                    "AB magnitudes, not Vega"
                }
                .to_owned(),
                format!("{}_{}={name}", column.stem, system.suffix()),
            ),
            Slip::Power(power) => {
                let example = match (column.kind, power) {
                    (Kind::EnergyFlux, 3) => ", as W/m2 is for erg/s/cm2",
                    (Kind::Band(_), 3) => ", as Jy is for mJy",
                    (Kind::Band(_), -3) => ", as mJy is for Jy",
                    (Kind::Band(_), 23) => ", as erg/s/cm2/Hz is for Jy",
                    _ => "",
                };
                let present = column
                    .value
                    .as_ref()
                    .and_then(|value| value.scale.linear(column.kind));
                let factor = (present.unwrap_or(1.0) * 10f64.powi(power)) as f32;
                (
                    format!("in a unit 1e{power} times the one that was taken{example}"),
                    format!("'{}={name}*{factor:e}'", column.name()),
                )
            }
        };
        format!(
            "the values of `{}`{more} are {what} (then correct the names, the units or --photometry, or say it for each as in --column {remedy})",
            names.join("`, `")
        )
    }
}
