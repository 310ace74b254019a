//! The parts of the window.

pub mod banners;
pub mod drawing;
pub mod inspector;
pub mod library;
mod playtest;
mod problems;
pub mod results;
pub mod stage;
pub mod start;
mod stepper;
mod story;
pub mod tabs;
pub mod toolbar;
mod variants;
