//! Analogy after Sapper: scores and their evidence come from the semantic network alone.

mod network;
mod signatures;

pub use network::{Bridge, Network, Similarity};
pub use signatures::{Alignment, Relation, align};
