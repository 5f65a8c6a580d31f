//! Displays that are not CRTs, from their physics. They share no formula with the fit.

use std::array::from_fn;
use std::f64::consts::{FRAC_PI_2, PI};

use super::crt::room_light;
use crate::colour::{Spectrum, typical_crt_phosphors};
use crate::display::{Depth, Fill, Levels, Patch};

/// The screen's width over its height.
const ASPECT: f64 = 4.0 / 3.0;

/// A backlit panel of liquid crystal between crossed polarisers.
#[derive(Clone, Debug, PartialEq)]
pub struct Lcd {
    /// The share of the next subpixel's voltage that a subpixel picks up from its data line.
    pub coupling: f64,
    /// The share of the light that passes a dark cell.
    pub leak: f64,
    /// How much more a cell's retardation counts at short wavelengths: 0 for not at all, and 1 for a plain crystal.
    pub dispersion: f64,
}

/// An OLED panel whose pixels have a fourth, unfiltered subpixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Oled {
    /// How much brighter white is than the three coloured subpixels together.
    pub boost: f64,
    /// The frame's mean current, as a share of white's, above which a limiter dims every pixel.
    pub current_limit: f64,
}

/// A projector with one mirror chip, and a colour wheel that has a clear segment.
#[derive(Clone, Debug, PartialEq)]
pub struct Dlp {
    /// The clear segment's light, as a share of the three filters' together.
    pub clear: f64,
    /// The video level, from 0 to 1, at which the mirrors begin to use it.
    pub onset: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Technology {
    Lcd(Lcd),
    Oled(Oled),
    Dlp(Dlp),
}

/// What becomes of a code on its way to the pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Link {
    #[default]
    Whole,
    /// Only so many of its highest bits arrive.
    Bits(u8),
    /// It is taken for video, whose black is 16 and whose white is 235.
    Stretched,
}

/// A simulated digital display.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub technology: Technology,
    /// The exponent that its electronics give each channel.
    pub gammas: [f64; 3],
    pub link: Link,
    /// In cd/m².
    pub room_light: f64,
}

/// A bell curve of this width at half height.
fn band(nm: f64, peak_nm: f64, width_nm: f64) -> f64 {
    (-2.772_589 * ((nm - peak_nm) / width_nm).powi(2)).exp()
}

/// A dye that passes the wavelengths between two soft edges.
fn dye(nm: f64, from_nm: f64, to_nm: f64, softness_nm: f64) -> f64 {
    let edge = |distance: f64| 0.5 + 0.5 * (distance / softness_nm).tanh();
    edge(nm - from_nm) * edge(to_nm - nm)
}

fn filters(nm: f64, softness_nm: f64) -> [f64; 3] {
    [dye(nm, 592.0, 900.0, softness_nm), dye(nm, 492.0, 580.0, softness_nm), dye(nm, 300.0, 492.0, softness_nm)]
}

impl Lcd {
    /// A cell passes sin²(π·retardation / λ). The electronics choose the retardation that gives a channel's `shares`
    /// at its own wavelength, and know nothing of the neighbours' voltages.
    fn radiance(&self, shares: [f64; 3]) -> impl Fn(f64) -> f64 + '_ {
        const OWN_NM: [f64; 3] = [610.0, 540.0, 455.0];
        /// The phase at full drive, short of the peak at π/2.
        const FULL: f64 = 0.8 * FRAC_PI_2;
        let voltages = shares.map(|share| (share.sqrt() * FULL.sin()).asin());
        let phases: [f64; 3] =
            from_fn(|cell| voltages[cell] * (1.0 + self.coupling * (voltages[(cell + 1) % 3] - voltages[cell])));
        move |nm| {
            let backlight =
                0.0042 * (band(nm, 450.0, 22.0) + 0.5 * band(nm, 545.0, 90.0) + 0.42 * band(nm, 620.0, 80.0));
            let passed =
                |cell: usize| (phases[cell] * (OWN_NM[cell] / nm).powf(self.dispersion)).sin().powi(2) + self.leak;
            backlight * filters(nm, 14.0).iter().enumerate().map(|(cell, filter)| filter * passed(cell)).sum::<f64>()
        }
    }
}

impl Oled {
    /// The white subpixel takes over as much of the three as it can. It is a little bluer than they are together.
    fn currents(shares: [f64; 3]) -> [f64; 4] {
        const REPLACES: [f64; 3] = [0.96, 1.0, 1.05];
        let white = (0..3).map(|channel| shares[channel] / REPLACES[channel]).fold(1.0, f64::min);
        let [red, green, blue] = from_fn(|channel| shares[channel] - white * REPLACES[channel]);
        [red, green, blue, white]
    }

    fn radiance(&self, shares: [f64; 3]) -> impl Fn(f64) -> f64 + '_ {
        let [red, green, blue, white] = Self::currents(shares);
        move |nm| {
            let stack = 0.0036 * (band(nm, 455.0, 26.0) + 0.46 * band(nm, 540.0, 70.0) + 0.5 * band(nm, 618.0, 52.0));
            let [to_red, to_green, to_blue] =
                [dye(nm, 600.0, 900.0, 9.0), dye(nm, 500.0, 572.0, 9.0), dye(nm, 300.0, 484.0, 9.0)];
            stack * (red * to_red + green * to_green + blue * to_blue + white * 0.88 * (1.0 + self.boost))
        }
    }

    /// The limiter's knee is soft.
    fn limiter(&self, mean_current: f64) -> f64 {
        (1.0 + (mean_current / self.current_limit).powi(8)).powf(-0.08)
    }
}

impl Dlp {
    /// The mirrors are on for the clear segment for a time that eases in with the lowest of the three video `levels`.
    fn radiance(&self, levels: [f64; 3], shares: [f64; 3]) -> impl Fn(f64) -> f64 + '_ {
        let lowest = levels.into_iter().fold(1.0, f64::min);
        let clear = 0.5 - 0.5 * (PI * ((lowest - self.onset) / (1.1 - self.onset)).max(0.0)).cos();
        move |nm| {
            let lines = 0.8 * band(nm, 438.0, 24.0) + 0.9 * band(nm, 547.0, 20.0) + 0.7 * band(nm, 579.0, 16.0);
            let lamp = 0.0021 * (lines + 0.6 * dye(nm, 420.0, 690.0, 16.0));
            let filtered: f64 = filters(nm, 5.0).iter().zip(shares).map(|(filter, share)| filter * share).sum();
            lamp * (filtered + self.clear * clear)
        }
    }
}

impl Link {
    /// From 0 to 1.
    fn level(self, code: u16) -> f64 {
        match self {
            Self::Whole => f64::from(code) / 255.0,
            Self::Bits(bits) => f64::from(code >> (8 - bits)) / f64::from((1_u16 << bits) - 1),
            Self::Stretched => f64::from((code.clamp(16, 235) - 16) * 255 + 109).div_euclid(219.0) / 255.0,
        }
    }
}

impl Panel {
    fn of(technology: Technology, gammas: [f64; 3]) -> Self {
        Self { technology, gammas, link: Link::Whole, room_light: 0.1 }
    }

    pub fn lcd() -> Self {
        Self::of(Technology::Lcd(Lcd { coupling: 0.07, leak: 0.001, dispersion: 1.0 }), [2.15, 2.2, 2.3])
    }

    pub fn oled() -> Self {
        Self::of(Technology::Oled(Oled { boost: 0.3, current_limit: 0.7 }), [2.2; 3])
    }

    pub fn dlp() -> Self {
        Self::of(Technology::Dlp(Dlp { clear: 0.7, onset: 0.45 }), [2.25, 2.2, 2.15])
    }

    /// The light from the middle of a patch.
    pub fn light(&self, patch: &Patch) -> Spectrum {
        self.light_on(patch, (patch.region.size.powi(2) / ASPECT).min(1.0))
    }

    /// The same, if the patch covers this share of the screen.
    pub fn light_on(&self, patch: &Patch, area: f64) -> Spectrum {
        let pixels = match patch.fill {
            Fill::Uniform | Fill::Dither(_) => patch.tile(Depth::EIGHT),
            _ => vec![patch.levels.codes(Depth::EIGHT), [0; 3]],
        };
        self.light_of_codes(&pixels, area, patch.surround)
    }

    /// The mean light of some pixels, which cover a share of the screen.
    pub fn light_of_codes(&self, pixels: &[[u16; 3]], area: f64, surround: Levels) -> Spectrum {
        let shares = |codes: [u16; 3]| -> [f64; 3] {
            from_fn(|channel| self.link.level(codes[channel]).powf(self.gammas[channel]))
        };
        let mut sorted = pixels.to_vec();
        sorted.sort_unstable();
        let mut light = typical_crt_phosphors()[0].scaled(0.0);
        for alike in sorted.chunk_by(|a, b| a == b) {
            let (shares, levels) = (shares(alike[0]), alike[0].map(|code| self.link.level(code)));
            let radiance: Box<dyn Fn(f64) -> f64> = match &self.technology {
                Technology::Lcd(lcd) => Box::new(lcd.radiance(shares)),
                Technology::Oled(oled) => Box::new(oled.radiance(shares)),
                Technology::Dlp(dlp) => Box::new(dlp.radiance(levels, shares)),
            };
            light = light.map(|nm, sum| sum + radiance(nm) * alike.len() as f64 / pixels.len() as f64);
        }
        if let Technology::Oled(oled) = &self.technology {
            let current = |codes: [u16; 3]| shares(codes).iter().sum::<f64>() / 3.0;
            let of_patch = pixels.iter().map(|&codes| current(codes)).sum::<f64>() / pixels.len() as f64;
            light = light.scaled(oled.limiter(area * of_patch + (1.0 - area) * current(surround.codes(Depth::EIGHT))));
        }
        light.plus(1.0, &room_light(self.room_light))
    }
}
