//! Tables of stimuli.

use std::array::from_fn;

use super::number::{signed_percent, significant, triplet};
use super::{Chart, Ink, Stroke, Table};
use crate::colour::Contrast;
use crate::display::UnitOfLight;
use crate::stimulus::{AssumptionError, Budget, Coordinates, Delivered, Delivery, Palette, Space, Stimulus};

const CONES: [&str; 5] = ["", "L", "M", "S", "pooled"];

pub(super) fn add_contrast(table: &mut Table, name: &str, contrast: Contrast) {
    table.row(name, contrast.0.map(signed_percent).into_iter().chain([format!("{:.3}", contrast.pooled() * 100.0)]));
}

pub(super) fn add_sd(table: &mut Table, name: &str, sd: Contrast) {
    table.row(name, sd.0.map(|sd| format!("±{:.3}", sd * 100.0)));
}

/// The background's codes, and those of a step or of a modulation's two poles.
pub fn codes(palette: &Palette, poles: &[&Stimulus], unit: UnitOfLight) -> Table {
    let title = format!("Codes at {} bits, {}", palette.depth().bits(), poles[0].delivery);
    let mut table = Table::new(title, &["", "red", "green", "blue", unit.luminance()]);
    let mut add = |name: &str, codes: [f64; 3], luminance: f64| {
        table.row(
            name,
            codes.map(|code| format!("{}", (code * 1e4).round() / 1e4)).into_iter().chain([significant(luminance, 4)]),
        );
    };
    add("background", palette.background().map(f64::from), palette.luminance(palette.background()));
    for (name, pole) in ["stimulus", "opposite"].iter().zip(poles) {
        if pole.delivery.mixes_pixels() {
            add(&format!("{name}, mean"), pole.mean_codes(), palette.light(pole.shown).luminance());
        }
        let name = if pole.delivery.mixes_pixels() { format!("{name}, plain") } else { (*name).into() };
        add(&name, pole.codes.map(f64::from), palette.luminance(pole.codes));
    }
    table.row("intensity", poles[0].intensities.map(|intensity| format!("{intensity:.5}")));
    table
}

/// A dither tile, if the stimulus has one.
pub fn tile(name: &str, stimulus: &Stimulus) -> Table {
    let Delivery::Dither(side) = stimulus.delivery else { return Table::default() };
    let mut table = Table::new(format!("Tile of the {name}, to repeat over it"), &[]);
    table.header = [String::new()].into_iter().chain((1..=side).map(|column| column.to_string())).collect();
    for (row, number) in stimulus.tile().unwrap_or_default().chunks(side.max(1).into()).zip(1..) {
        table.row(format!("row {number}"), row.iter().copied().map(triplet));
    }
    table
}

pub fn contrasts(palette: &Palette, poles: &[&Stimulus]) -> Table {
    let mut table = Table::new(format!("Cone contrast in %, {}", palette.observer()), &CONES);
    add_contrast(&mut table, "asked", poles[0].asked);
    for (name, pole) in ["achieved", "achieved, opposite"].iter().zip(poles) {
        add_contrast(&mut table, name, pole.achieved);
    }
    table
}

/// What the pixels of an image, or of each in a series, give at its peak.
pub fn delivered(images: &[Delivered]) -> Table {
    let mut table = Table::new("Cone contrast in %, from the pixels", &[&CONES[..], &["leak"]].concat());
    for (image, number) in images.iter().zip(1..) {
        let name = |name: &str| if images.len() > 1 { format!("{name} {number}") } else { name.into() };
        add_contrast(&mut table, &name("asked"), image.asked);
        add_contrast(&mut table, &name("achieved"), image.achieved);
        table.rows.last_mut().into_iter().for_each(|row| row.push(format!("{:.3}", image.leak() * 100.0)));
    }
    table
}

/// `spread` is one SD over real observers, and `blur` the change that the eye's optics make to a grating.
pub fn budget(budget: &Budget, spread: Option<Contrast>, blur: Option<Contrast>) -> Table {
    let mut table = Table::new("Error budget, in points of contrast", &CONES[..4]);
    table.row("rounding", budget.rounding.0.map(signed_percent));
    if let Some(correction) = budget.correction {
        table.row("correction, made on purpose", correction.0.map(signed_percent));
    }
    if let Some(cost) = budget.dither {
        table.row("dither through the amplifier", cost.0.map(signed_percent));
    }
    match budget.measurement {
        Some(sd) => add_sd(&mut table, "meter and model, 1 SD", sd),
        None => _ = table.row("meter and model", ["unknown".into()]),
    }
    table.row("if the meter is 1 nm off", budget.wavelength.0.map(signed_percent));
    for error in &budget.borrowed_spectra {
        add_sd(&mut table, &format!("borrowed, on {}s", error.kind), error.rms);
    }
    for AssumptionError { assumption, error } in &budget.assumptions {
        table.row(assumption.about().title.to_lowercase(), error.0.map(signed_percent));
    }
    spread.into_iter().for_each(|sd| add_sd(&mut table, "real observers, 1 SD", sd));
    blur.into_iter().for_each(|leak| _ = table.row("chromatic aberration", leak.0.map(signed_percent)));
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

/// Many stimuli, one to a row, with what was measured of each if it was.
pub fn list(palette: &Palette, stimuli: &[Stimulus], verified: &[crate::stimulus::Verified]) -> Table {
    let measured = |at: usize| verified.get(at)?.measured.map(|measured| measured.value);
    let stimuli = stimuli.iter().enumerate().map(|(at, stimulus)| (stimulus, measured(at)));
    let title = format!("Stimuli on {}, in % cone contrast, {}", triplet(palette.background()), palette.observer());
    let mut table = Table::new(title, &["", "asked L", "M", "S", "red", "green", "blue", "achieved L", "M", "S"]);
    for ((stimulus, measured), number) in stimuli.zip(1..) {
        if number == 1 && measured.is_some() {
            table.header.extend(["measured L", "M", "S"].map(String::from));
        }
        let percents = |contrast: Contrast| contrast.0.map(signed_percent);
        let cells =
            [percents(stimulus.asked), stimulus.mean_codes().map(|code| code.to_string()), percents(stimulus.achieved)];
        table.row(number.to_string(), cells.into_iter().chain(measured.map(percents)).flatten());
    }
    table
}

/// The gamut in the plane of two of a space's axes, through the stimulus at `values`.
///
/// The space must be linear in the guns' light.
pub fn gamut_slice(
    palette: &Palette,
    space: Space,
    values: [f64; 3],
    plane: [usize; 2],
    marks: &[(&str, Ink, Contrast)],
) -> Chart {
    let [x_label, y_label] = plane.map(|axis| format!("{} contrast (%)", space.axes()[axis]));
    let mut chart = Chart::new(format!("Gamut: {}", space.name()), x_label, y_label);
    let contrast = |values| space.to_contrast(values, palette).unwrap_or_default();
    let centre = contrast(from_fn(|axis| if plane.contains(&axis) { 0.0 } else { values[axis] }));
    let corners = palette.gamut_slice(centre, plane.map(|along| contrast(from_fn(|axis| f64::from(axis == along)))));
    let outline = corners.iter().chain(corners.first()).map(|corner| corner.map(|amount| amount * 100.0));
    chart.add("gamut", Ink::Plain, Stroke::Line, outline).add("background", Ink::Faint, Stroke::Markers, [[0.0; 2]]);
    for &(name, ink, contrast) in marks {
        let values = space.from_contrast(contrast, palette);
        chart.add(name, ink, Stroke::Markers, [plane.map(|axis| values[axis] * 100.0)]);
    }
    chart
}

/// A stimulus in the space that it was asked in, with that space's convention. Cone contrast has its own table.
pub fn in_space(palette: &Palette, space: Space, stimulus: &Stimulus) -> Table {
    let mut table = Table::new(space.name(), &[]);
    if space != Space::ConeContrast {
        let values = |contrast| super::physiology::values(&Coordinates::of(space, contrast, palette));
        table
            .fact("asked", values(stimulus.asked))
            .fact("achieved", values(stimulus.achieved))
            .fact("convention", space.convention(palette));
    }
    table
}

/// Each cone's contrast frame by frame, as it was asked for and as the codes give it, from a time course's columns.
pub fn time_course(columns: &[(String, Vec<f64>)]) -> Chart {
    /// Later frames are left out, since the lines would run together.
    const MOST_FRAMES: usize = 1200;
    let frames = columns.first().map_or(0, |(_, values)| values.len());
    let title = if frames > MOST_FRAMES { format!("The first {MOST_FRAMES} frames") } else { "Frame by frame".into() };
    let mut chart = Chart::new(title, "Frame", "Cone contrast (%)");
    let points = |wanted: String| {
        let values = columns.iter().filter(move |(name, _)| *name == wanted).flat_map(|(_, values)| values);
        values.take(MOST_FRAMES).zip(0..).map(|(contrast, frame)| [f64::from(frame), 100.0 * contrast])
    };
    for (cone, ink) in crate::colour::CONE_NAMES.into_iter().zip([Ink::Red, Ink::Green, Ink::Blue]) {
        chart.add("asked", Ink::Faint, Stroke::Thin, points(format!("asked_{cone}")));
        chart.add(cone, ink, Stroke::Line, points(format!("achieved_{cone}")));
    }
    chart
}
