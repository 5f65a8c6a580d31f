//! The emulators, against our drivers and against PsychoPy's, mostly over real pseudo-terminals.

use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use isocone::cancel::Cancel;
use isocone::colour::Spectrum;
use isocone::display::Light;
use isocone::instrument::{DRIVERS, Driver, MeterError};
use isocone::sim::Crt;
use isocone::sim::emulator::{self, Emulator, InMemory, Pty};
use serde_json::Value;

use crate::drivers::driver;
use crate::support::background::Background;
use crate::support::emulated::Served;

/// Equal energy at 1 mW/(sr·m²·nm).
const FLAT_LUMINANCE: f64 = 72.98;

/// An emulator that sees the flat spectrum times each of `factors` in turn.
fn aimed_at_flat(name: &str, factors: &'static [f64]) -> Box<dyn Emulator> {
    let mut factors = factors.iter().cycle();
    let light = move || Spectrum::per_nm(380.0, 5.0, vec![0.001 * factors.next().unwrap(); 81]).unwrap();
    emulator::switch_on(name, Box::new(light)).unwrap()
}

fn assert_close(value: f64, expected: f64) {
    assert!((value / expected - 1.0).abs() < 2e-3, "{value}, not {expected}");
}

fn for_each_driver(test: impl Fn(&Driver) + Sync) {
    thread::scope(|scope| DRIVERS.iter().for_each(|driver| drop(scope.spawn(|| test(driver)))));
}

struct Mute;

impl Emulator for Mute {
    fn receive(&mut self, _byte: u8) -> Vec<u8> {
        Vec::new()
    }
}

#[test]
fn every_driver_measures_over_a_pty_until_the_cable_is_pulled() {
    for_each_driver(|driver| {
        let (served, cancel) = (Served::start(aimed_at_flat(driver.name, &[1.0, 0.0, 0.5])), Cancel::default());
        let mut meter = driver.connect(&served.port, &cancel).unwrap();
        assert!(driver.title.ends_with(&meter.identity().model));
        assert_eq!(meter.synchronise(None, &cancel).unwrap(), Some(emulator::REFRESH_HZ));
        assert_close(meter.measure(&cancel).unwrap().luminance().unwrap(), FLAT_LUMINANCE);
        assert_eq!(meter.measure(&cancel).unwrap(), Light::BelowRange);
        assert_close(meter.measure(&cancel).unwrap().spectrum().unwrap().at(600.0), 0.0005);

        let second = driver.connect(&served.port, &cancel).err().unwrap();
        assert!(second.to_string().contains("another program is using it"), "{second}");
        drop(served);
        let error = meter.measure(&cancel).unwrap_err();
        assert!(!error.is_transient() && error.to_string().contains("connection was lost"), "{error}");
    });
}

#[test]
fn a_meter_left_in_remote_mode_with_half_a_command_is_taken_over() {
    let mut left = aimed_at_flat("pr670", &[1.0]);
    b"PHOTOSE1".iter().for_each(|&byte| drop(left.receive(byte)));
    let cancel = Cancel::default();
    let mut meter = driver("pr670").connect_over(Box::new(InMemory::new(left)), "memory", &cancel).unwrap();
    assert_close(meter.measure(&cancel).unwrap().luminance().unwrap(), FLAT_LUMINANCE);
}

#[test]
fn a_silent_meter_times_out_naming_the_port_the_model_and_the_command() {
    for (driver, command) in [(driver("pr650"), "B0"), (driver("pr670"), "PHOTO")] {
        let error = driver.connect_over(Box::new(InMemory::new(Box::new(Mute))), "COM7", &Cancel::default());
        let message = error.err().unwrap().to_string();
        assert!(message.starts_with(&format!("{} on COM7, command {command}: timed out", driver.title)), "{message}");
    }
}

#[test]
fn a_port_that_takes_no_data_times_out() {
    let pty = Pty::open().unwrap();
    let terminal = std::fs::File::open(pty.path()).unwrap();
    rustix::termios::tcflow(&terminal, rustix::termios::Action::OOff).unwrap();
    let message = driver("pr670").connect(&pty.path(), &Cancel::default()).err().unwrap().to_string();
    assert!(message.contains("command Q: timed out because the port takes no data"), "{message}");
}

#[test]
fn a_wrong_port_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let missing = file.path().with_extension("missing");
    for (path, reason) in [(file.path(), "does not work as a serial port"), (&missing, "no such port")] {
        let port = path.to_str().unwrap();
        let message = driver("pr650").connect(port, &Cancel::default()).err().unwrap().to_string();
        assert!(message.contains(port) && message.contains("PR-650") && message.contains(reason), "{message}");
    }
}

#[test]
fn cancel_ends_an_exposure_and_the_port_opens_again() {
    for_each_driver(|driver| {
        let cancel = Cancel::default();
        let (finish, finished) = mpsc::channel::<()>();
        let mut first = Some(cancel.clone());
        // The first exposure ends only after `measure` has returned, so it cannot be what ends it.
        let light = move || {
            let factor = first.take().map_or(1.0, |cancel| {
                cancel.request();
                assert_eq!(finished.recv_timeout(Duration::from_secs(20)), Ok(()));
                0.5
            });
            Spectrum::per_nm(380.0, 5.0, vec![0.001 * factor; 81]).unwrap()
        };
        let served = Served::start(emulator::switch_on(driver.name, Box::new(light)).unwrap());
        let mut meter = driver.connect(&served.port, &cancel).unwrap();
        assert!(matches!(meter.measure(&cancel), Err(MeterError::Cancelled(_))));
        drop(meter);
        finish.send(()).unwrap();
        cancel.clear();
        let mut meter = driver.connect(&served.port, &cancel).unwrap();
        assert_close(meter.measure(&cancel).unwrap().luminance().unwrap(), FLAT_LUMINANCE);
    });
}

#[test]
fn the_emulate_command_serves_the_simulated_crt() {
    let arguments = ["emulate", "pr650", "--levels", "0,200,50", "--json"];
    let (_server, line) = Background::announcing(Command::new(env!("CARGO_BIN_EXE_isocone")).args(arguments));
    let announced: Value = serde_json::from_str(&line).unwrap();
    let cancel = Cancel::default();
    let light =
        driver("pr650").connect(announced["port"].as_str().unwrap(), &cancel).unwrap().measure(&cancel).unwrap();
    assert_close(light.luminance().unwrap(), Crt::default().light_of_pixels(&[[0, 200, 50]]).luminance());
}

#[test]
#[ignore = "needs Python with psychopy-photoresearch, pyserial and numpy"]
fn psychopy_reads_the_emulators() {
    // PsychoPy selects cd/m² on the PR-650 alone, and loses the first row of the others' spectra.
    let foot_lamberts = FLAT_LUMINANCE / 3.426;
    for (name, luminance, rows) in
        [("pr650", FLAT_LUMINANCE, 101), ("pr655", foot_lamberts, 100), ("pr670", foot_lamberts, 200)]
    {
        let served = Served::start(aimed_at_flat(name, &[1.0]));
        let output = Command::new(std::env::var("ISOCONE_PYTHON").unwrap_or_else(|_| "python3".into()))
            .args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/psychopy_photo_research.py"), name, &served.port])
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let read: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_close(read["luminance"].as_f64().unwrap(), luminance);
        assert_eq!(read["power"], Value::from(vec![0.001; rows]));
        assert_eq!(read["nm"][rows - 1], 780.0);
        if name != "pr650" {
            // The equal-energy white: a third each, and 5455 K.
            assert_close(read["xy"][0].as_f64().unwrap(), 1.0 / 3.0);
            assert!((read["kelvins"].as_f64().unwrap() - 5455.0).abs() < 20.0, "{}", read["kelvins"]);
        }
    }
}
