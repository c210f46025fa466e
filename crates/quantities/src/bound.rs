//! The signs with which tables mark a limit.

/// The side of a number on which the true value lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    /// `<`, `<=` or `≤`: the number is an upper limit.
    Upper,
    /// `>`, `>=` or `≥`: the number is a lower limit.
    Lower,
}

impl Bound {
    /// The sign that `text` starts with, and the rest of the text.
    ///
    /// ```
    /// use quantities::Bound;
    ///
    /// assert_eq!(Bound::split(" >= 24"), Some((Bound::Lower, "24")));
    /// assert_eq!(Bound::split("≤1e-14"), Some((Bound::Upper, "1e-14")));
    /// assert_eq!(Bound::split("<"), Some((Bound::Upper, "")));
    /// assert_eq!(Bound::split("24"), None);
    /// ```
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let after = |signs: [char; 4]| text.trim().strip_prefix(signs);
        let upper = after(['<', '≤', '⩽', '≲']).map(|rest| (Self::Upper, rest));
        let (bound, rest) = upper.or(after(['>', '≥', '⩾', '≳']).map(|rest| (Self::Lower, rest)))?;
        Some((bound, rest.strip_prefix('=').unwrap_or(rest).trim_start()))
    }
}
