//! The morning's test: does a dozen readings' luminance still agree with the model?

use std::fmt;

use super::checks::Verdict;
use super::{Depth, Gun, Levels, Light, Model, Purpose, Reading, check_sight};

/// The most readings that a daily check takes, retakes included.
pub const MAX_READINGS: usize = 12;
/// The changes of light from which it warns and fails.
pub const LIMITS: [f64; 2] = [0.015, 0.025];
/// The shares of each gun's light that are read.
const SHARES: [f64; 3] = [1.0, 0.5, 0.12];
/// A dimmer patch's change is judged against this share of its gun's light, since it adds little to a stimulus.
const LEAST_SHARE: f64 = 0.25;
/// A curve has changed shape when its dim end has moved this much against its top.
const BEND: f64 = 0.02;

/// The likely reason why a profile no longer holds. Changes are fractions.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The video mode or table, with what has changed.
    Mode(String),
    Unseen,
    /// A gun, or grey, had no reading within the meter's range.
    Unread(Option<Gun>),
    /// One gun's light, at every level.
    Gun(Gun, f64),
    /// Every gun's light alike.
    Overall(f64),
    /// One gun's dim end against its top.
    Curve(Gun, f64),
    /// Every gun's dim end against its top.
    Brightness(f64),
    /// Black's change, in cd/m².
    RoomLight(f64),
}

impl Cause {
    /// Its name in JSON.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Mode(_) => "video_mode",
            Self::Unseen => "patch_unseen",
            Self::Unread(_) => "below_range",
            Self::Gun(..) => "gun",
            Self::Overall(_) => "contrast_or_cold",
            Self::Curve(..) => "gun_curve",
            Self::Brightness(_) => "brightness",
            Self::RoomLight(_) => "room_light",
        }
    }

    /// The gun that it concerns, if only one.
    pub fn gun(&self) -> Option<Gun> {
        match *self {
            Self::Gun(gun, _) | Self::Curve(gun, _) => Some(gun),
            Self::Unread(gun) => gun,
            _ => None,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by = |change: &f64| {
            format!("{:.1}% {}", change.abs() * 100.0, if *change < 0.0 { "dimmer" } else { "brighter" })
        };
        formatter.write_str(&match self {
            Self::Mode(change) => format!("{change}. Set it back as your experiment does, or calibrate again."),
            Self::Unseen => "the meter does not see the patch. Uncap it, aim it, and check the monitor.".into(),
            Self::Unread(gun) => {
                format!("{} is below the meter's range at every level, so it is unchecked.", channel_name(*gun))
            }
            Self::Gun(gun, change) => format!(
                "the {gun} gun is {}: it has aged, or a colour control has moved. Calibrate again.",
                by(change)
            ),
            Self::Overall(change) => format!(
                "all guns are {}: the contrast knob has moved, or the display is not warm. \
                 Check the knob and the meter's aim, wait, and check again.",
                by(change)
            ),
            Self::Curve(gun, change) => format!(
                "the {gun} gun's curve has changed shape (its dim end is {}): its cut-off has moved. Calibrate again.",
                by(change)
            ),
            Self::Brightness(change) => format!(
                "the curves have changed shape (their dim ends are {}): the brightness knob has moved. \
                 Set it back, or calibrate again.",
                by(change)
            ),
            Self::RoomLight(change) => format!(
                "black has changed by {change:+.2} cd/m²: the room light is not as it was. Set it back, and check again."
            ),
        })
    }
}

/// A gun's name, or "grey" for all three together.
pub fn channel_name(gun: Option<Gun>) -> &'static str {
    gun.map_or("grey", Gun::name)
}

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
    /// The light that a miss is a share of, in cd/m².
    scale: f64,
}

/// What a daily check found.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub causes: Vec<Cause>,
    /// Black, then each gun from bright to dim.
    pub probes: Vec<Probe>,
    /// Indices of the readings that a retake contradicted.
    pub strays: Vec<usize>,
}

impl Judgement {
    /// Each gun's probes, from bright to dim. A profile of greys alone has one set, with no gun.
    pub fn channels(&self) -> impl Iterator<Item = (Option<Gun>, &[Probe])> {
        channels(&self.probes)
    }

    /// Each gun's change of light, from its two brighter patches.
    pub fn gun_changes(&self) -> [Option<f64>; 3] {
        Gun::ALL.map(|gun| gain(self.channels().find(|(own, _)| *own == Some(gun))?.1))
    }

    /// Black's change in cd/m², if the meter could read it.
    pub fn black_change(&self) -> Option<f64> {
        Some(self.probes[0].measured? - self.probes[0].expected)
    }
}

/// The patches that test one model, and the rules that judge them.
#[derive(Clone, Debug)]
pub struct DailyCheck {
    probes: Vec<Probe>,
}

impl DailyCheck {
    /// `calibration` holds the model's own readings, if any: it is surest at their levels.
    pub fn new(model: &Model, calibration: &[Reading], depth: Depth, background: Levels) -> Self {
        let luminances = model.luminances();
        let probe = |levels: Levels, scale: f64| {
            let expected = model.luminance(levels).unwrap_or(luminances.ambient);
            Probe { levels, expected, measured: None, change: None, miss: 0.0, scale }
        };
        // Room light dilutes every contrast by its share of the background.
        let adapting = model.luminance(background).unwrap_or(luminances.white);
        let mut probes = vec![probe(Levels::BLACK, adapting.min(0.5 * luminances.white).max(0.1 * luminances.white))];
        let lit = match luminances.guns {
            Some(guns) => Gun::ALL.map(|gun| (Some(gun), guns[gun.index()])).to_vec(),
            None => vec![(None, luminances.white - luminances.ambient)],
        };
        for (gun, full) in lit {
            let at = gun.unwrap_or(Gun::Red).index();
            let share_of = |levels: Levels| model.intensities(levels)[at];
            for share in SHARES {
                let distance = |levels: &Levels| (share_of(*levels) / share).ln().abs();
                let measured = calibration
                    .iter()
                    .filter(|old| old.purpose == Purpose::Ramp && old.is_kept() && old.light != Light::BelowRange)
                    .map(|old| old.patch.levels)
                    .filter(|levels| share < 1.0 && gun.is_some() && levels.lone_gun() == gun && distance(levels) < 0.3)
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)));
                let level = Levels::from_codes(model.nearest_codes([share; 3], depth), depth).0[at];
                let levels = measured.unwrap_or(gun.map_or(Levels::grey(level), |gun| Levels::only(gun, level)));
                probes.push(probe(levels, full * share_of(levels).max(LEAST_SHARE)));
            }
        }
        Self { probes }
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
        // A stray black shows in every other patch, so ask which reading would leave least amiss if it were right.
        let left_without = |index: usize| {
            let mut probes = probes.clone();
            probes[index].measured = Some(probes[index].expected);
            compare(&mut probes);
            probes.iter().map(|probe| probe.miss.powi(2)).sum::<f64>()
        };
        (0..probes.len())
            .filter(|&index| readings.iter().filter(|read| read.patch.levels == probes[index].levels).count() < 2)
            .min_by(|&a, &b| left_without(a).total_cmp(&left_without(b)))
            .map(|index| probes[index].levels)
    }

    /// The verdict on the readings that [`Self::next`] asked for.
    pub fn judge(&self, readings: &[Reading]) -> Judgement {
        let (mut probes, mut strays) = (self.probes.clone(), Vec::new());
        for probe in &mut probes {
            let luminance = |index: usize| readings[index].light.luminance();
            let off = |index: usize| luminance(index).map_or(f64::INFINITY, |seen| (seen - probe.expected).abs());
            let mut own: Vec<usize> =
                (0..readings.len()).filter(|&index| readings[index].patch.levels == probe.levels).collect();
            own.sort_by(|&a, &b| off(a).total_cmp(&off(b)));
            let Some(nearest) = own.first().and_then(|&index| luminance(index)) else { continue };
            // A real change shows in both readings. Where they disagree, only the smaller change is proven.
            let agrees = |seen: &f64| (seen - nearest).abs() < LIMITS[0] * probe.scale;
            let second = own.get(1).and_then(|&index| luminance(index)).filter(agrees);
            strays.extend(own.get(1).filter(|_| second.is_none()));
            probe.measured = Some(second.map_or(nearest, |second| nearest.midpoint(second)));
        }
        compare(&mut probes);
        let causes = causes(&probes);
        let verdict = match causes.iter().any(|cause| matches!(cause, Cause::Unseen | Cause::Unread(_))) {
            true => Verdict::Fail,
            false => worst_verdict(&probes),
        };
        Judgement { verdict, causes, probes, strays }
    }
}

/// Fills in each probe's change and miss.
fn compare(probes: &mut [Probe]) {
    let dimmest = probes.iter().filter_map(|probe| probe.measured).fold(f64::INFINITY, f64::min);
    let [black, lit @ ..] = probes else { return };
    let room = black.measured.map_or(0.0, |seen| seen - black.expected);
    black.miss = room / black.scale;
    for probe in lit {
        // A patch below the range is no brighter than the dimmest that the meter did read.
        let seen = probe.measured.or((dimmest < 0.8 * probe.expected).then_some(dimmest));
        let excess = seen.map(|seen| seen - room - probe.expected);
        probe.change = excess.map(|excess| excess / (probe.expected - black.expected)).filter(|it| it.is_finite());
        probe.miss = excess.map_or(0.0, |excess| excess / probe.scale);
    }
}

fn channels(probes: &[Probe]) -> impl Iterator<Item = (Option<Gun>, &[Probe])> {
    probes[1..].chunks(SHARES.len()).map(|own| (own[0].levels.lone_gun(), own))
}

fn worst_verdict(probes: &[Probe]) -> Verdict {
    probes.iter().map(|probe| Verdict::of(probe.miss, LIMITS)).max().unwrap_or(Verdict::Pass)
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn gain(channel: &[Probe]) -> Option<f64> {
    mean(channel[..2].iter().filter_map(|probe| probe.change))
}

/// The change of the dimmest patch that was read against the brightest. A dying gun has no shape to speak of.
fn bend(channel: &[Probe]) -> f64 {
    let mut changes = channel.iter().filter(|probe| probe.measured.is_some()).filter_map(|probe| probe.change);
    match (changes.next(), changes.next_back()) {
        (Some(top), Some(dim)) if top > -0.8 => (1.0 + dim) / (1.0 + top) - 1.0,
        _ => 0.0,
    }
}

fn causes(probes: &[Probe]) -> Vec<Cause> {
    let light = |luminance: Option<f64>| luminance.map_or(Light::BelowRange, Light::Luminance);
    let seen = || probes[1..].iter().filter_map(|probe| probe.measured);
    let (black, brightest) = (probes[0], seen().reduce(f64::max));
    let holds = worst_verdict(probes) == Verdict::Pass;
    if brightest.is_none() || (!holds && check_sight(&light(black.measured), &light(brightest)).is_err()) {
        return vec![Cause::Unseen];
    }
    let mut causes: Vec<Cause> =
        channels(probes).filter(|(_, own)| gain(own).is_none()).map(|(gun, _)| Cause::Unread(gun)).collect();
    if holds {
        return causes;
    }
    let bends = || channels(probes).map(|(_, own)| bend(own));
    let shared_bend = mean(bends()).unwrap_or(0.0);
    if shared_bend.abs() >= BEND && bends().all(|bend| bend / shared_bend > 0.4) {
        causes.push(Cause::Brightness(shared_bend));
        return causes;
    }
    let gains = || channels(probes).filter_map(|(_, own)| gain(own));
    let shared = mean(gains()).unwrap_or(0.0);
    let is_alike = shared.abs() > LIMITS[0] / 2.0 && gains().all(|gain| (gain / shared - 1.0).abs() < 0.4);
    let mut is_overall = false;
    for (gun, own) in channels(probes).filter(|(_, own)| worst_verdict(own) != Verdict::Pass) {
        match gun {
            Some(gun) if bend(own).abs() >= BEND => causes.push(Cause::Curve(gun, bend(own))),
            Some(gun) if !is_alike => causes.extend(gain(own).map(|gain| Cause::Gun(gun, gain))),
            _ => is_overall = true,
        }
    }
    causes.extend(is_overall.then_some(Cause::Overall(shared)));
    if Verdict::of(black.miss, LIMITS) != Verdict::Pass {
        causes.push(Cause::RoomLight(black.miss * black.scale));
    }
    causes
}
