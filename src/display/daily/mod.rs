//! The morning's test: do a dozen readings still agree with the model?
//!
//! The limits and the other constants are isocone's own choices.

mod cause;
mod colour;
mod diagnosis;
mod probe;

pub use cause::{Cause, channel_name};
use colour::{ExpectedColour, Responses};
use diagnosis::{causes, colour_causes};
pub use probe::{Channel, LIMITS, Probe};
use probe::{SHARES, channels, colour_change, colour_verdict, compare, gain, worst_verdict};

use super::checks::Verdict;
use super::{Depth, Gun, Levels, Light, Model, Purpose, Reading};

/// The most readings that a daily check takes, retakes included.
pub const MAX_READINGS: usize = 12;
/// A dimmer patch's change is judged against this share of its gun's light, since it adds little to a stimulus.
const LEAST_SHARE: f64 = 0.25;
/// Black's change is judged against the background's luminance, kept between these shares of white.
const DIMMEST_BACKGROUND: f64 = 0.1;
const BRIGHTEST_BACKGROUND: f64 = 0.5;
/// Each gun's intensity in the grey that tests a mixing. It is bright enough for a white segment to be in use.
const MIXED_SHARE: f64 = 0.7;
/// A level of the calibration serves for a probe if the logarithm of its light is this near to the wanted one.
const NEAR_ENOUGH: f64 = 0.3;

/// What a daily check found.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub causes: Vec<Cause>,
    /// Black, then each gun from bright to dim, and last a grey if the model has a mixing.
    pub probes: Vec<Probe>,
    /// Indices of the readings that a retake contradicted.
    pub strays: Vec<usize>,
}

impl Judgement {
    /// Each gun's probes, from bright to dim. A profile of greys alone has one set, with no gun.
    pub fn channels(&self) -> impl Iterator<Item = Channel<'_>> {
        channels(&self.probes)
    }

    /// Each gun's change of light, from its two brighter patches.
    pub fn gun_changes(&self) -> [Option<f64>; 3] {
        Gun::ALL.map(|gun| gain(self.channels().find(|channel| channel.gun == Some(gun))?.probes))
    }

    /// Each gun's change of colour, where both the profile and the meter give its colour.
    pub fn colour_changes(&self) -> [Option<f64>; 3] {
        Gun::ALL.map(|gun| colour_change(self.channels().find(|channel| channel.gun == Some(gun))?.probes))
    }

    /// Black's change in cd/m², if the meter could read it.
    pub fn black_change(&self) -> Option<f64> {
        let black = self.probes.first()?;
        Some(black.measured? - black.expected)
    }
}

/// The patches that test one model, and the rules that judge them.
#[derive(Clone, Debug)]
pub struct DailyCheck {
    probes: Vec<Probe>,
    /// For each probe.
    colours: Vec<Option<ExpectedColour>>,
}

impl DailyCheck {
    /// `calibration` holds the model's own readings, if any: it is surest at their levels.
    pub fn new(model: &Model, calibration: &[Reading], depth: Depth, background: Levels) -> Self {
        let luminances = model.luminances();
        let probe = |levels: Levels, scale: f64| {
            let expected = model.luminance(levels).unwrap_or(luminances.ambient);
            Probe { levels, expected, measured: None, change: None, miss: 0.0, colour_change: None, scale }
        };
        // Room light dilutes every contrast by its share of the background.
        let adapting = model.luminance(background).unwrap_or(luminances.white);
        let adapting = adapting.min(BRIGHTEST_BACKGROUND * luminances.white).max(DIMMEST_BACKGROUND * luminances.white);
        let mut probes = vec![probe(Levels::BLACK, adapting)];
        let mut colours = vec![ExpectedColour::of_black(model, calibration, adapting)];
        let lit = match luminances.guns {
            Some(guns) => Gun::ALL.map(|gun| (Some(gun), guns[gun.index()])).to_vec(),
            None => vec![(None, luminances.white - luminances.ambient)],
        };
        for (gun, full) in lit {
            let channel = gun.unwrap_or(Gun::Red).index();
            for share in SHARES {
                let level = Levels::from_codes(model.nearest_codes([share; 3], depth), depth).0[channel];
                let levels = match gun {
                    Some(gun) if share < 1.0 => {
                        calibrated_near(gun, share, model, calibration).unwrap_or(Levels::only(gun, level))
                    }
                    Some(gun) => Levels::only(gun, level),
                    None => Levels::grey(level),
                };
                probes.push(probe(levels, full * model.intensities(levels)[channel].max(LEAST_SHARE)));
                // A dim patch's colour says more about the ambient than about its gun.
                let colour = || ExpectedColour::of_gun(model, calibration, levels, LEAST_SHARE);
                colours.push(if share > LEAST_SHARE { colour() } else { None });
            }
        }
        // A change of the mixing shows in no gun alone.
        if model.mixing.is_some() {
            let grey = Levels::from_codes(model.nearest_codes([MIXED_SHARE; 3], depth), depth);
            probes.push(probe(grey, model.luminance(grey).unwrap_or(adapting)));
            colours.push(None);
        }
        Self { probes, colours }
    }

    /// Whether the profile has any measured colour to compare with.
    pub fn knows_colours(&self) -> bool {
        self.colours.iter().any(Option::is_some)
    }

    /// How many readings a sound display takes.
    pub fn patch_count(&self) -> usize {
        self.probes.len()
    }

    /// The levels to read after `readings`: each patch once, then retakes of those that most explain a miss.
    pub fn next(&self, readings: &[Reading]) -> Option<Levels> {
        if let Some(probe) = self.probes.get(readings.len()) {
            return Some(probe.levels);
        }
        let Judgement { verdict, probes, .. } = self.judge(readings);
        if verdict == Verdict::Pass || readings.len() >= MAX_READINGS {
            return None;
        }
        let (seen, _) = self.proven_lights(readings);
        // A stray black shows in every other patch, so ask which reading would leave least amiss if it were right.
        let left_without = |index: usize| {
            let mut probes = probes.clone();
            let mut seen = seen.clone();
            probes[index].measured = Some(probes[index].expected);
            seen[index] = None;
            compare(&mut probes);
            self.compare_colours(&mut probes, &seen);
            probes.iter().map(|probe| probe.miss.powi(2) + probe.colour_change.unwrap_or(0.0).powi(2)).sum::<f64>()
        };
        (0..probes.len())
            .filter(|&index| readings.iter().filter(|read| read.patch.levels == probes[index].levels).count() < 2)
            .min_by(|&a, &b| left_without(a).total_cmp(&left_without(b)))
            .map(|index| probes[index].levels)
    }

    /// The verdict on the readings that [`Self::next`] asked for.
    pub fn judge(&self, readings: &[Reading]) -> Judgement {
        let (seen, strays) = self.proven_lights(readings);
        let mut probes = self.probes.clone();
        for (probe, seen) in probes.iter_mut().zip(&seen) {
            probe.measured = seen.as_ref().map(Responses::luminance);
        }
        compare(&mut probes);
        self.compare_colours(&mut probes, &seen);
        let mut causes = causes(&probes);
        if causes != [Cause::Unseen] {
            causes.extend(colour_causes(&probes, &causes));
        }
        let is_unchecked = causes.iter().any(|cause| matches!(cause, Cause::Unseen | Cause::Unread(_)));
        let verdict = if is_unchecked { Verdict::Fail } else { worst_verdict(&probes).max(colour_verdict(&probes)) };
        Judgement { verdict, causes, probes, strays }
    }

    /// Each probe's light today, and the indices of the readings that were passed over.
    ///
    /// A real change shows in both readings of a patch. Where they disagree, only the smaller change is proven.
    fn proven_lights(&self, readings: &[Reading]) -> (Vec<Option<Responses>>, Vec<usize>) {
        let mut lights = Vec::new();
        let mut strays = Vec::new();
        for (probe, colour) in self.probes.iter().zip(&self.colours) {
            let light = |index: usize| Responses::of(&readings[index].light);
            let size = |luminance: f64, colour: Option<f64>| (luminance / probe.scale).hypot(colour.unwrap_or(0.0));
            let from_profile = |index: usize| {
                let Some(seen) = light(index) else { return f64::INFINITY };
                size(seen.luminance() - probe.expected, colour.as_ref().and_then(|it| it.change(&seen, None)))
            };
            let mut own: Vec<usize> =
                (0..readings.len()).filter(|&index| readings[index].patch.levels == probe.levels).collect();
            own.sort_by(|&a, &b| from_profile(a).total_cmp(&from_profile(b)));
            let Some(nearest) = own.first().and_then(|&index| light(index)) else {
                lights.push(None);
                continue;
            };
            let agrees = |other: &Responses| {
                let difference = other - &nearest;
                size(difference.luminance(), colour.as_ref().and_then(|it| it.size_of(&difference))) < LIMITS[0]
            };
            let second = own.get(1).and_then(|&index| light(index)).filter(agrees);
            if second.is_none() {
                strays.extend(own.get(1));
            }
            lights.push(Responses::mean([nearest].into_iter().chain(second)));
        }
        (lights, strays)
    }

    /// Fills in each probe's change of colour.
    fn compare_colours(&self, probes: &mut [Probe], seen: &[Option<Responses>]) {
        for (index, probe) in probes.iter_mut().enumerate() {
            let black = seen[0].as_ref().filter(|_| index > 0);
            probe.colour_change = match (&self.colours[index], &seen[index]) {
                (Some(colour), Some(seen)) => colour.change(seen, black),
                _ => None,
            };
        }
    }
}

/// The level of a gun's measured ramp whose light is nearest to a `share` of its full light, if any is near.
fn calibrated_near(gun: Gun, share: f64, model: &Model, calibration: &[Reading]) -> Option<Levels> {
    let distance = |levels: &Levels| (model.intensities(*levels)[gun.index()] / share).ln().abs();
    calibration
        .iter()
        .filter(|reading| reading.purpose == Purpose::Ramp && reading.is_kept() && reading.light != Light::BelowRange)
        .map(|reading| reading.patch.levels)
        .filter(|levels| levels.lone_gun() == Some(gun) && distance(levels) < NEAR_ENOUGH)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
