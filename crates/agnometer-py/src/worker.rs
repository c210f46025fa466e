//! Work done without the GIL, which Ctrl-C can stop.

use std::{
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use agnometer::Observer;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::pools::Pool;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

struct Stop(AtomicBool);

impl Observer for Stop {
    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Runs `work` on a pool while this thread watches for signals, which only it can see. What the
/// work warned of then becomes Python warnings, even if it ended in an error.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&dyn Observer) -> T + Send,
) -> PyResult<T> {
    let pool = loop {
        match Pool::take(py, SIGNAL_INTERVAL)? {
            Some(pool) => break pool,
            None => py.check_signals()?,
        }
    };
    let stop = Stop(AtomicBool::new(false));
    let (result, warnings) = py.detach(move || {
        let result = pool.threads().in_place_scope(|scope| {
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
        });
        (result, pool.warnings())
    });
    let result = result?;
    for warning in warnings {
        py.import("agnometer._warnings")?
            .call_method1("warn", (warning,))?;
    }
    Ok(result)
}
