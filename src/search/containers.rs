//! The two containers of the estimate's inner loop, where nearly all of the scout's time goes.

use super::Cost;

/// Rows of numbers, laid end to end.
pub struct Table {
    starts: Vec<u32>,
    cells: Vec<u32>,
}

impl Table {
    pub fn new<'r>(rows: impl Iterator<Item = &'r [u32]>) -> Self {
        let mut table = Self { starts: vec![0], cells: Vec::new() };
        for row in rows {
            table.cells.extend_from_slice(row);
            table.starts.push(table.cells.len() as u32);
        }
        table
    }

    pub fn row(&self, at: usize) -> &[u32] {
        &self.cells[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}

/// A priority queue for costs that never fall below the last one taken.
#[derive(Default)]
pub struct RadixQueue {
    /// Entries by the highest bit in which their cost differs from `last`.
    buckets: [Vec<(Cost, u32)>; 32],
    occupied: u32,
    last: Cost,
}

impl RadixQueue {
    pub fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.occupied, self.last) = (0, 0);
    }

    pub fn push(&mut self, cost: Cost, value: u32) {
        let bucket = (32 - (cost.max(self.last) ^ self.last).leading_zeros()).min(31);
        self.buckets[bucket as usize].push((cost, value));
        self.occupied |= 1 << bucket;
    }

    pub fn pop(&mut self) -> Option<(Cost, u32)> {
        if self.buckets[0].is_empty() {
            self.occupied &= !1;
            let lowest = self.occupied.trailing_zeros() as usize;
            let mut entries = std::mem::take(self.buckets.get_mut(lowest)?);
            self.occupied &= !(1 << lowest);
            self.last = entries.iter().map(|(cost, _)| *cost).min()?;
            entries.drain(..).for_each(|(cost, value)| self.push(cost, value));
            self.buckets[lowest] = entries;
        }
        self.buckets[0].pop()
    }
}
