//! The codes for a colour, or for a list of them.

mod appraisal;
mod fields;
mod list;

use serde::{Deserialize, Serialize};

pub use self::appraisal::{Appraisal, Optics};
use self::fields::{Fields, Shape, Stimuli};
pub use self::list::ListError;
pub(super) use self::list::isolate_rows;
use super::answer::{Answer, Concern, Warning};
use super::canvas::{Canvas, Colour};
use super::error::Result;
use super::sheets::sheet_of_stimuli;
use crate::exchange::stimulus_list::StimulusList;
use crate::exchange::{Provenance, Sheet};
use crate::stimulus::{Space, Stimulus, Verified, coarseness};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IsolateRequest {
    pub wanted: Wanted,
    #[serde(default)]
    pub optics: Optics,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wanted {
    /// A step from the background.
    Step(Colour),
    /// A modulation that goes equally far both ways.
    Symmetric(Colour),
    List(Space, StimulusList),
}

impl IsolateRequest {
    /// For a step.
    pub fn of(colour: Colour) -> Self {
        Self { wanted: Wanted::Step(colour), optics: Optics::default() }
    }
}

/// A step, a modulation's two poles, or a list.
pub struct Isolated<'a> {
    pub canvas: &'a Canvas<'a>,
    pub stimuli: Vec<Stimulus>,
    /// Empty, or what the meter saw of each.
    pub verified: Vec<Verified>,
    pub is_list: bool,
    optics: Optics,
    passed_over: Vec<String>,
}

pub fn isolate<'a>(canvas: &'a Canvas<'a>, request: &IsolateRequest) -> Result<Isolated<'a>> {
    request.optics.check(canvas.profile)?;
    let delivery = canvas.setting.delivery_for_colours();
    let mut passed_over = Vec::new();
    let stimuli = match &request.wanted {
        Wanted::Step(colour) => canvas.palette.poles(canvas.contrast(*colour)?, delivery, false)?,
        Wanted::Symmetric(colour) => canvas.palette.poles(canvas.contrast(*colour)?, delivery, true)?,
        Wanted::List(space, list) => {
            passed_over.clone_from(&list.warnings);
            isolate_rows(canvas, *space, &list.rows)?
        }
    };
    let is_list = matches!(request.wanted, Wanted::List(..));
    Ok(Isolated { canvas, stimuli, verified: Vec::new(), is_list, optics: request.optics, passed_over })
}

impl<'a> Isolated<'a> {
    /// The stimuli that a meter was shown, which refining may have changed.
    pub fn of_verified(canvas: &'a Canvas<'a>, verified: &[Verified]) -> Self {
        let (stimuli, passed_over) = (Vec::new(), Vec::new());
        let is_list = verified.len() > 2;
        Self { canvas, stimuli, verified: Vec::new(), is_list, optics: Optics::default(), passed_over }
            .with_verified(verified.into())
    }

    #[must_use]
    pub fn with_verified(self, verified: Vec<Verified>) -> Self {
        Self { stimuli: verified.iter().map(|result| result.stimulus.clone()).collect(), verified, ..self }
    }

    /// The first stimulus's errors and its effects in the eye. It takes far longer than the codes. A list has none.
    pub fn appraisal(&self) -> Option<Appraisal> {
        let stimulus = self.stimuli.first().filter(|_| !self.is_list)?;
        Some(Appraisal::of(self.canvas, stimulus, self.optics))
    }

    /// With the [`appraisal`](Self::appraisal), if one is given.
    pub fn answer<'b>(&'b self, appraisal: Option<&'b Appraisal>) -> Answer<impl Serialize + 'b> {
        let all = self.all();
        let shape = if self.is_list {
            Shape::List { stimuli: all }
        } else {
            let mut poles = all.fields().map(Box::new);
            Shape::Single { stimulus: poles.next(), opposite: poles.next() }
        };
        self.answer_with(appraisal, shape)
    }

    /// The answer without any stimulus's own fields, which [`rows`](Self::rows) gives.
    pub fn summary(&self) -> Answer<impl Serialize + '_> {
        self.answer_with(None, Shape::Single { stimulus: None, opposite: None })
    }

    /// Each stimulus's fields.
    pub fn rows(&self) -> impl Iterator<Item = impl Serialize> {
        self.all().fields()
    }

    /// Its warnings, but for the profile's.
    pub fn warnings(&self) -> Vec<Warning> {
        self.with_warnings(Answer::bare(())).warnings
    }

    fn all(&self) -> Stimuli<'_> {
        Stimuli { palette: &self.canvas.palette, stimuli: &self.stimuli, verified: &self.verified }
    }

    fn answer_with<'b>(&'b self, appraisal: Option<&'b Appraisal>, shape: Shape<'b>) -> Answer<Fields<'b>> {
        let Canvas { palette, setting, .. } = self.canvas;
        let fields = Fields {
            background: palette.background(),
            background_luminance: palette.luminance(palette.background()),
            bits: palette.depth(),
            delivery: setting.delivery_for_colours().to_string(),
            area: palette.other_area(),
            appraisal,
            shape,
        };
        self.with_warnings(self.canvas.answer(fields))
    }

    fn with_warnings<T>(&self, answer: Answer<T>) -> Answer<T> {
        answer
            .warning(Concern::Input, self.passed_over.clone())
            .warning(Concern::Measurement, self.verified.iter().flat_map(|result| result.notes.clone()))
            .warning(Concern::Stimulus, coarseness(&self.stimuli))
            .warning(Concern::Stimulus, self.change_of_surround())
    }

    /// What a large stimulus does to the background around it cannot be undone by the stimulus's own codes.
    fn change_of_surround(&self) -> Option<String> {
        /// As a share of the light.
        const NOTICEABLE: f64 = 0.002;
        let frame = self.canvas.palette.frame().filter(|frame| frame.layouts().0 < 1.0)?;
        let changes = self.stimuli.iter().map(|stimulus| frame.on_surround(stimulus.shown) - 1.0);
        let largest = changes.max_by(|a, b| a.abs().total_cmp(&b.abs())).filter(|change| change.abs() > NOTICEABLE)?;
        Some(format!(
            "the contrast is that against the background before the stimulus. While it is shown, the background around \
             it changes by up to {:+.1}%",
            100.0 * largest
        ))
    }

    /// The codes and contrasts, to save.
    pub fn sheet(&self) -> Sheet {
        let delivery = self.stimuli.first().map(|stimulus| stimulus.delivery).unwrap_or_default();
        let mut provenance = Provenance::of_codes(self.canvas.profile, &self.canvas.palette, delivery);
        provenance.labels.extend(coarseness(&self.stimuli));
        sheet_of_stimuli("Stimuli", &self.stimuli, provenance)
    }
}
