//! LaTeX tables.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if file.starts_with(b"\\") {
        agnometer_fuzz::read_and_write(file);
    }
});
