//! The choice of meter and monitor, which every tab that measures shares.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{DragValue, TextEdit, Ui};
use strum::VariantArray;

use super::widgets::{box_mode, card, choice, field, optional, warning};
use crate::display::{Depth, Packing};
use crate::engine::{Equipment, Instrument, Output};
use crate::instrument::{Unit, ports};
use crate::screen::TableChoice;
use crate::screen::window::{Desktop, Monitor};
use crate::sim::Simulated;

pub const MOST_SETTLING_MS: u64 = 60_000;

/// An entry of the list of monitors.
#[derive(Clone, PartialEq)]
enum Place {
    Unchosen,
    Monitor(Monitor),
    External,
}

impl Place {
    fn name(&self) -> String {
        match self {
            Self::Unchosen => "Choose…".into(),
            Self::Monitor(monitor) => monitor.to_string(),
            Self::External => "External screen".into(),
        }
    }
}

#[derive(Default)]
pub struct Station {
    pub equipment: Equipment,
    /// `None` where there is no real window.
    pub desktop: Option<Desktop>,
    pub monitors: Vec<Monitor>,
    /// By name, since plugging a monitor in renumbers the others.
    pub monitor: Option<String>,
    /// Whether some tab is using the meter.
    pub is_busy: bool,
}

impl Station {
    pub fn list_monitors(&mut self) {
        self.monitors = self.desktop.iter().flat_map(Desktop::monitors).collect();
    }

    pub fn desktop(&self) -> Result<&Desktop, &'static str> {
        self.desktop.as_ref().ok_or("there is no desktop")
    }

    /// A field that is hidden may keep no value.
    fn clear_hidden(&mut self) {
        let has_window = self.equipment.needs_patch_window();
        let Equipment { instrument, simulated, unit, display_type, correction, screen_bits, packing, .. } =
            &mut self.equipment;
        simulated.take_if(|_| instrument.is_real());
        unit.take_if(|_| !instrument.hides_unit());
        if *instrument != Instrument::Argyll {
            (*display_type, *correction) = (None, None);
        }
        if !has_window {
            (*screen_bits, *packing) = (None, None);
        }
    }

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
            let before = self.equipment.instrument;
            field(ui, "Instrument", "The meter that reads the screen", |ui| {
                choice(ui, &mut self.equipment.instrument, Instrument::all(), |instrument| instrument.title().into())
            });
            // The lab's program is no spotread, nor the other way round.
            self.equipment.program.take_if(|_| self.equipment.instrument != before);
            if self.equipment.instrument.is_real() {
                self.hardware_ui(ui);
            } else {
                field(ui, "Simulate", "Automatic is a sound CRT, or the display of the profile that is tested", |ui| {
                    let displays = [None].into_iter().chain(Simulated::VARIANTS.iter().copied().map(Some));
                    choice(ui, &mut self.equipment.simulated, displays, |display| {
                        display.map_or("automatic", Simulated::title).into()
                    })
                });
                warning(ui, "Simulated: no real display is measured, and every result says so.");
            }
            self.clear_hidden();
        });
    }

    fn screen_ui(&mut self, ui: &mut Ui) {
        let before = match self.equipment.output {
            Output::External(_) => Place::External,
            _ => self.chosen_monitor().map_or(Place::Unchosen, Place::Monitor),
        };
        let mut place = before.clone();
        field(ui, "Monitor", "The patch covers this monitor", |ui| {
            choice(
                ui,
                &mut place,
                self.monitors.iter().cloned().map(Place::Monitor).chain([Place::External]),
                Place::name,
            )
        });
        match place {
            _ if place == before => {}
            Place::Monitor(monitor) => (self.monitor, self.equipment.output) = (Some(monitor.name), Output::Monitor),
            _ => {
                self.equipment.output = Output::External("127.0.0.1:5757".into());
                // The table is the other computer's, so its field is hidden.
                self.equipment.video_table = None;
            }
        }
        if let Output::External(address) = &mut self.equipment.output {
            field(ui, "Address", "Where the Psychtoolbox or PsychoPy script listens", |ui| {
                ui.text_edit_singleline(address)
            });
            return;
        }
        let help = "A calibration holds only for the graphics card's lookup table that it was measured through. \
                    If that is not the identity, choose what your experiment will use.";
        field(ui, "Video table", help, |ui| {
            let choices = [None, Some(TableChoice::Keep), Some(TableChoice::Identity)];
            choice(ui, &mut self.equipment.video_table, choices, |choice| match choice {
                None => "stop if not the identity".into(),
                Some(TableChoice::Keep) => "keep the present one".into(),
                Some(TableChoice::Identity) => "load the identity".into(),
            })
        });
        let Equipment { screen_bits, packing, .. } = &mut self.equipment;
        box_mode(ui, packing, Packing::VARIANTS.iter().copied());
        let depths = if packing.is_some() { &[10, 12, 14, 16][..] } else { &[8, 10] };
        screen_bits.take_if(|depth| !depths.contains(&depth.bits()));
        field(ui, "Bits", "Per gun. A calibration confirms more than 8 with the meter.", |ui| {
            let depths = [None].into_iter().chain(depths.iter().map(|&bits| Depth::try_from(bits).ok()));
            choice(ui, screen_bits, depths, |depth| depth.map_or("automatic".into(), |depth| depth.bits().to_string()))
        });
    }

    fn serial_ui(&mut self, ui: &mut Ui) {
        const LIST_WIDTH: f32 = 48.0;
        let equipment = &mut self.equipment;
        let hint = if equipment.instrument == Instrument::Argyll { "the USB meter" } else { "/dev/ttyUSB0, COM3" };
        field(ui, "Port", "The meter's serial port", |ui| {
            let typed = TextEdit::singleline(&mut equipment.port).hint_text(hint);
            let response = ui.add(typed.desired_width(ui.available_width() - LIST_WIDTH));
            ui.menu_button("List", |ui| port_list(ui, &mut equipment.port));
            response
        });
        if equipment.instrument.hides_unit() {
            field(ui, "Unit", "This meter does not tell its unit. Look at its switch.", |ui| {
                choice(ui, &mut equipment.unit, [Unit::Candelas, Unit::FootLamberts].map(Some), |unit| {
                    unit.map_or("Choose…", Unit::symbol).into()
                })
            });
        }
    }

    fn argyll_ui(&mut self, ui: &mut Ui) {
        let Equipment { display_type, correction, program, .. } = &mut self.equipment;
        field(ui, "Display type", "The meter's letter for this kind of display, as spotread -? lists them", |ui| {
            let mut letter = display_type.clone().unwrap_or_default();
            let response = ui.add(TextEdit::singleline(&mut letter).hint_text("the meter's default"));
            *display_type = Some(letter.trim().to_owned()).filter(|letter| !letter.is_empty());
            response
        });
        path_field(ui, "Correction", "A colorimeter's .ccss or .ccmx file for this display", correction, "none");
        path_field(ui, "Program", "Where ArgyllCMS's spotread is", program, "spotread, on the PATH");
    }

    fn hardware_ui(&mut self, ui: &mut Ui) {
        let instrument = self.equipment.instrument;
        let can_sync = matches!(instrument, Instrument::Serial(_) | Instrument::Argyll);
        if can_sync {
            self.serial_ui(ui);
        }
        if instrument == Instrument::Argyll {
            self.argyll_ui(ui);
        } else if instrument == Instrument::Program {
            let help = "It is sent MEASURE, and answers with a line of JSON";
            path_field(ui, "Program", help, &mut self.equipment.program, "such as meter.py");
        }
        if instrument != Instrument::Manual {
            let help = "A file in which to log every byte to and from the meter, for a report of a fault";
            path_field(ui, "Trace", help, &mut self.equipment.trace, "no file");
        }
        self.screen_ui(ui);
        let equipment = &mut self.equipment;
        field(ui, "Refresh", "The meter locks its exposures to this rate, so that each takes in whole frames", |ui| {
            optional(ui, &mut equipment.refresh_hz, "automatic", 85.0, |value| value.range(10.0..=1000.0).suffix(" Hz"))
        });
        if can_sync {
            field(ui, "Sync", "Turn it off for a display that does not flicker", |ui| {
                choice(ui, &mut equipment.without_sync, [false, true], |is_off| {
                    if *is_off { "off" } else { "on" }.into()
                })
            });
        }
        field(ui, "Settling", "The wait between showing a patch and reading it", |ui| {
            let mut milliseconds = equipment.settle.as_millis() as u64;
            let response =
                ui.add(DragValue::new(&mut milliseconds).range(0..=MOST_SETTLING_MS).speed(10).suffix(" ms"));
            equipment.settle = Duration::from_millis(milliseconds);
            response
        });
    }
}

fn path_field(ui: &mut Ui, name: &str, help: &str, path: &mut Option<PathBuf>, hint: &str) {
    field(ui, name, help, |ui| {
        let mut text = path.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let response = ui.add(TextEdit::singleline(&mut text).hint_text(hint));
        *path = (!text.trim().is_empty()).then(|| text.into());
        response
    });
}

/// Listed afresh while the menu is open, so a meter appears as it is plugged in.
fn port_list(ui: &mut Ui, chosen: &mut String) {
    ui.ctx().request_repaint_after(Duration::from_secs(1));
    ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
    match ports() {
        Ok(ports) if ports.is_empty() => drop(ui.weak("No serial port was found.")),
        Ok(ports) => drop(eframe::egui::ScrollArea::vertical().show(ui, |ui| {
            for port in ports {
                let text = format!("{}  {}", port.path, port.usb.unwrap_or_default());
                ui.selectable_value(chosen, port.path, text);
            }
        })),
        Err(cause) => drop(ui.weak(cause)),
    }
}
