//! `isocone measure`

use serde_json::json;

use super::calibrate::PatchOptions;
use super::meter::MeterOptions;
use super::output::Printer;
use super::{Outcome, values};
use crate::colour::Observer;
use crate::display::{Levels, Light};
use crate::equipment::{Equipment, Output};
use crate::profile::Origin;
use crate::view;

#[derive(clap::Args)]
pub struct Options {
    /// Show a patch of these levels, 0-255 [default: read whatever the meter is aimed at]
    #[arg(value_name = "R,G,B", value_parser = values::numbers::<3>(0.0..=255.0))]
    levels: Option<[f64; 3]>,
    #[command(flatten)]
    patch: PatchOptions,
    #[command(flatten)]
    meter: MeterOptions,
}

pub fn run(options: &Options, printer: Printer) -> Outcome {
    let chosen = options.meter.equipment();
    let equipment = if options.levels.is_some() { chosen } else { Equipment { output: Output::Nothing, ..chosen } };
    let patch = options.patch.setup().patch(options.levels.map_or(Levels::WHITE, Levels));
    let (light, meter, simulated) = options.meter.with_rig(equipment, move |rig, control, tell| {
        Ok((rig.read_once(patch, control, tell)?, rig.meter.identity(), rig.origin == Origin::Simulated))
    })?;
    let fields = json!({
        "meter": meter,
        "simulated": simulated,
        "below_range": light == Light::BelowRange,
        "luminance": light.luminance(),
        "xy": light.xyz().and_then(|xyz| xyz.xy()),
        "xyz": light.xyz(),
        "lms": light.spectrum().map(|spectrum| Observer::default().excitation(spectrum)),
        "spectrum": light.spectrum(),
    });
    let mut warnings = Vec::from_iter(simulated.then(|| "simulated display: this reading is of no real screen".into()));
    warnings.extend(meter.caveats.iter().cloned());
    printer.print(fields, &view::display::reading(&light, &meter).to_string(), &warnings)
}
