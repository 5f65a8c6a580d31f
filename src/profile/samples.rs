//! What a profile's readings of mixtures say of each gun, for plots and for other tools' tables.

use super::Profile;
use crate::display::checks::Assumption;
use crate::display::{Gun, Light, Purpose, Reading};

/// One gun's part in a reading.
#[derive(Clone, Copy, Debug)]
pub struct GunSample {
    pub level: f64,
    pub intensity: f64,
}

impl Profile {
    /// Whether its curves rest on mixtures, with fewer readings of the guns alone.
    pub fn rests_on_mixtures(&self) -> bool {
        let count = |is_counted: &dyn Fn(&Reading) -> bool| self.readings.iter().filter(|it| is_counted(it)).count();
        let alone = count(&|reading| reading.purpose == Purpose::Ramp && reading.patch.levels.lone_gun().is_some());
        let is_colour = |reading: &Reading| matches!(reading.light, Light::Spectrum(_) | Light::Tristimulus(_));
        // Only the joint fit makes this check.
        self.check(Assumption::CodeSteps).is_some()
            && count(&|reading| reading.purpose == Purpose::Mixture && is_colour(reading)) > alone
    }

    /// A gun's intensity in each kept mixture of the run, less the drift and the mixing. Empty unless the curves rest on them.
    pub fn in_mixtures(&self, gun: Gun) -> Vec<GunSample> {
        let Some(spectra) = self.model.spectra().ok().filter(|_| self.rests_on_mixtures()) else { return Vec::new() };
        let sample = |reading: &Reading| {
            let (level, modelled) = (reading.patch.levels.0[gun.index()], self.model.intensities(reading.patch.levels));
            let seen =
                spectra.intensities(reading.light.xyz()?)?[gun.index()] / self.drift.at(reading.seconds)[gun.index()];
            let mixed_in = self.model.amounts(modelled)[gun.index()] - modelled[gun.index()];
            (level > 0.0).then_some(GunSample { level, intensity: seen - mixed_in })
        };
        let is_mixture = |reading: &&Reading| {
            reading.is_kept() && matches!(reading.purpose, Purpose::Mixture | Purpose::HeldOut | Purpose::Reference)
        };
        self.readings.iter().filter(is_mixture).filter_map(sample).collect()
    }
}
