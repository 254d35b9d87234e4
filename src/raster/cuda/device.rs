//! Finds GPUs, and loads the kernels onto one.

use std::sync::Arc;

use cudarc::driver::sys::{CUdevice_attribute, is_culib_present};
use cudarc::driver::{CudaContext, CudaFunction, DriverError, result};
use cudarc::nvrtc::Ptx;

const PTX: &str = include_str!("../../../kernels/raster.ptx");

/// Why the GPU cannot do its work.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("no NVIDIA driver is installed")]
    NoDriver,
    #[error("the NVIDIA driver is too old; CUDA 12.0 or later is needed")]
    TooOld,
    #[error("the NVIDIA driver reports: {}", describe(.0))]
    Driver(#[from] DriverError),
    #[error("the drawing is too large for the GPU")]
    TooLarge,
    #[error("the GPU fails its self-check: its {0} differ from the CPU's")]
    Disagrees(&'static str),
}

/// The first GPU that the driver lists, with the kernels of `kernels/raster.cu`.
pub(crate) struct Device {
    pub(super) context: Arc<CudaContext>,
    pub(super) cut_sides: CudaFunction,
    pub(super) link_cells: CudaFunction,
    pub(super) bin_pieces: CudaFunction,
    pub(super) draw_tiles: CudaFunction,
    pub(super) measure_tiles: CudaFunction,
    pub(super) sum_sides: CudaFunction,
    pub(super) sum_shapes: CudaFunction,
}

impl Device {
    /// Looks for the driver without starting it. Any other call of cudarc panics where there is none.
    pub fn find_driver() -> Result<(), Fault> {
        // SAFETY: loading the system's driver library runs no code but its own set-up.
        unsafe { is_culib_present() }.then_some(()).ok_or(Fault::NoDriver)
    }

    pub fn open() -> Result<Self, Fault> {
        Self::find_driver()?;
        let context = CudaContext::new(0)?;
        // SAFETY: a buffer is used on one stream, but for a target, which is complete before any
        // other reads it and outlives their work.
        unsafe { context.disable_event_tracking() };
        let module = context.load_module(Ptx::from_src(PTX))?;
        Ok(Self {
            context,
            cut_sides: module.load_function("cut_sides")?,
            link_cells: module.load_function("link_cells")?,
            bin_pieces: module.load_function("bin_pieces")?,
            draw_tiles: module.load_function("draw_tiles")?,
            measure_tiles: module.load_function("measure_tiles")?,
            sum_sides: module.load_function("sum_sides")?,
            sum_shapes: module.load_function("sum_shapes")?,
        })
    }

    /// Its name, memory and compute capability.
    pub fn description(&self) -> Result<String, Fault> {
        let context = &self.context;
        // SAFETY: the context holds a valid device.
        let bytes = unsafe { result::device::total_mem(context.cu_device()) }?;
        let major =
            context.attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor =
            context.attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        Ok(format!("{}, {} MiB, compute capability {major}.{minor}", context.name()?, bytes >> 20))
    }
}

fn describe(error: &DriverError) -> String {
    error
        .error_string()
        .map_or_else(|_| format!("{:?}", error.0), |text| text.to_string_lossy().into())
}
