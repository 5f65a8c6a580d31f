//! Systems whose lookup table isocone cannot read.

use std::error::Error;

use super::Ramp;

pub fn desktop() -> String {
    String::new()
}

/// There is never one.
pub enum Output {}

impl Output {
    pub fn open(_monitor: &str) -> Result<Self, Box<dyn Error>> {
        Err(format!("isocone cannot read it on {}", std::env::consts::OS).into())
    }

    pub fn read(&self) -> Result<Ramp, Box<dyn Error>> {
        match *self {}
    }

    pub fn write(&self, _: &Ramp) -> Result<(), Box<dyn Error>> {
        match *self {}
    }

    pub fn keep_awake(&self) {}

    pub fn chime(&self) {}
}
