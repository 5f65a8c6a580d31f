//! Light that no mixture of the guns' spectra gives: a white subpixel's own spectrum, or a gun's change with level.
//!
//! Each reading's spectrum, less the mixture of the guns with the same X, Y and Z, is a *metameric black* (Wyszecki and
//! Stiles 1982, Color Science). The three principal components of these blacks are the further emitters, and their
//! amounts are fitted as the guns' are. The constants are isocone's own choices.

use faer::Mat;
use nalgebra::{DMatrix, Matrix3, Vector3};

use super::errors::{DRAWS, draws_of, rounded};
use super::regression::{Prior, Problem, Size, Sizes, Solution};
use super::unknowns::{self, Role, Unknown};
use crate::colour::{Observer, Spectrum, Xyz};
use crate::display::mixing::{Effect, Feature, Mixing, Term};
use crate::display::{Gun, Spectra};

const EMITTERS: usize = 3;
/// Blacks that move the cones by less than this share of a reading, RMS, are not worth an emitter.
const NEGLIGIBLE: f64 = 0.001;
/// A dimmer reading's black is mostly the meter's dark noise, so it is taken as a share of this much of white.
const DIMMEST: f64 = 0.05;
/// The emitters' shapes come from no more readings than this.
const MOST_SHAPING: usize = 150;
/// The effects that can bring a spectrum of their own.
const EFFECTS: [Effect; 3] = [Effect::ColourShift, Effect::White, Effect::Residual];

/// One reading's metameric black.
struct Black {
    intensities: [f64; 3],
    spectrum: Spectrum,
    /// The reading's light, as a share of white's.
    light: f64,
    /// Its largest share of a cone's excitation.
    on_cones: f64,
}

/// Adds the emitters that some `readings` show, each given with its guns' intensities.
pub fn add_emitters(mixing: &mut Mixing, spectra: &Spectra, readings: &[([f64; 3], &Spectrum)]) -> Option<()> {
    let blacks = blacks(spectra, readings)?;
    let mean_square = blacks.iter().map(|black| black.on_cones.powi(2)).sum::<f64>() / blacks.len() as f64;
    if mean_square.sqrt() < NEGLIGIBLE {
        return None;
    }
    let emitters = Some(principal_components(&blacks)).filter(|emitters| emitters.len() == EMITTERS)?;
    let unknowns = unknowns();
    let places = Vec::from_iter(blacks.iter().map(|black| mixing.place(black.intensities)));
    let amounts = |black: &Black| {
        Vector3::from_fn(|at, _| dot(&black.spectrum, &emitters[at]) / dot(&emitters[at], &emitters[at]))
    };
    let problem = Problem {
        design: Mat::from_fn(3 * blacks.len(), unknowns.len(), |row, unknown| {
            let (feature, amounts) = unknowns[unknown].adds[0];
            places[row / 3].value(feature) * amounts[row % 3]
        }),
        readings: blacks.iter().map(amounts).collect(),
        priors: unknowns.iter().map(|unknown| unknown.prior.clone()).collect(),
        noises: blacks.iter().map(|black| noise_shapes(black.light)).collect(),
        fixed_noise: Matrix3::zeros(),
    };
    let (solution, effects) = choose(&problem)?;
    add_errors(mixing, spectra, &emitters, &unknowns, &solution)?;

    for term in &mut mixing.terms {
        term.amounts.resize(3 + EMITTERS, 0.0);
    }
    for Term { feature, amounts } in unknowns::terms(&unknowns, &[solution.mean], |_| true) {
        match mixing.terms.iter_mut().find(|term| term.feature == feature) {
            Some(term) => term.amounts[3..].copy_from_slice(&amounts),
            None => mixing.terms.push(Term { feature, amounts: [vec![0.0; 3], amounts].concat() }),
        }
    }
    mixing.emitters = emitters;
    mixing.effects = Effect::ALL.into_iter().filter(|it| mixing.effects.contains(it) || effects.contains(it)).collect();
    Some(())
}

/// The errors of the emitters' amounts join the mixing's, as the amounts of the guns that the standard cones see in them.
fn add_errors(
    mixing: &mut Mixing,
    spectra: &Spectra,
    emitters: &[Spectrum],
    unknowns: &[Unknown],
    solution: &Solution,
) -> Option<()> {
    let observer = Observer::default();
    let cones = |lights: &[Spectrum]| Matrix3::from_fn(|cone, light| observer.excitation(&lights[light]).0[cone]);
    let to_guns = cones(&spectra.guns).try_inverse()? * cones(emitters);
    for Term { feature, mut amounts } in unknowns::terms(unknowns, &draws_of(solution, DRAWS, 2), |_| true) {
        amounts.as_chunks_mut().0.iter_mut().for_each(|draw| *draw = (to_guns * Vector3::from(*draw)).into());
        match mixing.errors.iter_mut().find(|term| term.feature == feature) {
            Some(term) => term.amounts.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount),
            None => mixing.errors.push(Term { feature, amounts }),
        }
    }
    mixing.errors = rounded(std::mem::take(&mut mixing.errors));
    Some(())
}

fn blacks(spectra: &Spectra, readings: &[([f64; 3], &Spectrum)]) -> Option<Vec<Black>> {
    let observer = Observer::default();
    let cones = |light: &Spectrum| Vector3::from(observer.excitation(light).0);
    let (white, to_guns) = (cones(&spectra.mix([1.0; 3])), spectra.primaries().try_inverse()?);
    let black = |&(intensities, reading): &([f64; 3], &Spectrum)| {
        let of_guns = spectra.guns[0].map(|nm, _| reading.at(nm) - spectra.ambient.at(nm));
        let amounts = to_guns * Vector3::from(Xyz::of(&of_guns).0);
        let spectrum = spectra.guns.iter().zip(&amounts).fold(of_guns, |rest, (gun, &amount)| rest.plus(-amount, gun));
        let light = cones(reading).component_div(&white).max().max(DIMMEST);
        Black { intensities, light, on_cones: cones(&spectrum).component_div(&white).amax() / light, spectrum }
    };
    Some(readings.iter().map(black).collect())
}

/// Over the wavelengths that the eye sees. Beyond them a meter is noisy, and its noise would be the first component.
fn dot(a: &Spectrum, b: &Spectrum) -> f64 {
    const SEEN_NM: std::ops::Range<f64> = 400.0..720.0;
    a.samples().zip(b.values()).filter(|((nm, _), _)| SEEN_NM.contains(nm)).map(|((_, a), b)| a * b).sum()
}

/// From the eigenvectors of the blacks' Gram matrix. Each is as large as its RMS share of a reading of white.
fn principal_components(blacks: &[Black]) -> Vec<Spectrum> {
    let taken = blacks.iter().step_by(blacks.len().div_ceil(MOST_SHAPING));
    let shares = Vec::from_iter(taken.map(|black| black.spectrum.scaled(1.0 / black.light)));
    let gram =
        DMatrix::from_fn(shares.len(), shares.len(), |a, b| if b <= a { dot(&shares[a], &shares[b]) } else { 0.0 });
    let axes = gram.symmetric_eigen();
    let mut order = Vec::from_iter(0..shares.len());
    order.sort_by(|&a, &b| axes.eigenvalues[b].total_cmp(&axes.eigenvalues[a]));
    let component = |&axis: &usize| {
        let weights = axes.eigenvectors.column(axis) / (shares.len() as f64).sqrt();
        shares.iter().zip(&weights).fold(shares[0].scaled(0.0), |sum, (share, &weight)| sum.plus(weight, share))
    };
    order.iter().take(EMITTERS).map(component).collect()
}

/// Each emitter has a size of its own for each of the [`EFFECTS`].
fn unknowns() -> Vec<Unknown> {
    let of_gun = |gun| [Feature::Exponent(gun), Feature::CutOff(gun), Feature::Ripple(gun, 1), Feature::Ripple(gun, 2)];
    let shifts = Gun::ALL.into_iter().flat_map(of_gun).map(|feature| (feature, 1.0));
    let features = [Vec::from_iter(shifts), unknowns::white_features(), unknowns::smooth_features(3)];
    let mut all = Vec::new();
    for (effect, features) in features.into_iter().enumerate() {
        for (emitter, (feature, factor)) in
            features.into_iter().flat_map(|it| (0..EMITTERS).map(move |emitter| (emitter, it)))
        {
            let prior = Prior { fixed: 0.0, parts: vec![(EMITTERS * effect + emitter, factor)] };
            all.push(Unknown { role: Role::Mixing, adds: vec![(feature, Vector3::ith(emitter, 1.0))], prior });
        }
    }
    all
}

fn noise_shapes(light: f64) -> Vec<Matrix3<f64>> {
    (0..EMITTERS).map(|emitter| Matrix3::from_diagonal(&Vector3::ith(emitter, light * light))).collect()
}

/// The solution with only those effects that left-out readings need. `None` if they need none.
fn choose(problem: &Problem) -> Option<(Solution, Vec<Effect>)> {
    /// In the log probability of left-out readings.
    const TO_KEEP: f64 = 6.0;
    let mut sizes = Sizes {
        of_priors: vec![Size::new(1.0, 0.001, 0.1); EMITTERS * EFFECTS.len()],
        of_noise: vec![Size::new(0.1, 0.001, 0.1); EMITTERS],
        distrust: vec![1.0; problem.readings.len()],
    };
    let mut best = problem.tune(&mut sizes, 5)?;
    let mut effects = Vec::new();
    for (place, effect) in EFFECTS.into_iter().enumerate().rev() {
        let mut without = sizes.clone();
        without.of_priors[EMITTERS * place..][..EMITTERS].iter_mut().for_each(|size| size.now = 0.0);
        let simpler = problem.tune(&mut without, 1)?;
        if simpler.left_out_score() + TO_KEEP > best.left_out_score() {
            (best, sizes) = (simpler, without);
        } else {
            effects.push(effect);
        }
    }
    (!effects.is_empty()).then_some((best, effects))
}
