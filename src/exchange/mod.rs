//! Other tools' files and plain tables: one file per format.

pub mod report;
pub mod stimulus_list;
pub mod svg;
pub mod table;
