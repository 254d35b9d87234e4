//! One suite for every back end, against a scalar oracle and against resvg.

mod cases;
mod derivatives;
mod oracle;
mod pictures;
mod resvg;
mod threads;

use fearless_simd::{Level, Simd};

use super::{Backend, Cpu};
use crate::bitmap::Bitmap;

/// Every back end that this machine can run, with its name. Each test runs all of them.
fn backends(target: &Bitmap) -> Vec<(String, Box<dyn Backend + '_>)> {
    let cpu = |level| (format!("{level:?}"), Box::new(Cpu::with_level(target, level)) as _);
    levels().into_iter().map(cpu).collect()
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
