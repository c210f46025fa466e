//! FITS headers, and binary, ASCII and tile-compressed tables.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if file.starts_with(b"SIMPLE  =") {
        agnometer_fuzz::read_and_write(file);
    }
});
