//! `isocone plan`

use std::path::PathBuf;

use serde_json::json;

use super::Outcome;
use super::calibrate::PatchOptions;
use super::output::Printer;
use crate::files::Destination;
use crate::session::{Plan, PlanKind};

#[derive(clap::Args)]
pub struct Options {
    /// The plan to start from
    #[arg(value_enum, default_value_t)]
    kind: PlanKind,
    /// Where to save it
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Replace an existing file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    patch: PatchOptions,
}

pub fn run(options: Options, printer: Printer) -> Outcome {
    let plan = Plan::new(options.kind, &options.patch.setup());
    let text = format!("saved {} patches to {}", plan.steps.len(), options.output.display());
    Destination { path: options.output, replace: options.force }.write(plan.to_ron().as_bytes())?;
    printer.print(json!({ "steps": plan.steps.len(), "budget": plan.budget }), &text, &[])
}
