//! Parts that know nothing of worlds: the look, widgets, a searchable list, and background work.

pub mod picker;
pub mod task;
pub mod theme;
pub mod widgets;
