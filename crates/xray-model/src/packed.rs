//! Tables of numbers that are part of the program.

/// Little-endian `f32` values embedded in the program and read in place.
#[derive(Clone, Copy)]
pub(crate) struct Packed(pub(crate) &'static [u8]);

impl Packed {
    pub(crate) fn len(self) -> usize {
        self.0.len() / 4
    }

    pub(crate) fn get(self, index: usize) -> f64 {
        f64::from(f32::from_le_bytes(self.0.as_chunks().0[index]))
    }
}
