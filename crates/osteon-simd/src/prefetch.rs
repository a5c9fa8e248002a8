//! A hint for kernels whose order of access the processor cannot guess.

use fearless_simd::Simd;

/// Starts to bring the cache line of `values[index]` in, on x86-64. Any index is harmless.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, values: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        fetch(sse2, values.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, values, index);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn fetch(sse2: Sse2, address: *const i8) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
);
