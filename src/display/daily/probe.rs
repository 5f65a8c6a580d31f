//! The daily check's patches, and how their light compares with the profile's.

use crate::display::checks::Verdict;
use crate::display::{Gun, Levels};

/// The changes of light, or of colour, from which it warns and fails.
pub const LIMITS: [f64; 2] = [0.015, 0.025];

/// The shares of each gun's light that are read.
pub(super) const SHARES: [f64; 3] = [1.0, 0.5, 0.12];

/// One patch of the check, and what became of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub levels: Levels,
    /// In cd/m², by the profile.
    pub expected: f64,
    /// In cd/m². `None` is below the meter's range.
    pub measured: Option<f64>,
    /// The change of its own light, with black taken off, as a fraction. Black has none.
    pub change: Option<f64>,
    /// The change as it is held against the [`LIMITS`].
    pub miss: f64,
    /// The change of its colour apart from its luminance, as a fraction, where both days measured that.
    pub colour_change: Option<f64>,
    /// The light that a miss is a share of, in cd/m².
    pub(super) scale: f64,
}

/// One gun's probes, from bright to dim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channel<'a> {
    /// `None` for a profile of greys alone.
    pub gun: Option<Gun>,
    pub probes: &'a [Probe],
}

/// Fills in each probe's change and miss. Black's own change is room light, and is taken off the others.
pub(super) fn compare(probes: &mut [Probe]) {
    /// A patch below the range is known to have dimmed if the meter read another at under this share of its light.
    const SURELY_IN_RANGE: f64 = 0.8;
    let dimmest = probes.iter().filter_map(|probe| probe.measured).fold(f64::INFINITY, f64::min);
    let [black, lit @ ..] = probes else { return };
    let room = black.measured.map_or(0.0, |seen| seen - black.expected);
    black.miss = room / black.scale;
    for probe in lit {
        // A patch below the range is no brighter than the dimmest that the meter did read.
        let seen = probe.measured.or((dimmest < SURELY_IN_RANGE * probe.expected).then_some(dimmest));
        let excess = seen.map(|seen| seen - room - probe.expected);
        probe.change = excess.map(|excess| excess / (probe.expected - black.expected)).filter(|it| it.is_finite());
        probe.miss = excess.map_or(0.0, |excess| excess / probe.scale);
    }
}

pub(super) fn channels(probes: &[Probe]) -> impl Iterator<Item = Channel<'_>> {
    let after_black = probes.get(1..).unwrap_or_default();
    after_black.chunks_exact(SHARES.len()).map(|probes| Channel { gun: probes[0].levels.lone_gun(), probes })
}

/// The grey that follows the channels' probes, if there is one.
pub(super) fn mixture(probes: &[Probe]) -> Option<&Probe> {
    probes.get(1..)?.chunks_exact(SHARES.len()).remainder().first()
}

pub(super) fn worst_verdict(probes: &[Probe]) -> Verdict {
    probes.iter().map(|probe| Verdict::of(probe.miss, LIMITS)).max().unwrap_or(Verdict::Pass)
}

pub(super) fn colour_change(probes: &[Probe]) -> Option<f64> {
    probes.iter().filter_map(|probe| probe.colour_change).reduce(f64::max)
}

pub(super) fn colour_verdict(probes: &[Probe]) -> Verdict {
    Verdict::of(colour_change(probes).unwrap_or(0.0), LIMITS)
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0.0;
    for value in values {
        sum += value;
        count += 1.0;
    }
    (count > 0.0).then(|| sum / count)
}

/// The mean change of its two brighter patches.
pub(super) fn gain(channel: &[Probe]) -> Option<f64> {
    mean(channel[..2].iter().filter_map(|probe| probe.change))
}
