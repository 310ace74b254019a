//! Why there is no storyline.

use crate::world::{Condition, Item, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Proved: no storyline meets the requirements.
    Impossible,
    /// The budget ran out. A storyline may still exist.
    GaveUp,
    /// The requirements or the storyline cannot be read as they are.
    BadInput,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
    /// The conditions that cannot be brought about, each needed for the one before.
    pub missing: Vec<Condition>,
    /// Where to mend it.
    pub place: Option<Item>,
    /// The plan as far as it got, with its remaining flaws as blemishes.
    pub partial: Option<Outcome>,
}

impl Failure {
    pub(crate) fn new(verdict: Verdict, message: impl Into<String>, place: Option<Item>) -> Box<Self> {
        Box::new(Self { verdict, message: message.into(), missing: Vec::new(), place, partial: None })
    }
}
