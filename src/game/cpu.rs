//! Chooses vector and bit instructions at run time, so that a plain build gets them.
#![allow(unsafe_code, reason = "a function for a newer processor can only be called unsafely")]

/// Runs `work` as compiled for this processor. Only code that is inlined into the closure gains,
/// so the closure and what it calls need `#[inline(always)]`. Called directly, the same code is the
/// portable path.
#[inline(always)]
pub(crate) fn tuned<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_64_v3() {
        // SAFETY: the processor has every feature that the function enables.
        return unsafe { on_x86_64_v3(work) };
    }
    work()
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn is_x86_64_v3() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn on_x86_64_v3<T>(work: impl FnOnce() -> T) -> T {
    work()
}
