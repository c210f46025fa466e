#![doc = include_str!("../README.md")]

mod agn;
mod agn_results;
mod claim;
mod column;
mod error;
mod fields;
mod galactic;
mod layout;
mod mapped;
mod mapping;
mod marks;
mod photometry;
mod positions;
mod preset;
mod quasars;
mod results;
mod rule;
mod scale;
mod spelling;
mod stated;
mod two_kev;
mod view;
mod vocabulary;

pub use agn::{AgnColumns, Agns, Instruments};
pub use agn_results::{Comparison, Obscuration, obscuration_columns};
pub use column::{Column, Values};
pub use error::{Error, Result};
pub use galactic::{Foreground, ForegroundChoice};
pub use layout::Layout;
pub use mapping::Mapping;
pub use photometry::BandColumn;
pub use positions::Positions;
pub use preset::{AssumedSpectrum, Preset};
pub use quasars::{QuasarColumns, Quasars, luminosity_columns};
pub use results::ResultColumns;
pub use spelling::{name_key, nearest, suggest};
pub use stated::units_that_matter;
pub use two_kev::{TwoKev, TwoKevColumns, TwoKevSettings};
pub use view::View;
pub use vocabulary::{Kind, System};

/// How many columns of `rows` rows are worth handing to another thread.
fn columns_per_task(rows: usize) -> usize {
    (4096 / rows.max(1)).max(1)
}
