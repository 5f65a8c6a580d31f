//! The model as it stands, and the linear problem whose solution improves it: one Gauss-Newton step.

use std::array::from_fn;

use faer::Mat;
use nalgebra::{Matrix2, Matrix3, Vector2, Vector3};
use strum::VariantArray;

use super::regression::{Problem, Size, Sizes, Solution};
use super::stairs::Stairs;
use super::unknowns::{self, Group, Role, Scope, Unknown};
use crate::display::gamma::Curve;
use crate::display::mixing::{Balance, Effect, Feature, Mixing, Place, Warp};
use crate::display::signal::{Basis, Point, Signal};
use crate::display::{Fill, Gun, Levels, Purpose};

/// The components of a reading's noise.
#[derive(Clone, Copy, VariantArray)]
pub enum Noise {
    /// A share of all its light. It is most of a meter's noise, and leaves the colour alone.
    Common,
    /// A share of each of X, Y and Z.
    OfChannels,
    /// A share of each gun's light.
    OfGuns,
    /// How far each gun's code lies off its curve, in codes.
    OfCodes,
    /// The same as a share of the gun's full light, which counts where a curve is flat.
    OfFeet,
    /// A share of white.
    Dark,
}

/// One reading's patch and time.
#[derive(Clone, Copy)]
pub struct Site {
    pub levels: Levels,
    pub is_dithered: bool,
    /// From −1 at the start of the run to 0 at its end.
    pub time: f64,
    /// 0 for the run itself.
    pub sitting: usize,
}

#[derive(Clone)]
pub struct State {
    pub basis: Basis,
    /// Each gun's smooth trend, and its best curve. Both take levels that have been through the `stairs`.
    pub trends: [Curve; 3],
    pub curves: [Curve; 3],
    pub stairs: Option<Stairs>,
    pub mixing: Mixing,
    pub comparison: Comparison,
    pub has_colour: bool,
}

/// How a display finds the least of its three channels, which its white light follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    /// By a [`Balance`] that is fitted.
    Weighed,
    OfIntensities,
    OfDrives,
}

/// A state's linear problem, and its solution.
pub struct Step {
    pub unknowns: Vec<Unknown>,
    pub problem: Problem,
    pub solution: Solution,
}

impl Site {
    /// At the end of the run.
    pub fn of_levels(levels: Levels) -> Self {
        Self { levels, is_dithered: false, time: 0.0, sitting: 0 }
    }

    /// One for each point. Verifications that follow each other closely are one sitting.
    pub fn all(points: &[Point]) -> Vec<Self> {
        /// In seconds.
        const LONGEST_PAUSE: f64 = 1800.0;
        let times = || points.iter().filter(|point| point.purpose != Purpose::Verification).map(|point| point.seconds);
        let (start, end) = (times().fold(f64::INFINITY, f64::min), times().fold(0.0, f64::max));
        let (mut sitting, mut latest) = (0, f64::NEG_INFINITY);
        let mut sites = Vec::new();
        for point in points {
            let site = Self { is_dithered: point.patch.fill != Fill::Uniform, ..Self::of_levels(point.levels()) };
            if point.purpose == Purpose::Verification {
                sitting += usize::from(point.seconds > latest + LONGEST_PAUSE);
                latest = point.seconds;
                sites.push(Self { sitting, ..site });
            } else {
                sites
                    .push(Self { time: if end > start { (point.seconds - end) / (end - start) } else { 0.0 }, ..site });
            }
        }
        sites
    }
}

/// The sizes to start from. `noise` is the SD of a reading by the run's references, if it has any.
pub fn first_sizes(readings: usize, noise: Option<f64>) -> Sizes {
    let size = |component: &Noise| match (component, noise) {
        (Noise::Common, Some(noise)) => Size::new(noise, noise, 1.0),
        (Noise::Common, None) => Size::new(0.002, 0.001, 0.5),
        // Repeats show what changes from reading to reading. A gun's further scatter then belongs to its codes.
        (Noise::OfGuns, Some(noise)) => Size::new(noise / 8.0, noise / 8.0, 200.0),
        (Noise::OfChannels | Noise::OfGuns, _) => Size::new(0.0005, 0.0002, 0.5),
        (Noise::OfCodes, _) => Size::new(0.05, 0.01, 0.5),
        (Noise::OfFeet | Noise::Dark, _) => Size::new(3e-5, 1e-5, 0.5),
    };
    Sizes {
        of_priors: Group::VARIANTS.iter().map(|group| group.size()).collect(),
        of_noise: Noise::VARIANTS.iter().map(size).collect(),
        distrust: vec![1.0; readings],
    }
}

impl State {
    /// An additive display with the usual exponent.
    pub fn first(basis: Basis) -> Self {
        let curves = from_fn(|_| Curve::power(2.2));
        let mixing = Mixing { effects: Effect::ALL.into(), ..Mixing::default() };
        Self {
            basis,
            trends: curves.clone(),
            curves,
            stairs: None,
            mixing,
            comparison: Comparison::Weighed,
            has_colour: basis.has_colour(),
        }
    }

    /// The error of a dimmer signal than this is taken as a share of this one: a tenth of white.
    pub fn least_light(&self) -> f64 {
        0.1 * self.basis.mix([1.0; 3]).norm()
    }

    /// G, with the guns' signals as its columns.
    pub fn guns(&self) -> Matrix3<f64> {
        Matrix3::from_columns(&self.basis.guns)
    }

    /// A site's drives, after the stairs.
    pub fn drives(&self, site: &Site) -> [f64; 3] {
        drives_on(self.stairs.as_ref(), site)
    }

    pub fn intensities(&self, site: &Site) -> [f64; 3] {
        along(&self.curves, self.drives(site))
    }

    /// Where the curves' own features are taken. It goes on rising where a trend is flat, in case the gun is not.
    pub fn on_trends(&self, site: &Site) -> Place {
        const OF_DRIVE: f64 = 0.05;
        let (drives, trends) = (self.drives(site), along(&self.trends, self.drives(site)));
        Place::new(from_fn(|gun| trends[gun] + OF_DRIVE * (drives[gun].powi(2) - trends[gun])), Balance::default())
    }

    /// How the signal changes with each gun's intensity.
    pub fn slopes(&self, sites: &[Site]) -> Vec<Matrix3<f64>> {
        let warp = Warp::new(&self.mixing, &[]);
        sites.iter().map(|site| self.guns() * warp.slopes(self.intensities(site))).collect()
    }

    /// The rise of a gun's trend from one code to the next. The ends of its range have no error by definition.
    pub fn code_step(&self, gun: Gun, drive: f64) -> f64 {
        let (trend, half) = (&self.trends[gun.index()], 0.5 / Levels::MAX);
        if drive > 0.0 && drive < 1.0 { trend.intensity(drive + half) - trend.intensity(drive - half) } else { 0.0 }
    }

    pub fn unknowns(&self, sites: &[Site]) -> Vec<Unknown> {
        /// A fainter white light than this has no colour to speak of.
        const FAINTEST_WHITE: f64 = 0.02;
        let place = Place::new([1.0; 3], self.mixing.balance);
        let whites = self.mixing.terms.iter().filter(|term| term.feature.is_white());
        let white: Vector3<f64> = whites.map(|term| term.of_guns() * place.value(term.feature)).sum();
        let has_white = white.mean().abs() > FAINTEST_WHITE;
        let scope = Scope {
            has_colour: self.has_colour,
            white: if has_white { white / white.mean() } else { Vector3::repeat(1.0) },
            later_sittings: sites.iter().map(|site| site.sitting).max().unwrap_or(0),
        };
        let allows = |effect: Effect| self.mixing.effects.contains(&effect);
        let is_allowed = |unknown: &Unknown| match unknown.role {
            Role::Balance(_) => has_white && allows(Effect::White) && self.comparison == Comparison::Weighed,
            _ => unknown.prior.parts.iter().all(|&(group, _)| Group::VARIANTS[group].effect().is_none_or(allows)),
        };
        unknowns::all(&scope).into_iter().filter(is_allowed).collect()
    }

    /// X: what each unknown adds to the signal at each site.
    pub fn design(&self, unknowns: &[Unknown], sites: &[Site]) -> Mat<f64> {
        let guns = self.guns();
        let places = Vec::from_iter(sites.iter().map(|site| self.mixing.place(self.intensities(site))));
        let on_trends = Vec::from_iter(sites.iter().map(|site| self.on_trends(site)));
        let amounts = Vec::from_iter(sites.iter().map(|site| self.mixing.of_guns(self.intensities(site))));
        let slopes = self.slopes(sites);

        let mut design = Mat::zeros(3 * sites.len(), unknowns.len());
        for (number, unknown) in unknowns.iter().enumerate() {
            let rows = design.col_as_slice_mut(number).as_chunks_mut::<3>().0;
            let mut add = |of_site: &dyn Fn(usize) -> (f64, Signal)| {
                for (at, row) in rows.iter_mut().enumerate() {
                    let (amount, signal) = of_site(at);
                    *row = [row[0] + amount * signal.x, row[1] + amount * signal.y, row[2] + amount * signal.z];
                }
            };
            match unknown.role {
                Role::Drift => add(&|at| (sites[at].time, guns * Vector3::from(amounts[at]))),
                Role::Sitting(sitting, gun) => add(&|at| {
                    (f64::from(sites[at].sitting == sitting) * amounts[at][gun.index()], self.basis.guns[gun.index()])
                }),
                Role::Curve(gun) => {
                    add(&|at| (on_trends[at].value(unknown.adds[0].0), slopes[at].column(gun.index()).into()))
                }
                Role::Basis | Role::Mixing | Role::Balance(_) => {
                    for &(feature, amounts) in &unknown.adds {
                        let signal = guns * amounts;
                        add(&|at| (places[at].value(feature), signal));
                    }
                }
            }
        }
        design
    }

    /// What is left of each signal for the unknowns to explain, if the levels go through some `stairs`.
    ///
    /// The curves' unknowns are measured from the trends, and the balance's from zero. So the state's own departures
    /// from those are put back, to first order.
    pub fn unexplained(&self, points: &[Point], sites: &[Site], stairs: Option<&Stairs>) -> Vec<Signal> {
        let unexplained = |((point, site), slopes): ((&Point, &Site), Matrix3<f64>)| {
            let intensities = self.intensities(site);
            let from_trend = Vector3::from(intensities) - Vector3::from(along(&self.trends, drives_on(stairs, site)));
            point.signal - self.basis.mix(intensities) + slopes * from_trend
        };
        points.iter().zip(sites).zip(self.slopes(sites)).map(unexplained).collect()
    }

    /// The shape of each component of a reading's noise.
    pub fn noise_shapes(&self, signal: Signal, site: &Site, slopes: &Matrix3<f64>) -> Vec<Matrix3<f64>> {
        let each_on_its_own = |directions: &Matrix3<f64>, sds: [f64; 3]| {
            let errors = directions * Matrix3::from_diagonal(&sds.into());
            errors * errors.transpose()
        };
        let drives = self.drives(site);
        let shape = |component: &Noise| match component {
            Noise::Common => signal * signal.transpose(),
            Noise::OfChannels => each_on_its_own(&Matrix3::identity(), signal.into()),
            Noise::OfGuns => each_on_its_own(&self.guns(), self.intensities(site)),
            Noise::OfCodes => each_on_its_own(slopes, Gun::ALL.map(|gun| self.code_step(gun, drives[gun.index()]))),
            Noise::OfFeet => each_on_its_own(slopes, drives.map(|drive| f64::from(drive > 0.0))),
            Noise::Dark => each_on_its_own(&Matrix3::identity(), self.basis.mix([1.0; 3]).into()),
        };
        Noise::VARIANTS.iter().map(shape).collect()
    }

    pub fn problem(&self, unknowns: &[Unknown], points: &[Point], sites: &[Site]) -> Problem {
        let noises = points.iter().zip(sites).zip(self.slopes(sites));
        let missing = f64::from(!self.has_colour);
        let mut problem = Problem {
            design: self.design(unknowns, sites),
            readings: self.unexplained(points, sites, self.stairs.as_ref()),
            priors: unknowns.iter().map(|unknown| unknown.prior.clone()).collect(),
            noises: noises.map(|((point, site), slopes)| self.noise_shapes(point.signal, site, &slopes)).collect(),
            fixed_noise: Matrix3::from_diagonal(&Vector3::new(missing, 0.0, missing)),
        };
        let balance =
            |unknown: &Unknown| if let Role::Balance(at) = unknown.role { self.mixing.balance.0[at] } else { 0.0 };
        let of_balance = problem.predict(&Vec::from_iter(unknowns.iter().map(balance)));
        problem.readings.iter_mut().zip(of_balance).for_each(|(reading, added)| *reading += added);
        problem
    }

    /// Takes over a step's basis and mixing. The curves are fitted by other means.
    pub fn adopt(&mut self, step: &Step) -> Option<()> {
        let mean = std::slice::from_ref(&step.solution.mean);
        let mut change = Matrix3::identity();
        for term in unknowns::terms(&step.unknowns, mean, |role| role == Role::Basis) {
            match term.feature {
                Feature::Intensity(gun) => {
                    change.set_column(gun.index(), &(change.column(gun.index()) + term.of_guns()))
                }
                _ => self.basis.ambient += self.guns() * term.of_guns(),
            }
        }
        self.mixing.terms = unknowns::terms(&step.unknowns, mean, |role| role == Role::Mixing);
        if self.comparison == Comparison::Weighed {
            self.mixing.balance = Balance(from_fn(|number| step.value_of(Role::Balance(number))));
        }
        self.change_guns(change)
    }

    /// With another way to find the least channel.
    pub fn comparing(&self, comparison: Comparison) -> Self {
        // Red and blue must be weighed so that each equals green at the same drive: least squares, over the upper codes.
        let of_drives = |gun: Gun| {
            let (mut normal, mut pull) = (Matrix2::zeros(), Vector2::zeros());
            for drive in (128..=240).map(|code| f64::from(code) / Levels::MAX) {
                let [own, green] = [gun, Gun::Green].map(|gun| self.curves[gun.index()].intensity(drive));
                let terms = Vector2::new(own, own * (1.0 - own));
                normal += terms * terms.transpose();
                pull += terms * (green - own);
            }
            normal.try_inverse().unwrap_or_default() * pull
        };
        let mut state = Self { comparison, ..self.clone() };
        state.mixing.balance = match (comparison, of_drives(Gun::Red), of_drives(Gun::Blue)) {
            (Comparison::Weighed, ..) => self.mixing.balance,
            (Comparison::OfIntensities, ..) => Balance::default(),
            (Comparison::OfDrives, red, blue) => Balance([red.x, red.y, blue.x, blue.y]),
        };
        state
    }

    /// Makes the guns G·`change`, and restates the mixing in them.
    pub fn change_guns(&mut self, change: Matrix3<f64>) -> Option<()> {
        let (guns, back) = (self.guns() * change, change.try_inverse()?);
        self.basis.guns = from_fn(|gun| guns.column(gun).into());
        for term in &mut self.mixing.terms {
            term.amounts = (back * term.of_guns()).as_slice().into();
        }
        self.basis.guns.iter().all(|gun| gun.y > 0.0).then_some(())
    }
}

impl Step {
    /// That of the one unknown with a role, or 0.
    pub fn value_of(&self, role: Role) -> f64 {
        self.unknowns.iter().position(|unknown| unknown.role == role).map_or(0.0, |at| self.solution.mean[at])
    }

    /// What the unknowns with some roles add to each signal.
    pub fn part(&self, has_role: impl Fn(Role) -> bool) -> Vec<Signal> {
        let value = |(unknown, &mean): (&Unknown, &f64)| if has_role(unknown.role) { mean } else { 0.0 };
        self.problem.predict(&Vec::from_iter(self.unknowns.iter().zip(&self.solution.mean).map(value)))
    }
}

fn drives_on(stairs: Option<&Stairs>, site: &Site) -> [f64; 3] {
    let level = |gun: Gun| match (stairs, site.levels.0[gun.index()]) {
        (Some(stairs), level) if site.is_dithered => stairs.blended(gun, level),
        (Some(stairs), level) => stairs.level(gun, level),
        (None, level) => level,
    };
    Levels(Gun::ALL.map(level)).drives()
}

pub fn along(curves: &[Curve; 3], drives: [f64; 3]) -> [f64; 3] {
    from_fn(|gun| curves[gun].intensity(drives[gun]))
}
