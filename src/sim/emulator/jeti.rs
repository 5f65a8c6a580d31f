//! An emulated JETI specbos 1211 or SpectroCAL, left with its laser on, a fixed exposure and a coarse grid.

use super::exposure::Exposure;
use super::{CommandBuffer, Emulator, LightSource, REFRESH_HZ, SERIAL_NUMBER, scientific};

const ACK: &str = "\u{6}";
const UNKNOWN_COMMAND: u8 = 4;
const BAD_ARGUMENT: u8 = 10;
const UNDEREXPOSED: u8 = 121;

struct Jeti {
    light: LightSource,
    input: CommandBuffer,
    laser: bool,
    adaptive: bool,
    step_nm: u32,
    error: u8,
    last: Option<Exposure>,
}

pub fn switch_on(light: LightSource) -> Box<dyn Emulator> {
    Box::new(Jeti {
        light,
        input: CommandBuffer::default(),
        laser: true,
        adaptive: false,
        step_nm: 5,
        error: 0,
        last: None,
    })
}

impl Emulator for Jeti {
    fn receive(&mut self, byte: u8) -> Vec<u8> {
        const ESCAPE: u8 = 27;
        let Some(command) = (byte != ESCAPE).then(|| self.input.push(byte)).flatten() else { return Vec::new() };
        let reply = self.execute(&command.to_uppercase()).unwrap_or_else(|code| {
            self.error = code;
            "\u{15}".into()
        });
        reply.into_bytes()
    }
}

impl Jeti {
    fn execute(&mut self, command: &str) -> Result<String, u8> {
        let mut words = command.split_whitespace();
        let name = words.next().unwrap_or_default();
        let arguments: Vec<u32> = words.map(str::parse).collect::<Result<_, _>>().or(Err(BAD_ARGUMENT))?;
        match (name, &arguments[..]) {
            ("*IDN?", []) => return Ok("JETI_SB1211\r".into()),
            ("*PARA:SPNUM?", []) => return Ok(format!("spectrometer number: {SERIAL_NUMBER}\r")),
            ("*CONTR:MHEAD?", []) => return Ok("mhead: 0\r".into()),
            ("*STAT:ERR?", []) => return Ok(format!("Error Code: {}\r", self.error)),
            ("*CONTR:CYCTIM", [_, _]) => return Ok(format!("{ACK}cyctim[ms]: {:.4}\r", 1000.0 / REFRESH_HZ)),
            ("*INIT", []) => return Ok(self.expose()),
            ("*FETCH:SPRAD" | "*FETCH:PHOTO", [7]) => return self.report(name),
            ("*CONTR:LASER", [on @ (0 | 1)]) => self.laser = *on == 1,
            ("*CONF:EXPO" | "*PARA:EXPO", [mode @ 0..=2]) => self.adaptive = *mode == 1,
            ("*CONF:WRAN", [380, 780, step @ (1 | 5)]) => self.step_nm = *step,
            ("*CONF:MAXTIN", [1000..=60_000])
            | ("*CONF:AVER", [1..=10_000])
            | ("*CONF:FUNC", [6])
            | ("*CONF:CYCMOD", [0 | 1])
            | ("*CONF:CYCTIM", [1000..=1_000_000]) => {}
            _ => return Err(UNKNOWN_COMMAND),
        }
        Ok(ACK.into())
    }

    fn expose(&mut self) -> String {
        let laser = |nm: f64| if self.laser { 0.02 * (-((nm - 650.0) / 5.0).powi(2)).exp() } else { 0.0 };
        let seen = Exposure::of(&(self.light)().map(|nm, radiance| radiance + laser(nm)), self.step_nm);
        self.last = if self.adaptive { seen } else { seen.map(Exposure::clipped) };
        self.error = if self.last.is_some() { 0 } else { UNDEREXPOSED };
        // With a stray ENQ, as real ones send.
        format!("{ACK}\u{5}{}", if self.last.is_some() { '\u{7}' } else { '\u{15}' })
    }

    fn report(&self, name: &str) -> Result<String, u8> {
        let Exposure(spectrum) = self.last.as_ref().ok_or(UNDEREXPOSED)?;
        if name.ends_with("PHOTO") {
            return Ok(format!("Luminance[cd/m^2]:\t{}\r", scientific(spectrum.luminance())));
        }
        let rows = spectrum.samples().map(|(nm, value)| format!("{nm} {}\r", scientific(value)));
        Ok(format!("Spectral radiance\r\r{}\r", String::from_iter(rows)))
    }
}
