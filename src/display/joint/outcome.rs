//! The joint fit as the rest of the library uses it.

use super::codes::Stride;
use super::detail::{self, Offset};
use super::errors::drawn_errors;
use super::fitting::{Data, Settled};
use super::stairs::{Stairs, TableOutputs};
use super::state::{Noise, Site, State};
use super::unknowns::Role;
use crate::display::drift::Drift;
use crate::display::mixing::Mixing;
use crate::display::ramps::{Ramps, Steadied};
use crate::display::signal::{Point, Signal};
use crate::display::{FitError, Gains, Gun, GunErrors, Levels, Purpose, Reading};

/// Fewer different mixtures cannot tell one way of mixing from another.
const FEWEST_MIXTURES: usize = 8;

/// The model with every effect, which describes the display, and the simplest that serves, which predicts its light.
pub struct Joint {
    steadied: Steadied,
    reference_noise: f64,
    /// Those that the model describes.
    points: Vec<Point>,
    sites: Vec<Site>,
    all: Settled,
    chosen: Settled,
}

/// How one reading stands to the model with every effect.
#[derive(Clone, Copy)]
pub struct Row {
    pub point: Point,
    /// The reading less the fit to all the others, and one SD of that fit.
    pub left_out: Signal,
    pub left_out_sd: f64,
}

/// How many clearly different coloured mixtures there are, up to [`FEWEST_MIXTURES`]. The rounds of one refinement hardly differ.
fn count_colours(points: &[Point]) -> usize {
    /// In levels.
    const ALIKE: f64 = 8.0;
    let coloured =
        points.iter().filter(|point| point.is_mixture() && point.levels() != Levels::grey(point.levels().0[0]));
    let mut different: Vec<Levels> = Vec::new();
    for levels in coloured.map(Point::levels) {
        let is_alike = |other: &Levels| (0..3).all(|gun| (levels.0[gun] - other.0[gun]).abs() < ALIKE);
        if different.len() < FEWEST_MIXTURES && !different.iter().any(is_alike) {
            different.push(levels);
        }
    }
    different.len()
}

impl Joint {
    /// Whether it has so few colours, as from one verification, that its mixing holds only near them.
    pub fn is_local(&self) -> bool {
        count_colours(&self.points) < FEWEST_MIXTURES
    }

    /// Whether the readings have the mixtures for it.
    pub fn suits(readings: &[Reading]) -> bool {
        let points = Point::all(readings);
        let is_verified = points.iter().any(|point| point.purpose == Purpose::Verification);
        let has_top = |gun| points.iter().any(|point| point.is_ramp_of(gun) && point.level(gun) == Levels::MAX);
        let has_mixtures = is_verified || count_colours(&points) >= FEWEST_MIXTURES;
        has_mixtures && Gun::ALL.into_iter().all(has_top)
    }

    /// `table` is the video table that the readings were taken through, if there was one.
    pub fn fit(readings: &[Reading], table: Option<&TableOutputs>) -> Result<Self, FitError> {
        let stairs = Stairs::candidates(table);
        let fit_all = |steadied: &Steadied| {
            let points = Vec::from_iter(steadied.points.iter().copied().filter(|point| point.purpose.is_plain()));
            let (sites, noise) = (Site::all(&points), steadied.drift.as_ref().map(|drift| drift.noise));
            let all = Data { points: &points, sites: &sites }.fit_all(steadied.basis, noise, &stairs)?;
            Ok::<_, FitError>((points, sites, all))
        };
        let first = Steadied::if_clear(readings, &[])?;
        let (mut points, mut sites, mut all) = fit_all(&first)?;
        let reference_noise = first.drift.as_ref().map_or(0.0, |drift| drift.noise);
        // A few references may agree by luck, or pass their noise off as drift. The whole fit knows the noise better.
        let steadied = Steadied::if_clear(readings, &all.scatter())?;
        if first.is_undone || steadied.is_undone {
            (points, sites, all) = fit_all(&steadied)?;
        }
        let chosen = Data { points: &points, sites: &sites }.simplify(&all)?;
        Ok(Self { steadied, reference_noise, points, sites, all, chosen })
    }

    /// One SD of a reading by the repeats alone, which a passing dip of the light does not widen.
    pub fn reference_noise(&self) -> f64 {
        self.reference_noise
    }

    fn data(&self) -> Data<'_> {
        Data { points: &self.points, sites: &self.sites }
    }

    pub fn is_additive(&self) -> bool {
        self.chosen.state.mixing.effects.is_empty()
    }

    /// The guns alone, and what must be added to them.
    pub fn model(&self) -> Result<(Ramps, Mixing), FitError> {
        let state = self.data().finish(&self.chosen)?;
        let [curve_errors, errors] = drawn_errors(&[&self.chosen, &self.all]);
        let (roughness, left_out_error) = (self.chosen.roughness(), self.left_out_error());
        let mixing = Mixing { curve_errors, errors, roughness, left_out_error, ..state.mixing.clone() };
        Ok((self.ramps(&self.chosen, &state, |gun| detail::at_every_code(&self.chosen.offsets(gun))), mixing))
    }

    /// The guns alone, and their mixing, with no effect left out: the display as the checks should see it.
    pub fn description(&self) -> (Ramps, Mixing) {
        let [curve_errors, errors] = drawn_errors(&[&self.all]);
        (
            self.ramps(&self.all, &self.all.state, |_| vec![0.0; 256]),
            Mixing { curve_errors, errors, ..self.all.state.mixing.clone() },
        )
    }

    fn ramps(&self, settled: &Settled, state: &State, detail: impl Fn(Gun) -> Vec<f64>) -> Ramps {
        let fit = |gun: Gun| {
            let mut fit = settled.fits[gun.index()].in_relative_intensity();
            fit.curve = settled.curve_of_codes(gun, &detail(gun));
            fit.modes = settled.gun_errors(gun, 0.0).curve;
            fit
        };
        let Steadied { points, drift, .. } = self.steadied.clone();
        Ramps { points, basis: state.basis, fits: Gun::ALL.map(fit), outliers: self.outliers(), drift }
    }

    /// Indices of the readings that count for next to nothing.
    fn outliers(&self) -> Vec<usize> {
        let distrusted = self.points.iter().zip(&self.chosen.sizes.distrust).filter(|(_, distrust)| **distrust > 1.0);
        // The model has no other word on these, and a refit needs them.
        distrusted.filter(|(point, _)| !point.is_corner()).map(|(point, _)| point.index).collect()
    }

    /// `interaction` is the guns' dependence on each other, as far as that is not corrected.
    pub fn gun_errors(&self, gun: Gun, interaction: f64) -> GunErrors {
        self.chosen.gun_errors(gun, interaction)
    }

    /// The references' drift, with the steady rise that the other readings show beyond it.
    pub fn gains(&self) -> Gains {
        let Some(Drift { gains: Gains(gains), .. }) = &self.steadied.drift else { return Gains::default() };
        let (start, end) = (gains[0].0, gains[gains.len() - 1].0);
        let rise = |seconds: f64| 1.0 + self.chosen.step.value_of(Role::Drift) * (seconds - end) / (end - start);
        Gains(
            gains
                .iter()
                .map(|&(seconds, gains)| {
                    (seconds, gains.map(|gain| rise(seconds) * if self.steadied.is_undone { gain } else { 1.0 }))
                })
                .collect(),
        )
    }

    /// See [`Mixing::left_out_error`]. It is that of the model with every effect, as few readings may favour too simple a one.
    pub fn left_out_error(&self) -> f64 {
        self.all.left_out_error(self.data())
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.points.iter().zip(&self.all.step.solution.fitted).map(|(&point, fitted)| Row {
            point,
            left_out: fitted.left_out,
            left_out_sd: fitted.left_out_covariance.trace().max(0.0).sqrt(),
        })
    }

    /// One SD of the part of a reading's noise that changes its colour, as a share of its light.
    pub fn colour_noise(&self) -> f64 {
        self.all.sizes.of_noise[Noise::OfChannels as usize].now.sqrt()
    }

    /// So many more patches, for stimuli on a background of `focus`.
    pub fn most_telling(&self, focus: Levels, count: usize) -> Vec<Levels> {
        self.all.most_telling(focus, count)
    }

    /// The known way of rounding the codes that the readings show, if they show one.
    pub fn stairs(&self) -> Option<&Stairs> {
        self.chosen.state.stairs.as_ref().filter(|stairs| stairs.cause.is_some())
    }

    pub fn offsets(&self, gun: Gun) -> Vec<Offset> {
        self.chosen.offsets(gun)
    }

    pub fn strides(&self) -> Vec<Stride> {
        self.chosen.strides()
    }

    pub fn has_irregular_steps(&self) -> bool {
        self.chosen.is_irregular()
    }

    /// See [`Mixing::roughness`].
    pub fn roughness(&self) -> f64 {
        self.chosen.roughness()
    }
}
