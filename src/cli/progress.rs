//! Runs a search for someone who is waiting at a terminal.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::search::Search;

/// Runs a search until it ends or the time is up, with a spinner if it takes a while.
pub fn run<T>(search: Search<T>, timeout: Option<f64>) -> T {
    let (started, mut spinner) = (Instant::now(), None);
    let result = search.run_while(|_| {
        if started.elapsed() > Duration::from_millis(300) {
            spinner.get_or_insert_with(|| ProgressBar::new_spinner().with_message("Searching")).tick();
        }
        timeout.is_none_or(|timeout| started.elapsed().as_secs_f64() < timeout)
    });
    spinner.inspect(ProgressBar::finish_and_clear);
    result
}
