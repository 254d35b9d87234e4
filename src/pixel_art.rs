//! Recognises pixel art and QR codes, enlarged ones too, and draws their squares exactly.

use std::collections::{BTreeMap, HashSet};

use kurbo::Point;
use rayon::prelude::*;

use crate::bitmap::{Bitmap, Crack, Span, color_of, pixel_of};
use crate::inks::Inks;
use crate::scene::{Contour, Paint, Rgba, Segment, Shape, share_of};
use crate::{Background, Options};

/// The longest side of pixel art that is not enlarged, and the most cells along one that is.
const LONGEST: usize = 400;
/// The same when the user says that it is pixel art. It bounds the size of the file.
pub(crate) const LONGEST_FORCED: usize = 1024;
/// The most colours of each kind.
const MOST_COLORS: usize = 64;
const MOST_ENLARGED_COLORS: usize = 256;
/// With so few colours, a mixture of two others is a shade that was chosen, and no anti-aliasing.
const FEW_COLORS: usize = 8;
/// That holds up to this side in px. Beyond it, equal dots may have few colours, and a shade must
/// fill an area somewhere.
const SPRITE: usize = 64;
/// Otherwise at most this share of the cells on edges may be mixtures.
const MIXTURES: f32 = 0.15;
/// The squared distance from a true mixture that rounding accounts for.
const ROUNDED: f32 = 2e-4;
/// The least corners for each cell. An aliased disc of 32 px has 0.09, a sprite 0.2 to 0.5.
const CORNERS: f32 = 0.12;
/// Enlarged art has at least this many steps along each side, and this share of them are one cell.
const FEWEST_STEPS: usize = 4;
const SINGLE_STEPS: f32 = 0.6;

/// A picture without its repeated rows and columns.
pub(crate) struct Grid {
    cells: Bitmap,
    /// Where each column and each row of cells starts, and where the last one ends, in px.
    borders: [Vec<usize>; 2],
}

/// How many a picture has, unless they are more than `most`.
fn colors(bitmap: &Bitmap, most: usize) -> Option<usize> {
    let (mut colors, mut runs) = (HashSet::new(), Span::runs(&bitmap.pixels, 0, 0));
    runs.all(|(_, color)| !colors.insert(color) || colors.len() <= most).then_some(colors.len())
}

impl Grid {
    /// None if there would be more than `most` cells along a side.
    pub fn new(bitmap: &Bitmap, most: usize) -> Option<Self> {
        let changes = (0..bitmap.height).filter(|&y| y == 0 || bitmap.row(y) != bitmap.row(y - 1));
        let mut rows =
            Some(Vec::from_iter(changes.take(most + 1))).filter(|rows| rows.len() <= most)?;
        let changes =
            |&x: &usize| x == 0 || rows.iter().any(|&y| bitmap.row(y)[x] != bitmap.row(y)[x - 1]);
        let columns = Vec::from_iter((0..bitmap.width).filter(changes).take(most + 1));
        let mut columns = Some(columns).filter(|columns| columns.len() <= most)?;
        let pixels = rows.iter().flat_map(|&y| columns.iter().map(move |&x| bitmap.row(y)[x]));
        let cells = Bitmap::new(columns.len(), rows.len(), pixels.collect());
        columns.push(bitmap.width);
        rows.push(bitmap.height);
        Some(Self { cells, borders: [columns, rows] })
    }

    /// The grid of a picture whose squares are meant as such. A drawing that merely lacks
    /// anti-aliasing has long outlines, and so few corners for its area.
    pub fn recognise(bitmap: &Bitmap) -> Option<Self> {
        // The middle row and column rule out most pictures at next to no cost.
        let column = (0..bitmap.height).map(|y| bitmap.row(y)[bitmap.width / 2]);
        let is_fine = |line: &[[u8; 4]]| {
            line.windows(3).any(|three| three[0] != three[1] && three[1] != three[2])
        };
        let is_small = bitmap.width.max(bitmap.height) <= LONGEST;
        let is_fine = is_fine(bitmap.row(bitmap.height / 2)) || is_fine(&Vec::from_iter(column));
        if is_fine && (!is_small || colors(bitmap, MOST_COLORS).is_none()) {
            return None;
        }
        let grid = Self::new(bitmap, LONGEST)?;
        let pitches = grid.borders.each_ref().map(|borders| pitch(borders));
        let is_enlarged =
            matches!(pitches, [Some(x), Some(y)] if x.abs_diff(y) <= 1 && x.min(y) > 1);
        let most = if is_enlarged { MOST_ENLARGED_COLORS } else { MOST_COLORS };
        let is_sprite = bitmap.width.max(bitmap.height) <= SPRITE;
        let colors = (is_enlarged || is_small).then(|| colors(&grid.cells, most))??;
        let is_art = (is_enlarged || (pitches == [Some(1); 2] && grid.corners() >= CORNERS))
            && if colors > FEW_COLORS {
                grid.mixtures(&HashSet::new()) <= MIXTURES
            } else {
                is_enlarged || is_sprite || grid.mixtures(&grid.shades()) <= MIXTURES
            };
        is_art.then_some(grid)
    }

    fn places(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let window = self.cells.window();
        (0..window.y1).flat_map(move |y| (0..window.x1).map(move |x| (x, y)))
    }

    /// For each pixel between the margins.
    fn corners(&self) -> f32 {
        let is_corner = |&(x, y): &(i32, i32)| {
            let [a, b, c, d] =
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| self.cells.color(x + dx, y + dy));
            !((a == b && c == d) || (a == c && b == d))
        };
        let inner = self.borders.iter().map(|borders| borders[borders.len() - 2] - borders[1]);
        self.places().filter(is_corner).count() as f32 / inner.product::<usize>() as f32
    }

    /// The colours that fill two by two cells.
    fn shades(&self) -> HashSet<[u8; 4]> {
        let pairs =
            |y: usize| self.cells.row(y).array_windows().zip(self.cells.row(y - 1).array_windows());
        let squares = (1..self.cells.height).flat_map(pairs);
        squares
            .filter(|(own @ [a, b], above)| a == b && own == above)
            .map(|([a, _], _)| *a)
            .collect()
    }

    /// The share of the cells on edges that lie between two opposite neighbours in colour, and are
    /// none of the `shades`.
    fn mixtures(&self, shades: &HashSet<[u8; 4]>) -> f32 {
        let (mut edges, mut mixtures) = (0, 0);
        for (x, y) in self.places() {
            let own = self.cells.color(x, y);
            let pairs = [(1, 0), (0, 1)]
                .map(|(dx, dy)| [-1, 1].map(|to| self.cells.color(x + to * dx, y + to * dy)));
            edges += usize::from(pairs.as_flattened().iter().any(|other| *other != own));
            mixtures += usize::from(
                !shades.contains(&pixel_of(own))
                    && pairs.iter().any(|&[a, b]| {
                        let mixture = a.lerp(&b, share_of(own, a, b));
                        own != a && own != b && (mixture - own).norm_squared() < ROUNDED
                    }),
            );
        }
        mixtures as f32 / edges.max(1) as f32
    }

    /// Gives the cells the backdrop and the inks that the options ask for.
    pub fn restyle(&mut self, options: &Options) {
        if options.background != Background::Keep && self.cells.is_opaque() {
            let backdrop = self.backdrop();
            self.cells
                .pixels
                .iter_mut()
                .filter(|cell| **cell == backdrop)
                .for_each(|cell| *cell = [0; 4]);
        }
        if let Background::Color(color) = options.background {
            self.cells = crate::prepare::on_color(&self.cells, Rgba::opaque(color).premultiplied());
        }
        if options.has_inks() {
            let colors =
                self.cells.pixels.iter().map(|&cell| Rgba::from_premultiplied(color_of(cell)));
            let inks = Inks::choose(colors.clone().map(|color| (color, 1.0)), options);
            let ink = |color| {
                if Inks::takes(color) {
                    pixel_of(inks.nearest(color).premultiplied())
                } else {
                    [0; 4]
                }
            };
            self.cells.pixels = colors.map(ink).collect();
        }
    }

    /// The commonest colour along the picture's border.
    fn backdrop(&self) -> [u8; 4] {
        let ([columns, rows], mut votes) = (&self.borders, BTreeMap::new());
        for (x, y) in self.places().map(|(x, y)| (x as usize, y as usize)) {
            let outer_sides = |at: usize, borders: &[usize]| {
                usize::from(at == 0) + usize::from(at + 2 == borders.len())
            };
            *votes.entry(self.cells.row(y)[x]).or_insert(0) += outer_sides(x, columns)
                * (rows[y + 1] - rows[y])
                + outer_sides(y, rows) * (columns[x + 1] - columns[x]);
        }
        votes.into_iter().max_by_key(|&(_, votes)| votes).expect("there is a cell").0
    }

    /// One shape for each colour, and whether the first is a rectangle under the whole picture.
    pub fn shapes(&self) -> (Vec<Shape>, bool) {
        let mut spans: BTreeMap<[u8; 4], Vec<Span>> = BTreeMap::new();
        for y in 0..self.cells.height {
            let runs = Span::runs(self.cells.row(y), 0, y as i32).filter(|(_, cell)| cell[3] > 0);
            runs.for_each(|(span, cell)| spans.entry(cell).or_default().push(span));
        }
        let [columns, rows] = &self.borders;
        let corner =
            |(x, y): (i32, i32)| Point::new(columns[x as usize] as f64, rows[y as usize] as f64);
        let backdrop = self.cells.is_opaque().then(|| self.backdrop());
        let mut spans = Vec::from_iter(spans);
        spans.sort_by_cached_key(|(cell, spans)| {
            (Some(*cell) != backdrop, std::cmp::Reverse(spans.iter().map(Span::len).sum::<usize>()))
        });
        let shapes = spans.par_iter().map(|(cell, spans)| {
            let outline = |cracks: Vec<Crack>| {
                Contour::new(Crack::turns(&cracks).map(corner).map(Segment::line).collect())
            };
            let contours = if Some(*cell) == backdrop {
                let far = corner((self.cells.width as i32, self.cells.height as i32));
                vec![Contour::rectangle(kurbo::Rect::from_points(Point::ZERO, far))]
            } else {
                Crack::loops(spans, |x, y| Span::hold(spans, x, y))
                    .into_iter()
                    .map(outline)
                    .collect()
            };
            Shape::filled(contours, Paint::solid(color_of(*cell)))
        });
        (shapes.collect(), backdrop.is_some())
    }
}

/// The px in a cell, if most steps between the margins are that long or, rounded up, one longer.
fn pitch(borders: &[usize]) -> Option<usize> {
    let inner = borders.get(1..borders.len() - 1)?;
    let steps = Vec::from_iter(inner.windows(2).map(|pair| pair[1] - pair[0]));
    let least = *steps.iter().min()?;
    let single = steps.iter().filter(|&&step| step <= least + 1).count();
    (steps.len() >= FEWEST_STEPS && single as f32 >= SINGLE_STEPS * steps.len() as f32)
        .then_some(least)
}
