//! What all the open tables of a run share.

use std::collections::HashSet;

use super::{Store, Vocabulary};
use crate::{Error, Observer, Result};

pub(crate) struct Run<'r> {
    pub(crate) store: Store,
    pub(crate) observer: &'r dyn Observer,
    pub(crate) vocabulary: &'static dyn Vocabulary,
    /// Whether values need not be tested against what their columns are taken for.
    pub(crate) trusted: bool,
    /// Whether tables stay in memory, to be handed back.
    pub(crate) in_memory: bool,
    /// Whether it writes any file, beside what goes to standard output.
    pub(crate) writes_files: bool,
    /// The slots of the tables that some step reads.
    pub(crate) slots_read: &'r HashSet<usize>,
}

impl Run<'_> {
    /// Passes on a writer's error, unless its reader has merely gone and files are still to be made.
    pub(crate) fn forgive(&self, cause: catalog_io::Error) -> Result<()> {
        match cause.is_closed_pipe() && self.writes_files {
            true => Ok(()),
            false => Err(cause.into()),
        }
    }

    pub(crate) fn go_on(&self) -> Result<()> {
        match self.observer.cancelled() {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }
}
