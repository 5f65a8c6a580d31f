//! Drivers and emulators by name, and a light of known luminance.

use isocone::cancel::Cancel;
use isocone::colour::Spectrum;
use isocone::instrument::{DRIVERS, Driver, Meter, MeterError};
use isocone::sim::emulator::{self, Emulator, InMemory};

/// Of equal energy at 1 mW/(sr·m²·nm), as V(λ) integrates to 106.86 nm.
pub const FLAT_LUMINANCE: f64 = 72.98;

pub fn driver(name: &str) -> &'static Driver {
    DRIVERS.iter().find(|driver| driver.name == name).unwrap()
}

/// An emulator that sees the flat spectrum times each of `factors` in turn.
pub fn aimed_at_flat(name: &str, factors: &'static [f64]) -> Box<dyn Emulator> {
    let mut factors = factors.iter().cycle();
    let light = move || Spectrum::per_nm(380.0, 5.0, vec![0.001 * factors.next().unwrap(); 81]).unwrap();
    emulator::switch_on(name, Box::new(light)).unwrap()
}

/// Connects to an emulator whose replies pass through `edit`, with all that was sent since the last reply.
pub fn connect_edited(
    name: &str,
    emulator: Box<dyn Emulator>,
    edit: impl FnMut(&[u8], Vec<u8>) -> Vec<u8> + Send + 'static,
) -> Result<Box<dyn Meter>, MeterError> {
    struct Edited<F>(Box<dyn Emulator>, Vec<u8>, F);

    impl<F: FnMut(&[u8], Vec<u8>) -> Vec<u8> + Send> Emulator for Edited<F> {
        fn receive(&mut self, byte: u8) -> Vec<u8> {
            self.1.push(byte);
            let reply = self.0.receive(byte);
            if reply.is_empty() { reply } else { self.2(std::mem::take(&mut self.1).trim_ascii(), reply) }
        }
    }

    let transport = InMemory::new(Box::new(Edited(emulator, Vec::new(), edit)));
    driver(name).connect_over(Box::new(transport), "COM7", &Cancel::default())
}

#[track_caller]
pub fn assert_close(value: f64, expected: f64) {
    assert!((value / expected - 1.0).abs() < 2e-3, "{value}, not {expected}");
}
