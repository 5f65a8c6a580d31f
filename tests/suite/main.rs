//! The integration tests, as one binary. Ignored ones need `../shared`, an X server or a peer's
//! Python package; `.ci/run` runs them all.

mod analysis;
mod any_image;
mod any_meter;
mod checks;
mod commands;
mod conformance;
mod delivery;
mod depth;
mod doctor;
mod drivers;
#[cfg(unix)]
mod emulators;
mod exports;
mod faults;
mod first_contact;
mod flow;
mod gamma;
mod hues;
mod import;
mod import_damage;
mod interruptions;
#[cfg(all(unix, feature = "gui"))]
mod journeys;
mod known_answers;
mod layers;
mod motion;
mod motion_files;
mod non_additive;
mod observers;
mod over_time;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod patch_window;
mod physiology;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod player;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod real_screen;
mod rendering;
mod replies;
mod requests;
mod runs;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod screens;
mod shortcuts;
mod spaces;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod spotread;
mod statements;
mod stored_files;
mod support;
mod tables;
mod threshold;
mod time_courses;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod wayland;
mod whole_stimuli;
#[cfg(feature = "gui")]
mod window;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod wine;
