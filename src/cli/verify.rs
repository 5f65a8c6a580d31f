//! `isocone verify`

use std::path::PathBuf;
use std::sync::Arc;

use super::meter::MeterOptions;
use super::output::{Printer, note};
use super::{Outcome, isolate};
use crate::session::Verify;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Correct the codes until the measured contrast is the one asked for
    #[arg(long)]
    refine: bool,
    /// The CSV file that each result is added to [default: P.verified.csv]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    isolate: isolate::Saving,
    #[command(flatten)]
    meter: MeterOptions,
}

pub fn run(options: Options, printer: Printer) -> Outcome {
    let profile = Arc::new(options.isolate.options.source.load()?);
    let mut answer = options.isolate.options.answer(&profile)?;
    options.isolate.check()?;
    let log = options.log.unwrap_or_else(|| Verify::log_for(&options.isolate.options.source.profile));
    let job = Verify {
        warm_up: options.meter.warm_up().unwrap_or_default(),
        ..Verify::new(&answer.palette, answer.stimuli.clone(), options.refine, log.clone())
    };
    let (mut equipment, measured) = (options.meter.equipment(), Arc::clone(&profile));
    equipment.video_table.get_or_insert(Verify::TABLE);
    let verified =
        options.meter.with_rig(equipment, move |rig, control, tell| job.run(&measured, rig, control, tell))?;
    note(format_args!("added to {}", log.display()));
    answer.stimuli = verified.iter().map(|result| result.stimulus.clone()).collect();
    for note in verified.iter().flat_map(|result| &result.notes) {
        if !answer.warnings.contains(note) {
            answer.warnings.push(note.clone());
        }
    }
    options.isolate.finish(&profile, &answer, &verified, printer)
}
