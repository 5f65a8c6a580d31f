//! The white to which CIELAB, CIELUV and sRGB are relative.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum White {
    /// Every gun at full drive.
    Display,
    /// The background, which then has an L* of 100.
    Background,
    /// These two daylights are as bright as the display can show them.
    D65,
    D50,
    /// A chromaticity, and a luminance in cd/m².
    #[serde(rename = "xyY")]
    XyY([f64; 3]),
}

impl White {
    pub const NAMED: [Self; 4] = [Self::Display, Self::Background, Self::D65, Self::D50];
}

impl fmt::Display for White {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Display => formatter.write_str("display"),
            Self::Background => formatter.write_str("background"),
            Self::D65 => formatter.write_str("D65"),
            Self::D50 => formatter.write_str("D50"),
            Self::XyY([x, y, luminance]) => write!(formatter, "{x},{y},{luminance}"),
        }
    }
}

impl FromStr for White {
    type Err = &'static str;

    /// A name in any case, or x,y,Y.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = Self::NAMED.into_iter().find(|white| white.to_string().eq_ignore_ascii_case(text.trim()));
        let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        let given = numbers.and_then(|numbers| numbers.try_into().ok()).map(Self::XyY);
        named.or(given).ok_or("a white is display, background, D65, D50, or three numbers: x, y and Y")
    }
}
