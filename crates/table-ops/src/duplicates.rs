//! One row from each set of duplicates.

use arrow_array::ArrayRef;

use crate::{KeyRules, keys::ByKey};

/// Finds, among the rows that share a key, the one with the highest score.
///
/// A missing score loses to any other, and ties go to the first row. A row without a key is
/// nobody's duplicate, and is kept.
pub struct BestRows {
    rules: KeyRules,
    /// The best row so far, and its score.
    best: ByKey<Option<(usize, f64)>>,
    kept: Vec<bool>,
}

impl BestRows {
    /// Starts with no rows.
    pub fn new(rules: KeyRules) -> Self {
        Self {
            rules,
            best: ByKey::new(),
            kept: Vec::new(),
        }
    }

    /// Takes the key columns and the scores of the next rows.
    pub fn push(&mut self, keys: &[ArrayRef], scores: &[f64]) {
        let mut buffer = String::new();
        for (offset, &score) in scores.iter().enumerate() {
            let row = self.kept.len();
            self.kept.push(true);
            let Some(key) = self.rules.key(keys, offset, &mut buffer) else {
                continue;
            };
            match self.best.get_or_default(key) {
                first @ None => *first = Some((row, score)),
                Some(best) if score > best.1 || (best.1.is_nan() && !score.is_nan()) => {
                    self.kept[best.0] = false;
                    *best = (row, score);
                }
                Some(_) => self.kept[row] = false,
            }
        }
    }

    /// For each row, whether it is kept.
    pub fn finish(self) -> Vec<bool> {
        self.kept
    }
}
