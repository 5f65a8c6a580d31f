//! `isocone export`

use std::path::PathBuf;

use serde_json::json;

use super::Outcome;
use super::output::Printer;
use super::show::{ProfileOptions, with_source};
use crate::exchange::export::{Export, Format};
use crate::files::Destination;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: ProfileOptions,
    /// Whom to write for
    #[arg(long, value_enum, ignore_case = true, help_heading = None::<&str>)]
    format: Format,
    /// The file to write
    #[arg(long, short, value_name = "FILE", help_heading = None::<&str>)]
    output: PathBuf,
    /// Replace an existing file
    #[arg(long, help_heading = None::<&str>)]
    force: bool,
}

pub fn run(options: Options, printer: Printer) -> Outcome {
    let (profile, observer) = (options.source.load()?, options.source.observer()?);
    options.source.refuse_as_output(&options.output)?;
    let Export { bytes, warnings } = options.format.export(&profile, &observer)?;
    let (fields, text) =
        (json!({ "output": options.output.to_string_lossy() }), format!("saved {}", options.output.display()));
    Destination { path: options.output, replace: options.force }.write(&bytes)?;
    printer.print(with_source(&profile, &observer, fields), &text, &warnings)
}
