//! The options that give a colour, a background, a delivery and an observer.

use isocone::engine::{Background, Colour, ObserverRequest, Setting};
use isocone::exchange::table::Guidance;
use isocone::stimulus::{Delivery, Space, White};

use crate::failure::{Failure, Result};
use crate::options::{Options, Triplets, at_most_one, list_of, parsed, wrong};
use crate::profile::CanvasRequest;
use crate::value::Value;

/// Each space, with its option for a stimulus and for a background.
const SPACES: [(Space, &str, &str); Space::ALL.len()] = [
    (Space::ConeContrast, "contrast", "background_contrast"),
    (Space::ConeExcitation, "excitation", "background_excitation"),
    (Space::DklBrainard, "dkl_brainard", "background_dkl_brainard"),
    (Space::DklPsychoPy, "dkl_psychopy", "background_dkl_psychopy"),
    (Space::MacLeodBoynton, "macleod_boynton", "background_macleod_boynton"),
    (Space::XyY, "xyY", "background_xyY"),
    (Space::LuminanceContrast, "luminance_contrast", "background_luminance_contrast"),
    (Space::Intensity, "intensity", "background_intensity"),
    (Space::Lab, "lab", "background_lab"),
    (Space::LchAb, "lch_ab", "background_lch_ab"),
    (Space::Luv, "luv", "background_luv"),
    (Space::LchUv, "lch_uv", "background_lch_uv"),
    (Space::Srgb, "srgb", "background_srgb"),
];

/// Any number of colours in one space.
pub struct Colours {
    pub space: Space,
    pub triplets: Triplets,
}

impl Colours {
    pub fn only(&self) -> Result<Colour> {
        match self.triplets.rows[..] {
            [values] => Ok(Colour { space: self.space, values }),
            _ => Err(Failure::input(format!("give one colour here, and not {}", self.triplets.rows.len()))),
        }
    }
}

impl Options<'_> {
    /// Colours by their space's option, or else as `contrast` with the option `space`.
    pub(crate) fn colours(&mut self) -> Result<Option<Colours>> {
        let colours = self.in_any_space(|(_, name, _)| name)?;
        match (colours, self.choice("space")?) {
            (_, Some(Space::LuminanceContrast)) => {
                Err(Failure::input("give luminance_contrast as an option of its own"))
            }
            (Some(Colours { space: Space::ConeContrast, triplets }), Some(space)) => {
                Ok(Some(Colours { space, triplets }))
            }
            (_, Some(_)) => Err(Failure::input("space is for the first argument, and another option has its own")),
            (colours, None) => Ok(colours),
        }
    }

    pub(crate) fn needed_colours(&mut self) -> Result<Colours> {
        self.colours()?
            .ok_or_else(|| Failure::input(format!("{} needs a contrast, or a colour in another space", self.operation)))
    }

    fn in_any_space(
        &mut self,
        option: impl Fn((Space, &'static str, &'static str)) -> &'static str,
    ) -> Result<Option<Colours>> {
        let mut given = Vec::new();
        for entry @ (space, ..) in SPACES {
            let name = option(entry);
            let triplets =
                if space == Space::LuminanceContrast { self.achromatic(name)? } else { self.triplets(name)? };
            given.extend(triplets.map(|triplets| (name, Some(Colours { space, triplets }))));
        }
        at_most_one(given)
    }

    /// One number for each colour.
    fn achromatic(&mut self, name: &'static str) -> Result<Option<Triplets>> {
        Ok(self.array(name)?.map(|array| Triplets {
            leading: array.shape().into(),
            rows: array.numbers().into_iter().map(|contrast| [contrast, 0.0, 0.0]).collect(),
        }))
    }

    pub(crate) fn observer(&mut self) -> Result<ObserverRequest> {
        let request = ObserverRequest {
            cones: self.path("observer")?,
            units: self.choice("observer_units")?,
            guidance: Guidance {
                columns: self.pairs("observer_column")?,
                decimal_mark: self.choice("observer_decimal_mark")?,
                sheet: self.text("observer_sheet")?,
                ..Guidance::default()
            },
            age: self.number("age")?,
            field_size: self.number("field_size")?,
            shift: self.numbers("shift")?,
            pigment_density: self.numbers("pigment_density")?,
            lens_density: self.number("lens_density")?,
            macular_density: self.number("macular_density")?,
            lm_ratio: self.number("lm_ratio")?,
            isoluminant: self.numbers("isoluminant")?,
        };
        Ok(request)
    }

    /// With the usual delivery.
    pub(crate) fn background(&mut self) -> Result<Setting> {
        let codes = self.wholes("background")?.map(Background::Codes);
        let colour = self.in_any_space(|(_, _, name)| name)?.map(|colours| colours.only()).transpose()?;
        let background =
            at_most_one([("background", codes), ("a background in a space", colour.map(Background::Colour))])?;
        Ok(Setting {
            background: background.unwrap_or_default(),
            white: self.white()?,
            bits: self.depth("bits")?,
            area: self.number("area")?,
            ..Setting::default()
        })
    }

    fn white(&mut self) -> Result<Option<White>> {
        match self.value("white") {
            None => Ok(None),
            Some(Value::Text(name)) => parsed("white", &name).map(Some),
            Some(other) => match list_of(&other).and_then(|numbers| numbers.try_into().ok()) {
                Some(xyy) => Ok(Some(White::XyY(xyy))),
                None => Err(wrong("white", "a name, or x, y and Y", &other)),
            },
        }
    }

    /// Only noisy-bit has a seed. With any other delivery the option is left over, and refused.
    pub(crate) fn seed(&mut self, canvas: &CanvasRequest) -> Result<u64> {
        let is_noisy = canvas.setting.delivery == Some(Delivery::NoisyBit);
        Ok(if is_noisy { self.whole("seed")?.unwrap_or_default() } else { 0 })
    }

    pub(crate) fn canvas(&mut self) -> Result<CanvasRequest> {
        let delivery = at_most_one([
            ("dither", self.whole("dither")?.map(Delivery::Dither)),
            ("noisy_bit", self.flag("noisy_bit")?.then_some(Delivery::NoisyBit)),
            ("round", self.flag("round")?.then_some(Delivery::Rounded)),
            ("best_triplet", self.flag("best_triplet")?.then_some(Delivery::Best)),
        ])?;
        Ok(CanvasRequest { setting: Setting { delivery, ..self.background()? }, observer: self.observer()? })
    }
}
