//! The basic variables, one per *slot* (basis position), and dual steepest-edge pricing.
//!
//! The leaving variable has the largest infeasibility relative to the norm of its row of the basis
//! inverse. Slots are grouped in blocks, and pricing scans only the blocks that may contain it.

use super::PRIMAL_TOLERANCE;

const BLOCK_SIZE: usize = 32;

/// The variable that a row of the tableau is solved for.
#[derive(Clone, Copy, PartialEq)]
pub enum BasicKind {
    Variable(u32),
    /// The logical variable of this equation, which is fixed at 0. These form the initial basis.
    Logical(u32),
    /// A Forrest–Tomlin update has emptied the slot.
    Retired,
}

#[derive(Clone, Copy)]
pub struct BasicVariable {
    pub kind: BasicKind,
    pub value: f64,
    pub lower: f32,
    pub upper: f32,
    /// The squared norm of its row of the basis inverse.
    pub edge_weight: f64,
}

impl BasicVariable {
    /// Creates a basic variable whose bounds are both 0.
    pub fn new(kind: BasicKind) -> BasicVariable {
        BasicVariable { kind, value: 0.0, lower: 0.0, upper: 0.0, edge_weight: 1.0 }
    }

    /// Returns the pricing score as the bits of a positive float: they have the same order, and
    /// compare faster.
    fn compute_score(&self) -> u32 {
        let (below, above) =
            (f64::from(self.lower) - self.value, self.value - f64::from(self.upper));
        let infeasibility = if below > above { below } else { above };
        let score = (infeasibility * infeasibility) as f32 / self.edge_weight as f32;
        score.to_bits() * u32::from(infeasibility > PRIMAL_TOLERANCE)
    }
}

#[derive(Default)]
pub struct BasicVariables {
    slots: Vec<BasicVariable>,
    /// For each slot, its score, with its index within its block in the lowest bits.
    keys: Vec<[i32; BLOCK_SIZE]>,
    /// For each block, an upper bound on its keys.
    block_bounds: Vec<i32>,
}

impl BasicVariables {
    pub fn as_slice(&self) -> &[BasicVariable] {
        &self.slots
    }

    pub fn take(&mut self) -> Vec<BasicVariable> {
        self.keys.clear();
        self.block_bounds.clear();
        std::mem::take(&mut self.slots)
    }

    pub fn push(&mut self, basic: BasicVariable) {
        if self.slots.len().is_multiple_of(BLOCK_SIZE) {
            self.keys.push([0; BLOCK_SIZE]);
            self.block_bounds.push(0);
        }
        self.slots.push(basic);
        self.update(self.slots.len() - 1, |_| {});
    }

    /// Overwrites `slot`, or appends if `slot` equals the slot count.
    pub fn set(&mut self, slot: usize, basic: BasicVariable) {
        match slot < self.slots.len() {
            true => self.update(slot, |old| *old = basic),
            false => self.push(basic),
        }
    }

    #[inline(always)]
    pub fn update(&mut self, slot: usize, modify: impl FnOnce(&mut BasicVariable)) {
        let basic = &mut self.slots[slot];
        modify(basic);
        let key =
            (basic.compute_score() as usize / BLOCK_SIZE * BLOCK_SIZE + slot % BLOCK_SIZE) as i32;
        self.keys[slot / BLOCK_SIZE][slot % BLOCK_SIZE] = key;
        self.block_bounds[slot / BLOCK_SIZE] = self.block_bounds[slot / BLOCK_SIZE].max(key);
    }

    /// Returns the infeasible slot with the highest score, if any.
    pub fn choose_leaving_row(&mut self) -> Option<usize> {
        let (mut leaving, mut max_key) = (None, BLOCK_SIZE as i32 - 1);
        for (block, block_bound) in self.block_bounds.iter_mut().enumerate() {
            if *block_bound > max_key {
                *block_bound = self.keys[block].iter().fold(0, |max, &key| max.max(key));
                if *block_bound > max_key {
                    max_key = *block_bound;
                    leaving = Some(block * BLOCK_SIZE + max_key as usize % BLOCK_SIZE);
                }
            }
        }
        leaving
    }
}
