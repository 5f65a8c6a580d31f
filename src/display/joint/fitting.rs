//! Gauss-Newton steps until the model stands, and the choice of the simplest one that the readings support.
//!
//! The constants are isocone's own choices.

use nalgebra::Matrix3;

use super::curves::{self, Share};
use super::regression::Sizes;
use super::stairs::Stairs;
use super::state::{Comparison, Site, State, Step, first_sizes};
use super::unknowns::Role;
use crate::display::gamma::GammaFit;
use crate::display::mixing::{Effect, Mixing};
use crate::display::signal::{Basis, Point};
use crate::display::{FitError, Gun, Levels, ModelError};

/// The sizes are tuned on no more readings than this. All of them then decide the unknowns.
const MOST_TUNED: usize = 240;

/// The readings of a fit.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub points: &'a [Point],
    pub sites: &'a [Site],
}

/// A model that has settled, and the last step that led to it.
pub struct Settled {
    pub state: State,
    pub sizes: Sizes,
    pub step: Step,
    pub fits: [GammaFit; 3],
    pub shares: [Vec<Share>; 3],
}

fn unsolved() -> FitError {
    ModelError::Singular.into()
}

impl Data<'_> {
    fn step(self, state: &State, sizes: &mut Sizes, tunings: usize) -> Result<Step, FitError> {
        let stride = self.points.len().div_ceil(MOST_TUNED);
        if stride > 1 && tunings > 0 {
            // Black and the guns alone are few, and hold the rest in place.
            let is_taken = |at: &usize| at.is_multiple_of(stride) || self.points[*at].is_corner();
            let taken = Vec::from_iter((0..self.points.len()).filter(is_taken).take(2 * MOST_TUNED));
            let points = Vec::from_iter(taken.iter().map(|&at| self.points[at]));
            let sites = Vec::from_iter(taken.iter().map(|&at| self.sites[at]));
            let mut fewer = Sizes { distrust: taken.iter().map(|&at| sizes.distrust[at]).collect(), ..sizes.clone() };
            state.problem(&state.unknowns(&sites), &points, &sites).tune(&mut fewer, tunings).ok_or_else(unsolved)?;
            (sizes.of_priors, sizes.of_noise) = (fewer.of_priors, fewer.of_noise);
        }
        let unknowns = state.unknowns(self.sites);
        let problem = state.problem(&unknowns, self.points, self.sites);
        let solution = problem.tune(sizes, if stride > 1 { 0 } else { tunings }).ok_or_else(unsolved)?;
        Ok(Step { unknowns, problem, solution })
    }

    /// Takes a step, and fits the curves afresh.
    fn advance(self, mut state: State, mut sizes: Sizes, tunings: usize) -> Result<Settled, FitError> {
        let step = self.step(&state, &mut sizes, tunings)?;
        let shares = Gun::ALL.map(|gun| curves::shares(gun, &state, &step, self.sites, &sizes));
        let fit = |gun: Gun| curves::fit(gun, &shares[gun.index()]);
        let fits = [fit(Gun::Red)?, fit(Gun::Green)?, fit(Gun::Blue)?];
        state.adopt(&step).ok_or_else(unsolved)?;
        state
            .change_guns(Matrix3::from_diagonal(&fits.each_ref().map(|fit| fit.predict(1.0)).into()))
            .ok_or_else(unsolved)?;
        state.curves = fits.each_ref().map(curves::from_origin);
        state.trends = fits.each_ref().map(GammaFit::trend);
        Ok(Settled { state, sizes, step, fits, shares })
    }

    /// The model with every effect. `noise` is the SD of a reading, if that is known.
    pub fn fit_all(self, basis: Basis, noise: Option<f64>, stairs: &[Stairs]) -> Result<Settled, FitError> {
        const FIRST_TUNINGS: usize = 6;
        const TUNINGS: usize = 2;
        const STEPS: std::ops::Range<usize> = 2..8;
        /// The model stands when a step gains less than this in the log probability of left-out readings.
        const LEAST_GAIN: f64 = 1.0;
        let mut settled = self.advance(State::first(basis), first_sizes(self.points.len(), noise), FIRST_TUNINGS)?;
        for number in 0..STEPS.end {
            let Settled { mut state, mut sizes, step, .. } = settled;
            let has_new_stairs = self.choose_stairs(&mut state, &mut sizes, stairs)?;
            if number > 0 {
                self.distrust_outliers(&step, state.least_light(), &mut sizes);
            }
            settled = self.advance(state, sizes, if has_new_stairs { FIRST_TUNINGS } else { TUNINGS })?;
            let gain = settled.step.solution.left_out_score() - step.solution.left_out_score();
            if number + 1 >= STEPS.start && gain.abs() < LEAST_GAIN * (self.points.len() as f64 / 40.0).max(1.0) {
                break;
            }
        }
        Ok(settled)
    }

    /// Takes the way of rounding that fits clearly better than the present one, if there is one.
    fn choose_stairs(self, state: &mut State, sizes: &mut Sizes, candidates: &[Stairs]) -> Result<bool, FitError> {
        /// In squared SDs. Of twenty wrong ones, the luckiest next to never gains this.
        const CLEAR: f64 = 20.0;
        const NEARLY_FULL: f64 = 0.95;
        let step = self.step(state, sizes, 0)?;
        let as_is = state.unexplained(self.points, self.sites, state.stairs.as_ref());
        let misfit = |stairs: &Stairs| {
            let changed = state.unexplained(self.points, self.sites, Some(stairs));
            let readings = step.problem.readings.iter().zip(changed).zip(&as_is);
            step.solution.misfit(&Vec::from_iter(readings.map(|((reading, changed), as_is)| reading + changed - as_is)))
        };
        let is_flat_from =
            |level: f64| state.curves.iter().all(|curve| curve.intensity(level / Levels::MAX) > NEARLY_FULL);
        let best = candidates
            .iter()
            .filter(|stairs| is_flat_from(stairs.full_from))
            .map(|stairs| (stairs, misfit(stairs)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let better = best.filter(|(_, misfit)| misfit + CLEAR < step.solution.misfit(&step.problem.readings));
        let Some((stairs, _)) = better else { return Ok(false) };
        state.stairs = Some(stairs.clone());
        Ok(true)
    }

    /// A reading counts for little if it is both far and surely off what all the others say.
    fn distrust_outliers(self, step: &Step, least: f64, sizes: &mut Sizes) {
        const FAR: f64 = 0.03;
        /// In squared SDs.
        const SURELY: f64 = 30.0;
        for ((distrust, fitted), point) in sizes.distrust.iter_mut().zip(&step.solution.fitted).zip(self.points) {
            let is_outlier =
                fitted.surprise() > SURELY && fitted.left_out.norm() > FAR * point.signal.norm().max(least);
            *distrust = if is_outlier { fitted.surprise().powi(2) / SURELY } else { 1.0 };
        }
    }

    /// The model with only those effects that left-out readings need.
    pub fn simplify(self, all: &Settled) -> Result<Settled, FitError> {
        /// In the log probability of left-out readings: what it takes to give up H = BᵀM,
        const TO_MIX: f64 = 8.0;
        /// and then to keep each effect.
        const TO_KEEP: f64 = 3.0;
        /// A white light and a limiter have many shapes, and can stand in for a little of anything.
        const TO_KEEP_SPLINE: f64 = 10.0;
        /// A display that is everywhere within this share of the sum of its guns is taken as additive.
        const NEGLIGIBLE: f64 = 0.007;
        const TUNINGS: usize = 2;
        let score_with = |state: &State, sizes: &mut Sizes| -> Result<f64, FitError> {
            Ok(self.step(state, sizes, TUNINGS)?.solution.left_out_score())
        };
        let plain =
            self.advance(State { mixing: Mixing::default(), ..all.state.clone() }, all.sizes.clone(), 2 * TUNINGS);
        let plain = plain.and_then(|Settled { state, sizes, .. }| self.advance(state, sizes, 2 * TUNINGS));
        let least = all.state.least_light();
        let mixed = all.step.part(|role| role == Role::Mixing);
        let matters = mixed
            .iter()
            .zip(self.points)
            .any(|(part, point)| part.norm() > NEGLIGIBLE * point.signal.norm().max(least));
        let mut score = all.step.solution.left_out_score();
        if let Some(plain) =
            plain.ok().filter(|plain| !matters || score < plain.step.solution.left_out_score() + TO_MIX)
        {
            return Ok(plain);
        }
        let (mut state, mut sizes) = (all.state.clone(), all.sizes.clone());
        for effect in
            [Effect::Limiter, Effect::White, Effect::ColourShift, Effect::Residual, Effect::Crosstalk, Effect::Sag]
        {
            let (mut simpler, mut simpler_sizes) = (state.clone(), sizes.clone());
            simpler.mixing.effects.retain(|&kept| kept != effect);
            let simpler_score = score_with(&simpler, &mut simpler_sizes)?;
            let to_keep = if matches!(effect, Effect::White | Effect::Limiter) { TO_KEEP_SPLINE } else { TO_KEEP };
            if simpler_score + to_keep > score && !simpler.mixing.effects.is_empty() {
                (state, sizes, score) = (simpler, simpler_sizes, simpler_score);
            }
        }
        // Most displays compare their channels in one of two plain ways, which then place the white's corner exactly.
        let plain_ways =
            [Comparison::OfIntensities, Comparison::OfDrives].map(|comparison| state.comparing(comparison));
        let mut to_beat = score - TO_KEEP;
        for simpler in plain_ways.into_iter().filter(|simpler| simpler.mixing.effects.contains(&Effect::White)) {
            let simpler_score = score_with(&simpler, &mut sizes.clone())?;
            if simpler_score > to_beat {
                (state, to_beat) = (simpler, simpler_score);
            }
        }
        self.advance(state, sizes, TUNINGS)
    }

    /// The basis and the mixing that best suit the curves as they are.
    pub fn finish(self, settled: &Settled) -> Result<State, FitError> {
        let mut state =
            State { trends: settled.state.curves.clone(), ..settled.state.comparing(settled.state.comparison) };
        let mut unknowns = state.unknowns(self.sites);
        unknowns.retain(|unknown| !matches!(unknown.role, Role::Curve(_)));
        let problem = state.problem(&unknowns, self.points, self.sites);
        let solution = problem.solve(&settled.sizes).ok_or_else(unsolved)?;
        state.adopt(&Step { unknowns, problem, solution }).ok_or_else(unsolved)?;
        Ok(state)
    }
}
