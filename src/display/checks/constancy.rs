//! Does a gun keep its colour at every level?

use super::check::worst;
use super::{Assumption, Check, Distortion, Trace};
use crate::display::Gun;
use crate::display::ramps::Ramps;
use crate::display::signal::Signal;

/// Below this intensity, a reading's colour says more about the ambient than about the gun.
const DIMMEST: f64 = 0.05;

/// A straight line through a gun's colour against its intensity.
struct Trend {
    gun: Gun,
    /// The change of colour from full drive to dark, as a share of the gun's signal.
    change: Signal,
    sd: f64,
    plot: Trace,
}

/// The colour of one reading of a ramp.
struct Colour {
    level: f64,
    intensity: f64,
    /// Its light, scaled to full intensity, less the gun's, as a share of the gun's.
    shift: Signal,
}

fn colours(gun: Gun, ramps: &Ramps) -> Vec<Colour> {
    let full = ramps.basis.guns[gun.index()];
    let mut colours = Vec::new();
    for point in ramps.ramp(gun) {
        let intensity = ramps.basis.project(gun, point.signal);
        if intensity > DIMMEST {
            let at_full = (point.signal - ramps.basis.ambient) / intensity;
            colours.push(Colour { level: point.level(gun), intensity, shift: (at_full - full) / full.norm() });
        }
    }
    colours
}

/// Fits shift = mean + change·(ē − e) to the intensities e, by weighted least squares.
///
/// Each reading's weight is e, as its error in a stimulus would be. So ē = Σ e² / Σ e, and with S = Σ e·(e − ē)²,
/// change = Σ e·(ē − e)·shift / S. With n readings, its variance is Σ e·|residual|² / (n − 2) / S. Two readings leave
/// no residual, and need the `noise` of a reading's colour.
fn trend(gun: Gun, ramps: &Ramps, noise: f64) -> Option<Trend> {
    let colours = colours(gun, ramps);
    if colours.len() < if noise > 0.0 { 2 } else { 3 } {
        return None;
    }
    let total_weight: f64 = colours.iter().map(|each| each.intensity).sum();
    let middle = colours.iter().map(|each| each.intensity * each.intensity).sum::<f64>() / total_weight;
    let mean = colours.iter().map(|each| each.shift * each.intensity).sum::<Signal>() / total_weight;
    let spread: f64 = colours.iter().map(|each| each.intensity * (each.intensity - middle).powi(2)).sum();
    let products: Signal = colours.iter().map(|each| each.shift * (each.intensity * (middle - each.intensity))).sum();
    let change = products / spread;

    let on_line = |intensity: f64| mean + change * (middle - intensity);
    let residual = |each: &Colour| each.shift - on_line(each.intensity);
    let scatter: f64 = colours.iter().map(|each| each.intensity * residual(each).norm_squared()).sum();
    let degrees_of_freedom = (colours.len() - 2) as f64;
    let by_noise = noise / spread.sqrt();
    let sd =
        if degrees_of_freedom > 0.0 { (scatter / degrees_of_freedom / spread).sqrt().max(by_noise) } else { by_noise };

    let points = colours.iter().map(|each| (each.level, (each.shift - on_line(1.0)).norm()));
    sd.is_finite().then(|| Trend { gun, change, sd, plot: Trace::new(gun.name(), Some(gun), points) })
}

/// `noise` is one SD of a reading's colour, as a share of its light, or 0 if that is not known.
pub(super) fn check(ramps: &Ramps, noise: f64) -> Option<Check> {
    let trends = [trend(Gun::Red, ramps, noise)?, trend(Gun::Green, ramps, noise)?, trend(Gun::Blue, ramps, noise)?];
    // The same change, as amounts of the three phosphors' light.
    let leak = |trend: &Trend| {
        let light = trend.change * ramps.basis.guns[trend.gun.index()].norm();
        ramps.basis.unmix(ramps.basis.ambient + light)
    };
    let leaks = [leak(&trends[0])?, leak(&trends[1])?, leak(&trends[2])?];
    let Trend { gun, change, sd, .. } = worst(&trends, |trend| trend.change.norm())?;
    let words = |figure: &str| format!("the guns' colours change by up to {figure} over their range, most for {gun}");
    let check = Check::new(Assumption::PhosphorConstancy, change.norm(), *sd, words);
    Some(Check { distortion: Distortion::Leak(leaks), plot: trends.map(|trend| trend.plot).into(), ..check })
}
