//! Runs that change their plan, and verifications that change the profile.

use isocone::cancel::Cancel;
use isocone::colour::Contrast;
use isocone::display::Light;
use isocone::instrument::{Identity, Meter, MeterError};
use isocone::profile::Profile;
use isocone::session::{Event, Job, Journal, PlanKind, Replanning, Rig};
use isocone::sim::{Bench, Simulated};

use super::{DITHER, palette, true_contrast, worst_error};
use crate::support::lab::{Lab, assert_near, numbers, run_job};

#[test]
fn a_run_says_that_it_goes_on_and_resumes_from_there() {
    let (lab, bench, mut told) = (Lab::new(), Simulated::SaggingCrt.bench(3), Vec::new());
    run_job(lab.job(PlanKind::Standard), &mut bench.rig(), |event, control| match event {
        Event::Replanned(change) => told.push(change.to_string()),
        Event::Reading { index: 52, .. } => control.stop(),
        _ => {}
    })
    .unwrap_err();
    assert!(told[0].starts_with("the run goes on, to 120 readings at most: the display is not additive"), "{told:?}");
    let journal = Journal::of_output(&lab.path("p.ron")).unwrap();
    assert!(journal.salvage(None).unwrap().model.mixing.is_some());

    let profile = run_job(Job { resume: true, ..lab.job(PlanKind::Standard) }, &mut bench.rig(), |_, _| {}).unwrap();
    assert!(profile.readings.starts_with(&journal.readings) && profile.readings.len() <= 120);
    assert!(worst_error(&bench, &palette(&profile.model)) < 0.004);
}

#[test]
fn a_saved_plan_can_be_kept_from_going_on() {
    let lab = Lab::new();
    lab.json("plan standard --output a.plan");
    let plan = std::fs::read_to_string(lab.path("a.plan")).unwrap();
    std::fs::write(lab.path("a.plan"), plan.replace("goes_on_to: 120", "goes_on_to: 0")).unwrap();
    let shown = lab.json("calibrate --instrument sim --simulate lcd --plan a.plan --warm-up 0 --output p.ron");
    assert!(shown["readings"].as_u64().unwrap() < 60 && shown["checks"]["phosphor_independence"]["corrected"] == true);
    std::fs::write(lab.path("a.plan"), plan.replace("format: 2", "format: 3")).unwrap();
    lab.refuses("calibrate --instrument sim --plan a.plan --output q.ron", 1, "format 3");
    lab.refuses("calibrate --instrument manual --simulate lcd --output q.ron", 1, "only for the instrument sim");
}

/// It tells that it is one only by its readings.
struct Photometer(Bench);

impl Meter for Photometer {
    fn identity(&self) -> Identity {
        Identity::new("program", None)
    }

    fn synchronise(&mut self, _: Option<f64>, _: &Cancel) -> Result<Option<f64>, MeterError> {
        Ok(None)
    }

    fn measure(&mut self, _: &Cancel) -> Result<Light, MeterError> {
        Ok(Light::Luminance(self.0.look().luminance()))
    }
}

#[test]
fn a_photometer_gets_a_plan_of_its_own_and_resumes_with_it() {
    let (lab, bench, mut told) = (Lab::new(), Bench::default(), Vec::new());
    let rig = || Rig { meter: Box::new(Photometer(bench.clone())), ..bench.rig() };
    run_job(lab.job(PlanKind::Standard), &mut rig(), |event, control| match event {
        Event::Replanned(change) => told.push(change),
        Event::Reading { index: 20, .. } => control.stop(),
        _ => {}
    })
    .unwrap_err();
    assert_eq!(told, [Replanning::ForPhotometer { readings: 86 }]);
    let profile = run_job(Job { resume: true, ..lab.job(PlanKind::Standard) }, &mut rig(), |_, _| {}).unwrap();
    assert!(crate::support::truth::worst_error(&profile, &bench.room().crt) < 0.005 && profile.model.mixing.is_none());
}

#[test]
fn what_refining_learns_serves_later_stimuli() {
    let lab = Lab::new();
    let bench = Simulated::SaggingCrt.bench(4);
    run_job(lab.job(PlanKind::Quick), &mut bench.rig(), |_, _| {}).unwrap();
    let verify = "verify p.ron --contrast 0.1,0,0 --symmetric --dither 16 --refine --instrument sim --save-profile";
    lab.refuses(&format!("{verify} p.ron"), 1, "p.ron");
    lab.json(&format!("{verify} new.ron"));
    let [old, new] = ["p.ron", "new.ron"].map(|name| Profile::load(&lab.path(name)).unwrap());
    assert!(new.readings.len() > old.readings.len() + 10 && new.refit(None).unwrap().model == new.model);

    assert!(new.labels().iter().any(|label| label.contains("holds only near them")));

    let later = Contrast([0.0, 0.08, 0.0]);
    let [before, after] = [old, new].map(|profile| {
        let palette = palette(&profile.model);
        true_contrast(&bench, &palette, &palette.isolate_by(later, DITHER).unwrap()).worst_difference(later)
    });
    assert!(before > 0.006 && after < 0.003, "{before}, then {after}");
}

#[test]
fn light_that_departs_from_the_model_is_not_blamed_on_the_aim() {
    let lab = Lab::new();
    run_job(lab.job(PlanKind::Quick), &mut Simulated::Dlp.bench(5).rig(), |_, _| {}).unwrap();
    for contrast in ["0.08,0,0", "0,0.08,0", "-0.08,0,0"] {
        let verified = lab.json(&format!("verify p.ron --contrast {contrast} --instrument sim"));
        let (measured, achieved) = (numbers(&verified["measured"]), numbers(&verified["achieved"]));
        assert!((measured[0] - achieved[0]).abs() > 0.03, "{verified}");
    }
    super::profile_of(Simulated::Dlp)
        .save(&isocone::files::Destination { path: lab.path("p.ron"), replace: true })
        .unwrap();
    let verified = lab.json("verify p.ron --contrast 0.08,0,0 --dither 16 --instrument sim");
    assert_near(&numbers(&verified["measured"]), &[0.08, 0.0, 0.0], 0.01);
    assert_eq!(lab.json("check p.ron --instrument sim")["verdict"], "pass");
    assert!(lab.json("show p.ron")["luminance"]["white"].as_f64().unwrap() > 200.0);

    // As if the white segment had been off at the calibration.
    let mut profile = super::profile_of(Simulated::Dlp).clone();
    profile.model.mixing.iter_mut().for_each(|mixing| mixing.terms.clear());
    profile.save(&isocone::files::Destination { path: lab.path("q.ron"), replace: false }).unwrap();
    let checked = lab.run("check q.ron --instrument sim");
    assert!(
        checked.status.code() == Some(3)
            && String::from_utf8_lossy(&checked.stdout).contains("no gun alone has changed")
    );
}
