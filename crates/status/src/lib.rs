#![doc = include_str!("../README.md")]

mod flags;
pub mod words;

pub use flags::Flags;

/// One estimator's statuses, ordered by gravity. [`statuses!`] implements this.
pub trait Status: Copy + Ord + std::fmt::Debug + Send + Sync + 'static {
    /// Every status, from `Ok` to the gravest.
    const ALL: &'static [Self];

    /// Its index in [`Self::ALL`], which is below 32.
    fn rank(self) -> u32;

    /// Its word in a table.
    fn name(self) -> &'static str;

    /// One line that says what it means.
    fn explanation(self) -> &'static str;

    /// Whether it leaves the row a value. [`Flags::has_value`] asks this of all a row's doubts.
    fn has_value(self) -> bool;
}

/// Declares an enum of [`words`], from `Ok` to the gravest, and implements [`Status`] for it.
///
/// The crate's front page has an example. A word from outside the vocabulary does not compile:
///
/// ```compile_fail,E0425
/// status::statuses! {
///     enum Status {
///         Ok: value "nothing is in doubt",
///         NoNhGal: value "the Galactic column is unknown",
///     }
/// }
/// ```
#[macro_export]
macro_rules! statuses {
    (@has value) => { true };
    (@has no_value) => { false };
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$more:meta])* $word:ident: $value:ident $explanation:literal,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $(#[doc = $explanation] #[doc = ""] $(#[$more])* $word,)+
        }

        const _: () = assert!($name::Ok as u32 == 0 && $name::ALL.len() <= 32);

        impl $name {
            /// Every status, from `Ok` to the gravest.
            $visibility const ALL: &'static [Self] = &[$(Self::$word),+];

            /// Its word in a table.
            $visibility fn name(self) -> &'static str {
                match self {
                    $(Self::$word => $crate::words::$word,)+
                }
            }

            /// One line that says what it means.
            $visibility fn explanation(self) -> &'static str {
                match self {
                    $(Self::$word => $explanation,)+
                }
            }

            /// Whether it leaves the row a value.
            #[inline]
            $visibility fn has_value(self) -> bool {
                match self {
                    $(Self::$word => $crate::statuses!(@has $value),)+
                }
            }
        }

        impl $crate::Status for $name {
            const ALL: &'static [Self] = Self::ALL;

            #[inline]
            fn rank(self) -> u32 {
                self as u32
            }

            fn name(self) -> &'static str {
                self.name()
            }

            fn explanation(self) -> &'static str {
                self.explanation()
            }

            #[inline]
            fn has_value(self) -> bool {
                self.has_value()
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                formatter.pad(self.name())
            }
        }
    };
}
