//! A pattern's pixels.

use std::f64::consts::TAU;

use super::{Delivery, Extent, Form, Motion, Palette, Pattern, Place, Renderer, Series, SeriesError, Viewing};
use crate::colour::Contrast;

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
    pub const MAX_STEPS: usize = 99;

    pub(super) fn new(pattern: Pattern, viewing: Viewing, extent: Extent, contrast: Contrast) -> Self {
        let cycles_per_frame = pattern.motion.hz().zip(viewing.refresh_hz).map_or(0.0, |(hz, refresh)| hz / refresh);
        Self { pattern, viewing, extent, cycles_per_frame, contrast, peaks: [contrast, contrast.scaled(-1.0)] }
    }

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

    /// `None` for a still.
    pub fn frames_per_second(&self) -> Option<f64> {
        self.extent.frames.and(self.viewing.refresh_hz)
    }

    /// The pattern at each contrast of a series that ends at its own, or else alone.
    pub fn series(&self, series: Option<Series>) -> Result<Vec<Self>, SeriesError> {
        if let Some(count) = series.map(|series| series.steps).filter(|&steps| steps > Self::MAX_STEPS) {
            return Err(SeriesError::Size { count, least: 2, most: Self::MAX_STEPS });
        }
        let contrasts =
            series.map_or(Ok(vec![1.0]), Series::shares)?.into_iter().map(|share| self.contrast.scaled(share));
        Ok(contrasts.map(|contrast| Self::new(self.pattern, self.viewing, self.extent, contrast)).collect())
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
