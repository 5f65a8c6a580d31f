//! Which patches a run measures, in which order.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::display::{Depth, Fill, Gun, Levels, Patch, Purpose, Region, scattered};
use crate::profile::Setup;

/// The built-in plans.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum PlanKind {
    /// The model and a first check, in 35 readings at most
    Quick,
    /// Every check that needs no moving of the meter, in 47 readings, or up to 120 if the display is not additive
    #[default]
    Standard,
    /// More of everything, and the screen's uniformity
    Thorough,
}

impl PlanKind {
    pub fn name(self) -> &'static str {
        ["quick", "standard", "thorough"][self as usize]
    }
}

/// One patch of a plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub purpose: Purpose,
    pub patch: Patch,
}

/// The patches of a run. The first two are black and white, which show whether the meter sees them.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub name: String,
    /// Whether to measure first until the light is steady, unless the user gives a warm-up time.
    pub warms_up: bool,
    /// The most readings to take after the warm-up, unless repeats prove some of them spoilt.
    pub budget: usize,
    /// If the display breaks the model, the run may go on by itself until it has this many readings.
    pub goes_on_to: usize,
    pub steps: Vec<Step>,
}

/// A gun alone at this level has about a fifth of its light, which shows any change of its colour.
const DIM: f64 = 128.0;

/// How much of each kind of patch a plan has.
struct Recipe {
    levels_per_gun: usize,
    /// The levels of each gun with the others at half light; with the others full it has half light too.
    mixed_levels: &'static [f64],
    surrounds: &'static [Levels],
    held_out: usize,
    references: usize,
    spare: usize,
}

/// The standard plan of a meter that cannot split a mixture into its guns.
const FOR_PHOTOMETER: Recipe = Recipe {
    levels_per_gun: 17,
    mixed_levels: &[0.0, 255.0],
    surrounds: &[Levels::BLACK, Levels::WHITE],
    held_out: 4,
    references: 9,
    spare: 4,
};

const THOROUGH: Recipe = Recipe {
    levels_per_gun: 40,
    mixed_levels: &[0.0, 96.0, 144.0, 224.0, 255.0],
    surrounds: &[
        Levels::BLACK,
        Levels::grey(128.0),
        Levels::grey(224.0),
        Levels::WHITE,
        Levels([255.0, 0.0, 0.0]),
        Levels([0.0, 255.0, 0.0]),
        Levels([0.0, 0.0, 255.0]),
    ],
    held_out: 20,
    references: 17,
    spare: 20,
};

impl Plan {
    /// Far more than a day's readings.
    const MAX_STEPS: usize = 5000;
    const STANDARD_GOES_ON_TO: usize = 120;
    const THOROUGH_GOES_ON_TO: usize = 300;

    /// For a meter that gives colour.
    pub fn new(kind: PlanKind, setup: &Setup) -> Self {
        if kind == PlanKind::Standard { Self::of_mixtures(setup) } else { Self::of_ramps(kind, setup) }
    }

    /// Whether its curves rest on mixtures, which a photometer cannot split into their guns.
    pub fn needs_colour(&self) -> bool {
        const FEWEST_LEVELS: usize = 4;
        const MANY_MIXTURES: usize = 8;
        let count = |is_counted: &dyn Fn(&Step) -> bool| self.steps.iter().filter(|step| is_counted(step)).count();
        let alone = |gun| count(&|step| step.purpose == Purpose::Ramp && step.patch.levels.lone_gun() == Some(gun));
        count(&|step| step.purpose == Purpose::Mixture) >= MANY_MIXTURES
            && Gun::ALL.into_iter().any(|gun| alone(gun) < FEWEST_LEVELS)
    }

    /// The plan itself, or if it needs colour, the standard one for a photometer. Their first two steps are the same.
    #[must_use]
    pub fn for_photometer(self) -> Self {
        if !self.needs_colour() {
            return self;
        }
        let Patch { surround: background, region, .. } = self.home();
        let own = Self::of_ramps(PlanKind::Standard, &Setup { background, region, ..Setup::default() });
        Self { name: self.name, warms_up: self.warms_up, ..own }
    }

    /// Each gun goes through a ramp in an order of its own, so that every reading serves three curves and tests their
    /// independence.
    fn of_mixtures(setup: &Setup) -> Self {
        const REFERENCES: usize = 5;
        const HELD_OUT: usize = 4;
        const DARKEST_FOCUS: f64 = 80.0;
        const BRIGHTEST_FOCUS: f64 = 244.0;
        let step = |purpose, levels| Step { purpose, patch: setup.patch(levels) };
        // A background that is nearly black says nothing of where the stimuli are. In any other, each gun needs some
        // light for a reference, and some room.
        let is_dark = setup.background.0.iter().all(|&level| level < DARKEST_FOCUS / 2.0);
        let focus = if is_dark {
            setup.focus()
        } else {
            Levels(setup.background.0.map(|level| level.clamp(DARKEST_FOCUS, BRIGHTEST_FOCUS)))
        };
        let mut mixtures = mixtures_around(focus);
        let distance = |levels: &Levels| (0..3).map(|gun| (levels.0[gun] - focus.0[gun]).powi(2)).sum::<f64>();
        mixtures.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let purpose = |rank: usize| if rank < HELD_OUT { Purpose::HeldOut } else { Purpose::Mixture };
        let mut body =
            Vec::from_iter(mixtures.into_iter().enumerate().map(|(rank, levels)| step(purpose(rank), levels)));
        for gun in Gun::ALL {
            body.push(step(Purpose::Ramp, Levels::only(gun, DIM)));
        }
        body.extend(surrounds_and_patterns(setup, focus, FOR_PHOTOMETER.surrounds));
        let first = vec![step(Purpose::Ramp, Levels::BLACK), step(Purpose::Mixture, Levels::WHITE)];
        let mut steps = [first, interleave(body, step(Purpose::Reference, focus), REFERENCES)].concat();
        // No mixture can be split without these, so they follow the first reference.
        steps.splice(3..3, Gun::ALL.map(|gun| step(Purpose::Ramp, Levels::only(gun, Levels::MAX))));
        Self {
            name: PlanKind::Standard.name().into(),
            warms_up: true,
            budget: steps.len() + 1,
            goes_on_to: Self::STANDARD_GOES_ON_TO,
            steps,
        }
    }

    fn of_ramps(kind: PlanKind, setup: &Setup) -> Self {
        let step = |purpose, levels| Step { purpose, patch: setup.patch(levels) };
        let (black, name) = (step(Purpose::Ramp, Levels::BLACK), kind.name().into());
        let ramp =
            |gun, levels: Vec<f64>| levels.into_iter().map(move |level| step(Purpose::Ramp, Levels::only(gun, level)));
        if kind == PlanKind::Quick {
            let levels = |gun: Gun| levels_around(setup.focus().0[gun.index()], 10, 0.0);
            let ramps = Gun::ALL.into_iter().flat_map(|gun| ramp(gun, levels(gun))).collect();
            let steps = [vec![black], interleave(ramps, step(Purpose::Reference, Levels::WHITE), 3)].concat();
            return Self { name, warms_up: false, budget: 35, goes_on_to: 0, steps };
        }

        let recipe = if kind == PlanKind::Standard { FOR_PHOTOMETER } else { THOROUGH };
        let (focus, white) = (setup.focus(), step(Purpose::Mixture, Levels::WHITE));
        let varied = |purpose, change: &dyn Fn(Patch) -> Patch| Step { purpose, patch: change(setup.patch(focus)) };
        let mut body = vec![black, white];
        for gun in Gun::ALL {
            let own = focus.0[gun.index()];
            body.extend(ramp(gun, levels_around(own, recipe.levels_per_gun, 0.6)));
            let at_half = recipe.mixed_levels.iter().map(|&level| focus.with(gun, level));
            let below_full = recipe.mixed_levels.iter().filter(|&&level| level < Levels::MAX).chain([&own]);
            let at_full = below_full.map(|&level| Levels::WHITE.with(gun, level));
            body.extend(at_half.chain(at_full).map(|levels| step(Purpose::Mixture, levels)));
        }
        body.extend(surrounds_and_patterns(setup, focus, recipe.surrounds));
        body.extend((1..=recipe.held_out).map(|count| step(Purpose::HeldOut, near(focus, count))));
        let mut steps =
            [vec![black, white], interleave(body, step(Purpose::Reference, focus), recipe.references)].concat();

        if kind == PlanKind::Thorough {
            let grid = [0.15, 0.5, 0.85].into_iter().flat_map(|down| [0.15, 0.5, 0.85].map(|across| [across, down]));
            let places = [setup.region.centre].into_iter().chain(grid.filter(|&centre| centre != setup.region.centre));
            let at = |centre| {
                varied(Purpose::Uniformity, &|patch| Patch { region: Region { centre, ..patch.region }, ..patch })
            };
            steps.extend(places.map(at));
        }
        let goes_on_to = if kind == PlanKind::Standard { Self::STANDARD_GOES_ON_TO } else { Self::THOROUGH_GOES_ON_TO };
        Self { name, warms_up: true, budget: steps.len() + recipe.spare, goes_on_to, steps }
    }

    /// The patch that the plan was made for: its place, and its background in it and around it. It must have no flaw.
    pub(crate) fn home(&self) -> Patch {
        let black = self.steps[0].patch;
        Patch { levels: black.surround, ..black }
    }

    /// The plan with the levels that a screen of this depth will really show.
    #[must_use]
    pub fn rounded(mut self, depth: Depth) -> Self {
        for Step { patch, .. } in &mut self.steps {
            (patch.levels, patch.surround) = (patch.levels.rounded(depth), patch.surround.rounded(depth));
        }
        self
    }

    /// Why it could not end in a profile, if it could not.
    pub(crate) fn flaw(&self) -> Option<String> {
        let [black, white, ..] = self.steps[..] else { return Some("it has too few steps".into()) };
        if self.steps.len().max(self.goes_on_to) > Self::MAX_STEPS {
            return Some(format!("it has more than {} steps", Self::MAX_STEPS));
        }
        if (black.purpose, black.patch.levels, white.patch.levels) != (Purpose::Ramp, Levels::BLACK, Levels::WHITE) {
            return Some("its first two steps must be black, as Ramp, and white".into());
        }
        let reference = self.steps.iter().find(|step| step.purpose == Purpose::Reference);
        for (Step { purpose, patch }, number) in self.steps.iter().zip(1..) {
            let Region { centre: [across, down], size } = patch.region;
            let fits = [across, down, size].iter().all(|fraction| (0.0..=1.0).contains(fraction)) && size > 0.0;
            let cause = match purpose {
                _ if !(patch.levels.in_range() && patch.surround.in_range()) => "has a level outside 0-255",
                _ if !fits => "has a place or size outside 0-1",
                _ if purpose.is_plain()
                    && *patch != (Patch { levels: patch.levels, fill: Fill::Uniform, ..black.patch }) =>
                {
                    "must be uniform, with the first step's place and surround"
                }
                Purpose::Ramp if patch.levels != Levels::BLACK && patch.levels.lone_gun().is_none() => {
                    "is a Ramp of several guns"
                }
                Purpose::Reference
                    if patch.levels.0.contains(&0.0) || reference.is_some_and(|first| first.patch != *patch) =>
                {
                    "must repeat the one Reference, with every gun on"
                }
                _ if matches!(patch.fill, Fill::Dither(_)) => "is dithered",
                Purpose::Verification => "is a Verification, which only verify takes",
                Purpose::WarmUp => "is WarmUp, which warms_up asks for",
                _ => continue,
            };
            return Some(format!("step {number} {cause}"));
        }
        let is_short = |gun: &Gun| {
            let ramp = self
                .steps
                .iter()
                .filter(|step| step.purpose == Purpose::Ramp && step.patch.levels.lone_gun() == Some(*gun));
            let levels: Vec<f64> = ramp.map(|step| step.patch.levels.0[gun.index()]).collect();
            !(levels.contains(&Levels::MAX) && levels.iter().any(|&level| level < Levels::MAX))
        };
        Gun::ALL
            .into_iter()
            .find(is_short)
            .map(|gun| format!("the {gun} gun needs a Ramp at 255 and at least one below"))
    }
}

/// The patches that test whether a pixel's light depends on others.
fn surrounds_and_patterns(setup: &Setup, focus: Levels, surrounds: &[Levels]) -> Vec<Step> {
    let (grey, white) = (setup.patch(focus), setup.patch(Levels::WHITE));
    let surrounds =
        surrounds.iter().map(|&surround| Step { purpose: Purpose::Surround, patch: Patch { surround, ..grey } });
    let fills = [Fill::Rows, Fill::Columns, Fill::Checkerboard, Fill::Dots];
    surrounds.chain(fills.map(|fill| Step { purpose: Purpose::Pattern, patch: Patch { fill, ..white } })).collect()
}

/// Mixtures in which each gun has every level of its ramp once.
fn mixtures_around(focus: Levels) -> Vec<Levels> {
    const COUNT: usize = 27;
    /// Real curves need this many even steps.
    const STEPS: u32 = 30;
    /// Each gun also has a code beside the background's, which shows whether the steps are even.
    const NEIGHBOURS: [f64; 3] = [-1.0, 1.0, -1.0];
    /// The guns' lowest levels go together, since a bright gun's noise would hide a dim one.
    const DARK: usize = 5;
    let mut mixtures = vec![focus; COUNT];
    for (gun, neighbour) in NEIGHBOURS.into_iter().enumerate() {
        let own = focus.0[gun];
        // White, the reference and the gun alone have a level each, and the lowest step has next to no light.
        let mut ramp =
            Vec::from_iter((2..STEPS).map(|step| (f64::from(step) * Levels::MAX / f64::from(STEPS)).round()));
        ramp.retain(|&level| level != DIM);
        ramp.sort_by(|a, b| (b - own).abs().total_cmp(&(a - own).abs()));
        ramp.pop();
        ramp.push(own + neighbour);
        ramp.sort_by(f64::total_cmp);
        // The rest are taken in the order in which an even sequence of colours has them.
        let mut order = Vec::from_iter(0..COUNT);
        order[..DARK].sort_by_key(|mixture| (mixture + gun) % DARK);
        order[DARK..].sort_by(|&a, &b| scattered(a)[gun].total_cmp(&scattered(b)[gun]));
        for (mixture, level) in order.into_iter().zip(ramp) {
            mixtures[mixture].0[gun] = level;
        }
    }
    mixtures
}

/// The steps in shuffled order, with the reference first, last and evenly in between.
fn interleave(mut body: Vec<Step>, reference: Step, references: usize) -> Vec<Step> {
    // In order, drift would pass for a change of exponent. The seed is fixed, so runs compare.
    body.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
    let edge = |part: usize| part * body.len() / (references - 1);
    let parts = (1..references).flat_map(|part| body[edge(part - 1)..edge(part)].iter().copied().chain([reference]));
    [reference].into_iter().chain(parts).collect()
}

/// A ramp's levels: one at the background's, one at full drive, and closer together towards the top,
/// where displays depart most from a power law.
///
/// `crowding` draws them to the background, since a stimulus's contrast rests on the curve's slope there.
fn levels_around(background: f64, count: usize, crowding: f64) -> Vec<f64> {
    /// In levels. Stimuli near the limits of the gamut move a gun about this far.
    const REACH: f64 = 45.0;
    let density = |level: f64| {
        0.45 + 0.55 * level / Levels::MAX + crowding * (-0.5 * ((level - background) / REACH).powi(2)).exp()
    };
    let cumulative: Vec<f64> = (0..=255).map(|top| (0..=top).map(|level| density(level.into())).sum()).collect();
    let (middle, total) = (cumulative[background.round() as usize], cumulative[255]);
    let below = ((count as f64 * middle / total).round() as usize).clamp(1, count - 1);
    let spread = |from: f64, to: f64, count: usize| {
        let cumulative = &cumulative;
        (1..count).map(move |step| {
            cumulative.partition_point(|&sum| sum < from + (to - from) * step as f64 / count as f64) as f64
        })
    };
    spread(0.0, middle, below)
        .chain([background])
        .chain(spread(middle, total, count - below))
        .chain([Levels::MAX])
        .collect()
}

/// The `count`th of a sequence of colours that fills the space around `focus` evenly.
fn near(focus: Levels, count: usize) -> Levels {
    /// In levels.
    const REACH: f64 = 55.0;
    let offsets = scattered(count);
    Levels(std::array::from_fn(|gun| (focus.0[gun] + REACH * offsets[gun]).clamp(20.0, Levels::MAX).round()))
}
