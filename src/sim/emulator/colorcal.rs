//! An emulated Cambridge Research Systems ColorCAL MKII.

use super::{CommandBuffer, Emulator, LightSource, SERIAL_NUMBER, uncorrected};

/// The same matrix stands in all three places.
const MATRIX: [[f64; 3]; 3] = [[1.0712, -0.0431, 0.0125], [-0.0218, 0.9336, -0.0074], [0.0093, -0.0157, 1.1204]];

struct ColorCal {
    light: LightSource,
    input: CommandBuffer,
}

pub fn switch_on(light: LightSource) -> Box<dyn Emulator> {
    Box::new(ColorCal { light, input: CommandBuffer::default() })
}

impl Emulator for ColorCal {
    fn receive(&mut self, byte: u8) -> Vec<u8> {
        self.input
            .push(byte)
            .map_or_else(Vec::new, |command| format!("\n\r{}\n\r>", self.execute(&command)).into_bytes())
    }
}

impl ColorCal {
    fn execute(&mut self, command: &str) -> String {
        let fields = match command.as_bytes() {
            b"IDR" => format!("1,8,100.10,{SERIAL_NUMBER},900"),
            b"MES" => uncorrected(MATRIX, &(self.light)()).map(|value| format!("{:6.2}", value.max(0.0))).join(","),
            [b'r', b'0', row @ b'1'..=b'9'] => {
                let code = |entry: f64| entry.abs() * 1e4 + if entry < 0.0 { 5e4 } else { 0.0 };
                MATRIX[usize::from(row - b'1') % 3].map(|entry| format!("{:5.0}", code(entry))).join(",")
            }
            b"UZC" => return if (self.light)().luminance() < 0.01 { "OK00" } else { "ER11" }.into(),
            _ => return "ER00".into(),
        };
        format!("OK00,{fields}")
    }
}
