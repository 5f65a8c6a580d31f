//! `isocone completions` and `isocone man`

use std::path::PathBuf;

use clap::CommandFactory;
use serde_json::json;

use super::output::Printer;
use super::{Arguments, Outcome};

#[derive(clap::Args)]
pub struct Options {
    /// A folder to make
    folder: PathBuf,
}

pub fn pages(Options { folder }: &Options, printer: Printer) -> Outcome {
    let written = std::fs::create_dir(folder).and_then(|()| clap_mangen::generate_to(Arguments::command(), folder));
    written.map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    printer.print(json!({ "folder": folder }), &format!("Wrote the pages in {}", folder.display()), &[])
}

pub fn completions(shell: clap_complete::Shell, printer: Printer) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "isocone", &mut script);
    let script = String::from_utf8(script)?;
    printer.print(json!({ "script": script }), &script, &[])
}
