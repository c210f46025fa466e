//! JSON records.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if matches!(file, [b'[' | b'{', ..]) {
        agnometer_fuzz::read_and_write(file);
    }
});
