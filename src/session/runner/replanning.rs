//! Changing the plan, for the meter that is there and the display that it shows.

use super::Run;
use crate::display::{Extension, Light, Purpose};
use crate::session::{Event, Plan, Replanning, RunError, Step};

impl Run<'_> {
    /// A program, or a person at the keys, tells only by its readings that it gives no colour. Returns whether the plan
    /// was changed.
    pub(super) fn suit_meter(&mut self) -> Result<bool, RunError> {
        /// Black and white, which every plan starts with.
        const SHARED_STEPS: usize = 2;
        let journal = &self.log.journal;
        let is_photometer = journal.readings.last().is_some_and(|reading| matches!(reading.light, Light::Luminance(_)));
        if !is_photometer
            || journal.steps.iter().flatten().any(|&step| step >= SHARED_STEPS)
            || !journal.plan.needs_colour()
        {
            return Ok(false);
        }
        let plan = journal.plan.clone().for_photometer().rounded(journal.conditions.mode.depth);
        if plan.steps[..SHARED_STEPS] != journal.plan.steps[..SHARED_STEPS] {
            return Err(RunError::Setup("this plan's curves rest on mixtures, which a photometer cannot split".into()));
        }
        (self.tell)(Event::Replanned(Replanning::ForPhotometer { readings: plan.steps.len() }));
        self.log.replan(plan)?;
        Ok(true)
    }

    /// Adds the patches that the latest review calls for, as far as the plan allows. Returns whether there were any.
    pub(super) fn go_on(&mut self) -> Result<bool, RunError> {
        /// For the reference that closes them, and for one repeat.
        const RESERVED: usize = 2;
        let journal = &self.log.journal;
        let has_moved = journal.readings.iter().any(|reading| reading.purpose == Purpose::Uniformity);
        let reference = journal.plan.steps.iter().find(|step| step.purpose == Purpose::Reference);
        let Some(&reference) = reference.filter(|_| journal.plan.goes_on_to > 0 && !has_moved) else {
            return Ok(false);
        };
        let Some(Extension { reason, patches }) = self.doubts.review.extension(&journal.readings) else {
            return Ok(false);
        };

        let most = journal.plan.goes_on_to;
        let planned = journal.steps.iter().flatten().count() + journal.pending().len();
        let room = most.saturating_sub(planned.max(journal.plan.steps.len()) + RESERVED);
        if room == 0 {
            (self.tell)(Event::Replanned(Replanning::Ends { reason, most }));
            return Ok(false);
        }
        let mut steps = journal.plan.steps.clone();
        steps.extend(patches.into_iter().take(room).map(|(purpose, patch)| Step { purpose, patch }).chain([reference]));
        let budget = planned + steps.len() - journal.plan.steps.len() + 1;
        let plan = Plan { steps, budget, ..journal.plan.clone() }.rounded(journal.conditions.mode.depth);
        (self.tell)(Event::Replanned(Replanning::GoesOn { reason, most }));
        self.log.replan(plan)?;
        Ok(true)
    }
}
