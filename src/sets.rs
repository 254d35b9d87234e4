//! Union-find.

/// Disjoint sets of indices, each named by its lowest member.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn find(&mut self, mut index: u32) -> u32 {
        while self.0[index as usize] != index {
            let above = self.0[self.0[index as usize] as usize];
            self.0[index as usize] = above;
            index = above;
        }
        index
    }

    /// Joins the sets that have these names, and returns the name of their union.
    pub fn join(&mut self, a: u32, b: u32) -> u32 {
        self.0[a.max(b) as usize] = a.min(b);
        a.min(b)
    }

    /// Joins the sets that hold these indices.
    pub fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.join(a, b);
    }

    /// For each index, the number of its set, counting from 0 in the order of their names.
    pub fn numbers(mut self) -> Vec<u32> {
        let mut count = 0;
        for index in 0..self.0.len() {
            let parent = self.0[index] as usize;
            self.0[index] = if parent == index { count } else { self.0[parent] };
            count += u32::from(parent == index);
        }
        self.0
    }
}
