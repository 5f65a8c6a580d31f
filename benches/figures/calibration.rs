//! The standard plan on simulated displays with 0.2% meter noise: its error, its alarms and its intervals.

use isocone::cancel::Cancel;
use isocone::colour::{Contrast, Observer, Xyz};
use isocone::display::checks::{Assumption, PROBES, Verdict};
use isocone::display::{Depth, Gun, Levels, Light, Purpose};
use isocone::instrument::{Identity, Meter, MeterError};
use isocone::profile::Profile;
use isocone::session::{PlanKind, Rig};
use isocone::sim::{Bench, Crt};
use isocone::stimulus::Palette;

use crate::displays::{
    calibrate, calibrate_with, gun_errors, mean_square, psychtoolbox, psychtoolbox_patches, readings_after_warm_up,
    share, sound, truth,
};
use crate::{Outcome, Targets};

const DISPLAYS: u64 = 200;
const DISPLAYS_PER_FAULT: u64 = 25;

type Fault = (&'static str, Assumption, fn(&mut Crt));

const FAULTS: [Fault; 8] = [
    ("8% of a weak beam lands astray", Assumption::PhosphorConstancy, |crt| crt.cathodes[1].mislanding = 0.08),
    ("a white surround dims by 4%", Assumption::SpatialIndependence, |crt| crt.surround_sag = 0.05),
    ("the amplifier misses 3% of a step", Assumption::PixelIndependence, |crt| crt.slew = 0.03),
    ("the corners lose 40%", Assumption::Uniformity, |crt| crt.vignetting = 0.4),
    ("the light never steadies", Assumption::WarmUp, |crt| crt.drift_per_hour = 0.08),
    ("the light drifts 30% an hour", Assumption::Drift, |crt| crt.drift_per_hour = -0.3),
    ("the meter has 1.2% noise", Assumption::Repeatability, |_| {}),
    ("the supply sags 10%", Assumption::ModelError, |crt| crt.supply_sag = 0.1),
];

/// For stimuli of several sizes, whether each cone's true contrast is within 1.96 SD of `achieved`.
fn contrasts_covered(profile: &Profile, bench: &Bench) -> Outcome<Vec<bool>> {
    let palette = Palette::new(&profile.model, &Observer::default(), Depth::EIGHT, None)?;
    let cones = |codes| Observer::default().excitation(&truth(bench, Levels::from_codes(codes, Depth::EIGHT)));
    let mut covered = Vec::new();
    for asked in PROBES.iter().flat_map(|probe| [1.0, -0.7, 0.2].map(|scale| probe.scaled(scale))) {
        let stimulus = palette.isolate(asked)?;
        let Contrast(real) = cones(stimulus.codes).contrast_on(cones(palette.background()));
        let Contrast(sd) = palette.uncertainty(&stimulus).ok_or("there is no uncertainty")?;
        covered.extend((0..3).map(|cone| (real[cone] - stimulus.achieved.0[cone]).abs() <= 1.96 * sd[cone]));
    }
    Ok(covered)
}

fn trips(seed: u64, assumption: Assumption, fault: fn(&mut Crt)) -> Outcome<bool> {
    let mut crt = sound(seed);
    fault(&mut crt);
    let bench = Bench::new(crt, seed);
    if assumption == Assumption::Repeatability {
        bench.room().noise = 0.012;
    }
    let plan = if assumption == Assumption::Uniformity { PlanKind::Thorough } else { PlanKind::Standard };
    let profile = calibrate(&bench, plan).map_err(|error| format!("{assumption:?}, seed {seed}: {error}"))?;
    Ok(profile.check(assumption).is_some_and(|check| check.verdict >= Verdict::Warn))
}

/// A meter's time for a light: a second of its own, and an exposure that grows as the light falls, from half a second at
/// 100 cd/m² to a minute at most.
fn seconds_for(bench: &Bench, levels: Levels) -> f64 {
    1.0 + (50.0 / truth(bench, levels).luminance()).min(60.0)
}

/// The bench's meter, giving only X, Y and Z.
struct Colorimeter(Bench);

impl Meter for Colorimeter {
    fn identity(&self) -> Identity {
        Identity::new("simulated colorimeter", None)
    }

    fn synchronise(&mut self, refresh_hz: Option<f64>, _: &Cancel) -> Result<Option<f64>, MeterError> {
        Ok(refresh_hz)
    }

    fn measure(&mut self, _: &Cancel) -> Result<Light, MeterError> {
        Ok(Light::Tristimulus(Xyz::of(&self.0.look())))
    }
}

fn with_a_colorimeter(targets: &mut Targets) -> Outcome {
    let (mut ours, mut theirs, mut most_readings) = (0.0, 0.0, 0);
    for seed in 3000..3000 + 2 * DISPLAYS_PER_FAULT {
        let bench = Bench::new(sound(seed), seed);
        let profile =
            calibrate_with(Rig { meter: Box::new(Colorimeter(bench.clone())), ..bench.rig() }, PlanKind::Standard)?;
        most_readings = most_readings.max(readings_after_warm_up(&profile).count());
        ours += mean_square(&profile.model, &bench);
        theirs += mean_square(&psychtoolbox(&bench)?, &bench);
    }
    targets.require("With a colorimeter: Psychtoolbox's error over ours", (theirs / ours).sqrt(), 1.0..);
    targets.require("With a colorimeter: most readings", most_readings as f64, ..=47.0);
    Ok(())
}

/// Its noise is worth a warning of its own, and must be blamed on nothing else.
fn with_a_noisy_meter(targets: &mut Targets) -> Outcome {
    let (mut alarms, mut warm) = (Vec::new(), Vec::new());
    for seed in 4000..4000 + 2 * DISPLAYS_PER_FAULT {
        let bench = Bench::new(sound(seed), seed);
        bench.room().noise = 0.01;
        let profile = calibrate(&bench, PlanKind::Standard)?;
        let of_display = profile.checks.iter().filter(|check| check.assumption != Assumption::Repeatability);
        alarms.push(of_display.map(|check| check.verdict).max() >= Some(Verdict::Warn));
        warm.push(readings_after_warm_up(&profile).next().is_some_and(|first| first.seconds < 11.0 * 60.0));
    }
    targets.require("With 1% noise: false alarms on the display, %", share(&alarms), ..10.0);
    targets.require("With 1% noise: warm-up over in 11 minutes, %", share(&warm), 90.0..);
    Ok(())
}

pub fn run() -> Outcome {
    let (mut ours, mut theirs, mut most_readings, mut warm_up) = (0.0, 0.0, 0, 0.0);
    let (mut alarms, mut contrasts, mut lights, mut closer) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut our_time, mut their_time, mut plain) = (0.0, 0.0, Vec::new());
    for seed in 0..DISPLAYS {
        let bench = Bench::new(sound(seed), seed);
        let profile = calibrate(&bench, PlanKind::Standard)?;
        let (warming, planned): (Vec<_>, Vec<_>) =
            profile.readings.iter().partition(|reading| reading.purpose == Purpose::WarmUp);
        most_readings = most_readings.max(planned.len());
        our_time += planned.iter().map(|reading| seconds_for(&bench, reading.patch.levels)).sum::<f64>();
        their_time += psychtoolbox_patches().map(|levels| seconds_for(&bench, levels)).sum::<f64>();
        plain.push(profile.model.mixing.is_none());
        warm_up += warming.last().map_or(0.0, |reading| reading.seconds) / 60.0 / DISPLAYS as f64;
        alarms.push(profile.verdict() != Some(Verdict::Pass));
        for check in profile.checks.iter().filter(|check| check.verdict != Verdict::Pass) {
            println!("Sound display {seed}: {}, {}", check.verdict, check.account());
        }
        contrasts.extend(contrasts_covered(&profile, &bench)?);
        let band = |gun: Gun, level: f64| 1.96 * profile.model.guns[gun.index()].errors.light_sd(level / 255.0);
        lights.extend(
            gun_errors(&profile.model, &bench).into_iter().map(|(gun, level, error)| error.abs() <= band(gun, level)),
        );
        let own = mean_square(&profile.model, &bench);
        let peer = mean_square(&psychtoolbox(&bench)?, &bench);
        closer.push(own < peer);
        (ours, theirs) = (ours + own / DISPLAYS as f64, theirs + peer / DISPLAYS as f64);
    }
    let (ours, theirs) = (100.0 * f64::sqrt(ours), 100.0 * f64::sqrt(theirs));
    println!("RMS error of a gun's light: {ours:.4}% of range; Psychtoolbox's default {theirs:.4}%");
    println!(
        "Closer on {:.0}% of {DISPLAYS} displays; a warm display is found steady in {warm_up:.1} min",
        share(&closer)
    );

    let mut targets = Targets::default();
    targets.require("Psychtoolbox's error over ours", theirs / ours, 1.0..);
    targets.require("Most readings", most_readings as f64, ..=47.0);
    targets.require(
        "Psychtoolbox's time over ours, with exposures that follow the light",
        their_time / our_time,
        6.0..,
    );
    targets.require("Plain H, %", share(&plain), 99.0..);
    targets.require("False alarms, %", share(&alarms), ..5.0);
    targets.require("Contrasts within their 95% interval, %", share(&contrasts), 90.0..=98.0);
    targets.require("Guns' lights within their 95% band, %", share(&lights), 90.0..=98.0);
    let sagging =
        (0..DISPLAYS).map(|seed| trips(1000 + seed, Assumption::PhosphorIndependence, |crt| crt.supply_sag = 0.03));
    targets.require("Caught, %: the supply sags 3% at white", share(&sagging.collect::<Outcome<Vec<_>>>()?), 95.0..);
    for (name, assumption, fault) in FAULTS {
        let caught =
            (0..DISPLAYS_PER_FAULT).map(|seed| trips(2000 + seed, assumption, fault)).collect::<Outcome<Vec<_>>>()?;
        targets.require(&format!("Caught by {}, %: {name}", assumption.about().key), share(&caught), 90.0..);
    }
    with_a_colorimeter(&mut targets)?;
    with_a_noisy_meter(&mut targets)?;
    targets.outcome()
}
