//! Accumulating the samples of one execution, and comparing them with its limits.

use super::descendants::Sample;
use crate::sandbox::limits::ExecutionLimits;
use crate::sandbox::protocol::Limit;
use std::time::Duration;

pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(20);

/// A program whose memory grows by this many bytes a second does little but allocate.
const RUNAWAY_ALLOCATION_RATE: f64 = 200e6;

#[derive(Default)]
pub struct UsageMeter {
    pub cpu_time: Duration,
    pub peak_memory: u64,
    sleep_time: Duration,
}

impl UsageMeter {
    /// Adds `sample`, and returns the limit that the execution has exceeded, if any.
    pub fn record(&mut self, sample: Sample, limits: &ExecutionLimits) -> Option<Limit> {
        // Unbounded allocation may reach the time limit first. The program then continues to the
        // memory limit, because that verdict names its bug.
        let elapsed = sample.cpu_time + self.sleep_time + SAMPLE_INTERVAL;
        let is_runaway = sample.resident_memory > self.peak_memory
            && sample.resident_memory as f64 > RUNAWAY_ALLOCATION_RATE * elapsed.as_secs_f64();
        self.cpu_time = self.cpu_time.max(sample.cpu_time);
        self.peak_memory = self.peak_memory.max(sample.resident_memory);
        if sample.runnable_thread.is_none() {
            // Not the time since the last sample, which is long if the supervisor was starved.
            self.sleep_time += SAMPLE_INTERVAL;
        }
        let checks = [
            (Limit::ResidentMemory, sample.resident_memory > limits.resident_memory?),
            (Limit::ThreadCount, sample.thread_count > limits.thread_count),
            (Limit::Disk, sample.disk_bytes > limits.disk),
            (Limit::CpuTime, !is_runaway && self.cpu_time > limits.cpu_time),
            (Limit::WallTime, !is_runaway && self.cpu_time + self.sleep_time > limits.wall_time),
        ];
        checks.into_iter().find_map(|(limit, is_exceeded)| is_exceeded.then_some(limit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_sleep_but_not_run_queue_time_as_wall_time() {
        let limits = ExecutionLimits {
            resident_memory: Some(1),
            ..ExecutionLimits::with_timeout(10 * SAMPLE_INTERVAL)
        };
        let sample_until_killed = |runnable_thread| {
            let (mut meter, sample) =
                (UsageMeter::default(), Sample { runnable_thread, ..Sample::default() });
            (1..1000).find_map(|count| Some((count, meter.record(sample, &limits)?)))
        };
        assert_eq!(sample_until_killed(None), Some((11, Limit::WallTime)));
        assert_eq!(sample_until_killed(Some(1)), None);
    }
}
