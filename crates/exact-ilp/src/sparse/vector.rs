//! A sparse vector stored as a dense array plus its nonzero pattern (a sparse accumulator). Access
//! takes constant time; iteration and clearing are linear in the pattern.

#[derive(Default)]
pub struct SparseVector<T> {
    /// Each entry, and whether `pattern` lists it.
    slots: Vec<(T, bool)>,
    /// `pattern[..pattern_length]` are the indexes of the entries that may be nonzero. One extra
    /// element lets `entry` write unconditionally, without a branch.
    pattern: Vec<usize>,
    pattern_length: usize,
}

impl<T: Copy + Default> SparseVector<T> {
    /// Zeroes every entry, and ensures capacity for `length` entries.
    #[inline(always)]
    pub fn clear(&mut self, length: usize) {
        for &index in &self.pattern[..self.pattern_length] {
            self.slots[index] = Default::default();
        }
        self.pattern_length = 0;
        if self.slots.len() < length {
            self.slots.resize(length, Default::default());
            self.pattern.resize(length + 1, 0);
        }
    }

    /// Returns the entry at `index`, and adds `index` to the pattern.
    pub fn entry(&mut self, index: usize) -> &mut T {
        let (entry, is_in_pattern) = &mut self.slots[index];
        self.pattern[self.pattern_length] = index;
        self.pattern_length += usize::from(!*is_in_pattern);
        *is_in_pattern = true;
        entry
    }

    pub fn get(&self, index: usize) -> T {
        self.slots[index].0
    }

    /// The entries in the pattern. Some may have cancelled to zero.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (usize, T)> + '_ {
        self.pattern[..self.pattern_length].iter().map(move |&index| (index, self.get(index)))
    }
}
