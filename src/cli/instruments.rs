//! `isocone instruments`

use serde_json::json;

use super::Outcome;
use super::output::{Printer, join};
use crate::equipment::Instrument;
use crate::instrument::{self, Gives};
use crate::view::Table;

fn gives(instrument: Instrument) -> &'static str {
    match instrument {
        Instrument::Simulated => "spectrum",
        Instrument::Manual => "luminance or colour",
        Instrument::Serial(driver) => match driver.gives {
            Gives::Spectrum => "spectrum",
            Gives::Tristimulus => "colour",
            Gives::Luminance => "luminance",
        },
    }
}

pub fn run(printer: Printer) -> Outcome {
    let mut meters = Table::new("Meters", &["--instrument", "Meter", "Gives"]);
    let mut listed = Vec::new();
    for meter in Instrument::all() {
        meters.row(meter.name(), [meter.title(), gives(meter)].map(String::from));
        listed.push(json!({ "name": meter.name(), "title": meter.title(), "gives": gives(meter) }));
    }
    let ports = instrument::ports()?;
    let mut table = Table::new("Serial ports", &["--port", "USB device"]);
    for port in &ports {
        table.row(&port.path, [port.usb.clone().unwrap_or_else(|| "not USB".into())]);
    }
    let text = join(&[meters, table]) + if ports.is_empty() { "No serial port was found." } else { "" };
    printer.print(json!({ "instruments": listed, "ports": ports }), &text, &[])
}
