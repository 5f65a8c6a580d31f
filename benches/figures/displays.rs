//! Varied simulated displays, and two ways of calibrating them.

use std::array::from_fn;

use isocone::colour::{Observer, Spectrum};
use isocone::display::gamma::Curve;
use isocone::display::{Depth, Gun, Levels, Model, Phosphors, Purpose, Reading, Spectra};
use isocone::files::Destination;
use isocone::profile::{Profile, Setup};
use isocone::session::{Control, Job, Plan, PlanKind, Rig};
use isocone::sim::{Bench, Cathode, Crt};
use nalgebra::{DMatrix, DVector, Vector3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Outcome;

/// Psychtoolbox's default, for each gun.
const LEVELS: usize = 30;

/// A sound, warm CRT, unlike those of other seeds.
pub fn sound(seed: u64) -> Crt {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut within = |low: f64, high: f64| random.random_range(low..high);
    Crt {
        cathodes: from_fn(|_| Cathode {
            cut_off: within(-0.06, 0.14),
            aperture: within(0.6, 3.0),
            saturation: within(0.0, 0.15),
            clip: 1.0,
            efficiency: within(0.7, 1.2),
            mislanding: within(0.0, 0.001),
            shift_nm: 0.0,
        }),
        measured_curves: None,
        room_light: within(0.02, 1.5),
        flare: within(0.0, 0.003),
        supply_sag: within(0.0, 0.004),
        slow_sag: 0.0,
        current_limit: 1.0,
        surround_sag: within(0.0, 0.004),
        slew: within(0.0, 0.003),
        vignetting: within(0.0, 0.06),
        cold_loss: 0.0,
        warm_up_seconds: within(300.0, 900.0),
        drift_per_hour: within(-0.005, 0.005),
    }
}

/// Calibrates through the real runner, with its default warm-up.
pub fn calibrate(bench: &Bench, plan: PlanKind) -> Outcome<Profile> {
    calibrate_with(bench.rig(), plan)
}

pub fn calibrate_with(mut rig: Rig, plan: PlanKind) -> Outcome<Profile> {
    let (folder, setup) = (tempfile::tempdir()?, Setup::default());
    let output = Destination { path: folder.path().join("p.ron"), replace: false };
    let job = Job {
        plan: Plan::new(plan, &setup),
        setup,
        warm_up: None,
        to_borrow: Phosphors::default(),
        output,
        resume: false,
    };
    Ok(job.prepare()?.run(&mut rig, &Control::default(), &mut |_| {})?)
}

/// The true light of a patch, now.
pub fn truth(bench: &Bench, levels: Levels) -> Spectrum {
    let room = bench.room();
    room.crt.light(&Setup::default().patch(levels), room.seconds)
}

pub fn readings_after_warm_up(profile: &Profile) -> impl Iterator<Item = &Reading> {
    profile.readings.iter().filter(|reading| reading.purpose != Purpose::WarmUp)
}

pub fn share(flags: &[bool]) -> f64 {
    100.0 * flags.iter().filter(|&&flag| flag).count() as f64 / flags.len() as f64
}

/// Each gun's light at every fifth code, as the cones see it: the model's less the truth, as a share of its range.
pub fn gun_errors(model: &Model, bench: &Bench) -> Vec<(Gun, f64, f64)> {
    let cones = |light: Spectrum| Vector3::from(Observer::default().excitation(&light).0);
    let mut errors = Vec::new();
    for gun in Gun::ALL {
        let real = |level| cones(truth(bench, Levels::only(gun, level)));
        let range = real(255.0) - real(0.0);
        for level in (5..=255).step_by(5).map(f64::from) {
            let modelled = model.light(Levels::only(gun, level)).map_or(Vector3::repeat(f64::NAN), cones);
            errors.push((gun, level, (modelled - real(level)).dot(&range) / range.norm_squared()));
        }
    }
    errors
}

pub fn mean_square(model: &Model, bench: &Bench) -> f64 {
    let errors = gun_errors(model, bench);
    errors.iter().map(|(.., error)| error * error).sum::<f64>() / errors.len() as f64
}

/// What Psychtoolbox's default shows: black twice, and for each gun black and 30 levels, twice.
pub fn psychtoolbox_patches() -> impl Iterator<Item = Levels> {
    let ramp = |gun| (0..=LEVELS).map(move |step| Levels::only(gun, step as f64 / LEVELS as f64 * 255.0));
    Gun::ALL.into_iter().flat_map(ramp).chain([Levels::BLACK]).flat_map(|levels| [levels; 2])
}

/// Psychtoolbox's default, restated: 30 levels a gun, twice, between dark readings, and a cubic spline.
pub fn psychtoolbox(bench: &Bench) -> Outcome<Model> {
    let twice = |levels: Levels| {
        bench.room().patch = Setup::default().patch(levels);
        bench.look().plus(1.0, &bench.look()).scaled(0.5)
    };
    let mut model = Model::ideal(1.0);
    let ambient = twice(Levels::BLACK);
    let mut guns = Vec::new();
    for gun in Gun::ALL {
        let dark = twice(Levels::BLACK);
        let levels: Vec<Levels> = (1..=LEVELS)
            .map(|step| Levels::only(gun, step as f64 / LEVELS as f64 * 255.0).rounded(Depth::EIGHT))
            .collect();
        let lights: Vec<Spectrum> = levels.iter().map(|&levels| twice(levels).plus(-1.0, &dark)).collect();
        let top = lights[LEVELS - 1].clone();
        let drives: Vec<f64> =
            [0.0].into_iter().chain(levels.iter().map(|levels| levels.drives()[gun.index()])).collect();
        let shares =
            [0.0].into_iter().chain(lights.iter().map(|light| light.weighted_by(&top) / top.weighted_by(&top)));
        let spline = spline(&drives, &shares.collect::<Vec<_>>()).ok_or("the spline is singular")?;
        let mut highest = 0.0_f64;
        let mut table: Vec<f64> = (0..=255)
            .map(|code| {
                highest = highest.max(spline(f64::from(code) / 255.0)).min(1.0);
                highest
            })
            .collect();
        (table[0], table[255]) = (0.0, 1.0);
        model.guns[gun.index()].curve = Curve::try_from(table)?;
        guns.push(top);
    }
    model.emission = Spectra::measured(from_fn(|gun| guns[gun].clone()), ambient).into();
    Ok(model)
}

/// The not-a-knot cubic spline, in truncated powers.
fn spline(xs: &[f64], ys: &[f64]) -> Option<impl Fn(f64) -> f64 + use<>> {
    let knots = xs[2..xs.len() - 2].to_vec();
    let term = move |x: f64, index: usize| {
        if index < 4 { x.powi(index as i32) } else { (x - knots[index - 4]).max(0.0).powi(3) }
    };
    let weights = DMatrix::from_fn(xs.len(), xs.len(), |row, index| term(xs[row], index))
        .lu()
        .solve(&DVector::from_column_slice(ys))?;
    Some(move |x| weights.iter().enumerate().map(|(index, weight)| weight * term(x, index)).sum())
}
