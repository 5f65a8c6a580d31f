//! A profile from a run that was never finished.

use super::Journal;
use crate::display::{Gun, Levels, Phosphors, Purpose};
use crate::profile::{Conditions, Profile, RefitError};

/// Fewer levels than this say too little about a curve's shape. In mixtures it takes twice as many, as they must tell the mixing too.
const LEAST_LEVELS: usize = 6;

impl Journal {
    /// Fits the readings so far, if each gun has enough of them, its brightest included.
    ///
    /// Without spectra `to_borrow`, the run's own are used.
    pub fn salvage(&self, to_borrow: Option<&Phosphors>) -> Result<Profile, RefitError> {
        let is_of_mixtures = self.plan.needs_colour();
        let needed = if is_of_mixtures { 2 * LEAST_LEVELS } else { LEAST_LEVELS };
        for gun in Gun::ALL {
            let level_of = |purpose, levels: Levels| {
                let is_alone = purpose == Purpose::Ramp && levels.lone_gun() == Some(gun);
                // Where mixtures carry the curves, only full drive must have been read alone.
                let is_mixed = is_of_mixtures && Purpose::is_plain(purpose) && levels.0[gun.index()] < Levels::MAX;
                Some(levels.0[gun.index()]).filter(|&level| is_alone || (is_mixed && level > 0.0))
            };
            let planned = self.plan.steps.iter().filter_map(|step| level_of(step.purpose, step.patch.levels));
            let usable = self.readings.iter().filter(|read| read.is_kept() && read.light.luminance().is_some());
            let mut levels: Vec<f64> = usable.filter_map(|read| level_of(read.purpose, read.patch.levels)).collect();
            levels.sort_by(f64::total_cmp);
            levels.dedup();
            if levels.len() < needed {
                return Err(RefitError::TooFew { gun, found: levels.len(), needed });
            }
            if levels.last().copied() < planned.reduce(f64::max) {
                return Err(RefitError::NoTop(gun));
            }
        }
        let (total, left) = (self.plan.steps.len(), self.pending().len());
        let progress = (left > 0).then(|| format!("{} of {total} patches", total - left));
        let mark = progress.as_ref().map(|progress| format!(" (unfinished, {progress})")).unwrap_or_default();
        let conditions = Conditions { plan: format!("{}{mark}", self.conditions.plan), ..self.profile_conditions() };
        let to_borrow = to_borrow.unwrap_or(&self.to_borrow);
        let mut profile = Profile::fit(conditions, self.readings.clone(), self.incidents.clone(), to_borrow)?;
        profile.fit_warnings.extend(progress.map(|progress| format!("the run was unfinished: it read {progress}")));
        Ok(profile)
    }
}
