pub mod analogy;
pub mod check;
pub mod formats;
pub mod gadget;
pub mod plan;
pub mod search;
pub mod world;
