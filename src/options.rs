//! The one table of options that serves every interface.

use std::time::Duration;

/// An amount of effort and a choice of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// Least effort.
    Fast,
    /// The default.
    Balanced,
    /// Searches and refines for longer.
    Best,
    /// The published method, in its published configuration.
    Paper,
}

/// The settings of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How much effort to spend.
    pub preset: Preset,
    /// The most paths that the result may have.
    pub max_paths: Option<usize>,
    /// From 0 to 10. Each step up halves the price of a node.
    pub detail: f32,
    /// When this has passed, the best result so far is returned.
    pub time_limit: Option<Duration>,
    /// Seeds the Bayesian optimiser.
    pub seed: u64,
    /// Worker threads; `None` is one for each core.
    pub threads: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            preset: Preset::Balanced,
            max_paths: None,
            detail: 5.0,
            time_limit: None,
            seed: 0,
            threads: None,
        }
    }
}
