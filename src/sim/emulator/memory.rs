//! An emulator wired straight to a driver.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::time::{Duration, Instant};

use super::Emulator;
use crate::cancel::POLL;
use crate::instrument::Transport;

/// A [`Transport`] to an emulator, on a clock of its own: pauses and time-outs take no real time.
pub struct InMemory {
    emulator: Box<dyn Emulator>,
    replies: VecDeque<u8>,
    clock: Instant,
}

impl InMemory {
    pub fn new(emulator: Box<dyn Emulator>) -> Self {
        Self { emulator, replies: VecDeque::new(), clock: Instant::now() }
    }
}

impl Transport for InMemory {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.clock += POLL;
        self.replies.read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.replies.extend(bytes.iter().flat_map(|&byte| self.emulator.receive(byte)));
        Ok(bytes.len())
    }

    fn now(&self) -> Instant {
        self.clock
    }

    fn sleep(&mut self, duration: Duration) {
        self.clock += duration;
    }
}
