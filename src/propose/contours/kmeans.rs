//! The main colour of a set of pixels.

use crate::scene::Color;

const CLUSTERS: usize = 3;
/// Lloyd's iterations: three clusters settle in fewer.
const ROUNDS: usize = 6;

/// The centre of the largest of three k-means clusters of at least one colour.
pub(super) fn main_color(colors: &[Color]) -> Color {
    // Seeded with the mean, then each time with the colour that is farthest from all seeds.
    let mut centres = [colors.iter().sum::<Color>() / colors.len() as f32; CLUSTERS];
    for seeded in 1..CLUSTERS {
        let gaps = colors.iter().map(|color| (nearest(&centres[..seeded], color).1, color));
        centres[seeded] = *gaps.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a colour").1;
    }
    let mut largest = 0;
    for _ in 0..ROUNDS {
        let (mut sums, mut counts) = ([Color::zeros(); CLUSTERS], [0; CLUSTERS]);
        for color in colors {
            let (cluster, _) = nearest(&centres, color);
            sums[cluster] += color;
            counts[cluster] += 1;
        }
        let before = centres;
        for cluster in (0..CLUSTERS).filter(|&cluster| counts[cluster] > 0) {
            centres[cluster] = sums[cluster] / counts[cluster] as f32;
        }
        largest = (0..CLUSTERS).max_by_key(|&cluster| counts[cluster]).unwrap_or(0);
        if centres == before {
            break;
        }
    }
    centres[largest]
}

/// The nearest centre and its squared distance.
fn nearest(centres: &[Color], color: &Color) -> (usize, f32) {
    let distances = centres.iter().map(|centre| (centre - color).norm_squared()).enumerate();
    distances.fold((0, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_colours_do_not_tint_the_main_one() {
        let [red, green, white] =
            [[0.9, 0.1, 0.1, 1.0], [0.1, 0.8, 0.2, 1.0], [1.0; 4]].map(Color::from);
        let colors = [vec![green; 30], vec![red; 45], vec![white; 25]].concat();
        assert!((main_color(&colors) - red).amax() < 1e-5);
    }
}
