//! `isocone isolate`

use serde_json::json;

use super::output::{Printer, join};
use super::show::{ProfileOptions, source_line, with_source};
use super::{Outcome, values};
use crate::colour::Contrast;
use crate::stimulus::Palette;
use crate::view::stimulus as view;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: ProfileOptions,
    /// Cone contrasts as fractions: 0.1 is 10%
    #[arg(long, value_name = "L,M,S", value_parser = values::numbers::<3>(-1e6..=1e6), allow_hyphen_values = true)]
    contrast: [f64; 3],
    /// The background's codes [default: half of each gun's light]
    #[arg(long, value_name = "R,G,B", value_parser = values::list::<u16, 3>)]
    background: Option<[u16; 3]>,
}

pub fn run(options: &Options, printer: Printer) -> Outcome {
    let (profile, observer) = (options.source.load()?, &options.source.observer()?);
    let palette = Palette::new(&profile.model, observer, profile.depth(), options.background)?;
    let stimulus = palette.isolate(Contrast(options.contrast))?;
    let fields = json!({
        "background": palette.background(),
        "background_luminance": palette.luminance(palette.background()),
        "stimulus": stimulus.codes,
        "intensity": stimulus.intensities,
        "achieved": stimulus.achieved,
        "uncertainty": palette.uncertainty(&stimulus),
        "max_contrast": palette.max_contrast(stimulus.asked),
        "max_symmetric_contrast": palette.max_symmetric_contrast(stimulus.asked),
    });
    let tables = [
        view::codes(&palette, &[&stimulus]),
        view::contrasts(&palette, &[&stimulus]),
        view::limits(&palette, &stimulus),
    ];
    printer.print(with_source(&profile, observer, fields), &(source_line(&profile) + &join(&tables)), &profile.labels())
}
