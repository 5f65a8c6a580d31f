//! The real window, driven without a display.

use std::time::{Duration, Instant};

use clap::ValueEnum;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use isocone::gui::{App, Tab, Workspace};

use crate::support::lab::Lab;

pub fn open(lab: &Lab) -> Harness<'static, App> {
    let workspace = Workspace::new(lab.path("profiles"));
    Harness::builder().with_size([1400.0, 1600.0]).build_eframe(|creation| App::new(&creation.egui_ctx, workspace))
}

pub fn click(window: &mut Harness<App>, label: &str) {
    window.get_all_by_label(label).next().unwrap().click();
    window.run_steps(3);
}

pub fn wait_for(window: &mut Harness<App>, text: &str) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while window.query_all_by_label_contains(text).next().is_none() {
        assert!(Instant::now() < deadline, "{text:?} never appeared");
        std::thread::sleep(Duration::from_millis(5));
        window.step();
    }
}

pub fn calibrated(lab: &Lab) -> Harness<'static, App> {
    let mut window = open(lab);
    click(&mut window, "Calibrate the simulated CRT");
    wait_for(&mut window, "SIMULATED");
    window
}

#[test]
fn one_click_calibrates_and_every_tab_draws() {
    let lab = Lab::new();
    let mut window = calibrated(&lab);
    window.get_by_label_contains("H⁻¹, condition number");
    assert_eq!(isocone::profile::folder::files_in(&lab.path("profiles"), "ron").len(), 1);
    for tab in Tab::value_variants() {
        click(&mut window, tab.title());
        assert_eq!(window.state().workspace.tab, *tab);
    }
}

#[test]
fn a_stimulus_is_verified_and_shown_beside_what_was_asked() {
    let lab = Lab::new();
    let mut window = calibrated(&lab);
    for label in ["Stimuli", "L−M", "In the eye", "Verify", "Verify this stimulus"] {
        click(&mut window, label);
    }
    wait_for(&mut window, "measured in luminance");
    window.get_by_role_and_label(eframe::egui::accesskit::Role::Button, "Codes").click();
    wait_for(&mut window, "Error budget");
    window.get_by_label("its SD");
}

#[test]
fn an_empty_tab_says_what_to_do() {
    let lab = Lab::new();
    let mut window = open(&lab);
    click(&mut window, "Stimuli");
    click(&mut window, "Go to Calibrate");
    assert_eq!(window.state().workspace.tab, Tab::Calibrate);
}

#[test]
fn a_plot_is_saved_with_its_origin() {
    let lab = Lab::new();
    let mut window = calibrated(&lab);
    click(&mut window, "Save");
    click(&mut window, "Save file");
    let picture = std::fs::read_to_string(lab.path("profiles/gamma-curves.svg")).unwrap();
    assert!(picture.contains("Relative intensity") && picture.contains("simulated"));
}
