//! One program for every fuzz target, since each would link LLVM. `scripts/fuzz` builds it with
//! libFuzzer, which has its `main`.

#![no_main]

mod findings;
mod mutate;
mod seeds;

#[path = "../../../../dxil/inspect/tests/all/mutator/mod.rs"]
mod container_mutator;
#[path = "../../../all/shader_ir/mutation/mutator.rs"]
mod ir_mutator;
#[path = "../../../all/damage/readers.rs"]
mod readers;
#[path = "../../../all/damage/spirv.rs"]
mod spirv;

use std::ffi::{c_int, c_uint, c_void};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, panic, slice};

struct Target {
    seeds: fn() -> Vec<Vec<u8>>,
    /// A change that knows the format, from a seed. It may panic on input that is far from sound.
    mutate: fn(&[u8], u64) -> Vec<u8>,
    read: readers::Reader,
}

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("DXILC_FUZZ_TARGET").unwrap_or_default();
    let read = readers::named(&name);
    match &*name {
        "spirv" => Target { seeds: seeds::spirv, mutate: mutate::spirv, read },
        "shader-ir" => Target { seeds: seeds::ir, mutate: mutate::ir, read },
        "container" => Target { seeds: seeds::containers, mutate: mutate::container, read },
        "listing" => Target { seeds: seeds::listings, mutate: mutate::text, read },
        "op-file" => Target { seeds: seeds::op_files, mutate: mutate::text, read },
        _ => Target { seeds: seeds::root_signatures, mutate: mutate::text, read },
    }
});

/// It holds `seeds`, `corpus` and `findings`. A replay has none.
static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| env::var_os("DXILC_FUZZ_FOLDER").map(PathBuf::from));

unsafe extern "C" {
    fn LLVMFuzzerMutate(data: *mut u8, size: usize, most: usize) -> usize;
}

#[unsafe(no_mangle)]
extern "C" fn LLVMFuzzerInitialize(_count: *mut c_int, _arguments: *mut c_void) -> c_int {
    if let Some(folder) = &*FOLDER {
        seeds::write_once(&folder.join("seeds"), TARGET.seeds);
        findings::note_panics();
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> c_int {
    // SAFETY: libFuzzer passes an allocation of that size.
    let bytes = unsafe { slice::from_raw_parts(data, size) };
    match &*FOLDER {
        Some(folder) => findings::keep(&folder.join("findings"), bytes, TARGET.read),
        None => _ = (TARGET.read)(bytes),
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerCustomMutator(
    data: *mut u8,
    size: usize,
    most: usize,
    seed: c_uint,
) -> usize {
    // SAFETY: libFuzzer's buffer holds `size` bytes.
    let bytes = unsafe { slice::from_raw_parts(data, size) };
    // Changes to bytes seldom get past a reader's first layer, so they are the smaller share.
    let mutate = || panic::catch_unwind(|| (TARGET.mutate)(bytes, seed.into())).ok();
    let changed = (!seed.is_multiple_of(4)).then(mutate).flatten();
    match changed.filter(|changed| (1..=most).contains(&changed.len())) {
        Some(changed) => {
            // SAFETY: the buffer has room for `most` bytes.
            unsafe { data.copy_from_nonoverlapping(changed.as_ptr(), changed.len()) };
            changed.len()
        }
        // SAFETY: these are libFuzzer's own arguments.
        None => unsafe { LLVMFuzzerMutate(data, size, most) },
    }
}
