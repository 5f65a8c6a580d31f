//! The checks, on faulty simulated displays and on a real one.

mod imported;
mod pixels;

use isocone::colour::Spectrum;
use isocone::display::checks::{Assumption, Check, Verdict};
use isocone::display::{Levels, Light, Model, Patch, Phosphors, Purpose, Reading, calibrate};
use isocone::profile::{Profile, Setup};
use isocone::session::{Event, Hold, Job, Plan, PlanKind, Rig};
use isocone::sim::{Bench, Crt};

use crate::support::lab::{Lab, assert_near, run_job};
use crate::support::truth::worst_error;

fn run(plan: PlanKind, rig: &mut Rig) -> Profile {
    run_job(Job { warm_up: None, ..Lab::new().job(plan) }, rig, |_, _| {}).unwrap()
}

fn standard(crt: Crt) -> Profile {
    run(PlanKind::Standard, &mut Bench::new(crt, 1).rig())
}

/// The standard plan of a photometer, whose whole ramps need no mixture.
fn by_ramps(crt: Crt) -> Profile {
    let (lab, plan) = (Lab::new(), Plan::new(PlanKind::Standard, &Setup::default()).for_photometer());
    run_job(Job { plan, ..lab.job(PlanKind::Standard) }, &mut Bench::new(crt, 1).rig(), |_, _| {}).unwrap()
}

fn tripped(profile: &Profile) -> Vec<Assumption> {
    profile.checks.iter().filter(|check| check.verdict != Verdict::Pass).map(|check| check.assumption).collect()
}

#[test]
fn standard_passes_a_sound_display_in_47_readings() {
    let profile = standard(Crt::default());
    assert_eq!(tripped(&profile), []);
    assert_eq!(profile.unmeasured().collect::<Vec<_>>(), [Assumption::Uniformity]);
    assert!(profile.readings.iter().filter(|reading| reading.purpose != Purpose::WarmUp).count() <= 47);
    assert_eq!((&profile.model.mixing, &profile.model.frame_load), (&None, &None));
    assert!(profile.checks.iter().all(|check| !check.plot.is_empty() && check.uncertainty > 0.0));
    assert!(worst_error(&profile, &Crt::default()) < 0.004);
}

#[test]
fn each_fault_trips_its_own_check_with_the_right_figure() {
    let sound = Crt::default;
    let mut impure = sound();
    impure.cathodes[0].mislanding = 0.03;
    for (crt, assumption, figure) in [
        (Crt { supply_sag: 0.03, ..sound() }, Assumption::PhosphorIndependence, -0.02),
        (Crt { surround_sag: 0.1, flare: 0.0, ..sound() }, Assumption::SpatialIndependence, -0.105),
        (Crt { slew: 0.05, ..sound() }, Assumption::PixelIndependence, -0.105),
        (impure, Assumption::PhosphorConstancy, 0.04),
    ] {
        let profile = standard(crt);
        assert_eq!(tripped(&profile), [assumption]);
        let check = profile.check(assumption).unwrap();
        assert_near(&[check.figure], &[figure], 0.01);
        assert!(check.cost > 0.001 && profile.labels()[1].contains(&check.finding), "{check:?}");
    }
}

/// The cost must be what the fault really does to a stimulus, not merely grow with it.
#[test]
fn the_cost_of_a_weak_supply_is_its_true_error() {
    use isocone::colour::Observer;
    let crt = Crt { supply_sag: 0.15, ..Crt::default() };
    let profile = standard(crt.clone());
    let uncorrected = Model { mixing: None, ..profile.model.clone() };
    let palette = isocone::stimulus::Palette::new(&uncorrected, &Observer::default(), profile.depth(), None).unwrap();
    let cones = |codes| {
        Observer::default()
            .excitation(&crt.light(&Setup::default().patch(Levels::from_codes(codes, profile.depth())), 0.0))
    };
    let errors = isocone::display::checks::PROBES.map(|probe| {
        let stimulus = palette.isolate(probe).unwrap();
        cones(stimulus.codes).contrast_on(cones(palette.background())).worst_difference(stimulus.achieved)
    });
    let worst = errors.into_iter().fold(0.0, f64::max);
    assert_near(&[profile.check(Assumption::PhosphorIndependence).unwrap().cost], &[worst], 0.3 * worst);
}

#[test]
fn a_cold_display_is_waited_for() {
    let crt = Crt { cold_loss: 0.15, ..Crt::default() };
    let profile = standard(crt.clone());
    let began = profile.readings.iter().find(|reading| reading.purpose != Purpose::WarmUp).unwrap().seconds;
    assert!((30.0..60.0).contains(&(began / 60.0)), "{began}");
    assert!(tripped(&profile).is_empty() && worst_error(&profile, &crt) < 0.004);
}

#[test]
fn a_skipped_warm_up_does_not_pass() {
    let lab = Lab::new();
    let job = Job { warm_up: None, ..lab.job(PlanKind::Standard) };
    let profile =
        run_job(job, &mut Bench::new(Crt { cold_loss: 0.06, ..Crt::default() }, 1).rig(), |event, control| {
            if let Event::Steadying { change: Some(_) } = event {
                control.proceed();
            }
        });
    assert!(tripped(&profile.unwrap()).contains(&Assumption::WarmUp));
}

#[test]
fn uniformity_needs_someone_to_move_the_meter() {
    let bench = Bench::new(Crt { vignetting: 0.4, ..Crt::default() }, 1);
    let mut moves = 0;
    let profile =
        run_job(Lab::new().job(PlanKind::Thorough), &mut Rig { attended: true, ..bench.rig() }, |event, control| {
            if let Event::Held(hold) = event {
                moves += usize::from(hold == Hold::Moving);
                control.proceed();
            }
        });
    assert_eq!(moves, 8);
    assert_near(&[profile.unwrap().check(Assumption::Uniformity).unwrap().figure], &[-0.196], 0.01);
    assert!(
        run(PlanKind::Thorough, &mut Rig { follows_patch: false, ..bench.rig() })
            .check(Assumption::Uniformity)
            .is_none()
    );
}

#[test]
fn a_saved_plan_runs_again_and_a_broken_one_is_refused() {
    let lab = Lab::new();
    lab.json("plan quick --background 100,110,120 --patch-size 0.1 --output a.plan");
    let shown = lab.json("calibrate --instrument sim --plan a.plan --output p.ron");
    assert_eq!(shown["conditions"]["setup"]["background"], serde_json::json!([100.0, 110.0, 120.0]));
    assert!(
        shown["checks"]["uniformity"].is_null()
            && shown["not_measured"].as_array().unwrap().contains(&"uniformity".into())
    );
    let mut plan = Plan::load(&lab.path("a.plan")).unwrap();
    plan.steps[4].patch.levels = Levels([300.0, 0.0, 0.0]);
    std::fs::write(lab.path("b.plan"), plan.to_ron()).unwrap();
    lab.refuses("calibrate --instrument sim --plan b.plan --output q.ron", 1, "step 5");
    lab.refuses("calibrate --instrument sim --plan p.ron --output q.ron", 1, "not a usable plan");
    for kind in [PlanKind::Standard, PlanKind::Thorough] {
        std::fs::write(
            lab.path("c.plan"),
            Plan::new(kind, &Setup { background: Levels::BLACK, ..Setup::default() }).to_ron(),
        )
        .unwrap();
        Plan::load(&lab.path("c.plan")).unwrap();
    }
}

/// Rows of levels, then a spectrum from 380 nm in steps of 4.
fn real_rows(file: &str, levels: usize) -> Vec<(Vec<f64>, Light)> {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/displays/additivity").join(file);
    let row = |line: &str| {
        let mut cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        let light = Light::Spectrum(Spectrum::per_nm(380.0, 4.0, cells.split_off(levels)).unwrap());
        (cells, light)
    };
    std::fs::read_to_string(path).unwrap().lines().skip(1).map(row).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_viewsonic_adds_up_but_depends_on_its_surround() {
    let reading = |purpose, patch, light| Reading { purpose, patch, seconds: 0.0, rejected: None, light };
    let patch = |cells: &[f64]| Setup::default().patch(Levels([cells[0], cells[1], cells[2]]));
    let mut readings = Vec::new();
    for (cells, light) in real_rows("viewsonic-g220fb.csv", 4) {
        let purpose = match &cells[..3] {
            levels if levels.iter().filter(|&&level| level > 0.0).count() < 2 => Purpose::Ramp,
            // The guns were measured alone at quarters of full drive, and at no other level.
            levels if levels.iter().all(|level| level % 63.75 == 0.0) => Purpose::Mixture,
            _ => Purpose::HeldOut,
        };
        readings.push(reading(purpose, patch(&cells), light));
    }
    for (cells, light) in real_rows("viewsonic-g220fb-surround.csv", 6) {
        readings.push(reading(
            Purpose::Surround,
            Patch { surround: patch(&cells).levels, ..patch(&cells[3..]) },
            light,
        ));
    }
    let check = |readings: &[Reading], assumption| -> Check {
        let checks = calibrate(readings, &Phosphors::default()).unwrap().checks;
        checks
            .into_iter()
            .find(|check| check.assumption == assumption)
            .inspect(|check| println!("{}", check.finding))
            .unwrap()
    };
    // The published 1.42% is that of the greys. One coloured mixture is a little further off.
    assert_near(&[check(&readings, Assumption::PhosphorIndependence).figure], &[0.0166], 0.0002);
    readings.retain(|reading| {
        reading.purpose != Purpose::Mixture || reading.patch.levels == Levels::grey(reading.patch.levels.0[0])
    });
    let (greys, surround) =
        (check(&readings, Assumption::PhosphorIndependence), check(&readings, Assumption::SpatialIndependence));
    assert_near(&[greys.figure], &[0.0142], 0.0002);
    assert_eq!(
        (greys.verdict, surround.verdict, &*surround.plot[0].name),
        (Verdict::Pass, Verdict::Fail, "255,255,255")
    );
    let white = || surround.plot[0].points.iter().map(|point| 1.0 + point[1] / 100.0);
    assert_near(&[white().fold(0.0, f64::max) / white().fold(2.0, f64::min)], &[76.0 / 51.0], 0.02);
}
