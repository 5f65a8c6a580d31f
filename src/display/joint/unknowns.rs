//! What the joint fit solves for, and how large each thing is expected to be.
//!
//! Sizes are shares of a gun's full light. The priors are isocone's own choices.

use nalgebra::Vector3;

use super::regression::{Prior, Size};
use crate::display::Gun;
use crate::display::mixing::{Effect, Feature, MOST_WAVES, Term};

/// A group of unknowns that share one size, which the readings decide.
#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum Group {
    GentleCurve,
    RoughCurve,
    Drift,
    Sag,
    SagBend,
    Limiter,
    ByIntensities,
    ByDrives,
    ByBoth,
    ColourShift,
    White,
    WhiteBend,
    WhiteTint,
    WhiteBendTint,
    Secondaries,
    TwoGuns,
    ThreeGuns,
    IntoOtherGun,
}

impl Group {
    pub fn effect(self) -> Option<Effect> {
        match self {
            Self::GentleCurve | Self::RoughCurve | Self::Drift => None,
            Self::Sag | Self::SagBend => Some(Effect::Sag),
            Self::Limiter => Some(Effect::Limiter),
            Self::ByIntensities | Self::ByDrives | Self::ByBoth => Some(Effect::Crosstalk),
            Self::ColourShift => Some(Effect::ColourShift),
            Self::White | Self::WhiteBend | Self::WhiteTint | Self::WhiteBendTint => Some(Effect::White),
            Self::Secondaries | Self::TwoGuns | Self::ThreeGuns | Self::IntoOtherGun => Some(Effect::Residual),
        }
    }

    /// It starts large, since a fit that starts small takes a real effect for noise.
    pub fn size(self) -> Size {
        /// The usual size counts for this little.
        const WEIGHT: f64 = 0.2;
        match self {
            Self::GentleCurve => Size::new(0.01, 0.002, WEIGHT),
            Self::RoughCurve => Size::new(0.003, 0.0003, WEIGHT),
            Self::Drift => Size::new(0.001, 0.0007, 1.0),
            // The independence check reports the sag, so that is never shrunk.
            Self::Sag => Size::new(0.05, 0.05, 3.0),
            Self::White | Self::WhiteBend | Self::Limiter => Size::new(0.1, 0.001, WEIGHT),
            _ => Size::new(0.01, 0.0005, WEIGHT),
        }
    }
}

/// What an unknown is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The ambient, or a gun's light at full drive.
    Basis,
    Curve(Gun),
    Mixing,
    /// A number of the white's [`Balance`](crate::display::mixing::Balance).
    Balance(usize),
    /// The share by which the light rose through the run, beyond what its references showed.
    Drift,
    /// The share by which a gun's light differed in a later sitting, counted from 1.
    Sitting(usize, Gun),
}

/// One number to solve for.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub role: Role,
    /// At 1 it adds these features, each in these amounts of red, green and blue.
    pub adds: Vec<(Feature, Vector3<f64>)>,
    pub prior: Prior,
}

/// What the list of unknowns depends on.
pub struct Scope {
    /// Whether the meter tells colours apart.
    pub has_colour: bool,
    /// The white light's amounts of red, green and blue, with a mean of 1.
    pub white: Vector3<f64>,
    pub later_sittings: usize,
}

#[derive(Default)]
struct List(Vec<Unknown>);

fn only(gun: Gun) -> Vector3<f64> {
    Vector3::ith(gun.index(), 1.0)
}

fn others(gun: Gun) -> impl Iterator<Item = Gun> {
    Gun::ALL.into_iter().filter(move |&other| other != gun)
}

const PAIRS: [(Gun, Gun); 3] = [(Gun::Red, Gun::Green), (Gun::Red, Gun::Blue), (Gun::Green, Gun::Blue)];

fn product(first: Gun, second: Gun) -> Feature {
    if first.index() < second.index() { Feature::Product(first, second) } else { Feature::Product(second, first) }
}

/// The variance of the `order`th term of a smooth function. It is that of a cubic spline's prior.
fn falling(order: u8) -> f64 {
    f64::from(order.max(1)).powi(-4)
}

pub fn all(scope: &Scope) -> Vec<Unknown> {
    let mut list = List::default();
    for gun in Gun::ALL {
        list.add_basis(gun, scope.has_colour);
        list.add_curve(gun);
        list.add_crosstalk(gun);
        if scope.has_colour {
            list.add_colour_shift(gun);
        }
    }
    list.add_sag();
    list.add_limiter();
    list.add_white(scope.white);
    list.add_residual();
    list.0.push(Unknown { role: Role::Drift, adds: Vec::new(), prior: grouped(Group::Drift, 1.0) });
    for sitting in 1..=scope.later_sittings {
        let gain = |gun| Unknown { role: Role::Sitting(sitting, gun), adds: Vec::new(), prior: within(0.1) };
        list.0.extend(Gun::ALL.map(gain));
    }
    list.0
}

fn within(sd: f64) -> Prior {
    Prior { fixed: sd * sd, parts: Vec::new() }
}

fn grouped(group: Group, factor: f64) -> Prior {
    Prior { fixed: 0.0, parts: vec![(group as usize, factor)] }
}

impl List {
    fn add(&mut self, role: Role, feature: Feature, amounts: Vector3<f64>, prior: Prior) {
        self.0.push(Unknown { role, adds: vec![(feature, amounts)], prior });
    }

    fn add_mixing(&mut self, feature: Feature, amounts: Vector3<f64>, group: Group, factor: f64) {
        self.add(Role::Mixing, feature, amounts, grouped(group, factor));
    }

    fn add_basis(&mut self, gun: Gun, has_colour: bool) {
        self.add(Role::Basis, Feature::Constant, only(gun), within(0.01));
        for into in Gun::ALL.into_iter().filter(|&into| has_colour || into == gun) {
            self.add(Role::Basis, Feature::Intensity(gun), only(into), within(0.1));
        }
    }

    /// A curve is its trend, whose exponent and cut-off are nearly free, plus ripples.
    fn add_curve(&mut self, gun: Gun) {
        self.add(Role::Curve(gun), Feature::Exponent(gun), only(gun), within(0.3));
        self.add(Role::Curve(gun), Feature::CutOff(gun), only(gun), within(0.1));
        for waves in 1..=MOST_WAVES {
            let parts = [(Group::GentleCurve, falling(waves)), (Group::RoughCurve, falling(waves).sqrt())];
            let prior = Prior { fixed: 0.0, parts: parts.map(|(group, factor)| (group as usize, factor)).into() };
            self.add(Role::Curve(gun), Feature::Ripple(gun, waves), only(gun), prior);
        }
    }

    /// Each gun gives e·(1 + k·load), where the load is the mean intensity of the other two.
    fn add_sag(&mut self) {
        let adds = PAIRS.map(|(first, second)| (product(first, second), (only(first) + only(second)) / 2.0));
        self.0.push(Unknown { role: Role::Mixing, adds: adds.into(), prior: grouped(Group::Sag, 1.0) });
        // A gun's current is not quite its light, so the load, and what it acts on, may each bend.
        for is_of_load in [true, false] {
            let bend = |(gun, other): (Gun, Gun)| {
                let bent = if is_of_load { Feature::Coupling(gun, other) } else { Feature::Coupling(other, gun) };
                [(bent, only(gun)), (product(gun, other), -only(gun))]
            };
            let pairs = Gun::ALL.into_iter().flat_map(|gun| others(gun).map(move |other| (gun, other)));
            let adds = pairs.flat_map(bend).collect();
            self.0.push(Unknown { role: Role::Mixing, adds, prior: grouped(Group::SagBend, 1.0) });
        }
    }

    /// All three guns are dimmed by a spline in their mean intensity.
    fn add_limiter(&mut self) {
        for knot in (20..=90).step_by(5) {
            let adds = Gun::ALL.map(|gun| (Feature::LoadAbove(gun, knot), only(gun))).into();
            self.0.push(Unknown { role: Role::Mixing, adds, prior: grouped(Group::Limiter, 1.0) });
        }
    }

    /// Another gun's light or drive changes this one's gain, or adds to its drive.
    fn add_crosstalk(&mut self, gun: Gun) {
        for other in others(gun) {
            let both_roots = Gun::ALL.map(|each| u8::from(each == gun || each == other));
            self.add_mixing(product(gun, other), only(gun), Group::ByIntensities, 1.0);
            self.add_mixing(Feature::Smooth(both_roots), only(gun), Group::ByDrives, 1.0);
            self.add_mixing(Feature::Coupling(gun, other), only(gun), Group::ByBoth, 1.0);
            self.add_mixing(Feature::Coupling(other, gun), only(gun), Group::ByBoth, 1.0);
        }
    }

    fn add_colour_shift(&mut self, gun: Gun) {
        const WAVES: u8 = 5;
        for other in others(gun) {
            self.add_mixing(Feature::Exponent(gun), only(other), Group::ColourShift, 1.0);
            self.add_mixing(Feature::CutOff(gun), only(other), Group::ColourShift, 1.0);
            for waves in 1..=WAVES {
                self.add_mixing(Feature::Ripple(gun, waves), only(other), Group::ColourShift, falling(waves));
            }
        }
    }

    /// A spline in the least intensity, mostly of one colour.
    fn add_white(&mut self, colour: Vector3<f64>) {
        for (feature, factor) in white_features() {
            let is_straight = feature == Feature::White(1);
            self.add_mixing(feature, colour, if is_straight { Group::White } else { Group::WhiteBend }, factor);
            for gun in Gun::ALL {
                let group = if is_straight { Group::WhiteTint } else { Group::WhiteBendTint };
                self.add_mixing(feature, only(gun), group, factor);
            }
        }
        for number in 0..4 {
            self.add(Role::Balance(number.into()), Feature::Balance(number), colour, within(0.1));
        }
    }

    /// Whatever else several guns do together.
    fn add_residual(&mut self) {
        for (feature, factor) in smooth_features(6) {
            let Feature::Smooth(orders) = feature else { continue };
            for into in Gun::ALL {
                let group = match orders {
                    _ if !orders.contains(&0) => Group::ThreeGuns,
                    _ if orders[into.index()] > 0 => Group::TwoGuns,
                    _ => Group::IntoOtherGun,
                };
                self.add_mixing(feature, only(into), group, factor);
            }
        }
        for (first, second) in PAIRS {
            for (exponent, into) in [1, 2].into_iter().flat_map(|exponent| Gun::ALL.map(|into| (exponent, into))) {
                self.add_mixing(Feature::Lesser(first, second, exponent), only(into), Group::Secondaries, 1.0);
            }
        }
    }
}

/// The terms of a spline in the least intensity, with their relative variances.
pub fn white_features() -> Vec<(Feature, f64)> {
    /// In per cent.
    const KNOTS: [u8; 15] = [4, 10, 16, 22, 28, 34, 40, 46, 52, 58, 64, 70, 77, 84, 92];
    const AT_KNOT: f64 = 0.1;
    let powers = [1, 2].map(|exponent| (Feature::White(exponent), 1.0));
    powers.into_iter().chain(KNOTS.map(|knot| (Feature::WhiteAbove(knot), AT_KNOT))).collect()
}

/// The terms of a smooth function of two or three guns, up to a sum of their orders, with their relative variances.
pub fn smooth_features(highest_sum: u8) -> Vec<(Feature, f64)> {
    const ORDERS: std::ops::RangeInclusive<u8> = 0..=4;
    let all = ORDERS.flat_map(|red| ORDERS.flat_map(move |green| ORDERS.map(move |blue| [red, green, blue])));
    let is_wanted = |orders: &[u8; 3]| {
        orders.iter().filter(|&&order| order > 0).count() > 1 && orders.iter().sum::<u8>() <= highest_sum
    };
    all.filter(is_wanted).map(|orders| (Feature::Smooth(orders), orders.map(falling).iter().product())).collect()
}

/// The features that the unknowns with some roles add, with three amounts for each list of their `values`.
pub fn terms(unknowns: &[Unknown], values: &[Vec<f64>], has_role: impl Fn(Role) -> bool) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    for (number, unknown) in unknowns.iter().enumerate() {
        if !has_role(unknown.role) || values.iter().all(|values| values[number] == 0.0) {
            continue;
        }
        for &(feature, amounts) in &unknown.adds {
            let place = terms.iter().position(|term| term.feature == feature).unwrap_or_else(|| {
                terms.push(Term { feature, amounts: vec![0.0; 3 * values.len()] });
                terms.len() - 1
            });
            for (sums, values) in terms[place].amounts.as_chunks_mut().0.iter_mut().zip(values) {
                *sums = (Vector3::from(*sums) + amounts * values[number]).into();
            }
        }
    }
    terms
}
