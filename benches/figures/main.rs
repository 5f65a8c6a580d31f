//! The figures of `docs/accuracy-and-speed.md`, each measured beside its peer.
//!
//! `cargo bench` runs all, and `cargo bench -- NAME` one. A missed target makes the run fail.

mod calibration;
mod daily;
mod displays;
mod gamma;
mod import;
mod isolation;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod overhead;
#[cfg(target_os = "linux")]
mod render;

use std::error::Error;
use std::fmt::Debug;
use std::ops::RangeBounds;
use std::process::ExitCode;
use std::time::Instant;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Benchmark = fn() -> Outcome;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("gamma", gamma::run),
    ("calibration", calibration::run),
    ("import", import::run),
    ("daily", daily::run),
    #[cfg(target_os = "linux")]
    ("render", render::run),
    ("isolation", isolation::run),
    #[cfg(all(target_os = "linux", feature = "gui"))]
    ("overhead", overhead::run),
];

/// Figures that are printed beside their targets.
#[derive(Default)]
struct Targets {
    missed: Vec<String>,
}

impl Targets {
    fn require(&mut self, name: &str, figure: f64, target: impl RangeBounds<f64> + Debug) {
        println!("{name}: {figure:.2} (target {target:?})");
        if !target.contains(&figure) {
            self.missed.push(name.into());
        }
    }

    fn outcome(self) -> Outcome {
        if self.missed.is_empty() { Ok(()) } else { Err(format!("missed: {}", self.missed.join("; ")).into()) }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The median time of some runs.
fn milliseconds(runs: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1000.0
    };
    median((0..runs).map(time).collect())
}

fn main() -> ExitCode {
    let names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if let Some(unknown) = names.iter().find(|name| BENCHMARKS.iter().all(|(known, _)| known != name)) {
        eprintln!("there is no benchmark called {unknown}");
        return ExitCode::FAILURE;
    }
    let mut status = ExitCode::SUCCESS;
    for (name, run) in BENCHMARKS.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|each| each == name)) {
        if let Err(error) = run() {
            eprintln!("{name}: {error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
