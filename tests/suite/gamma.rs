//! The gamma fit, on ramps whose truth is known.

use isocone::display::gamma::{self, GammaError, GammaFit, MODE_DRIVES, Sample};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::support::lab::assert_near;
use crate::support::seeded;

fn table(rows: &[(u8, f64)]) -> Vec<Sample> {
    rows.iter().map(|&(code, reading)| Sample { drive: f64::from(code) / 255.0, reading }).collect()
}

/// Evenly spaced levels, with both ends.
fn ramp(levels: usize, mut light: impl FnMut(f64) -> f64) -> Vec<Sample> {
    (0..levels).map(|at| at as f64 / (levels - 1) as f64).map(|drive| Sample { drive, reading: light(drive) }).collect()
}

/// The largest error at any code, as a share of the true range.
fn worst_error(fit: &GammaFit, truth: impl Fn(f64) -> f64) -> f64 {
    let errors = (0..=255).map(|code| f64::from(code) / 255.0).map(|drive| (fit.predict(drive) - truth(drive)).abs());
    errors.fold(0.0, f64::max) / (truth(1.0) - truth(0.0))
}

#[track_caller]
fn assert_warns(fit: &GammaFit, words: &str) {
    assert!(fit.warnings.iter().any(|warning| warning.contains(words)), "{words:?} is not in {:?}", fit.warnings);
}

/// A CRT with a soft cut-off, a supply that sags, and a slight ripple: not the fit's own formula.
fn random_crt(random: &mut ChaCha8Rng) -> impl Fn(f64) -> f64 + use<> {
    let [exponent, cut_off, sag, ripple, phase] =
        [1.8..2.8, -0.2..0.12, 0.0..0.05, -0.005..0.005, 0.0..6.0].map(|range| random.random_range::<f64, _>(range));
    move |drive| {
        let current = (0.01 * ((drive - cut_off) / 0.01).exp().ln_1p() / (1.0 - cut_off)).powf(exponent);
        0.01 + current / (1.0 + sag * current) * (1.0 + ripple * (6.0 * drive + phase).sin())
    }
}

fn noisy(light: f64, share: f64, random: &mut ChaCha8Rng) -> f64 {
    light * (1.0 + share * random.sample::<f64, _>(StandardNormal))
}

#[test]
fn a_true_black_is_a_reading() {
    let rows = [(0, 0.0), (16, 0.12), (32, 0.62), (64, 3.26), (128, 17.21), (192, 45.55), (255, 90.0)];
    let fit = gamma::fit(&table(&rows)).unwrap();
    assert_near(&[fit.power_law.gamma, fit.black], &[2.4, 0.0], 0.005);
    assert_near(&[255.0 * fit.curve.drive(0.5)], &[191.0], 0.1);
    assert!(fit.black >= 0.0 && fit.warnings.is_empty(), "{fit:?}");
}

#[test]
fn a_dark_patch_that_reads_far_too_bright_is_named() {
    let readings = [0.5, 19.4, 4.32, 9.83, 18.06, 29.19, 43.35, 60.65, 80.5];
    let rows: Vec<_> = [0, 32, 64, 96, 128, 160, 192, 224, 255].into_iter().zip(readings).collect();
    let fit = gamma::fit(&table(&rows)).unwrap();
    assert_eq!(fit.outliers, [1]);
    assert_warns(&fit, "level 32 ");
    assert_near(&[fit.power_law.gamma, fit.predict(32.0 / 255.0)], &[2.2, 1.33], 0.01);
}

#[test]
fn an_outlier_of_any_size_at_any_level_is_named_where_it_can_be_told() {
    for (levels, exponent) in
        [6, 9, 17, 33].into_iter().flat_map(|levels| [1.0, 1.8, 2.2, 2.8].map(|gamma| (levels, gamma)))
    {
        let truth = |drive: f64| 0.5 + 80.0 * drive.powf(exponent);
        let clean = ramp(levels, truth);
        for (at, error) in
            (0..levels).flat_map(|at| [-60.0, -20.0, -6.0, 6.0, 20.0, 60.0, 5000.0].map(|error| (at, error)))
        {
            let mut samples = clean.clone();
            samples[at].reading += error;
            let reading = samples[at].reading;
            // At the ends, a reading that keeps the ramp rising may be a real foot, clip or jump.
            let could_be_real = match at {
                // Six levels of a straight line, with a low black, are close to a concave power law.
                0 if levels == 6 && exponent == 1.0 && error < 0.0 => true,
                0 => error > 0.0 && reading < clean[1].reading + 2.0,
                1 => (reading - 0.5).abs() < 2.0,
                _ if at == levels - 1 => reading > clean[at - 1].reading - 5.0 && error < 9.0,
                _ if at == levels - 2 => (reading - 80.5).abs() < 5.0,
                _ => false,
            };
            if could_be_real || (levels == 6 && error.abs() < 10.0) {
                continue;
            }
            let case = format!("{levels} levels, exponent {exponent}, {error} at {at}");
            let fit = gamma::fit(&samples).expect(&case);
            assert_eq!(fit.outliers, [at], "{case}");
            assert!(worst_error(&fit, truth) < 0.002 && (fit.power_law.gamma - exponent).abs() < 0.01, "{case}");
        }
    }
}

#[test]
fn one_wrong_repeat_is_left_out_alone() {
    let truth = |drive: f64| 1.0 + 50.0 * drive.powf(2.3);
    for (repeats, wrong) in [(2, 0), (2, 4), (2, 8), (3, 13)] {
        let mut samples = ramp(9, truth).repeat(repeats);
        samples[wrong].reading += 9.0;
        let fit = gamma::fit(&samples).unwrap();
        assert_eq!(fit.outliers, [wrong]);
        assert!(worst_error(&fit, truth) < 0.001);
    }
}

#[test]
fn ordinary_noise_raises_no_alarm() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for levels in [6, 11, 17, 33, 256].repeat(30) {
        let truth = random_crt(&mut random);
        let fit = gamma::fit(&ramp(levels, |drive| noisy(truth(drive), 0.004, &mut random))).unwrap();
        assert!(fit.outliers.is_empty() && fit.saturated_from.is_none(), "{levels} levels: {:?}", fit.warnings);
    }
}

#[test]
fn three_points_give_a_fit_with_a_warning_and_two_ask_for_more() {
    let samples = table(&[(0, 1.0), (128, 11.71), (255, 61.0)]);
    let fit = gamma::fit(&samples).unwrap();
    assert_near(&[fit.power_law.gamma, fit.black], &[2.5, 1.0], 0.005);
    assert_near(&[255.0 * fit.curve.drive(0.5)], &[193.3], 0.1);
    assert_warns(&fit, "three points cannot test the fit");
    assert_eq!(gamma::fit(&samples[1..].repeat(3)), Err(GammaError::TooFewLevels(2)));
    for exponent in [0.6, 1.0, 1.6, 3.4] {
        assert_near(&[gamma::fit(&ramp(3, |drive| drive.powf(exponent))).unwrap().power_law.gamma], &[exponent], 0.005);
    }
}

#[test]
fn light_that_does_not_follow_the_level_gets_no_fit() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut ramps = vec![table(&[(0, 31.2), (64, 31.0), (128, 31.3), (192, 31.1), (255, 31.2)])];
    for levels in [3, 5, 9, 33, 256] {
        ramps.extend([ramp(levels, |_| 0.0), ramp(levels, |drive| 31.0 + 0.3 * drive)]);
        ramps.push(ramp(levels, |drive| noisy(80.0 * (1.0 - drive).powf(2.2), 0.01, &mut random)));
        ramps.extend((0..20).map(|_| ramp(levels, |_| noisy(31.0, 0.004, &mut random))));
    }
    ramps.extend((0..20).map(|_| ramp(17, |_| noisy(1.0, 1.0, &mut random) - 1.0)));
    for samples in ramps {
        assert_eq!(gamma::fit(&samples).map(|fit| fit.range), Err(GammaError::NoResponse), "{samples:?}");
    }
}

#[test]
fn half_light_is_far_above_the_middle_code() {
    let fit = gamma::fit(&ramp(9, |drive| 100.0 * drive.powf(2.2))).unwrap();
    assert_near(&[255.0 * fit.curve.drive(0.5), fit.predict(128.0 / 255.0)], &[186.1, 22.0], 0.06);
}

#[test]
fn cut_offs_and_clipping_are_followed_and_reported() {
    for (levels, exponent) in [(17, 2.2), (33, 1.0), (33, 2.6), (52, 1.8), (256, 2.2)] {
        for (foot, knee) in [(16.0, 235.0), (40.0, 255.0), (0.0, 200.0), (60.0, 220.0), (0.0, 245.0)] {
            let truth =
                |drive: f64| 0.4 + 90.0 * ((255.0 * drive - foot) / (knee - foot)).clamp(0.0, 1.0).powf(exponent);
            let fit = gamma::fit(&ramp(levels, truth)).unwrap();
            let case = format!("{levels} levels, exponent {exponent}, {foot} to {knee}: {:?}", fit.warnings);
            assert!(fit.outliers.is_empty() && worst_error(&fit, truth) < 0.001, "{case}");
            let ends = [fit.flat_until.unwrap_or(0.0), fit.saturated_from.unwrap_or(1.0)];
            assert!((255.0 * ends[0] - foot).abs() < 1.0 && (255.0 * ends[1] - knee).abs() < 1.0, "{case}");
        }
    }
}

#[test]
fn a_kink_is_no_outlier() {
    // Two levels lie beyond each kink: one alone could not be told from a wrong top.
    for (levels, kink) in
        [9, 17, 33, 86].into_iter().flat_map(|levels| [0.3, 0.5, 0.77, 0.85].map(|kink| (levels, kink)))
    {
        for slope in [0.4, 2.0] {
            let truth = |drive: f64| (drive.min(kink) + slope * (drive - kink).max(0.0)).powf(2.2);
            assert_eq!(gamma::fit(&ramp(levels, truth)).unwrap().outliers, [0; 0], "{levels}, {kink}, {slope}");
        }
    }
}

#[test]
fn missing_ends_are_extrapolated_with_a_warning() {
    let truth = |drive: f64| -0.05 + 70.0 * drive.powf(2.4);
    let fit = gamma::fit(&ramp(17, truth)[1..15]).unwrap();
    assert!(worst_error(&fit, truth) < 0.001);
    assert_warns(&fit, "black is extrapolated");
    assert_warns(&fit, "above level 223.1");
}

#[test]
fn a_long_ramp_with_many_outliers_is_fitted() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let truth = |drive: f64| 0.01 + drive.powf(2.2);
    let mut samples = ramp(65_536, |drive| noisy(truth(drive), 0.002, &mut random));
    let wrong: Vec<usize> = (7..samples.len()).step_by(20).collect();
    wrong.iter().for_each(|&at| samples[at].reading += 0.2);
    let fit = gamma::fit(&samples).unwrap();
    assert!(fit.outliers == wrong && worst_error(&fit, truth) < 0.0005);
}

/// Fits of black and `count` levels with known noise of 0.2%, each beside its truth.
fn campaign(count: usize) -> impl Iterator<Item = (GammaFit, impl Fn(f64) -> f64)> {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    (0..200).map(move |_| {
        let truth = random_crt(&mut random);
        let drives = || (0..=count).map(|step| (step as f64 / count as f64).powf(0.75));
        let samples: Vec<_> =
            drives().map(|drive| Sample { drive, reading: noisy(truth(drive), 0.002, &mut random) }).collect();
        let noise: Vec<f64> = drives().map(|drive| 0.002 * truth(drive)).collect();
        (gamma::fit_with_noise(&samples, &noise).unwrap(), truth)
    })
}

#[test]
fn known_noise_is_smoothed_below_that_of_two_readings_at_every_code() {
    let (mut error, mut noise) = (0.0, 0.0);
    for (fit, truth) in campaign(22) {
        for drive in (0..=255).map(|code| f64::from(code) / 255.0) {
            error += (fit.predict(drive) - truth(drive)).powi(2);
            noise += (0.002 * truth(drive)).powi(2) / 2.0;
        }
    }
    // A cubic spline through such means keeps 87% of their variance.
    assert!(error < 0.7 * noise, "{}", error / noise);
}

#[test]
fn bands_cover_the_truth_for_values_and_for_differences() {
    let (mut values, mut differences) = (Vec::new(), Vec::new());
    for (fit, truth) in campaign(22) {
        let error = |at: usize| {
            let drive = at as f64 / (MODE_DRIVES - 1) as f64;
            (fit.predict(drive) - truth(drive)) / fit.range
        };
        let band =
            |of: &dyn Fn(&[f64]) -> f64| 1.96 * fit.modes.iter().map(|mode| of(mode).powi(2)).sum::<f64>().sqrt();
        values.extend((0..MODE_DRIVES).map(|at| error(at).abs() < band(&|mode| mode[at])));
        differences
            .extend((14..26).map(|at| (error(at + 1) - error(at)).abs() < band(&|mode| mode[at + 1] - mode[at])));
    }
    let share = |hits: &[bool]| hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64;
    assert_near(&[share(&values), share(&differences)], &[0.94; 2], 0.04);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_input_gives_a_sound_fit_or_an_error(
        rows in prop::collection::vec((0..=255u8, prop_oneof![30 => -1.0..1.0, 1 => any::<f64>()]), 0..24),
        rise in prop_oneof![Just(0.0), 0.0..100.0],
        noise in prop::option::of(prop_oneof![Just(0.0), 0.0..10.0]),
    ) {
        let mut samples = table(&rows);
        samples.iter_mut().for_each(|sample| sample.reading += rise * sample.drive.powi(2));
        let result = noise.map_or_else(|| gamma::fit(&samples), |sd| gamma::fit_with_noise(&samples, &vec![sd; rows.len()]));
        if let Ok(fit) = result {
            let law = fit.power_law;
            prop_assert!(fit.range > 0.0 && fit.curve.table().is_sorted());
            prop_assert!([fit.black, fit.range, law.alpha, law.gamma, law.beta].iter().all(|value| value.is_finite()));
            prop_assert!(fit.modes.iter().flatten().all(|value| value.is_finite()));
        }
    }

    #[test]
    fn neither_unit_nor_order_matters(seed: u64, levels in 3..40usize, decades in -12.0..12.0) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (truth, unit) = (random_crt(&mut random), 10f64.powf(decades));
        let samples = ramp(levels, |drive| noisy(truth(drive), 0.003, &mut random));
        let scaled: Vec<_> = samples.iter().rev().map(|&each| Sample { reading: each.reading * unit, ..each }).collect();
        let (fit, scaled) = (gamma::fit(&samples).unwrap(), gamma::fit(&scaled).unwrap());
        prop_assert!(worst_error(&fit, |drive| scaled.predict(drive) / unit) < 1e-5);
    }
}
