//! Delimited text, ECSV, IPAC, fixed-width tables and VOTable.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| agnometer_fuzz::read_and_write(file));
