//! A private X server.

use std::process::Command;

use super::background::Background;

pub const SCREEN: [u32; 2] = [1024, 768];

pub struct XServer {
    pub display: String,
    _server: Background,
}

impl XServer {
    /// Starts Xvfb, with no window manager, on a free display number.
    pub fn start() -> Self {
        let screen = format!("{}x{}x24", SCREEN[0], SCREEN[1]);
        let (server, number) = Background::announcing(Command::new("Xvfb").args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &screen,
        ]));
        Self { display: format!(":{number}"), _server: server }
    }

    /// A command whose windows go to this server.
    pub fn client(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }
}
