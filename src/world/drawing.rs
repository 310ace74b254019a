//! Edits on a canvas.
