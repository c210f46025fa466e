//! FITS files, seen as extensions of known classes.

use std::path::Path;

use catalog_io::{Source, fits::FitsFile};

use super::{keywords::Keywords, name::Name, table::Table};
use crate::Error;

/// A kind of extension.
pub(super) struct Class {
    pub(super) names: &'static [&'static str],
    /// The `HDUCLASn` keyword that marks one of any other name, by holding one of the names.
    pub(super) mark: Option<&'static str>,
    /// What a file that needs one is taken for.
    pub(super) of: &'static str,
}

pub(super) struct File<'a> {
    /// The whole name, for messages.
    pub(super) path: &'a Path,
    pub(super) name: Name<'a>,
    fits: FitsFile,
}

impl<'a> File<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self, Error> {
        let name = Name::new(path);
        let fits = FitsFile::open(&Source::Path(name.file.to_owned()))?;
        Ok(Self { path, name, fits })
    }

    pub(super) fn invalid(&self, problem: impl ToString) -> Error {
        Error::invalid(self.path, problem)
    }

    pub(super) fn keywords(&self, index: usize) -> Keywords<'_> {
        let headers = [index, 0].map(|index| self.fits.hdus()[index].header());
        let path = self.path;
        Keywords { path, headers }
    }

    /// The tables of a class: those with its names, or else those with its mark.
    fn all(&self, class: &Class) -> Vec<usize> {
        let by = |key: &str| {
            let is_named = |text: &str| class.names.iter().any(|n| text.eq_ignore_ascii_case(n));
            let hdus = self.fits.hdus().iter().enumerate();
            let found = hdus
                .filter(|(_, hdu)| hdu.is_table() && hdu.header().text(key).is_some_and(is_named));
            found.map(|(index, _)| index).collect::<Vec<_>>()
        };
        let named = by("EXTNAME");
        class.mark.filter(|_| named.is_empty()).map_or(named, by)
    }

    pub(super) fn has(&self, class: &Class) -> bool {
        !self.all(class).is_empty()
    }

    fn required(&self, class: &Class) -> Result<Vec<usize>, Error> {
        let (kind, name) = (class.of, class.names[0]);
        let found = Some(self.all(class)).filter(|found| !found.is_empty());
        found.ok_or_else(|| self.invalid(format!("this is not {kind}: it has no {name} extension")))
    }

    /// The tables of a class that the file's name allows: at least one.
    pub(super) fn extensions(&self, class: &Class) -> Result<Vec<usize>, Error> {
        let all = self.required(class)?;
        let mut allowed = all.clone();
        allowed.retain(|&index| self.name.allows(index, &self.fits.hdus()[index]));
        if allowed.is_empty() {
            let (name, choices) = (class.names[0], choices(&all));
            let problem = format!("the brackets name no {name} extension; use {choices}");
            return Err(self.invalid(problem));
        }
        Ok(allowed)
    }

    pub(super) fn several(&self, indices: &[usize]) -> Error {
        let (count, name) = (indices.len(), self.fits.hdus()[indices[0]].name());
        let advice = format!("add {} to the file's name to choose one", choices(indices));
        self.invalid(format!("it has {count} {name} extensions; {advice}"))
    }

    pub(super) fn one_of(&self, indices: &[usize]) -> Result<Table<'_>, Error> {
        match indices {
            &[index] => self.table(index),
            _ => Err(self.several(indices)),
        }
    }

    /// The one table of a class that the file's name has no say in.
    pub(super) fn only(&self, class: &Class) -> Result<Table<'_>, Error> {
        match self.required(class)?[..] {
            [index] => self.table(index),
            _ => Err(self.invalid(format!("it has several {} extensions", class.names[0]))),
        }
    }

    pub(super) fn refuse_row(&self) -> Result<(), Error> {
        match self.name.row {
            None | Some(1) => Ok(()),
            Some(_) => Err(self.invalid("only spectra and areas have a {row} to choose")),
        }
    }

    pub(super) fn table(&self, index: usize) -> Result<Table<'_>, Error> {
        let name = self.fits.hdus()[index].name();
        Table::read(
            self.fits.table(index)?,
            self.name,
            name,
            self.keywords(index),
        )
    }
}

fn choices(indices: &[usize]) -> String {
    let each = indices.iter().map(|index| format!("[{index}]"));
    each.collect::<Vec<_>>().join(" or ")
}
