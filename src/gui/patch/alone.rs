//! The patch window as a program's only window, for the command line.

use std::sync::Arc;
use std::thread;

use eframe::egui::{self, ViewportCommand, ViewportId};

use super::monitor::{choose, monitors};
use super::stage::{Stage, StageScreen};
use super::{PatchKey, bare_window, native_options};
use crate::instrument::manual::Keypad;
use crate::screen::{Screen, ScreenError};

/// Runs `work` on another thread with a screen on the chosen monitor, and closes the window when it returns.
///
/// Call it on the main thread. The window appears when `work` first shows something.
pub fn run_alone<T: Send + 'static>(
    monitor: Option<usize>,
    keypad: Keypad,
    on_key: impl Fn(PatchKey) + Send + Sync + 'static,
    work: impl FnOnce(Box<dyn Screen>) -> T + Send + 'static,
) -> Result<T, ScreenError> {
    let mut launched = None;
    let launch = Box::new(|ctx: &egui::Context, frame: &eframe::Frame| {
        let outcome = choose(&monitors(frame), monitor).map(|monitor| {
            let stage = Stage::new(ctx, ViewportId::ROOT, monitor, keypad, on_key);
            let closer = CloseOnDrop(Arc::clone(&stage));
            (stage, thread::spawn(move || closer.after(work)))
        });
        launched.insert(outcome).as_ref().ok().map(|(stage, _)| Arc::clone(stage))
    });
    // eframe insists on showing the window after its first frame, so it starts as a speck.
    let options = native_options(bare_window().with_inner_size([1.0, 1.0]).with_active(false));
    let app = Alone { launch: Some(launch), stage: None };
    let ended = eframe::run_native("isocone", options, Box::new(|_| Ok(Box::new(app))));

    let (stage, worker) = launched.unwrap_or_else(|| Err(unavailable(ended.err())))?;
    stage.close();
    Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

fn unavailable(error: Option<eframe::Error>) -> ScreenError {
    ScreenError::Unavailable(match error {
        // winit's own message begins with a path in its source.
        Some(eframe::Error::WinitEventLoop(_)) => {
            "there is no display to connect to; run this on the desktop of the monitor to measure, or set DISPLAY"
                .into()
        }
        Some(other) => other.to_string(),
        None => "it closed at once".into(),
    })
}

/// Closes the window however the work ends, a panic included.
struct CloseOnDrop(Arc<Stage>);

impl CloseOnDrop {
    fn after<T>(self, work: impl FnOnce(Box<dyn Screen>) -> T) -> T {
        work(Box::new(StageScreen(Arc::clone(&self.0))))
    }
}

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Starts the work, once there is a window through which to list the monitors.
type Launch<'a> = Box<dyn FnOnce(&egui::Context, &eframe::Frame) -> Option<Arc<Stage>> + 'a>;

struct Alone<'a> {
    launch: Option<Launch<'a>>,
    stage: Option<Arc<Stage>>,
}

impl eframe::App for Alone<'_> {
    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        if let Some(launch) = self.launch.take() {
            self.stage = launch(ctx, frame);
            ctx.send_viewport_cmd(ViewportCommand::Visible(false));
        }
        match &self.stage {
            Some(stage) if !stage.is_closed() => {
                if ctx.input(|input| input.viewport().close_requested()) {
                    // The work decides when to stop. It hears of the request as Escape.
                    ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                }
                stage.watch();
            }
            _ => ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        if let Some(stage) = self.stage.as_ref().filter(|stage| stage.is_wanted()) {
            stage.draw(ui.ctx());
        }
    }
}
