//! One suite for every back end, against a scalar oracle and against resvg.

mod cases;
mod derivatives;
mod extremes;
mod oracle;
mod parity;
mod pictures;
mod resvg;
mod threads;

use std::io::{Write, stderr};
use std::sync::{Arc, LazyLock};

use fearless_simd::{Level, Simd};

use super::cuda::{Cuda, Device};
use super::{Backend, Cpu, Evaluation, Rendering, Request};
use crate::bitmap::Bitmap;
use crate::scene::Shape;

/// With `REQUIRE_CUDA` set, a GPU that does not start fails the tests.
static DEVICE: LazyLock<Option<Arc<Device>>> = LazyLock::new(|| {
    let skip = |fault| {
        assert!(std::env::var_os("REQUIRE_CUDA").is_none(), "{fault}");
        // Past the harness, which hides what a passing test prints.
        writeln!(stderr(), "skipping the cuda back end: {fault}").unwrap();
    };
    Device::open().map(Arc::new).map_err(skip).ok()
});

/// The GPU with no CPU to fall back on.
impl Backend for Cuda {
    fn evaluate(&self, shapes: &[Shape], request: &Request) -> Evaluation {
        Cuda::evaluate(self, shapes, request).unwrap()
    }

    fn render(&self, shapes: &[Shape]) -> Rendering {
        Cuda::render(self, shapes).unwrap()
    }
}

/// Every back end that this machine can run, with its name. Each test runs all of them.
fn backends(target: &Bitmap) -> Vec<(String, Box<dyn Backend + '_>)> {
    let cpu = |level| (format!("{level:?}"), Box::new(Cpu::with_level(target, level)) as _);
    let gpu = |device| ("cuda".into(), Box::new(Cuda::new(device, target).unwrap()) as _);
    levels().into_iter().map(cpu).chain(DEVICE.clone().map(gpu)).collect()
}

/// Each instruction set that this processor offers, and the scalar fallback.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let offered = [
        Some(Level::fallback()),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_sse2().map(Simd::level),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_sse4_2().map(Simd::level),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_avx2().map(Simd::level),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_avx512().map(Simd::level),
        #[cfg(target_arch = "aarch64")]
        best.as_neon().map(Simd::level),
    ];
    offered.into_iter().flatten().collect()
}
