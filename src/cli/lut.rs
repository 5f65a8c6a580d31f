//! `isocone lut`

use std::path::PathBuf;

use serde_json::json;

use super::Outcome;
use super::making::SheetOutput;
use super::output::Printer;
use crate::colour::Observer;
use crate::exchange::Sheet;
use crate::profile::Profile;

#[derive(clap::Args)]
pub struct Options {
    /// The display's profile
    #[arg(value_name = "P.ron")]
    profile: PathBuf,
    /// How many entries the graphics card's table has
    #[arg(long, value_name = "N", default_value_t = 256)]
    size: usize,
    #[command(flatten)]
    output: SheetOutput,
}

pub fn run(options: &Options, printer: Printer) -> Outcome {
    let profile = Profile::load(&options.profile)?;
    let sheet = Sheet::linearising(&profile, options.size)?;
    options.output.write(&sheet, &profile, &Observer::default(), json!({}), printer)
}
