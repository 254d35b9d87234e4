//! The number of threads changes no bit of any result.

use rayon::ThreadPoolBuilder;

use super::backends;
use super::cases::{Case, Sides, cases};
use crate::raster::{Backend, Evaluation, Rendering, Request};

#[test]
fn one_thread_and_four_give_the_same_bits() {
    let pools = [1, 4].map(|count| ThreadPoolBuilder::new().num_threads(count).build().unwrap());
    for case in cases(&[Sides::Curved], 4) {
        for (name, backend) in backends(&case.target) {
            let backend = backend.as_ref();
            let [one, four] = pools.each_ref().map(|pool| pool.install(|| results(backend, &case)));
            assert_eq!(one.len(), four.len(), "{name}, {case}");
            for (one, four) in one.iter().zip(&four) {
                assert_eq!(one, four, "{name}, {case}");
            }
        }
    }
}

/// All that a back end says of a case, as text. Numbers that differ in any bit print differently.
fn results(backend: &dyn Backend, case: &Case) -> Vec<String> {
    let Rendering { image, owners } = backend.render(&case.shapes);
    let mut lines = vec![format!("{image:?}"), format!("{owners:?}")];
    for (over, request) in case.requests() {
        let Evaluation { loss, segments, shapes, edges } =
            backend.evaluate(&case.shapes, &Request { edges: true, ..request });
        lines.push(format!("{over}: loss {loss:?}"));
        lines.extend(segments.iter().map(|terms| format!("{over}: {terms:?}")));
        lines.extend(shapes.iter().map(|terms| format!("{over}: {terms:?}")));
        // Callers add these up, so their order must not vary either.
        lines.extend(edges.iter().map(|edge| format!("{over}: {edge:?}")));
    }
    lines
}
