//! A CRT from its physics. It shares no formula with the fit, so measuring it is a real test.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::colour::{Spectrum, typical_crt_phosphors};
use crate::display::{Depth, Fill, Levels, Patch};

/// One electron gun with its video amplifier and phosphor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cathode {
    /// The drive below which no current flows. Negative when the brightness knob is too high.
    pub cut_off: f64,
    /// The drive over which the emitting area of the cathode opens up. Larger is a steeper curve.
    pub aperture: f64,
    /// How much the phosphor's efficiency falls at full current.
    pub saturation: f64,
    /// The drive at which the video amplifier clips.
    pub clip: f64,
    /// Light at full current, relative to the published phosphor in a 100 cd/m² white.
    pub efficiency: f64,
    /// The share of a weak beam that lands on the next phosphor, which changes its spectrum.
    pub mislanding: f64,
    /// How far the phosphor's spectrum has moved towards the red, in nm. Its luminance stays the same.
    pub shift_nm: f64,
}

impl Cathode {
    /// Beam current, 1 at full drive: Child's law times the area that emits.
    fn current(self, drive: f64) -> f64 {
        let emission = |drive: f64| {
            let above = (drive.min(self.clip) - self.cut_off).max(0.0);
            above * above.sqrt() * -(-above / self.aperture).exp_m1()
        };
        emission(drive) / emission(1.0)
    }

    fn glow(self, current: f64) -> f64 {
        self.efficiency * current * (1.0 + self.saturation) / (1.0 + self.saturation * current)
    }
}

/// A simulated CRT. The default is a sound one; each field adds a fault of real tubes.
#[derive(Clone, Debug, PartialEq)]
pub struct Crt {
    pub cathodes: [Cathode; 3],
    /// Each gun's light at evenly spaced drives, from a real display, in place of its cathode's and its phosphor's laws.
    pub measured_curves: Option<[Vec<f64>; 3]>,
    /// Room light reflected by the glass, in cd/m².
    pub room_light: f64,
    /// The share of the surround's light that scatters into the patch.
    pub flare: f64,
    /// The light lost when all three beams draw full current in the patch.
    pub supply_sag: f64,
    /// The same, for a supply that is too slow to follow single pixels, and feels the patch's mean current.
    pub slow_sag: f64,
    /// The patch's mean current, as a share of white's, to which a limiter holds it by dimming every pixel.
    pub current_limit: f64,
    /// The light lost when the surround is white.
    pub surround_sag: f64,
    /// The share of a one-pixel step along a row that the video amplifier fails to make.
    pub slew: f64,
    /// The light lost in the corners.
    pub vignetting: f64,
    /// The light missing at switch-on.
    pub cold_loss: f64,
    pub warm_up_seconds: f64,
    /// The steady change of light in an hour.
    pub drift_per_hour: f64,
}

impl Default for Crt {
    fn default() -> Self {
        let cathode = |cut_off, aperture, saturation| Cathode {
            cut_off,
            aperture,
            saturation,
            clip: 1.0,
            efficiency: 1.0,
            mislanding: 0.0,
            shift_nm: 0.0,
        };
        Self {
            cathodes: [cathode(0.02, 1.6, 0.03), cathode(0.01, 1.3, 0.05), cathode(0.035, 1.9, 0.04)],
            measured_curves: None,
            room_light: 0.25,
            flare: 0.002,
            supply_sag: 0.002,
            slow_sag: 0.0,
            current_limit: 1.0,
            surround_sag: 0.002,
            slew: 0.002,
            vignetting: 0.02,
            cold_loss: 0.0,
            warm_up_seconds: 600.0,
            drift_per_hour: 0.001,
        }
    }
}

/// A dim tungsten lamp of 1 cd/m², by Wien's law at 2856 K.
static ROOM_LAMP: LazyLock<Spectrum> = LazyLock::new(|| {
    let lamp = typical_crt_phosphors()[0].map(|nm, _| (nm / 560.0).powi(-5) * (-1.4388e7 / 2856.0 / nm).exp());
    lamp.scaled(1.0 / lamp.luminance())
});

/// So many cd/m² of it.
pub(super) fn room_light(luminance: f64) -> Spectrum {
    ROOM_LAMP.scaled(luminance)
}

/// A table's value at a share of its length.
fn between(table: &[f64], share: f64) -> Option<f64> {
    let place = share * table.len().checked_sub(1)? as f64;
    let (low, high) = (table.get(place.floor() as usize)?, table.get(place.ceil() as usize)?);
    Some(low + place.fract() * (high - low))
}

impl Crt {
    /// The light from the middle of a patch, `seconds` after switch-on.
    pub fn light(&self, patch: &Patch, seconds: f64) -> Spectrum {
        let lit = patch.levels.drives();
        let glow = match patch.fill {
            Fill::Uniform => self.phosphor_glow(lit),
            Fill::Dither(_) => self.mean_glow(
                patch.tile(Depth::EIGHT).into_iter().map(|codes| Levels::from_codes(codes, Depth::EIGHT).drives()),
            ),
            Fill::Rows => self.mean_glow([lit, [0.0; 3]].into_iter()),
            Fill::Columns | Fill::Checkerboard => self.mean_glow(self.blurred(lit).into_iter()),
            // Half of the dots follow a dot of their own kind, and need no step.
            Fill::Dots => self.mean_glow(self.blurred(lit).into_iter().chain([lit, [0.0; 3]])),
        };
        let surround = patch.surround.drives();
        let scattered = self.phosphor_glow(surround);
        let [x, y] = patch.region.centre.map(|place| place - 0.5);
        let lit_share = if matches!(patch.fill, Fill::Uniform | Fill::Dither(_)) { 1.0 } else { 0.5 };
        let mean_load = lit_share * self.load(lit);
        let limiter = if mean_load > self.current_limit { self.current_limit / mean_load } else { 1.0 };
        let gain = limiter
            * (1.0 - self.slow_sag * mean_load)
            * (1.0 - self.surround_sag * self.load(surround))
            * (1.0 - self.vignetting * 2.0 * (x * x + y * y))
            * (1.0 - self.cold_loss * (-seconds / self.warm_up_seconds).exp())
            * (1.0 + self.drift_per_hour * seconds / 3600.0);
        self.spectrum(from_fn(|phosphor| gain * (glow[phosphor] + self.flare * scattered[phosphor])))
    }

    /// The mean light of some pixels of a warm tube.
    pub fn light_of_pixels(&self, pixels: &[[u8; 3]]) -> Spectrum {
        self.spectrum(self.mean_glow(pixels.iter().map(|pixel| Levels(pixel.map(f64::from)).drives())))
    }

    /// The same at any depth.
    pub fn light_of_codes(&self, codes: &[[u16; 3]], depth: Depth) -> Spectrum {
        self.spectrum(self.mean_glow(codes.iter().map(|&codes| Levels::from_codes(codes, depth).drives())))
    }

    /// The two drives that alternate along a row when the amplifier is too slow.
    fn blurred(&self, lit: [f64; 3]) -> [[f64; 3]; 2] {
        [lit.map(|drive| drive * (1.0 - self.slew)), lit.map(|drive| drive * self.slew)]
    }

    fn load(&self, drives: [f64; 3]) -> f64 {
        self.cathodes.iter().zip(drives).map(|(cathode, drive)| cathode.current(drive)).sum::<f64>() / 3.0
    }

    fn phosphor_glow(&self, drives: [f64; 3]) -> [f64; 3] {
        let supply = 1.0 - self.supply_sag * self.load(drives);
        let mut glow = [0.0; 3];
        for (gun, cathode) in self.cathodes.iter().enumerate() {
            let current = cathode.current(drives[gun]);
            let astray = cathode.mislanding * (1.0 - current);
            let measured = self.measured_curves.as_ref().and_then(|curves| between(&curves[gun], drives[gun]));
            let light = supply * measured.unwrap_or_else(|| cathode.glow(current));
            glow[gun] += light * (1.0 - astray);
            glow[(gun + 1) % 3] += light * astray;
        }
        glow
    }

    fn mean_glow(&self, pixels: impl Iterator<Item = [f64; 3]>) -> [f64; 3] {
        let (mut sum, mut count) = ([0.0; 3], 0.0_f64);
        for glow in pixels.map(|drives| self.phosphor_glow(drives)) {
            sum = from_fn(|phosphor| sum[phosphor] + glow[phosphor]);
            count += 1.0;
        }
        sum.map(|total| total / count.max(1.0))
    }

    fn spectrum(&self, glow: [f64; 3]) -> Spectrum {
        let mut light = room_light(self.room_light);
        for ((phosphor, cathode), glow) in typical_crt_phosphors().iter().zip(&self.cathodes).zip(glow) {
            if cathode.shift_nm == 0.0 {
                light = light.plus(glow, phosphor);
            } else {
                let shifted = phosphor.map(|nm, _| phosphor.at(nm - cathode.shift_nm));
                light = light.plus(glow * phosphor.luminance() / shifted.luminance(), &shifted);
            }
        }
        light
    }
}
