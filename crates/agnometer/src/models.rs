//! Model files that a step reads.

use std::{fmt::Display, fs::File, io::Read, path::Path};

use model_file::Header;

use crate::{Error, Result};

/// No model comes near this; a larger file is a catalogue given by mistake.
const MAX_BYTES: u64 = 1 << 30;

/// Reads the file at `path` with a model's `from_bytes`.
pub(crate) fn load<M, E: Display>(path: &Path, from_bytes: fn(&[u8]) -> Result<M, E>) -> Result<M> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| {
        let too_large = file.metadata()?.len() > MAX_BYTES;
        file.take(if too_large { 0 } else { MAX_BYTES })
            .read_to_end(&mut bytes)
    });
    read.map_err(|cause| Error::file(path, cause))?;
    from_bytes(&bytes).map_err(|cause| Error::data(path.display(), cause))
}

/// One line that identifies a model, for summaries and the headers of tables.
pub(crate) fn describe(path: Option<&Path>, header: &Header) -> String {
    let name = path
        .and_then(Path::file_name)
        .map_or("built in".into(), |name| name.to_string_lossy());
    let training = &header.training;
    let line = format!(
        "{name}, trained on {} ({} rows, checksum {:.12})",
        training.description, training.rows, training.sha256
    );
    line.replace(char::is_control, " ")
}
