//! What may differ when a run is resumed, and what may not.

use super::Job;
use crate::display::{Depth, Purpose};
use crate::profile::{Conditions, Setup};
use crate::session::{ConfirmedDepth, Journal, Plan, Rig, RunError, Step};
use crate::store::Amendment;

/// Two measurements of one refresh rate agree within this share.
const SYNC_TOLERANCE: f64 = 0.01;

/// How the line on a box begins, in a profile's notes.
pub(super) const PACKING_NOTE: &str = "The pixels were packed as";

/// Fails if a job asks for other patches than the run's, or says that the knobs are elsewhere.
pub(super) fn same_job(began: &Journal, job: &Job) -> Result<(), RunError> {
    let Conditions { setup, mode, .. } = &began.conditions;
    let refuse = |then: String, now: String| {
        Err(RunError::Setup(format!(
            "the run began with {then}, so it cannot go on with {now}. Resume it as it began, or start a new run"
        )))
    };
    let background = job.setup.background.rounded(mode.depth);
    if background != setup.background {
        return refuse(format!("the background {}", setup.background), background.to_string());
    }
    if job.setup.region != setup.region {
        return refuse(describe_patch(setup), describe_patch(&job.setup));
    }
    if job.plan.name != began.plan.name {
        return refuse(format!("the plan \"{}\"", began.plan.name), format!("\"{}\"", job.plan.name));
    }
    let is_as_it_began =
        |plan: &Plan| steps_in_place(plan, mode.depth) == steps_in_place(&began.first_plan, mode.depth);
    if !is_as_it_began(&job.plan) && !is_as_it_began(&job.plan.clone().for_photometer()) {
        return refuse(format!("a plan called \"{}\"", began.plan.name), "one that has other steps".into());
    }
    if !setup.knobs.is_empty() && !job.setup.knobs.is_empty() && job.setup.knobs != setup.knobs {
        return refuse(format!("the knobs at \"{}\"", setup.knobs), format!("\"{}\"", job.setup.knobs));
    }
    Ok(())
}

fn describe_patch(setup: &Setup) -> String {
    let [across, down] = setup.region.centre;
    format!("a patch of size {} at {across},{down}", setup.region.size)
}

/// The steps as a screen shows them, but for those that a run leaves out when no one is there to move the meter.
fn steps_in_place(plan: &Plan, depth: Depth) -> Vec<Step> {
    let mut steps = plan.clone().rounded(depth).steps;
    steps.retain(|step| step.purpose != Purpose::Uniformity);
    steps
}

/// The record from now on. A text that the job leaves empty stays as it was.
pub(super) fn amendment(began: &Conditions, setup: &Setup, rig: &Rig) -> Amendment {
    let newest = |old: &String, new: &String| if new.is_empty() { old.clone() } else { new.clone() };
    Amendment {
        display: newest(&began.setup.display, &setup.display),
        knobs: newest(&began.setup.knobs, &setup.knobs),
        notes: amended_notes(&began.setup.notes, &newest(&began.setup.notes, &setup.notes)),
        settle_ms: rig.settle.as_millis() as u64,
    }
}

/// The `new` notes, and the lines of the `old` that the run wrote itself.
fn amended_notes(old: &str, new: &str) -> String {
    let is_the_runs_own = |line: &&str| line.starts_with(PACKING_NOTE) || line.starts_with(ConfirmedDepth::NOTE);
    let kept = old.lines().filter(is_the_runs_own).filter(|line| !new.contains(line));
    Vec::from_iter([new].into_iter().chain(kept)).join("\n")
}

/// A run goes on only with the meter and the video mode that it began with.
pub(super) fn same_equipment(began: &Conditions, rig: &Rig) -> Result<(), RunError> {
    let (meter, mode) = (rig.meter.identity(), rig.mode());
    if (&meter.model, &meter.serial_number) != (&began.meter.model, &began.meter.serial_number) {
        return Err(RunError::Changed(format!("the run began with the {}, and this is the {meter}", began.meter)));
    }
    if mode.monitor != began.mode.monitor {
        return Err(RunError::Changed(format!(
            "the run began on {}, and this is {}",
            began.mode.monitor, mode.monitor
        )));
    }
    mode.change_from(&began.mode).map_or(Ok(()), |change| Err(RunError::Changed(change)))
}

/// A profile has one sync rate, which must hold for all its readings.
pub(super) fn same_sync(began: &Conditions, sync_hz: Option<f64>) -> Result<(), RunError> {
    let is_same = match (began.sync_hz, sync_hz) {
        (Some(then), Some(now)) => (now / then - 1.0).abs() < SYNC_TOLERANCE,
        (then, now) => then == now,
    };
    if is_same {
        return Ok(());
    }
    let describe = |hz: Option<f64>| hz.map_or("without sync".into(), |hz| format!("with sync at {hz:.1} Hz"));
    Err(RunError::Changed(format!(
        "the meter began the run {}, and now reads {}: set the refresh rate as it was",
        describe(began.sync_hz),
        describe(sync_hz)
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_notes_leave_what_the_run_noted() {
        let noted = "The pixels were packed as C48.\nThe meter confirmed steps of 10 bits, in 20 readings.";
        assert_eq!(amended_notes(&format!("dark room\n{noted}"), "door open"), format!("door open\n{noted}"));
        assert_eq!(amended_notes(noted, noted), noted);
    }
}
