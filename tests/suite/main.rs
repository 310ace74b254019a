//! The whole test suite, as one binary so that it is linked once.

mod adaptation;
mod adaptation_failures;
mod analogy;
mod campaign;
mod command_line;
#[cfg(feature = "editor")]
mod editor;
mod fuzzing;
mod gadget_keeping;
mod gadget_library;
mod gadget_repairs;
mod hostile_input;
mod layering;
mod manual;
mod papers;
mod pddl;
mod play;
mod random_hierarchies;
mod random_worlds;
mod searches;
mod store;
mod support;
