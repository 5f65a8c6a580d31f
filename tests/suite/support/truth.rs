//! How far a profile is from the simulated CRT that it measured.

use isocone::colour::Observer;
use isocone::display::{Gun, Levels};
use isocone::profile::Profile;
use isocone::sim::Crt;

/// The largest error of any gun's light on any cone at any code, as a share of that gun's range.
pub fn worst_error(profile: &Profile, crt: &Crt) -> f64 {
    let end = profile.readings.last().unwrap().seconds;
    let cones = |light| Observer::default().excitation(&light).0;
    let truth = |levels| cones(crt.light(&profile.conditions.setup.patch(levels), end));
    let black = truth(Levels::BLACK);
    let mut worst = 0.0_f64;
    for gun in Gun::ALL {
        let full = truth(Levels::only(gun, 255.0));
        let range = (0..3).map(|cone| full[cone] - black[cone]).fold(0.0, f64::max);
        for levels in (0..=255).step_by(5).map(|level| Levels::only(gun, level.into())) {
            let (real, predicted) = (truth(levels), cones(profile.model.light(levels).unwrap()));
            worst = (0..3).map(|cone| (real[cone] - predicted[cone]).abs() / range).fold(worst, f64::max);
        }
    }
    worst
}
