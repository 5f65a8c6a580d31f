//! Work with the meter, off the window's thread, with its patch window and its controls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use eframe::egui::{self, ProgressBar, Ui};

use super::station::Station;
use super::widgets;
use crate::display::Reading;
use crate::engine::{self, Instrument, Lent, Task};
use crate::instrument::manual::{INSTRUCTION, Keypad};
use crate::profile::Incident;
use crate::screen::window::{PatchKey, PatchWindow};
use crate::session::{Control, Event};
use crate::view::number::{span, steadying};

/// What a run has reported so far.
#[derive(Default)]
pub struct Log {
    pub readings: Vec<Reading>,
    pub incidents: Vec<Incident>,
    status: String,
    /// Why the plan last changed, as a sentence.
    change_of_plan: String,
    fraction: f32,
    is_warming: bool,
}

impl Log {
    fn apply(&mut self, event: Event) {
        self.is_warming =
            matches!(event, Event::Steadying { .. }) || (self.is_warming && matches!(event, Event::Reading { .. }));
        match event {
            Event::Connected(meter) => self.status = format!("Connected to the {meter}."),
            Event::Held(hold) => self.status = hold.instruction().into(),
            Event::Asked(wish) => self.status = wish,
            Event::TestingDepth(depth) => self.status = format!("Testing steps of {} bits.", depth.bits()),
            Event::Countdown(seconds) => self.status = format!("Measuring starts in {seconds} s."),
            Event::WarmingUp { seconds_left } => {
                self.status = format!("Warming up, {} left.", span(Duration::from_secs_f64(seconds_left)));
            }
            Event::Steadying { change } => self.status = steadying(change),
            Event::Reading { reading, .. } => self.readings.push(*reading),
            Event::Rejected { index, why } => self.readings[index].rejected = Some(why),
            Event::Incident(incident) => self.incidents.push(incident),
            Event::Replanned(change) => self.change_of_plan = format!(" {}.", widgets::sentence(&change.to_string())),
            Event::Progress { done, total, left } => {
                let left = left.map(|left| format!(", about {} left", span(left))).unwrap_or_default();
                self.status = format!("{done} of {total} patches{left}.{}", self.change_of_plan);
                self.fraction = done as f32 / total as f32;
            }
        }
    }
}

/// The field in which a manual meter's readings are typed.
struct Entry {
    keypad: Keypad,
    text: String,
    complaint: Option<String>,
}

impl Entry {
    fn new(keypad: Keypad) -> Self {
        Self { keypad, text: String::new(), complaint: None }
    }

    fn ui(&mut self, ui: &mut Ui) {
        // Nothing tells the window when the patch has settled.
        ui.ctx().request_repaint_after(Duration::from_millis(100));
        ui.weak(INSTRUCTION);
        let is_waiting = self.keypad.is_waiting();
        let field = widgets::field(ui, "Reading", "Enter takes it and shows the next patch", |ui| {
            ui.add_enabled(is_waiting, egui::TextEdit::singleline(&mut self.text))
        });
        if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            self.complaint = self.keypad.enter(&std::mem::take(&mut self.text)).err();
        } else if is_waiting && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        self.complaint.iter().for_each(|complaint| widgets::error(ui, complaint));
    }
}

/// A measurement under way. Dropping it stops the work and waits for it to tidy up.
pub struct Measuring<T> {
    pub control: Control,
    pub log: Log,
    events: Receiver<Event>,
    outcome: Receiver<engine::Result<T>>,
    worker: Option<JoinHandle<()>>,
    patch: Option<PatchWindow>,
    wants_controls: Arc<AtomicBool>,
    entry: Option<Entry>,
}

impl<T: Send + 'static> Measuring<T> {
    pub fn start(ctx: &egui::Context, station: &Station, task: Task<T>) -> engine::Result<Self> {
        if station.is_busy {
            return Err("the meter is in use in another tab".into());
        }
        let (control, wants_controls) = (Control::default(), Arc::new(AtomicBool::new(false)));
        let (equipment, keypad) = (task.equipment.clone(), Keypad::default());
        let opened = equipment.needs_patch_window().then(|| -> engine::Result<_> {
            let on_key = key_handler(ctx.clone(), control.clone(), Arc::clone(&wants_controls));
            let (monitor, signal) = (station.chosen_monitor()?, equipment.signal()?);
            Ok(PatchWindow::open(station.desktop()?, monitor, signal, keypad.clone(), on_key))
        });
        let (patch, screen) = match opened {
            Some(Ok((window, screen))) => (Some(window), Some(Ok(screen))),
            Some(Err(error)) => (None, Some(Err(error))),
            None => (None, None),
        };
        let lent = Lent { keypad: Some(keypad.clone()), screen, ..Lent::default() };
        let ((tell, events), (finish, outcome)) = (channel(), channel());
        let (ctx, steering) = (ctx.clone(), control.clone());
        let worker = std::thread::spawn(move || {
            let result = task.run(lent, &steering, &mut |event| {
                let _ = tell.send(event);
                ctx.request_repaint();
            });
            let _ = finish.send(result);
            ctx.request_repaint();
        });
        let entry = (equipment.instrument == Instrument::Manual).then(|| Entry::new(keypad));
        let log = Log { status: "Connecting…".into(), ..Log::default() };
        Ok(Self { control, log, events, outcome, worker: Some(worker), patch, wants_controls, entry })
    }

    /// Call this every frame, shown or not. It gives the outcome once there is one.
    pub fn poll(&mut self, ctx: &egui::Context) -> Option<engine::Result<T>> {
        let outcome = self.outcome.try_recv().ok();
        self.events.try_iter().for_each(|event| self.log.apply(event));
        if let Some(patch) = &self.patch {
            if self.wants_controls.swap(false, Ordering::SeqCst) {
                patch.hide();
            }
            if outcome.is_some() {
                ctx.send_viewport_cmd(egui::ViewportCommand::RequestUserAttention(
                    egui::UserAttentionType::Informational,
                ));
            }
        }
        outcome
    }

    /// The progress, with Pause or Continue, and Stop.
    pub fn ui(&mut self, ui: &mut Ui) {
        widgets::card(ui, "Measuring", |ui| {
            ui.add(ProgressBar::new(self.log.fraction).desired_height(6.0));
            ui.label(&self.log.status);
            self.entry.iter_mut().for_each(|entry| entry.ui(ui));
            ui.horizontal(|ui| {
                if self.control.is_held() {
                    if widgets::primary(ui, "Continue").clicked() {
                        self.control.proceed();
                    }
                } else if ui.button("Pause").clicked() {
                    self.control.pause();
                }
                if self.log.is_warming && ui.button("Skip the warm-up").clicked() {
                    self.control.proceed();
                }
                if ui.button("Stop").on_hover_text("The readings so far are kept").clicked() {
                    self.control.stop();
                }
            });
        });
    }
}

/// Escape pauses; a second Escape takes the patch away, to reach the controls under it.
fn key_handler(ctx: egui::Context, control: Control, wants_controls: Arc<AtomicBool>) -> impl Fn(PatchKey) + Send {
    move |key| {
        match key {
            PatchKey::Confirm => control.proceed(),
            PatchKey::Escape if control.is_held() => wants_controls.store(true, Ordering::SeqCst),
            PatchKey::Escape => control.pause(),
        }
        ctx.request_repaint_of(egui::ViewportId::ROOT);
    }
}

impl<T> Drop for Measuring<T> {
    fn drop(&mut self) {
        self.control.stop();
        // The worker may be waiting for the patch window, and that for this thread.
        self.patch = None;
        let _ = self.worker.take().map(JoinHandle::join);
    }
}
