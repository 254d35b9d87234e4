//! Local changes that lower the objective.

mod prune;

pub(crate) use prune::prune;
