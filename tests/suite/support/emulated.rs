//! Emulated meters, served from the test's own process.

use std::thread::{self, JoinHandle};

use isocone::cancel::Cancel;
use isocone::sim::emulator::{Emulator, Pty};

/// An emulator on a pseudo-terminal. Dropping it pulls the cable.
pub struct Served {
    pub port: String,
    stop: Cancel,
    server: Option<JoinHandle<()>>,
}

impl Served {
    pub fn start(mut emulator: Box<dyn Emulator>) -> Self {
        let mut pty = Pty::open().unwrap();
        let (port, stop) = (pty.path(), Cancel::default());
        let stopped = stop.clone();
        Self { port, stop, server: Some(thread::spawn(move || pty.serve(&mut *emulator, &stopped).unwrap())) }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.stop.request();
        let _ = self.server.take().map(JoinHandle::join);
    }
}
