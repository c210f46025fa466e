//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result, limits};

/// A buffered output file that takes its name only on [`commit`](Self::commit).
///
/// Until then any old file is untouched. On Linux the data has no name at all, so even a killed
/// process leaves nothing behind; elsewhere it is in a hidden `.agnometer-*.partial` file. A
/// symbolic link is followed, a replaced file's permissions are kept, and a device or named pipe
/// is written to directly.
#[derive(Debug)]
pub struct AtomicFile {
    file: BufWriter<File>,
    path: PathBuf,
    target: PathBuf,
    overwrite: bool,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    #[cfg(target_os = "linux")]
    Unnamed,
    Hidden(TempPath),
    Device,
}

impl AtomicFile {
    /// Starts a file at `path`. An existing one is an error unless `overwrite` is set.
    pub fn create(path: impl AsRef<Path>, overwrite: bool) -> Result<Self> {
        let path = path.as_ref();
        Self::start(path, overwrite).map_err(|cause| Error::writing(path.display(), cause))
    }

    /// Gives the finished file its name.
    pub fn commit(self) -> Result<()> {
        let name = self.path.display().to_string();
        self.publish().map_err(|cause| Error::writing(name, cause))
    }

    pub(crate) fn start(path: &Path, overwrite: bool) -> io::Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| end_of_links(path));
        let (file, stage) = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(old) if !old.is_file() => (File::options().write(true).open(path)?, Stage::Device),
            Ok(_) if !overwrite => return Err(io::ErrorKind::AlreadyExists.into()),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is write-protected"));
            }
            Ok(old) => {
                let (file, stage) = stage_in(folder_of(&target))?;
                // Some file systems have no permissions to set.
                let _ = file.set_permissions(old.permissions());
                (file, stage)
            }
            Err(cause) if path.is_symlink() && cause.kind() != io::ErrorKind::NotFound => {
                return Err(cause);
            }
            Err(_) => stage_in(folder_of(&target))?,
        };
        let file = BufWriter::with_capacity(64 << 10, file);
        Ok(Self {
            file,
            path: path.into(),
            target,
            overwrite,
            stage,
        })
    }

    pub(crate) fn publish(self) -> io::Result<()> {
        let file = self.file.into_inner().map_err(|error| error.into_error())?;
        let replacing = self.overwrite && self.target.is_file();
        if replacing {
            // The old content may be the only copy: keep it until the new one is on the disk.
            file.sync_data()?;
        }
        let hidden = match self.stage {
            Stage::Device => return Ok(()),
            Stage::Hidden(hidden) => hidden,
            #[cfg(target_os = "linux")]
            Stage::Unnamed if !replacing => return unnamed::link(&file, &self.target),
            #[cfg(target_os = "linux")]
            Stage::Unnamed => hidden_name()
                .make_in(folder_of(&self.target), |name| unnamed::link(&file, name))?
                .into_temp_path(),
        };
        drop(file);
        let renamed = match self.overwrite {
            true => hidden.persist(&self.target),
            false => hidden.persist_noclobber(&self.target),
        };
        renamed.map_err(|failure| failure.error)
    }

    /// Whether what was written can be read back and changed.
    pub(crate) fn is_seekable(&self) -> bool {
        !matches!(self.stage, Stage::Device)
    }

    /// Replaces bytes that were written, from `offset` on.
    pub(crate) fn correct(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }

    /// An empty file for the same name.
    pub(crate) fn another(&self) -> io::Result<Self> {
        Self::start(&self.path, self.overwrite)
    }

    /// What was written, as a file without a name.
    pub(crate) fn into_file(self) -> io::Result<File> {
        Ok(self.file.into_inner()?)
    }

    /// The folder that the file will appear in.
    pub(crate) fn folder(&self) -> &Path {
        folder_of(&self.target)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Where a file that does not exist yet will be: at `path`, or where symbolic links lead from it.
fn end_of_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), next);
    chain.take(limits::NESTING).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    (path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty()))
    .unwrap_or(Path::new("."))
}

fn hidden_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".agnometer-").suffix(".partial");
    builder
}

fn stage_in(folder: &Path) -> io::Result<(File, Stage)> {
    if !folder.is_dir() {
        return Err(io::Error::other(format!(
            "there is no folder {}",
            folder.display()
        )));
    }
    #[cfg(target_os = "linux")]
    if let Some(file) = unnamed::create(folder) {
        return Ok((file, Stage::Unnamed));
    }
    let create = |name: &Path| {
        File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(name)
    };
    let (file, name) = hidden_name().make_in(folder, create)?.into_parts();
    Ok((file, Stage::Hidden(name)))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// A file without a name, if this file system has them and it can be named later.
    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        handle(&file).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(
            CWD,
            handle(file),
            CWD,
            name,
            AtFlags::SYMLINK_FOLLOW,
        )?)
    }

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_to_a_file_that_is_not_there_yet_is_followed() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        for (link, target) in [
            ("a", "b"),
            ("b", "new"),
            ("astray", "gone/new"),
            ("loop", "loop"),
        ] {
            symlink(target, at(link)).unwrap();
        }
        let mut file = AtomicFile::create(at("a"), false).unwrap();
        file.write_all(b"rows").unwrap();
        file.commit().unwrap();
        assert_eq!(fs::read(at("new")).unwrap(), b"rows");
        assert!(at("a").is_symlink() && at("b").is_symlink());

        let refusal = |name| AtomicFile::create(at(name), true).unwrap_err().to_string();
        assert!(refusal("astray").contains("there is no folder"));
        assert!(refusal("loop").contains("symbolic links"));
    }
}
