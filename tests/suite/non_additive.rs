//! Displays that break the model, judged by their true light.

mod runs;
mod uses;

use std::sync::LazyLock;

use isocone::colour::{Contrast, Excitation, Observer, Standard};
use isocone::display::checks::{Assumption, Verdict};
use isocone::display::mixing::Effect;
use isocone::display::{Depth, Levels, Light, Model, Patch, Phosphors, Purpose, calibrate};
use isocone::profile::{Profile, Setup};
use isocone::session::{Plan, PlanKind};
use isocone::sim::{Bench, Lcd, Link, Panel, Simulated, Technology};
use isocone::stimulus::{Delivery, Palette, Stimulus};

use crate::support::lab::{Lab, run_job};

const DITHER: Delivery = Delivery::Dither(16);
const LARGEST: [Contrast; 3] = [Contrast([0.08, 0.0, 0.0]), Contrast([0.0, 0.08, 0.0]), Contrast([0.0, 0.0, 0.5])];
const KINDS: [Simulated; 4] = [Simulated::SaggingCrt, Simulated::Lcd, Simulated::Oled, Simulated::Dlp];

fn standard(bench: &Bench) -> Profile {
    run_job(Lab::new().job(PlanKind::Standard), &mut bench.rig(), |_, _| {}).unwrap()
}

/// Each kind is calibrated once, for all the tests.
fn profile_of(kind: Simulated) -> &'static Profile {
    static PROFILES: LazyLock<[Profile; 4]> = LazyLock::new(|| KINDS.map(|kind| standard(&kind.bench(1))));
    &PROFILES[KINDS.iter().position(|&other| other == kind).unwrap()]
}

fn palette(model: &Model) -> Palette<'_> {
    Palette::new(model, &Observer::default(), Depth::EIGHT, None).unwrap()
}

fn true_contrast(bench: &Bench, palette: &Palette, stimulus: &Stimulus) -> Contrast {
    let home = Setup::default().patch(Levels::from_codes(palette.background(), Depth::EIGHT));
    let cones = |patch: Patch| -> Excitation { palette.observer().excitation(&bench.room().light(&patch)) };
    cones(Patch { levels: stimulus.levels, fill: stimulus.delivery.fill(), ..home }).contrast_on(cones(home))
}

fn worst_error(bench: &Bench, palette: &Palette) -> f64 {
    let asked = LARGEST.iter().flat_map(|largest| [1.0, -1.0, 0.4, -0.1].map(|scale| largest.scaled(scale)));
    let error =
        |asked| true_contrast(bench, palette, &palette.isolate_by(asked, DITHER).unwrap()).worst_difference(asked);
    asked.map(error).fold(0.0, f64::max)
}

#[test]
fn each_kind_is_corrected_to_within_four_tenths_of_a_point_for_any_observer() {
    for (kind, effect) in KINDS.into_iter().zip([Effect::Sag, Effect::ColourShift, Effect::White, Effect::White]) {
        let (bench, profile) = (kind.bench(1), profile_of(kind));
        assert!((48..=120).contains(&profile.readings.len()), "{kind:?}");
        assert!(profile.model.mixing.as_ref().unwrap().effects.contains(&effect), "{kind:?}");
        for observer in [Observer::default(), Standard::StockmanSharpe10.into()] {
            let error = worst_error(&bench, &Palette::new(&profile.model, &observer, Depth::EIGHT, None).unwrap());
            assert!(error < 0.004, "{kind:?}: {error}");
        }
        let check = profile.check(Assumption::PhosphorIndependence).unwrap();
        assert!(check.verdict == Verdict::Fail && check.left.unwrap() < 0.003 && check.cost > 0.008, "{check:?}");
        assert!(profile.labels().iter().any(|label| label.contains("this is corrected")));
        assert!(Profile::from_ron(&profile.to_ron(), "p.ron".as_ref()).unwrap() == *profile);
    }
}

#[test]
fn the_uncertainty_follows_the_stimulus() {
    let palette = palette(&profile_of(Simulated::Lcd).model);
    let sd = |contrast| {
        palette.uncertainty(&palette.isolate_by(Contrast([0.0, 0.0, contrast]), DITHER).unwrap()).unwrap().pooled()
    };
    assert!(sd(0.002) > 0.0 && sd(0.002) < sd(0.5) / 10.0);

    // So does the budget's line for a model that is not corrected.
    let mut profile = profile_of(Simulated::SaggingCrt).clone();
    profile.model.mixing = None;
    profile.checks.iter_mut().for_each(|check| check.left = None);
    let palette = self::palette(&profile.model);
    let line = |contrast| {
        let budget =
            palette.budget(&palette.isolate_by(Contrast([0.0, 0.0, contrast]), DITHER).unwrap(), &profile.checks, &[]);
        budget.assumptions.iter().find(|line| line.assumption == Assumption::ModelError).unwrap().error.pooled()
    };
    assert!(line(0.002) < line(0.5) / 100.0);
}

#[test]
fn a_colorimeter_and_a_photometer_learn_the_luminance_of_a_white_segment() {
    let bench = Simulated::Dlp.bench(2);
    let (lab, mut plan) = (Lab::new(), Plan::new(PlanKind::Standard, &Setup::default()));
    let as_xyz = |light: &Light| Light::Tristimulus(light.xyz().unwrap());
    let as_luminance = |light: &Light| Light::Luminance(light.luminance().unwrap());
    for reduce in [as_xyz, as_luminance] {
        let mut job = lab.job(PlanKind::Standard);
        (job.plan, job.output.replace) = (plan.clone(), true);
        let mut readings = run_job(job, &mut bench.rig(), |_, _| {}).unwrap().readings;
        readings.iter_mut().for_each(|reading| reading.light = reduce(&reading.light));
        let model = calibrate(&readings, &Phosphors::default()).unwrap().model;
        for levels in [[186.0; 3], [200.0, 170.0, 190.0], [160.0, 200.0, 220.0], [230.0; 3]].map(Levels) {
            let truth = bench.room().light(&Setup::default().patch(levels)).luminance();
            assert!((model.luminance(levels).unwrap() / truth - 1.0).abs() < 0.01, "{levels}");
        }
        plan = plan.for_photometer();
    }
}

#[test]
fn uneven_steps_are_named_and_used() {
    let plain = Technology::Lcd(Lcd { coupling: 0.0, leak: 0.001, dispersion: 0.0 });
    for (link, verdict, cause) in [(Link::Bits(6), Verdict::Fail, "6 bits"), (Link::Stretched, Verdict::Warn, "16-235")]
    {
        let bench = Bench::default();
        bench.room().panel = Some(Panel { technology: plain.clone(), link, ..Panel::lcd() });
        let profile = standard(&bench);
        let check = profile.check(Assumption::CodeSteps).unwrap();
        assert!(check.verdict == verdict && check.finding.contains(cause), "{check:?}");
        assert!(worst_error(&bench, &palette(&profile.model)) < 0.003);
    }
}

#[test]
fn steps_of_no_known_kind_are_read_one_by_one_near_the_background() {
    let bench = Bench::default();
    let offset =
        |gun: usize, code: usize| [0.45, -0.45, 0.0, 0.3, -0.4][(code * code + gun * code) % 5] * f64::from(code < 250);
    let curve =
        |gun| Vec::from_iter((0..=255).map(|code| ((code as f64 + offset(gun, code)).max(0.0) / 255.0).powf(2.2)));
    bench.room().crt.measured_curves = Some([0, 1, 2].map(curve));
    let profile = standard(&bench);
    assert!(profile.check(Assumption::CodeSteps).unwrap().verdict >= Verdict::Warn);
    let palette = palette(&profile.model);
    for asked in [0.01, -0.01, 0.02, -0.03].map(|contrast| Contrast([contrast; 3])) {
        let error =
            true_contrast(&bench, &palette, &palette.isolate_by(asked, DITHER).unwrap()).worst_difference(asked);
        assert!(error < 0.002, "{asked:?}: {error}");
    }
}

#[test]
fn a_noisy_meter_is_blamed_and_the_display_is_not() {
    for seed in 0..4 {
        let (lab, bench) = (Lab::new(), Simulated::Crt.bench(seed));
        bench.room().noise = 0.01;
        let mut job = lab.job(PlanKind::Standard);
        job.warm_up.take_if(|_| seed > 1);
        let profile = run_job(job, &mut bench.rig(), |_, _| {}).unwrap();
        let alarms = profile.checks.iter().filter(|check| check.verdict >= Verdict::Warn).map(|check| check.assumption);
        assert_eq!(Vec::from_iter(alarms), [Assumption::Repeatability], "{seed}");
        assert!(profile.readings.iter().find(|reading| reading.purpose != Purpose::WarmUp).unwrap().seconds < 660.0);
        assert!(profile.model.mixing.is_none());
        assert!(
            profile.check(Assumption::WarmUp).is_none_or(|check| check.account().starts_with("cannot tell, because"))
        );
    }
}

#[test]
fn a_damaged_mixing_is_refused() {
    let sound = profile_of(Simulated::Oled).to_ron();
    for (from, to, cause) in [
        ("feature: Ripple(Red, 1)", "feature: Ripple(Red, 99)", "too high an order"),
        ("amounts: [", "amounts: [1.0, ", "one amount for each"),
        ("gains: [", "gains: [-1.0, ", "frame_load"),
    ] {
        let error = Profile::from_ron(&sound.replacen(from, to, 1), "p.ron".as_ref()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
