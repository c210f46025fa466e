//! Sizes past which a file is refused. All lie far above those of real catalogues.

use std::io;

use crate::error::invalid;

/// Columns in a table.
pub const COLUMNS: usize = 20_000;
/// Tables, or FITS HDUs, in a file.
pub const TABLES: usize = 10_000;
/// Bytes in a line of text, or in one piece of XML markup or text.
pub const LINE_BYTES: usize = 16 << 20;
/// Bytes in a row of a binary table, variable-length cells included.
pub const ROW_BYTES: usize = 256 << 20;
/// Bytes of header in a file.
pub const HEADER_BYTES: usize = 32 << 20;
/// Levels of nesting in XML, YAML and folders.
pub const NESTING: usize = 64;
/// How many times its size a file may grow to as it is unpacked, once past [`FREE_BYTES`].
pub const GROWTH: u64 = 250;
/// Bytes that any file may unpack to.
pub const FREE_BYTES: u64 = 128 << 20;
/// Bytes that the parts of a workbook may unpack to.
pub const WORKBOOK_BYTES: usize = 256 << 20;
/// Bytes in a tile of a compressed FITS table, unpacked.
pub const TILE_BYTES: usize = 128 << 20;
/// Bytes of JSON or LaTeX, which are held in memory while they are parsed.
pub const DOCUMENT_BYTES: usize = 256 << 20;
/// Cells in a LaTeX table.
pub const LATEX_CELLS: usize = 2_000_000;

/// Refuses `packed` bytes that unpack to far more than a table's would.
pub(crate) fn check_growth(unpacked: u64, packed: u64) -> io::Result<()> {
    if unpacked > FREE_BYTES.max(packed.saturating_mul(GROWTH)) {
        return Err(invalid!(
            "it inflates more than {GROWTH}-fold, which is the limit; \
             if it really is a table, unpack it first"
        ));
    }
    Ok(())
}

/// Refuses `amount` of `what` if it is above `limit`.
pub(crate) fn check(amount: usize, limit: usize, what: &str) -> io::Result<()> {
    if amount > limit {
        return Err(invalid!("it exceeds the limit of {limit} {what}"));
    }
    Ok(())
}

/// Refuses fixed-width columns that would read each of a row's `row_bytes` many times.
pub(crate) fn check_overlap(
    widths: impl Iterator<Item = usize>,
    row_bytes: usize,
) -> io::Result<()> {
    if widths.sum::<usize>() > 4 * row_bytes {
        return Err(invalid!("the columns overlap many times over"));
    }
    Ok(())
}
