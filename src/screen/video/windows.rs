//! A monitor's lookup table through GDI.

use std::error::Error;
use std::ptr::null;

use windows_sys::Win32::Graphics::Gdi::{CreateDCW, DeleteDC, HDC};
use windows_sys::Win32::System::Diagnostics::Debug::MessageBeep;
use windows_sys::Win32::UI::ColorSystem::{GetDeviceGammaRamp, SetDeviceGammaRamp};
use windows_sys::Win32::UI::WindowsAndMessaging::MB_OK;

use super::Ramp;

/// GDI's tables always have this many entries.
const ENTRIES: usize = 256;

/// Windows has one desktop.
pub fn desktop() -> String {
    String::new()
}

/// A display device, by a name such as `\\.\DISPLAY1`.
pub struct Output(Vec<u16>);

impl Output {
    pub fn open(monitor: &str) -> Result<Self, Box<dyn Error>> {
        Ok(Self(monitor.encode_utf16().chain([0]).collect()))
    }

    /// A device context belongs to the thread that made it, so each call has its own.
    fn with_context(&self, call: impl FnOnce(HDC) -> i32) -> Result<(), Box<dyn Error>> {
        // SAFETY: the name ends in NUL, and the other arguments may be null.
        let context = unsafe { CreateDCW(self.0.as_ptr(), self.0.as_ptr(), null(), null()) };
        if context.is_null() {
            return Err("Windows does not know this monitor".into());
        }
        let succeeded = call(context) != 0;
        // SAFETY: the context was made above and is not used again.
        unsafe { DeleteDC(context) };
        if succeeded { Ok(()) } else { Err("the graphics driver refused".into()) }
    }

    pub fn read(&self) -> Result<Ramp, Box<dyn Error>> {
        let mut table = [[0_u16; ENTRIES]; 3];
        // SAFETY: the call writes three arrays of 256 words.
        self.with_context(|context| unsafe { GetDeviceGammaRamp(context, table.as_mut_ptr().cast()) })?;
        Ok(Ramp(table.map(Vec::from)))
    }

    pub fn write(&self, ramp: &Ramp) -> Result<(), Box<dyn Error>> {
        let table: [u16; 3 * ENTRIES] = ramp.0.concat().try_into().map_err(|_| "it must have 256 entries")?;
        // SAFETY: the call reads three arrays of 256 words.
        self.with_context(|context| unsafe { SetDeviceGammaRamp(context, table.as_ptr().cast()) })
    }

    /// The system-wide request covers Windows.
    pub fn keep_awake(&self) {}

    pub fn chime(&self) {
        // SAFETY: it takes no pointer.
        unsafe { MessageBeep(MB_OK) };
    }
}
