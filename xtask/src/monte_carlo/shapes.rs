//! Bodies of uniform gas around a point source at the origin.

pub(super) type Vector = [f64; 3];

/// Lengths are in units of the one that holds the body's stated column.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape {
    /// A unit sphere less the two cones in which |cos θ| exceeds this covering factor.
    Torus(f64),
    /// An endless layer between z = -1 and the source.
    Slab,
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

impl Shape {
    /// The share of the source's photons that head into the gas.
    pub(super) fn covering_factor(self) -> f64 {
        match self {
            Self::Torus(covering) => covering,
            Self::Slab => 0.5,
        }
    }

    /// The direction of one such photon, from a number between 0 and 1. A torus looks the same
    /// from above and below, so it is lit on one side.
    pub(super) fn launch(self, draw: f64) -> Vector {
        let cos = match self {
            Self::Torus(covering) => -covering * draw,
            Self::Slab => -draw,
        };
        [(1.0 - cos * cos).sqrt(), 0.0, cos]
    }

    /// The distances between which a ray from within the gas runs through gas: until it first
    /// leaves, and again if it crosses a cone.
    pub(super) fn stretches(self, from: Vector, along: Vector) -> (f64, [f64; 2]) {
        let Self::Torus(covering) = self else {
            let face = if along[2] > 0.0 { 0.0 } else { -1.0 };
            return (((face - from[2]) / along[2]).abs(), [0.0; 2]);
        };
        let (outwards, radius2) = (dot(from, along), dot(from, from));
        let surface = (outwards * outwards + 1.0 - radius2).max(0.0).sqrt() - outwards;
        // Within a cone a t² + 2 b t + c is positive, and at the start it is not.
        let cos2 = covering * covering;
        let a = along[2] * along[2] - cos2;
        let b = from[2] * along[2] - cos2 * outwards;
        let c = from[2] * from[2] - cos2 * radius2;
        let root = (b * b - a * c).sqrt();
        let [enters, leaves] = [(root - b) / a, (-root - b) / a];
        if !(enters > 0.0 && enters < surface) {
            (surface, [0.0; 2])
        } else if leaves > enters && leaves < surface {
            (enters, [leaves, surface])
        } else {
            (enters, [0.0; 2])
        }
    }
}

/// A direction turned through an angle of this cosine, at an azimuth with this cosine and sine.
pub(super) fn turned([x, y, z]: Vector, cos: f64, [cos_phi, sin_phi]: [f64; 2]) -> Vector {
    let sin = (1.0 - cos * cos).sqrt();
    let level = (x * x + y * y).sqrt();
    let [east, north] = if level > 1e-9 {
        [x / level, y / level]
    } else {
        [1.0, 0.0]
    };
    [
        x * cos + sin * (z * east * cos_phi - north * sin_phi),
        y * cos + sin * (z * north * cos_phi + east * sin_phi),
        z * cos - sin * level * cos_phi,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_crosses_as_much_gas_as_small_steps_find() {
        let from = [0.3, 0.1, 0.2];
        for turn in 0..200 {
            let (cos, phi) = (f64::from(turn) / 100.0 - 0.995, 2.4 * f64::from(turn));
            let along = turned([0.6, 0.0, 0.8], cos, [phi.cos(), phi.sin()]);
            let in_gas = |&step: &i32| {
                let at: Vector =
                    std::array::from_fn(|i| from[i] + 1e-3 * f64::from(step) * along[i]);
                dot(at, at) < 1.0 && at[2].abs() < 0.6 * dot(at, at).sqrt()
            };
            let stepped = 1e-3 * (0..2000).filter(in_gas).count() as f64;
            let (first, [start, end]) = Shape::Torus(0.6).stretches(from, along);
            assert!((first + end - start - stepped).abs() < 3e-3, "{along:?}");
        }
    }
}
