//! `isocone verify`

use std::path::PathBuf;

use super::isolate;
use super::meter::MeterOptions;
use super::output::{Outcome, Printer, note};
use crate::engine::{self, VerifyRequest};
use crate::session::Verify;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Correct the codes until the measured contrast is the one asked for
    #[arg(long)]
    refine: bool,
    /// Fit the profile again with these readings too, and save that here
    #[arg(long, value_name = "NEW.ron")]
    save_profile: Option<PathBuf>,
    /// The CSV file that each result is added to [default: P.verified.csv]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    isolate: isolate::Saving,
    #[command(flatten)]
    meter: MeterOptions,
}

pub fn run(Options { refine, save_profile, log, isolate: saving, meter }: Options, printer: Printer) -> Outcome {
    let profile = saving.options.source.load()?;
    let canvas = saving.options.canvas(&profile)?;
    let isolated = saving.options.isolate(&canvas)?;
    saving.check()?;
    let new_profile = save_profile.map(|path| saving.to(path));
    new_profile.iter().try_for_each(|output| engine::check_learning(&canvas, output))?;
    let log = log.unwrap_or_else(|| Verify::log_for(&saving.options.source.profile));
    let request = VerifyRequest { refine, log: log.clone(), warm_up: meter.warm_up().unwrap_or_default() };
    let verified = meter.run(engine::verify(&isolated, request, meter.equipment()))?;
    note(format_args!("added to {}", log.display()));
    let isolated = isolated.with_verified(verified);
    saving.finish(&isolated, printer)?;
    if let Some(output) = new_profile {
        engine::learn(&canvas, &isolated.verified, &output)?;
        note(format_args!("saved {}", output.path.display()));
    }
    Ok(())
}
