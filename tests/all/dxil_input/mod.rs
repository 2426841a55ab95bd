//! DXIL as an input. The files in `tests/run/containers` run it.

mod command;
#[cfg(feature = "extension")]
mod instrumenting;
#[path = "../../../dxil/inspect/tests/all/mutator/mod.rs"]
mod mutator;

use std::sync::LazyLock;

use dxilc::{Compiler, ErrorKind, Form, Optimization, Options, Output, ShaderModel};
use dxilc_container::{Container, PartName, ShaderKind, sign};
use dxilc_harness::Wine;
use dxilc_harness::corpus::Likeness;
use dxilc_harness::run::Level;
use dxilc_harness::suite::{self, Sample};
use dxilc_inspect::Shader;

use crate::folder::assert_has;
use crate::support::{DXC, listing, optimization, options};

/// Every stage and most ops, and the `.dxil` files of `DXILC_DXIL_FOLDER`.
static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let folders =
        ["tests/all/dxil_input/shaders", "dxil/container/tests/shaders", "dxil/ops/tests/hlsl"];
    let mut samples: Vec<_> =
        folders.iter().flat_map(|it| suite::compile_folder(it, &[""])).collect();
    for path in std::env::var_os("DXILC_DXIL_FOLDER").iter().flat_map(|it| suite::files(it, "dxil"))
    {
        let mut bytes = std::fs::read(&path).unwrap();
        sign(&mut bytes).unwrap();
        samples.push(Sample { name: path.display().to_string(), bytes });
    }
    samples.retain(|it| {
        Shader::open(&it.bytes).map(|it| it.declared.program).is_ok_and(|program| {
            let mut kinds = program.entry_points.iter().map(|entry| entry.stage.kind());
            program.shader_model.minor <= 8 && kinds.all(|kind| kind != ShaderKind::Node)
        })
    });
    samples
});

#[track_caller]
fn recompile(container: &[u8], options: &Options) -> Output {
    let output =
        Compiler::new().compile_dxil(container, options).unwrap_or_else(|it| panic!("{it}"));
    DXC.validate(output.bytes()).unwrap();
    output
}

#[track_caller]
fn refusal(container: &[u8], options: &Options) -> dxilc::Error {
    Compiler::new().compile_dxil(container, options).unwrap_err()
}

#[test]
fn containers_come_back_valid_and_with_their_interface() {
    let (wine, levels) =
        (Wine::new().unwrap(), [Level::Unoptimized, Level::Default, Level::LlvmO3]);
    assert!(SAMPLES.len() > 50);
    suite::for_each(&SAMPLES, |input| -> Result<(), Box<dyn std::error::Error>> {
        for level in levels {
            let options = options(|it| it.optimization = optimization(level));
            let output = Compiler::new().compile_dxil(input, &options)?;
            DXC.validate(output.bytes())?;
            wine.validate(output.bytes())?;
            Likeness::of(input, output.bytes())?.difference.map_or(Ok(()), Err)?;
        }
        Ok(())
    });
}

#[test]
fn containers_of_model_6_9_come_back_valid_and_with_their_interface() {
    let samples = suite::compile_folder("dxil/container/tests/shaders-6.9", &["-DCOMPILED_AGAIN"]);
    suite::for_each(&samples, |input| -> Result<(), Box<dyn std::error::Error>> {
        for level in [Level::Unoptimized, Level::Default, Level::LlvmO3] {
            let options = options(|it| it.optimization = optimization(level));
            let output = Compiler::new().compile_dxil(input, &options)?;
            suite::WINE.validate(output.bytes())?;
            Likeness::of(input, output.bytes())?.difference.map_or(Ok(()), Err)?;
        }
        Ok(())
    });
}

#[test]
fn the_status_of_a_long_vector_covers_all_of_it() {
    let source = "RWByteAddressBuffer data; [numthreads(1, 1, 1)] void main() {
        uint status;
        vector<float, 9> values = data.Load<vector<float, 9> >(0, status);
        if (CheckAccessFullyMapped(status)) data.Store(64, values);
    }";
    let older = options(|it| it.shader_model = Some(ShaderModel::V6_6));
    let text = listing(&recompile(&suite::compile(source, "-T cs_6_9"), &older));
    assert_eq!(text.matches("call i1 @dx.op.checkAccessFullyMapped").count(), 3, "{text}");
}

#[test]
fn shader_ir_carries_all_of_a_container() {
    let without_parts =
        |output: Output| listing(&output).split_once("\ntarget datalayout").unwrap().1.to_owned();
    let (mut compiler, options) =
        (Compiler::new(), options(|it| it.optimization = Optimization::O0));
    for Sample { name, bytes } in SAMPLES.iter().step_by(3) {
        let ir = compiler.emit_dxil(bytes, &options, Form::ShaderIr).unwrap();
        assert!(!ir.contains("@dx.op."), "{name}");
        let output = compiler
            .compile_ir(ir.as_bytes(), &options)
            .unwrap_or_else(|it| panic!("{name}: {it}"));
        assert_eq!(Likeness::of(bytes, output.bytes()).unwrap().difference, None, "{name}");
        let metadata = |text: String| text.lines().filter(|it| it.starts_with('!')).count();
        assert_eq!(
            metadata(without_parts(output)),
            metadata(without_parts(recompile(bytes, &options))),
            "{name}"
        );
    }
}

#[test]
fn unused_resources_of_a_library_stay_apart() {
    let source = "globallycoherent RWByteAddressBuffer a; RWByteAddressBuffer b;
        [shader(\"compute\")] [numthreads(2, 1, 1)]
        void f(uint x : SV_GroupIndex) { if (x > 2) { a.Store(0, x); b.Store(0, x); } }";
    let output = recompile(&suite::compile(source, "-T lib_6_6"), &Options::default());
    let resources = Shader::open(output.bytes()).unwrap().declared.program.resources;
    assert!(resources.len() == 2 && resources.iter().all(|it| it.symbol.is_none()));
}

#[test]
fn a_library_keeps_its_functions_and_subobjects() {
    let source = include_str!("shaders/functions.hlsl");
    let input = suite::compile(source, "-T lib_6_7 -enable-16bit-types");
    let output = recompile(&input, &Options::default());
    let functions = |container: &[u8]| {
        let module = Shader::open(container).unwrap().module;
        let names = module
            .functions
            .iter()
            .map(|it| (it.name.clone(), it.body.is_some(), it.linkage.name()));
        let mut names: Vec<_> =
            names.filter(|it| !it.0.starts_with("dx.op.") && !it.0.starts_with("llvm.")).collect();
        names.sort();
        names
    };
    assert_eq!(functions(output.bytes()), functions(&input));
    let subobjects =
        |container: &[u8]| Shader::open(container).unwrap().declared.program.subobjects;
    assert!(subobjects(&input).len() == 2 && subobjects(output.bytes()) == subobjects(&input));
    let text = listing(&output);
    for part in [
        "(<2 x i32>, <2 x half>, <2 x i1>)",
        "@llvm.global_ctors",
        "!dx.dxrPayloadAnnotations",
        "!dx.nonuniform",
        "<4 x float> }",
    ] {
        assert_has(&text, part);
    }
}

const EXACT: &str = "cbuffer Scale { min16float4 scale; };
min16float4 main(min16float2 uv : UV, float3 v : V, nointerpolation min16int n : N) : SV_Target {
    precise float exact = mad(v.x, v.y, v.z) * 3 * 5;
    return scale * uv.x + (min16float)(exact + v.y * 7 * 11) * (min16float)(n * n);
}";

#[test]
fn minimum_precision_and_precise_stay() {
    let output = recompile(&suite::compile(EXACT, "-T ps_6_0"), &Options::default());
    assert_eq!(output.reflection().required_features, ["minimum_precision"]);
    let text = listing(&output);
    let line = |part| {
        text.lines().find(|it| it.contains(part)).unwrap_or_else(|| panic!("{part}\n{text}"))
    };
    assert_has(line("@dx.op.tertiary.f32(i32 46"), "!dx.precise");
    assert_has(line(", 3.000000e+00"), "fmul float");
    assert_has(line(", 7.700000e+01"), "fmul fast float");
    for part in
        ["mul i16", "fmul fast half", "@dx.op.cbufferLoadLegacy.f16", "@dx.op.storeOutput.f16"]
    {
        line(part);
    }
}

const WIDE: &str = "RWStructuredBuffer<double> wide : register(u3, space1);
Texture2D<float4> pictures[4] : register(t2);
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
    wide[id.x] *= pictures[id.y][id.xz].x;
#ifdef HEAP
    RWBuffer<uint> counts = ResourceDescriptorHeap[id.z];
    counts[0] = 1;
#endif
}";

#[test]
fn the_model_can_change_unless_an_op_stands_in_the_way() {
    let at = |model| options(|it| it.shader_model = Some(model));
    for (from, to) in
        [("6_0", ShaderModel::V6_8), ("6_6", ShaderModel::V6_0), ("6_8", ShaderModel::V6_2)]
    {
        let input = suite::compile(WIDE, &format!("-T cs_{from}"));
        let output = recompile(&input, &at(to));
        assert_eq!(output.reflection().shader_model, to);
        assert_eq!(crate::support::registers(output.bytes()), ["t2 space0", "u3 space1"]);
    }
    let error = refusal(&suite::compile(WIDE, "-T cs_6_6 -DHEAP"), &at(ShaderModel::V6_5));
    assert_eq!(error.kind(), ErrorKind::NeedsShaderModel(ShaderModel::V6_6));
    assert_has(&error.to_string(), "descriptor heap");
    let matching = "float4 main(uint n : N) : SV_Target { return WaveMatch(n); }";
    assert_has(
        &refusal(&suite::compile(matching, "-T ps_6_5"), &at(ShaderModel::V6_4)).to_string(),
        "WaveMatch",
    );
}

#[test]
fn reflection_data_stays_while_it_is_true() {
    let input = suite::compile(WIDE, "-T cs_6_0");
    let statistics = |container| {
        Container::read(container).unwrap().part(PartName::STATISTICS).map(|it| it.data)
    };
    let output = recompile(&input, &Options::default());
    assert!(statistics(&input).is_some() && statistics(output.bytes()) == statistics(&input));
    let names: Vec<_> = output.reflection().resources.into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["pictures", "wide"]);

    let shift = dxilc::Shift { class: dxilc::RegisterClass::Uav, set: None, by: 4 };
    let moved = recompile(&input, &options(|it| it.bindings.shifts.push(shift)));
    assert_eq!(crate::support::registers(moved.bytes()), ["t2 space0", "u7 space1"]);
    assert!(statistics(moved.bytes()).is_none() && moved.warnings().len() == 1);
}

#[test]
fn what_cannot_be_taken_is_refused_by_name() {
    let node = r#"[Shader("node")] [NodeLaunch("thread")] void first() {}"#;
    let passed = "export float4 fetch(Buffer<float4> from) { return from[0]; }";
    for (source, flags, reason) in
        [(node, "-T lib_6_8", "work-graph"), (passed, "-T lib_6_x", "lib_6_x")]
    {
        let error = refusal(
            &DXC.compile(source, &Vec::from_iter(flags.split(' '))).unwrap(),
            &Options::default(),
        );
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert_has(&error.to_string(), reason);
    }
    let mut damaged = suite::compile(WIDE, "-T cs_6_0");
    *damaged.last_mut().unwrap() ^= 1;
    assert_eq!(refusal(&damaged, &Options::default()).kind(), ErrorKind::InvalidInput);
    assert_eq!(refusal(b"DXBC", &Options::default()).kind(), ErrorKind::InvalidInput);
}

#[test]
fn damaged_containers_are_refused_or_come_back_valid() {
    let mut compiler = Compiler::new();
    suite::mutate(1500, |random| {
        let Sample { name, bytes } = &SAMPLES[random.below(SAMPLES.len())];
        match compiler.compile_dxil(&mutator::damaged(random, bytes), &Options::default()) {
            Ok(output) => DXC
                .validate(output.bytes())
                .map(|()| true)
                .unwrap_or_else(|it| panic!("{name}: {it}")),
            Err(error) => {
                assert_ne!(error.kind(), ErrorKind::Internal, "{name}: {error}");
                false
            }
        }
    });
}
