//! A model's parameters, and the coordinates in which they are fitted.

/// How a value maps to a coordinate in which the statistic is nearly quadratic, and in which a
/// step of one is large but not absurd.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    /// value / unit.
    Linear(f64),
    /// ln value.
    Log,
    /// ln(1 + value / knee): logarithmic above the knee, and able to reach zero.
    Soft(f64),
}

impl Scale {
    pub(crate) fn coordinate(self, value: f64) -> f64 {
        match self {
            Self::Linear(unit) => value / unit,
            Self::Log => value.ln(),
            Self::Soft(knee) => (value / knee).ln_1p(),
        }
    }

    pub(crate) fn value(self, coordinate: f64) -> f64 {
        match self {
            Self::Linear(unit) => coordinate * unit,
            Self::Log => coordinate.exp(),
            Self::Soft(knee) => knee * coordinate.exp_m1(),
        }
    }
}

/// What a fit does with a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Free,
    Fixed,
    /// Not part of this model; its value switches its component off.
    Absent,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) start: f64,
    pub(crate) bounds: [f64; 2],
    pub(crate) scale: Scale,
    pub(crate) role: Role,
}

impl Parameter {
    pub(crate) fn new(
        name: impl Into<String>,
        start: f64,
        bounds: [f64; 2],
        scale: Scale,
        role: Role,
    ) -> Self {
        Self {
            name: name.into(),
            start,
            bounds,
            scale,
            role,
        }
    }

    pub(crate) fn coordinate_bounds(&self) -> [f64; 2] {
        self.bounds.map(|bound| self.scale.coordinate(bound))
    }

    /// A step for taking a derivative at a coordinate, which stays within the bounds.
    pub(crate) fn small_step(&self, coordinate: f64) -> f64 {
        const STEP: f64 = 1e-6;
        if coordinate + STEP > self.coordinate_bounds()[1] {
            -STEP
        } else {
            STEP
        }
    }

    /// Keeps the bounds, and the start, within a range.
    pub(crate) fn narrow(&mut self, [lo, hi]: [f64; 2]) {
        self.bounds = [self.bounds[0].max(lo), self.bounds[1].min(hi)];
        self.start = self.start.max(self.bounds[0]).min(self.bounds[1]);
    }

    /// The value at a coordinate. One that is not fitted stays exactly as it was given.
    pub(crate) fn value(&self, coordinate: f64) -> f64 {
        match self.role {
            Role::Free => self
                .scale
                .value(coordinate)
                .clamp(self.bounds[0], self.bounds[1]),
            Role::Fixed | Role::Absent => self.start,
        }
    }
}
