//! Cone sensitivities built from pigments, lens and macula, as in CIE 170-1.

use std::array::from_fn;
use std::f64::consts::LN_10;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::{ObserverError, Spectrum, Tabulated};

/// The log absorbances of L, M and S; the lens at 32 years, and its part that ages; the macula.
static COMPONENTS: LazyLock<Tabulated<6>> =
    LazyLock::new(|| Tabulated::parse(include_str!("../../assets/observers/eye-components.csv")));

const FIRST_NM: f64 = 390.0;
const LAST_NM: f64 = 830.0;
/// The pigments' peaks, at which a shift is stated (Stockman & Rider 2023; L is the mean of its two variants).
const PEAKS_NM: [f64; 3] = [551.9, 529.8, 417.0];
/// The tabulated macula's density at 460 nm.
const TABULATED_MACULA: f64 = 0.35;

/// One eye's parameters. The default is the Stockman-Sharpe 2° observer's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// In years.
    pub age: f64,
    /// The field's diameter in degrees.
    pub field_size: f64,
    /// How far each pigment's peak is moved, in nm. The curve slides along log wavelength.
    pub shift: [f64; 3],
    /// The pigments' peak optical densities, if not those of the field size.
    pub pigment_density: Option<[f64; 3]>,
    /// The lens's optical density at 400 nm, if not that of the age.
    pub lens_density: Option<f64>,
    /// The macula's optical density at 460 nm, if not that of the field size.
    pub macular_density: Option<f64>,
}

/// How a person differs from an [`Eye`], in SDs of the population: lens, macula, the L, M and S
/// pigments' densities, and their peaks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Deviation(pub [f64; 8]);

impl Deviation {
    /// Asano, Fairchild & Blondé 2016: fractions of the densities, and nm along linear wavelength.
    const SD: [f64; 8] = [0.187, 0.365, 0.09, 0.09, 0.074, 2.0, 1.5, 1.3];
}

impl Default for Eye {
    fn default() -> Self {
        Self {
            age: 32.0,
            field_size: 2.0,
            shift: [0.0; 3],
            pigment_density: None,
            lens_density: None,
            macular_density: None,
        }
    }
}

impl Eye {
    pub const AGES: RangeInclusive<f64> = 20.0..=80.0;
    pub const FIELD_SIZES: RangeInclusive<f64> = 1.0..=10.0;
    pub const SHIFTS: RangeInclusive<f64> = -30.0..=30.0;
    pub const PIGMENT_DENSITIES: RangeInclusive<f64> = 0.05..=1.5;
    pub const LENS_DENSITIES: RangeInclusive<f64> = 0.0..=5.0;
    pub const MACULAR_DENSITIES: RangeInclusive<f64> = 0.0..=2.0;

    pub(super) fn check(&self) -> Result<(), ObserverError> {
        let within = ObserverError::unless_within;
        within("the age", self.age, Self::AGES)?;
        within("the field size", self.field_size, Self::FIELD_SIZES)?;
        for (shift, density) in self.shift.into_iter().zip(self.pigments()) {
            within("a pigment's shift", shift, Self::SHIFTS)?;
            within("a pigment's density", density, Self::PIGMENT_DENSITIES)?;
        }
        within("the lens's density", self.lens(), Self::LENS_DENSITIES)?;
        within("the macula's density", self.macula(), Self::MACULAR_DENSITIES)
    }

    /// The pigments' peak optical densities.
    pub fn pigments(&self) -> [f64; 3] {
        let foveal = (-self.field_size / 1.333).exp();
        let (long, short) = (0.38 + 0.54 * foveal, 0.30 + 0.45 * foveal);
        self.pigment_density.unwrap_or([long, long, short].map(as_the_cie_rounds))
    }

    /// The macula's optical density at 460 nm.
    pub fn macula(&self) -> f64 {
        self.macular_density.unwrap_or_else(|| as_the_cie_rounds(0.485 * (-self.field_size / 6.132).exp()))
    }

    /// The lens's optical density at 400 nm.
    pub fn lens(&self) -> f64 {
        self.lens_density.unwrap_or_else(|| self.aged_lens(400.0))
    }

    fn aged_lens(&self, nm: f64) -> f64 {
        let growth = if self.age <= 60.0 { 0.02 * (self.age - 32.0) } else { 0.56 + 0.0667 * (self.age - 60.0) };
        COMPONENTS.0[3].at(nm) + growth * COMPONENTS.0[4].at(nm)
    }

    /// For any wavelength, the share of the photons at the cornea that each kind of cone absorbs.
    pub fn absorptance(&self, deviation: Deviation) -> impl Fn(f64) -> [f64; 3] + '_ {
        let change: [f64; 8] = from_fn(|index| deviation.0[index] * Deviation::SD[index]);
        let factor = |index: usize| (1.0 + change[index]).max(0.0);
        let lens = factor(0) * self.lens() / self.aged_lens(400.0);
        let macula = factor(1) * self.macula() / TABULATED_MACULA;
        let pigments: [f64; 3] = from_fn(|cone| factor(2 + cone) * self.pigments()[cone]);
        move |nm| {
            if !(FIRST_NM..=LAST_NM).contains(&nm) {
                return [0.0; 3];
            }
            let passed = ten_to(-lens * self.aged_lens(nm) - macula * COMPONENTS.0[5].at(nm));
            from_fn(|cone| {
                let unshifted = (nm - change[5 + cone]) * PEAKS_NM[cone] / (PEAKS_NM[cone] + self.shift[cone]);
                let absorbance = ten_to(COMPONENTS.0[cone].at(unshifted.clamp(FIRST_NM, LAST_NM)));
                passed * (1.0 - ten_to(-pigments[cone] * absorbance))
            })
        }
    }

    /// Absorptance times wavelength in nm: sensitivities for energy, before they are scaled to a peak of 1.
    pub(super) fn sensitivities(&self) -> [Spectrum; 3] {
        let absorptance = self.absorptance(Deviation::default());
        let grid = &COMPONENTS.0[0];
        from_fn(|cone| grid.map(|nm, _| nm * absorptance(nm)[cone]))
    }
}

fn ten_to(power: f64) -> f64 {
    (power * LN_10).exp()
}

fn as_the_cie_rounds(density: f64) -> f64 {
    (density * 1000.0).round() / 1000.0
}

impl fmt::Display for Eye {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "CIE 170-1 ({}°, age {}", self.field_size, self.age)?;
        if let [l, m, s] = self.shift
            && self.shift != [0.0; 3]
        {
            write!(formatter, ", peaks moved {l}/{m}/{s} nm")?;
        }
        if let Some([l, m, s]) = self.pigment_density {
            write!(formatter, ", pigment densities {l}/{m}/{s}")?;
        }
        for (name, density) in [("lens", self.lens_density), ("macular", self.macular_density)] {
            if let Some(density) = density {
                write!(formatter, ", {name} density {density}")?;
            }
        }
        formatter.write_str(")")
    }
}
