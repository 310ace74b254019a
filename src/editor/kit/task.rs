//! Work off the UI thread. Dropping a task cancels it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use eframe::egui::Context;

use crate::search::{SLICE, Search};

#[derive(Default)]
pub struct Progress {
    is_cancelled: AtomicBool,
    pub done: AtomicU64,
    /// Zero if there is no telling.
    pub total: AtomicU64,
}

impl Progress {
    pub fn goes_on(&self) -> bool {
        !self.is_cancelled.load(Relaxed)
    }

    /// `None` if it was cancelled.
    pub fn drive<T>(&self, mut search: Search<T>) -> Option<T> {
        while self.goes_on() {
            if let Some(result) = search.advance(SLICE) {
                return Some(result);
            }
            self.done.store(search.work_done(), Relaxed);
        }
        None
    }
}

pub struct Task<T> {
    result: mpsc::Receiver<Result<T, String>>,
    pub progress: Arc<Progress>,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(context: &Context, work: impl FnOnce(&Progress) -> Option<T> + Send + 'static) -> Self {
        let ((sender, result), progress) = (mpsc::channel(), Arc::<Progress>::default());
        let (context, shared) = (context.clone(), progress.clone());
        std::thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&shared))).map_err(|panic| {
                let cause =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                format!(
                    "Questwright hit a fault of its own, and your world is untouched: {}",
                    cause.unwrap_or("no cause given")
                )
            });
            if outcome.transpose().is_some_and(|outcome| sender.send(outcome).is_ok()) {
                context.request_repaint();
            }
        });
        Self { result, progress }
    }
}

/// Takes a task's result, and the task, once it is done. A panic becomes a message.
pub fn finished<T>(slot: &mut Option<Task<T>>) -> Option<Result<T, String>> {
    let result = slot.as_ref()?.result.try_recv().ok()?;
    *slot = None;
    Some(result)
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        let task = Task::<()>::spawn(&Context::default(), |_| panic!("no plan"));
        assert_eq!(
            task.result.recv().unwrap(),
            Err("Questwright hit a fault of its own, and your world is untouched: no plan".to_owned())
        );
    }
}
