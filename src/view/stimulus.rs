//! Tables of a stimulus.

use super::Table;
use super::number::{signed_percent, significant};
use crate::colour::Observer;
use crate::stimulus::{Palette, Stimulus};

pub fn codes(palette: &Palette, stimulus: &Stimulus) -> Table {
    let mut table = Table::new("Codes", &["", "red", "green", "blue", "cd/m²"]);
    for (name, codes) in [("background", palette.background()), ("stimulus", stimulus.codes)] {
        let luminance = significant(palette.luminance(codes), 4);
        table.row(name, codes.map(|code| code.to_string()).into_iter().chain([luminance]));
    }
    table.row("intensity, unrounded", stimulus.intensities.map(|intensity| format!("{intensity:.5}")));
    table
}

pub fn contrasts(palette: &Palette, stimulus: &Stimulus, observer: &Observer) -> Table {
    let mut table = Table::new(format!("Cone contrast in %, {observer}"), &["", "L", "M", "S", "pooled"]);
    for (name, contrast) in [("asked", stimulus.asked), ("achieved", stimulus.achieved)] {
        let pooled = format!("{:.3}", contrast.pooled() * 100.0);
        table.row(name, contrast.0.map(signed_percent).into_iter().chain([pooled]));
    }
    if let Some(sd) = palette.uncertainty(stimulus) {
        table.row("meter's noise, 1 SD", sd.0.map(|sd| format!("±{:.3}", sd * 100.0)));
    }
    table.row("if the meter is 1 nm off", palette.wavelength_error(stimulus).0.map(signed_percent));
    table
}

pub fn limits(palette: &Palette, stimulus: &Stimulus) -> Table {
    let percent = |limit: Option<f64>| limit.map(|limit| format!("{:.2}%", limit * 100.0)).unwrap_or_default();
    let mut table = Table::new("Largest pooled contrast in this direction", &[]);
    table
        .fact("as a step", percent(palette.max_contrast(stimulus.asked)))
        .fact("as a symmetric modulation", percent(palette.max_symmetric_contrast(stimulus.asked)));
    table
}
