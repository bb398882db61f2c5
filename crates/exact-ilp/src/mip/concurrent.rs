//! Deterministic concurrent search: two searches run on the same model, and the one that finishes
//! with less work wins.
//!
//! It is hard to predict which is faster on a model, so both run. They share no search state, and
//! the winner is chosen by counted work and not by wall time, so every run has the same result.

use crate::mip::bounds::ObjectiveBounds;
use crate::work_limit::{WorkCounter, WorkLimitReached};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

/// Whether the second search may run on its own thread. The result is the same either way.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Threading {
    #[default]
    Parallel,
    Sequential,
}

/// Gives each search a copy of `bounds` and all the remaining `work`, and keeps the winner's
/// result. If neither finishes, it merges their bounds and fails.
pub fn run_searches(
    threading: Threading,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
    first: impl FnOnce(&mut ObjectiveBounds, &mut WorkCounter) -> Result<(), WorkLimitReached>,
    second: impl Fn(&mut ObjectiveBounds, &mut WorkCounter) -> Result<(), WorkLimitReached> + Sync,
) -> Result<(), WorkLimitReached> {
    let (limit, best_remaining) = (work.remaining, Arc::default());
    let run_second = || run_search(bounds.clone(), limit, &best_remaining, &second);
    let (first, second) = thread::scope(|scope| {
        let spawn = || thread::Builder::new().spawn_scoped(scope, run_second).ok();
        let thread = if threading == Threading::Sequential { None } else { spawn() };
        let first = run_search(bounds.clone(), limit, &best_remaining, first);
        // Without a second thread the searches run sequentially, with the same result.
        let second = thread.map_or_else(|| Ok(run_second()), |thread| thread.join());
        (first, second.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (loser, winner) = if second.1 > first.1 { (first, second) } else { (second, first) };
    (*bounds, work.remaining) = winner;
    if bounds.is_gap_closed() {
        return Ok(());
    }
    let dual_bound = bounds.dual_bound.max(loser.0.dual_bound);
    if loser.0.cutoff < bounds.cutoff {
        *bounds = loser.0;
    }
    bounds.update_dual_bound(dual_bound);
    Err(WorkLimitReached)
}

/// Returns the bounds, and the remaining work if `search` finished, or else 0.
///
/// `best_remaining` is the most work that a finished search had remaining. A search with less has
/// lost, and stops.
fn run_search(
    mut bounds: ObjectiveBounds,
    limit: u64,
    best_remaining: &Arc<AtomicU64>,
    search: impl FnOnce(&mut ObjectiveBounds, &mut WorkCounter) -> Result<(), WorkLimitReached>,
) -> (ObjectiveBounds, u64) {
    let shared = Arc::clone(best_remaining);
    let has_lost = move |remaining| remaining < shared.load(Ordering::Relaxed);
    let mut work = WorkCounter { remaining: limit, should_stop: Some(Box::new(has_lost)) };
    let remaining = search(&mut bounds, &mut work).map_or(0, |()| work.remaining);
    best_remaining.fetch_max(remaining, Ordering::Relaxed);
    (bounds, remaining)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::work_limit::WorkKind;

    /// Returns a search that takes `cost` units of work, and whose bounds depend on `id`.
    fn create_search(
        id: i32,
        cost: usize,
    ) -> impl Fn(&mut ObjectiveBounds, &mut WorkCounter) -> Result<(), WorkLimitReached> {
        move |bounds, work| {
            let incumbent = Some(11 + id);
            *bounds =
                ObjectiveBounds { dual_bound: id, cutoff: 10 + id, incumbent, solution: vec![] };
            (0..cost).try_for_each(|_| work.charge(WorkKind::TableauChunk, 1))?;
            bounds.update_dual_bound(i32::MAX);
            Ok(())
        }
    }

    /// On one thread the first search always finishes first, but must not always win.
    #[test]
    fn winner_depends_on_work_and_not_on_wall_time() {
        for threading in [Threading::Parallel, Threading::Sequential] {
            for (first, second, expected) in [
                (create_search(1, 10), create_search(2, 20), (true, 12, Some(12), 90)),
                (create_search(1, 20), create_search(2, 10), (true, 13, Some(13), 90)),
                (create_search(1, 10), create_search(2, 10), (true, 12, Some(12), 90)),
                (create_search(1, 200), create_search(2, 200), (false, 2, Some(12), 0)),
                (create_search(2, 200), create_search(1, 200), (false, 2, Some(12), 0)),
            ] {
                let mut bounds = ObjectiveBounds::default();
                let mut work = WorkCounter::new(100);
                let is_finished =
                    run_searches(threading, &mut bounds, &mut work, first, second).is_ok();
                assert_eq!(
                    (is_finished, bounds.dual_bound, bounds.incumbent, work.remaining),
                    expected
                );
            }
        }
    }
}
