//! Choosing the readings to repeat, once the plan's own are taken.

use super::{Doubts, Run};
use crate::display::Review;

/// Looking for suspects fits every reading, so a plan of this many steps or more does not look after every repeat.
/// It looks about this often in as many repeats as it has steps, which keeps its time in proportion to its length.
const LOOKS_PER_PLAN: usize = 100;

impl Run<'_> {
    /// The step most in need of a second reading. Past the plan's budget, only gross errors get one.
    pub(super) fn most_doubtful_step(&mut self) -> Option<usize> {
        let journal = &self.log.journal;
        let count = journal.readings.len();
        let is_recent =
            self.doubts.readings.is_some_and(|then| count - then < journal.plan.steps.len() / LOOKS_PER_PLAN);
        if is_recent {
            let step = self.first_unrepeated_suspect();
            // A run ends only on a fresh look.
            if step.is_some() || self.next_step().is_some() {
                return step;
            }
        }
        self.doubts = Doubts { review: Review::of(&journal.readings), readings: Some(count) };
        self.first_unrepeated_suspect()
    }

    fn first_unrepeated_suspect(&self) -> Option<usize> {
        let journal = &self.log.journal;
        // A reading that proved spoilt is outside the budget, with the two that showed it.
        let spoilt = journal.readings.iter().filter(|reading| !reading.is_kept()).count();
        let planned = journal.steps.iter().flatten().count() + journal.pending().len();
        let has_budget = planned < journal.plan.budget.saturating_add(3 * spoilt);
        let suspects = self.doubts.review.suspects.iter().filter(|suspect| has_budget || suspect.is_gross);
        suspects
            .filter_map(|suspect| journal.steps[suspect.index].map(|step| (step, suspect.index)))
            .find(|&(step, index)| journal.kept(step) == [index])
            .map(|(step, _)| step)
    }
}
