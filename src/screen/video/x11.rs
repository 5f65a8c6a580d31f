//! A monitor's lookup table through the X server's RandR extension.

use std::error::Error;

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::randr::{ConnectionExt as _, Crtc};
use x11rb::protocol::screensaver::ConnectionExt as _;
use x11rb::protocol::xproto::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

use super::Ramp;

/// Which desktop this process is on. Monitors' names mean nothing on another.
pub fn desktop() -> String {
    std::env::var("DISPLAY").unwrap_or_default()
}

pub struct Output {
    server: RustConnection,
    crtc: Crtc,
}

impl Output {
    pub fn open(monitor: &str) -> Result<Self, Box<dyn Error>> {
        const WAYLAND: &str = "Wayland keeps it from programs";
        if ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
        {
            return Err(WAYLAND.into());
        }
        let (server, screen) = x11rb::connect(None)?;
        if server.extension_information("XWAYLAND")?.is_some() {
            return Err(WAYLAND.into());
        }
        let root = server.setup().roots[screen].root;
        let resources = server.randr_get_screen_resources_current(root)?.reply()?;
        for output in resources.outputs {
            let output = server.randr_get_output_info(output, resources.config_timestamp)?.reply()?;
            if output.name == monitor.as_bytes() && output.crtc != x11rb::NONE {
                return Ok(Self { server, crtc: output.crtc });
            }
        }
        Err(format!("the X server has no output {monitor}").into())
    }

    pub fn read(&self) -> Result<Ramp, Box<dyn Error>> {
        let gamma = self.server.randr_get_crtc_gamma(self.crtc)?.reply()?;
        Ok(Ramp([gamma.red, gamma.green, gamma.blue]))
    }

    pub fn write(&self, Ramp([red, green, blue]): &Ramp) -> Result<(), Box<dyn Error>> {
        if red.len() != green.len() || red.len() != blue.len() {
            return Err("its three channels differ in length".into());
        }
        Ok(self.server.randr_set_crtc_gamma(self.crtc, red, green, blue)?.check()?)
    }

    /// Holds off the screen saver and DPMS while this lives, with no need of a desktop's D-Bus.
    pub fn keep_awake(&self) {
        let _ = self.server.screensaver_suspend(1).map(|request| request.check());
    }

    pub fn chime(&self) {
        let _ = self.server.bell(0).map(|request| request.check());
    }
}
