//! A table of stimuli: three numbers to a row.

use std::path::Path;

use super::table::{Column, Table, TableError};
use crate::stimulus::{Delivery, Palette, Space, Stimulus, StimulusError};

/// Far more than a meter can verify in a day.
const MAX_ROWS: usize = 100_000;

/// Why a file is not a list of stimuli.
#[derive(Debug, thiserror::Error)]
pub enum ListError {
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("a list of stimuli needs three columns of numbers, or columns named {}; this one has {found}", names.join(", "))]
    Columns { names: [String; 3], found: usize },
    #[error("the columns are named {found}, and {} were expected: say which space the list is in", names.join(", "))]
    Names { names: [String; 3], found: String },
    #[error("line {0} lacks one of its three numbers")]
    Gap(usize),
    #[error("a list may have {MAX_ROWS} stimuli at most")]
    TooLong,
    #[error("line {0}: {1}")]
    Row(usize, StimulusError),
}

/// Stimuli, each with its line in the file.
pub struct StimulusList {
    pub rows: Vec<(usize, [f64; 3])>,
    pub warnings: Vec<String>,
}

impl StimulusList {
    /// The codes for every row, whose numbers are in `space`.
    pub fn isolate(&self, space: Space, palette: &Palette, delivery: Delivery) -> Result<Vec<Stimulus>, ListError> {
        let stimulus = |values| palette.isolate_by(space.to_contrast(values, palette)?, delivery);
        self.rows.iter().map(|&(line, values)| stimulus(values).map_err(|error| ListError::Row(line, error))).collect()
    }

    /// Reads the columns that have these `names`, in any order, or else the only three.
    /// A column whose name has a per cent sign is in per cent.
    pub fn read(path: &Path, names: [&str; 3]) -> Result<Self, ListError> {
        let table = Table::read(path)?;
        if table.lines.len() > MAX_ROWS {
            return Err(ListError::TooLong);
        }
        let numeric: Vec<&Column> = table.columns.iter().filter(|column| column.numbers().is_some()).collect();
        let named = names.map(|name| numeric.iter().copied().find(|column| column.is_called(&[&name.to_lowercase()])));
        let names = names.map(String::from);
        let columns = match (named, &numeric[..]) {
            ([Some(a), Some(b), Some(c)], _)
                if a.number != b.number && b.number != c.number && a.number != c.number =>
            {
                [a, b, c]
            }
            (_, &[a, b, c]) if [a, b, c].iter().all(|column| column.name.is_empty()) => [a, b, c],
            (_, &[a, b, c]) => {
                return Err(ListError::Names { names, found: format!("{:?}, {:?}, {:?}", a.name, b.name, c.name) });
            }
            _ => return Err(ListError::Columns { names, found: numeric.len() }),
        };
        let row = |(at, &line): (usize, &usize)| {
            let cell =
                |column: &Column| Some(column.numbers()?[at]? / if column.name.contains('%') { 100.0 } else { 1.0 });
            match columns.map(cell) {
                [Some(a), Some(b), Some(c)] => Ok((line, [a, b, c])),
                _ => Err(ListError::Gap(line)),
            }
        };
        Ok(Self { rows: table.lines.iter().enumerate().map(row).collect::<Result<_, _>>()?, warnings: table.warnings })
    }
}
