//! Contrast series and lookup tables.

use serde::{Deserialize, Serialize};

use super::answer::{Answer, Concern, as_object};
use super::canvas::{Canvas, Colour};
use super::error::Result;
use crate::colour::Observer;
use crate::display::{Depth, Gun};
use crate::exchange::{Provenance, Sheet};
use crate::files::Destination;
use crate::profile::Profile;
use crate::stimulus::{ContrastSeries, Stimulus, coarseness};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeriesRequest {
    /// The strongest stimulus.
    pub colour: Colour,
    pub kind: SeriesKind,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SeriesKind {
    Steps(ContrastSeries),
    /// Indexed colours: so many entries, from minus the contrast to plus it.
    Table(usize),
}

/// A table of numbers, with the `facts` that hold for all of it.
#[derive(Clone, Debug, Serialize)]
pub struct Columns<Facts = ()> {
    #[serde(flatten)]
    codes: Option<Codes>,
    #[serde(flatten)]
    pub facts: Facts,
    /// Where it was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(rename = "columns", serialize_with = "columns_of")]
    pub sheet: Sheet,
}

/// What a table's codes hold for.
#[derive(Clone, Debug, Serialize)]
struct Codes {
    background: [u16; 3],
    bits: Depth,
    delivery: String,
}

fn columns_of<S: serde::Serializer>(sheet: &Sheet, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    as_object(&sheet.columns, serializer)
}

impl<Facts> Columns<Facts> {
    pub(super) fn of_codes(Canvas { palette, setting, .. }: &Canvas, sheet: Sheet, facts: Facts) -> Self {
        let delivery = setting.delivery_for_colours().to_string();
        let codes = Codes { background: palette.background(), bits: palette.depth(), delivery };
        Self { codes: Some(codes), facts, output: None, sheet }
    }

    /// Each row's red, green and blue.
    pub fn codes(&self) -> Vec<[f64; 3]> {
        let column = |gun: Gun| self.sheet.columns.iter().find(|(name, _)| name == gun.name());
        let [Some((_, red)), Some((_, green)), Some((_, blue))] = Gun::ALL.map(column) else { return Vec::new() };
        red.iter().zip(green).zip(blue).map(|((&red, &green), &blue)| [red, green, blue]).collect()
    }

    pub fn save(&mut self, destination: &Destination) -> Result<()> {
        self.sheet.write(destination)?;
        self.output = Some(destination.path.to_string_lossy().into());
        Ok(())
    }
}

pub fn series(canvas: &Canvas, request: &SeriesRequest) -> Result<Answer<Columns>> {
    let palette = &canvas.palette;
    let contrast = canvas.contrast(request.colour)?;
    let delivery = canvas.setting.delivery_for_colours();
    let mut provenance = canvas.provenance();
    let (title, stimuli) = match request.kind {
        SeriesKind::Steps(series) => ("Contrast series", palette.series(contrast, series, delivery)?),
        SeriesKind::Table(entries) => {
            provenance = provenance.with("background_index", entries / 2);
            ("Indexed colours", palette.colour_table(contrast, entries, delivery)?)
        }
    };
    provenance.labels.extend(coarseness(&stimuli));
    let warnings = provenance.labels.clone();
    let columns = Columns::of_codes(canvas, sheet_of_stimuli(title, &stimuli, provenance), ());
    Ok(canvas.answer(columns).warning(Concern::Stimulus, warnings))
}

/// A video lookup table of so many entries that makes light linear.
pub fn lut(profile: &Profile, entries: usize) -> Result<Answer<Columns>> {
    let sheet = Sheet::linearising(profile, entries)?;
    let warnings = sheet.provenance.labels.clone();
    let columns = Columns { codes: None, facts: (), output: None, sheet };
    Ok(Answer::of(profile, &Observer::default(), columns).warning(Concern::Export, warnings))
}

/// A row per stimulus: its codes, which with dither or noisy-bit are means, and its contrasts.
pub(super) fn sheet_of_stimuli(title: &str, stimuli: &[Stimulus], provenance: Provenance) -> Sheet {
    let each = |triplet: fn(&Stimulus) -> [f64; 3]| stimuli.iter().map(triplet).collect::<Vec<_>>();
    let columns = [
        Sheet::three_columns(Gun::ALL.map(Gun::name), &each(Stimulus::mean_codes)),
        Sheet::three_columns(["asked_L", "asked_M", "asked_S"], &each(|stimulus| stimulus.asked.0)),
        Sheet::three_columns(["achieved_L", "achieved_M", "achieved_S"], &each(|stimulus| stimulus.achieved.0)),
    ];
    Sheet { title: title.into(), columns: columns.concat(), provenance }
}
