//! The real window, driven without a display.

use std::time::{Duration, Instant};

use eframe::egui::Key;
use eframe::egui::accesskit::Role;
use egui_kittest::kittest::{By, NodeT, Queryable};
use egui_kittest::{Harness, Node};
use isocone::gui::{App, Workspace};

use super::lab::Lab;

pub type Window = Harness<'static, App>;

/// Tall enough that nothing needs scrolling to. Its settings are kept in the lab.
pub fn open(lab: &Lab) -> Window {
    let workspace = Workspace::new(lab.path("profiles")).remembering(lab.path("config/window.ron"));
    Harness::builder().with_size([1400.0, 1600.0]).build_eframe(|creation| App::new(&creation.egui_ctx, workspace))
}

pub fn calibrated(lab: &Lab) -> Window {
    let mut window = open(lab);
    click(&mut window, "Calibrate the simulated CRT");
    wait_for(&mut window, "SIMULATED");
    window
}

/// The last control of this name, since a dialog comes after what it covers.
#[track_caller]
pub fn control<'a>(window: &'a Window, name: &'a str) -> Node<'a> {
    let controls = By::new().label(name).predicate(|node| eframe::egui::accessibility::is_input(node.role()));
    window.query_all(controls).next_back().unwrap_or_else(|| panic!("no {name:?} among {}", text(window)))
}

#[track_caller]
pub fn click(window: &mut Window, name: &str) {
    control(window, name).click();
    window.run_steps(3);
}

#[track_caller]
pub fn choose(window: &mut Window, list: &str, entry: &str) {
    click(window, list);
    click(window, entry);
}

/// Replaces what a field holds, by the keyboard.
#[track_caller]
pub fn fill(window: &mut Window, name: &str, text: &str) {
    control(window, name).focus();
    window.run_steps(2);
    window.key_press_modifiers(eframe::egui::Modifiers::COMMAND, Key::A);
    window.event(eframe::egui::Event::Paste(text.into()));
    window.run_steps(2);
}

#[track_caller]
pub fn enter(window: &mut Window, name: &str, text: &str) {
    fill(window, name, text);
    window.key_press(Key::Enter);
    window.run_steps(3);
}

/// All that the window's labels and buttons say, a line for each.
pub fn text(window: &Window) -> String {
    let nodes = window.root().children_recursive().map(|node| node.accesskit_node());
    let words = nodes.filter_map(|node| if node.role() == Role::Label { node.value() } else { node.label() });
    words.collect::<Vec<_>>().join("\n")
}

pub fn shows(window: &Window, words: &str) -> bool {
    window.query_all_by_label_contains(words).next().is_some()
}

#[track_caller]
pub fn wait_for(window: &mut Window, words: &str) {
    work_until(window, words, |_| {});
}

/// Does `chore` between frames until the window shows `words`.
#[track_caller]
pub fn work_until(window: &mut Window, words: &str, mut chore: impl FnMut(&mut Window)) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !shows(window, words) {
        assert!(Instant::now() < deadline, "{words:?} never appeared among {}", text(window));
        std::thread::sleep(Duration::from_millis(10));
        chore(window);
        window.step();
    }
    window.run_steps(2);
}
