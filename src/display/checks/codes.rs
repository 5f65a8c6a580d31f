//! Does each code add as much light as the next?

use super::check::worst;
use super::{Assumption, Check, Distortion, Trace};
use crate::display::joint::{Joint, Stride};
use crate::display::ramps::Ramps;
use crate::display::{Gun, Levels};

/// The steps are judged within this many codes of the background.
const REACH: f64 = 32.0;

/// The figure is the worst step over an even one, less 1.
pub(super) fn check(joint: &Joint, ramps: &Ramps, focus: Levels) -> Check {
    let shift = |gun: Gun, level: f64| joint.stairs().map_or(0.0, |stairs| stairs.level(gun, level) - level);
    let trace = |gun: Gun| {
        let offsets =
            joint.offsets(gun).into_iter().map(|offset| (offset.level, offset.codes + shift(gun, offset.level)));
        Trace::new(gun.name(), Some(gun), offsets)
    };
    let plot = Gun::ALL.map(trace).into();
    let by_scatter = std::f64::consts::SQRT_2 * joint.roughness();
    let check = match (joint.stairs(), worst(joint.strides(), Stride::proven)) {
        (Some(stairs), _) => {
            let around = |gun: Gun| {
                let middle = focus.0[gun.index()].round();
                (-REACH as i32..REACH as i32)
                    .map(move |step| (gun, (middle + f64::from(step)).clamp(0.0, Levels::MAX - 1.0)))
            };
            let excesses =
                Gun::ALL.into_iter().flat_map(around).map(|(gun, low)| shift(gun, low + 1.0) - shift(gun, low));
            let cause = stairs.cause.as_deref().unwrap_or_default();
            let words =
                |figure: &str| format!("the steps are those of {cause}, and differ from even ones by up to {figure}");
            // The rounding is known exactly, once it is recognised.
            Check::new(Assumption::CodeSteps, worst(excesses, |excess| *excess).unwrap_or(0.0), 0.0, words)
        }
        (None, Some(stride)) => {
            let Stride { gun, from, sd, .. } = stride;
            let words = |figure: &str| {
                format!(
                    "steps differ from even ones by up to {figure} beyond the noise, most from {gun} {from} to the next"
                )
            };
            // Two SDs have been taken off already, so what is left is sure.
            Check {
                verdict: Assumption::CodeSteps.verdict(stride.proven(), sd.min(stride.proven().abs() / 3.0)),
                ..Check::new(Assumption::CodeSteps, stride.proven(), sd, words)
            }
        }
        (None, None) => {
            let words = |figure: &str| {
                format!("no known rounding fits the readings, so steps differ from even ones by {figure}")
            };
            Check::new(Assumption::CodeSteps, 0.0, by_scatter, words)
        }
    };
    // A code lies up to half of the worst step's excess off the smooth curve.
    let gains = Gun::ALL.map(|gun| {
        let curve = &ramps.fits[gun.index()].trend();
        let drive = curve.drive(0.5);
        curve.intensity(drive + check.figure.abs() / 2.0 / Levels::MAX) - curve.intensity(drive)
    });
    Check { distortion: Distortion::Offset(gains), plot, ..check }
}
