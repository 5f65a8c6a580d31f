//! The patch window on a real X server, judged by the server's own pixels.

use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use eframe::egui::{self, ViewportBuilder, ViewportCommand};
use isocone::cancel::Cancel;
use isocone::display::{Fill, Levels, Patch, Region};
use isocone::gui::patch::{self, PatchKey, PatchWindow};
use isocone::screen::{Scene, Screen, ScreenError};
use winit::platform::x11::EventLoopBuilderExtX11;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, ImageFormat, WindowClass};

use crate::support::background::Background;
use crate::support::x_server::{SCREEN, XServer};

/// Set in the copy of the test program that has a display to itself.
const INSIDE: &str = "ISOCONE_TEST_INSIDE_X";
const SURROUND: [u8; 3] = [7, 99, 201];
const REGION: Region = Region { centre: [0.27, 0.61], size: 0.333 };

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn exact_without_a_window_manager() {
    on_a_private_display("patch_window::exact_without_a_window_manager", "1.5", false, exercise_both_hosts);
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn exact_under_openbox() {
    on_a_private_display("patch_window::exact_under_openbox", "1.75", true, exercise_both_hosts);
}

/// A process has one event loop and one display, so the test runs itself again with its own.
pub fn on_a_private_display(test: &str, scale: &str, managed: bool, body: fn(bool)) {
    if std::env::var_os(INSIDE).is_some() {
        return body(managed);
    }
    let server = XServer::start();
    let _manager =
        managed.then(|| Background::announcing(server.client("openbox").args(["--startup", "echo managing"])));
    let output = server
        .client(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", test])
        .envs([(INSIDE, "1"), ("WINIT_X11_SCALE_FACTOR", scale)])
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}{}", String::from_utf8_lossy(&output.stderr));
}

fn exercise_both_hosts(managed: bool) {
    // The main window goes first: it alone can ask for an event loop off the main thread, which eframe then keeps.
    let mut options = patch::native_options(ViewportBuilder::default().with_inner_size([200.0, 100.0]));
    options.event_loop_builder = Some(Box::new(|builder| _ = builder.with_any_thread(true)));
    let mut run = None;
    eframe::run_native("main", options, Box::new(|_| Ok(Box::new(MainWindow { run: &mut run, managed })))).unwrap();
    run.unwrap().worker.join().unwrap();

    let error = patch::run_alone(Some(1), Default::default(), drop, drop).unwrap_err().to_string();
    assert!(error.contains("no monitor 1") && error.ends_with("1024×768"), "{error}");
    let (on_key, keys) = mpsc::channel();
    let work = move |mut screen: Box<dyn Screen>| exercise(&mut *screen, &keys, managed);
    patch::run_alone(None, Default::default(), move |key| on_key.send(key).unwrap(), work).unwrap();
    assert_not_covered();
}

struct Run {
    window: PatchWindow,
    hide: Receiver<()>,
    worker: JoinHandle<()>,
}

struct MainWindow<'a> {
    run: &'a mut Option<Run>,
    managed: bool,
}

impl eframe::App for MainWindow<'_> {
    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        let managed = self.managed;
        let run = self.run.get_or_insert_with(|| {
            let ((on_key, keys), (ask_to_hide, hide)) = (mpsc::channel(), mpsc::channel());
            let monitor = patch::monitors(frame).remove(0);
            let (window, mut screen) =
                PatchWindow::open(ctx, monitor, Default::default(), move |key| on_key.send(key).unwrap());
            let worker = thread::spawn(move || {
                exercise(&mut *screen, &keys, managed);
                ask_to_hide.send(()).unwrap();
                assert_not_covered();
                assert!(matches!(screen.confirm(), Err(ScreenError::Disturbed)));
                if managed {
                    xdotool("search --name ^main$ windowminimize --sync");
                }
                show_and_compare(&mut *screen, [1, 2, 3], Fill::Dots);
            });
            Run { window, hide, worker }
        });
        if run.hide.try_recv().is_ok() {
            run.window.set_hidden(true);
        }
        run.window.keep_open(ctx);
        if run.worker.is_finished() {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn ui(&mut self, _ui: &mut egui::Ui, _frame: &mut eframe::Frame) {}
}

fn exercise(screen: &mut dyn Screen, keys: &Receiver<PatchKey>, managed: bool) {
    assert_eq!((screen.mode().resolution, screen.mode().refresh_hz), (Some(SCREEN), None));
    thread::sleep(Duration::from_millis(500));
    assert_not_covered();
    for fill in [Fill::Uniform, Fill::Rows, Fill::Columns, Fill::Checkerboard, Fill::Dots] {
        show_and_compare(screen, [255, 128, 1], fill);
    }
    for code in 0..=255_u8 {
        show_and_compare(screen, [code, 255 - code, code.wrapping_mul(7)], Fill::Uniform);
    }

    xdotool("key Return a space Escape");
    let pressed = [(); 3].map(|()| keys.recv_timeout(Duration::from_secs(10)).unwrap());
    assert_eq!(pressed, [PatchKey::Confirm, PatchKey::Confirm, PatchKey::Escape]);

    // Minimising is a window manager's job, and so is refusing to resize a full-screen window.
    let disturbances: &[&str] = if managed {
        &["windowminimize", "windowminimize; windowactivate", "set_desktop 1; set_desktop 0"]
    } else {
        &["windowsize 900 700", "windowmove 5 0"]
    };
    for disturbance in disturbances {
        for action in disturbance.split("; ") {
            xdotool(&format!("search --name isocone.patch {action}"));
            thread::sleep(Duration::from_secs(1));
        }
        assert!(matches!(screen.confirm(), Err(ScreenError::Disturbed)), "{disturbance}");
        show_and_compare(screen, [40, 50, 60], Fill::Checkerboard);
    }
    flash_a_notification();
    assert!(matches!(screen.confirm(), Err(ScreenError::Disturbed)));
    show_and_compare(screen, [60, 50, 40], Fill::Rows);
}

/// Covers a corner of the screen for an instant, past any window manager.
fn flash_a_notification() {
    let (connection, number) = x11rb::connect(None).unwrap();
    let (id, root) = (connection.generate_id().unwrap(), connection.setup().roots[number].root);
    let settings = CreateWindowAux::new().override_redirect(1).background_pixel(0);
    connection.create_window(0, id, root, 0, 0, 50, 50, 0, WindowClass::INPUT_OUTPUT, 0, &settings).unwrap();
    connection.map_window(id).unwrap();
    connection.destroy_window(id).unwrap().check().unwrap();
}

pub fn xdotool(arguments: &str) {
    assert!(Command::new("xdotool").args(arguments.split(' ')).status().unwrap().success(), "xdotool {arguments}");
}

/// Reads the whole screen back as soon as `show` returns.
fn show_and_compare(screen: &mut dyn Screen, codes: [u8; 3], fill: Fill) {
    let [levels, surround] = [codes, SURROUND].map(|codes| Levels(codes.map(f64::from)));
    screen.show(&Scene::Patch(Patch { levels, surround, region: REGION, fill }), &Cancel::default()).unwrap();
    let (left, top, side) = (148, 340, 256);
    for (index, pixel) in (0..).zip(screen_pixels()) {
        let (x, y): (u32, u32) = (index % SCREEN[0], index / SCREEN[0]);
        let expected = match (x.wrapping_sub(left), y.wrapping_sub(top)) {
            (across, down) if across >= side || down >= side => SURROUND,
            (across, down) if fill.is_lit(across, down) => codes,
            _ => [0; 3],
        };
        assert_eq!(pixel, expected, "{fill:?} at {x},{y}");
    }
    screen.confirm().unwrap();
}

/// Waits for the patch window to be gone from the screen, and fails if it stays.
pub fn assert_not_covered() {
    let gone = (0..100).any(|_| {
        thread::sleep(Duration::from_millis(50));
        let visible = Command::new("xdotool").args(["search", "--onlyvisible", "--name", "isocone.patch"]).output();
        visible.unwrap().stdout.is_empty()
    });
    assert!(gone, "the patch window is on the screen");
}

pub fn screen_pixels() -> Vec<[u8; 3]> {
    let (connection, number) = x11rb::connect(None).unwrap();
    let screen = &connection.setup().roots[number];
    let (width, height) = (screen.width_in_pixels, screen.height_in_pixels);
    let image = connection.get_image(ImageFormat::Z_PIXMAP, screen.root, 0, 0, width, height, u32::MAX).unwrap();
    let bytes = image.reply().unwrap().data;
    assert_eq!(bytes.len() as u32, 4 * SCREEN[0] * SCREEN[1]);
    bytes.chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
}
