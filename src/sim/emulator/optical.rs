//! An emulated Cambridge Research Systems OptiCAL, left in voltage mode.

use super::{Emulator, LightSource, SERIAL_NUMBER};

const ACK: u8 = 6;
const NAK: u8 = 21;
const MICROVOLTS: i32 = 2_500_000;
const ZERO_COUNT: i32 = -37;
const OHMS: i32 = 2_000_000;
const FEMTOAMPS: i32 = 1_237_000;

struct OptiCal {
    light: LightSource,
    eeprom: [u8; 128],
    calibrated: bool,
    reads_current: bool,
}

pub fn switch_on(light: LightSource) -> Box<dyn Emulator> {
    let mut eeprom = [0; 128];
    for (address, value) in [(2, 0x0615_0C21), (16, MICROVOLTS), (32, ZERO_COUNT), (48, OHMS), (96, FEMTOAMPS)] {
        eeprom[address..address + 4].copy_from_slice(&value.to_le_bytes());
    }
    eeprom[80..96].copy_from_slice(format!("{SERIAL_NUMBER:16}").as_bytes());
    Box::new(OptiCal { light, eeprom, calibrated: false, reads_current: false })
}

impl Emulator for OptiCal {
    fn receive(&mut self, byte: u8) -> Vec<u8> {
        match byte {
            b'C' => self.calibrated = true,
            b'I' | b'V' => self.reads_current = byte == b'I',
            b'L' => return [&self.convert().to_le_bytes()[..3], &[ACK]].concat(),
            128.. => return vec![self.eeprom[usize::from(byte - 128)], ACK],
            _ => return vec![NAK],
        }
        vec![ACK]
    }
}

impl OptiCal {
    fn convert(&mut self) -> u32 {
        let amps = (self.light)().luminance() * f64::from(FEMTOAMPS) * 1e-15;
        let volts = if self.reads_current { amps * f64::from(OHMS) } else { 0.0 };
        let offset = f64::from(ZERO_COUNT) + if self.calibrated { 0.0 } else { 900.0 };
        let count = (1.0 + volts / (f64::from(MICROVOLTS) * 1e-6)) * f64::from(1 << 19) + offset;
        (count.round() as u32).min((1 << 20) - 1)
    }
}
