//! File names, which may choose an extension and a row: `name.pha[2]{3}`.

use std::path::{Path, PathBuf};

use catalog_io::fits::Hdu;

#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) file: &'a Path,
    pub(super) extension: Option<&'a str>,
    pub(super) row: Option<usize>,
}

impl<'a> Name<'a> {
    /// A file that exists under the whole name is taken as it stands.
    pub(super) fn new(path: &'a Path) -> Self {
        let mut name = Self {
            file: path,
            extension: None,
            row: None,
        };
        let split = |file: &'a Path, open, close| {
            let text = file.to_str().filter(|_| !file.exists())?;
            let (file, inside) = text.strip_suffix(close)?.rsplit_once(open)?;
            Some((Path::new(file), inside.trim()))
        };
        if let Some((file, row)) = split(name.file, '{', '}')
            && let Ok(row) = row.parse()
        {
            (name.file, name.row) = (file, Some(row));
        }
        if let Some((file, extension)) = split(name.file, '[', ']') {
            (name.file, name.extension) = (file, Some(extension));
        }
        name
    }

    /// Whether the name allows this HDU: by its number from 0, its name, or `name,version`.
    pub(super) fn allows(&self, index: usize, hdu: &Hdu) -> bool {
        self.extension.is_none_or(|wanted| {
            let version = hdu.header().integer("EXTVER").unwrap_or(1);
            let names = [
                index.to_string(),
                hdu.name().to_owned(),
                format!("{},{version}", hdu.name()),
                hdu.header().text("HDUNAME").unwrap_or_default().to_owned(),
            ];
            let wanted = wanted.replace(", ", ",");
            names.iter().any(|name| name.eq_ignore_ascii_case(&wanted))
        })
    }
}

/// The file that a header names, from the folder of the file `beside`.
///
/// Archives move, compress and unpack their files without touching the headers that name them.
pub(super) fn find(written: &str, beside: &Path) -> PathBuf {
    let folder = beside.parent().unwrap_or(Path::new(""));
    let file = Name::new(Path::new(written)).file.to_string_lossy();
    let choice = &written[file.len()..];
    let bare = file.rsplit(['/', '\\']).next().unwrap_or(&file);
    let packings = |file: &str| {
        let other = file.strip_suffix(".gz").map(str::to_owned);
        [file.to_owned(), other.unwrap_or(format!("{file}.gz"))]
    };
    let mut candidates = [&file, bare].into_iter().flat_map(packings);
    let found = candidates.find(|file| folder.join(file).is_file());
    folder.join(found.map_or(written.to_owned(), |file| file + choice))
}
