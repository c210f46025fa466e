//! Files past the stated limits are refused before they cost anything.

use std::io::Write;

use catalog_io::limits;
use flate2::{Compression, write::GzEncoder};

use crate::support::{fits_file, refuse};

#[test]
fn sizes_that_a_header_claims() {
    let cards =
        "XTENSION='BINTABLE';BITPIX=8;NAXIS=2;NAXIS2=1000000000000;PCOUNT=0;GCOUNT=1;TFIELDS=1";
    refuse(
        fits_file(&format!("{cards};NAXIS1=8;TFORM1='D'"), &[0; 8]),
        "announces 8000000000000 bytes",
    );
    refuse(
        fits_file(&format!("{cards};NAXIS1=0;TFORM1='0D'"), &[]),
        "announces 1000000000000 rows",
    );
    let field = r#"<VOTABLE><TABLE><FIELD name="a" datatype="double" arraysize="1000000000000"/>"#;
    refuse(field, "elements in a cell");
}

#[test]
fn a_gzip_bomb() {
    let mut member = GzEncoder::new(Vec::new(), Compression::best());
    member
        .write_all("1,2\n".repeat(1 << 18).as_bytes())
        .unwrap();
    refuse(
        member.finish().unwrap().repeat(4000),
        "inflates more than 250-fold",
    );
}

#[test]
fn columns_lines_and_nesting() {
    refuse(
        format!("{}\n", "a,".repeat(limits::COLUMNS + 1)),
        "limit of 20000 columns",
    );
    refuse(vec![b'a'; limits::LINE_BYTES + 1], "bytes in a line");
    refuse(
        format!("<VOTABLE>{}", "<RESOURCE>".repeat(1000)),
        "levels of nesting",
    );
    refuse(
        format!("# %ECSV 1.0\n# datatype:\n# {}\na\n", "- ".repeat(100_000)),
        "levels of nesting",
    );
}
