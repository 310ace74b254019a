//! A search is a value that is advanced by a budget of work, and cancelled by dropping it.
//!
//! Planners are written as `async` functions that pause in [`Meter::spend`]. No runtime is involved: the compiler
//! turns them into the state machines that a frame loop needs.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};

/// The work between two looks at whether to go on.
pub const SLICE: u64 = 5_000;

/// The search was told to stop, or used all the work that it was allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spent;

#[derive(Default)]
struct Counters {
    used: AtomicU64,
    pause_at: AtomicU64,
    is_stopped: AtomicBool,
}

/// Counts work. One unit is roughly a microsecond, but results depend on units alone, never on the clock.
#[derive(Clone)]
pub struct Meter {
    counters: Arc<Counters>,
    limit: u64,
}

impl Meter {
    pub async fn spend(&self, work: usize) -> Result<(), Spent> {
        let used = self.used() + work as u64;
        self.counters.used.store(used, Relaxed);
        if used >= self.counters.pause_at.load(Relaxed) {
            let mut is_resumed = false;
            std::future::poll_fn(|_| {
                if std::mem::replace(&mut is_resumed, true) { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
        }
        if self.is_spent() { Err(Spent) } else { Ok(()) }
    }

    /// Counts work that must be finished even after a stop, such as writing up a result.
    pub async fn pause(&self, work: usize) {
        self.spend(work).await.ok();
    }

    pub fn is_spent(&self) -> bool {
        self.used() > self.limit || self.counters.is_stopped.load(Relaxed)
    }

    pub fn used(&self) -> u64 {
        self.counters.used.load(Relaxed)
    }

    /// A meter for one phase, which may use at most this much more.
    pub fn allowing(&self, work: u64) -> Self {
        Self { counters: self.counters.clone(), limit: self.limit.min(self.used().saturating_add(work)) }
    }
}

pub struct Search<'a, T> {
    future: Pin<Box<dyn Future<Output = T> + Send + 'a>>,
    meter: Meter,
}

impl<'a, T> Search<'a, T> {
    pub fn new<F: Future<Output = T> + Send + 'a>(start: impl FnOnce(Meter) -> F) -> Self {
        let meter = Meter { counters: Arc::default(), limit: u64::MAX };
        Self { future: Box::pin(start(meter.clone())), meter }
    }

    /// Does about this much work. Once it has returned the result, it must not be advanced again.
    pub fn advance(&mut self, work: u64) -> Option<T> {
        self.meter.counters.pause_at.store(self.meter.used().saturating_add(work), Relaxed);
        match self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }

    pub fn work_done(&self) -> u64 {
        self.meter.used()
    }

    /// Runs as part of a larger search, which is charged for the work, and which stops it by being spent.
    pub async fn advance_within(&mut self, work: u64, outer: &Meter) -> Option<T> {
        let (before, result) = (self.work_done(), self.advance(work));
        if outer.spend((self.work_done() - before) as usize).await.is_err() {
            self.meter.counters.is_stopped.store(true, Relaxed);
        }
        result
    }

    /// Runs to the end, within the planner's own limits.
    pub fn finish(self) -> T {
        self.run_while(|_| true)
    }

    /// Runs while `go_on` allows, asking it every few milliseconds, then returns the best that was found.
    pub fn run_while(mut self, mut go_on: impl FnMut(u64) -> bool) -> T {
        loop {
            if let Some(result) = self.advance(SLICE) {
                return result;
            }
            if !go_on(self.work_done()) {
                self.meter.counters.is_stopped.store(true, Relaxed);
            }
        }
    }
}
