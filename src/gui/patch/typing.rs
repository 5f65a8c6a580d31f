//! Typing a reading into the patch window, which has the keyboard and may cover the only monitor.

use eframe::egui::{Event, Key};

use crate::instrument::manual::{INSTRUCTION, Keypad};

/// The line being typed.
#[derive(Default)]
pub struct Typing {
    text: String,
    complaint: Option<String>,
}

impl Typing {
    /// Takes a frame's keys, and returns the prompt to show.
    pub fn follow(&mut self, events: &[Event], keypad: &Keypad) -> String {
        for event in events {
            match event {
                Event::Text(text) => self.text.push_str(text),
                Event::Key { key: Key::Backspace, pressed: true, .. } => _ = self.text.pop(),
                Event::Key { key: Key::Enter, pressed: true, .. } if !self.text.is_empty() => {
                    self.complaint = keypad.enter(&std::mem::take(&mut self.text)).err();
                }
                _ => {}
            }
        }
        format!("{}\n{}_", self.complaint.as_deref().unwrap_or(INSTRUCTION), self.text)
    }
}
