//! The VSIDS decision heuristic: decide the bit that was in the most recent conflicts.
//!
//! So the search stays in the conflicting equations until they are satisfied.

const NOT_IN_HEAP: u32 = u32::MAX;

/// The weight of a conflict relative to the next one.
const DECAY: f32 = 0.95;

/// Activities are divided by this once the increment exceeds it, before they overflow.
const RESCALE_THRESHOLD: f32 = 1e30;

/// A binary max-heap of bits by activity.
pub struct VsidsHeap {
    heap: Vec<u32>,
    /// For each bit, its position in `heap`.
    positions: Vec<u32>,
    activities: Vec<f32>,
    /// The activity that a conflict adds. It grows, which decays the older conflicts.
    increment: f32,
}

impl VsidsHeap {
    pub fn new(activities: Vec<f32>) -> VsidsHeap {
        let positions = vec![NOT_IN_HEAP; activities.len()];
        let mut vsids = VsidsHeap { heap: Vec::new(), positions, activities, increment: 1.0 };
        (0..vsids.positions.len()).for_each(|bit| vsids.insert(bit));
        vsids
    }

    #[inline]
    pub fn insert(&mut self, bit: usize) {
        if self.positions[bit] == NOT_IN_HEAP {
            self.heap.push(bit as u32);
            self.sift_up(bit as u32, self.heap.len() - 1);
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        let top = *self.heap.first()?;
        // Move the hole down to a leaf, then sift the last element up from there.
        let mut hole = 0;
        while 2 * hole + 2 < self.heap.len() {
            let get_activity = |position: usize| self.activities[self.heap[position] as usize];
            let child =
                2 * hole + 1 + usize::from(get_activity(2 * hole + 2) > get_activity(2 * hole + 1));
            self.store(self.heap[child], hole);
            hole = child;
        }
        let last = self.heap.pop()?;
        if hole < self.heap.len() {
            self.sift_up(last, hole);
        }
        self.positions[top as usize] = NOT_IN_HEAP;
        Some(top as usize)
    }

    pub fn bump_activities(&mut self, bits: &[usize]) {
        for &bit in bits {
            self.activities[bit] += self.increment;
            if self.positions[bit] != NOT_IN_HEAP {
                self.sift_up(bit as u32, self.positions[bit] as usize);
            }
        }
        self.increment /= DECAY;
        if self.increment > RESCALE_THRESHOLD {
            self.activities.iter_mut().for_each(|activity| {
                *activity = if *activity > 1.0 { *activity / RESCALE_THRESHOLD } else { 0.0 }
            });
            self.increment /= RESCALE_THRESHOLD;
        }
    }

    fn sift_up(&mut self, bit: u32, mut position: usize) {
        while position > 0 {
            let parent = self.heap[(position - 1) / 2];
            if self.activities[parent as usize] >= self.activities[bit as usize] {
                break;
            }
            self.store(parent, position);
            position = (position - 1) / 2;
        }
        self.store(bit, position);
    }

    fn store(&mut self, bit: u32, position: usize) {
        self.heap[position] = bit;
        self.positions[bit as usize] = position as u32;
    }
}
