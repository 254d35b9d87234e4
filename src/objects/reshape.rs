//! What a part of a shape becomes in one layer: it stays as it is, is cut at the object's outline,
//! or grows under the objects above.

use std::collections::BTreeMap;

use kurbo::{Point, Rect};

use super::division::{GROUND, mean_color, most_voted};
use super::grid::{Grid, Pixel, around, grown, pixels, window_of};
use super::parts::{coverage, steps, stretches};
use super::peel::Heir;
use super::{Change, Kind};
use crate::bitmap::{Bitmap, Labels, Window, pixel_at};
use crate::job::Job;
use crate::outline;
use crate::scene::{Contour, Paint, Shape};

/// Coverages, of 255, from which a pixel is inside a fill, and from which it surely is.
const INSIDE: u8 = 128;
const WELL_INSIDE: u8 = 192;
/// Fewer pixels than this are no reason to give a part to a layer, or to change it.
const FEWEST: usize = 4;
/// The same for the length of a line, besides its width.
const SHORTEST: usize = 6;
/// How far a shape reaches under what hides it, in px.
const UNDERLAP: u16 = 2;
/// A part is cut if it drew this much of the objects above, for each pixel of its own layer,
const FOREIGN: f64 = 0.25;
/// and grows if it lacks this share of what it inherits.
const LACKING: f64 = 0.25;
/// In a drawing, a shape that goes on for this many px under an object knows its own way.
const BRIDGED: u16 = 5;
/// The px around a part that its new outline may need.
const MARGIN: f64 = 4.0;

/// A drawing in parts, over the objects of its picture.
pub(super) struct Map<'a> {
    pub job: &'a Job<'a>,
    pub kind: Kind,
    pub parts: &'a [Shape],
    pub owners: &'a Labels,
    /// They rise with the objects' depth.
    pub labels: &'a Grid<u32>,
}

/// One layer, with the objects above it peeled off.
pub(super) struct Peeled<'a> {
    label: u32,
    heirs: &'a Grid<Heir>,
    /// The pixels that each part has inherited.
    gains: BTreeMap<u32, Vec<Pixel>>,
}

impl<'a> Peeled<'a> {
    pub fn new(label: u32, heirs: &'a Grid<Heir>) -> Self {
        let mut gains = BTreeMap::<_, Vec<_>>::new();
        for (pixel, heir) in pixels(heirs.window).zip(&heirs.values) {
            if heir.label == label && heir.depth > 0 {
                gains.entry(heir.owner).or_default().push(pixel);
            }
        }
        Self { label, heirs, gains }
    }
}

impl Map<'_> {
    fn is_sealed(&self, (x, y): Pixel) -> bool {
        self.parts.get(self.owners.get(x, y) as usize).is_some_and(|part| part.paint.is_opaque())
    }

    fn hides(&self, part: u32, pixel: Pixel) -> bool {
        self.owners.get(pixel.0, pixel.1) > part && self.is_sealed(pixel)
    }

    fn window(&self, bounds: Rect) -> Window {
        self.labels.window.crop(bounds.inflate(MARGIN, MARGIN))
    }

    /// The labels of the layers in which a part shows, the one with most of it first.
    pub fn homes(&self, index: u32) -> Vec<u32> {
        let part = &self.parts[index as usize];
        let window = self.window(part.bounds());
        let first = self.labels.get((window.x0, window.y0)).unwrap_or(GROUND);
        if pixels(window).all(|pixel| self.labels[pixel] == first) {
            return vec![first];
        }
        let mut votes = [BTreeMap::new(), BTreeMap::new()];
        let mut vote = |pixel: Pixel, is_inside: bool| {
            let rank = usize::from(!is_inside || self.hides(index, pixel));
            self.labels.get(pixel).map(|label| *votes[rank].entry(label).or_insert(0) += 1)
        };
        if part.stroke.is_some() {
            part.contours.iter().flat_map(steps).for_each(|step| _ = vote(step.pixel, true));
        } else {
            let coverage = coverage(part, window);
            let touched = pixels(window).filter(|&pixel| coverage[pixel] > 0);
            touched.for_each(|pixel| _ = vote(pixel, coverage[pixel] >= INSIDE));
        }
        let main = votes.iter().find_map(most_voted).unwrap_or(first);
        let others =
            votes[0].iter().filter(|&(&label, &count)| label != main && count >= self.fewest(part));
        [main].into_iter().chain(others.map(|(&label, _)| label)).collect()
    }

    fn fewest(&self, part: &Shape) -> usize {
        let of_fill = if self.kind == Kind::PixelArt { 1 } else { FEWEST };
        part.stroke.map_or(of_fill, |stroke| SHORTEST + stroke.width as usize)
    }

    /// A shape in an object's mean colour that lies under all of it, just inside its outline.
    pub fn base(&self, Peeled { label, heirs, .. }: &Peeled) -> Option<Shape> {
        let is_inside = |pixel| heirs[pixel].label == *label && self.is_sealed(pixel);
        let mut own = Vec::from_iter(pixels(heirs.window).filter(|&pixel| is_inside(pixel)));
        let window = window_of(own.iter().copied(), MARGIN, heirs.window)?;
        let inset = (self.kind != Kind::PixelArt).into();
        let at_rim = grown(window, inset, |pixel| !is_inside(pixel));
        let matte = self.smoothed(window, |pixel| !at_rim[pixel]);
        let contours = self.traced(&matte, |pixel| self.labels.get(pixel) == Some(*label));
        own.retain(|&pixel| self.labels[pixel] == *label);
        let color = mean_color(self.job.bitmap, &own)?;
        Some(Shape::filled(contours, self.job.inks.paint(Paint::solid(color / color.w))))
    }

    /// The contours of a part in a layer, unless they are its own.
    pub fn reshaped(&self, index: u32, layer: &Peeled) -> Option<(Vec<Contour>, Change)> {
        let part = &self.parts[index as usize];
        if part.stroke.is_none() {
            return self.refilled(index, layer);
        }
        let is_foreign = |pixel| {
            self.labels.get(pixel).is_some_and(|label| {
                label < layer.label || (label > layer.label && !self.hides(index, pixel))
            })
        };
        Some((stretches(&part.contours[0], self.fewest(part), is_foreign)?, Change::Cut))
    }

    fn refilled(&self, index: u32, layer: &Peeled) -> Option<(Vec<Contour>, Change)> {
        let (part, Peeled { label, heirs, gains }) = (&self.parts[index as usize], layer);
        let inherited = gains.get(&index).map_or_default(Vec::as_slice);
        let gain = window_of(inherited.iter().copied(), 0.0, heirs.window);
        let bounds = gain.map_or(part.bounds(), |gain| gain.rect().union(part.bounds()));
        let window = self.window(bounds);
        if pixels(window).all(|pixel| self.labels[pixel] == *label) {
            return None;
        }
        let coverage = coverage(part, window);
        let shows = |pixel| coverage.get(pixel) >= Some(INSIDE) && !self.hides(index, pixel);
        let is_covered = |pixel| self.labels[pixel] > *label && self.is_sealed(pixel);
        let is_own = |pixel| self.labels[pixel] == *label;
        let inherits = |pixel| {
            is_covered(pixel) && (heirs[pixel].label, heirs[pixel].owner) == (*label, index)
        };

        let (mut spills, mut foreign, mut lent, mut kept) = (0, 0, 0, 0);
        pixels(window).filter(|&pixel| coverage[pixel] >= INSIDE).for_each(|pixel| {
            let (shows, is_own, is_covered) = (shows(pixel), is_own(pixel), is_covered(pixel));
            spills += usize::from(coverage[pixel] >= WELL_INSIDE && !is_own && !is_covered);
            foreign += usize::from(shows && is_covered && !inherits(pixel));
            lent += usize::from(shows && is_covered);
            kept += usize::from(shows && is_own);
        });
        let fewest = self.fewest(part);
        let is_foreign = self.kind == Kind::PixelArt || lent as f64 > FOREIGN * kept as f64;
        let is_cut = spills >= fewest || (foreign >= fewest && is_foreign);
        let telling = inherited.iter().copied().filter(|&pixel| {
            inherits(pixel) && (self.kind != Kind::Drawing || heirs[pixel].depth <= BRIDGED)
        });
        let lacking = telling.clone().filter(|&pixel| coverage[pixel] < INSIDE).count();
        let grows = lacking >= fewest && lacking as f64 > LACKING * telling.count() as f64;
        if !is_cut && !grows {
            return None;
        }

        // What is hidden keeps off the object's outline, where it would tint the edge pixels.
        let at_rim = grown(window, 1, |pixel| self.labels[pixel] < *label);
        let near_own = grown(window, UNDERLAP, is_own);
        let is_allowed = |pixel| match is_covered(pixel) {
            true if near_own[pixel] || inherits(pixel) => true,
            true => heirs[pixel].label == *label && !is_foreign,
            false => is_own(pixel) && !(at_rim[pixel] && self.hides(index, pixel)),
        };
        // Only near a cut does the mask draw the outline. The part's own is more exact.
        let lost = || {
            let near_cut =
                grown(window, 1, |pixel| coverage[pixel] >= INSIDE && !is_allowed(pixel));
            self.smoothed(window, |pixel| near_cut[pixel] && !is_allowed(pixel))
        };
        let gained = || {
            let near_gain = grown(window, UNDERLAP, |pixel| grows && inherits(pixel));
            let is_joint = |pixel| is_own(pixel) && (shows(pixel) || self.hides(index, pixel));
            self.smoothed(window, |pixel| {
                near_gain[pixel] && (is_covered(pixel) || is_joint(pixel))
            })
        };
        let (lost, gained) = rayon::join(lost, gained);
        let matte = Grid::new(window, |pixel| {
            coverage[pixel].min(u8::MAX - lost[pixel]).max(gained[pixel])
        });
        let contours = self.traced(&matte, |pixel| shows(pixel) && is_own(pixel));
        Some((contours, if grows { Change::Grown } else { Change::Cut }))
    }

    /// The outline of a coverage, which is followed closely only where the shape `shows`.
    fn traced(
        &self,
        Grid { window, values }: &Grid<u8>,
        shows: impl Fn(Pixel) -> bool,
    ) -> Vec<Contour> {
        let levels = values.iter().map(|&level| [level; 4]).collect();
        let matte = Bitmap::new(window.width(), window.height(), levels);
        let contrast = |point: Point| {
            let probes = around(pixel_at(point), 2);
            let [left, right, above, below] = probes.map(|(x, y)| self.job.bitmap.color(x, y));
            let step = (left - right).norm_squared().max((above - below).norm_squared());
            if probes.into_iter().any(&shows) { step } else { 0.0 }
        };
        match self.kind {
            Kind::PixelArt => outline::trace_squares(&matte, *window),
            _ => outline::trace_matte(self.job, &matte, *window, contrast),
        }
    }

    /// A set of pixels as coverage, without the steps of its outline.
    fn smoothed(&self, window: Window, is_inside: impl Fn(Pixel) -> bool) -> Grid<u8> {
        let hard = Grid::new(window, |pixel| if is_inside(pixel) { u8::MAX } else { 0 });
        if self.kind == Kind::PixelArt {
            return hard;
        }
        let blur =
            |[a, b, c]: [u8; 3]| ((u16::from(a) + 2 * u16::from(b) + u16::from(c)) / 4) as u8;
        hard.across(blur).down(blur)
    }
}
