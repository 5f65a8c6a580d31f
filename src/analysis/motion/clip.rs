//! A grey movie that is fit to analyse.

use super::Plane;
use crate::analysis::{BadInput, Image};

/// Frames of light, divided by the movie's mean so that differences are contrasts.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    frames: Vec<Plane>,
    contrast: f64,
    has_negatives: bool,
}

impl Clip {
    pub const MIN_SIDE: usize = 16;
    pub const MAX_SIDE: usize = 4096;
    pub const MAX_FRAMES: usize = 100_000;
    /// In all frames together: a gigabyte.
    pub const MAX_PIXELS: usize = 1 << 28;

    /// Fails if a movie of this size cannot be analysed.
    pub fn check_size(frames: usize, height: usize, width: usize) -> Result<(), BadInput> {
        let problem = if frames < 2 {
            format!("motion needs at least two frames, and it has {frames}")
        } else if height.min(width) < Self::MIN_SIDE {
            format!("frames of {width}×{height} pixels are too small: each side needs {}", Self::MIN_SIDE)
        } else if height.max(width) > Self::MAX_SIDE
            || frames > Self::MAX_FRAMES
            || frames.saturating_mul(height * width) > Self::MAX_PIXELS
        {
            format!(
                "{frames} frames of {width}×{height} are too large: the limits are {} pixels a side, {} frames, and {} pixels in all",
                Self::MAX_SIDE,
                Self::MAX_FRAMES,
                Self::MAX_PIXELS
            )
        } else {
            return Ok(());
        };
        Err(BadInput::new("movie", problem))
    }

    /// Takes frames of light in any unit.
    pub fn new(mut frames: Vec<Plane>) -> Result<Self, BadInput> {
        let (height, width) = frames.first().map_or((0, 0), |frame| (frame.height, frame.width));
        Self::check_size(frames.len(), height, width)?;
        for (number, frame) in frames.iter().enumerate() {
            if (frame.height, frame.width, frame.values.len()) != (height, width, height * width) {
                return Err(BadInput::new("movie", format!("frame {number} differs in size from the first")));
            }
            if let Some(at) = frame.values.iter().position(|value| !value.is_finite()) {
                let place = format!("frame {number}, row {}, column {} (counted from 0)", at / width, at % width);
                return Err(BadInput::new("movie", format!("it holds {} at {place}", frame.values[at])));
            }
        }
        let count = frames.len() as f64;
        let mean = frames.iter().map(|frame| frame.average(f64::abs)).sum::<f64>() / count;
        let mut has_negatives = false;
        for value in frames.iter_mut().flat_map(|frame| &mut frame.values).filter(|_| mean > 0.0) {
            has_negatives |= *value < 0.0;
            *value = (f64::from(*value) / mean) as f32;
        }
        let contrast = (2.0 * frames.iter().map(Plane::variance).sum::<f64>() / count).sqrt();
        Ok(Self { frames, contrast, has_negatives })
    }

    pub fn frames(&self) -> &[Plane] {
        &self.frames
    }

    pub fn width(&self) -> usize {
        self.frames[0].width
    }

    pub fn height(&self) -> usize {
        self.frames[0].height
    }

    /// That of a grating with the same power: √2 times the RMS contrast.
    pub fn contrast(&self) -> f64 {
        self.contrast
    }

    /// If so its values are not light, and its contrast is relative to their mean size.
    pub fn has_negatives(&self) -> bool {
        self.has_negatives
    }

    /// The x-t slice and the y-t slice, with time running down. Each cuts where the movie changes most.
    pub fn slices(&self) -> [Image; 2] {
        const LONGEST: usize = 512;
        let frames = &self.frames[..self.frames.len().min(LONGEST)];
        let (mut rows, mut columns) = (vec![0.0; self.height()], vec![0.0; self.width()]);
        for pair in frames.windows(2) {
            for (y, row) in rows.iter_mut().enumerate() {
                for (column, (a, b)) in columns.iter_mut().zip(pair[0].row(y).iter().zip(pair[1].row(y))) {
                    (*row, *column) = (*row + (a - b).abs(), *column + (a - b).abs());
                }
            }
        }
        let busiest = |sums: &[f32]| (0..sums.len()).max_by(|&a, &b| sums[a].total_cmp(&sums[b])).unwrap_or(0);
        let (row, column) = (busiest(&rows), busiest(&columns));
        [
            Image::from_fn(self.width(), frames.len(), |x, t| frames[t].at(x, row).into()),
            Image::from_fn(self.height(), frames.len(), |y, t| frames[t].at(column, y).into()),
        ]
    }
}
