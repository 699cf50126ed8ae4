//! Chooses vector and bit instructions at run time, so that a plain build gets them.
#![allow(unsafe_code, reason = "a function for a newer processor can only be called unsafely")]

/// Runs `work` as compiled for this processor. Only code that is inlined into the closure gains,
/// so the closure and what it calls need `#[inline(always)]`. Called directly, the same code is the
/// portable path.
#[inline(always)]
pub fn tuned<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(processor) = Avx2::detect() {
        return processor.run(work);
    }
    work()
}

/// Proof that the processor has AVX2 and the bit instructions that came with it.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    /// Also `None` when `GGZBOT_PORTABLE` is 1, by which the two paths can be compared.
    #[inline]
    pub fn detect() -> Option<Self> {
        static IS_THERE: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
                && std::env::var_os("GGZBOT_PORTABLE").is_none_or(|value| value != "1")
        });
        IS_THERE.then_some(Self(()))
    }

    /// [`tuned`], without the test.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` has found every feature that the function enables.
        unsafe { enabled(work) }
    }
}
