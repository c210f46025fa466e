//! Work done without the GIL, which Ctrl-C can stop.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use agnometer::Observer;
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::{ThreadPool, ThreadPoolBuilder};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

struct Stop(AtomicBool);

impl Observer for Stop {
    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// This process's threads. A forked child inherits a pool without its threads, so it makes its own.
fn pool() -> PyResult<Arc<ThreadPool>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut held = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = held
        .as_ref()
        .filter(|(process, _)| *process == std::process::id())
    {
        return Ok(pool.clone());
    }
    let pool = Arc::new(
        ThreadPoolBuilder::new()
            .build()
            .map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?,
    );
    // Dropping the parent's pool would signal threads that are not here.
    std::mem::forget(held.replace((std::process::id(), pool.clone())));
    Ok(pool)
}

/// Runs `work` on the pool while this thread watches for signals, which only it can see.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&dyn Observer) -> T + Send,
) -> PyResult<T> {
    let (pool, stop) = (pool()?, Stop(AtomicBool::new(false)));
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let stop = &stop;
            scope.spawn(move |_| drop(sender.send(work(stop))));
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(result) => return Ok(result),
                    // The scope raises the worker's panic in place of this error.
                    Err(mpsc::RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("the worker stopped"));
                    }
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?;
                    }
                }
            }
        })
    })
}
