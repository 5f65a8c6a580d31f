//! The patches whose readings would do most for the stimuli.
//!
//! One at a time, it takes the patch that would take most variance from the contrasts of a spread of stimuli, most of
//! them near the background. This is greedy I-optimal design (Cohn 1996, Neural Networks 9, 1071).

use std::array::from_fn;

use faer::Mat;
use nalgebra::Vector3;

use super::fitting::Settled;
use super::regression::whitener;
use super::state::Site;
use crate::display::{Gun, Levels};

/// The `count`th of a sequence that fills a cube evenly, from −1 to 1.
pub fn scattered(count: usize) -> [f64; 3] {
    /// Irrational steps, which never repeat a place.
    const STEPS: [f64; 3] = [0.819_172_513, 0.671_043_607, 0.549_700_478];
    STEPS.map(|step| 2.0 * (0.5 + step * count as f64).fract() - 1.0)
}

/// Colours around `focus`: half of them as near as most stimuli are, a quarter as far as the strongest, and a quarter
/// anywhere. `start` chooses others.
fn colours(focus: Levels, start: usize, count: usize) -> impl Iterator<Item = Levels> {
    /// In levels.
    const REACHES: [f64; 3] = [25.0, 50.0, 90.0];
    (start..start + count).map(move |number| {
        let level = |gun: usize, offset: f64| match REACHES.get(number % 4) {
            Some(reach) => focus.0[gun] + reach * offset,
            None => Levels::MAX * (0.55 + 0.5 * offset),
        };
        let offsets = scattered(number);
        Levels(from_fn(|gun| level(gun, offsets[gun]).clamp(0.0, Levels::MAX).round()))
    })
}

impl Settled {
    /// So many patches, for stimuli on a background of `focus`.
    pub fn most_telling(&self, focus: Levels, count: usize) -> Vec<Levels> {
        const CANDIDATES: usize = 120;
        const STIMULI: usize = 60;
        let greys = [80.0, 128.0, 160.0, 210.0, 235.0, Levels::MAX].map(Levels::grey);
        let alone = Gun::ALL
            .into_iter()
            .flat_map(|gun| [focus.0[gun.index()], Levels::MAX].map(|level| Levels::only(gun, level)));
        let start = STIMULI + CANDIDATES * self.sizes.distrust.len();
        let candidates = Vec::from_iter(colours(focus, start, CANDIDATES).chain(greys).chain(alone).chain([focus]));
        let stimuli = Vec::from_iter(colours(focus, 1, STIMULI).chain(greys));

        let mut covariance = self.covariance_of(&candidates, &stimuli, focus);
        let (readings, all) = (3 * candidates.len(), covariance.ncols());
        let mut chosen = Vec::new();
        for _ in 0..count {
            // A number with the noise 1 takes covariance² / (its variance + 1) from another's variance.
            let gain = |number: usize| {
                covariance.col(number).subrows(readings, all - readings).squared_norm_l2()
                    / (covariance[(number, number)] + 1.0)
            };
            let gains = (0..candidates.len()).map(|candidate| (0..3).map(|row| gain(3 * candidate + row)).sum::<f64>());
            let Some((best, _)) = gains.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            for number in 3 * best..3 * best + 3 {
                let told = covariance.col(number) * faer::Scale((covariance[(number, number)] + 1.0).sqrt().recip());
                covariance -= &told * told.transpose();
            }
            chosen.push(candidates[best]);
        }
        chosen
    }

    /// The model's covariance for three numbers of each candidate's reading, in units of their noise, and then for each
    /// stimulus's contrasts in X, Y and Z.
    fn covariance_of(&self, candidates: &[Levels], stimuli: &[Levels], focus: Levels) -> Mat<f64> {
        let (state, unknowns) = (&self.state, &self.step.unknowns);
        let sites =
            Vec::from_iter(candidates.iter().chain(stimuli).chain([&focus]).map(|&levels| Site::of_levels(levels)));
        let signal = |at: usize| state.basis.mix(state.mixing.of_guns(state.intensities(&sites[at])));
        let (design, slopes, home) = (state.design(unknowns, &sites), state.slopes(&sites), sites.len() - 1);
        let row = |at: usize, unknown: usize| Vector3::from_fn(|number, _| design[(3 * at + number, unknown)]);

        let mut sums = Mat::zeros(3 * home, unknowns.len());
        let per_background = signal(home).map(|part| if part > 0.0 { 1.0 / part } else { 0.0 });
        for at in 0..home {
            let shapes = state.noise_shapes(signal(at), &sites[at], &slopes[at]);
            let whitener = whitener(self.sizes.noise(&shapes) + self.step.problem.fixed_noise).unwrap_or_default();
            let ratios = signal(at).component_mul(&per_background);
            for unknown in 0..unknowns.len() {
                let numbers = if at < candidates.len() {
                    whitener * row(at, unknown)
                } else {
                    (row(at, unknown) - row(home, unknown).component_mul(&ratios)).component_mul(&per_background)
                };
                (0..3).for_each(|number| sums[(3 * at + number, unknown)] = numbers[number]);
            }
        }
        let spread = self.step.solution.spread_of(sums.as_ref());
        spread.transpose() * &spread
    }
}
