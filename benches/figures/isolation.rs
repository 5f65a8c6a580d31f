//! How much contrast reaches the cones that should be silent, beside rounding each gun as the peers do.

use std::array::from_fn;
use std::hint::black_box;
use std::time::Instant;

use isocone::colour::{Contrast, Excitation, Observer};
use isocone::display::{Depth, Levels, Model, Patch, Spectra, gamma};
use isocone::exchange::table::{Guidance, Ramps};
use isocone::profile::Setup;
use isocone::session::{Control, PlanKind, RunError, Verify};
use isocone::sim::{Bench, Crt};
use isocone::stimulus::{Delivery, Palette, Stimulus, StimulusError};
use nalgebra::Vector3;
use serde_json::Value;

use crate::displays::{calibrate, psychtoolbox, sound};
use crate::needs::real_displays;
use crate::{Outcome, Targets, median};

const SIMULATED_DISPLAYS: u64 = 50;
const DITHER: Delivery = Delivery::Dither(4);

/// L, M, S and L-M, at 14 contrasts from 0.5% to 10%, both ways.
fn requests() -> impl Iterator<Item = Contrast> {
    let half = 0.5_f64.sqrt();
    let sizes = (0..14).flat_map(|step| [1.0, -1.0].map(|sign| sign * 0.005 * 20_f64.powf(f64::from(step) / 13.0)));
    sizes.flat_map(move |size| {
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [half, -half, 0.0]].map(|axis| Contrast(axis).scaled(size))
    })
}

/// The RMS, in points, of the contrast off the asked direction, and of the whole error.
///
/// A request beyond the display's gamut is left out. Any other refusal is an error.
fn errors(palette: &Palette, delivery: Delivery, real: impl Fn(&Stimulus) -> Contrast) -> Outcome<[f64; 2]> {
    let mut stimuli = Vec::new();
    for asked in requests() {
        match palette.isolate_by(asked, delivery) {
            Err(StimulusError::OutOfGamut { .. }) => {}
            made => stimuli.push(made?),
        }
    }
    if stimuli.is_empty() {
        return Err("no request is in gamut".into());
    }
    let squares = stimuli.iter().fold([0.0; 2], |sums, stimulus| {
        let (asked, real) = (Vector3::from(stimulus.asked.0), Vector3::from(real(stimulus).0));
        [sums[0] + real.cross(&asked.normalize()).norm_squared(), sums[1] + (real - asked).norm_squared()]
    });
    Ok(squares.map(|sum| 100.0 * (sum / stimuli.len() as f64).sqrt()))
}

/// The real displays that have both H and a table per gun. Only H matters here, so any spectra that give it will do.
fn real_models() -> Outcome<Vec<Model>> {
    let folder = real_displays();
    let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json"))?)?;
    let ideal = Model::ideal(2.2);
    let (phosphors, matrix) = (ideal.spectra()?, ideal.cone_matrix(&Observer::default())?);
    let light = |cones: [f64; 3]| phosphors.mix(matrix.intensities(Excitation(cones)));
    let mut models = Vec::new();
    for (name, display) in expected["displays"].as_object().ok_or("expected.json has no displays")? {
        let path = folder.join(format!("gamma/{name}.csv"));
        if !path.exists() {
            continue;
        }
        let h: [[f64; 3]; 3] = serde_json::from_value(display["H"].clone())?;
        let ambient = serde_json::from_value(display["ambient_lms"].clone()).unwrap_or([0.0; 3]);
        let spectra = Spectra::measured(from_fn(|gun| light(h.map(|row| row[gun]))), light(ambient));
        let mut model = Model { emission: spectra.into(), ..ideal.clone() };
        for (gun, ramp) in model.guns.iter_mut().zip(Ramps::read(&path, &Guidance::default())?.ramps) {
            gun.curve = gamma::fit(&ramp.samples)?.curve;
        }
        models.push(model);
    }
    Ok(models)
}

/// The contrast of a stimulus in a simulated CRT's true light.
fn true_contrast(bench: &Bench, palette: &Palette, stimulus: &Stimulus) -> Contrast {
    let room = bench.room();
    let cones = |patch: Patch| palette.observer().excitation(&room.crt.light(&patch, room.seconds));
    let patch = |levels| Setup::default().patch(levels);
    cones(Patch { fill: stimulus.delivery.fill(), ..patch(stimulus.levels) })
        .contrast_on(cones(patch(Levels::from_codes(palette.background(), Depth::EIGHT))))
}

fn palette(model: &Model) -> Outcome<Palette<'_>> {
    Ok(Palette::new(model, &Observer::default(), Depth::EIGHT, None)?)
}

/// The worst cone's true error in points, before and after refining.
struct Refined {
    before: f64,
    after: f64,
    readings: usize,
}

enum Refining {
    Done(Refined),
    /// The stimulus was refused before any reading, so there was nothing to refine.
    OutOfGamut,
    Failed(RunError),
}

/// Refines 12% L on a sagging CRT.
fn refine(seed: u64, delivery: Delivery) -> Outcome<Refining> {
    let bench = Bench::new(Crt { supply_sag: 0.15, ..sound(seed) }, seed);
    // Refining is for a model that knows nothing of the sag.
    let mut profile = calibrate(&bench, PlanKind::Standard)?;
    profile.model.mixing = None;
    let (palette, folder, asked) = (palette(&profile.model)?, tempfile::tempdir()?, Contrast([0.12, 0.0, 0.0]));
    let stimulus = match palette.isolate_by(asked, delivery) {
        Err(StimulusError::OutOfGamut { .. }) => return Ok(Refining::OutOfGamut),
        made => made?,
    };
    let verify = Verify::new(&palette, vec![stimulus.clone()], true, folder.path().join("log.csv"));
    let result = match verify.run(&profile, &mut bench.rig(), &Control::default(), &mut |_| {}) {
        Ok(mut results) => results.remove(0),
        Err(error) => return Ok(Refining::Failed(error)),
    };
    let [before, after] = [&stimulus, &result.stimulus]
        .map(|shown| 100.0 * true_contrast(&bench, &palette, shown).worst_difference(asked));
    Ok(Refining::Done(Refined { before, after, readings: result.readings }))
}

/// On real displays' models.
pub fn real() -> Outcome {
    let mut targets = Targets::default();
    let models = real_models()?;
    let palettes = models.iter().map(palette).collect::<Outcome<Vec<_>>>()?;
    println!("{} real displays' models; medians of each one's RMS", models.len());
    let beyond = |palette: &Palette| requests().filter(|&asked| palette.isolate(asked).is_err()).count();
    let left_out: usize = palettes.iter().map(beyond).sum();
    println!("{left_out} of {} requests are out of gamut, and left out", palettes.len() * requests().count());
    for (delivery, target) in [(Delivery::Best, 1.5), (DITHER, 14.0)] {
        let both: Vec<[[f64; 2]; 2]> = palettes
            .iter()
            .map(|palette| {
                let by = |delivery| errors(palette, delivery, |stimulus| stimulus.achieved);
                Ok([by(Delivery::Rounded)?, by(delivery)?])
            })
            .collect::<Outcome<_>>()?;
        let over = |figure: fn(&[[f64; 2]; 2]) -> f64| median(both.iter().map(figure).collect());
        let (rounded, ours, total) =
            (over(|both| both[0][0]), over(|both| both[1][0]), over(|both| both[0][1] / both[1][1]));
        println!(
            "{delivery}: unwanted {ours:.3} points against {rounded:.3}; the whole error is {total:.2} times less"
        );
        targets.require(
            &format!("Rounding's unwanted contrast over that of {delivery}"),
            over(|both| both[0][0] / both[1][0]),
            target..,
        );
    }

    for delivery in [Delivery::Best, DITHER] {
        let (start, mut calls) = (Instant::now(), 0);
        for asked in (0..200).flat_map(|_| requests()) {
            // From the model alone, as a first call would be.
            black_box(palette(&models[0])?.isolate_by(black_box(asked), delivery).ok());
            calls += 1;
        }
        targets.require(
            &format!("Microseconds for one isolate, {delivery}"),
            start.elapsed().as_secs_f64() * 1e6 / f64::from(calls),
            ..50.0,
        );
    }
    targets.outcome()
}

/// In the true light of simulated CRTs.
pub fn simulated() -> Outcome {
    let mut targets = Targets::default();
    let mut pairs = Vec::new();
    for seed in 0..SIMULATED_DISPLAYS {
        let bench = Bench::new(sound(seed), seed);
        let (ours, theirs) = (calibrate(&bench, PlanKind::Standard)?.model, psychtoolbox(&bench)?);
        let unwanted = |palette: Palette, delivery| {
            errors(&palette, delivery, |stimulus| true_contrast(&bench, &palette, stimulus)).map(|errors| errors[0])
        };
        pairs.push([unwanted(palette(&ours)?, DITHER)?, unwanted(palette(&theirs)?, Delivery::Rounded)?]);
    }
    let [ours, theirs] = [0, 1].map(|side| median(pairs.iter().map(|pair| pair[side]).collect()));
    println!(
        "End to end, in the true light of {SIMULATED_DISPLAYS} simulated CRTs: unwanted {ours:.3} points against {theirs:.3}"
    );
    targets.require(
        "Psychtoolbox's unwanted contrast over ours",
        median(pairs.iter().map(|pair| pair[1] / pair[0]).collect()),
        10.0..,
    );

    for delivery in [Delivery::Best, DITHER] {
        judge_refining(delivery, &mut targets)?;
    }
    targets.outcome()
}

fn judge_refining(delivery: Delivery, targets: &mut Targets) -> Outcome {
    let mut results = Vec::new();
    let mut failed = 0;
    let mut out_of_gamut = 0;
    for seed in 0..SIMULATED_DISPLAYS {
        match refine(seed, delivery)? {
            Refining::Done(result) => results.push(result),
            Refining::OutOfGamut => out_of_gamut += 1,
            Refining::Failed(error) => {
                println!("  display {seed}: {error}");
                failed += 1;
            }
        }
    }
    if results.is_empty() {
        return Err("no stimulus was refined".into());
    }
    let tried = results.len() + failed;
    let within = results.iter().filter(|result| result.after <= 0.3).count();
    let before = median(results.iter().map(|result| result.before).collect());
    let after = median(results.iter().map(|result| result.after).collect());
    let worst = results.iter().map(|result| result.after).fold(0.0, f64::max);
    println!(
        "Refining, {delivery}: worst cone from {before:.2} to {after:.2} points; {within} of {tried} within 0.3, \
         at most {worst:.2}; {failed} ended in an error; {out_of_gamut} more displays cannot show the stimulus"
    );
    // Whole codes lie over 1 point apart in S contrast, so no choice among them can always be within 0.3.
    if delivery == DITHER {
        targets.require("Within 0.3 points, %", 100.0 * within as f64 / tried as f64, 95.0..);
    }
    targets.require("Runs that ended in an error", failed as f64, ..=0.0);
    let most_readings = results.iter().map(|result| result.readings as f64).fold(0.0, f64::max);
    targets.require("Its most readings", most_readings, ..=40.0);
    Ok(())
}
