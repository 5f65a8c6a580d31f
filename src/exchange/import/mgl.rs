//! MGL's `calib`: a photometer's readings of grey.

use super::draft::{self, Draft, samples, struct_with};
use super::{Contents, unfit};
use crate::exchange::mat::Value;

pub(super) fn calibration(variables: &Value) -> Option<Contents> {
    let calib = struct_with(variables, "uncorrected.outputValues")?.clone();
    Some(Contents::single("MGL calibration", move |_| {
        let columns = calib.array("uncorrected.outputValues").zip(calib.array("uncorrected.luminance"));
        let (drives, luminances) = columns
            .filter(|(drives, luminances)| drives.values.len() == luminances.values.len())
            .ok_or_else(|| unfit("calib.uncorrected needs one luminance for each of its outputValues"))?;
        let size = calib.number("monitor.screenWidth").zip(calib.number("monitor.screenHeight"));
        let mut draft = Draft {
            name: calib.text("monitor.ID"),
            date: calib.text("date").and_then(|text| draft::date(&text)),
            refresh_hz: calib.number("monitor.frameRate"),
            resolution: size.map(|(width, height)| [width as u32, height as u32]),
            ..Draft::default()
        };
        draft.read_ramp(None, samples(drives.values, &luminances.values))?;
        Ok(draft)
    }))
}
