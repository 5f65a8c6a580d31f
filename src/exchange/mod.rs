//! Other tools' files and plain tables: one file per format.

pub mod svg;
pub mod table;
