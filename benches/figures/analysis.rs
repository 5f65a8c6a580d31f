//! Convolution, the ideal observer and estimation, beside the quickest way in NumPy and SciPy. One thread each.

use std::hint::black_box;

use isocone::analysis::Image;
use isocone::analysis::classify::Classifier;
use isocone::analysis::estimate::Problem;
use isocone::analysis::linear::System;
use isocone::exchange::npy;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Outcome, Targets, milliseconds, python};

/// Times `ours` and the peer's `job` on two arrays, checks that they agree, and prints the ratio.
fn compare(name: &str, job: &str, arrays: [(&[usize], &[f64]); 2], ours: impl Fn() -> Option<f64>) -> Outcome<f64> {
    let folder = tempfile::tempdir()?;
    for (file, (shape, values)) in ["first.npy", "second.npy"].into_iter().zip(arrays) {
        std::fs::write(folder.path().join(file), [&npy::header::<f64>(shape), bytemuck::cast_slice(values)].concat())?;
    }
    let answer = ours().ok_or("isocone refused the input")?;
    let calls = (20.0 / milliseconds(1, || _ = black_box(ours()))).max(1.0) as usize;
    let time = || milliseconds(1, || (0..calls).for_each(|_| _ = black_box(ours()))) / calls as f64;
    let own = (0..7).map(|_| time()).fold(f64::INFINITY, f64::min);
    let ways: Vec<(String, f64, f64)> = python("analysis.py", [job.as_ref(), folder.path().as_os_str()])?;
    if let Some((way, _, theirs)) =
        ways.iter().find(|(.., theirs)| (theirs - answer).abs() > 1e-5 * (1.0 + answer.abs()))
    {
        return Err(format!("{name}: {way} gives {theirs}, and isocone {answer}").into());
    }
    let (way, peer, _) = ways.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).ok_or("the peer tried nothing")?;
    println!("{name:<46} {own:>9.4} ms {peer:>9.4} ms {:>6.1}x  {way}", peer / own);
    Ok(peer / own)
}

pub fn run() -> Outcome {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let mut noise = |count: usize| (0..count).map(|_| random.random_range(-1.0..1.0)).collect::<Vec<f64>>();
    let mut ratios = Vec::new();
    for (length, taps) in
        [(64, 64), (4096, 4096), (1 << 20, 1 << 20), (1 << 20, 21), (1009, 1009), (1_000_003, 1_000_003)]
    {
        let (kernel, input) = (noise(taps), noise(length));
        let ours = || Some(System::new(&kernel, length).ok()?.convolve(&input).ok()?[1]);
        ratios.push(compare(
            &format!("Convolve {length} samples with {taps}"),
            "convolve",
            [(&[taps], &kernel), (&[length], &input)],
            ours,
        )?);
    }
    for count in [1000, 100_000] {
        let a: Vec<f64> = noise(count).iter().map(|value| 50.0 + 20.0 * value).collect();
        let b: Vec<f64> = a
            .iter()
            .zip(noise(count))
            .map(|(mean, value)| mean * (1.0 + 0.5 * value / (count as f64).sqrt()))
            .collect();
        let ours = || {
            Classifier::new(&a, &b, 0.5)
                .ok()
                .map(|observer| (black_box(observer.d_prime()), observer.accuracy()).1.proportion_correct)
        };
        ratios.push(compare(
            &format!("Classify {count} receptors"),
            "classify",
            [(&[count], &a), (&[count], &b)],
            ours,
        )?);
    }
    for (rows, width) in [(6, 3), (100, 40), (1000, 400)] {
        let (sensors, responses) = (Image { width, values: noise(rows * width) }, noise(rows));
        let ours = || Some(Problem::new(&sensors, &responses).solve().ok()?.estimate[0]);
        ratios.push(compare(
            &format!("Estimate from {rows} x {width}"),
            "estimate",
            [(&[rows, width], &sensors.values), (&[rows], &responses)],
            ours,
        )?);
    }
    // Where both sides spend their time in the same kind of tuned kernel, the docs give the reason for less than 2.
    let mut targets = Targets::default();
    targets.require("The median ratio", crate::median(ratios), 2.0..);
    targets.outcome()
}
