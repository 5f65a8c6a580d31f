//! What a spectroradiometer makes of some light.

use crate::colour::{Spectrum, Xyz};

const FIRST_NM: u32 = 380;
const LAST_NM: u32 = 780;
pub const CANDELAS_PER_FOOT_LAMBERT: f64 = 3.426_259;
/// In cd/m². The emulators' own choice, and no claim about any real meter.
pub const DIMMEST: f64 = 0.01;

/// One measurement, as the meter holds it for its reports.
pub struct Exposure(pub Spectrum);

impl Exposure {
    /// Averages `light` over each band of the detector. Too little light gives nothing.
    pub fn of(light: &Spectrum, step_nm: u32) -> Option<Self> {
        const SLICES: u32 = 8;
        let band = |centre: u32| {
            let slices = (0..SLICES).map(|slice| {
                let nm = f64::from(centre) + f64::from(step_nm) * ((f64::from(slice) + 0.5) / f64::from(SLICES) - 0.5);
                light.at(nm.clamp(FIRST_NM.into(), LAST_NM.into()))
            });
            slices.sum::<f64>() / f64::from(SLICES)
        };
        let per_nm = (FIRST_NM..=LAST_NM).step_by(step_nm as usize).map(band).collect();
        let seen = Spectrum::per_nm(FIRST_NM.into(), step_nm.into(), per_nm).ok()?;
        (seen.luminance() >= DIMMEST).then_some(Self(seen))
    }

    /// What is left of it if a fixed exposure is too long: the detector saturates at the peaks.
    pub fn clipped(self) -> Self {
        const FULL_WELL: f64 = 5e-4;
        Self(self.0.map(|_, radiance| radiance.min(FULL_WELL)))
    }

    /// X, Y and Z, with Y in cd/m² or else in foot-lamberts.
    pub fn tristimulus(&self, metric: bool) -> [f64; 3] {
        Xyz::of(&self.0).0.map(|value| if metric { value } else { value / CANDELAS_PER_FOOT_LAMBERT })
    }

    pub fn xy(&self) -> [f64; 2] {
        Xyz::of(&self.0).xy().unwrap_or_default()
    }

    /// CIE 1976 u′ and v′.
    pub fn uv(&self) -> [f64; 2] {
        let [x, y] = self.xy();
        [4.0 * x, 9.0 * y].map(|scaled| scaled / (3.0 - 2.0 * x + 12.0 * y))
    }

    /// The nearest black body in kelvins, and the distance to it in the CIE 1960 diagram.
    pub fn colour_temperature(&self) -> (u32, f64) {
        let [u, v] = self.uv();
        let distance = |t: f64| {
            // Krystek's (1985) approximation of the Planckian locus.
            let ratio = |[a, b, c, d, e]: [f64; 5]| (a + b * t + c * t * t) / (1.0 + d * t + e * t * t);
            let locus_u = ratio([0.860_117_757, 1.541_182_54e-4, 1.286_412_12e-7, 8.424_202_35e-4, 7.081_451_63e-7]);
            let locus_v = ratio([0.317_398_726, 4.228_062_45e-5, 4.204_816_91e-8, -2.897_418_16e-5, 1.614_560_53e-7]);
            (u - locus_u).hypot(v * 2.0 / 3.0 - locus_v)
        };
        let candidates = (1000..=15_000).step_by(10).map(|kelvins| (kelvins, distance(f64::from(kelvins))));
        candidates.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    pub fn peak_nm(&self) -> f64 {
        self.0.samples().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0
    }

    /// In photons/(s·sr·m²).
    pub fn photon_radiance(&self) -> f64 {
        const PLANCK_TIMES_LIGHT_SPEED: f64 = 1.986_446e-16; // J·nm
        self.0.map(|nm, radiance| radiance * nm).radiance() / PLANCK_TIMES_LIGHT_SPEED
    }
}
