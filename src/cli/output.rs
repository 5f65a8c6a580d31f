//! Results to standard output, everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::Value;

use super::Outcome;
use crate::view::Table;

/// Prints a command's result in the form that the user asked for.
#[derive(Clone, Copy)]
pub struct Printer {
    pub json: bool,
}

impl Printer {
    /// Prints `fields`, a JSON object, or else `text`. The warnings go with either.
    pub fn print(self, mut fields: Value, text: &str, warnings: &[String]) -> Outcome {
        for warning in warnings {
            note(format_args!("warning: {warning}"));
        }
        fields["warnings"] = warnings.into();
        let result = if self.json { fields.to_string() } else { text.trim_end().to_owned() };
        match writeln!(io::stdout(), "{result}") {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}

/// Writes a line of progress to standard error. A closed terminal must not end a run.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// The tables that have rows, one below the other.
pub fn join(tables: &[Table]) -> String {
    tables.iter().filter(|table| !table.rows.is_empty()).map(|table| format!("{table}\n")).collect()
}
