//! From the unit that a file states to ours.

use quantities::{Conversion, MagnitudeSystem, Unit};

use crate::{Error, Kind, Result, System, fields::Cell, preset::Spec};

/// A cell and the way from its unit to ours.
#[derive(Debug, Clone)]
pub(crate) struct Scaled {
    pub(crate) cell: Cell,
    pub(crate) scale: Scale,
}

/// `factor` x the written number, or x ten to its power if the file holds logarithms.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    pub(crate) unit: Conversion,
    pub(crate) factor: f64,
    /// The file holds log10 of the quantity, though its unit does not say so.
    pub(crate) log: bool,
}

impl Scale {
    /// The factor from written numbers to our unit, if that is all there is to do.
    pub(crate) fn linear(&self, kind: Kind) -> Option<f64> {
        (!(kind.is_logarithm() || self.is_log())).then(|| self.unit.factor() * self.factor)
    }

    /// Whether the written numbers are logarithms of a quantity that we hold as it is.
    pub(crate) fn is_log(&self) -> bool {
        self.log || self.unit.is_log()
    }

    /// The value in our unit, and what an error in the written unit must be multiplied by.
    #[inline]
    pub(crate) fn apply(&self, written: f64, kind: Kind) -> (f64, f64) {
        if let Some(factor) = self.linear(kind) {
            (written * factor, factor.abs())
        } else if kind.is_logarithm() {
            // Our name is a logarithm, so the column is one unless it makes sense as it stands.
            let as_linear = self.unit.log_value(written * self.factor);
            if self.unit.is_log() {
                (self.unit.log_value(written), 1.0)
            } else if kind.plausible().1.contains(&as_linear) {
                (as_linear, std::f64::consts::LOG10_E / written)
            } else {
                (
                    written * self.factor + self.unit.factor().log10(),
                    self.factor,
                )
            }
        } else if self.unit.is_log() {
            (
                self.unit.value(written) * self.factor,
                self.unit.error(written, 1.0) * self.factor,
            )
        } else {
            let value = 10f64.powf(written) * self.unit.factor() * self.factor;
            (value, value * std::f64::consts::LN_10)
        }
    }
}

/// The system that the unit of `cell` states; any flux density counts as janskys.
pub(crate) fn stated_system(cell: &Cell) -> Option<System> {
    let unit: Unit = cell.unit()?.parse().ok()?;
    match unit.magnitude() {
        Some(MagnitudeSystem::Ab) => Some(System::Ab),
        Some(MagnitudeSystem::Vega) => Some(System::Vega),
        Some(MagnitudeSystem::Unstated) => Some(System::Mag),
        None => unit
            .conversion(quantities::Kind::FluxDensity)
            .is_ok()
            .then_some(System::Jy),
    }
}

/// The system of a band in `cell`: the one its unit states, or else the one its name states.
pub(crate) fn band_system(
    stem: &str,
    named: Option<System>,
    cell: &Cell,
    spec: &Spec,
) -> Result<System> {
    let stated = stated_system(cell).filter(|_| spec.scale.is_none());
    match (named, stated) {
        (None, None) => Err(Error::column(
            cell,
            format!(
                "neither its name nor a unit says how this band is measured; say it for all bands with --photometry, or with --column {stem}_ab={cell} \
                 (or _vega, _mag for the survey's own magnitudes, _mjy, _ujy, _nmgy)"
            ),
        )),
        (Some(system), None) | (None, Some(system)) => Ok(system),
        (Some(System::Mag), Some(stated)) if stated.jansky().is_none() => Ok(stated),
        (Some(named @ (System::Ab | System::Vega)), Some(System::Mag)) => Ok(named),
        (Some(named), Some(stated))
            if named == stated || named.jansky().and(stated.jansky()).is_some() =>
        {
            Ok(named)
        }
        (Some(named), Some(stated)) => Err(Error::column(
            cell,
            format!(
                "it is taken for {stem}_{}, but its unit is `{}`; if the unit is right, use --column {stem}_{}={cell}",
                named.suffix(),
                cell.unit().unwrap_or_default(),
                stated.suffix(),
            ),
        )),
    }
}

impl Scaled {
    /// `cell` as a `kind`, by its own unit if it has one and otherwise as `unstated` says.
    ///
    /// A preset knows its survey's units, so there a unit that we cannot use is passed over.
    pub(crate) fn new(cell: Cell, kind: Kind, unstated: Scale, in_preset: bool) -> Result<Self> {
        let has_unit = kind.dimension().is_some() || kind.is_magnitude();
        let Some(text) = cell.unit().filter(|_| has_unit) else {
            return Ok(Self {
                cell,
                scale: unstated,
            });
        };
        // Sexagesimal text carries its own unit, whatever picture of it the header gives.
        let is_text = matches!(kind, Kind::Ra | Kind::Dec) && !cell.field.data_type().is_numeric();
        let scale = match Scale::of_unit(text, kind) {
            Ok(Some(scale)) => Scale {
                log: unstated.log || scale.log,
                ..scale
            },
            Err(cause) if !in_preset && !is_text => {
                let fix = format!(
                    "map the column as `{cell}*FACTOR`, with the factor that turns its numbers into {} \
                     (`{cell}*1` only if they are that already)",
                    kind.plausible().0
                );
                return Err(Error::column(&cell, format!("{cause}; {fix}")));
            }
            _ => unstated,
        };
        Ok(Self { cell, scale })
    }
}

impl Scale {
    /// The scale that `spec` gives a column whose file states no unit.
    pub(crate) fn of_spec(spec: &Spec, kind: Kind) -> Self {
        let plain = Self {
            unit: Conversion::IDENTITY,
            factor: spec.scale.unwrap_or(1.0),
            log: spec.log,
        };
        let by_unit = spec
            .unit
            .as_ref()
            .and_then(|unit| Self::of_unit(unit, kind).expect("a preset's unit fits its column"));
        by_unit.map_or(plain, |scale| Self {
            log: spec.log,
            ..scale
        })
    }

    /// The scale of the unit `text`, or `None` if it says nothing.
    fn of_unit(text: &str, kind: Kind) -> Result<Option<Self>, quantities::Error> {
        let times = |factor, log| Self {
            unit: Conversion::IDENTITY,
            factor,
            log,
        };
        let Some((dimension, size)) = kind.dimension() else {
            let size = text.parse().ok().as_ref().and_then(Unit::magnitudes);
            return Ok(size.map(|size| times(size, false)));
        };
        let unit: Unit = text.parse()?;
        if unit.is_dimensionless() {
            return Ok((unit.is_log() && kind.is_flux()).then(|| times(1.0, true)));
        }
        Ok(Some(Self {
            unit: unit.conversion(dimension)?,
            factor: size.recip(),
            log: false,
        }))
    }
}
