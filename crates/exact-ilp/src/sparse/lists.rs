//! Many short lists in one allocation: the rows or the columns of a sparse matrix.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    length: u32,
    capacity: u32,
}

/// A list that exceeds its capacity moves to the end of `items`. Its old storage is unused until
/// the next `clear`.
#[derive(Default)]
pub struct PackedLists<T> {
    spans: Vec<Span>,
    items: Vec<T>,
}

impl<T: Copy + Default> PackedLists<T> {
    pub fn clear(&mut self) {
        self.spans.clear();
        self.items.clear();
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The number of stored items, including the unused ones.
    pub fn stored_count(&self) -> usize {
        self.items.len()
    }

    /// Appends a list of `items`.
    pub fn push_list(&mut self, items: impl IntoIterator<Item = T>) {
        let start = self.items.len() as u32;
        self.items.extend(items);
        let length = self.items.len() as u32 - start;
        self.spans.push(Span { start, length, capacity: length });
    }

    #[inline]
    pub fn push(&mut self, list: usize, item: T) {
        let span = &mut self.spans[list];
        if span.length == span.capacity {
            let (old_start, start) = (span.start as usize, self.items.len());
            (span.start, span.capacity) = (start as u32, 2 * span.capacity + 2);
            self.items.extend_from_within(old_start..old_start + span.length as usize);
            self.items.resize(start + span.capacity as usize, T::default());
        }
        self.items[(span.start + span.length) as usize] = item;
        span.length += 1;
    }

    /// Removes the item at `position` of `list`, and moves that list's last item there.
    #[inline]
    pub fn swap_remove(&mut self, list: usize, position: usize) -> T {
        let span = &mut self.spans[list];
        span.length -= 1;
        let last = self.items[(span.start + span.length) as usize];
        std::mem::replace(&mut self.items[span.start as usize + position], last)
    }

    /// Overwrites `self` with the transpose of `source`, which has `list_count` lists. `map_item`
    /// takes an item of `source` and its list index, and returns the list index and the item for
    /// `self`.
    pub fn transpose_from<U: Copy>(
        &mut self,
        source: &PackedLists<U>,
        list_count: usize,
        map_item: impl Fn(U, usize) -> (usize, T),
    ) {
        let iter_items = |list: usize| source[list].iter().map(move |&item| (item, list));
        let transposed = || {
            (0..source.spans.len()).flat_map(iter_items).map(|(item, list)| map_item(item, list))
        };
        self.spans.clear();
        self.spans.resize(list_count, Span::default());
        transposed().for_each(|(list, _)| self.spans[list].capacity += 1);
        let mut end = 0;
        for span in &mut self.spans {
            span.start = end;
            end += span.capacity;
        }
        self.items.resize(end as usize, T::default());
        transposed().for_each(|(list, item)| self.push(list, item));
    }
}

impl<T> Index<usize> for PackedLists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        let Span { start, length, .. } = self.spans[list];
        &self.items[start as usize..start as usize + length as usize]
    }
}

impl<T> IndexMut<usize> for PackedLists<T> {
    #[inline]
    fn index_mut(&mut self, list: usize) -> &mut [T] {
        let Span { start, length, .. } = self.spans[list];
        &mut self.items[start as usize..start as usize + length as usize]
    }
}
