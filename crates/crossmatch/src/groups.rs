//! Groups of rows that are linked through pairs.

use std::fmt;

use rayon::prelude::*;

use crate::summary::Share;
use crate::{Counts, Error, Find, Pair, Params, Positions, crossmatch};

/// The group that a row or pair belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Group {
    /// Counted from 1, in order of first member.
    pub id: u64,
    /// Number of members; 1 for one that stands alone.
    pub size: u64,
}

/// A catalogue matched with itself.
#[derive(Debug, Clone, PartialEq)]
pub struct SelfMatch {
    /// Every pair of different rows once, with `left < right`.
    pub pairs: Vec<Pair>,
    /// For each row, its friends-of-friends group. A skipped row stands alone.
    pub groups: Vec<Group>,
    /// For each row, the distance to its nearest partner in arcsec; NaN without one.
    pub nearest_arcsec: Vec<f64>,
    /// Rows in all, usable, and with a partner.
    pub counts: Counts,
    /// Rows that have a partner after being shifted.
    pub chance: u64,
}

/// Finds the rows of one catalogue that lie within the tolerance of each other.
///
/// Of `params`, only the radius and `sigmas` apply.
pub fn self_match(positions: Positions, params: &Params) -> Result<SelfMatch, Error> {
    let params = Params {
        find: Find::All,
        probability: None,
        ..*params
    };
    let matches = crossmatch(positions, positions, &params)?;
    let mut pairs = matches.pairs;
    pairs.retain(|pair| pair.left < pair.right);
    let mut nearest_arcsec = vec![f64::NAN; positions.len()];
    for pair in &pairs {
        for row in [pair.left, pair.right] {
            let nearest = &mut nearest_arcsec[row as usize];
            *nearest = nearest.min(pair.separation_arcsec);
        }
    }
    let links = pairs
        .iter()
        .map(|pair| (pair.left as usize, pair.right as usize));
    let groups = connected(positions.len(), links);
    let matched = groups.iter().filter(|group| group.size > 1).count() as u64;
    let counts = Counts {
        matched,
        ..matches.summary.left
    };
    Ok(SelfMatch {
        pairs,
        groups,
        nearest_arcsec,
        counts,
        chance: matches.summary.chance,
    })
}

impl fmt::Display for SelfMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts {
            rows,
            usable,
            matched,
        } = self.counts;
        let all_groups = self.groups.iter().map(|group| group.id).max().unwrap_or(0);
        write!(
            f,
            "{} rows have a neighbour, {} by chance after shifting; they form {} groups",
            Share(matched, rows),
            Share(self.chance, rows),
            all_groups - (rows - matched),
        )?;
        if usable < rows {
            write!(
                f,
                "; skipped {} rows without a usable position or error",
                rows - usable
            )?;
        }
        Ok(())
    }
}

/// For each of `pairs`, which are in left-row order, the group of pairs that it shares rows with.
pub fn pair_groups(pairs: &[Pair]) -> Vec<Group> {
    let mut by_right: Vec<(u64, usize)> = pairs.iter().map(|p| p.right).zip(0..).collect();
    by_right.par_sort_unstable();
    let same_right = by_right
        .windows(2)
        .filter(|w| w[0].0 == w[1].0)
        .map(|w| (w[0].1, w[1].1));
    let same_left = (1..pairs.len()).filter(|&i| pairs[i - 1].left == pairs[i].left);
    connected(pairs.len(), same_right.chain(same_left.map(|i| (i - 1, i))))
}

/// The group of each of `members` rows, where `links` join rows by index and chains of links do too.
///
/// # Panics
///
/// If a link names a row that is not below `members`.
pub fn connected(members: usize, links: impl Iterator<Item = (usize, usize)>) -> Vec<Group> {
    fn root(parents: &mut [usize], mut node: usize) -> usize {
        while parents[node] != node {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        node
    }
    let mut parents: Vec<usize> = (0..members).collect();
    for (a, b) in links {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b)] = a.min(b);
    }
    // A parent comes before its children, so one pass replaces each parent by its group's number.
    let mut sizes: Vec<u64> = Vec::new();
    for node in 0..members {
        parents[node] = if parents[node] == node {
            sizes.push(0);
            sizes.len() - 1
        } else {
            parents[parents[node]]
        };
        sizes[parents[node]] += 1;
    }
    parents
        .into_iter()
        .map(|group| Group {
            id: group as u64 + 1,
            size: sizes[group],
        })
        .collect()
}
