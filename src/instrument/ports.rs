//! The computer's serial ports. None is opened: other lab equipment may hang on them.

use serde::Serialize;
use serialport::{SerialPortInfo, SerialPortType};

/// A serial port, as the system lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Port {
    pub path: String,
    /// The maker, product and id of its USB device, if it is one.
    pub usb: Option<String>,
}

impl From<SerialPortInfo> for Port {
    fn from(info: SerialPortInfo) -> Self {
        let usb = match info.port_type {
            SerialPortType::UsbPort(usb) => {
                let id = format!("({:04x}:{:04x})", usb.vid, usb.pid);
                Some(Vec::from_iter([usb.manufacturer, usb.product, Some(id)].into_iter().flatten()).join(" "))
            }
            _ => None,
        };
        Self { path: info.port_name, usb }
    }
}

/// The ports, those on USB first.
pub fn ports() -> Result<Vec<Port>, String> {
    // serialport would panic, as in some containers.
    if cfg!(target_os = "linux") && std::fs::read_dir("/sys/class/tty").is_err() {
        return Ok(Vec::new());
    }
    let found = serialport::available_ports().map_err(|error| format!("cannot list the serial ports: {error}"))?;
    let mut ports: Vec<Port> = found.into_iter().map(Port::from).collect();
    ports.sort_by_key(|port| (port.usb.is_none(), port.path.len(), port.path.clone()));
    Ok(ports)
}
