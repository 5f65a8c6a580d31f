//! The codes of any image or movie: in a file, on standard input, or in memory.

mod file;
mod memory;

use serde::Deserialize;

pub use self::memory::{Pixels, Rendered, render_pixels};
use super::canvas::Canvas;
use super::error::Result;
use super::images::Images;
use super::limits;
use super::movie::{Gamut, Movie};
use crate::exchange::Provenance;
use crate::files::Input;
use crate::stimulus::{Renderer, Space};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RenderRequest {
    /// That of the pixels. Unless given, an array holds cone contrast, and a photograph sRGB.
    pub space: Option<Space>,
    /// A factor on every pixel's cone contrast.
    pub scale: f64,
    pub gamut: Gamut,
    /// Of noisy-bit's noise.
    pub seed: u64,
}

impl Default for RenderRequest {
    fn default() -> Self {
        Self { space: None, scale: 1.0, gamut: Gamut::default(), seed: 0 }
    }
}

impl RenderRequest {
    fn renderer(&self, canvas: &Canvas) -> Result<Renderer> {
        limits::SCALE.check([self.scale])?;
        canvas.check_area_of_image()?;
        // Its flag takes one number, so an image's second and third would be taken for something else.
        if self.space == Some(Space::LuminanceContrast) {
            return Err(
                "an image of luminance contrast is one of cone contrast, with the same on all three cones".into()
            );
        }
        let mut renderer = canvas.renderer();
        renderer.scale = self.scale;
        renderer.seed = self.seed;
        Ok(renderer)
    }
}

/// `input` is a PNG, a JPEG, or an npy array whose shape is `[frames,] height, width, 3`.
pub fn render(canvas: &Canvas, input: Input, request: &RenderRequest) -> Result<Images> {
    let renderer = request.renderer(canvas)?;
    let name = input.name.clone();
    let (source, space) = file::open(canvas, input, request.space)?;
    let mut provenance = Provenance::of_image(canvas.profile, &canvas.palette, renderer.delivery())
        .with("input", name.file_name().unwrap_or_default().display())
        .with("scale", request.scale);
    if space != Space::ConeContrast {
        provenance = provenance.with("space", <&str>::from(space));
    }
    if let Some(white) = space.describe_white(&canvas.palette) {
        provenance = provenance.with("white", white);
    }
    let movie = Movie { gamut: request.gamut, ..Movie::new(source, renderer, provenance) };
    Ok(Images::of_input(canvas, movie.seeded(request.seed), name))
}
