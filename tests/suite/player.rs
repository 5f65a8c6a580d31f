//! The full-screen player, judged by the X server's own pixels.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use eframe::egui::{self, ViewportBuilder, ViewportCommand};
use isocone::gui::patch;
use isocone::gui::player::{Film, Player, Tally};
use isocone::profile::{Origin, Profile};
use winit::platform::x11::EventLoopBuilderExtX11;

use crate::patch_window::{assert_not_covered, on_a_private_display, screen_pixels, xdotool};
use crate::whole_stimuli::lab;

const SIZE: [usize; 2] = [257, 101];
const BACKGROUND: [u8; 3] = [7, 99, 201];

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn plays_exact_pixels() {
    on_a_private_display("player::plays_exact_pixels", "1.5", true, |_| {
        let simulated = Profile::load(&lab().path("p.ron")).unwrap();
        let mut other_mode = simulated.clone();
        (other_mode.conditions.origin, other_mode.conditions.mode.resolution) = (Origin::Measured, Some([800, 600]));
        let mut host = Host { profiles: vec![simulated, other_mode], ..Host::default() };
        let mut options = patch::native_options(ViewportBuilder::default().with_inner_size([200.0, 100.0]));
        options.event_loop_builder = Some(Box::new(|builder| _ = builder.with_any_thread(true)));
        eframe::run_native("main", options, Box::new(|_| Ok(Box::new(&mut host)))).unwrap();
        host.user.unwrap().join().unwrap();
        let [refused, played] = &host.tallies[..] else { panic!("{:?}", host.tallies) };
        assert!(refused.failure.as_ref().unwrap().contains("video mode has changed"));
        assert!(played.failure.is_none() && played.shown > 8 && played.dropped >= 4, "{played:?}");
        assert_eq!(played.shown, host.latest.load(Ordering::SeqCst) + 1);
    });
}

fn code(frame: usize, x: usize, y: usize) -> [u8; 3] {
    [frame, x * 7 + y, 255 * ((x + y) % 2)].map(|code| code as u8)
}

/// The frame that is on the screen, if its top `rows` are exact.
fn frame_shown(rows: usize) -> Option<usize> {
    let (pixels, [left, top]) = (screen_pixels(), [383, 333]);
    let frame = pixels[top * 1024 + left][0].into();
    let expected = |at: usize| match ((at % 1024).wrapping_sub(left), (at / 1024).wrapping_sub(top)) {
        (x, y) if x < SIZE[0] && y < SIZE[1] => code(frame, x, y),
        _ => BACKGROUND,
    };
    (0..rows * 1024).all(|at| pixels[at] == expected(at)).then_some(frame)
}

fn watch_and_press_keys() {
    /// Escape is pressed however the watching ends, so that a failure does not hang.
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            xdotool("key Escape");
            assert_not_covered();
        }
    }
    let _leave = Leave;
    let soon = |has_happened: &dyn Fn() -> bool| {
        (0..300).any(|_| {
            thread::sleep(Duration::from_millis(50));
            has_happened()
        })
    };
    // The caption is below these rows.
    assert!(soon(&|| frame_shown(500).is_some()));
    thread::sleep(Duration::from_millis(500));
    assert_eq!(frame_shown(500), Some(0));
    xdotool("key space");
    assert!(soon(&|| frame_shown(768).is_some_and(|frame| frame > 8)));
}

#[derive(Default)]
struct Host {
    /// Played from the last to the first.
    profiles: Vec<Profile>,
    player: Option<Player>,
    user: Option<JoinHandle<()>>,
    latest: Arc<AtomicUsize>,
    tallies: Vec<Tally>,
}

impl eframe::App for &mut Host {
    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        if let Some(player) = &self.player {
            let Some(tally) = player.poll(ctx) else { return };
            self.tallies.push(tally);
            self.player = None;
        }
        let Some(profile) = self.profiles.pop() else { return ctx.send_viewport_cmd(ViewportCommand::Close) };
        let latest = Arc::clone(&self.latest);
        let frames = Box::new(move |frame: usize, codes: &mut [[u8; 3]]| {
            assert!(frame <= latest.swap(frame, Ordering::SeqCst) + 1, "a frame was skipped");
            // Five refreshes long.
            thread::sleep(Duration::from_millis(if frame == 3 { 250 } else { 0 }));
            codes.iter_mut().enumerate().for_each(|(at, pixel)| *pixel = code(frame, at % SIZE[0], at / SIZE[0]));
            Ok(())
        });
        let film = Film { size: SIZE, background: BACKGROUND.map(u16::from), frames_per_second: Some(20.0), frames };
        self.player = Some(Player::open(ctx, patch::monitors(frame).remove(0), &profile, film).unwrap());
        self.user = profile.is_simulated().then(|| thread::spawn(watch_and_press_keys));
        ctx.request_repaint();
    }

    fn ui(&mut self, _ui: &mut egui::Ui, _frame: &mut eframe::Frame) {}
}
