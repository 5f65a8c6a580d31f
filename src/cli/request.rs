//! Options that give a stimulus or a background in the user's own colour space.

use std::ops::RangeInclusive;

use clap::value_parser;

use super::values;
use crate::display::Depth;
use crate::engine::{Background, Colour, Setting};
use crate::stimulus::{Delivery, Space, White};

const RANGE: RangeInclusive<f64> = -1e6..=1e6;

/// At most one of these. The group's id is `stimulus`.
#[derive(clap::Args)]
#[group(id = "stimulus", multiple = false)]
pub struct StimulusRequest {
    /// Cone contrasts as fractions: 0.1 is 10%
    #[arg(long, value_name = "L,M,S", value_parser = coordinates, allow_hyphen_values = true)]
    contrast: Option<[f64; 3]>,
    /// Cone excitations in W/(sr·m²), for fundamentals that peak at 1
    #[arg(long, value_name = "L,M,S", value_parser = coordinates, allow_hyphen_values = true)]
    excitation: Option<[f64; 3]>,
    /// DKL as in Brainard 1996, in units of pooled cone contrast
    #[arg(long, value_name = "LUM,L-M,S", value_parser = coordinates, allow_hyphen_values = true)]
    dkl_brainard: Option<[f64; 3]>,
    /// DKL as in PsychoPy: degrees, degrees and a share of the guns' range
    #[arg(long, value_name = "ELEV,AZIM,RADIUS", value_parser = coordinates, allow_hyphen_values = true)]
    dkl_psychopy: Option<[f64; 3]>,
    /// MacLeod-Boynton chromaticity, and the observer's luminance 683·(L+M)
    #[arg(long, value_name = "l,s,LUM", value_parser = coordinates, allow_hyphen_values = true)]
    macleod_boynton: Option<[f64; 3]>,
    /// CIE 1931 chromaticity, and luminance in cd/m²
    #[arg(long = "xyY", alias = "xyy", value_name = "x,y,Y", value_parser = coordinates, allow_hyphen_values = true)]
    xyy: Option<[f64; 3]>,
    /// Each gun's share of its full light, 0 to 1
    #[arg(long, value_name = "R,G,B", value_parser = coordinates, allow_hyphen_values = true)]
    intensity: Option<[f64; 3]>,
    /// The same contrast on all three cones, as a fraction
    #[arg(long, value_name = "C", value_parser = values::number(RANGE), allow_hyphen_values = true)]
    luminance_contrast: Option<f64>,
    /// CIELAB, relative to --white
    #[arg(long, value_name = "L,a,b", value_parser = coordinates, allow_hyphen_values = true)]
    lab: Option<[f64; 3]>,
    /// CIELAB as lightness, chroma and hue in degrees
    #[arg(long, value_name = "L,C,h", value_parser = coordinates, allow_hyphen_values = true)]
    lch_ab: Option<[f64; 3]>,
    /// CIELUV, relative to --white
    #[arg(long, value_name = "L,u,v", value_parser = coordinates, allow_hyphen_values = true)]
    luv: Option<[f64; 3]>,
    /// CIELUV as lightness, chroma and hue in degrees
    #[arg(long, value_name = "L,C,h", value_parser = coordinates, allow_hyphen_values = true)]
    lch_uv: Option<[f64; 3]>,
    /// sRGB, 0 to 1
    #[arg(long, value_name = "R,G,B", value_parser = coordinates, allow_hyphen_values = true)]
    srgb: Option<[f64; 3]>,
}

impl StimulusRequest {
    pub fn colour(&self) -> Option<Colour> {
        given([
            (Space::ConeContrast, self.contrast),
            (Space::ConeExcitation, self.excitation),
            (Space::DklBrainard, self.dkl_brainard),
            (Space::DklPsychoPy, self.dkl_psychopy),
            (Space::MacLeodBoynton, self.macleod_boynton),
            (Space::XyY, self.xyy),
            (Space::Intensity, self.intensity),
            (Space::LuminanceContrast, self.luminance_contrast.map(achromatic)),
            (Space::Lab, self.lab),
            (Space::LchAb, self.lch_ab),
            (Space::Luv, self.luv),
            (Space::LchUv, self.lch_uv),
            (Space::Srgb, self.srgb),
        ])
    }
}

/// The background, and the white that colours are relative to.
#[derive(clap::Args)]
pub struct BackgroundRequest {
    #[command(flatten)]
    colour: BackgroundColour,
    /// The white of CIELAB, CIELUV and sRGB: display, background, D65, D50 or x,y,Y [default: display, and D65 for sRGB]
    #[arg(long, value_name = "NAME|x,y,Y")]
    white: Option<White>,
    /// The share of the screen that the stimulus covers, where the light depends on the whole frame [default: the patch's]
    #[arg(long, value_name = "SHARE", value_parser = values::number(0.0..=1.0))]
    area: Option<f64>,
}

impl BackgroundRequest {
    /// With the usual delivery.
    pub fn setting(&self) -> Setting {
        Setting { background: self.colour.background(), white: self.white, area: self.area, ..Setting::default() }
    }
}

/// At most one of these. Contrasts and DKL are relative to half of each gun's light.
#[derive(clap::Args)]
#[group(id = "background_colour", multiple = false)]
struct BackgroundColour {
    /// The background's codes [default: half of each gun's light, to which its contrasts and DKL are relative]
    #[arg(long, value_name = "R,G,B", value_parser = values::list::<u16, 3>)]
    background: Option<[u16; 3]>,
    /// Background: cone contrasts as fractions: 0.1 is 10%
    #[arg(long, value_name = "L,M,S", value_parser = coordinates, allow_hyphen_values = true)]
    background_contrast: Option<[f64; 3]>,
    /// Background: cone excitations in W/(sr·m²), for fundamentals that peak at 1
    #[arg(long, value_name = "L,M,S", value_parser = coordinates, allow_hyphen_values = true)]
    background_excitation: Option<[f64; 3]>,
    /// Background: DKL as in Brainard 1996, in units of pooled cone contrast
    #[arg(long, value_name = "LUM,L-M,S", value_parser = coordinates, allow_hyphen_values = true)]
    background_dkl_brainard: Option<[f64; 3]>,
    /// Background: DKL as in PsychoPy: degrees, degrees and a share of the guns' range
    #[arg(long, value_name = "ELEV,AZIM,RADIUS", value_parser = coordinates, allow_hyphen_values = true)]
    background_dkl_psychopy: Option<[f64; 3]>,
    /// Background: MacLeod-Boynton chromaticity, and the observer's luminance 683·(L+M)
    #[arg(long, value_name = "l,s,LUM", value_parser = coordinates, allow_hyphen_values = true)]
    background_macleod_boynton: Option<[f64; 3]>,
    /// Background: CIE 1931 chromaticity, and luminance in cd/m²
    #[arg(long = "background-xyY", alias = "background-xyy", value_name = "x,y,Y", value_parser = coordinates, allow_hyphen_values = true)]
    background_xyy: Option<[f64; 3]>,
    /// Background: each gun's share of its full light, 0 to 1
    #[arg(long, value_name = "R,G,B", value_parser = coordinates, allow_hyphen_values = true)]
    background_intensity: Option<[f64; 3]>,
    /// Background: the same contrast on all three cones, as a fraction
    #[arg(long, value_name = "C", value_parser = values::number(RANGE), allow_hyphen_values = true)]
    background_luminance_contrast: Option<f64>,
    /// Background: CIELAB, relative to --white
    #[arg(long, value_name = "L,a,b", value_parser = coordinates, allow_hyphen_values = true)]
    background_lab: Option<[f64; 3]>,
    /// Background: CIELAB as lightness, chroma and hue in degrees
    #[arg(long, value_name = "L,C,h", value_parser = coordinates, allow_hyphen_values = true)]
    background_lch_ab: Option<[f64; 3]>,
    /// Background: CIELUV, relative to --white
    #[arg(long, value_name = "L,u,v", value_parser = coordinates, allow_hyphen_values = true)]
    background_luv: Option<[f64; 3]>,
    /// Background: CIELUV as lightness, chroma and hue in degrees
    #[arg(long, value_name = "L,C,h", value_parser = coordinates, allow_hyphen_values = true)]
    background_lch_uv: Option<[f64; 3]>,
    /// Background: sRGB, 0 to 1
    #[arg(long, value_name = "R,G,B", value_parser = coordinates, allow_hyphen_values = true)]
    background_srgb: Option<[f64; 3]>,
}

impl BackgroundColour {
    fn background(&self) -> Background {
        let colour = given([
            (Space::ConeContrast, self.background_contrast),
            (Space::ConeExcitation, self.background_excitation),
            (Space::DklBrainard, self.background_dkl_brainard),
            (Space::DklPsychoPy, self.background_dkl_psychopy),
            (Space::MacLeodBoynton, self.background_macleod_boynton),
            (Space::XyY, self.background_xyy),
            (Space::Intensity, self.background_intensity),
            (Space::LuminanceContrast, self.background_luminance_contrast.map(achromatic)),
            (Space::Lab, self.background_lab),
            (Space::LchAb, self.background_lch_ab),
            (Space::Luv, self.background_luv),
            (Space::LchUv, self.background_lch_uv),
            (Space::Srgb, self.background_srgb),
        ]);
        colour.map(Background::Colour).or(self.background.map(Background::Codes)).unwrap_or_default()
    }
}

/// How light between codes is made.
#[derive(clap::Args)]
pub struct DeliveryRequest {
    /// Mix two codes per gun in a tile of N × N pixels [default: a finer dither for images, and the best triplet for one colour]
    #[arg(long, value_name = "N", group = "delivery", help_heading = "Delivery",
        value_parser = value_parser!(u8).range(1..=i64::from(Delivery::MAX_SIDE)))]
    dither: Option<u8>,
    /// Let each pixel round up at random; a single colour gets fractional codes
    #[arg(long, group = "delivery", help_heading = "Delivery")]
    noisy_bit: bool,
    /// Round each gun by itself, as other tools do, with no dither and no search
    #[arg(long, group = "delivery", help_heading = "Delivery")]
    round: bool,
    /// Give each colour its best triplet, even in a spot or a checkerboard; other images are rounded
    #[arg(long, group = "delivery", help_heading = "Delivery")]
    best_triplet: bool,
    /// Bits per gun, for every code given and printed [default: the profile's]
    #[arg(long, value_name = "N", value_parser = values::depth, help_heading = "Delivery")]
    bits: Option<Depth>,
}

impl DeliveryRequest {
    fn chosen(&self) -> Option<Delivery> {
        let flags = [
            (self.noisy_bit, Delivery::NoisyBit),
            (self.round, Delivery::Rounded),
            (self.best_triplet, Delivery::Best),
        ];
        let flag = flags.into_iter().find_map(|(is_set, delivery)| is_set.then_some(delivery));
        self.dither.map(Delivery::Dither).or(flag)
    }

    pub fn on(&self, background: &BackgroundRequest) -> Setting {
        Setting { bits: self.bits, delivery: self.chosen(), ..background.setting() }
    }
}

fn coordinates(text: &str) -> Result<[f64; 3], String> {
    values::numbers(RANGE)(text)
}

fn achromatic(contrast: f64) -> [f64; 3] {
    [contrast, 0.0, 0.0]
}

fn given(options: [(Space, Option<[f64; 3]>); Space::ALL.len()]) -> Option<Colour> {
    options.into_iter().find_map(|(space, values)| Some(Colour { space, values: values? }))
}
