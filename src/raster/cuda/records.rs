//! The records that the host and the kernels exchange. `kernels/frame.cuh` explains their fields.

use bytemuck::{Pod, Zeroable};
use cudarc::driver::DeviceRepr;
use cudarc::driver::sys::CUdeviceptr;
use nalgebra::Vector4;

use crate::bitmap::Window;
use crate::raster::ShapeTerms;
use crate::scene::{self, MOST_STOPS, Moments};

/// Threads in a warp.
pub(super) const WARP: usize = 32;
/// Pixels.
pub(super) const TILE_WIDTH: i32 = 16;
pub(super) const TILE_HEIGHT: i32 = 8;
/// Threads that add up one shape.
pub(super) const SHAPE_THREADS: usize = 128;

/// Bytes of the records that only the kernels read.
pub(super) const CELL_SIZE: usize = 48;
pub(super) const PIECE_SIZE: usize = 32;
pub(super) const ENTRY_SIZE: usize = 32;

/// Units of the integer loss in one unit of squared error.
pub(super) const LOSS_UNIT: f64 = (1 << 30) as f64;
/// How many sums a shape has.
pub(super) const SUMS: usize = 19;

const MOST_LEGS: usize = MOST_STOPS - 1;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Paint {
    first: [f32; 4],
    legs: u32,
    is_opaque: u32,
    is_radial: u32,
    axes: [[f32; 3]; 2],
    starts: [f32; MOST_LEGS],
    rates: [f32; MOST_LEGS],
    padding: u32,
    changes: [[f32; 4]; MOST_LEGS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Shape {
    pub paint: Paint,
    pub tiles: Window,
    pub first_cell: u32,
    pub first_piece: u32,
    pub padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Side {
    pub points: [f64; 8],
    pub shape: u32,
    pub steps: u32,
    pub first_piece: u32,
    pub end_piece: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Strip {
    pub shape: u32,
    pub first_cell: u32,
    pub x0: i32,
    pub x1: i32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    pub window: Window,
    pub width: u32,
    pub columns: u32,
    pub strip_count: u32,
    pub piece_count: u32,
    pub target: CUdeviceptr,
    pub lowest_errors: CUdeviceptr,
    pub shapes: CUdeviceptr,
    pub sides: CUdeviceptr,
    pub strips: CUdeviceptr,
    pub rows: CUdeviceptr,
    pub cells: CUdeviceptr,
    pub taken: CUdeviceptr,
    pub loss: CUdeviceptr,
    pub pieces: CUdeviceptr,
    pub entries: CUdeviceptr,
    pub cell_sums: CUdeviceptr,
    pub leverage: CUdeviceptr,
    pub segments: CUdeviceptr,
    pub shape_sums: CUdeviceptr,
    pub edges: CUdeviceptr,
    pub image: CUdeviceptr,
    pub owners: CUdeviceptr,
}

// SAFETY: it is plain data with the layout of the kernels' `Frame`.
unsafe impl DeviceRepr for Frame {}

const _: () = assert!(size_of::<Shape>() == 208 && size_of::<Frame>() == 176);

impl From<&scene::Paint> for Paint {
    fn from(paint: &scene::Paint) -> Self {
        let ramp = paint.ramp();
        let mut record = Self {
            first: if ramp.legs().is_empty() { ramp.solid } else { ramp.first }.into(),
            legs: ramp.legs().len() as u32,
            is_opaque: paint.is_opaque().into(),
            is_radial: ramp.is_radial.into(),
            axes: ramp.axes,
            ..Self::default()
        };
        for (index, leg) in ramp.legs().iter().enumerate() {
            (record.starts[index], record.rates[index]) = (leg.start, leg.rate);
            record.changes[index] = leg.change.into();
        }
        record
    }
}

impl From<&[f64; SUMS]> for ShapeTerms {
    fn from(sums: &[f64; SUMS]) -> Self {
        let moments = Moments {
            place: std::array::from_fn(|index| sums[index]),
            color: [6, 10, 14].map(|first| Vector4::from_column_slice(&sums[first..first + 4])),
        };
        Self { moments, gain: sums[SUMS - 1], ..Self::default() }
    }
}
