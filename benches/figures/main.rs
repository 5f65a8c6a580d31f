//! The figures of `docs/accuracy-and-speed.md`, each measured beside its peer.
//!
//! `cargo bench` runs all, and `cargo bench -- NAME` one. A missed target makes the run fail.

mod analysis;
mod calibration;
#[cfg(target_os = "linux")]
mod commands;
mod daily;
mod displays;
mod gamma;
mod import;
mod isolation;
mod motion;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod overhead;
#[cfg(target_os = "linux")]
mod render;
#[cfg(all(target_os = "linux", feature = "gui"))]
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/support"]
mod support {
    pub mod background;
    pub mod emulated;
    pub mod x_server;
}
#[cfg(all(target_os = "linux", feature = "gui"))]
mod window;

use std::error::Error;
use std::ffi::OsStr;
use std::fmt::Debug;
use std::ops::RangeBounds;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use serde::de::DeserializeOwned;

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
    ("motion", motion::run),
    ("analysis", analysis::run),
    #[cfg(all(target_os = "linux", feature = "gui"))]
    ("overhead", overhead::run),
    #[cfg(target_os = "linux")]
    ("commands", commands::run),
    #[cfg(all(target_os = "linux", feature = "gui"))]
    ("window", window::run),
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

/// Runs one of the peers' scripts beside this file, and reads the JSON that it prints last.
fn python<T: DeserializeOwned>(script: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Outcome<T> {
    let mut command = Command::new(std::env::var_os("ISOCONE_PYTHON").unwrap_or("python3".into()));
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/figures").join(script)).args(arguments);
    // A kernel forced on OpenBLAS would slow the peers.
    command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE").env("OPENBLAS_NUM_THREADS", "1");
    let printed = String::from_utf8(command.stderr(Stdio::inherit()).output()?.stdout)?;
    let answer = printed.lines().rev().find_map(|line| serde_json::from_str(line).ok());
    Ok(answer.ok_or(format!("{script} did not run: ISOCONE_PYTHON needs the packages of .ci/requirements*.txt"))?)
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
