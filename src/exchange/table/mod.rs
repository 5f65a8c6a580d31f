//! Tables of numbers, as people type them and spreadsheets save them.
//!
//! [`Table`] knows nothing of what the numbers mean; [`Ramps`] reads them as a photometer's ramps.

mod cells;
mod fundamentals;
mod layout;
mod levels;
mod ramps;
mod workbook;

use std::path::Path;

pub(super) use cells::is_missing;
pub use fundamentals::{ConeUnits, read_observer};
pub(super) use ramps::gun_named;
pub use ramps::{Ramp, Ramps};

use crate::files::{self, FileError};

/// The largest table that is read.
pub const MOST_MEGABYTES: u64 = 16;
/// The most cells that a table may have.
pub const MOST_CELLS: usize = 1_000_000;

/// The rows of numbers in a text, and their columns' names.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Those that hold anything.
    pub columns: Vec<Column>,
    /// The line of the text, counted from 1, that each row stands on.
    pub lines: Vec<usize>,
    /// Sentences on whatever was passed over and might have mattered.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Its place in the text, counted from 1.
    pub number: usize,
    /// Empty if no header names it.
    pub name: String,
    pub values: Values,
}

/// A column's cells, one for each row.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Finite numbers. An empty cell, `nan` or `NA` is none.
    Numbers(Vec<Option<f64>>),
    /// Labels, dates or remarks.
    Text(Vec<String>),
}

/// Why a table cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the table is too large: the limits are {MOST_MEGABYTES} MB and {MOST_CELLS} cells")]
    TooLarge,
    #[error("this is not a text table or an xlsx workbook: save it as CSV")]
    NotText,
    #[error("no rows of numbers were found: each row needs two or more, parted by commas, semicolons, tabs or spaces")]
    NoRows,
    #[error("line {line}, column {column}: {problem}")]
    Cell { line: usize, column: usize, problem: String },
    /// The numbers are readable, but not what they stand for.
    #[error("{0}")]
    Unclear(String),
}

impl Table {
    /// Reads an xlsx workbook, or a text in UTF-8, or in UTF-16 with a byte order mark.
    pub fn read(path: &Path) -> Result<Self, TableError> {
        Self::of_bytes(&files::read(path, MOST_MEGABYTES)?)
    }

    /// Reads what such a file holds.
    pub fn of_bytes(bytes: &[u8]) -> Result<Self, TableError> {
        if bytes.starts_with(workbook::SIGNATURE) { workbook::read(bytes) } else { Self::parse(&files::decode(bytes)) }
    }

    /// Reads a text, whose separator, decimal mark and header are told from its content.
    pub fn parse(text: &str) -> Result<Self, TableError> {
        if text.len() as u64 > MOST_MEGABYTES * 1_000_000 {
            return Err(TableError::TooLarge);
        }
        if text.contains('\0') {
            return Err(TableError::NotText);
        }
        layout::arrange(&cells::split(text)?)
    }
}

impl Column {
    /// Its numbers, unless it holds text.
    pub fn numbers(&self) -> Option<&[Option<f64>]> {
        match &self.values {
            Values::Numbers(numbers) => Some(numbers),
            Values::Text(_) => None,
        }
    }

    /// Whether its name has one of these lower-case words in it, in any case.
    pub fn is_called(&self, words: &[&str]) -> bool {
        has_word(&self.name, words)
    }

    /// How a message refers to it.
    pub(super) fn title(&self) -> String {
        match self.name.as_str() {
            "" => format!("column {}", self.number),
            name => format!("column {} ({})", self.number, quoted(name)),
        }
    }
}

/// Words end at anything but a letter, and before a capital that follows a small letter.
fn has_word(text: &str, words: &[&str]) -> bool {
    let mut spaced = String::new();
    let mut follows_small = false;
    for letter in text.chars() {
        if follows_small && letter.is_uppercase() {
            spaced.push(' ');
        }
        follows_small = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&word))
}

/// A user's text for a message: short, and with control characters escaped.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}
