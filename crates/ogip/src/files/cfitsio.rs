//! FITS files built by cfitsio.
//!
//! It builds them in memory and never sees a path, which it would take for a command. fitsio's
//! safe interface has neither such files nor variable-length columns.
#![allow(unsafe_code)]

use std::{
    ffi::{CString, c_int, c_void},
    io::Write,
    path::Path,
    ptr::{null, null_mut},
};

use catalog_io::AtomicFile;
use fitsio::{errors::check_status, sys};

use crate::Error;

unsafe extern "C" {
    fn realloc(memory: *mut c_void, bytes: usize) -> *mut c_void;
    fn free(memory: *mut c_void);
}

/// An open file. Once a call has set the status, cfitsio skips all later ones.
pub(super) struct Fits {
    file: *mut sys::fitsfile,
    status: c_int,
    columns: c_int,
}

/// Text for a header, where all but printable ASCII is spelled as `catalog_io` reads it back.
fn ascii(text: &str) -> CString {
    let spell = |letter: char| match letter {
        ' '..='~' => letter.to_string(),
        _ => letter.escape_unicode().to_string(),
    };
    CString::new(text.chars().map(spell).collect::<String>()).unwrap_or_default()
}

/// Calls cfitsio with the file, these arguments and the status.
macro_rules! call {
    ($fits:ident.$function:ident($($argument:expr),*)) => {{
        // SAFETY: the file is open. Each text ends in NUL, each array has the length passed with
        // it, and both outlive the call, which only reads them.
        unsafe { sys::$function($fits.file, $($argument,)* &mut $fits.status) };
        $fits
    }};
}

impl Fits {
    /// Writes what `fill` adds to an empty primary header. It replaces any old file, once whole.
    pub(super) fn write(path: &Path, fill: impl FnOnce(&mut Self)) -> Result<(), Error> {
        let check = |status| check_status(status).map_err(|cause| Error::invalid(path, cause));
        let mut output = AtomicFile::create(path, true)?;
        let (mut file, mut memory, mut size, mut status) = (null_mut(), null_mut(), 0, 0);
        let (start, length) = (&raw mut memory, &raw mut size);
        // SAFETY: cfitsio updates `memory` and `size` until the file is closed below.
        unsafe { sys::ffimem(&mut file, start, length, 0, Some(realloc), &mut status) };
        check(status)?;
        let fits = &mut Self {
            file,
            status,
            columns: 0,
        };
        fill(call!(fits.ffcrim(8, 0, null_mut())));
        let written = check(call!(fits.ffclos()).status).and_then(|()| {
            // SAFETY: the memory grew by whole blocks as cfitsio wrote them, and is now ours.
            let bytes = unsafe { std::slice::from_raw_parts(memory.cast::<u8>(), size) };
            output
                .write_all(bytes)
                .map_err(|cause| Error::invalid(path, cause))
        });
        // SAFETY: it came from `realloc`, and is not used again.
        unsafe { free(memory) };
        written?;
        Ok(output.commit()?)
    }

    /// Starts a binary table, which takes the keywords and columns that follow.
    pub(super) fn table(&mut self, name: &str) -> &mut Self {
        self.columns = 0;
        let (kind, none) = (sys::BINARY_TBL as c_int, null_mut());
        call!(self.ffcrtb(kind, 0, 0, none, none, none, ascii(name).as_ptr()))
    }

    pub(super) fn text(&mut self, key: &str, value: &str) -> &mut Self {
        call!(self.ffpkls(ascii(key).as_ptr(), ascii(value).as_ptr(), c"".as_ptr()))
    }

    pub(super) fn number(&mut self, key: &str, value: f64) -> &mut Self {
        call!(self.ffpkyd(ascii(key).as_ptr(), value, 16, null()))
    }

    pub(super) fn integer(&mut self, key: &str, value: i64) -> &mut Self {
        call!(self.ffpkyj(ascii(key).as_ptr(), value, null()))
    }

    pub(super) fn flag(&mut self, key: &str, value: bool) -> &mut Self {
        call!(self.ffpkyl(ascii(key).as_ptr(), value.into(), null()))
    }

    /// Adds a column of a `TFORM` such as `J` or `PE`, to be filled by the calls that follow.
    pub(super) fn column(&mut self, name: &str, form: &str, unit: &str) -> &mut Self {
        self.columns += 1;
        let (name, form) = (ascii(name), ascii(form));
        let [name, form] = [&name, &form].map(|text| text.as_ptr().cast_mut());
        let key = format!("TUNIT{}", self.columns);
        call!(self.fficol(self.columns, name, form)).text(&key, unit)
    }

    /// Fills the column from a row on, or that one cell if its length is variable.
    pub(super) fn cell(&mut self, row: usize, values: impl Iterator<Item = f64>) -> &mut Self {
        let mut values: Vec<f64> = values.collect();
        let (row, count) = (row as i64 + 1, values.len() as i64);
        call!(self.ffpcld(self.columns, row, 1, count, values.as_mut_ptr()))
    }

    /// Adds a column of fixed width, with its values end to end.
    pub(super) fn values(
        &mut self,
        [name, form, unit]: [&str; 3],
        values: impl IntoIterator<Item = impl Into<f64>>,
    ) -> &mut Self {
        let values = values.into_iter().map(Into::into);
        self.column(name, form, unit).cell(0, values)
    }

    pub(super) fn strings<'a>(&mut self, name: &str, texts: impl Iterator<Item = &'a str>) {
        let texts: Vec<_> = texts.map(ascii).collect();
        let width = texts.iter().map(|text| text.count_bytes()).max();
        self.column(name, &format!("{}A", width.unwrap_or(0).max(12)), "");
        let mut cells: Vec<_> = texts.iter().map(|text| text.as_ptr().cast_mut()).collect();
        let count = cells.len() as i64;
        let _ = call!(self.ffpcls(self.columns, 1, 1, count, cells.as_mut_ptr()));
    }
}
