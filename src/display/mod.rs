//! Readings of a display, and the model fitted to them.

pub mod gamma;
mod patch;
mod reading;

pub use patch::{Depth, Fill, Gun, Levels, Patch, Region};
pub use reading::Light;
