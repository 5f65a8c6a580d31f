//! MATLAB's files.

mod hdf5;
mod level4;
mod level5;
mod read;
mod value;
mod write;

pub use read::{MatError, is_mat, read};
pub use value::{Array, Value};
pub use write::Variable;
