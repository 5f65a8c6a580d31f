//! From the pattern of the probes' misses to their likely cause.

use super::Cause;
use super::probe::{
    Channel, LIMITS, Probe, channels, colour_change, colour_verdict, gain, mean, mixture, worst_verdict,
};
use crate::display::checks::Verdict;
use crate::display::{Light, check_sight};

/// A curve has changed shape when its dim end has moved this much against its top.
const BEND: f64 = 0.02;
/// The guns have bent together if each has at least this share of their mean bend.
const LEAST_SHARE_OF_BEND: f64 = 0.4;
/// They have dimmed or brightened together if each is within this share of their mean change.
const ALIKE_IN_GAIN: f64 = 0.4;
/// A gun whose light has changed by this much is dying.
const DYING: f64 = -0.8;

/// The change of the dimmest patch that was read against the brightest. A dying gun has no shape to speak of.
fn bend(channel: &[Probe]) -> f64 {
    let mut changes = channel.iter().filter(|probe| probe.measured.is_some()).filter_map(|probe| probe.change);
    match (changes.next(), changes.next_back()) {
        (Some(top), Some(dim)) if top > DYING => (1.0 + dim) / (1.0 + top) - 1.0,
        _ => 0.0,
    }
}

/// What the luminances point to.
pub(super) fn causes(probes: &[Probe]) -> Vec<Cause> {
    let light = |luminance: Option<f64>| luminance.map_or(Light::BelowRange, Light::Luminance);
    let black = probes[0];
    let brightest = probes[1..].iter().filter_map(|probe| probe.measured).reduce(f64::max);
    let holds = worst_verdict(probes) == Verdict::Pass;
    if brightest.is_none() || (!holds && check_sight(&light(black.measured), &light(brightest)).is_err()) {
        return vec![Cause::Unseen];
    }
    let mut causes = Vec::new();
    for Channel { gun, probes: own } in channels(probes) {
        if gain(own).is_none() {
            causes.push(Cause::Unread(gun));
        }
    }
    if holds {
        return causes;
    }
    let bends = || channels(probes).map(|channel| bend(channel.probes));
    let shared_bend = mean(bends()).unwrap_or(0.0);
    if shared_bend.abs() >= BEND && bends().all(|bend| bend / shared_bend > LEAST_SHARE_OF_BEND) {
        causes.push(Cause::Brightness(shared_bend));
        return causes;
    }
    causes.extend(causes_in_guns(probes));
    if Verdict::of(black.miss, LIMITS) != Verdict::Pass {
        causes.push(Cause::RoomLight(black.miss * black.scale));
    }
    if let Some(grey) =
        mixture(probes).filter(|grey| causes.is_empty() && Verdict::of(grey.miss, LIMITS) != Verdict::Pass)
    {
        causes.push(Cause::Mixing(grey.miss));
    }
    causes
}

/// A cause for each gun that misses, or one for all that have changed alike.
fn causes_in_guns(probes: &[Probe]) -> Vec<Cause> {
    let [warns_from, _] = LIMITS;
    let gains = || channels(probes).filter_map(|channel| gain(channel.probes));
    let shared = mean(gains()).unwrap_or(0.0);
    let is_alike = shared.abs() > warns_from / 2.0 && gains().all(|gain| (gain / shared - 1.0).abs() < ALIKE_IN_GAIN);
    let mut causes = Vec::new();
    let mut is_overall = false;
    let missing = channels(probes).filter(|channel| worst_verdict(channel.probes) != Verdict::Pass);
    for Channel { gun, probes: own } in missing {
        match gun {
            Some(gun) if bend(own).abs() >= BEND => causes.push(Cause::Curve(gun, bend(own))),
            Some(gun) if !is_alike => causes.extend(gain(own).map(|gain| Cause::Gun(gun, gain))),
            _ => is_overall = true,
        }
    }
    if is_overall {
        causes.push(Cause::Overall(shared));
    }
    causes
}

/// What the colours add to the causes that were `found` from luminance.
pub(super) fn colour_causes(probes: &[Probe], found: &[Cause]) -> Vec<Cause> {
    let changed = channels(probes).filter(|channel| colour_verdict(channel.probes) != Verdict::Pass);
    let mut causes: Vec<Cause> =
        changed.filter_map(|channel| Some(Cause::Colour(channel.gun?, colour_change(channel.probes)?))).collect();
    let is_black_explained =
        found.iter().any(|cause| matches!(cause, Cause::RoomLight(_) | Cause::Brightness(_) | Cause::Curve(..)));
    if colour_verdict(&probes[..1]) != Verdict::Pass && !is_black_explained {
        causes.push(Cause::RoomColour);
    }
    causes
}
