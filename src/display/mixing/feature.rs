//! The functions of the guns' intensities that a mixing is a sum of.
//!
//! e is a gun's intensity, and u its *root*, which grows about as the drive does. Both run from 0 to 1.
//! Profiles store weights of these functions, so a released one must never change.

use std::array::from_fn;
use std::f64::consts::PI;

use crate::display::Gun;

/// The most half waves in a [`Feature::Ripple`].
pub const MOST_WAVES: u8 = 16;

/// Half the width of a rounded corner.
const CORNER: f64 = 0.03;

/// One function of the three intensities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// 1.
    Constant,
    /// e.
    Intensity(Gun),
    /// e·ln e: what a change of the gun's exponent does.
    Exponent(Gun),
    /// u·(1 − u): about what a change of its cut-off does.
    CutOff(Gun),
    /// (u + 0.1)·sin(k·π·u), for k half waves.
    Ripple(Gun, u8),
    /// The product of two guns' e.
    Product(Gun, Gun),
    /// The first gun's e times the second's u.
    Coupling(Gun, Gun),
    /// The gun's e times how far the mean of all three lies above this many per cent, less the same for the gun alone.
    LoadAbove(Gun, u8),
    /// The lesser of two guns' e, to the power of 1 or 2.
    Lesser(Gun, Gun, u8),
    /// The product over the guns of 1, u, sin(π·u), sin(2π·u), …, by each gun's order from 0.
    Smooth([u8; 3]),
    /// The least intensity m, to the power of 1 or 2. See [`Balance`].
    White(u8),
    /// How far m lies above this many per cent, with a rounded corner.
    WhiteAbove(u8),
    /// What one number of the [`Balance`] does to the white light.
    Balance(u8),
}

/// How red and blue are weighed against green when the least intensity is taken: as e + scale·e + bend·e·(1 − e).
///
/// A white subpixel need not have the colour of the three guns together, and a display may compare drives and not
/// intensities. The numbers are red's scale and bend, and then blue's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Balance(pub [f64; 4]);

impl Balance {
    /// The three intensities as the display compares them.
    fn weigh(self, [red, green, blue]: [f64; 3]) -> [f64; 3] {
        let weighed = |e: f64, scale: f64, bend: f64| e + scale * e + bend * e * (1.0 - e);
        [weighed(red, self.0[0], self.0[1]), green, weighed(blue, self.0[2], self.0[3])]
    }

    /// The intensities that all compare equal to green's.
    pub fn grey(self, green: f64) -> [f64; 3] {
        /// Weighing changes little, so each round gains about a digit.
        const ROUNDS: usize = 8;
        let nearer = |grey: [f64; 3], _| from_fn(|gun| grey[gun] + green - self.weigh(grey)[gun]);
        (0..ROUNDS).fold([green; 3], nearer).map(|intensity| intensity.clamp(0.0, 1.0))
    }
}

/// Some intensities from 0 to 1, with all that the features share worked out.
pub struct Place {
    intensities: [f64; 3],
    roots: [f64; 3],
    /// Per gun, sin(k·π·u) from k = 0.
    sines: [[f64; MOST_WAVES as usize + 1]; 3],
    least: f64,
    least_gun: Gun,
    /// How fast the white light rises with the least intensity. Only [`Feature::Balance`] needs it.
    white_slope: f64,
}

/// The square root, shifted so that its slope at 0 is finite.
fn root(intensity: f64) -> f64 {
    const SHIFT: f64 = 0.001;
    ((intensity + SHIFT).sqrt() - SHIFT.sqrt()) / ((1.0 + SHIFT).sqrt() - SHIFT.sqrt())
}

impl Place {
    pub fn new(intensities: [f64; 3], balance: Balance) -> Self {
        let roots = intensities.map(root);
        let mut sines = [[0.0; MOST_WAVES as usize + 1]; 3];
        for (sines, root) in sines.iter_mut().zip(roots) {
            let (sine, cosine) = libm::sincos(PI * root);
            sines[1] = sine;
            for waves in 2..sines.len() {
                sines[waves] = 2.0 * cosine * sines[waves - 1] - sines[waves - 2];
            }
        }
        let compared = balance.weigh(intensities);
        let lesser = |a: Gun, b: Gun| if compared[a.index()] <= compared[b.index()] { a } else { b };
        let least_gun = lesser(lesser(Gun::Green, Gun::Red), Gun::Blue);
        Self { intensities, roots, sines, least: compared[least_gun.index()], least_gun, white_slope: 0.0 }
    }

    /// With the slope of a `white` light, which is a function of a place.
    pub fn with_white_slope(mut self, white: impl Fn(&Self) -> f64) -> Self {
        const STEP: f64 = 0.001;
        let (least, here) = (self.least, white(&self));
        self.least += STEP;
        Self { white_slope: (white(&self) - here) / STEP, least, ..self }
    }

    #[inline]
    pub fn value(&self, feature: Feature) -> f64 {
        let e = |gun: Gun| self.intensities[gun.index()];
        let u = |gun: Gun| self.roots[gun.index()];
        let power = |base: f64, exponent: u8| if exponent == 1 { base } else { base * base };
        match feature {
            Feature::Constant => 1.0,
            Feature::Intensity(gun) => e(gun),
            Feature::Exponent(gun) => e(gun) * libm::log(e(gun).max(f64::MIN_POSITIVE)),
            Feature::CutOff(gun) => u(gun) * (1.0 - u(gun)),
            Feature::Ripple(gun, waves) => (u(gun) + 0.1) * self.sines[gun.index()][usize::from(waves)],
            Feature::Product(first, second) => e(first) * e(second),
            Feature::Coupling(first, second) => e(first) * u(second),
            Feature::LoadAbove(gun, per_cent) => {
                let above = |sum: f64| rounded_rise(sum / 3.0 - f64::from(per_cent) / 100.0, CORNER);
                e(gun) * (above(self.intensities.iter().sum()) - above(e(gun)))
            }
            Feature::Lesser(first, second, exponent) => power(e(first).min(e(second)), exponent),
            Feature::Smooth(orders) => {
                self.factor(0, orders[0]) * self.factor(1, orders[1]) * self.factor(2, orders[2])
            }
            Feature::White(exponent) => power(self.least, exponent),
            Feature::WhiteAbove(per_cent) => rounded_rise(self.least - f64::from(per_cent) / 100.0, CORNER),
            Feature::Balance(number) => {
                let gun = if number < 2 { Gun::Red } else { Gun::Blue };
                let change = if number.is_multiple_of(2) { e(gun) } else { e(gun) * (1.0 - e(gun)) };
                if gun == self.least_gun { self.white_slope * change } else { 0.0 }
            }
        }
    }

    #[inline]
    fn factor(&self, gun: usize, order: u8) -> f64 {
        match order {
            0 => 1.0,
            1 => self.roots[gun],
            _ => self.sines[gun][usize::from(order) - 1],
        }
    }
}

/// max(x, 0), with a parabola across the corner.
pub fn rounded_rise(x: f64, half_width: f64) -> f64 {
    if x >= half_width { x } else { (x + half_width).max(0.0).powi(2) / (4.0 * half_width) }
}

impl Feature {
    /// Whether its numbers are in range, as those of a damaged file may not be.
    pub fn is_defined(self) -> bool {
        match self {
            Self::Ripple(_, waves) => waves <= MOST_WAVES,
            Self::Smooth(orders) => orders.iter().all(|&order| order <= MOST_WAVES),
            _ => true,
        }
    }

    pub fn is_white(self) -> bool {
        matches!(self, Self::White(_) | Self::WhiteAbove(_))
    }

    /// Whether it is zero wherever only one gun is on.
    pub fn needs_several_guns(self) -> bool {
        !matches!(self, Self::Constant | Self::Intensity(_) | Self::Exponent(_) | Self::CutOff(_) | Self::Ripple(..))
    }
}
