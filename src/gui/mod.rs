//! The window.

pub mod patch;
