//! Dissolves regions that only anti-aliasing made.
//!
//! Where a line gets thinner than a pixel, its colour fades into what lies around it, and merging
//! by colour cuts it into dashes of many tints. Each such tint is a mixture of the line's own
//! colour and of the colours beside it.

use kurbo::Rect;
use nalgebra::Matrix2;

use super::graph::Graph;
use super::region::Region;
use crate::control::checkpoint_at;
use crate::scene::Color;
use crate::sets::Sets;

/// A region that has grown by this factor is no longer a sliver.
const GROWN: f32 = 2.0;
/// The least share of a line's colour in its faded continuation.
const LEAST_INK: f32 = 0.2;
/// Keeps the mixture solvable when the two grounds are alike.
const RIDGE: f32 = 1e-3;
/// The squared error that a mixture may leave, as a share of what the ink explains.
const UNEXPLAINED: f32 = 0.02;
/// The least squared distance between a line and its ground.
const INK_CONTRAST: f32 = 0.05;

/// Merges each sliver into the neighbour of which it is the faded continuation or the soft edge.
/// A sliver is at most `width` px wide on average.
pub(super) fn dissolve(graph: &mut Graph<Region>, width: f32, canvas: Rect) {
    let mut neighbours = vec![Vec::new(); graph.clusters.len()];
    for (step, border) in graph.borders.iter().enumerate() {
        checkpoint_at(step);
        let [a, b] = border.between;
        neighbours[a as usize].push((b, border.length));
        neighbours[b as usize].push((a, border.length));
    }
    let colors: Vec<_> = graph.clusters.iter().map(|region| region.moments.mean()).collect();
    let areas: Vec<_> = graph.clusters.iter().map(|region| region.area).collect();
    let mut sets = Sets::new(colors.len());
    for (index, mut around) in neighbours.into_iter().enumerate() {
        checkpoint_at(index);
        let perimeter: f32 = around.iter().map(|(_, length)| length).sum();
        // Once it has taken in others, its own borders no longer tell what it is.
        let has_grown =
            graph.clusters[sets.find(index as u32) as usize].area > GROWN * areas[index];
        // The canvas's rim is a border too, though it is not in the graph.
        let on_rim = !canvas.inflate(-0.75, -0.75).contains(graph.clusters[index].moments.centre());
        let sides = if on_rim && canvas.size().min_side() > 4.0 { 1.0 } else { 2.0 };
        if has_grown || sides * areas[index] > width * perimeter {
            continue;
        }
        around.sort_by(|a, b| b.1.total_cmp(&a.1));
        let source = |&(ink, _): &(u32, f32)| {
            let mut grounds = around.iter().filter(|(other, _)| *other != ink);
            let first = grounds.next()?.0;
            let second = grounds
                .next()
                .filter(|(_, length)| *length > 0.2 * perimeter)
                .map_or(first, |side| side.0);
            let [ink_color, first, second] =
                [ink, first, second].map(|region| colors[region as usize]);
            Some((ink, ink_share(colors[index], ink_color, [first, second])?))
        };
        // The sides of a line are its long borders, so its continuation is the source with least.
        if let Some((ink, _)) =
            around.iter().rev().filter_map(source).find(|(_, share)| *share > LEAST_INK)
        {
            let [own, other] = [index as u32, ink].map(|region| sets.find(region));
            if own != other {
                let area = graph.clusters[own as usize].area + graph.clusters[other as usize].area;
                let mut kept = graph.clusters[other as usize];
                kept.area = area;
                graph.clusters[sets.join(own, other) as usize] = kept;
            }
        }
    }
    graph.contract(sets);
}

/// How much `ink` is in `color`, if that is a mixture of it and the two grounds.
fn ink_share(color: Color, ink: Color, [first, second]: [Color; 2]) -> Option<f32> {
    let (along, across, wanted) = (ink - first, second - first, color - first);
    let gram = Matrix2::new(
        along.dot(&along) + 1e-6,
        along.dot(&across),
        along.dot(&across),
        across.dot(&across) + RIDGE,
    );
    let shares =
        gram.try_inverse()? * nalgebra::Vector2::new(along.dot(&wanted), across.dot(&wanted));
    let share = shares.x.clamp(0.0, 1.0);
    let mixture = along * share + across * shares.y.clamp(0.0, 1.0 - share);
    let unexplained = (wanted - mixture).norm_squared();
    (unexplained < UNEXPLAINED * (along * share).norm_squared()
        && along.norm_squared() > INK_CONTRAST)
        .then_some(share)
}
