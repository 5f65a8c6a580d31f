//! The handshake between the thread that measures and the window that draws.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use eframe::egui::{self, CursorIcon, Event, Key, Pos2, Vec2, ViewportCommand, ViewportId, WindowLevel};

use super::paint::Picture;
use super::typing::Typing;
#[cfg(target_os = "linux")]
use super::x11::Lookout;
use super::{Monitor, PatchKey};
use crate::cancel::{Cancel, POLL};
use crate::instrument::manual::Keypad;
use crate::screen::{Mode, Scene, Screen, ScreenError};

/// How long the window may take to answer.
const TIMEOUT: Duration = Duration::from_secs(10);
/// How often the window's place and visibility are looked at.
const WATCH: Duration = Duration::from_millis(200);
/// How long a window must have covered the monitor before it is trusted: desktops fade windows in.
const ARRIVAL: Duration = Duration::from_millis(500);
/// Asks for one frame at once, where a delay of zero would ask for two.
const AT_ONCE: Duration = Duration::from_nanos(1);

/// Draws over the scene, in every frame.
pub type Overlay = Box<dyn FnMut(&egui::Context) + Send>;

/// How far the latest scene has got.
#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    /// There is none, it was given up on, or it has not stayed on the screen.
    #[default]
    Lost,
    Wanted,
    /// Drawn in this frame. It is on the screen once another begins, after the buffer swap.
    Drawn(u64),
    Shown,
}

#[derive(Default)]
struct State {
    picture: Option<Picture>,
    overlay: Option<Overlay>,
    progress: Progress,
    frames: u64,
    covering_since: Option<Instant>,
    last_placed: Option<Instant>,
    typing: Typing,
    hidden: bool,
    closed: bool,
    #[cfg(target_os = "linux")]
    lookout: Option<Lookout>,
}

impl State {
    fn is_pending(&self) -> bool {
        matches!(self.progress, Progress::Wanted | Progress::Drawn(_))
    }

    #[cfg(target_os = "linux")]
    fn x_server_agrees(&mut self, ctx: &egui::Context) -> bool {
        let on_x11 = ctx.input(|input| input.viewport().inner_rect.is_some());
        if on_x11 && self.lookout.is_none() {
            self.lookout = Lookout::find();
        }
        let verdict = self.lookout.as_mut().map_or(Ok(true), Lookout::stayed_in_sight);
        verdict.inspect_err(|_| self.lookout = None).unwrap_or(false)
    }

    fn uncover(&mut self) {
        self.covering_since = None;
        self.progress = if self.is_pending() { Progress::Wanted } else { Progress::Lost };
    }

    fn cover(&mut self, frame: u64) {
        let arrived = self.covering_since.get_or_insert_with(Instant::now).elapsed() >= ARRIVAL;
        self.progress = match self.progress {
            Progress::Wanted if arrived => Progress::Drawn(frame),
            Progress::Drawn(drawn) if drawn != frame => Progress::Shown,
            unchanged => unchanged,
        };
    }
}

/// What the two threads share.
pub struct Stage {
    pub viewport: ViewportId,
    pub monitor: Monitor,
    ctx: egui::Context,
    on_key: Box<dyn Fn(PatchKey) + Send + Sync>,
    keypad: Keypad,
    state: Mutex<State>,
    changed: Condvar,
}

impl Stage {
    pub fn new(
        ctx: &egui::Context,
        viewport: ViewportId,
        monitor: Monitor,
        keypad: Keypad,
        on_key: impl Fn(PatchKey) + Send + Sync + 'static,
    ) -> Arc<Self> {
        let (state, changed) = Default::default();
        Arc::new(Self { viewport, monitor, ctx: ctx.clone(), on_key: Box::new(on_key), keypad, state, changed })
    }

    /// Whether there should be a window now.
    pub fn is_wanted(&self) -> bool {
        let state = self.state();
        state.picture.is_some() && !state.hidden && !state.closed
    }

    pub fn is_closed(&self) -> bool {
        self.state().closed
    }

    pub fn set_hidden(&self, hidden: bool) {
        let mut state = self.state();
        if state.hidden != hidden {
            state.hidden = hidden;
            state.uncover();
            // A window that comes back has to be put in its place again.
            state.progress = if hidden { Progress::Lost } else { Progress::Wanted };
            self.ctx.request_repaint_of(ViewportId::ROOT);
        }
    }

    pub fn set_overlay(&self, overlay: Overlay) {
        self.state().overlay = Some(overlay);
    }

    pub fn close(&self) {
        self.state().closed = true;
        self.ctx.request_repaint_of(ViewportId::ROOT);
    }

    /// One frame of the patch window.
    pub fn draw(&self, ctx: &egui::Context) {
        ctx.input(pressed_keys).into_iter().for_each(&self.on_key);
        ctx.set_cursor_icon(CursorIcon::None);
        let mut state = self.state();
        let follow = |input: &egui::InputState| state.typing.follow(&input.events, &self.keypad);
        let prompt = if self.keypad.is_waiting() { Some(ctx.input(follow)) } else { None };
        if let Some(picture) = &state.picture {
            picture.paint(ctx, self.monitor.size, prompt.as_deref());
        }
        let covered = self.is_covered_by(ctx);
        #[cfg(target_os = "linux")]
        let covered = covered && state.x_server_agrees(ctx);
        if covered {
            state.cover(ctx.cumulative_frame_nr());
        } else {
            state.uncover();
        }
        if let (Progress::Shown, Some(overlay)) = (state.progress, &mut state.overlay) {
            overlay(ctx);
        }
        state.frames += 1;
        ctx.request_repaint_after(if matches!(state.progress, Progress::Drawn(_)) { AT_ONCE } else { WATCH });
        self.changed.notify_all();
    }

    /// The work that must go on while the patch window gets no frames: noticing that it is out of
    /// sight, and putting it in place. It runs in the root viewport's logic.
    pub fn watch(&self) {
        // Every frame of the main window may cost a movie one of its own.
        let is_playing = {
            let state = self.state();
            state.overlay.is_some() && state.progress == Progress::Shown
        };
        if !is_playing {
            self.ctx.request_repaint_after(WATCH);
        }
        let Some(window) = self.ctx.input(|input| input.raw.viewports.get(&self.viewport).cloned()) else { return };
        let mut state = self.state();
        if window.visible() == Some(false) {
            state.uncover();
        }
        let misplaced = state.is_pending() && state.covering_since.is_none();
        if misplaced && state.last_placed.is_none_or(|placed| placed.elapsed() >= WATCH) {
            state.last_placed = Some(Instant::now());
            self.place(window.native_pixels_per_point.unwrap_or(1.0) * self.ctx.zoom_factor());
        }
    }

    fn place(&self, pixels_per_point: f32) {
        let (position, size) = self.bounds();
        for command in [
            ViewportCommand::Visible(true),
            ViewportCommand::Minimized(false),
            ViewportCommand::SetMonitor(self.monitor.index),
            ViewportCommand::WindowLevel(WindowLevel::AlwaysOnTop),
            // Without a window manager, nobody acts on the request for full screen.
            ViewportCommand::OuterPosition(position / pixels_per_point),
            ViewportCommand::InnerSize(size / pixels_per_point),
            ViewportCommand::Focus,
        ] {
            self.ctx.send_viewport_cmd_to(self.viewport, command);
        }
    }

    /// The monitor's corner and size, in pixels.
    fn bounds(&self) -> (Pos2, Vec2) {
        (self.monitor.position.map(|pixels| pixels as f32).into(), self.monitor.size.map(|pixels| pixels as f32).into())
    }

    fn is_covered_by(&self, ctx: &egui::Context) -> bool {
        let (position, size) = self.bounds();
        let scale = ctx.pixels_per_point();
        let (visible, place) = ctx.input(|input| (input.viewport().visible(), input.viewport().inner_rect));
        visible != Some(false)
            && (ctx.viewport_rect().size() * scale).round() == size
            // Wayland does not tell a window where it is.
            && place.is_none_or(|place| (place.min * scale).round() == position)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks for a frame, and waits until `verdict` has one to give.
    fn wait_for(
        &self,
        cancel: &Cancel,
        verdict: impl Fn(&State) -> Option<Result<(), ScreenError>>,
    ) -> Result<(), ScreenError> {
        let start = Instant::now();
        let mut state = self.state();
        loop {
            cancel.check()?;
            if state.closed {
                return Err(ScreenError::Closed);
            }
            if let Some(result) = verdict(&state) {
                return result;
            }
            if start.elapsed() >= TIMEOUT {
                return Err(ScreenError::NotShown { monitor: self.monitor.to_string() });
            }
            match state.covering_since {
                Some(since) if since.elapsed() >= ARRIVAL => self.ctx.request_repaint_after_for(AT_ONCE, self.viewport),
                _ => self.ctx.request_repaint_after_for(WATCH / 2, ViewportId::ROOT),
            }
            state = self.changed.wait_timeout(state, POLL).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

fn pressed_keys(input: &egui::InputState) -> Vec<PatchKey> {
    let keys = input.events.iter().filter_map(|event| match event {
        Event::Key { key: Key::Enter | Key::Space, pressed: true, repeat: false, .. } => Some(PatchKey::Confirm),
        Event::Key { key: Key::Escape, pressed: true, repeat: false, .. } => Some(PatchKey::Escape),
        _ => None,
    });
    keys.chain(input.viewport().close_requested().then_some(PatchKey::Escape)).collect()
}

/// The measuring thread's end of a stage.
pub struct StageScreen(pub Arc<Stage>);

impl Screen for StageScreen {
    fn mode(&self) -> Mode {
        self.0.monitor.mode()
    }

    fn show(&mut self, scene: &Scene, cancel: &Cancel) -> Result<(), ScreenError> {
        cancel.check()?;
        let stage = &self.0;
        {
            let mut state = stage.state();
            state.picture = Some(Picture::new(&stage.ctx, scene));
            state.progress = Progress::Wanted;
            state.hidden = false;
        }
        stage
            .wait_for(cancel, |state| match state.progress {
                Progress::Shown => Some(Ok(())),
                Progress::Lost => Some(Err(ScreenError::Disturbed)),
                Progress::Wanted | Progress::Drawn(_) => None,
            })
            .inspect_err(|_| stage.state().progress = Progress::Lost)
    }

    fn confirm(&mut self) -> Result<(), ScreenError> {
        let frames = self.0.state().frames;
        self.0.wait_for(&Cancel::default(), |state| match state.progress {
            Progress::Shown => (state.frames > frames).then_some(Ok(())),
            _ => Some(Err(ScreenError::Disturbed)),
        })
    }
}
