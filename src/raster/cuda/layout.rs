//! Where the data of one pass lies in a workspace.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use cudarc::driver::sys::CUdeviceptr;

use super::plan::{Counts, Plan};
use super::records::{CELL_SIZE, ENTRY_SIZE, Frame, PIECE_SIZE, SUMS, Shape, Side, Strip};
use super::workspace::Parts;
use crate::bitmap::Span;
use crate::raster::{Edge, Request, SegmentTerms};

/// Ranges of bytes, named after the fields of [`Frame`]. They lie in this order, so that one call
/// each sends, fetches and clears its parts. A part that a pass does not use is empty.
pub(super) struct Layout {
    lowest_errors: Range<usize>,
    shapes: Range<usize>,
    sides: Range<usize>,
    strips: Range<usize>,
    rows: Range<usize>,

    pub segments: Range<usize>,
    pub shape_sums: Range<usize>,
    pub loss: Range<usize>,

    taken: Range<usize>,
    cells: Range<usize>,

    pieces: Range<usize>,
    entries: Range<usize>,
    cell_sums: Range<usize>,
    leverage: Range<usize>,
    pub edges: Range<usize>,
    pub image: Range<usize>,
    pub owners: Range<usize>,
}

impl Layout {
    /// For an evaluation of `request`, or without one for a rendering.
    pub fn new(plan: &Plan, request: Option<&Request>) -> Self {
        let Counts { shapes, sides, strips, cells, pieces } = plan.total;
        let (mut parts, pixels) = (Parts::default(), plan.window.area());
        let when = |is_used: bool, count: usize| if is_used { count } else { 0 };
        let measures = request.is_some();
        let overlaps = request.is_some_and(|request| request.lowest_errors.is_some());
        Self {
            lowest_errors: parts.take_for::<f32>(when(overlaps, pixels)),
            shapes: parts.take_for::<Shape>(shapes),
            sides: parts.take_for::<Side>(sides),
            strips: parts.take_for::<Strip>(strips),
            rows: parts.take_for::<u32>(plan.tiles.height() + 1),
            segments: parts.take_for::<SegmentTerms>(when(measures, sides)),
            shape_sums: parts.take_for::<[f64; SUMS]>(when(measures, shapes)),
            loss: parts.take_for::<u64>(1),
            taken: parts.take_for::<u32>(shapes),
            cells: parts.take(cells * CELL_SIZE),
            pieces: parts.take(pieces * PIECE_SIZE),
            entries: parts.take(pieces * ENTRY_SIZE),
            cell_sums: parts.take_for::<[f32; SUMS]>(when(measures, cells)),
            leverage: parts.take_for::<f32>(when(measures, pixels)),
            edges: parts
                .take_for::<Edge>(when(request.is_some_and(|request| request.edges), pieces)),
            image: parts.take_for::<u32>(when(!measures, pixels)),
            owners: parts.take_for::<u32>(when(!measures, pixels)),
        }
    }

    pub fn sent(&self) -> Range<usize> {
        0..self.rows.end
    }

    pub fn fetched(&self) -> Range<usize> {
        self.segments.start..self.loss.end
    }

    pub fn cleared(&self) -> Range<usize> {
        self.loss.start..self.cells.end
    }

    pub fn bytes(&self) -> usize {
        self.owners.end
    }

    /// Fills the parts that are sent. `lowest_errors` are over a target that is `width` wide.
    pub fn write(
        &self,
        mirror: &mut [u8],
        plan: &Plan,
        lowest_errors: Option<&[f32]>,
        width: usize,
    ) {
        let parts = [&self.lowest_errors, &self.shapes, &self.sides, &self.strips, &self.rows];
        let [errors, shapes, sides, strips, rows] =
            mirror.get_disjoint_mut(parts.map(Range::clone)).expect("the parts lie side by side");
        plan.write_shapes(cast_slice_mut(shapes), cast_slice_mut(sides));
        plan.write_strips(cast_slice_mut(strips), cast_slice_mut(rows));
        if let Some(lowest) = lowest_errors {
            let window = plan.window;
            for (row, y) in
                cast_slice_mut(errors).chunks_mut(window.width().max(1)).zip(window.y0..)
            {
                row.copy_from_slice(
                    &lowest[Span { y, x0: window.x0, x1: window.x1 }.indices(width)],
                );
            }
        }
    }

    /// For memory that starts at `base`. An empty part is a null pointer.
    pub fn frame(
        &self,
        base: CUdeviceptr,
        plan: &Plan,
        target: CUdeviceptr,
        width: usize,
    ) -> Frame {
        let at = |part: &Range<usize>| if part.is_empty() { 0 } else { base + part.start as u64 };
        Frame {
            window: plan.window,
            width: width as u32,
            columns: plan.tiles.width() as u32,
            strip_count: plan.total.strips as u32,
            piece_count: plan.total.pieces as u32,
            target,
            lowest_errors: at(&self.lowest_errors),
            shapes: at(&self.shapes),
            sides: at(&self.sides),
            strips: at(&self.strips),
            rows: at(&self.rows),
            cells: at(&self.cells),
            taken: at(&self.taken),
            loss: at(&self.loss),
            pieces: at(&self.pieces),
            entries: at(&self.entries),
            cell_sums: at(&self.cell_sums),
            leverage: at(&self.leverage),
            segments: at(&self.segments),
            shape_sums: at(&self.shape_sums),
            edges: at(&self.edges),
            image: at(&self.image),
            owners: at(&self.owners),
        }
    }
}
