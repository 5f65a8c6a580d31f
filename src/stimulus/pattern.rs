//! Spots, gratings, Gabors and checkerboards, sized in degrees and seconds.

use std::f64::consts::{SQRT_2, TAU};

use super::{Delivery, Extent, Palette, Place, Renderer};
use crate::colour::Contrast;

/// A pattern's shape in space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    /// A disc with a sharp edge
    Spot,
    /// A sine wave
    Grating,
    /// A sine wave in a Gaussian window
    Gabor,
    /// Squares, each half a cycle wide
    Checkerboard,
}

/// How a pattern changes, in cycles per second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Still,
    /// The carrier moves: to the right, at an orientation of 0.
    Drift(f64),
    /// The contrast follows a cosine.
    Flicker(f64),
    /// The contrast changes sign twice a cycle.
    Reversal(f64),
}

/// What the pattern is shown on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewing {
    pub pixels_per_degree: f64,
    pub refresh_hz: Option<f64>,
}

/// The scale at the centre of a flat screen. Its width and distance are in the same unit.
pub fn pixels_per_degree(pixels_across: u32, width: f64, distance: f64) -> f64 {
    f64::from(pixels_across) / width * distance.to_radians()
}

/// A pattern, with lengths and angles in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    pub form: Form,
    /// The image's width, and a spot's diameter.
    pub size: f64,
    /// The image's height, if it is not square. A spot has none.
    pub height: Option<f64>,
    /// In cycles per degree.
    pub frequency: f64,
    /// The SD of a Gabor's window, if not a sixth of the image's shorter side.
    pub sigma: Option<f64>,
    /// Clockwise from vertical bars.
    pub orientation: f64,
    /// At 0, a grating has a peak at the centre, and a checkerboard a corner.
    pub phase: f64,
    pub motion: Motion,
    pub seconds: f64,
}

impl Default for Pattern {
    fn default() -> Self {
        Self {
            form: Form::Gabor,
            size: 6.0,
            height: None,
            frequency: 1.0,
            sigma: None,
            orientation: 0.0,
            phase: 0.0,
            motion: Motion::Still,
            seconds: 1.0,
        }
    }
}

/// Why a pattern cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum PatternError {
    #[error(
        "the pattern would alias: it reaches {reaches:.2} cycles per degree, and these pixels carry less than \
         {limit:.2}. Make it coarser, or view it from further away"
    )]
    SpatialAliasing { reaches: f64, limit: f64 },
    #[error("{hz} Hz would alias: a refresh rate of {refresh:.1} Hz carries less than {:.1} Hz", refresh / 2.0)]
    TemporalAliasing { hz: f64, refresh: f64 },
    #[error("the profile has no refresh rate, and a pattern that changes needs one: give the display's")]
    NoRefreshRate,
    #[error("a spot has no bars to drift: make it flicker, or choose another pattern")]
    DriftingSpot,
    #[error(
        "the pattern would have {} frames of {}×{} pixels; it needs 1 to {} frames of 1 to {} pixels",
        .0.frame_count(), .0.width, .0.height, Extent::MAX_FRAMES, Extent::MAX_PIXELS
    )]
    Size(Extent),
}

impl Motion {
    pub fn hz(self) -> Option<f64> {
        match self {
            Self::Still => None,
            Self::Drift(hz) | Self::Flicker(hz) | Self::Reversal(hz) => Some(hz),
        }
    }
}

impl Pattern {
    /// The frequency of its strongest component, in cycles per degree. A checkerboard's is diagonal.
    pub fn spatial_frequency(&self) -> Option<f64> {
        match self.form {
            Form::Spot => None,
            Form::Grating | Form::Gabor => Some(self.frequency),
            Form::Checkerboard => Some(self.frequency * SQRT_2),
        }
    }

    fn sides(&self) -> [f64; 2] {
        [self.size, self.height.filter(|_| self.form != Form::Spot).unwrap_or(self.size)]
    }

    fn window_sd(&self) -> f64 {
        self.sigma.unwrap_or(self.sides()[0].min(self.sides()[1]) / 6.0)
    }

    /// The pattern in pixels and frames, with `contrast` at its peak.
    pub fn on(self, viewing: Viewing, contrast: Contrast) -> Result<Drawing, PatternError> {
        let limit = viewing.pixels_per_degree / 2.0;
        let reaches = match self.form {
            Form::Spot => 0.0,
            // The window spreads the spectrum. At three SDs it is down to 1%.
            Form::Gabor => self.frequency + 3.0 / (TAU * self.window_sd()),
            Form::Grating | Form::Checkerboard => self.frequency,
        };
        // Unlike a sine, a square wave keeps its amplitude at two samples a cycle.
        let aliases =
            |frequency: f64, limit: f64, is_square: bool| frequency > limit || frequency == limit && !is_square;
        if aliases(reaches, limit, self.form == Form::Checkerboard) {
            return Err(PatternError::SpatialAliasing { reaches, limit });
        }
        let (mut frames, mut cycles_per_frame) = (None, 0.0);
        if let Some(hz) = self.motion.hz() {
            let refresh = viewing.refresh_hz.ok_or(PatternError::NoRefreshRate)?;
            if matches!((self.form, self.motion), (Form::Spot, Motion::Drift(_))) {
                return Err(PatternError::DriftingSpot);
            }
            if aliases(hz.abs(), refresh / 2.0, matches!(self.motion, Motion::Reversal(_))) {
                return Err(PatternError::TemporalAliasing { hz, refresh });
            }
            (frames, cycles_per_frame) = (Some((self.seconds * refresh).round() as usize), hz / refresh);
        }
        let [width, height] = self.sides().map(|side| (side * viewing.pixels_per_degree).round() as usize);
        let extent = Extent { frames, height, width };
        if !extent.is_within_limits() {
            return Err(PatternError::Size(extent));
        }
        let peaks = [contrast, contrast.scaled(-1.0)];
        Ok(Drawing { pattern: self, viewing, extent, cycles_per_frame, contrast, peaks })
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { form, frequency, orientation, phase, .. } = self;
        let [width, height] = self.sides();
        write!(formatter, "{form:?}, {width}°×{height}°")?;
        if *form != Form::Spot {
            write!(formatter, ", {frequency} c/°, orientation {orientation}°, phase {phase}°")?;
        }
        if *form == Form::Gabor {
            write!(formatter, ", SD {:.3}°", self.window_sd())?;
        }
        match self.motion {
            Motion::Still => Ok(()),
            Motion::Drift(hz) => write!(formatter, ", drifting at {hz} Hz"),
            Motion::Flicker(hz) => write!(formatter, ", flickering at {hz} Hz"),
            Motion::Reversal(hz) => write!(formatter, ", square-wave flicker at {hz} Hz"),
        }
    }
}

/// A pattern that gives pixels of cone contrast, for any frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pattern: Pattern,
    viewing: Viewing,
    extent: Extent,
    cycles_per_frame: f64,
    contrast: Contrast,
    /// The contrasts that are drawn at the peaks and in the troughs.
    peaks: [Contrast; 2],
}

impl Drawing {
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub fn viewing(&self) -> Viewing {
        self.viewing
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// The contrast that was asked for at the peak.
    pub fn contrast(&self) -> Contrast {
        self.contrast
    }

    /// A renderer for it, and the delivery that results. A pattern of two colours can have the best
    /// triplets, as [`Palette::isolate`] gives them; in any other, each gun is rounded.
    pub fn prepare(&mut self, palette: &Palette, delivery: Delivery) -> (Renderer, Delivery) {
        let renderer = Renderer::new(palette, delivery);
        let Pattern { form, motion, .. } = self.pattern;
        let has_two_colours = matches!(form, Form::Spot | Form::Checkerboard) && !matches!(motion, Motion::Flicker(_));
        let is_best = delivery == Delivery::Best && has_two_colours;
        // A peak that is out of gamut is left for the renderer to report, if it is ever drawn.
        let best = |peak| palette.isolate(peak).map_or(peak, |stimulus| stimulus.achieved);
        self.peaks = [self.contrast, self.contrast.scaled(-1.0)].map(|peak| if is_best { best(peak) } else { peak });
        let delivered = if is_best { delivery } else { renderer.delivery() };
        (renderer, delivered)
    }

    /// Ways in which whole pixels and frames keep it from being just what was asked.
    pub fn warnings(&self) -> Vec<String> {
        let is_whole = |count: f64| (count - count.round()).abs() < 0.01;
        let Pattern { form, frequency, motion, .. } = self.pattern;
        let check = self.viewing.pixels_per_degree / frequency / 2.0;
        let half_cycle = 0.5 / self.cycles_per_frame.abs();
        let cycles = self.cycles_per_frame.abs() * self.extent.frame_count() as f64;
        let warnings = [
            (form == Form::Checkerboard && !is_whole(check))
                .then(|| format!("a check is {check:.2} pixels wide, so checks differ by a pixel")),
            (matches!(motion, Motion::Reversal(_)) && !is_whole(half_cycle))
                .then(|| format!("half a cycle is {half_cycle:.2} frames, so half-cycles differ by a frame")),
            (!is_whole(cycles)).then(|| format!("the movie holds {cycles:.2} cycles, so it would jump if looped")),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// Fills a run of pixels that begins at `place`. Frames past the last continue the motion.
    pub fn fill(&self, place: Place, pixels: &mut [[f32; 3]]) {
        let Pattern { form, frequency, orientation, phase, motion, size, .. } = self.pattern;
        let Extent { height, width, .. } = self.extent;
        let cycles = self.cycles_per_frame * place.frame as f64;
        let (gain, travel) = match motion {
            Motion::Still | Motion::Drift(_) => (1.0, TAU * cycles),
            Motion::Flicker(_) => ((TAU * cycles).cos(), 0.0),
            Motion::Reversal(_) => (if (cycles.abs() + 1e-9).fract() < 0.5 { 1.0 } else { -1.0 }, 0.0),
        };
        let (sine, cosine) = orientation.to_radians().sin_cos();
        let spread = 2.0 * self.pattern.window_sd().powi(2);
        // Waves and windows are products of a column's term and a row's, so no pixel needs a sine of its own.
        let term = |index: usize, count: usize, [across, along]: [f64; 2], phase: f64| {
            let centre = if form == Form::Checkerboard { (count / 2) as f64 } else { count as f64 / 2.0 };
            let degrees = (index as f64 + 0.5 - centre) / self.viewing.pixels_per_degree;
            let turn = TAU * frequency * degrees;
            let window = if form == Form::Gabor { (-degrees * degrees / spread).exp() } else { 1.0 };
            Term { degrees, window, across: (turn * across + phase).sin_cos(), along: (turn * along).sin_cos() }
        };
        let columns: Vec<Term> = (0..width).map(|column| term(column, width, [cosine, -sine], 0.0)).collect();
        let (mut row, mut first, mut rest) = (place.pixel / width, place.pixel % width, pixels);
        while !rest.is_empty() {
            // The nudge keeps an edge that runs through pixels' centres from being ragged.
            let y = term(row, height, [sine, cosine], phase.to_radians() - travel + 1e-9);
            let (line, later) = rest.split_at_mut(rest.len().min(width - first));
            for (pixel, x) in line.iter_mut().zip(&columns[first..]) {
                let value = gain * x.value_with(&y, form, size / 2.0);
                *pixel = self.peaks[usize::from(value < 0.0)].0.map(|cone| (cone * value.abs()) as f32);
            }
            (row, first, rest) = (row + 1, 0, later);
        }
    }
}

/// A column's or a row's share in a pixel's value.
struct Term {
    degrees: f64,
    window: f64,
    /// The sine and cosine of its phase across the bars, and along them.
    across: (f64, f64),
    along: (f64, f64),
}

impl Term {
    fn value_with(&self, row: &Self, form: Form, radius: f64) -> f64 {
        let sine_of_sum = |a: (f64, f64), b: (f64, f64)| a.0 * b.1 + a.1 * b.0;
        match form {
            Form::Spot => f64::from(u8::from(self.degrees.powi(2) + row.degrees.powi(2) <= radius * radius)),
            Form::Checkerboard => (sine_of_sum(self.across, row.across) * sine_of_sum(self.along, row.along)).signum(),
            Form::Grating | Form::Gabor => {
                self.window * row.window * (self.across.1 * row.across.1 - self.across.0 * row.across.0)
            }
        }
    }
}
