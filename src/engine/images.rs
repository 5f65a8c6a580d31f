//! Patterns, and images that are ready to become codes.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::answer::{Answer, Concern};
use super::canvas::{Canvas, Colour};
use super::error::{Error, Result};
use super::limits;
use super::movie::{self, Codes, Gamut, Movie, Progress, Written};
use super::remedy::Remedy;
use crate::analysis::BadInput;
use crate::colour::Contrast;
use crate::display::Depth;
use crate::exchange::{ExportError, extension};
use crate::files::{self, Destination};
use crate::profile::Profile;
use crate::stimulus::{
    ContrastSeries, Delivered, Drawing, Extent, Form, Misfit, Pattern, TemporalProfile, Viewing, pixels_per_degree,
};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PatternRequest {
    pub pattern: Pattern,
    /// The colour at its peak.
    pub colour: Colour,
    pub scale: Scale,
    /// The frame rate, where the profile has none.
    pub refresh: Option<f64>,
    /// An image for each step.
    pub series: Option<ContrastSeries>,
    /// Of noisy-bit's noise.
    #[serde(default)]
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    PixelsPerDegree(f64),
    /// From the eye to the screen, and across its picture, in one unit.
    Screen {
        distance: f64,
        width: f64,
    },
}

impl Scale {
    pub fn pixels_per_degree(self, profile: &Profile) -> Result<f64> {
        match (self, profile.conditions.mode.resolution) {
            (Self::PixelsPerDegree(scale), _) => Ok(scale),
            (Self::Screen { distance, width }, Some([across, _])) => Ok(pixels_per_degree(across, width, distance)),
            (Self::Screen { .. }, None) => {
                Err(Error::remedied("the profile has no resolution", Remedy::PixelsPerDegree))
            }
        }
    }
}

impl PatternRequest {
    /// The pattern at its full contrast, laid out in pixels and frames.
    pub fn drawing(&self, canvas: &Canvas) -> Result<Drawing> {
        self.check()?;
        canvas.check_area_of_image()?;
        let refresh_hz = canvas.frame_rate(self.refresh)?;
        let viewing = Viewing { pixels_per_degree: self.scale.pixels_per_degree(canvas.profile)?, refresh_hz };
        Ok(self.pattern.on(viewing, canvas.contrast(self.colour)?)?)
    }

    fn check(&self) -> std::result::Result<(), BadInput> {
        let pattern = self.pattern;
        limits::SIZE.check([pattern.size])?;
        limits::HEIGHT.check(pattern.height)?;
        limits::FREQUENCY.check([pattern.frequency])?;
        limits::SIGMA.check(pattern.sigma)?;
        limits::ORIENTATION.check([pattern.orientation])?;
        limits::PHASE.check([pattern.phase])?;
        limits::SECONDS.check([pattern.seconds])?;
        match pattern.motion {
            TemporalProfile::Still => {}
            TemporalProfile::Drift(hz) => limits::DRIFT.check([hz])?,
            TemporalProfile::Flicker(hz) | TemporalProfile::Reversal(hz) => limits::FLICKER.check([hz])?,
        }
        match self.scale {
            Scale::PixelsPerDegree(scale) => limits::PIXELS_PER_DEGREE.check([scale]),
            Scale::Screen { distance, width } => {
                limits::DISTANCE.check([distance])?;
                limits::SCREEN_WIDTH.check([width])
            }
        }
    }

    /// A warning for each setting that was given and that this form has no use for.
    fn unused(&self) -> impl Iterator<Item = String> {
        let (given, usual) = (self.pattern, Pattern::default());
        let is_spot = given.form == Form::Spot;
        let settings = [
            ("sigma", given.sigma.is_some() && given.form != Form::Gabor),
            ("frequency", given.frequency != usual.frequency && is_spot),
            ("orientation", given.orientation != usual.orientation && is_spot),
            ("phase", given.phase != usual.phase && is_spot),
        ];
        let unused = settings.into_iter().filter(|(_, is_unused)| *is_unused);
        unused.map(move |(setting, _)| format!("{setting} does nothing to a {}", <&str>::from(given.form)))
    }
}

/// Images that are ready to be written. Writing them needs no profile, so it can go to another thread.
pub struct Images {
    /// Never none.
    movies: Vec<Movie>,
    answer: Answer<Made>,
    /// The file that they are read from.
    input: Option<PathBuf>,
}

/// The files that were written, and what their pixels give.
#[derive(Clone, Debug, Serialize)]
pub struct Made {
    #[serde(flatten)]
    particulars: Particulars,
    pub outputs: Vec<String>,
    pub shape: Vec<usize>,
    pub delivery: Option<String>,
    pub background: [u16; 3],
    pub bits: Depth,
    #[serde(skip)]
    pub written: Vec<Written>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Particulars {
    /// The lists have an entry for each step.
    Pattern {
        contrasts: Vec<Contrast>,
        achieved: Vec<Contrast>,
        leaks: Vec<f64>,
        pixels_per_degree: f64,
        frames_per_second: Option<f64>,
    },
    Rendered {
        scale: f64,
        out_of_gamut: u64,
        #[serde(flatten)]
        peak: Option<Peak>,
    },
}

/// What one image's pixels give where it is strongest.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Peak {
    pub asked: Contrast,
    pub achieved: Contrast,
    pub leak: f64,
}

impl From<Delivered> for Peak {
    fn from(delivered: Delivered) -> Self {
        Self { asked: delivered.asked, achieved: delivered.achieved, leak: delivered.leak() }
    }
}

pub fn pattern(canvas: &Canvas, request: &PatternRequest) -> Result<Images> {
    let drawing = request.drawing(canvas)?;
    let delivery = canvas.setting.delivery_for_images();
    let mut movies =
        Movie::of_patterns(canvas.profile, &canvas.palette, drawing.series(request.series)?, delivery, request.seed);
    movies.iter_mut().for_each(|movie| movie.provenance.labels.extend(request.unused()));
    let particulars = Particulars::Pattern {
        contrasts: Vec::new(),
        achieved: Vec::new(),
        leaks: Vec::new(),
        pixels_per_degree: drawing.viewing().pixels_per_degree,
        frames_per_second: drawing.frames_per_second(),
    };
    Ok(Images::new(canvas, movies, particulars))
}

impl Images {
    /// Those of a movie that is read from the file `input`.
    pub(super) fn of_input(canvas: &Canvas, movie: Movie, input: PathBuf) -> Self {
        let particulars = Particulars::Rendered { scale: movie.renderer.scale, out_of_gamut: 0, peak: None };
        Self { input: Some(input), ..Self::new(canvas, vec![movie], particulars) }
    }

    fn new(Canvas { profile, palette, .. }: &Canvas, movies: Vec<Movie>, particulars: Particulars) -> Self {
        let made = Made {
            particulars,
            outputs: Vec::new(),
            shape: Vec::new(),
            delivery: None,
            background: palette.background(),
            bits: palette.depth(),
            written: Vec::new(),
        };
        Self { movies, answer: Answer::of(profile, palette.observer(), made), input: None }
    }

    /// The size of each.
    pub fn extent(&self) -> Extent {
        self.movies[0].source.extent()
    }

    /// How many there are: one for each step of a series.
    pub fn count(&self) -> usize {
        self.movies.len()
    }

    /// Whether they would be written under just this name, and not as numbered files.
    pub fn is_one_file(&self, path: &Path) -> bool {
        self.count() == 1 && (extension(path) == "npy" || self.extent().frames.is_none())
    }

    /// Whether they could be fitted to the gamut, and that has not been asked for. A pattern cannot be.
    fn can_fit(&self) -> bool {
        self.input.is_some() && self.movies[0].gamut == Gamut::Error
    }

    /// Writes all of them, or on any error nothing.
    pub fn write(self, destination: &Destination, progress: Progress) -> Result<Answer<Made>> {
        if let Some(input) = self.input.as_ref().filter(|input| files::is_same(input, &destination.path)) {
            return Err(format!("{} is the input itself: choose another name for its codes", input.display()).into());
        }
        let can_fit = self.can_fit();
        let written =
            movie::write(self.movies, destination, progress).map_err(|error| advise(error.into(), can_fit))?;
        let outputs = written.iter().map(|movie| movie.file.to_string_lossy().into()).collect();
        let mut answer = finish(self.answer, written);
        answer.result.outputs = outputs;
        Ok(answer)
    }

    /// Their pixels in memory, one image or movie after another.
    pub fn collect(self, progress: Progress) -> Result<(Codes, Answer<Made>)> {
        let packing = self.movies[0].renderer.packing();
        let (codes, answer) = self.collect_unpacked(progress)?;
        Ok((codes.packed(packing, answer.result.bits), answer))
    }

    /// The same, as the codes that a box would show.
    pub fn collect_unpacked(self, progress: Progress) -> Result<(Codes, Answer<Made>)> {
        let can_fit = self.can_fit();
        let (codes, written) = movie::collect(self.movies, progress).map_err(|error| advise(error, can_fit))?;
        Ok((codes, finish(self.answer, written)))
    }
}

/// Names the remedy for pixels out of gamut, if there is one.
fn advise(mut error: Error, can_fit: bool) -> Error {
    if can_fit && matches!(error.cause(), Some(ExportError::Misfit(Misfit::OutOfGamut { .. }))) {
        error.remedy = Some(Remedy::FitGamut);
    }
    error
}

fn finish(answer: Answer<Made>, written: Vec<Written>) -> Answer<Made> {
    let mut answer = answer.warning(Concern::Stimulus, movie::warnings(&written));
    answer.result.record(written);
    answer
}

impl Made {
    fn record(&mut self, written: Vec<Written>) {
        for delivered in written.iter().flat_map(|movie| movie.delivered) {
            match &mut self.particulars {
                Particulars::Rendered { peak, .. } => *peak = Some(delivered.into()),
                Particulars::Pattern { contrasts, achieved, leaks, .. } => {
                    contrasts.push(delivered.asked);
                    achieved.push(delivered.achieved);
                    leaks.push(delivered.leak());
                }
            }
        }
        if let Some(last) = written.last() {
            self.shape = last.extent.shape();
            self.delivery = Some(last.delivery.to_string());
            if let Particulars::Rendered { scale, out_of_gamut, .. } = &mut self.particulars {
                *scale = last.scale;
                *out_of_gamut = last.out_of_gamut;
            }
        }
        self.written = written;
    }
}
