//! Conditioning one normal distribution on several rows at once, one in each lane of a vector.
//!
//! Each measurement adds to the precision of the features, so the cost is linear in their number.
//! A group's shared error is one more unknown, of unit variance, and is integrated out first.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

use super::factor::Factor;
use super::normal::Normal;
use super::part::{Part, SharedError};
use super::{Measurement, ROWS_AT_ONCE};

type Lanes = [f64; ROWS_AT_ONCE];

const ZERO: Lanes = [0.0; ROWS_AT_ONCE];

/// One row's part, and the measurements that it is to be conditioned on.
pub(super) type Row<'r, 'a, const N: usize> = (&'r mut Part<'a, N>, &'r [Measurement]);

/// What the measurements add to the normal equations, in which residuals are from the mean.
#[repr(align(64))]
struct Equations<const N: usize> {
    diagonal: [Lanes; N],
    /// The precision of each feature with the next.
    beside: [Lanes; N],
    evidence: [Lanes; N],
    chi_square: Lanes,
    groups: Vec<Group<N>>,
}

/// The terms of one shared error.
#[derive(Clone)]
struct Group<const N: usize> {
    /// Its precision with each feature.
    coupling: [Lanes; N],
    precision: Lanes,
    evidence: Lanes,
}

/// Conditions up to [`ROWS_AT_ONCE`] parts, which are all of `normal`.
pub(super) fn condition<const N: usize>(normal: &Normal<N>, rows: &mut [Row<'_, '_, N>]) {
    let mut equations = Equations {
        diagonal: [ZERO; N],
        beside: [ZERO; N],
        evidence: [ZERO; N],
        chi_square: ZERO,
        groups: Vec::with_capacity(8),
    };
    dispatch!(Level::new(), simd => {
        for (lane, (_, measurements)) in rows.iter().enumerate().take(ROWS_AT_ONCE) {
            equations.add(lane, measurements, normal);
        }
        equations.solve(simd, normal, rows);
    });
}

impl<const N: usize> Equations<N> {
    #[inline(always)]
    fn add(&mut self, lane: usize, measurements: &[Measurement], normal: &Normal<N>) {
        let groups = measurements.iter().map(|m| m.group + 1).max().unwrap_or(0);
        if groups > self.groups.len() {
            let unmeasured = Group {
                coupling: [ZERO; N],
                precision: [1.0; ROWS_AT_ONCE],
                evidence: ZERO,
            };
            self.groups.resize(groups, unmeasured);
        }
        let (groups, mut chi_square) = (&mut self.groups[..], 0.0);
        for m in measurements {
            let (weight, residual) = (normal.weight_of(m), m.value - m.read(&normal.mean));
            let group = &mut groups[m.group];
            let [(here, near), (next, far)] = m.shares(N);
            let (near_weight, far_weight) = (weight * near, weight * far);
            self.diagonal[here][lane] += near_weight * near;
            self.diagonal[next][lane] += far_weight * far;
            self.beside[here][lane] += near_weight * far;
            self.evidence[here][lane] += near_weight * residual;
            self.evidence[next][lane] += far_weight * residual;
            group.coupling[here][lane] += near_weight * m.shared_error;
            group.coupling[next][lane] += far_weight * m.shared_error;
            group.precision[lane] += weight * (m.shared_error * m.shared_error);
            group.evidence[lane] += weight * (m.shared_error * residual);
            chi_square += weight * (residual * residual);
        }
        self.chi_square[lane] = chi_square;
    }

    #[inline(always)]
    fn solve<S: Simd>(&self, simd: S, normal: &Normal<N>, rows: &mut [Row<'_, '_, N>]) {
        macro_rules! load {
            ($lanes:expr) => {
                f64x8::load_array(simd, $lanes)
            };
        }
        let one = f64x8::splat(simd, 1.0);
        let (mut factor, mut shift) = (Factor([[one; N]; N]), [one; N]);
        let mut chi_square = load!(self.chi_square);
        for (i, row) in factor.0.iter_mut().enumerate() {
            for (cell, &prior) in row.iter_mut().zip(&normal.precision[i][..=i]) {
                *cell = f64x8::splat(simd, prior);
            }
            row[i] += load!(self.diagonal[i]);
            if i > 0 {
                row[i - 1] += load!(self.beside[i - 1]);
            }
            shift[i] = load!(self.evidence[i]);
        }
        for group in &self.groups {
            let (variance, evidence) = (one / load!(group.precision), load!(group.evidence));
            chi_square -= variance * evidence * evidence;
            for (i, row) in factor.0.iter_mut().enumerate() {
                let scaled = variance * load!(group.coupling[i]);
                // A group reaches only a few features.
                if scaled.simd_eq(0.0).all_true() {
                    continue;
                }
                shift[i] -= scaled * evidence;
                for (cell, &coupling) in row.iter_mut().zip(&group.coupling[..=i]) {
                    *cell -= scaled * load!(coupling);
                }
            }
        }
        factor.factorise(one);
        chi_square -= factor.quadratic_form(&mut shift);
        factor.finish_solving(&mut shift);

        for (lane, (part, _)) in rows.iter_mut().enumerate().take(ROWS_AT_ONCE) {
            part.chi_square = chi_square[lane].max(0.0);
            part.shared.clear();
            part.shared.reserve(self.groups.len());
            for (i, shift) in shift.iter().enumerate() {
                part.mean[i] = normal.mean[i] + shift[lane];
            }
        }
        for (i, row) in factor.0.iter().enumerate() {
            let (tiles, rest) = row.as_chunks();
            for (tile, cells) in tiles.iter().enumerate().take(i / ROWS_AT_ONCE + 1) {
                let lanes = transposed(*cells);
                for (lane, lanes) in lanes.iter().enumerate() {
                    if let Some((part, _)) = rows.get_mut(lane) {
                        lanes.store_array(&mut part.factor.0[i].as_chunks_mut().0[tile]);
                    }
                }
            }
            for (j, cell) in (N - rest.len()..=i).zip(rest) {
                for ((part, _), value) in rows.iter_mut().zip(cell.to_array()) {
                    part.factor.0[i][j] = value;
                }
            }
        }
        for group in &self.groups {
            let mut unexplained = load!(group.evidence);
            for (&shift, &coupling) in shift.iter().zip(&group.coupling) {
                unexplained -= shift * load!(coupling);
            }
            let expected = (unexplained / load!(group.precision)).to_array();
            for (((part, _), expected), precision) in
                rows.iter_mut().zip(expected).zip(group.precision)
            {
                part.shared.push(SharedError {
                    expected,
                    precision,
                });
            }
        }
    }
}

/// For each lane, a vector of what the given ones hold in it.
#[inline(always)]
fn transposed<S: Simd>(mut tile: [f64x8<S>; ROWS_AT_ONCE]) -> [f64x8<S>; ROWS_AT_ONCE] {
    for _ in 0..3 {
        let before = tile;
        for i in 0..4 {
            (tile[2 * i], tile[2 * i + 1]) = before[i].interleave(before[i + 4]);
        }
    }
    tile
}
