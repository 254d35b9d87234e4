//! Memory for a value at each pixel.

use bytemuck::Zeroable;

/// Zeros. On a large picture, faulting them in 4 kB at a time would take a sixth of a run, so Linux
/// is asked for huge pages.
pub(crate) fn zeroed<T: Zeroable>(count: usize) -> Vec<T> {
    let values = bytemuck::zeroed_vec(count);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = values.as_ptr() as usize;
        let (first, end) = (start.next_multiple_of(HUGE_PAGE), start + count * size_of::<T>());
        if let whole @ 1.. = end.saturating_sub(first) / HUGE_PAGE {
            // SAFETY: the range lies in the vector, and advice changes no content, taken or not.
            unsafe { libc::madvise(first as _, whole * HUGE_PAGE, libc::MADV_HUGEPAGE) };
        }
    }
    values
}
