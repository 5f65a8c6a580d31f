//! The choice of meter and monitor, which every tab that measures shares.

use std::time::Duration;

use eframe::egui::{DragValue, TextEdit, Ui};

use super::patch::Monitor;
use super::widgets::{card, choice, field};
use crate::equipment::{Equipment, Instrument};

#[derive(Default)]
pub struct Station {
    pub equipment: Equipment,
    pub monitors: Vec<Monitor>,
    /// By name, since plugging a monitor in renumbers the others.
    pub monitor: Option<String>,
    /// Whether some tab is using the meter.
    pub is_busy: bool,
}

impl Station {
    /// The chosen monitor, or the only one.
    pub fn chosen_monitor(&self) -> Result<Monitor, String> {
        match (&self.monitors[..], &self.monitor) {
            ([only], None) => Ok(only.clone()),
            (_, None) => Err("choose the monitor to measure".into()),
            (all, Some(name)) => {
                all.iter().find(|monitor| &monitor.name == name).cloned().ok_or(format!("monitor {name} is gone"))
            }
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        card(ui, "Meter", |ui| {
            field(ui, "Instrument", "The meter that reads the screen", |ui| {
                choice(ui, &mut self.equipment.instrument, Instrument::all(), |instrument| instrument.title().into())
            });
            if self.equipment.instrument.needs_screen() {
                self.hardware_ui(ui);
            } else {
                ui.weak("No hardware needed. Its profiles are marked as simulated.");
            }
        });
    }

    fn hardware_ui(&mut self, ui: &mut Ui) {
        field(ui, "Port", "The meter's serial port", |ui| {
            ui.add(TextEdit::singleline(&mut self.equipment.port).hint_text("/dev/ttyUSB0 or COM3"))
        });
        let mut chosen = self.chosen_monitor().ok();
        let before = chosen.clone();
        field(ui, "Monitor", "The patch covers this monitor", |ui| {
            let name = |monitor: &Option<Monitor>| monitor.as_ref().map_or("Choose…".into(), Monitor::to_string);
            choice(ui, &mut chosen, self.monitors.iter().cloned().map(Some), name)
        });
        if chosen != before {
            self.monitor = chosen.map(|monitor| monitor.name);
        }
        let equipment = &mut self.equipment;
        field(ui, "Refresh", "The meter locks its exposures to this rate, so that each takes in whole frames", |ui| {
            let mut is_automatic = equipment.refresh_hz.is_none();
            let response = ui.checkbox(&mut is_automatic, "automatic");
            let mut hz = equipment.refresh_hz.unwrap_or(85.0);
            if !is_automatic {
                ui.add(DragValue::new(&mut hz).range(10.0..=1000.0).suffix(" Hz")).labelled_by(response.id);
            }
            equipment.refresh_hz = (!is_automatic).then_some(hz);
            response
        });
        field(ui, "Settling", "The wait between showing a patch and reading it", |ui| {
            let mut milliseconds = equipment.settle.as_millis() as u64;
            let response = ui.add(DragValue::new(&mut milliseconds).range(0..=60_000).speed(10).suffix(" ms"));
            equipment.settle = Duration::from_millis(milliseconds);
            response
        });
    }
}
