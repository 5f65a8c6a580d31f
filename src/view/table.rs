//! A titled table of text.

use std::fmt;

/// Rows of text, each starting with its name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub title: String,
    /// Empty for a list of names and values.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: impl Into<String>, header: &[&str]) -> Self {
        Self { title: title.into(), header: header.iter().map(|&name| name.into()).collect(), rows: Vec::new() }
    }

    /// Adds a row.
    pub fn row(&mut self, name: impl Into<String>, cells: impl IntoIterator<Item = String>) -> &mut Self {
        self.rows.push([name.into()].into_iter().chain(cells).collect());
        self
    }

    /// Adds a name and its value, unless the value is empty.
    pub fn fact(&mut self, name: &str, value: impl ToString) -> &mut Self {
        let value = value.to_string();
        if value.is_empty() { self } else { self.row(name, [value]) }
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        [&self.header].into_iter().filter(|header| !header.is_empty()).chain(&self.rows)
    }

    /// The most characters in each column.
    pub fn widths(&self) -> Vec<usize> {
        let column = |index: usize| self.lines().filter_map(move |row| row.get(index));
        let columns = self.lines().map(Vec::len).max().unwrap_or(0);
        (0..columns).map(|index| column(index).map(|cell| cell.chars().count()).max().unwrap_or(0)).collect()
    }

    /// As a CSV file, in which text stays text.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for row in self.lines() {
            writer.write_record(row.iter().map(|cell| inert(cell))).expect("memory takes any record");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    /// Tab-separated, to paste into a spreadsheet.
    pub fn to_tsv(&self) -> String {
        self.lines().map(|row| row.iter().map(|cell| inert(cell)).collect::<Vec<_>>().join("\t") + "\n").collect()
    }
}

/// A cell that a spreadsheet will take as a number or as text, never as a formula.
pub fn inert(cell: &str) -> String {
    let cell = cell.replace(char::is_control, " ");
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '"']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.title)?;
        let widths = self.widths();
        for row in self.lines() {
            let cells = row.iter().zip(&widths).enumerate().map(|(index, (cell, &width))| {
                // A profile's notes must not be able to steer the terminal.
                let cell = cell.replace(char::is_control, " ");
                if index == 0 || self.header.is_empty() {
                    format!("  {cell:<width$}")
                } else {
                    format!("  {cell:>width$}")
                }
            });
            writeln!(formatter, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
