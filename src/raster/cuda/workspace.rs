//! A stream and the memory for one pass at a time. The memory only grows, and serves pass after pass.

use std::ops::Range;
use std::sync::Arc;

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{
    CudaFunction, CudaSlice, CudaStream, DevicePtr, LaunchConfig, PinnedHostSlice, PushKernelArg,
};

use super::records::Frame;
use super::{Device, Fault};

/// Bytes. Every part of the memory starts at a multiple of this, as the driver's own blocks do.
const ALIGNMENT: usize = 256;

/// Hands out the parts of a workspace's memory, one after the other.
#[derive(Default)]
pub(super) struct Parts {
    pub end: usize,
}

impl Parts {
    pub fn take(&mut self, bytes: usize) -> Range<usize> {
        let start = self.end.next_multiple_of(ALIGNMENT);
        self.end = start + bytes;
        start..self.end
    }

    pub fn take_for<T>(&mut self, count: usize) -> Range<usize> {
        self.take(count * size_of::<T>())
    }
}

pub(super) struct Workspace {
    stream: Arc<CudaStream>,
    memory: CudaSlice<u8>,
    /// The host's copy of the start of `memory`. It is pinned, so that the device reads it directly.
    mirror: PinnedHostSlice<u8>,
}

impl Workspace {
    /// With at least `mirrored` bytes that the host can reach, among `bytes`.
    pub fn new(device: &Device, mirrored: usize, bytes: usize) -> Result<Self, Fault> {
        let stream = device.context.new_stream()?;
        // SAFETY: any bytes are valid, and a pass reads only those that it has written. Scenes grow
        // during a run, and the spare room saves most reallocations.
        let (memory, mirror) = unsafe {
            (
                stream.alloc(bytes + bytes / 2)?,
                device.context.alloc_pinned_with_flags(2 * mirrored, 0)?,
            )
        };
        Ok(Self { stream, memory, mirror })
    }

    pub fn holds(&self, mirrored: usize, bytes: usize) -> bool {
        mirrored <= self.mirror.len() && bytes <= self.memory.len()
    }

    pub fn address(&self) -> CUdeviceptr {
        self.memory.device_ptr(&self.stream).0
    }

    /// No copy may be under way: [`Self::fetch`] ends them all.
    pub fn mirror(&mut self) -> Result<&mut [u8], Fault> {
        Ok(self.mirror.as_mut_slice()?)
    }

    /// Sends a part of the mirror to the device.
    pub fn send(&mut self, part: Range<usize>) -> Result<(), Fault> {
        let source = &self.mirror.as_slice()?[part.clone()];
        Ok(self.stream.memcpy_htod(source, &mut self.memory.slice_mut(part))?)
    }

    pub fn clear(&mut self, part: Range<usize>) -> Result<(), Fault> {
        Ok(self.stream.memset_zeros(&mut self.memory.slice_mut(part))?)
    }

    /// # Safety
    /// `frame` holds what `kernel` reads and room for what it writes, for these blocks.
    pub unsafe fn launch(
        &self,
        kernel: &CudaFunction,
        frame: &Frame,
        blocks: usize,
        threads: usize,
    ) -> Result<(), Fault> {
        if blocks > 0 {
            let [grid_dim, block_dim] = [blocks, threads].map(|count| (count as u32, 1, 1));
            let config = LaunchConfig { grid_dim, block_dim, shared_mem_bytes: 0 };
            // SAFETY: every kernel takes one `Frame`, and the caller vouches for its contents.
            unsafe { self.stream.launch_builder(kernel).arg(frame).launch(config) }?;
        }
        Ok(())
    }

    /// Waits for the kernels, and brings a part of the mirror up to date.
    pub fn fetch(&mut self, part: Range<usize>) -> Result<&[u8], Fault> {
        let mirror = self.mirror.as_mut_slice()?;
        self.stream.memcpy_dtoh(&self.memory.slice(part.clone()), &mut mirror[part])?;
        self.stream.synchronize()?;
        Ok(mirror)
    }

    /// Waits for the kernels, and copies a part outside the mirror.
    pub fn read<T: bytemuck::Pod>(&self, part: Range<usize>) -> Result<Vec<T>, Fault> {
        let mut values = bytemuck::zeroed_vec(part.len() / size_of::<T>());
        if !values.is_empty() {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
            self.stream.memcpy_dtoh(&self.memory.slice(part), bytes)?;
        }
        self.stream.synchronize()?;
        Ok(values)
    }
}

impl Drop for Workspace {
    /// After a fault, copies and kernels may still be using the memory.
    fn drop(&mut self) {
        self.stream.synchronize().ok();
    }
}
