//! The colour spaces in which a stimulus or a background can be asked for.

mod convert;
mod converter;
mod opponent;
mod psychopy;
mod unit;

pub use converter::Converter;
pub use psychopy::psychopy_dkl_matrix;
use serde::Serialize;
pub use unit::AxisUnit;

use super::{Palette, StimulusError, White};
use crate::colour::{Contrast, LUMENS_PER_WATT, Xyz};

/// Three numbers' meaning. [`Space::convention`] gives each one's definition.
///
/// ```
/// use isocone::colour::Observer;
/// use isocone::display::{Depth, Model};
/// use isocone::stimulus::{Palette, Space};
///
/// let model = Model::ideal(2.2);
/// let palette = Palette::new(&model, &Observer::default(), Depth::EIGHT, None)?;
/// let red = Space::DklBrainard.to_contrast([0.0, 0.1, 0.0], &palette)?;
/// assert!(red.0[0] > 0.0 && red.0[1] < 0.0 && (red.pooled() - 0.1).abs() < 1e-12);
/// # Ok::<(), isocone::stimulus::StimulusError>(())
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    serde::Deserialize,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Space {
    #[default]
    #[serde(rename = "contrast")]
    #[strum(to_string = "contrast")]
    ConeContrast,
    #[serde(rename = "excitation")]
    #[strum(to_string = "excitation")]
    ConeExcitation,
    #[serde(rename = "dkl-brainard")]
    DklBrainard,
    #[serde(rename = "dkl-psychopy")]
    #[strum(to_string = "dkl-psychopy")]
    DklPsychoPy,
    #[serde(rename = "macleod-boynton")]
    #[strum(to_string = "macleod-boynton")]
    MacLeodBoynton,
    #[serde(rename = "xyY")]
    #[strum(to_string = "xyY", serialize = "xyy")]
    XyY,
    #[serde(rename = "luminance-contrast")]
    LuminanceContrast,
    #[serde(rename = "intensity")]
    Intensity,
    #[serde(rename = "lab")]
    Lab,
    #[serde(rename = "lch-ab")]
    LchAb,
    #[serde(rename = "luv")]
    Luv,
    #[serde(rename = "lch-uv")]
    LchUv,
    #[serde(rename = "srgb")]
    Srgb,
}

impl Space {
    pub const ALL: [Self; 13] = [
        Self::ConeContrast,
        Self::ConeExcitation,
        Self::DklBrainard,
        Self::DklPsychoPy,
        Self::MacLeodBoynton,
        Self::XyY,
        Self::LuminanceContrast,
        Self::Intensity,
        Self::Lab,
        Self::LchAb,
        Self::Luv,
        Self::LchUv,
        Self::Srgb,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::ConeContrast => "Cone contrast",
            Self::ConeExcitation => "Cone excitation",
            Self::DklBrainard => "DKL (Brainard)",
            Self::DklPsychoPy => "DKL (PsychoPy)",
            Self::MacLeodBoynton => "MacLeod-Boynton",
            Self::XyY => "CIE xyY",
            Self::LuminanceContrast => "Luminance contrast",
            Self::Intensity => "Gun intensity",
            Self::Lab => "CIELAB",
            Self::LchAb => "CIELAB, polar",
            Self::Luv => "CIELUV",
            Self::LchUv => "CIELUV, polar",
            Self::Srgb => "sRGB",
        }
    }

    pub fn axes(self) -> [&'static str; 3] {
        match self {
            Self::ConeContrast | Self::ConeExcitation => ["L", "M", "S"],
            Self::DklBrainard | Self::LuminanceContrast => ["Lum", "L−M", "S−Lum"],
            Self::DklPsychoPy => ["elevation", "azimuth", "radius"],
            Self::MacLeodBoynton => ["l", "s", "Lum"],
            Self::XyY => ["x", "y", "Y"],
            Self::Intensity | Self::Srgb => ["R", "G", "B"],
            Self::Lab => ["L*", "a*", "b*"],
            Self::Luv => ["L*", "u*", "v*"],
            Self::LchAb | Self::LchUv => ["L*", "C*", "h"],
        }
    }

    pub fn units(self) -> [AxisUnit; 3] {
        use AxisUnit::{Degrees, Luminance, ObserverLuminance, PureNumber, Radiance};
        match self {
            Self::ConeExcitation => [Radiance; 3],
            Self::DklPsychoPy => [Degrees, Degrees, PureNumber],
            Self::MacLeodBoynton => [PureNumber, PureNumber, ObserverLuminance],
            Self::XyY => [PureNumber, PureNumber, Luminance],
            Self::LchAb | Self::LchUv => [PureNumber, PureNumber, Degrees],
            _ => [PureNumber; 3],
        }
    }

    /// Whether the numbers are a change from the background, and not a light of their own.
    pub fn is_relative(self) -> bool {
        matches!(self, Self::ConeContrast | Self::DklBrainard | Self::DklPsychoPy | Self::LuminanceContrast)
    }

    /// Whether the numbers give an amount of light, so that they need a profile in real units.
    pub fn needs_units(self) -> bool {
        matches!(self, Self::ConeExcitation | Self::MacLeodBoynton | Self::XyY)
    }

    /// The white that it is relative to unless another is named, if it has one.
    pub fn usual_white(self) -> Option<White> {
        match self {
            Self::Lab | Self::LchAb | Self::Luv | Self::LchUv => Some(White::Display),
            Self::Srgb => Some(White::D65),
            _ => None,
        }
    }

    fn white(self, palette: &Palette) -> White {
        palette.white().or(self.usual_white()).unwrap_or(White::Display)
    }

    fn white_light(self, palette: &Palette) -> Result<Xyz, StimulusError> {
        self.white(palette).light(palette)
    }

    /// Its white by name and by number, such as "D65 (x 0.3127, y 0.3290, Y 91.20)".
    pub fn describe_white(self, palette: &Palette) -> Option<String> {
        let light = self.usual_white().and(self.white_light(palette).ok())?;
        let [x, y] = light.xy()?;
        Some(format!("{} (x {x:.4}, y {y:.4}, Y {:.2})", self.white(palette), light.luminance()))
    }

    /// The definition and its scaling, to print beside any value.
    pub fn convention(self, palette: &Palette) -> String {
        let weights = palette.luminance_weights();
        let background = palette.background_excitation();
        let [w_l, w_m, w_s] = weights.0;
        let [l, _] = weights.macleod_boynton(background);
        let white = || self.describe_white(palette).unwrap_or_default();
        let luminance = format!("y = {l:.4}·cL + {:.4}·cM", 1.0 - l);
        match self {
            Self::ConeContrast => "(stimulus − background) / background per cone, the ambient included.".into(),
            Self::ConeExcitation => "Radiance weighted by fundamentals for energy that peak at 1, the ambient included.".into(),
            Self::DklBrainard => format!(
                "Brainard 1996: Lum = √3·y, L−M = {:.4}·(cL − cM), S−Lum = cS − y, with {luminance}. \
                 Each axis has pooled cone contrast 1 at 1, and +S is an increment.",
                l.hypot(1.0 - l)
            ),
            Self::DklPsychoPy => "PsychoPy: Smith-Pokorny cones and Judd-Vos luminance for any observer, about half \
                 light. Radius 1 takes one gun to its limit and is no contrast. Azimuth 0° is +L−M, and 90° an S decrement."
                .into(),
            Self::MacLeodBoynton => format!(
                "l = {w_l:.6}·L / V and s = {w_s:.6}·S / V, with V = {w_l:.6}·L + {w_m:.6}·M, so the spectrum's s \
                 peaks at 1. Lum = 683·V is this observer's, not a meter's cd/m²: the background has {:.3}.",
                weights.luminance(background) * LUMENS_PER_WATT
            ),
            Self::XyY => "CIE 1931 2° for any observer, with Y in cd/m², the ambient included.".into(),
            Self::LuminanceContrast => format!(
                "Lum = {luminance}, L−M = cL − cM, S−Lum = cS − y. Lum alone keeps the background's chromaticity."
            ),
            Self::Intensity => "Each gun's share of its full light, 0 to 1, without the ambient.".into(),
            Self::Lab | Self::Luv => format!("CIE 1976, from CIE 1931 2° for any observer. White: {}.", white()),
            Self::LchAb => format!("Chroma, and hue anticlockwise from +a*. White: {}.", white()),
            Self::LchUv => format!("Chroma, and hue anticlockwise from +u*. White: {}.", white()),
            Self::Srgb => format!("IEC 61966-2-1, from 0 (no light at all) to 1. White: {}.", white()),
        }
    }
}

/// A light in one space, with what its numbers mean.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Coordinates {
    pub space: Space,
    pub axes: [&'static str; 3],
    pub values: [f64; 3],
    pub units: [AxisUnit; 3],
    pub convention: String,
}

impl Coordinates {
    pub fn of(space: Space, contrast: Contrast, palette: &Palette) -> Self {
        Self {
            space,
            axes: space.axes(),
            values: space.from_contrast(contrast, palette),
            units: space.units(),
            convention: space.convention(palette),
        }
    }

    /// In every space that has coordinates for this light.
    /// `has_units` says whether the display's light is in real units.
    pub fn all(contrast: Contrast, palette: &Palette, has_units: bool) -> Vec<Self> {
        let all = Space::ALL.into_iter().map(|space| Self::of(space, contrast, palette));
        let defined = all.filter(|coordinates| coordinates.values.iter().all(|value| value.is_finite()));
        defined.map(|coordinates| if has_units { coordinates } else { coordinates.in_arbitrary_unit() }).collect()
    }

    fn in_arbitrary_unit(self) -> Self {
        let convention = match self.space {
            Space::ConeExcitation => "Light weighted by fundamentals for energy that peak at 1",
            Space::MacLeodBoynton => {
                "l and s as shares of this observer's luminance, with the spectrum's s peaking at 1"
            }
            Space::XyY => "CIE 1931 2° for any observer",
            _ => return self,
        };
        Self {
            units: self.units.map(|unit| if unit == AxisUnit::PureNumber { unit } else { AxisUnit::Arbitrary }),
            convention: format!(
                "{convention}, the ambient included. Amounts of light are in the profile's arbitrary unit."
            ),
            ..self
        }
    }
}
