//! Why a request is no stimulus on this display.

use crate::display::{Gun, ModelError};

/// Why a stimulus cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StimulusError {
    #[error(
        "out of gamut: the {gun} gun would need {needed:.3} of its full light, and has 0 to 1. \
         The limit in this direction on this background is {:.2}% pooled contrast",
        limit * 100.0
    )]
    OutOfGamut { gun: Gun, needed: f64, limit: f64 },
    #[error("the background gives the {0} cones no light, so contrast on it has no meaning")]
    DarkBackground(&'static str),
    #[error("in {0} the box shows only greys, so the background needs three equal codes")]
    ColouredBackground(&'static str),
    #[error("the {gun} code {code} is above this display's highest, {max}")]
    CodeTooHigh { gun: Gun, code: u16, max: u16 },
    #[error("a background of {luminance} cd/m² is beyond this display, which runs from {black:.2} to {white:.2}")]
    Luminance { luminance: f64, black: f64, white: f64 },
    #[error(
        "{0} needs light in real units, and this profile's unit is arbitrary: only its contrasts and chromaticities hold"
    )]
    ArbitraryUnit(&'static str),
    #[error("an area is a share of the screen from 0 to 1, not {0}")]
    Area(f64),
    #[error(
        "{0}, so this profile holds only for a stimulus of its own patch's size. \
         Calibrate with the standard plan and a patch of the usual size"
    )]
    UnknownFrameLoad(&'static str),
    #[error("a dither tile has 1 to {most} pixels a side, not {side}")]
    TileSide { side: u8, most: u8 },
    #[error("a contrast must be a finite number")]
    NotFinite,
    #[error(transparent)]
    Space(#[from] SpaceError),
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// Why some coordinates are not a light on this display.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SpaceError {
    #[error(
        "PsychoPy's DKL is defined only on the background at half of each gun's light: \
         use that background, or Brainard's DKL"
    )]
    PsychoPyBackground,
    #[error("PsychoPy's DKL has a fixed luminance, which a lab's own isoluminance cannot change: use Brainard's DKL")]
    PsychoPyLuminance,
    #[error("x and y are not a chromaticity: x must be 0 or more, y above 0, and their sum 1 at most")]
    NotXy,
    #[error("no light has these CIELUV coordinates: their chroma is too great for their lightness")]
    NotLuv,
    #[error("sRGB values run from 0 to 1: divide 8-bit ones by 255")]
    NotSrgb,
    #[error("a white needs x and y above 0 with a sum below 1, and a luminance above 0")]
    NotWhite,
    #[error("this display cannot show that white at any luminance: give its x, y and Y instead")]
    WhiteOutOfGamut,
    #[error("l and s are not a MacLeod-Boynton chromaticity: l must be from 0 to 1, and s 0 or more")]
    NotMacLeodBoynton,
    #[error(
        "an isoluminant setting belongs to a background, so it cannot define that background's MacLeod-Boynton \
         coordinates: give the L:M ratio instead, or the background in another space"
    )]
    NullWithoutBackground,
    #[error("the background is the white, so it cannot be given relative to that white: give it in another space")]
    BackgroundAsItsOwnWhite,
    #[error("the background is out of gamut: the {gun} gun would need {needed:.3} of its full light, and has 0 to 1")]
    BackgroundOutOfGamut { gun: Gun, needed: f64 },
}
