//! Other tools' files and plain tables: one file per format.

pub mod report;
pub mod svg;
pub mod table;
