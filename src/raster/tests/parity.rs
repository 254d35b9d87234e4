//! Every back end says what the scalar CPU code says, in all that the oracle cannot judge too.

use fearless_simd::Level;

use super::backends;
use super::cases::{Sides, cases};
use super::extremes::extremes;
use crate::bitmap::{Bitmap, Window};
use crate::raster::check::{distance, results};
use crate::raster::{Backend, Cpu, Evaluation, Rendering, Request, Stroking};
use crate::scene::Shape;

/// The distance between two lists of sums, as a share of their length: the error of `f32`, and of
/// coverage in steps of 2⁻²².
const SUMS: f64 = 1e-4;
/// In levels of 255, where rounding falls the other way.
const PIXEL: u8 = 1;
/// The share of pixels whose owner may differ, since a shape covers just half of them.
const OWNERS: f64 = 0.005;

#[test]
fn seeded_stacks_agree() {
    for case in cases(&[Sides::OnGrid, Sides::Straight, Sides::Curved], 8) {
        compare(&case.to_string(), &case.target, &case.shapes, &case.requests());
    }
}

#[test]
fn empty_and_overfull_tiles_outsiders_and_odd_sizes_agree() {
    for (name, target, shapes) in extremes() {
        let Window { x1, y1, .. } = target.window();
        let requests = [
            ("canvas", target.window()),
            ("last pixel", Window { x0: x1 - 1, y0: y1 - 1, x1, y1 }),
            ("no pixel", Window::default()),
        ];
        compare(&name, &target, &shapes, &requests.map(|(over, part)| (over, Request::over(part))));
    }
}

fn compare(scene: &str, target: &Bitmap, shapes: &[Shape], requests: &[(&str, Request)]) {
    let scalar = Cpu::with_level(target, Level::fallback());
    let scalar = Stroking(&scalar);
    for (name, backend) in backends(target) {
        let backend = Stroking(backend.as_ref());
        let [found, expected] = [&backend, &scalar].map(|backend| backend.render(shapes));
        compare_renderings(&format!("{name}, {scene}"), &found, &expected);
        for &(over, request) in requests {
            let [found, expected] = [&backend, &scalar].map(|backend| {
                let evaluation = backend.evaluate(shapes, &Request { edges: true, ..request });
                Vec::from_iter(results(&evaluation).into_iter().chain(more_results(&evaluation)))
            });
            for ((what, found), (_, expected)) in found.iter().zip(&expected) {
                let distance = distance(found, expected);
                assert!(distance <= SUMS, "{name}, {scene}, {over}: {what} are {distance:e} off");
            }
        }
    }
}

fn compare_renderings(context: &str, found: &Rendering, expected: &Rendering) {
    let [levels, expected_levels] = [found, expected].map(|all| all.image.pixels.as_flattened());
    assert_eq!(levels.len(), expected_levels.len(), "{context}");
    let worst = levels.iter().zip(expected_levels).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst <= Some(PIXEL), "{context}: a pixel is {worst:?} levels off");
    let owners = found.owners.values.iter().zip(&expected.owners.values);
    let wrong = owners.clone().filter(|(a, b)| a != b).count();
    assert!(wrong as f64 <= OWNERS * owners.len() as f64, "{context}: {wrong} owners differ");
}

/// What the self-check leaves out. Edges come in any order, so each segment's are added up.
fn more_results(evaluation: &Evaluation) -> [(&'static str, Vec<f64>); 5] {
    let Evaluation { shapes, edges, .. } = evaluation;
    let mut sums = vec![[0.0; 4]; edges.iter().map(|e| e.segment as usize + 1).max().unwrap_or(0)];
    for edge in edges {
        let terms = [1.0, edge.t, edge.alone].map(|factor| factor * edge.stiffness);
        for (sum, term) in
            sums[edge.segment as usize].iter_mut().zip(terms.iter().chain([&edge.pull]))
        {
            *sum += f64::from(*term);
        }
    }
    let widths = shapes.iter().flat_map(|terms| [terms.width.pull, terms.width.stiffness]);
    let places = |range: std::ops::Range<usize>| {
        shapes.iter().flat_map(|terms| terms.moments.place[range.clone()].to_vec()).collect()
    };
    [
        ("edges", sums.into_flattened()),
        ("widths", widths.map(f64::from).collect()),
        ("areas", places(0..1)),
        ("centres", places(1..3)),
        ("spreads", places(3..6)),
    ]
}
