//! A thread's floating-point modes change no result, and are left as they were.

use std::arch::asm;
use std::ffi::c_int;
use std::path::Path;

use dxilc::{Compiler, Options};
use dxilc_container::root_signature::{RootSignature, RootVersion};
use dxilc_frontends::Translator;
use dxilc_ops::OpTable;

use crate::support::{glsl, options};

unsafe extern "C" {
    fn fesetround(mode: c_int) -> c_int;
    fn feenableexcept(traps: c_int) -> c_int;
    safe fn fegetround() -> c_int;
    safe fn fegetexcept() -> c_int;
}

/// The modes and the flags.
fn state() -> (u32, c_int, c_int) {
    let mut sse = 0;
    // SAFETY: it writes four bytes.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut sse) };
    (sse, fegetround(), fegetexcept())
}

#[track_caller]
fn assert_alike_in_all_modes<T: PartialEq + Send>(work: impl Fn() -> T + Sync) {
    const FLUSHING: u32 = 0x8040;
    // Invalid, division by zero, overflow, underflow and inexact.
    const TRAPS: c_int = 0x3d;
    let expected = work();
    for modes in [(FLUSHING, 0, 0), (0, 0x400, 0), (0, 0x800, 0), (0, 0xc00, 0), (0, 0, TRAPS)] {
        let in_those_modes = || {
            // SAFETY: this thread computes with floats only inside dxilc.
            unsafe {
                asm!("ldmxcsr [{}]", in(reg) &(0x1f80 | modes.0));
                fesetround(modes.1);
                feenableexcept(modes.2);
            }
            let before = state();
            (work(), state() == before)
        };
        let (found, is_kept) = std::thread::scope(|it| it.spawn(in_those_modes).join()).unwrap();
        assert!(found == expected, "the result changes with {modes:x?}");
        assert!(is_kept, "the thread's state changes with {modes:x?}");
    }
}

const FOLDS: &str = include_str!("folds.comp");

#[test]
fn compiling_from_every_form() {
    let (spirv, options) = (glsl("comp", FOLDS), Options::default());
    assert_alike_in_all_modes(|| {
        let mut compiler = Compiler::new();
        let output = compiler.compile(&spirv, &options).unwrap();
        let ir = compiler.emit(&spirv, &options, dxilc::Form::ShaderIr).unwrap();
        let from_ir = compiler.compile_ir(ir.as_bytes(), &options).unwrap();
        let again = compiler.compile_dxil(output.bytes(), &options).unwrap();
        let listing = output.listing().unwrap();
        let assembled = dxilc_inspect::assemble_listing(&listing, OpTable::standard()).unwrap();
        (listing, assembled.bytes, [output, from_ir, again].map(dxilc::Output::into_bytes))
    });
}

#[test]
fn translating_every_language() {
    let hlsl = "float4 main() : SV_Target { const float a[2] = { 0.1, 1e-40 }; \
                return float4(a[0], a[1], 1.0 / 3.0, 1.0 / 0.0); }";
    let wgsl =
        "@fragment fn main() -> @location(0) vec4f { return vec4f(0.1, 1e-40, 1f / 3f, 0.7); }";
    let translator = Translator::new();
    for (name, text) in [("a.comp", FOLDS), ("a.ps.hlsl", hlsl), ("a.wgsl", wgsl)] {
        assert_alike_in_all_modes(|| {
            translator
                .translate(Path::new(name), text.as_bytes(), &Default::default())
                .unwrap()
                .spirv
        });
    }
}

#[test]
fn patching_and_root_signatures() {
    let patchable = options(|options| options.patchable = true);
    let output = Compiler::new().compile(&glsl("comp", FOLDS), &patchable).unwrap();
    let (container, table) = (output.bytes(), output.patch_table());
    assert_alike_in_all_modes(|| {
        let mut patched = container.to_vec();
        table.apply(&mut patched, &[(0, 0.1.into()), (1, 2e-40f32.into())]).unwrap();
        let text = "StaticSampler(s0, mipLODBias = 0.1, minLOD = 1e-40)";
        (patched, RootSignature::parse(text, RootVersion::V1_1).unwrap().clauses())
    });
}
