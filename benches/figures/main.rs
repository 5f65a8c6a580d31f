//! The figures of `docs/accuracy-and-speed.md`, each measured beside its peer.
//!
//! `cargo bench` runs all, and `cargo bench -- NAME` one. A missed target makes the run fail.
//! One that lacks data or a tool is skipped and named, or fails if it was asked for by name.

mod analysis;
mod calibration;
#[cfg(target_os = "linux")]
mod commands;
mod daily;
mod displays;
mod gamma;
mod import;
mod isolation;
mod mixed;
mod motion;
mod needs;
mod non_additive;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod overhead;
mod real_curves;
#[cfg(target_os = "linux")]
mod render;
#[cfg(target_os = "linux")]
mod scripts;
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
use std::process::{ExitCode, Stdio};
use std::time::Instant;

use needs::Need;
use serde::de::DeserializeOwned;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Benchmark {
    name: &'static str,
    run: fn() -> Outcome,
    needs: &'static [Need],
}

impl Benchmark {
    /// By its whole name, or by the part before a hyphen.
    fn is_called(&self, name: &str) -> bool {
        self.name == name || self.name.split('-').next() == Some(name)
    }
}

const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "gamma",
        run: gamma::run,
        needs: &[Need::RealDisplays, Need::Python("numpy, scipy, psychopy.monitors")],
    },
    Benchmark { name: "calibration", run: calibration::run, needs: &[] },
    Benchmark { name: "curves", run: real_curves::run, needs: &[Need::RealDisplays] },
    Benchmark { name: "model-simulated", run: non_additive::accuracy, needs: &[] },
    Benchmark { name: "model-real", run: mixed::run, needs: &[Need::RealDisplays] },
    Benchmark { name: "model-speed", run: non_additive::speed, needs: &[] },
    Benchmark { name: "import", run: import::run, needs: &[Need::RealDisplays, Need::Python("scipy")] },
    Benchmark { name: "daily", run: daily::run, needs: &[] },
    #[cfg(target_os = "linux")]
    Benchmark { name: "render", run: render::run, needs: &[Need::Python("numpy")] },
    #[cfg(target_os = "linux")]
    Benchmark {
        name: "scripts",
        run: scripts::run,
        needs: &[Need::Python("isocone, pysilsub.problems"), Need::Octave],
    },
    Benchmark { name: "isolation-real", run: isolation::real, needs: &[Need::RealDisplays] },
    Benchmark { name: "isolation-simulated", run: isolation::simulated, needs: &[] },
    Benchmark { name: "motion", run: motion::run, needs: &[Need::Python("numpy, scipy")] },
    Benchmark { name: "analysis", run: analysis::run, needs: &[Need::Python("numpy, scipy")] },
    #[cfg(all(target_os = "linux", feature = "gui"))]
    Benchmark { name: "overhead", run: overhead::run, needs: &[Need::Xvfb] },
    #[cfg(target_os = "linux")]
    Benchmark { name: "commands", run: commands::run, needs: &[Need::Python("resource")] },
    #[cfg(all(target_os = "linux", feature = "gui"))]
    Benchmark { name: "window", run: window::run, needs: &[Need::Xvfb] },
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
    let mut command = needs::interpreter();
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
    if let Some(unknown) = names.iter().find(|name| !BENCHMARKS.iter().any(|benchmark| benchmark.is_called(name))) {
        eprintln!("there is no benchmark called {unknown}");
        return ExitCode::FAILURE;
    }
    let is_chosen = |benchmark: &&Benchmark| names.is_empty() || names.iter().any(|name| benchmark.is_called(name));
    let mut status = ExitCode::SUCCESS;
    let mut skipped = Vec::new();
    for Benchmark { name, run, needs } in BENCHMARKS.iter().filter(is_chosen) {
        let lacking: Vec<String> = needs.iter().filter(|need| !need.is_met()).map(Need::to_string).collect();
        if !lacking.is_empty() {
            skipped.push(format!("skipped {name}: it needs {}", lacking.join(" and ")));
        } else if let Err(error) = run() {
            eprintln!("{name}: {error}");
            status = ExitCode::FAILURE;
        }
    }
    for line in &skipped {
        eprintln!("{line}");
    }
    if names.is_empty() || skipped.is_empty() { status } else { ExitCode::FAILURE }
}
