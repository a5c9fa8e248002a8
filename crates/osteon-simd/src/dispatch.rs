//! Picks the instruction set at run time.

use std::cell::Cell;

use fearless_simd::{Level, Simd};

/// A computation written once and compiled for each instruction set.
pub trait Kernel {
    /// What it returns.
    type Output;

    /// The body. Mark it `#[inline(always)]`.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

thread_local! {
    static BASELINE_ONLY: Cell<bool> = const { Cell::new(false) };
}

/// Runs `kernel` with the best instruction set of this processor.
#[inline]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    let level = if BASELINE_ONLY.get() { Level::baseline() } else { Level::new() };

    // Four lanes gain little from SSE4.2 or AVX-512, so x86-64 compiles two copies, not four.
    #[cfg(target_arch = "x86_64")]
    match (level.as_avx2(), level.as_sse2()) {
        (Some(avx2), _) => run_with(avx2, kernel),
        (None, Some(sse2)) => run_with(sse2, kernel),
        (None, None) => unreachable!("SSE2 is part of x86-64"),
    }
    #[cfg(not(target_arch = "x86_64"))]
    fearless_simd::dispatch!(level, simd => run_with(simd, kernel))
}

#[inline(always)]
fn run_with<S: Simd, K: Kernel>(simd: S, kernel: K) -> K::Output {
    simd.vectorize(
        #[inline(always)]
        || kernel.run(simd),
    )
}

/// Calls `test` with the best instruction set, then with the one that old processors get.
///
/// # Errors
///
/// The first error of `test`.
pub fn on_each_level<E>(mut test: impl FnMut() -> Result<(), E>) -> Result<(), E> {
    test()?;
    BASELINE_ONLY.set(true);
    let result = test();
    BASELINE_ONLY.set(false);
    result
}
