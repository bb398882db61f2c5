//! A deterministic work limit. Work is counted and not timed, so a problem gets the same result on
//! every machine.

/// The work limit for one problem. A unit takes about half a nanosecond.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub u64);

impl Default for Budget {
    fn default() -> Budget {
        Budget(9_000_000_000)
    }
}

/// The limit on each data structure that can grow faster than the model. A method that would exceed
/// it stops as if its work had run out.
pub const MAX_STRUCTURE_BYTES: usize = 256 << 20;

/// The operations that are counted. Each discriminant is a cost in work units, measured with a
/// profiler.
#[derive(Clone, Copy)]
pub enum WorkKind {
    /// Eight entries of a dense tableau, in one pivot.
    TableauChunk = 1,
    /// One term or variable of a model, in one pass over it.
    Term = 5,
    /// One entry of a sparse matrix, in a factorisation, a solve or a row of the tableau.
    #[cfg(feature = "large")]
    SparseEntry = 4,
    /// One visit to a knapsack or clause during propagation.
    #[cfg(feature = "large")]
    Propagation = 8,
    /// One knapsack item, from its creation to its insertion into the occurrence lists.
    #[cfg(feature = "large")]
    EncodingItem = 32,
}

/// The search stopped because no work remains or its termination callback returned true.
pub struct WorkLimitReached;

/// The remaining work of a [`Budget`].
pub struct WorkCounter {
    pub remaining: u64,
    /// A termination callback. It receives the remaining work, and returns true to stop the search.
    pub should_stop: Option<Box<dyn Fn(u64) -> bool>>,
}

impl WorkCounter {
    pub fn new(remaining: u64) -> WorkCounter {
        WorkCounter { remaining, should_stop: None }
    }

    /// Deducts the cost of `count` operations of `kind`. Fails if no work remains.
    pub fn charge(&mut self, kind: WorkKind, count: usize) -> Result<(), WorkLimitReached> {
        self.remaining = self.remaining.saturating_sub(kind as u64 * count as u64);
        self.check_limit()
    }

    /// Returns how many operations of `kind` the remaining work covers.
    pub fn count_affordable(&self, kind: WorkKind) -> usize {
        (self.remaining / kind as u64).min(usize::MAX as u64) as usize
    }

    fn check_limit(&self) -> Result<(), WorkLimitReached> {
        let is_stopped = self.should_stop.as_ref().map_or(false, |stop| stop(self.remaining));
        if self.remaining > 0 && !is_stopped { Ok(()) } else { Err(WorkLimitReached) }
    }

    /// Runs `search` on at most `limit` units of the remaining work. Fails only if this counter is
    /// exhausted afterwards, not if `search` reaches `limit`.
    #[cfg(feature = "large")]
    pub fn run_with_limit(
        &mut self,
        limit: u64,
        search: impl FnOnce(&mut WorkCounter) -> Result<(), WorkLimitReached>,
    ) -> Result<(), WorkLimitReached> {
        let mut child = WorkCounter::new(limit.min(self.remaining));
        self.remaining -= child.remaining;
        let _limit_reached = search(&mut child);
        self.remaining += child.remaining;
        self.check_limit()
    }
}

#[cfg(test)]
#[cfg(feature = "large")]
mod tests {
    use super::*;

    #[test]
    fn nested_limit_charges_only_the_work_used() {
        let mut work = WorkCounter::new(100);
        for (count, expected) in [(10, 90), (70, 40), (70, 0)] {
            let result =
                work.run_with_limit(50, |child| child.charge(WorkKind::TableauChunk, count));
            assert_eq!((work.remaining, result.is_ok()), (expected, expected > 0));
        }
    }
}
