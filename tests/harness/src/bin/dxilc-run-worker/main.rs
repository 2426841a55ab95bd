//! Runs the jobs of `dxilc_harness::run` on lavapipe, with one device for all of them.

mod translate;
mod vulkan;

use std::cell::LazyCell;

use dxilc_harness::run::protocol::{Code, Plan, Reply, VERSION};
use dxilc_harness::tools;

use crate::translate::translate;
use crate::vulkan::{Device, Work};

/// A job's allowance is in CPU time, so that a busy machine does not look like a hang.
const CPU_SECONDS: libc::time_t = 60;
/// This ends a job that waits for good.
const CLOCK_SECONDS: libc::time_t = 600;

fn main() {
    let device = LazyCell::new(Device::open);
    dxilc_child::serve(VERSION, |(plan, code)| -> Reply {
        limit_time(CPU_SECONDS, CLOCK_SECONDS);
        let device = device.as_ref().map_err(|fault| fault.0.clone());
        let reply = device.and_then(|device| execute(device, plan, code));
        limit_time(0, 0);
        reply
    });
}

/// Zero is no limit.
fn limit_time(cpu_seconds: libc::time_t, clock_seconds: libc::time_t) {
    let seconds = |tv_sec| libc::timeval { tv_sec, tv_usec: 0 };
    for (which, limit) in [(libc::ITIMER_PROF, cpu_seconds), (libc::ITIMER_REAL, clock_seconds)] {
        let timer = libc::itimerval { it_interval: seconds(0), it_value: seconds(limit) };
        // SAFETY: a plain system call. The signal's default action ends this process.
        unsafe { libc::setitimer(which, &timer, std::ptr::null_mut()) };
    }
}

fn execute(device: &Device, plan: Plan, code: Code) -> Reply {
    let resources = plan.resources.len();
    let work = match code {
        Code::Spirv(mut modules) => {
            modules.iter_mut().flatten().for_each(|words| drop_unused_capability(words));
            Work { bindings: Work::bindings_of(&plan), plan, modules, heap_addresses: false }
        }
        Code::Dxil(shaders) => translate(plan, &shaders)?,
        Code::Translate(shaders) => {
            let modules = translate(plan, &shaders)?.modules;
            return Ok(modules.iter().flatten().map(|words| tools::bytes(words)).collect());
        }
    };
    let mut contents = vulkan::run(device, &work).map_err(|fault| fault.0)?;
    contents.truncate(resources);
    Ok(contents)
}

/// DXC declares partitioned wave operations for ordinary ones, and lavapipe refuses that.
fn drop_unused_capability(words: &mut [u32]) {
    const OP_CAPABILITY: u32 = 2 << 16 | spirv::Op::Capability as u32;
    let declarations = words.get_mut(5..).unwrap_or_default().chunks_exact_mut(2);
    for declaration in declarations.take_while(|words| words[0] == OP_CAPABILITY) {
        if declaration[1] == spirv::Capability::GroupNonUniformPartitionedEXT as u32 {
            declaration[1] = spirv::Capability::GroupNonUniformArithmetic as u32;
        }
    }
}
