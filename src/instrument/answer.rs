//! A reading from the lab's own code.

use std::mem::{Discriminant, discriminant};

use serde::Deserialize;

use super::report::check_luminance;
use crate::colour::{Spectrum, Xyz};
use crate::display::Light;

/// What a script or a program says of a light. Where it says several things, the fullest counts and they must agree.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Answer {
    /// In cd/m².
    pub luminance: Option<f64>,
    #[serde(rename = "XYZ", alias = "xyz")]
    pub xyz: Option<[f64; 3]>,
    /// In nm, rising, and evenly spaced or not.
    pub wavelengths: Option<Vec<f64>>,
    /// In W/(sr·m²·nm).
    pub radiance: Option<Vec<f64>>,
    pub below_range: Option<bool>,
}

impl Answer {
    pub const FIELDS: &str = "luminance, XYZ, wavelengths and radiance, or below_range";
    /// As JSON spells them.
    pub const KEYS: [&str; 6] = ["luminance", "XYZ", "xyz", "wavelengths", "radiance", "below_range"];
    /// In cd/m²: from a dark reading's noise to far above any display.
    const POSSIBLE: std::ops::RangeInclusive<f64> = -1.0..=1e7;

    /// The light, or why there is none in it.
    pub fn light(&self) -> Result<Light, String> {
        if self.below_range == Some(true) {
            return Ok(Light::BelowRange);
        }
        let lights = [
            self.spectrum()?.map(Light::Spectrum),
            self.xyz.map(Xyz).map(Light::Tristimulus),
            self.luminance.map(Light::Luminance),
        ];
        let mut lights = lights.into_iter().flatten();
        let fullest = lights.next().ok_or_else(|| format!("it has none of the fields {}", Self::FIELDS))?;
        let luminance = fullest.luminance().unwrap_or_default();
        let mut numbers = [luminance].into_iter().chain(self.xyz.into_iter().flatten());
        if let Some(number) = numbers.find(|number| !Self::POSSIBLE.contains(number)) {
            return Err(format!("{number} cd/m² is no possible light"));
        }
        for stated in lights.filter_map(|light| light.luminance()) {
            check_luminance(luminance, stated).map_err(|fault| fault.to_string())?;
        }
        Ok(if luminance > 0.0 { fullest } else { Light::BelowRange })
    }

    fn spectrum(&self) -> Result<Option<Spectrum>, String> {
        /// In nm. A spectrum that leaves out any of this misses some of a blue gun's effect on S cones, or a red phosphor's
        /// line at 706 nm.
        const NEEDED: [f64; 2] = [400.0, 720.0];
        let (wavelengths, radiance) = match (&self.wavelengths, &self.radiance) {
            (None, None) => return Ok(None),
            (Some(wavelengths), Some(radiance)) => (wavelengths, radiance),
            _ => return Err("a spectrum needs both wavelengths and radiance".into()),
        };
        let spectrum = Spectrum::sampled(wavelengths, radiance).map_err(|error| error.to_string())?;
        let [first, last] = [wavelengths[0], wavelengths[wavelengths.len() - 1]];
        if first > NEEDED[0] || last < NEEDED[1] {
            let [from, to] = NEEDED;
            return Err(format!("its wavelengths run from {first} to {last} nm, and must cover {from} to {to}"));
        }
        Ok(Some(spectrum))
    }
}

/// Holds a run to one kind of reading, since the fit cannot mix them.
#[derive(Debug, Default)]
pub struct OneKind(Option<Discriminant<Light>>);

impl OneKind {
    pub fn admit(&mut self, light: Light) -> Result<Light, &'static str> {
        if light != Light::BelowRange && *self.0.get_or_insert(discriminant(&light)) != discriminant(&light) {
            return Err("it gave another kind of reading than at first");
        }
        Ok(light)
    }
}
