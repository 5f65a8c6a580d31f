//! Whole calibrations of the simulated CRT, through the library.

use isocone::display::checks::Verdict;
use isocone::display::{FitError, Levels};
use isocone::profile::Profile;
use isocone::session::{Event, PlanKind, RunError};
use isocone::sim::{Bench, Crt};

use crate::support::lab::{Lab, assert_near, run_job};
use crate::support::truth::worst_error;

fn quick(bench: &Bench) -> Result<Profile, RunError> {
    run_job(Lab::new().job(PlanKind::Quick), &mut bench.rig(), |_, _| {})
}

#[test]
fn quick_finds_a_sound_crt_in_35_readings() {
    for seed in 0..10 {
        let bench = Bench::new(Crt::default(), seed);
        let profile = quick(&bench).unwrap();
        assert!(bench.room().readings <= 35);
        assert!(profile.is_simulated() && profile.verdict() == Some(Verdict::Pass), "{:?}", profile.checks);
        let error = worst_error(&profile, &Crt::default());
        assert!(error < 0.007, "seed {seed}: {error}");
    }
}

#[test]
fn a_weak_supply_fails_phosphor_independence() {
    let bench = Bench::new(Crt { supply_sag: 0.1, ..Crt::default() }, 1);
    assert_eq!(quick(&bench).unwrap().verdict(), Some(Verdict::Fail));
    assert!(bench.room().readings <= 35);
}

#[test]
fn a_meter_that_sees_no_patch_stops_the_run_before_the_ramps() {
    let mut crt = Crt { room_light: 31.0, ..Crt::default() };
    crt.cathodes.iter_mut().for_each(|cathode| cathode.efficiency = 0.0);
    let (lab, bench) = (Lab::new(), Bench::new(crt, 1));
    let error = run_job(lab.job(PlanKind::Quick), &mut bench.rig(), |_, _| {}).unwrap_err();
    assert!(matches!(error, RunError::Fit(FitError::Unseen { .. })), "{error}");
    assert!(bench.room().readings <= 4);
    assert_eq!(lab.folder().read_dir().unwrap().count(), 0);
}

#[test]
fn a_black_below_the_meters_range_is_not_taken_for_zero() {
    let crt = Crt { room_light: 0.6, ..Crt::default() };
    let bench = Bench::new(crt.clone(), 1);
    bench.room().floor = 1.0;
    let profile = quick(&bench).unwrap();
    let black = crt.light(&profile.conditions.setup.patch(Levels::BLACK), 0.0).luminance();
    assert_near(&[profile.model.luminances().ambient], &[black], 0.02);
    assert!(profile.fit_warnings[0].contains("extrapolated"));
    assert!(worst_error(&profile, &crt) < 0.01);
}

#[test]
fn stray_light_on_any_one_reading_is_left_out() {
    for spoilt in 0..34 {
        let bench = Bench::new(Crt::default(), spoilt as u64);
        let profile = run_job(Lab::new().job(PlanKind::Quick), &mut bench.rig(), |event, _| {
            if let Event::Progress { .. } = event {
                let mut room = bench.room();
                room.crt.room_light = if room.readings == spoilt { 18.0 } else { Crt::default().room_light };
            }
        });
        let profile = profile.unwrap_or_else(|error| panic!("reading {spoilt}: {error}"));
        assert!(!profile.readings[spoilt].is_kept(), "reading {spoilt}");
        let error = worst_error(&profile, &Crt::default());
        assert!(error < 0.007 && profile.verdict() == Some(Verdict::Pass), "reading {spoilt}: {error}");
    }
}

#[test]
fn drift_is_corrected() {
    let crt = Crt { drift_per_hour: 0.6, ..Crt::default() };
    let error = worst_error(&quick(&Bench::new(crt.clone(), 1)).unwrap(), &crt);
    assert!(error < 0.008, "3% of drift left {error}");
}

#[test]
fn a_profile_opens_exactly_as_it_was_saved() {
    let lab = Lab::new();
    let mut job = lab.job(PlanKind::Quick);
    job.setup.notes = "\"quoted\", (brackets) // and\na second line, 5 cd/m²".into();
    let profile = run_job(job, &mut Bench::default().rig(), |_, _| {}).unwrap();
    assert_eq!(Profile::load(&lab.path("p.ron")).unwrap(), profile);
    assert_eq!(lab.folder().read_dir().unwrap().count(), 1, "the journal or a temporary file is left");
}
