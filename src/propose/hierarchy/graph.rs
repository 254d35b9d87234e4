//! Greedy merging of neighbouring clusters, in rounds.

use rayon::prelude::*;

use crate::control::checkpoint_at;
use crate::sets::Sets;

/// A thread prices at least this many borders.
const BORDERS_IN_TASK: usize = 2048;

/// Pixels that can be merged with others in constant time.
pub(super) trait Cluster: Copy + Sync {
    fn merged(&self, other: &Self) -> Self;

    /// The squared error that merging adds.
    fn added_error(&self, other: &Self) -> f32;
}

#[derive(Clone, Copy)]
pub(super) struct Border {
    pub between: [u32; 2],
    /// In pixel sides; zero where the two touch only at a corner.
    pub length: f32,
}

#[derive(Clone)]
pub(super) struct Graph<C> {
    pub clusters: Vec<C>,
    pub borders: Vec<Border>,
    /// For each of the clusters that the graph began with, the one that now holds it.
    pub homes: Vec<u32>,
}

impl<C: Cluster> Graph<C> {
    pub fn new(clusters: Vec<C>, borders: Vec<Border>) -> Self {
        Self { homes: (0..clusters.len() as u32).collect(), clusters, borders }
    }

    /// One round: cheapest first, merges neighbours whose added error over (border length +
    /// `overhead`) is within `limit`, while more than `fewest` clusters are left. Returns how many
    /// merges it made.
    pub fn merge(&mut self, limit: f32, overhead: f32, fewest: usize) -> usize {
        let cost = |clusters: &[C], [a, b]: [u32; 2], length: f32| {
            clusters[a as usize].added_error(&clusters[b as usize]).max(0.0) / (length + overhead)
        };
        // Costs are not negative, so their bits sort as they do.
        let mut queue: Vec<u64> = self
            .borders
            .par_iter()
            .enumerate()
            .with_min_len(BORDERS_IN_TASK)
            .inspect(|&(index, _)| checkpoint_at(index))
            .map(|(index, border)| {
                (cost(&self.clusters, border.between, border.length), index as u64)
            })
            .filter(|(cost, _)| *cost <= limit)
            .map(|(cost, index): (f32, u64)| u64::from(cost.to_bits()) << 32 | index)
            .collect();
        queue.par_sort_unstable();
        let mut sets = Sets::new(self.clusters.len());
        let (mut merges, most) = (0, self.clusters.len().saturating_sub(fewest));
        for (step, entry) in queue.into_iter().enumerate() {
            checkpoint_at(step);
            let border = self.borders[entry as u32 as usize];
            let [a, b] = border.between.map(|cluster| sets.find(cluster));
            if merges < most && a != b && cost(&self.clusters, [a, b], border.length) <= limit {
                let merged = self.clusters[a as usize].merged(&self.clusters[b as usize]);
                self.clusters[sets.join(a, b) as usize] = merged;
                merges += 1;
            }
        }
        self.contract(sets);
        merges
    }

    /// Keeps one cluster for each set, the one that names it, and one border for each pair.
    pub fn contract(&mut self, sets: Sets) {
        let numbers = sets.numbers();
        let mut count = 0;
        for (index, &number) in numbers.iter().enumerate() {
            checkpoint_at(index);
            if number as usize == count {
                self.clusters[count] = self.clusters[index];
                count += 1;
            }
        }
        self.clusters.truncate(count);
        self.homes.iter_mut().for_each(|home| *home = numbers[*home as usize]);

        // A counting sort by the lower cluster brings each pair's borders near each other.
        let mut ends = vec![0u32; count + 1];
        self.borders.retain_mut(|border| {
            let [a, b] = border.between.map(|cluster| numbers[cluster as usize]);
            border.between = [a.min(b), a.max(b)];
            ends[a.min(b) as usize + 1] += u32::from(a != b);
            a != b
        });
        (1..=count).for_each(|index| ends[index] += ends[index - 1]);
        let mut sorted = self.borders.clone();
        for (step, border) in self.borders.drain(..).enumerate() {
            checkpoint_at(step);
            let end = &mut ends[border.between[0] as usize];
            sorted[*end as usize] = border;
            *end += 1;
        }
        let mut latest = vec![u32::MAX; count];
        for (step, border) in sorted.into_iter().enumerate() {
            checkpoint_at(step);
            let slot = &mut latest[border.between[1] as usize];
            match self.borders.get_mut(*slot as usize) {
                Some(known) if known.between == border.between => known.length += border.length,
                _ => {
                    *slot = self.borders.len() as u32;
                    self.borders.push(border);
                }
            }
        }
    }
}
