//! Keeps the host's floating-point modes out of our results, and our arithmetic out of the host's flags.
//!
//! Engines flush denormals, change the rounding or enable traps, for each thread. Rust and LLVM count on
//! none of that. `fesetenv` would do, but its type and its default are macros of C.

use std::hint::black_box;

/// Runs `work` with rounding to nearest, with denormals and without traps. The thread then has the
/// modes and flags that it had, even after a panic.
pub fn with_default_floats<T>(work: impl FnOnce() -> T) -> T {
    let _hosts = Saved::exchange();
    // The optimizer knows of no modes, and would be free to move arithmetic out.
    black_box(black_box(work)())
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod registers {
    use std::arch::asm;

    /// C's library rounds by the x87's mode when it reads and prints numbers.
    #[derive(Default)]
    pub struct Saved {
        sse: u32,
        x87: [u32; 7],
    }

    impl Saved {
        pub fn exchange() -> Self {
            const ALL_TRAPS_MASKED: u32 = 0x1f80;
            let mut saved = Self::default();
            // SAFETY: each place has the size that its instruction takes, and the x87's stack is empty
            // between calls. The new modes are those that Rust assumes.
            unsafe {
                asm!(
                    "stmxcsr [{}]", "fnstenv [{}]", "fninit", "ldmxcsr [{}]",
                    in(reg) &raw mut saved.sse, in(reg) &raw mut saved.x87, in(reg) &ALL_TRAPS_MASKED,
                );
            }
            saved
        }
    }

    impl Drop for Saved {
        fn drop(&mut self) {
            // SAFETY: these are the values that the thread had.
            unsafe { asm!("ldmxcsr [{}]", "fldenv [{}]", in(reg) &self.sse, in(reg) &self.x87) }
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod registers {
    use std::arch::asm;

    pub struct Saved {
        control: u64,
        status: u64,
    }

    impl Saved {
        pub fn exchange() -> Self {
            let (control, status);
            // SAFETY: the new modes are those that Rust assumes.
            unsafe {
                asm!("mrs {}, fpcr", "mrs {}, fpsr", "msr fpcr, xzr", out(reg) control, out(reg) status);
            }
            Self { control, status }
        }
    }

    impl Drop for Saved {
        fn drop(&mut self) {
            // SAFETY: these are the values that the thread had.
            unsafe {
                asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) self.control, in(reg) self.status)
            }
        }
    }
}

/// WebAssembly has no modes, and Direct3D runs on no other processor.
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
mod registers {
    pub struct Saved;

    impl Saved {
        pub fn exchange() -> Self {
            Self
        }
    }
}

use registers::Saved;
