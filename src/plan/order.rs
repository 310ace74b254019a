//! The transitive closure of a plan's order, as a bit matrix over moments.

#[derive(Clone, Debug, Default)]
pub struct Closure {
    /// Row `m` holds the moments that must come after `m`.
    bits: Vec<u64>,
    words: usize,
    moments: usize,
}

impl Closure {
    pub fn add_moment(&mut self) -> u32 {
        if self.moments == self.words * 64 {
            let words = self.words + self.words / 2 + 1;
            let mut bits = vec![0; words * self.moments];
            for moment in 0..self.moments {
                bits[moment * words..][..self.words].copy_from_slice(self.row(moment));
            }
            (self.bits, self.words) = (bits, words);
        }
        self.moments += 1;
        self.bits.resize(self.moments * self.words, 0);
        self.moments as u32 - 1
    }

    pub fn moments(&self) -> usize {
        self.moments
    }

    fn row(&self, moment: usize) -> &[u64] {
        &self.bits[moment * self.words..][..self.words]
    }

    pub fn is_before(&self, first: u32, second: u32) -> bool {
        self.bits[first as usize * self.words + second as usize / 64] >> (second % 64) & 1 == 1
    }

    /// Puts `second`, and all that follows it, after `first` alone.
    fn extend_row(&mut self, first: u32, second: u32) {
        let (to, from) = (first as usize * self.words, second as usize * self.words);
        for word in 0..self.words {
            self.bits[to + word] |= self.bits[from + word];
        }
        self.bits[to + second as usize / 64] |= 1 << (second % 64);
    }

    /// False if that would close a circle.
    #[must_use]
    pub fn add(&mut self, first: u32, second: u32) -> bool {
        if first == second || self.is_before(second, first) {
            return false;
        }
        if !self.is_before(first, second) {
            for moment in 0..self.moments as u32 {
                if moment == first || self.is_before(moment, first) && !self.is_before(moment, second) {
                    self.extend_row(moment, second);
                }
            }
        }
        true
    }

    /// The closure of these edges alone, or `None` if they form a circle.
    pub fn rebuilt(&self, mut edges: Vec<(u32, u32)>) -> Option<Self> {
        let mut closure = Self { bits: vec![0; self.bits.len()], ..*self };
        let mut later_left = vec![0u32; self.moments];
        edges.iter().for_each(|&(first, _)| later_left[first as usize] += 1);
        edges.sort_unstable_by_key(|&(_, second)| second);
        let mut ready: Vec<u32> = (0..self.moments as u32).filter(|&moment| later_left[moment as usize] == 0).collect();
        while let Some(moment) = ready.pop() {
            let into =
                edges[edges.partition_point(|edge| edge.1 < moment)..].iter().take_while(|edge| edge.1 == moment);
            for &(first, _) in into {
                if !closure.is_before(first, moment) {
                    closure.extend_row(first, moment);
                }
                later_left[first as usize] -= 1;
                ready.extend((later_left[first as usize] == 0).then_some(first));
            }
        }
        later_left.iter().all(|&left| left == 0).then_some(closure)
    }
}
