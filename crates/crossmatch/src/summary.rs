//! The counts that describe a match.

use std::fmt;

/// The rows of one catalogue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Counts {
    /// All rows.
    pub rows: u64,
    /// Rows with a usable position and error; the others were skipped.
    pub usable: u64,
    /// Rows in at least one pair.
    pub matched: u64,
}

/// How a match went. Its `Display` is a sentence for users, with every denominator stated.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Summary {
    /// The left catalogue.
    pub left: Counts,
    /// The right catalogue.
    pub right: Counts,
    /// Pairs kept.
    pub pairs: u64,
    /// Left rows with a right row within the tolerance after being moved north or south by five
    /// match radii, and at least 60 arcsec. Exact up to 65,536 rows, from a sample beyond.
    pub chance: u64,
    /// With probabilities: the share of left rows taken to have a counterpart.
    pub counterpart_share: Option<f64>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = |count: u64| Share(count, self.left.rows);
        write!(
            f,
            "{} left rows matched, {} by chance after shifting; {} pairs with {} of {} right rows",
            share(self.left.matched),
            share(self.chance),
            self.pairs,
            self.right.matched,
            self.right.rows,
        )?;
        let [left, right] = [self.left, self.right].map(|side| side.rows - side.usable);
        if left + right > 0 {
            write!(
                f,
                "; skipped {left} left and {right} right rows without a usable position or error"
            )?;
        }
        if let Some(share) = self.counterpart_share {
            write!(
                f,
                "; {:.1} % of left rows taken to have a counterpart",
                100.0 * share
            )?;
        }
        Ok(())
    }
}

/// A count out of a total, written as `47 of 100 (47 %)`.
pub(crate) struct Share(pub u64, pub u64);

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let per_cent = 100.0 * self.0 as f64 / self.1.max(1) as f64;
        // Two figures of whichever is smaller, the share or the rest, so neither rounds to nothing.
        let smaller = per_cent.min(100.0 - per_cent);
        let decimals = if smaller > 0.0 {
            (1.0 - smaller.log10().floor()).max(1.0)
        } else {
            1.0
        };
        let scale = 10f64.powf(decimals);
        write!(
            f,
            "{} of {} ({} %)",
            self.0,
            self.1,
            (per_cent * scale).round() / scale
        )
    }
}
