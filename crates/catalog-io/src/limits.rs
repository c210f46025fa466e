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
/// How many times its compressed size a gzip stream may grow to, once past [`GZIP_FREE_BYTES`].
pub const GZIP_RATIO: u64 = 250;
/// Bytes that any gzip stream may inflate to.
pub const GZIP_FREE_BYTES: u64 = 128 << 20;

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
