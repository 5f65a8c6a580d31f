//! The standard plan on simulated displays that break the model, judged by their true light.

use std::array::from_fn;
use std::hint::black_box;

use isocone::colour::{Contrast, Observer, Spectrum};
use isocone::display::checks::{Assumption, Verdict};
use isocone::display::{Depth, Levels, Light, Model, Patch, Phosphors, Purpose, Reading};
use isocone::profile::{Profile, Setup};
use isocone::session::PlanKind;
use isocone::sim::{Bench, Crt, Dlp, Lcd, Link, Oled, Panel, Simulated, Technology};
use isocone::stimulus::{Delivery, Palette, Place, Renderer};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::displays::{calibrate, readings_after_warm_up, share, sound};
use crate::{Outcome, Targets, median, milliseconds};

const DISPLAYS: u64 = 25;
const KINDS: [Simulated; 4] = [Simulated::SaggingCrt, Simulated::Lcd, Simulated::Oled, Simulated::Dlp];
const DITHER: Delivery = Delivery::Dither(16);
const LARGEST: [Contrast; 3] = [Contrast([0.08, 0.0, 0.0]), Contrast([0.0, 0.08, 0.0]), Contrast([0.0, 0.0, 0.5])];

/// One of a kind, unlike those of other seeds.
fn varied(kind: Simulated, seed: u64) -> Bench {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut within = |low: f64, high: f64| random.random_range(low..high);
    let technology = match kind {
        Simulated::Crt | Simulated::SaggingCrt => None,
        Simulated::Lcd => Some(Technology::Lcd(Lcd {
            coupling: within(0.04, 0.1),
            leak: within(0.0005, 0.002),
            dispersion: within(0.5, 1.0),
        })),
        Simulated::Oled => Some(Technology::Oled(Oled { boost: within(0.1, 0.5), current_limit: within(0.6, 0.9) })),
        Simulated::Dlp => Some(Technology::Dlp(Dlp { clear: within(0.4, 0.9), onset: within(0.3, 0.6) })),
    };
    let bench = Bench::new(Crt { supply_sag: 0.12, ..sound(seed) }, seed);
    let gammas = from_fn(|_| within(2.05, 2.35));
    bench.room().panel = technology.map(|technology| Panel { technology, gammas, ..Panel::lcd() });
    bench
}

/// For every cone of every stimulus: its true error, and whether that is within the stated 95% interval.
fn errors(model: &Model, bench: &Bench) -> Outcome<Vec<(f64, bool)>> {
    let palette = Palette::new(model, &Observer::default(), Depth::EIGHT, None)?;
    let home = Setup::default().patch(Levels::from_codes(palette.background(), Depth::EIGHT));
    let cones = |patch: Patch| Observer::default().excitation(&bench.room().light(&patch));
    let mut errors = Vec::new();
    for asked in LARGEST.iter().flat_map(|largest| [1.0, -1.0, 0.5, -0.5, 0.1, -0.1].map(|scale| largest.scaled(scale)))
    {
        let stimulus = palette.isolate_by(asked, DITHER)?;
        let Contrast(real) =
            cones(Patch { levels: stimulus.levels, fill: DITHER.fill(), ..home }).contrast_on(cones(home));
        let Contrast(sd) = palette.uncertainty(&stimulus).ok_or("there is no uncertainty")?;
        let judged = |cone: usize| {
            (
                100.0 * (real[cone] - asked.0[cone]).abs(),
                (real[cone] - stimulus.achieved.0[cone]).abs() <= 1.96 * sd[cone],
            )
        };
        errors.extend((0..3).map(judged));
    }
    Ok(errors)
}

fn worst(errors: &[(f64, bool)]) -> f64 {
    errors.iter().map(|(error, _)| *error).fold(0.0, f64::max)
}

pub fn accuracy() -> Outcome {
    let mut targets = Targets::default();
    for kind in KINDS {
        let (mut all, mut worsts, mut uncorrected, mut counts) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for seed in 0..DISPLAYS {
            let bench = varied(kind, seed);
            let profile = calibrate(&bench, PlanKind::Standard)?;
            let own = errors(&profile.model, &bench)?;
            worsts.push(worst(&own));
            all.extend(own);
            uncorrected
                .extend(errors(&Model { mixing: None, ..profile.model.clone() }, &bench).map(|errors| worst(&errors)));
            counts.push(readings_after_warm_up(&profile).count() as f64);
        }
        println!(
            "{}: a display's worst cone is {:.2} points in the median, and {:.1} by H alone; {:.0} readings",
            kind.title(),
            median(worsts),
            median(uncorrected),
            median(counts.clone())
        );
        targets.require("  worst of all, in points", worst(&all), ..=0.4);
        targets.require(
            "  within their 95% interval, %",
            share(&Vec::from_iter(all.iter().map(|it| it.1))),
            90.0..=98.0,
        );
        targets.require("  most readings", counts.into_iter().fold(0.0, f64::max), ..=120.0);
    }
    for (name, link) in [("a 6-bit panel", Link::Bits(6)), ("a stretched 16-235 range", Link::Stretched)] {
        let (mut caught, mut all) = (Vec::new(), Vec::new());
        for seed in 0..DISPLAYS {
            let bench = varied(Simulated::Lcd, seed);
            bench.room().panel.iter_mut().for_each(|panel| panel.link = link);
            let profile = calibrate(&bench, PlanKind::Standard)?;
            caught.push(profile.check(Assumption::CodeSteps).is_some_and(|check| check.verdict >= Verdict::Warn));
            all.push(worst(&errors(&profile.model, &bench)?));
        }
        println!("The LCD behind {name}: a display's worst cone is {:.2} points in the median", median(all));
        targets.require("  caught by code_steps, %", share(&caught), 95.0..);
    }
    targets.outcome()
}

/// The profile's own readings, and then random colours up to `count`.
fn readings(profile: &Profile, bench: &Bench, count: usize) -> Vec<Reading> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut readings = Vec::from_iter(readings_after_warm_up(profile).cloned());
    while readings.len() < count {
        let patch = Setup::default().patch(Levels(from_fn(|_| f64::from(random.random_range(1..=255_u8)))));
        bench.room().patch = patch;
        let light: Spectrum = bench.look();
        readings.push(Reading {
            purpose: Purpose::Mixture,
            patch,
            seconds: bench.room().seconds,
            rejected: None,
            light: Light::Spectrum(light),
        });
    }
    readings
}

pub fn speed() -> Outcome {
    const SIDE: [usize; 2] = [1920, 1080];
    let mut targets = Targets::default();
    for kind in KINDS {
        println!("{}", kind.title());
        let bench = varied(kind, 100);
        let profile = calibrate(&bench, PlanKind::Standard)?;
        for (count, most) in [(120, 1.0), (2000, 10.0)] {
            let readings = readings(&profile, &bench, count);
            let time =
                milliseconds(1, || assert!(isocone::display::calibrate(&readings, &Phosphors::default()).is_ok()));
            targets.require(&format!("  fit of {count} spectra, s"), time / 1000.0, ..most);
        }
        let additive = Model { mixing: None, ..profile.model.clone() };
        let [whole, part] =
            [&profile.model, &additive].map(|model| Palette::new(model, &Observer::default(), Depth::EIGHT, None));
        let (whole, part) = (whole?, part?);
        let isolate_all = || LARGEST.iter().for_each(|&asked| drop(black_box(whole.isolate_by(asked, DITHER))));
        targets.require(
            "  isolate with dither, µs",
            1000.0 * milliseconds(200, isolate_all) / LARGEST.len() as f64,
            ..100.0,
        );

        let mut random = ChaCha8Rng::seed_from_u64(1);
        let noise = Vec::from_iter(
            (0..SIDE[0] * SIDE[1]).map(|_| from_fn(|cone| [0.03, 0.03, 0.3][cone] * random.random_range(-1.0..1.0))),
        );
        let grating =
            Vec::from_iter((0..noise.len()).map(|at| [0.04, -0.04, 0.1].map(|cone| cone * (at as f32 / 50.0).sin())));
        for (name, frame) in [("grating", grating), ("white noise", noise)] {
            let mut codes = vec![[0_u8; 3]; frame.len()];
            let [corrected, plain] = [&whole, &part].map(|palette| {
                let mut renderer = Renderer::new(palette, Delivery::FOR_IMAGES);
                renderer.threads = 1;
                let mut render =
                    || assert!(renderer.render(black_box(&frame), Place::frame(0, SIDE[0]), &mut codes).is_ok());
                [milliseconds(1, &mut render), milliseconds(21, &mut render)]
            });
            println!(
                "  {name}: {:.1} ms, and {:.1} the first time; additive {:.1}",
                corrected[1], corrected[0], plain[1]
            );
            targets.require("    render over its additive time", corrected[1] / plain[1], ..=2.0);
        }
    }
    targets.outcome()
}
