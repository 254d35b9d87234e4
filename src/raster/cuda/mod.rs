//! The CUDA back end: the host's side of the kernels in `kernels/`.
//!
//! The target stays on the device. A pass sends the scene in one copy, launches each kernel once
//! for all shapes, and waits once. Passes from several threads run side by side, each in a
//! workspace of its own.

mod device;
mod layout;
mod plan;
mod records;
mod workspace;

use std::sync::{Arc, Mutex, MutexGuard};

use bytemuck::{cast_slice, from_bytes};
use cudarc::driver::{CudaSlice, DevicePtr};
use rayon::prelude::*;

use super::{Edge, Evaluation, Rendering, Request, SegmentTerms, ShapeTerms};
use crate::bitmap::{Bitmap, Labels, Window};
use crate::scene::Shape;
pub(crate) use device::{Device, Fault};
use layout::Layout;
use plan::Plan;
use records::{Frame, LOSS_UNIT, SHAPE_THREADS, SUMS, TILE_HEIGHT, WARP};
use workspace::Workspace;

/// Threads in a block, for the kernels that take any number.
const BLOCK: usize = 128;
/// A thread copies at least this many segments' terms.
const TERMS_IN_TASK: usize = 512;

/// Computes what a [`Backend`](super::Backend) does, or says why it cannot.
pub(crate) struct Cuda {
    idle: Mutex<Vec<Workspace>>,
    target: CudaSlice<u8>,
    canvas: Window,
    device: Arc<Device>,
}

impl Cuda {
    pub fn new(device: Arc<Device>, target: &Bitmap) -> Result<Self, Fault> {
        let stream = device.context.new_stream()?;
        let pixels = stream.clone_htod(target.pixels.as_flattened())?;
        stream.synchronize()?;
        Ok(Self { idle: Mutex::default(), target: pixels, canvas: target.window(), device })
    }

    pub fn evaluate(&self, shapes: &[Shape], request: &Request) -> Result<Evaluation, Fault> {
        let plan = Plan::new(shapes, request.window)?;
        let layout = Layout::new(&plan, Some(request));
        let (mut space, frame) = self.bin(&plan, &layout, request.lowest_errors)?;
        // SAFETY: the pieces are binned, and the layout has room for an evaluation.
        unsafe {
            space.launch(&self.device.measure_tiles, &frame, plan.tiles.area(), WARP)?;
            space.launch(&self.device.sum_sides, &frame, plan.total.sides, WARP)?;
            space.launch(&self.device.sum_shapes, &frame, shapes.len(), SHAPE_THREADS)?;
        }
        let bytes = space.fetch(layout.fetched())?;
        let segments: &[SegmentTerms] = cast_slice(&bytes[layout.segments]);
        let sums: &[[f64; SUMS]] = cast_slice(&bytes[layout.shape_sums]);
        let mut evaluation = Evaluation {
            loss: *from_bytes::<u64>(&bytes[layout.loss]) as f64 / LOSS_UNIT,
            segments: segments.par_iter().with_min_len(TERMS_IN_TASK).copied().collect(),
            shapes: sums.par_iter().with_min_len(TERMS_IN_TASK).map(ShapeTerms::from).collect(),
            edges: Vec::new(),
        };
        if request.edges {
            evaluation.edges = space.read(layout.edges)?;
            evaluation.edges.retain(|edge: &Edge| edge.stiffness > 0.0);
        }
        self.idle().push(space);
        Ok(evaluation)
    }

    pub fn render(&self, shapes: &[Shape]) -> Result<Rendering, Fault> {
        let plan = Plan::new(shapes, self.canvas)?;
        let layout = Layout::new(&plan, None);
        let (space, frame) = self.bin(&plan, &layout, None)?;
        // SAFETY: the pieces are binned, and the layout has room for a rendering.
        unsafe { space.launch(&self.device.draw_tiles, &frame, plan.tiles.area(), WARP) }?;
        let (width, height) = (self.canvas.width(), self.canvas.height());
        let image = Bitmap::new(width, height, space.read(layout.image)?);
        let owners = Labels { width, height, values: space.read(layout.owners)? };
        self.idle().push(space);
        Ok(Rendering { image, owners })
    }

    /// Starts a pass: sends the scene, cuts its outlines, and sorts the pieces into tiles.
    fn bin(
        &self,
        plan: &Plan,
        layout: &Layout,
        lowest_errors: Option<&[f32]>,
    ) -> Result<(Workspace, Frame), Fault> {
        let (mirrored, bytes, width) = (layout.fetched().end, layout.bytes(), self.canvas.width());
        let spare = self.idle().pop();
        let mut space = match spare.filter(|space| space.holds(mirrored, bytes)) {
            Some(space) => space,
            None => Workspace::new(&self.device, mirrored, bytes)?,
        };
        space.clear(layout.cleared())?;
        layout.write(space.mirror()?, plan, lowest_errors, width);
        space.send(layout.sent())?;
        let target = self.target.device_ptr(self.target.stream()).0;
        let frame = layout.frame(space.address(), plan, target, width);
        let rows = plan.total.strips * TILE_HEIGHT as usize;
        // SAFETY: the plan bounds every index that the kernels form, and the layout follows it.
        unsafe {
            space.launch(&self.device.cut_sides, &frame, plan.total.sides, WARP)?;
            space.launch(&self.device.link_cells, &frame, rows.div_ceil(BLOCK), BLOCK)?;
            space.launch(
                &self.device.bin_pieces,
                &frame,
                plan.total.pieces.div_ceil(BLOCK),
                BLOCK,
            )?;
        }
        Ok((space, frame))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Workspace>> {
        self.idle.lock().expect("nothing panics under this lock")
    }
}
