//! The threads that calls run on, and the warnings that arise on them.
//!
//! A call has a pool to itself, so a warning from any of the pool's threads belongs to that call.

use std::{
    io,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tracing::{Dispatch, Level};

/// Each pool has a thread for every core, so more calls at once than this would gain nothing.
const MOST_POOLS: usize = 8;

/// The pools of one process. A forked child inherits pools without their threads, so it makes its own.
#[derive(Default)]
struct Pools {
    process: u32,
    state: Mutex<State>,
    returned: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<(Arc<ThreadPool>, Warnings)>,
    in_use: usize,
}

impl Pools {
    /// It needs the GIL, so that no other thread can fork while the lock is held.
    fn of_this_process(_: Python<'_>) -> &'static Self {
        static POOLS: Mutex<Option<&Pools>> = Mutex::new(None);
        let (mut held, process) = (lock(&POOLS), std::process::id());
        held.take_if(|pools| pools.process != process);
        held.get_or_insert_with(|| {
            Box::leak(Box::new(Self {
                process,
                ..Self::default()
            }))
        })
    }
}

/// A pool that one call has to itself, until it is dropped.
pub(crate) struct Pool {
    threads: Arc<ThreadPool>,
    warnings: Warnings,
    home: &'static Pools,
}

impl Pool {
    /// A pool, unless all stay in use for as long as `patience`.
    pub(crate) fn take(py: Python<'_>, patience: Duration) -> PyResult<Option<Self>> {
        let home = Pools::of_this_process(py);
        py.detach(|| {
            let is_full = |state: &mut State| state.in_use == MOST_POOLS;
            let (mut state, wait) = (home.returned)
                .wait_timeout_while(lock(&home.state), patience, is_full)
                .unwrap_or_else(PoisonError::into_inner);
            if wait.timed_out() {
                return Ok(None);
            }
            let (threads, warnings) = state.idle.pop().map_or_else(start_threads, Ok)?;
            state.in_use += 1;
            Ok(Some(Self {
                threads,
                warnings,
                home,
            }))
        })
    }

    pub(crate) fn threads(&self) -> &ThreadPool {
        &self.threads
    }

    /// Hands over the warnings so far, in the words that the command prints.
    pub(crate) fn warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.warnings.0))
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Those of a call that panicked must not reach the next.
        self.warnings();
        let mut state = lock(&self.home.state);
        state.in_use -= 1;
        state
            .idle
            .push((self.threads.clone(), self.warnings.clone()));
        self.home.returned.notify_one();
    }
}

fn start_threads() -> PyResult<(Arc<ThreadPool>, Warnings)> {
    let warnings = Warnings::default();
    let writer = warnings.clone();
    let listener = tracing_subscriber::fmt()
        .with_max_level(Level::WARN)
        .with_writer(move || writer.clone())
        .with_ansi(false)
        .with_level(false)
        .with_target(false)
        .without_time();
    let listener = Dispatch::new(listener.finish());
    let threads = ThreadPoolBuilder::new()
        .start_handler(move |_| std::mem::forget(tracing::dispatcher::set_default(&listener)))
        .build()
        .map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
    Ok((Arc::new(threads), warnings))
}

/// The warnings of a pool. Each is written to it in one piece.
#[derive(Default, Clone)]
struct Warnings(Arc<Mutex<Vec<String>>>);

impl io::Write for Warnings {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        lock(&self.0).push(String::from_utf8_lossy(text).trim().to_owned());
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
